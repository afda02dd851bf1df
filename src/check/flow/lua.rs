//! What a game's Lua may do, as far as its names and calls tell.
//!
//! All of its code counts as run, in any room. An argument that is not written out in the call may be
//! any name that the Lua mentions, or any thing that the player has or is.

use std::collections::{BTreeMap, BTreeSet};

use strum::VariantArray;

use super::facts::Facts;
use super::{Datum, Names, Use, Values};
use crate::check::subject::Subject;
use rheum_engine::game::lua::tokens::{Token, tokens};
use rheum_engine::game::{Name, Program, Value};
use rheum_engine::world::commands::{Command, Kind};
use rheum_engine::world::lua::{fit, lua_name};

/// One call of a command. An argument that is not written out is `None`.
struct Call {
    name: String,
    arguments: Vec<Option<Value>>,
    line: Subject,
}

#[derive(Default)]
pub(super) struct LuaSurvey {
    /// The game's names that the Lua has as words or in strings.
    pub(super) mentioned: Names,
    calls: Vec<Call>,
    /// The variables that it reads, and those that it sets.
    read: Names,
    set: Names,
}

/// One file, with the things and rooms that its words stand for.
struct Reader<'a> {
    code: Vec<Token<'a>>,
    /// The things and the rooms by their names in Lua.
    objects: &'a BTreeMap<String, Name>,
}

impl Reader<'_> {
    /// The tokens of each argument of the call whose bracket is at `open`.
    fn arguments_at(&self, open: usize) -> Vec<std::ops::Range<usize>> {
        let (mut arguments, mut start, mut depth) = (Vec::new(), open + 1, 0);
        for (at, token) in self.code.iter().enumerate().skip(open) {
            depth += token.nesting();
            if depth <= 0 || depth == 1 && *token == Token::Symbol(",") {
                arguments.extend((start < at).then_some(start..at));
                start = at + 1;
            }
            if depth <= 0 {
                break;
            }
        }
        arguments
    }

    /// The thing that a word stands for at some token: the one of that name, or the one whose handler
    /// has the word as its first parameter.
    fn object(&self, word: &str, at: usize) -> Option<&Name> {
        use Token::{Symbol, Word};
        let is_declared = |start: &usize| matches!(self.code[*start..], [Word("function"), Symbol("("), Word(it), ..] if it == word);
        let owner = || {
            let function = (0..at).rev().find(is_declared)?;
            let method = (1..function)
                .rev()
                .find(|&it| matches!(self.code[it], Word("verb" | "verb_with")))?;
            let [.., Word(thing), Symbol(":")] = self.code[..method] else { return None };
            let handler = self.arguments_at(method + 1).pop()?;
            self.objects.get(thing).filter(|_| handler.start == function && handler.contains(&at))
        };
        self.objects.get(word).or_else(owner)
    }

    fn value(&self, range: std::ops::Range<usize>) -> Option<Value> {
        Some(match self.code[range.clone()] {
            [Token::Text(text)] => Value::Text(text.value().into()),
            [Token::Number(digits)] => Value::Number(digits.parse().ok()?),
            [Token::Word("nil")] => Value::Nothing,
            [Token::Word(word @ ("true" | "false"))] => Value::Truth(word == "true"),
            [Token::Word(word)] => Value::Name(self.object(word, range.start)?.clone()),
            _ => return None,
        })
    }

    /// The command that the word at `at` calls or names, with its arguments.
    fn call_at(&self, at: usize, word: &str) -> (String, Vec<Option<Value>>) {
        use Token::{Symbol, Word};
        let given = |open| self.arguments_at(open).into_iter().map(|it| self.value(it));
        let receiver = || {
            let is_plain = at < 3 || self.code[at - 3] != Symbol(".");
            self.value(at.checked_sub(2)?..at - 1).filter(|_| is_plain)
        };
        match (&self.code[..at], &self.code[at + 1..]) {
            ([.., Symbol(":")], [Symbol("("), ..]) => {
                (word.into(), [receiver()].into_iter().chain(given(at + 1)).collect())
            }
            ([.., Symbol(".")], [Symbol("="), rest @ ..]) => {
                let goes_on = matches!(rest.get(1), Some(Symbol(it)) if *it != ";")
                    || matches!(rest.get(1), Some(Word("and" | "or")));
                let value =
                    rest.first().filter(|_| !goes_on).and_then(|_| self.value(at + 2..at + 3));
                let setter = format!("set_{word}");
                let has_setter = Command::all().any(|it| lua_name(it.name()) == setter);
                (if has_setter { setter } else { format!("{word}_of") }, vec![receiver(), value])
            }
            ([.., Symbol(".")], _) => (String::new(), Vec::new()),
            (_, [Symbol("("), ..]) => (word.into(), given(at + 1).collect()),
            ([.., Word("meanwhile"), Symbol("(")], _) => {
                (word.into(), given(at - 1).skip(1).collect())
            }
            // The function itself is passed on, and may be given anything.
            _ => (word.into(), vec![None]),
        }
    }
}

