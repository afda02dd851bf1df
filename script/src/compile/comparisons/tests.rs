use crate::compile_expression;
use crate::tests::{compile_ferry, errors, game};
use rheum_engine::game::Value;
use rheum_engine::world::World;
use rheum_engine::world::commands::{Command, Kind};

const HOUSE: &str = r#"
verb open "Open"
actor ann { in hall at 9,9 }
actor bob { in hall at 9,9 }
object door { states locked open }
object gate { states locked bent left }
object rock
room hall
room yard
object key
variable held
constant way-in is door
constant hero is ann
constant fare is 3
constant first-room is off
constant limit is nothing
constant shut is [locked, bent]
script anyone { return bob }
"#;

#[test]
fn a_comparison_that_can_never_hold_is_an_error_with_the_likely_mend() {
    let program = &game(HOUSE).program;
    for (comparison, mend) in [
        ("door is locked", "did you mean `state-of door`?"),
        ("door is not open", "did you mean `state-of door`?"),
        ("locked is (door)", "did you mean `state-of (door)`?"),
        ("way-in is locked", "did you mean `state-of way-in`?"),
        ("door in [locked, open]", "did you mean `state-of door`?"),
        ("door is not in shut", "did you mean `state-of door`?"),
        ("ann is hall", "did you mean `room-of ann`?"),
        ("player is yard", "did you mean `room-of player`?"),
        ("current-room is door", "did you mean `room-of door`?"),
        ("current-room is player", "did you mean `room-of player`?"),
        ("key is nothing", "did you mean `room-of key`?"),
        ("key is ann", "did you mean `owner-of key`?"),
        ("room-of key is ann", "did you mean `owner-of key`?"),
        ("owner-of key is hall", "did you mean `room-of key`?"),
        ("owner-of key is 0", "compare it with an actor"),
        ("ann is right", "did you mean `facing-of ann`?"),
        ("facing-of door is locked", "did you mean `state-of door`?"),
        ("facing-of ann is 2", "use front, back, left or right"),
        ("ann is (3,4)", "did you mean `position-of ann`?"),
        ("door is \"the door\"", "did you mean `label-of door`?"),
        ("door is key", "compare a variable or a query with it"),
        ("state-of door is bent", "use one of: locked, open"),
        ("bent is state-of door", "use one of: locked, open"),
        ("state-of way-in is bent", "use one of: locked, open"),
        ("state-of door is not in [locked, bent]", "use one of: locked, open"),
        ("state-of door is nothing", "did you mean `room-of door`?"),
        ("state-of rock is state-of door", "give `rock` some `states`"),
        ("state-of door is \"open\"", "write `open` without quotes"),
        ("current-room is \"hall\"", "write `hall` without quotes"),
        ("fare is \"3\"", "write `3` without quotes"),
        ("x-of ann + 1 is \"far\"", "compare it with a number"),
        ("carrying key is 1", "compare it with true or false"),
        ("1 is 2 is 3", "compare it with true or false"),
        ("inventory-of ann is key", "did you mean `key in inventory-of ann`?"),
        ("hall in inventory-of ann", "look for an actor or an object"),
        ("key in player", "did you mean `inventory-of player`?"),
        ("player in hall", "compare a thing's `room-of` with `hall`"),
        ("inventory-of ann > 2", "did you mean `count-of inventory-of ann`?"),
        ("player < 100", "did you mean `x-of player` or `y-of player`?"),
    ] {
        let in_walk = compile_expression(program, comparison).err().expect(comparison).to_string();
        assert!(in_walk.ends_with(mend), "{comparison}: {in_walk}");
        let in_source = errors(&format!("{HOUSE} on start {{ if {comparison} {{ log 1 }} }}"));
        assert!(in_source.contains(mend), "{comparison}: {in_source}");
    }
}

#[test]
fn a_case_and_a_handlers_me_are_checked() {
    for (code, mend) in [
        ("on start { case door { when locked { log 1 } } }", "`state-of door`"),
        ("on start { case current-room { when hall, door { log 1 } } }", "`room-of door`"),
        ("object lid { states shut-tight; verb open { log me is shut-tight } }", "`state-of me`"),
        ("object lid { verb open { log state-of me in [open] } }", "`lid` has no state `open`"),
        ("verb kick \"Kick\" { otherwise { log me is hall } }", "`room-of me`"),
    ] {
        let errors = errors(&format!("{HOUSE} {code}"));
        assert!(errors.contains(mend), "{code}: {errors}");
    }
}

#[test]
fn a_comparison_that_may_hold_is_left_alone() {
    game(&format!(
        r#"{HOUSE}
        script ordinary me other the-verb {{ log me is locked; local door is 1; log door is 1 }}
        object lid {{
          verb open {{ log [me is player, me is key, the-verb is open, other is hall] }}
          verb open with key {{ if held {{ me is hall }}; log me is hall }}
          verb open with rock {{ local me is 1; log me is 1 }}
        }}
        on start {{
          log [held is locked, held is "a", held + 1 is [1], (anyone) is hall, (held or 1) is door]
          log [fare is 4, hero is bob, way-in is key, 1 is 2, "a" is "b", fare is nothing]
          log [first-room is hall, current-room is first-room, limit is 3, limit and held < limit]
          log [state-of gate is facing-of ann, state-of door is state-of gate, open is open]
          log [state-of rock is nothing, state-of held is bent, state-of door in shut]
          log [room-of key is nothing, room-of key is owner-of key, player is nothing]
          log [key in [1, "two", key], door in [held], any-of [1] is door, key in inventory-of ann]
          log [film-frame > 2, film-frame is nothing, red is #aa0000, carrying key is false]
          case fare {{ when 1, 2 {{ log 1 }} }}
        }}"#
    ));
}

/// This holds the compiler's table of queries to what the engine really answers.
#[test]
fn every_query_may_be_compared_with_the_answer_that_it_gives() {
    let more = "room shed { region mat 0,0 9,0 9,9 }; panel pad { area 0,0 9,9 }; caption note";
    let game = std::sync::Arc::new(compile_ferry(more).0);
    let (program, mut world) = (&game.program, World::new(game.clone()));
    (0..700).for_each(|_| _ = world.tick(&[]));
    let value_of = |text: &str| {
        let compiled =
            compile_expression(program, text).unwrap_or_else(|it| panic!("{text}: {it}"));
        world.evaluate(&compiled.program, compiled.routine).unwrap()
    };
    for command in Command::all().filter(|it| it.is_query() && !it.is_internal()) {
        for turn in 0..program.things.len() {
            let argument = |kind: Kind| match kind {
                Kind::Number | Kind::Value => "1".into(),
                Kind::List | Kind::Collection => "[7]".into(),
                _ => kind.names(program).iter().cycle().nth(turn).unwrap().to_string(),
            };
            let arguments = (command.parameters())
                .map(|it| format!(" {} {}", it.word.unwrap_or_default(), argument(it.kind)));
            let query = format!("{}{}", command.name(), arguments.collect::<String>());
            let comparison = format!("{query} is {}", value_of(&query));
            assert_eq!(value_of(&comparison), Value::Truth(true), "{comparison}");
        }
    }
}
