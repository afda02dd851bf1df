//! Dependencies that follow from what commands declare.

use super::*;
use crate::tests::files_in;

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

fn analyse(source: &str, lua: Option<&str>) -> (Dependencies, Program) {
    let mut sources = Sources::default();
    sources.add("test.rheum", format!("{WORLD}\n{source}").as_bytes()).unwrap();
    if let Some(lua) = lua {
        sources.add(crate::lua::SYSTEM_FILE, lua.as_bytes()).unwrap();
    }
    let files = files_in("testdata/game").into_iter().collect();
    let game = crate::compile(&sources, files, "Test").unwrap_or_else(|it| panic!("{it}"));
    (crate::dependencies(&game, &sources).unwrap(), game.program)
}

fn bears_on_puzzle(statements: &str, thing: &str, aspect: Aspect) -> bool {
    let (dependencies, _) = analyse(&format!("on start {{ {statements} }}"), None);
    dependencies.puzzle_facts.contains(&Fact::Of(thing.into(), aspect))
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
        let (dependencies, program) = analyse(&source, None);
        dependencies.puzzle_routines.contains(&program.scripts["drop"].routine)
    };
    assert!(counts("pick-up marker; start-script drop"));
    assert!(!counts("start-script drop"));
}

#[test]
fn the_frame_of_a_film_is_as_good_as_chance() {
    let (dependencies, program) = analyse("script test { gate is film-frame is 3 }", None);
    assert!(dependencies.random_routines.contains(&program.scripts["test"].routine));
}

#[test]
fn whoever_stops_a_film_bears_on_a_puzzle_that_asks_after_it() {
    let source = "script halt { stop-film }; on start { gate is current-film is nothing }";
    let (dependencies, program) = analyse(source, None);
    assert!(dependencies.puzzle_routines.contains(&program.scripts["halt"].routine));
}

#[test]
fn an_inventory_decides_a_line_as_an_owner_does() {
    let source = r#"variable asked is false
        on start { asked is true; if asked and count-of (inventory-of mara) > 0 { say "Full." } }"#;
    let owner = Fact::Of("bell".into(), Aspect::Owner);
    assert!(analyse(source, None).0.topics.iter().any(|it| it.contains(&owner)));
}

#[test]
fn lua_that_asks_whether_someone_walks_depends_on_positions() {
    let depends = |condition: &str| {
        let lua = format!("function try() if {condition} then end_game() end end");
        analyse("", Some(&lua)).0.depends_on_pace
    };
    assert!(depends("is_walking(mara)") && depends("mara.x > 3") && !depends("carrying(bell)"));
}