impl LuaSurvey {
    pub(super) fn of(program: &Program) -> Self {
        let Some(lua) = &program.lua else { return Self::default() };
        let by_lua_name = |name: &Name| (lua_name(name.as_str()), name.clone());
        let objects = program.things.keys().chain(program.rooms.keys()).map(by_lua_name).collect();
        let commands: BTreeSet<_> =
            Command::all().filter(|it| !it.is_internal()).map(|it| lua_name(it.name())).collect();
        let (mut survey, mut words, mut prefixes) =
            (Self::default(), BTreeSet::new(), BTreeSet::new());
        for (path, text) in &lua.files {
            let (lines, code): (Vec<_>, Vec<_>) = tokens(text).unzip();
            let reader = Reader { code, objects: &objects };
            for (at, line) in lines.into_iter().enumerate() {
                match (&reader.code[..at], &reader.code[at..]) {
                    (_, [Token::Text(text), Token::Symbol(".."), ..]) => {
                        _ = prefixes.insert(lua_name(&text.value()));
                    }
                    (_, [Token::Text(text), ..]) => _ = words.insert(lua_name(&text.value())),
                    // To define a function, or a thing's handler, is no use of it.
                    ([.., Token::Word("function")], _)
                    | (_, [_, Token::Symbol(":"), Token::Word("verb" | "verb_with" | "on"), ..]) => {
                    }
                    (_, [Token::Word(word), after @ ..]) => {
                        words.insert((*word).into());
                        survey.note_tables(word, after, program);
                        let (name, arguments) = reader.call_at(at, word);
                        let line = Subject::InFile(path.clone(), line);
                        survey.calls.extend(commands.contains(&name).then_some(Call {
                            name,
                            arguments,
                            line,
                        }));
                    }
                    _ => {}
                }
            }
        }
        let all = Kind::VARIANTS.iter().flat_map(|kind| kind.names(program));
        survey.mentioned.extend(all.chain(program.constants.keys().cloned()).filter(|name| {
            let name = lua_name(name.as_str());
            words.contains(&name)
                || prefixes.iter().any(|it| !it.is_empty() && name.starts_with(it))
        }));
        survey
    }

    /// Notes a use of `story`, `things` or `rooms`. Unless its key is written out, it may be any.
    fn note_tables(&mut self, word: &str, after: &[Token], program: &Program) {
        use Token::{Symbol, Text, Word};
        match (word, after) {
            ("story", [Symbol("."), Word(field), rest @ ..]) => {
                let names =
                    if rest.first() == Some(&Symbol("=")) { &mut self.set } else { &mut self.read };
                names.insert(field.replace('_', "-").as_str().into());
            }
            ("story", _) => {
                self.read.extend(program.variables.keys().cloned());
                self.set.extend(program.variables.keys().cloned());
                self.mentioned.extend(program.constants.keys().cloned());
            }
            (_, [Symbol("."), ..] | [Symbol("["), Text(_), Symbol("]"), ..]) => {}
            ("things", _) => self.mentioned.extend(program.things.keys().cloned()),
            ("rooms", _) => self.mentioned.extend(program.rooms.keys().cloned()),
            _ => {}
        }
    }

