//! The language as authors meet it, and ways for other tests to make games.

mod commands;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::*;
use rheum_engine::game::{Files, Game, Value};

pub(crate) fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative)
}

/// Each file in a folder of the project or within it, by its path from there.
pub(crate) fn files_in(folder: &str) -> Vec<(String, Vec<u8>)> {
    let folder = project_path(folder);
    let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
    let read = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(&folder).ok()?.to_str()?.replace('\\', "/");
        Some((path, std::fs::read(entry.path()).ok()?))
    };
    entries.filter_map(read).collect()
}

fn ferry_files() -> Files {
    files_in("testdata/game").into_iter().collect()
}

/// The game in `testdata`, with some more source.
pub(crate) fn compile_ferry(more: &str) -> (Game, Sources) {
    let mut files = files_in("testdata/game");
    files.extend((!more.is_empty()).then(|| ("more.rheum".into(), more.into())));
    compile_bundle(&files.iter().map(|(path, bytes)| (&path[..], &bytes[..])).collect::<Vec<_>>())
        .unwrap()
}

fn try_compile(source: impl AsRef<[u8]>, files: Files) -> Result<Game> {
    let mut sources = Sources::default();
    sources.add("test.rheum", source.as_ref())?;
    compile(&sources, files, "Test")
}

/// Compiles a game, which can use the files of the game in `testdata`.
pub(crate) fn game(source: &str) -> Arc<Game> {
    game_with_files(source, &[])
}

pub(crate) fn game_with_files(source: &str, files: &[(&str, Vec<u8>)]) -> Arc<Game> {
    Arc::new(try_compile(source, ferry_and(files)).unwrap_or_else(|error| panic!("{error}")))
}

fn ferry_and(files: &[(&str, Vec<u8>)]) -> Files {
    let mut all = ferry_files();
    all.contents.extend(files.iter().map(|(path, bytes)| ((*path).to_owned(), bytes[..].into())));
    all
}

pub(crate) fn errors(source: &str) -> String {
    errors_with_files(source, &[])
}

pub(crate) fn errors_with_files(source: &str, files: &[(&str, Vec<u8>)]) -> String {
    try_compile(source, ferry_and(files)).err().expect(source).to_string()
}

pub(crate) fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

const LABORATORY: &str = r#"
actor dr-fred "Dr. Fred"
room laboratory {
  object laboratory-door "dóór" { area 250,40 290,110; states closed open }  # A door.
}
script leave-now {
  walk dr-fred to laboratory-door
}
"#;

