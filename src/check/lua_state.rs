//! State in a game's Lua that a save does not keep by name, as far as the tokens tell.

use std::collections::{BTreeMap, BTreeSet};

use super::finding::{Fault, Finding};
use super::subject::Subject;
use rheum_engine::game::Program;
use rheum_engine::game::lua::choices::once_tables;
use rheum_engine::game::lua::structure::group;
use rheum_engine::game::lua::tokens::Token::{self, Symbol, Text, Word};
use rheum_engine::game::lua::tokens::{is_keyword, tokens};
use rheum_engine::world::lua::lua_name;

pub(super) fn check(program: &Program) -> Vec<Finding> {
    let objects = program.things.keys().chain(program.rooms.keys()).map(|it| lua_name(it.as_str()));
    let saved: BTreeSet<_> =
        objects.chain(["story", "things", "rooms"].map(String::from)).collect();
    let (mut findings, mut uses, mut writes) = (Vec::new(), Uses::default(), Vec::new());
    let files: Vec<(_, (Vec<_>, Vec<_>))> = (program.lua.iter().flat_map(|lua| &lua.files))
        .map(|(path, text)| (path, tokens(text).unzip()))
        .collect();
    let mutators = files.iter().flat_map(|(_, (_, code))| changed_arguments(code)).collect();
    for (path, (lines, code)) in &files {
        let place = |index: usize| Subject::InFile((*path).clone(), lines[index]);
        let computed =
            once_tables(code).into_iter().filter(|it| !matches!(code[it.0 + 1], Text(_)));
        findings.extend(computed.map(|(table, _)| {
            let message = "this `once` choice is offered again if a patch mends its words".into();
            let help = "begin it with its words in quotes, or test a variable of `story` in `when`";
            Finding::new(Fault::UnsavedState, place(table), message, help)
        }));
        let mut scan = Scan {
            code,
            saved: &saved,
            mutators: &mutators,
            uses: &mut uses,
            blocks: vec![Block::default()],
            loop_names: Vec::new(),
        };
        writes.extend(
            (0..code.len()).filter_map(|at| scan.step(at)).map(|it| (*path, place(it.index), it)),
        );
    }

    let mut first_writes = BTreeMap::new();
    for (path, place, write) in writes {
        if !write.function.is_some_and(|name| uses.is_only_for_loading(name)) {
            first_writes.entry((write.name, write.is_local.then_some(path))).or_insert(place);
        }
    }
    findings.extend(first_writes.into_iter().map(|((name, file), place)| {
        let (kind, risk) = if file.is_some() { ("local", "renames or moves") } else { ("global", "renames") };
        let message = format!(
            "the {kind} `{name}` changes in play, and a save loses it in a patch that {risk} it or brings another Lua runtime"
        );
        Finding::new(Fault::UnsavedState, place, message, "keep it in `story`, or in a field of a thing or a room")
    }));
    findings
}

/// The words that are used outside every function, and those used inside one.
#[derive(Default)]
struct Uses<'a> {
    called_at_top: BTreeSet<&'a str>,
    others: BTreeSet<&'a str>,
}

impl Uses<'_> {
    fn is_only_for_loading(&self, function: &str) -> bool {
        self.called_at_top.contains(function) && !self.others.contains(function)
    }
}

/// A change, made within a function, to a global or to a local of the file.
struct Write<'a> {
    index: usize,
    name: &'a str,
    is_local: bool,
    /// The name of the innermost function round the change, if that has one.
    function: Option<&'a str>,
}

/// A block, or a pair of brackets.
#[derive(Default)]
struct Block<'a> {
    /// The block's locals, each with whether it is only an alias of something that is saved.
    locals: BTreeMap<&'a str, bool>,
    is_brackets: bool,
    is_in_function: bool,
    function: Option<&'a str>,
}

