//! The texts in a game's Lua, as far as its tokens tell.

use std::collections::BTreeSet;

use rheum_engine::game::lua::structure::group;
use rheum_engine::game::lua::tokens::Token::{self, Number, Symbol, Text, Word};
use rheum_engine::game::lua::tokens::tokens;
use rheum_engine::game::{Name, Program};
use rheum_engine::translation::{Context, Pattern, Phrase, Piece, Role};
use rheum_engine::world::commands::{self, Command};

/// The functions of Lua's own library whose texts no player sees.
const UNSEEN: [&str; 8] =
    ["require", "print", "error", "assert", "find", "match", "gmatch", "gsub"];

/// What the command that Lua calls `function` does with a text, if there is such a command.
fn text_of(function: &str) -> Option<commands::Text> {
    let name = function.replace('_', "-");
    Command::named(&name).find(|it| !it.is_internal()).map(|it| it.text)
}

fn is_unseen(function: &str) -> bool {
    UNSEEN.contains(&function) || text_of(function) == Some(commands::Text::ForAuthor)
}

struct File<'a> {
    program: &'a Program,
    tokens: Vec<Token<'a>>,
    /// The indices of the tokens that are open brackets.
    open: Vec<usize>,
    /// The thing or the room that the latest handler was declared on.
    subject: Option<Name>,
    /// The indices of the texts that have been taken as part of a longer one.
    joined: BTreeSet<usize>,
}

/// The texts in a game's Lua that a player may see.
pub fn phrases(program: &Program) -> Vec<Phrase> {
    let mut found = Vec::new();
    for (path, text) in program.lua.iter().flat_map(|lua| &lua.files) {
        let (lines, tokens): (Vec<_>, _) = tokens(text).unzip();
        let (open, subject, joined) = Default::default();
        let mut file = File { program, tokens, open, subject, joined };
        for (at, line) in lines.into_iter().enumerate() {
            let place = Some((path.clone(), line));
            found.extend(file.phrase_at(at).map(|(context, pattern)| Phrase {
                context,
                pattern,
                place,
                note: None,
            }));
            file.pass(at);
        }
    }
    found
}

/// Splits a template of `string.format` into words and gaps for values.
fn format_pieces(mut text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = text.split_once('%') {
        pieces.push(Piece::Words(before.into()));
        let Some((_, rest)) = after.split_once(|it: char| it == '%' || it.is_alphabetic()) else {
            return pieces;
        };
        pieces.push(if after.starts_with('%') {
            Piece::Words("%".into())
        } else {
            Piece::Value(String::new())
        });
        text = rest;
    }
    pieces.push(Piece::Words(text.into()));
    pieces
}

