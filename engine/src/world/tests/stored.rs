//! The stored formats, and the files that earlier releases have written.

use super::*;
use crate::container::{Container, UnpackBudget, pack};
use crate::testing::{assert_snapshot, project_path};

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(project_path("testdata/stored").join(name)).unwrap()
}

/// A change here is a change of format: it needs a new version, and a migration from the last.
#[test]
fn the_keys_of_built_games_and_saves_are_as_they_were() {
    assert_snapshot("stored-game-keys", &crate::game::stored::KEYS.join("\n"));
    assert_snapshot("stored-save-keys", &save::stored::KEYS.join("\n"));
}

#[test]
fn a_stored_game_is_still_the_build_that_its_save_names() {
    for stem in ["version-1", "version-1-lua", "version-2", "version-2-lua"] {
        if stem.ends_with("lua") && !cfg!(feature = "lua") {
            continue;
        }
        let game = Arc::new(Game::from_package(&stored(&format!("{stem}.game"))).unwrap());
        let build =
            if stem.contains('1') { game.version_1_build().unwrap() } else { game.build.clone() };
        let file = stored(&format!("{stem}.save"));
        let header = Container { kind: "save", version: 2 }.open(&file).unwrap().parts[0];
        assert!(
            String::from_utf8(UnpackBudget::of(1).unpack(header).unwrap())
                .unwrap()
                .contains(&build),
            "{stem}"
        );
        assert_eq!(World::load(game, &Save::read(&file).unwrap()).unwrap().changes, []);
    }
}

/// The file with a key of one part's JSON renamed.
fn with_key_renamed(kind: &'static str, file: &[u8], index: usize, key: &str) -> Vec<u8> {
    let container =
        Container { kind, version: if kind == "game" { Game::FORMAT_VERSION } else { 4 } };
    let mut parts = container.open(file).unwrap().parts;
    let json = String::from_utf8(UnpackBudget::of(9).unpack(parts[index]).unwrap()).unwrap();
    let edited = pack(json.replacen(&format!("\"{key}\""), "\"other\"", 1).as_bytes()).unwrap();
    parts[index] = &edited;
    container.write(&parts)
}

#[test]
fn a_key_that_is_not_known_is_refused_and_not_taken_for_empty() {
    let save = World::new(night_ferry()).save().unwrap();
    for (index, key) in [(0, "room"), (1, "spent_choices"), (1, "whereabouts"), (2, "film")] {
        let file = with_key_renamed("save", &save, index, key);
        let error = Save::read(&file).and_then(|it| World::load(night_ferry(), &it)).err().unwrap();
        assert!(format!("{error:#}").contains("unknown field `other`"), "{key}: {error:#}");
    }
    let game = night_ferry().package(&[]).unwrap().bytes;
    for key in ["first_room", "stand_at"] {
        let error = Game::from_package(&with_key_renamed("game", &game, 1, key)).err().unwrap();
        assert!(format!("{error:#}").contains("unknown field `other`"), "{key}: {error:#}");
    }
}