struct Scan<'a, 's> {
    code: &'a [Token<'a>],
    /// The globals whose fields are saved by name.
    saved: &'s BTreeSet<String>,
    /// The functions that change a table which they are given, each with that argument's index.
    mutators: &'s BTreeSet<(&'a str, usize)>,
    uses: &'s mut Uses<'a>,
    /// The blocks that are open, from the file itself to the innermost.
    blocks: Vec<Block<'a>>,
    /// The variables of a `for` whose `do` is yet to come.
    loop_names: Vec<&'a str>,
}

/// The words of a list such as `a, b <const>, c`, and what follows it.
fn names<'a>(mut code: &'a [Token<'a>]) -> (Vec<&'a str>, &'a [Token<'a>]) {
    let mut names = Vec::new();
    while let [Word(name), rest @ ..] = code {
        names.push(*name);
        code = if let [Symbol("<"), Word(_), Symbol(">"), rest @ ..] = rest { rest } else { rest };
        let [Symbol(","), rest @ ..] = code else { break };
        code = rest;
    }
    (names, code)
}

/// The rest of a list of values, after its first. Empty if the statement ends first.
fn after_comma<'a>(mut code: &'a [Token<'a>]) -> &'a [Token<'a>] {
    while !code.is_empty() {
        let (passed, rest) = code.split_at(group(code).len());
        match (passed, rest) {
            ([Symbol(",")], _) => return rest,
            ([.., last], [Word(_), ..]) if last.may_end_statement() => break,
            _ => code = rest,
        }
    }
    &[]
}

/// Whether `code` starts with a list of variables, fields or items that is assigned to.
fn is_assigned(mut code: &[Token]) -> bool {
    loop {
        code = match &code[1..] {
            [Symbol("." | ","), Word(_), ..] => &code[2..],
            rest @ [Symbol("["), ..] => &code[group(rest).len()..],
            rest => return rest.first() == Some(&Symbol("=")),
        };
    }
}

/// Whether the word after `before` is a table that the standard library is to change.
fn is_given_to_table(before: &[Token]) -> bool {
    matches!(
        before,
        [.., Word("table"), Symbol("."), Word("insert" | "remove" | "sort"), Symbol("(")]
    )
}

/// Each named function that changes a table which it is given, with that argument's index. A
/// method's `self` is the first.
fn changed_arguments<'a>(code: &'a [Token<'a>]) -> Vec<(&'a str, usize)> {
    let mut found = Vec::new();
    for start in (0..code.len()).filter(|&index| code[index] == Word("function")) {
        let function = group(&code[start..]);
        let bracket = function.iter().position(|&it| it == Symbol("(")).unwrap_or(0);
        let [_, path @ .., Word(name)] = &function[..bracket] else { continue };
        let receiver = (path.last() == Some(&Symbol(":"))).then_some("self");
        let parameters = receiver.into_iter().chain(names(&function[bracket + 1..]).0);
        let is_changed = |parameter: &str| {
            (bracket..function.len() - 1).filter(|&at| function[at] == Word(parameter)).any(|at| {
                is_given_to_table(&function[..at])
                    || matches!(function[at + 1], Symbol("." | "[")) && is_assigned(&function[at..])
            })
        };
        found.extend(parameters.enumerate().filter(|it| is_changed(it.1)).map(|it| (*name, it.0)));
    }
    found
}

/// The function that a word is given to, if it is a receiver or follows only plain arguments, and
/// its index among the arguments.
fn call_around<'a>(mut before: &[Token<'a>], after: &[Token<'a>]) -> Option<(&'a str, usize)> {
    if let [Symbol(":"), Word(method), ..] = after {
        return Some((method, 0));
    }
    let mut index = 0;
    while let [earlier @ .., _, Symbol(",")] = before {
        (before, index) = (earlier, index + 1);
    }
    match (before, after) {
        ([.., mark, Word(function), Symbol("(")], [Symbol("," | ")"), ..]) => {
            Some((function, index + usize::from(*mark == Symbol(":"))))
        }
        _ => None,
    }
}