#[test]
fn each_module_imports_only_from_those_declared_before_it() {
    let files = files_in("script/src");
    let root = include_str!("lib.rs").lines().map(|line| line.trim_start_matches("pub "));
    let order: Vec<_> = root.filter_map(|it| it.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let rank = |name: &str| order.iter().position(|&it| it == name);
    let is_test = |path: &str| path.contains("tests") || path == "grammar.rs";
    for (path, bytes) in files.iter().filter(|(path, _)| path != "lib.rs" && !is_test(path)) {
        let own = rank(path.split(['/', '.']).next().unwrap()).expect(path);
        let up = "super::".repeat(path.split('/').count());
        let code = String::from_utf8_lossy(bytes).replace(&up, "crate::");
        for rest in code.split("crate::").skip(1) {
            let names = match rest.strip_prefix('{') {
                Some(list) => list.split('}').next(),
                None => rest.split([':', ';']).next(),
            };
            for name in names.unwrap().split(", ") {
                assert!(rank(name).is_some_and(|it| it <= own), "{path} imports {name}");
            }
        }
    }
}

#[test]
fn walking_to_an_object_is_four_bytes() {
    let game = game(LABORATORY);
    let routine = game.program.routine(game.program.scripts["leave-now"].routine).unwrap();
    let door =
        game.program.names.iter().position(|name| name.as_str() == "laboratory-door").unwrap();
    assert_eq!(routine.code, [0x20, 0, door as u8, 0, 0x01, 0x15]);
}

#[test]
fn source_compiles_the_same_however_it_was_saved() {
    let source = LABORATORY.replace("dr-fred", "dr-frédéric");
    let utf_16 = format!("\u{FEFF}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let build = |bytes: Vec<u8>| try_compile(bytes, Files::default()).unwrap().build;
    for variant in [
        source.replace('\n', "\r\n").into(),
        source.replace('\n', "\r").into(),
        format!("\u{FEFF}{source}").into(),
        source.replace("  ", "\t").replace(" to ", "\u{A0}to\t").into(),
        source.replace('é', "e\u{301}").replace('ó', "o\u{301}").into(),
        source.trim_end().into(),
        utf_16,
    ] {
        assert_eq!(build(variant), build(source.clone().into()));
    }
    let latin_1 = try_compile(b"\n# caf\xE9\n", Files::default()).err().unwrap();
    assert_eq!(latin_1.to_string(), "line 2 is not UTF-8; save the file as that");
}

#[test]
fn a_text_keeps_its_id_when_the_source_is_rearranged() {
    let id = |source: &str| {
        game(source).program.texts.iter().find(|it| it.text == "Hello.").unwrap().id.clone()
    };
    assert_eq!(
        id(r#"script greet { say "Hello." }"#),
        id(r#"script other { say "First." }; script greet { say "Ahem."; say "Hello." }"#)
    );
}

#[test]
fn errors_come_together_with_carets_and_the_names_that_were_meant() {
    let source = r#"actor dr-fred { talk-colour lite-green }
variable coins is 0
constant limit is coins + 1
room laboratory {
	background "rooms/missing.png"
	box floor 0,0 50,50 50,0 0,50
	object door {
		area 250,40 290,110
		states closed open
		verb opne { say "Ünïcödé {cions}" }
		verb push {
			wlak dr-fred to door
			walk dr-frde to door
			walk door to dr-fred
			walk dr-fred door
			state-of me is ajar
			coins = 3
			sleep-for "a while"
			meanwhile pick-up me
			greet
			leave
			say "Unfinished
		}
	}
}
object door
script greet who { limit is 2 }
"#;
    assert_snapshot("script-errors", &errors(source));
}

#[test]
fn each_mistake_is_told_in_its_own_words() {
    for (source, words) in [
        ("script a {\nactor b", "is never closed\n  --> test.rheum:1:10"),
        ("}", "this `}` closes nothing"),
        ("room a; script b { current-room a }", "`current-room` only gives a value"),
        ("rom a", "did you mean `room`?"),
        ("include nine-verb", "did you mean `nine-verbs`?"),
        ("actor player", "a word of the language"),
        ("script say { }", "`say` is a command"),
        ("actor a; variable a", "`a` is also an actor"),
        ("constant a is b; constant b is a", "depends on itself"),
        ("constant a is 1 / 0", "cannot be divided by 0"),
        ("constant a is 99999999999", "too large"),
        ("constant a is 1.5", "numbers are whole"),
        ("constant a is “hi”", "straight double quotes"),
        ("on start { log [1, 2\n log 3 }", "needs a `]`"),
        ("on start { else { } }", "belongs to no `if`"),
        ("on start { for n from 1 to \"9\" { } }", "expected a number"),
        ("on start { start-script go 1 }; script go { }", "takes 0 values"),
        ("on start { do-animation player wave }", "expected an animation"),
        ("on start x { }", "comes with 0 values"),
        ("room a { object b }", "needs `at` or `area`"),
        ("room a { box b 0,0 behind 2 }", "no z-plane 2"),
        ("room a { background \"game.rheum\" }", "game.rheum: "),
        (
            "room a { background \"icons.png\"; z-plane 1 \"fonts/capitals.png\" }",
            "80x22, but the background is 64x18",
        ),
        (
            "room a { background \"rooms/quay.png\"; cycle c 16 to 99 every 1 tick }",
            "palette lacks",
        ),
        ("object a { picture \"icons.png\" part 0,0 99,99 }", "only 64x18"),
        ("object a { verb use { }; verb use { } }", "an answer to this already"),
        ("object a { area 0,0 1,1 { } }", "takes no block"),
        (
            "costume a { sheet \"icons.png\" cell 32,18; animation walk frames 1 to 3 }",
            "uses frame 3",
        ),
        ("costume a \"costumes/mara.aseprite\" { cue run frame 1 { } }", "no such animation"),
        ("costume a \"icons.png\"", "not an Aseprite file"),
        ("font a \"icons.png\"", "not a BDF or PSF font"),
        ("interface a { view 0,0 320,200 }", "0,0 to 319,199"),
    ] {
        assert!(errors(source).contains(words), "{source}\n{}", errors(source));
    }
}

#[test]
fn source_past_the_limits_is_refused_and_overflows_nothing() {
    for (source, words) in [
        (format!("on start {{ log {}1 }}", "(".repeat(5000)), "nests more than"),
        (format!("on start {{ log 1{} }}", " + 1".repeat(5000)), "nests more than"),
        (format!("on start {{ log {} 1 }}", "not - count-of ".repeat(5000)), "expected"),
        ("a { ".repeat(5000) + &"}".repeat(5000), "nests more than"),
        (format!("on start {{ {} }}", "break-here;".repeat(70_000)), "over 64 KB"),
        (
            (0..300).map(|it| format!("actor a{it}\n")).collect::<Vec<_>>().concat(),
            "may have 255 actors",
        ),
        (
            (0..40)
                .map(|it| format!("constant c{} is [c{it}, c{it}]\n", it + 1))
                .chain(["constant c0 is 0".into()])
                .collect(),
            "lists may nest",
        ),
    ] {
        assert!(errors(&source).contains(words), "{words}");
    }
}

#[test]
fn damaged_source_gives_errors_or_a_game_that_runs() {
    let whole = ["game", "people", "rooms/quay", "rooms/cellar"]
        .map(|it| {
            std::fs::read_to_string(project_path(&format!("testdata/game/{it}.rheum"))).unwrap()
        })
        .concat();
    // The pictures are beside the point here, and slow.
    let whole = whole
        .lines()
        .filter(|line| {
            !line.contains("background") && !line.contains("z-plane") && !line.contains("cycle")
        })
        .collect::<Vec<_>>()
        .join("\n")
        .replace("behind 3", "");
    let (mut random, mut games) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..150 {
        let mut words: Vec<_> = whole.split(' ').collect();
        let (at, from) = (random.usize(..words.len()), random.usize(..words.len()));
        words[at] = [words[from], "", "\"é{", "-2147483648"][random.usize(..4)];
        if let Ok(game) = try_compile(words.join(" "), ferry_files()) {
            rheum_engine::world::World::new(Arc::new(game))
                .tick(&[rheum_engine::world::Input::Skip]);
            games += 1;
        }
    }
    assert!((5..100).contains(&games), "{games}");
}

#[test]
fn the_listing_has_each_line_of_source_beside_its_code() {
    let (game, sources) = compile_ferry("");
    let listing = disassemble(&game.program, &sources);
    assert_snapshot(
        "night-ferry-listing",
        &listing.split("\n\n").filter(|it| !it.contains("(<")).collect::<Vec<_>>().join("\n\n"),
    );
}

#[test]
fn the_examples_in_the_docs_compile_and_run_without_a_fault() {
    for names in [&["language"][..], &["game-parts", "interface", "light"]] {
        let read =
            |name| std::fs::read_to_string(project_path(&format!("docs/{name}.md"))).unwrap();
        let (name, page) = (names[0], names.iter().map(read).collect::<String>());
        let examples: Vec<_> =
            page.split("```rheum\n").skip(1).map(|it| it.split("```").next().unwrap()).collect();
        assert!(examples.len() > 4, "{name}");
        let mut world = rheum_engine::world::World::new(game(&examples.concat()));
        for _ in 0..1200 {
            assert_eq!(world.tick(&[]).messages.iter().find(|note| note.is_fault), None, "{name}");
        }
    }
}

#[test]
fn a_player_with_no_place_starts_in_the_first_room_and_a_library_layout_can_be_amended() {
    let game = game(
        "actor a; room r { box b 0,0 10,0 10,20 0,20 }; interface nine-verbs { like nine-verbs; view 0,0 319,99 }",
    );
    let (player, interface) = (&game.program.things["a"], &game.program.interfaces["nine-verbs"]);
    assert_eq!((player.room.as_ref().unwrap().as_str(), player.at), ("r", Some([5, 10].into())));
    assert_eq!((interface.view.end.y, interface.buttons.len()), (100, 11));
}

#[test]
fn constants_may_use_each_other_in_any_order() {
    let game = game(
        "variable total is [double, 1.5 seconds, (3,4) + (1,1)]; constant double is 2 * base; constant base is -7 / 2",
    );
    assert_eq!(game.program.variables["total"].to_string(), "[-8, 90, 4,5]");
    assert_eq!(game.program.variables.get("base"), None::<&Value>);
}
