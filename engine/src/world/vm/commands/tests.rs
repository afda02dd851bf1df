//! The table's entries: their form, their examples and their codes.

mod declarations;
mod observation;

use std::collections::BTreeSet;

use super::*;
use crate::game::{Game, RoutineId};
use crate::testing::game_with_files;
use crate::world::vm::bytecode::{Instruction, Operand};

/// Commands that only the tests have, with two codes that need the escape. The second is the last of all.
pub(super) const ESCAPED: &[Command] = &[doubling(0x1234), doubling(0x7FFF)];

const fn doubling(code: u16) -> Command {
    Command {
        code,
        syntax: "double NUMBER",
        summary: "Gives twice the number.",
        example: Example::Construct(""),
        reads: &[],
        writes: &[],
        text: Text::None,
        run: Run::Query(Answer::Always(Kind::Number), |_, it| Ok(Value::Number(2 * it.number(0)))),
    }
}

/// The game of `tests/game.rheum`, with more source and perhaps with Lua.
fn example_game(more: &str, lua: Option<&str>) -> Arc<Game> {
    // A GIF of one pixel, with ten frames of a tenth of a second.
    let header = b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xFF\xFF\xFF";
    let frame = b"\x21\xF9\x04\0\x0A\0\0\0\x2C\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0";
    let mut files = vec![("intro.gif", [&header[..], &frame.repeat(10), b";"].concat())];
    files.extend(lua.map(|lua| (rheum_script::lua::SYSTEM_FILE, lua.into())));
    game_with_files(&format!("{}\n{more}", include_str!("tests/game.rheum")), &files)
}

/// Runs a script in a new game, and fails if that has a fault or does not come to its end.
fn run_to_end(game: &Arc<Game>, script: &Name, command: &Command) {
    let mut world = World::new(game.clone());
    world.start_script(script, Vec::new()).unwrap();
    for _ in 0..1200 {
        assert_eq!(world.tick(&[]).messages.iter().find(|it| it.is_fault), None, "{command:?}");
        if !world.is_running(script) || !world.choices().is_empty() || world.is_typing() {
            return;
        }
    }
    panic!("the example of {command:?} does not end");
}

#[test]
fn every_command_has_its_own_code_and_a_syntax_that_can_be_read() {
    for command in Command::all() {
        let found = Command::with_code(command.code).unwrap();
        assert!(found.syntax == command.syntax && command.code < 0x8000, "{command:?}");
        let words = command.parameters().map(|it| 1 + usize::from(it.word.is_some()));
        assert_eq!(1 + words.sum::<usize>(), command.syntax.split(' ').count(), "{command:?}");
        let mut links = command.parameters().filter_map(|it| it.word);
        assert!(links.all(|word| word == word.to_lowercase()), "{command:?}");
    }
}

#[test]
fn every_summary_is_in_full_sentences() {
    for command @ Command { summary, .. } in Command::all() {
        assert!(summary.starts_with(char::is_uppercase) && summary.ends_with('.'), "{command:?}");
        let first = summary.split(". ").next().unwrap();
        assert!(first.split(' ').count() >= 6, "{command:?} is too terse: {first}");
    }
}

#[test]
fn a_declaration_refers_to_arguments_of_the_right_kinds() {
    use Kind::{
        Actor, Collection, List, Place, Room, Script, Subject, Surface, Thing, Value, Values,
    };
    for command in Command::all() {
        let kinds: Vec<_> = command.parameters().map(|it| it.kind).collect();
        let expect = |index: usize, wanted: &[Kind]| {
            assert!(kinds.get(index).is_some_and(|it| wanted.contains(it)), "{command:?}: {index}");
        };
        for part in command.reads.iter().chain(command.writes) {
            match *part {
                StatePart::Of(Target::Argument(index), _) => {
                    expect(index, &[Thing, Actor, Place, Subject, Surface, Value]);
                }
                StatePart::Script(index) => expect(index, &[Script, Subject]),
                _ => {}
            }
        }
        if let Text::Line { speaker: index, .. } | Text::Label { thing: index, .. } = command.text {
            expect(index, &[Thing, Actor]);
        }
        // A text that no entry owns up to would be neither translated nor checked for glyphs.
        assert_eq!(command.text.argument(), command.index_of(Kind::Text), "{command:?}");
        if let Some(Answer::ItemOf(index)) = command.answer() {
            expect(index, &[List, Collection]);
        }
        let leading: &[Kind] = match command.effect() {
            Effect::Plain | Effect::Stop | Effect::Poll => &[],
            Effect::Walk if kinds[0] == Thing => &[Thing],
            Effect::Walk | Effect::SwitchTo => &[Actor],
            Effect::Follow => &[Actor, Actor],
            Effect::Put => &[Thing, Place, Room],
            Effect::Remove | Effect::Give | Effect::ComeOut => &[Thing],
            Effect::ShowRoom => &[Room],
            Effect::StartScript => &[Script, Values],
        };
        assert!(kinds.starts_with(leading), "{command:?}");
        // `check` finds where things go, and which rooms are seen, by the effect alone.
        let moves = command.attributes_written().any(|it| it.1 == Attribute::Room)
            || command.writes.contains(&StatePart::CurrentRoom);
        assert!(!moves || !leading.is_empty(), "{command:?} needs an effect");
    }
}