impl<'a> Scan<'a, '_> {
    fn open(&mut self, is_brackets: bool, locals: Vec<&'a str>) {
        let outer = self.blocks.last();
        self.blocks.push(Block {
            locals: locals.into_iter().map(|name| (name, false)).collect(),
            is_brackets,
            is_in_function: outer.is_some_and(|it| it.is_in_function),
            function: outer.and_then(|it| it.function),
        });
    }

    fn close(&mut self) {
        self.blocks.truncate((self.blocks.len() - 1).max(1));
    }

    fn open_function(&mut self, heading: &'a [Token<'a>]) {
        let bracket = heading.iter().position(|&it| it == Symbol("(")).unwrap_or(0);
        let (mut parameters, _) = names(heading.get(bracket + 1..).unwrap_or_default());
        parameters.push("self");
        self.open(false, parameters);
        if let Some(block) = self.blocks.last_mut() {
            (block.is_in_function, block.function) =
                (true, heading[..bracket].last().map(|it| it.spelling()));
        }
    }

    fn declare(&mut self, code: &'a [Token<'a>]) {
        let (names, rest) = names(code.strip_prefix(&[Word("function")]).unwrap_or(code));
        let mut values = rest.strip_prefix(&[Symbol("=")]).unwrap_or_default();
        for name in names {
            let is_alias = matches!(values, [Word(value), ..] if self.saved.contains(*value));
            self.blocks.last_mut().map(|block| block.locals.insert(name, is_alias));
            values = after_comma(values);
        }
    }

    /// Moves past the token at `index`, and gives the unsaved change that it makes, if any.
    fn step(&mut self, index: usize) -> Option<Write<'a>> {
        let (before, after) = (&self.code[..index], &self.code[index + 1..]);
        match self.code[index] {
            Word("function") => self.open_function(after),
            Word("local") => self.declare(after),
            Word("for") => self.loop_names = names(after).0,
            Word("do" | "if" | "repeat") => {
                let locals = std::mem::take(&mut self.loop_names);
                self.open(false, locals);
            }
            Word("else" | "elseif") => self.blocks.last_mut()?.locals.clear(),
            Symbol("(" | "{" | "[") => self.open(true, Vec::new()),
            token if token.nesting() < 0 => self.close(),
            Word(word) if !is_keyword(word) => {
                self.note_use(word, before, after);
                return self.write(word, index);
            }
            _ => {}
        }
        None
    }

    fn note_use(&mut self, word: &'a str, before: &[Token], after: &[Token]) {
        let is_defined =
            matches!(before, [.., Word("function")] | [.., Word("function"), _, Symbol("." | ":")]);
        let is_at_top = self.blocks.last().is_some_and(|it| !it.is_in_function);
        if !is_defined && is_at_top && matches!(after, [Symbol("(" | "{"), ..]) {
            self.uses.called_at_top.insert(word);
        } else if !is_defined {
            self.uses.others.insert(word);
        }
    }

    fn write(&self, name: &'a str, index: usize) -> Option<Write<'a>> {
        let (block, before) =
            (self.blocks.last().filter(|it| it.is_in_function)?, &self.code[..index]);
        let call = call_around(before, &self.code[index + 1..]);
        let is_changed = match before {
            [.., Symbol("." | ":") | Word("local" | "for")] => false,
            _ if is_given_to_table(before)
                || call.is_some_and(|it| self.mutators.contains(&it)) =>
            {
                true
            }
            _ => {
                !block.is_brackets
                    && !self.loop_names.contains(&name)
                    && is_assigned(&self.code[index..])
            }
        };
        let holder = self.blocks.iter().rev().find_map(|it| Some((it, *it.locals.get(name)?)));
        let is_unsaved = match holder {
            Some((holder, is_alias)) => !holder.is_in_function && !is_alias,
            None => !self.saved.contains(name),
        };
        (is_changed && is_unsaved).then(|| Write {
            index,
            name,
            is_local: holder.is_some(),
            function: block.function,
        })
    }
}
