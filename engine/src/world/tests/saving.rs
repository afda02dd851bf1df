//! Saves, and built games.

use super::*;
use crate::testing::{ferry_files, package_of};

fn reloaded(world: &World, game: Arc<Game>) -> World {
    World::load(game, &Save::read(&world.save().unwrap()).unwrap()).unwrap().world
}

#[test]
fn saving_and_reloading_on_every_tick_changes_no_frame() {
    let (mut plain, mut saved) = (World::new(night_ferry()), World::new(night_ferry()));
    for (tick, inputs) in walkthrough().iter().enumerate() {
        saved = reloaded(&saved, night_ferry());
        assert_eq!(plain.tick(inputs), saved.tick(inputs));
        // A frame follows from these two alone, and drawing is slow.
        assert!((&plain.story, &plain.activity) == (&saved.story, &saved.activity), "tick {tick}");
        assert!(
            tick % 40 != 0
                || plain.frame() == saved.frame() && plain.save().unwrap() == saved.save().unwrap(),
            "tick {tick}"
        );
    }
}

const VAULT: &str = r#"
    variable coins is 0; variable hours is 0; variable opened is 0
    actor hero { in vault at 100,120 }
    object gem
    on start { opened += 1; start-script clock 2; start-music theme }
    script clock step { loop { sleep-for 1 second; hours += step } }
    sound theme "sounds/theme.mid"
    room vault {
      object chest { area 90,100 130,120; states shut open
        verb open { state-of me is open; pick-up gem; coins += 5 }
        verb push { coins += 1; say "Heave."; cut-scene { fade-out; coins += 10; sleep-for 1 second; fade-in } } }
    }
"#;

#[test]
fn a_variable_and_an_object_added_at_the_top_leave_old_saves_working() {
    let mut player = Player::of(VAULT);
    player.act("open chest");
    let edited = game(&format!(
        "variable added is 9; object anvil {{ carried-by hero }}; on load {{ log coins }}\n{}",
        VAULT.replace("area 90", "area 80")
    ));
    let mut later = Player { world: reloaded(&player.world, edited), ..Player::new(night_ferry()) };
    later.wait(61);
    assert_eq!(
        ["added", "coins", "opened", "hours"].map(|it| later.variable(it)),
        ["9", "5", "1", "2"]
    );
    let world = &later.world;
    assert_eq!(
        world.inventory_of(&"hero".into()).iter().map(|it| it.name.as_str()).collect::<Vec<_>>(),
        ["anvil", "gem"]
    );
    assert_eq!(
        (world.thing(&"chest".into()).state().unwrap().as_str(), later.position("hero")),
        ("open", player.position("hero"))
    );
    assert_eq!((world.sounds().count(), later.logged()), (1, vec!["5"]));
}

#[test]
fn what_an_edit_has_removed_is_forgotten() {
    let mut player = Player::of(VAULT);
    player.act("open chest");
    let mut world = reloaded(
        &player.world,
        game(
            "actor heroine { in hall at 9,9 }; room hall { object chest { area 0,0 9,9; states whole } }",
        ),
    );
    assert_eq!(world.tick(&[]).messages, []);
    assert_eq!(
        [&world.story.room, &world.story.player, &world.thing(&"chest".into()).state().cloned()]
            .map(|it| it.as_ref().unwrap().as_str()),
        ["hall", "heroine", "whole"]
    );
}

#[test]
fn a_scene_goes_on_in_an_edited_game_from_whichever_tick_it_was_saved_at() {
    let (mut player, edited) = (Player::of(VAULT), game(&format!("variable added{VAULT}")));
    player.begin("push chest");
    for tick in 0..220 {
        let (mut later, mut unbroken) =
            (reloaded(&player.world, edited.clone()), player.world.clone());
        for _ in 0..if tick % 20 == 0 { 300 } else { 1 } {
            assert_eq!(later.tick(&[]), unbroken.tick(&[]));
        }
        later.story.variables.remove("added");
        assert_eq!((later.story(), later.palette()), (unbroken.story(), unbroken.palette()));
        player.wait(1);
    }
}

#[test]
fn an_opening_scene_is_not_played_twice_in_an_edited_game() {
    let source = "variable n is 0; on start { n += 1; cut-scene { sleep-for 1 second } }";
    let mut world = reloaded(&Player::of(source).world, game(&format!("variable added; {source}")));
    world.tick(&[]);
    assert!(world.is_watching() && world.story.variables["n"] == Value::Number(1));
}

#[test]
fn a_built_game_is_the_same_every_time_and_shares_saves_with_its_folder() {
    let package = night_ferry().package(b"junk").unwrap();
    assert!(package.bytes == package_of(&ferry_files()).unwrap());
    assert_eq!(Game::from_package(&package.bytes).unwrap().build, night_ferry().build);
}

#[test]
fn a_script_edit_packs_no_room_and_a_change_of_palette_alone_packs_its_own() {
    let build = |line: &str, colour: u32, earlier: &[u8]| {
        let source = format!(
            "room a {{ background \"a.png\" }}; room b {{ background \"rooms/quay.png\" }}; on start {{ say \"{line}\" }}"
        );
        game_with_files(
            &source,
            &[("a.png", png((9, 9), &[Rgb::from_hex(colour)], |_, _| Some(0)))],
        )
        .package(earlier)
        .unwrap()
    };
    let first = build("One", 0x10_2030, &[]).bytes;
    for (line, colour, packed) in [("Two", 0x10_2030, &[][..]), ("One", 0x30_2010, &["a.png"])] {
        let (incremental, clean) = (build(line, colour, &first), build(line, colour, &[]));
        assert_eq!(incremental.packed, packed);
        assert!(incremental.bytes == clean.bytes && clean.bytes != first);
    }
}