#[test]
fn every_example_uses_its_command_and_runs_without_a_fault() {
    let commands = || Command::all().filter(|it| !matches!(it.example, Example::Lua(_)));
    let script = |it: &Command| format!("script example-{} {{ {} }}", it.code, it.example.source());
    let game = example_game(&commands().map(script).collect::<Vec<_>>().join("\n"), None);
    for command in commands() {
        let name: Name = format!("example-{}", command.code).as_str().into();
        let code = &game.program.routine(game.program.scripts[&name].routine).unwrap().code;
        let mut offset = 0;
        let mut instructions = std::iter::from_fn(|| Instruction::decode(code, &mut offset).ok());
        let is_used =
            instructions.any(|it| matches!(it, Instruction::Command(it, _) if it == command));
        assert!(is_used, "the example of {command:?} does not use it");
        run_to_end(&game, &name, command);
    }
}

#[cfg(feature = "lua")]
#[test]
fn every_example_in_lua_runs_without_a_fault() {
    let commands = || Command::all().filter(|it| matches!(it.example, Example::Lua(_)));
    let function =
        |it: &Command| format!("function example{}() {} end", it.code, it.example.source());
    let game = example_game("", Some(&commands().map(function).collect::<Vec<_>>().join("\n")));
    for command in commands() {
        run_to_end(&game, &format!("example{}", command.code).as_str().into(), command);
    }
}

#[test]
fn the_lua_library_calls_only_commands_that_exist() {
    let names: BTreeSet<_> = Command::all().map(|it| it.name().replace('-', "_")).collect();
    let files = crate::testing::files_in("engine/src/world/vm/lua");
    let mut count = 0;
    for (path, bytes) in files.iter().filter(|(path, _)| path.rsplit('.').next() == Some("lua")) {
        for call in String::from_utf8_lossy(bytes).split("command(\"").skip(1) {
            let (name, rest) = call.split_once('"').unwrap();
            assert!(names.contains(name) || rest.starts_with(" .."), "{path}: {name}");
            count += 1;
        }
    }
    assert!(count > 10);
}

fn encoded(instructions: &[Instruction]) -> Vec<u8> {
    let mut code = Vec::new();
    for instruction in instructions {
        instruction.encode(&mut code);
    }
    code
}

#[test]
fn a_code_past_the_opcodes_takes_the_escape_and_runs() {
    let [first, last] = ESCAPED else { unreachable!() };
    let instructions = [
        Instruction::Command(first, Some(vec![Operand::Number(5)])),
        Instruction::Command(last, None),
        Instruction::Return,
    ];
    let code = encoded(&instructions);
    assert_eq!(code, [0x1B, 0x34, 0x12, 5, 0, 0x1B, 0xFF, 0xFF, 0x15]);
    assert_eq!(encoded(&[Instruction::Command(&MAP_OF, None)]), [0x1B, 112, 0x80]);
    let mut offset = 0;
    for instruction in instructions {
        assert_eq!(Instruction::decode(&code, &mut offset).unwrap(), instruction);
    }

    let game = example_game("", None);
    let mut program = game.program.clone();
    program.routines[0].code = code;
    assert_eq!(World::new(game).evaluate(&program, RoutineId(0)).unwrap(), Value::Number(20));
}

#[test]
fn a_low_code_keeps_its_one_byte_and_a_bad_escape_is_refused() {
    assert_eq!(encoded(&[Instruction::Command(&BREAK_HERE, Some(Vec::new()))]), [0x20 + 78]);
    assert_eq!(encoded(&[Instruction::Command(&ITEM, None)]), [0x90 + 99]);
    for (code, words) in [
        (&[0x1B, 0x00, 0x90][..], "unknown command 4096"),
        (&[0x1B, 78, 0], "unknown command 78"),
        (&[0x1B, 112], "the code is cut short"),
        (&[0x1B, 112, 0, 5], "the code is cut short"),
    ] {
        assert_eq!(Instruction::decode(code, &mut 0).unwrap_err().to_string(), words);
    }
}
