//! Dependencies that follow from what commands declare.

use super::*;
use crate::tests::files_in;
use rheum_engine::game::Program;

const WORLD: &str = r#"
    sound wood "sounds/wood.mid"
    variable gate is false
    actor mara { in quay at 20,120 }
    actor ghost { in quay at 30,120; untouchable }
    room cellar { }
    room quay {
      box floor 0,100 300,100 300,140 0,140 footstep wood
      object marker { area 0,0 9,9; untouchable }
      object sign { at 9,9; untouchable; state up picture "icons.png"; state down picture "icons.png" part 0,0 3,3 }
      object bell { area 50,50 60,60 }
    }
    on key pressed { if gate { end-game } }
"#;

fn analyse(source: &str, lua: Option<&str>) -> (Cone, Program) {
    let mut sources = Sources::default();
    sources.add("test.rheum", format!("{WORLD}\n{source}").as_bytes()).unwrap();
    if let Some(lua) = lua {
        sources.add(crate::lua::SYSTEM_FILE, lua.as_bytes()).unwrap();
    }
    let files = files_in("testdata/game").into_iter().collect();
    let game = crate::compile(&sources, files, "Test").unwrap_or_else(|it| panic!("{it}"));
    (
        crate::dependencies(&game, &sources).unwrap().puzzle_cone(&game, &Precision::default()),
        game.program,
    )
}

fn bears_on_puzzle(statements: &str, thing: &str, aspect: Aspect) -> bool {
    let (cone, _) = analyse(&format!("on start {{ {statements} }}"), None);
    cone.facts.contains(&Fact::Of(thing.into(), aspect))
}

#[test]
fn a_puzzle_depends_on_all_that_its_commands_read() {
    for (statements, thing, aspect) in [
        ("gate is footstep-of mara is wood", "mara", Aspect::Position),
        ("gate is footstep-of ghost is wood", "ghost", Aspect::Room),
        ("gate is box-of ghost is floor", "ghost", Aspect::Region),
        ("gate is x-of sign > 9", "sign", Aspect::State),
        ("put bell at marker", "marker", Aspect::Room),
        ("come-out bell; gate is room-of ghost is quay", "ghost", Aspect::Leader),
    ] {
        assert!(!bears_on_puzzle("", thing, aspect), "{thing} {aspect:?}");
        assert!(bears_on_puzzle(statements, thing, aspect), "{statements}");
    }
}

#[test]
fn putting_a_thing_down_is_a_change_of_owner_if_it_can_be_carried() {
    let counts = |statements: &str| {
        let source = format!("script drop {{ put marker at 5,5 }}; on start {{ {statements} }}");
        let (cone, program) = analyse(&source, None);
        cone.routines.contains(&program.scripts["drop"].routine)
    };
    assert!(counts("pick-up marker; start-script drop"));
    assert!(!counts("start-script drop"));
}

#[test]
fn what_is_not_modelled_is_a_doubt_only_if_a_puzzle_reads_it() {
    for (condition, words) in [
        ("film-frame is 3", "`film-frame`"),
        ("is-walking ghost", "`is-walking`"),
        ("x-of mara * 2 is 8", "the very pixel"),
        ("facing-of mara is left", "the way they face"),
        ("(item 1 of (inventory-of mara)) is bell", "the order of an inventory"),
        ("is-playing wood", "`is-playing`"),
    ] {
        let doubts = |then: &str| {
            let source = format!("on start {{ start-sound wood\nif {condition} {{ {then} }} }}");
            analyse(&source, None).0.doubts.iter().map(ToString::to_string).collect::<Vec<_>>()
        };
        let found = doubts("gate is true");
        assert!(
            found.iter().any(|it| it.starts_with("test.rheum:16: ") && it.contains(words)),
            "{found:?}"
        );
        assert!(doubts("say \"Hm.\"").is_empty(), "{condition}");
    }
}

#[test]
fn whoever_stops_a_film_bears_on_a_puzzle_that_asks_after_it() {
    let source = "script halt { stop-film }; on start { gate is current-film is nothing }";
    let (cone, program) = analyse(source, None);
    assert!(cone.routines.contains(&program.scripts["halt"].routine));
}

#[test]
fn a_place_that_is_compared_with_a_number_is_a_test_in_either_language() {
    let in_language = analyse("on start { gate is x-of mara > 3 and 9 >= y-of mara }", None).0;
    let lua = "function try() if mara.x > 3 and y_of(mara) <= 9 then end_game() end end";
    for cone in [in_language, analyse("", Some(lua)).0] {
        assert_eq!(Vec::from_iter(cone.tests), [PlaceTest::LeftOf(4), PlaceTest::Above(10)]);
        assert!(
            cone.doubts.is_empty()
                && cone.facts.contains(&Fact::Of("mara".into(), Aspect::Position))
        );
    }
    let lua = "function try()\nif mara.x + 1 > 3 then end_game() end end";
    assert!(analyse("", Some(lua)).0.doubts.iter().any(|it| it.line == 2));
}
