//! Finishes the word that is being typed.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::Workshop;
use super::command::ConsoleCommand;
use rheum_engine::game::Name;
use rheum_engine::world::World;
use rheum_engine::world::commands::Kind;
use rheum_engine::world::lua::lua_name;
use rheum_script as script;

/// The words that the console knows at some moment.
#[derive(Default)]
pub(crate) struct Vocabulary {
    of_code: BTreeSet<Name>,
    rooms: BTreeSet<Name>,
    /// The verbs and things, which complete `do`.
    of_sentences: BTreeSet<Name>,
    /// The scripts and files, which complete `break`.
    breakpoint_targets: BTreeSet<Name>,
}

impl Workshop {
    pub(crate) fn vocabulary(&self, world: &World) -> Vocabulary {
        let program = &self.game.program;
        let call = self.focus.and_then(|focus| world.call_view(focus));
        let locals = call.into_iter().flat_map(|call| call.locals).map(|(name, _)| name);
        let files = program.stops().map(|(_, file, _)| format!("{file}:").as_str().into());
        Vocabulary {
            of_code: script::vocabulary(program)
                .flat_map(|word| {
                    let in_lua =
                        program.lua.as_ref().map(|_| lua_name(word.as_str()).as_str().into());
                    in_lua.into_iter().chain([word])
                })
                .chain(locals)
                .filter(|it| !it.as_str().is_empty())
                .collect(),
            rooms: Kind::Room.names(program).into_iter().collect(),
            of_sentences: [Kind::Verb, Kind::Thing]
                .iter()
                .flat_map(|it| it.names(program))
                .collect(),
            breakpoint_targets: Kind::Script.names(program).into_iter().chain(files).collect(),
        }
    }
}

impl Vocabulary {
    /// Where the last word of `line` starts, and all that it could be.
    pub(crate) fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let command = ConsoleCommand::of(line.trim_start())
            .map(|(command, _)| command)
            .filter(|_| line.trim_start().contains(' '));
        let is_in_word = |it: char| {
            it.is_alphanumeric()
                || "-_".contains(it)
                || command == Some(ConsoleCommand::Break) && it != ' '
        };
        let start = line.trim_end_matches(is_in_word).len();
        let known = match command {
            Some(ConsoleCommand::Go) => &self.rooms,
            Some(ConsoleCommand::Do) => &self.of_sentences,
            Some(ConsoleCommand::Break) => &self.breakpoint_targets,
            _ => &self.of_code,
        };
        let commands = ConsoleCommand::VARIANTS.iter().filter(|_| line[..start].trim().is_empty());
        let words = known.iter().map(ToString::to_string).chain(commands.map(ToString::to_string));
        let fitting: BTreeSet<_> = words.filter(|word| word.starts_with(&line[start..])).collect();
        (start, fitting.into_iter().collect())
    }
}