impl<'a> File<'a> {
    /// Up to four tokens before `at`, the nearest first.
    fn before(&self, at: usize) -> Vec<Token<'a>> {
        self.tokens[..at].iter().rev().take(4).copied().collect()
    }

    fn pass(&mut self, at: usize) {
        match self.tokens[at..] {
            [Symbol("(" | "{" | "["), ..] => self.open.push(at),
            [Symbol(")" | "}" | "]"), ..] => _ = self.open.pop(),
            [Word(name), Symbol(":"), Word("verb" | "verb_with" | "on"), ..] => {
                self.subject = Some(name.replace('_', "-").as_str().into());
            }
            [Word("function"), ..] if self.open.is_empty() => self.subject = None,
            _ => {}
        }
    }

    /// The end of the brackets that open at `at`.
    fn after_brackets(&self, at: usize) -> usize {
        at + group(&self.tokens[at..]).len()
    }

    fn after_operand(&self, at: usize) -> Option<usize> {
        let mut end = match self.tokens.get(at)? {
            Text(_) | Number(_) => return Some(at + 1),
            Word(_) => at + 1,
            Symbol("(") => self.after_brackets(at),
            Symbol("#") => return self.after_operand(at + 1),
            Symbol(_) => return None,
        };
        loop {
            end = match self.tokens[end..] {
                [Symbol("." | ":"), Word(_), ..] => end + 2,
                [Symbol("(" | "["), ..] => self.after_brackets(end),
                _ => return Some(end),
            };
        }
    }

    /// The pattern of the operands that `..` joins from `at` on, or of a text alone.
    fn pattern_at(&mut self, at: usize) -> Option<Pattern> {
        let (mut start, mut pieces) = (at, Vec::new());
        while let Some(end) = self.after_operand(start) {
            let is_format =
                matches!(self.tokens[end..], [Symbol(")"), Symbol(":"), Word("format"), ..])
                    || matches!(self.before(start)[..], [Symbol("("), Word("format"), ..]);
            match self.tokens[start..end] {
                [Text(_)] if !self.joined.insert(start) => return None,
                [Text(text)] if is_format => pieces.extend(format_pieces(&text.value())),
                [Text(text)] => pieces.push(Piece::Words(text.value())),
                [.., Word(name)] => pieces.push(Piece::Value(name.into())),
                _ => pieces.push(Piece::Value(String::new())),
            }
            if self.tokens.get(end) != Some(&Symbol("..")) {
                break;
            }
            start = end + 1;
        }
        Some(Pattern::of(pieces)).filter(|it| !it.words().is_empty())
    }

    fn thing(&self, word: &str) -> Option<Name> {
        let name = if word == "me" {
            self.subject.clone()?
        } else {
            word.replace('_', "-").as_str().into()
        };
        self.program.things.contains_key(&name).then_some(name)
    }

    /// The role of a text for the function whose arguments begin at `start`.
    fn role_in_call(&self, start: usize) -> Option<Role> {
        let (function, target) = match (&self.before(start)[..], &self.tokens[start..]) {
            ([Word("meanwhile"), ..], [_, Word(function), _, Word(target), Symbol(","), ..])
            | ([Word(function), Symbol(":"), Word(target), ..], _)
            | ([Word(function), ..], [Symbol("("), Word(target), Symbol(","), ..]) => {
                (*function, Some(*target))
            }
            ([Word("meanwhile"), ..], [_, Word(function), ..]) | ([Word(function), ..], _) => {
                (*function, None)
            }
            _ => return None,
        };
        let thing = target.map(|it| self.thing(it));
        Some(match text_of(function)? {
            commands::Text::Line { .. } => {
                thing.map_or(Role::PlayersLine, |who| who.map_or(Role::Unknown, Role::Line))
            }
            commands::Text::Label { .. } => thing.flatten().map_or(Role::Unknown, Role::Label),
            commands::Text::Narration { .. } => Role::Narration,
            commands::Text::Caption { .. } => Role::Caption,
            commands::Text::Choice { .. } => Role::Choice,
            commands::Text::None | commands::Text::ForAuthor => return None,
        })
    }

    fn phrase_at(&mut self, at: usize) -> Option<(Context, Pattern)> {
        let pattern = self.pattern_at(at)?;
        let (before, words) = (self.before(at), pattern.words());
        let caller = |start: usize| self.before(start).first().copied();
        let starts = || [at].into_iter().chain(self.open.iter().rev().copied());
        let is_hidden = |start| matches!(caller(start), Some(Word(it)) if is_unseen(it));
        let is_aside = |&start: &usize| self.tokens[start..at].contains(&Word("function"));
        let calls: Vec<_> = starts().take_while(|it| !is_aside(it)).collect();
        if calls.iter().copied().any(is_hidden) || matches!(before[..], [Symbol("==" | "~="), ..]) {
            return None;
        }
        // Any other string in lower case and one word is the name of a state, a sound or the like.
        let is_prose =
            words.contains(' ') || words.starts_with(char::is_uppercase) || !words.is_ascii();
        let follows_text = |&start: &usize| {
            before.first() == Some(&Symbol(","))
                && self.tokens[start..at].iter().any(|it| matches!(it, Text(_)))
        };
        let is_in_dialogue =
            starts().skip(2).take(2).any(|it| caller(it) == Some(Word("dialogue")));
        let role = match before[..] {
            [Symbol("="), Word("label"), Symbol("."), Word(what)] => {
                self.thing(what).map_or(Role::Unknown, Role::Label)
            }
            [Symbol("{"), Symbol("{" | ","), ..] if is_in_dialogue => Role::Choice,
            _ => (calls.iter().filter(|it| is_prose || !follows_text(it)))
                .find_map(|&it| self.role_in_call(it))
                .or(is_prose.then_some(Role::Unknown))?,
        };
        let room =
            self.subject.as_ref().filter(|_| !matches!(role, Role::Label(_))).and_then(|name| {
                let own = self.program.rooms.contains_key(name).then(|| name.clone());
                own.or_else(|| self.program.things.get(name)?.room.clone())
            });
        Some((Context { role, room }, pattern))
    }
}