    /// Adds what the Lua may do to `facts`, and its actions to `uses`.
    pub(super) fn follow(&self, program: &Program, facts: &mut Facts, uses: &mut Vec<Use>) {
        if program.lua.is_none() {
            return;
        }
        let of_variables = self.read.iter().filter_map(|name| facts.variables.get(name));
        let of_constants = self.mentioned.iter().filter_map(|name| program.constants.get(name));
        let of_constants: Vec<_> =
            of_constants.map(|it| Values::of(it, &Subject::InFile(String::new(), 0))).collect();
        let runs = facts.running.iter().filter(|(id, _)| program.is_lua(**id));
        // A handler's own things are known by their words, or are among those that are carried.
        let scripts: BTreeSet<_> = program.scripts.values().map(|it| it.routine).collect();
        let given =
            runs.filter(|(id, _)| scripts.contains(id)).flat_map(|(_, run)| run.locals.values());
        let held = Values::union(of_variables.chain(&of_constants).chain(given));
        let names =
            self.mentioned.iter().chain(&facts.carried).chain(&facts.players).chain(held.names());
        let mut any = Values::of_names(names, Datum::Name);
        any.add(
            &[
                Datum::Nothing,
                Datum::AnyNumber,
                Datum::AnyPoint,
                Datum::Name("on".into()),
                Datum::Name("off".into()),
            ]
            .into_iter()
            .collect(),
        );

        let anywhere = facts.entered.clone();
        facts.read.extend(self.read.iter().cloned());
        for name in &self.set {
            facts.variables.entry(name.clone()).or_default().add(&any);
        }
        for script in self.mentioned.iter().filter_map(|name| program.scripts.get(name)) {
            facts.begin(script.routine, &anywhere, &vec![any.clone(); script.parameters.into()]);
        }
        for (_, run) in facts.running.iter_mut().filter(|(id, _)| program.is_lua(**id)) {
            run.result.add(&any);
            run.goes_to.extend(anywhere.iter().cloned());
        }
        for call in &self.calls {
            for (command, arguments) in call.readings(program, &any) {
                let action =
                    Use { command, arguments, rooms: anywhere.clone(), line: call.line.clone() };
                let shown = facts.act(program, &action);
                facts.entered.extend(shown.into_iter().flatten());
                uses.push(action);
            }
        }
    }
}

impl Call {
    /// Each action that the call may be, with the values of its parameters.
    fn readings(&self, program: &Program, any: &Values) -> Vec<(&'static Command, Vec<Values>)> {
        // Lua's texts are checked for their glyphs apart from this.
        let values_of = |value: &Value| match value {
            Value::Text(_) => Values::default(),
            _ => Values::of(value, &self.line),
        };
        let written: Option<Vec<_>> = self.arguments.iter().cloned().collect();
        if let Some((command, values)) = written.and_then(|it| fit(&self.name, &it, program).ok()) {
            let reading = (command, values.iter().map(values_of).collect());
            return [reading].into_iter().filter(|_| !command.is_query()).collect();
        }
        let forms = Command::all().filter(|it| !it.is_query() && lua_name(it.name()) == self.name);
        let with_values = |command: &'static Command| {
            // Up to the first that may be left out or be two numbers, arguments are in their places.
            let in_place = command
                .parameters()
                .take_while(|it| !it.is_optional && !matches!(it.kind, Kind::Point | Kind::Place))
                .count();
            let arguments = command.parameters().enumerate().map(|(index, parameter)| {
                let end = if index < in_place { index + 1 } else { usize::MAX };
                let passed_on = self.arguments == [None];
                let mut candidates = self.arguments.iter().take(end).skip(if passed_on {
                    0
                } else {
                    index.min(in_place)
                });
                let is_of_kind = |name: &Name| {
                    parameter.kind == Kind::Values
                        || parameter.kind.admits(program, &Value::Name(name.clone()))
                };
                let written = candidates.clone().flatten().filter_map(|value| match value {
                    Value::Text(text) => Some(Datum::Name((**text).into())),
                    Value::Name(name) => Some(Datum::Name(name.clone())),
                    Value::Truth(is_on) => {
                        Some(Datum::Name(if *is_on { "on" } else { "off" }.into()))
                    }
                    _ => None,
                });
                let written: Vec<_> = written.collect();
                let is_open = candidates.any(Option::is_none);
                let others = any
                    .data()
                    .filter(|it| is_open || index >= in_place && !matches!(it, Datum::Name(_)));
                let suits =
                    |datum: &Datum| !matches!(datum, Datum::Name(name) if !is_of_kind(name));
                written.into_iter().chain(others.cloned()).filter(suits).collect()
            });
            (command, arguments.collect())
        };
        forms.map(with_values).collect()
    }
}
