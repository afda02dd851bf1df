//! The properties of rooms and things, as their author wrote them.

use std::fmt;
use std::ops::Range;

use super::Property;
use super::property::{plain_text, quoted};
use crate::declare::ME;
use crate::lexer::{Token, TokenKind};
use rheum_engine::game::Name;
use rheum_engine::world::commands::{Command, Effect, Text};

/// The words that begin a part of a line, after its keyword and its first value.
const CLAUSES: [&str; 9] =
    ["at", "baseline", "behind", "brightness", "facing", "footstep", "off", "scale", "tint"];

/// A handler that is simple enough for a tool to write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// One line of talk.
    Say {
        /// The words.
        text: String,
        /// Whether the thing speaks, and not the player.
        is_its_own: bool,
    },
    /// The player comes out at this thing.
    ComeOut(Name),
}

/// Writes the statement.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Say { text, is_its_own: true } => write!(f, "{} {ME} {}", saying(), quoted(text)),
            Self::Say { text, .. } => write!(f, "{} {}", saying(), quoted(text)),
            Self::ComeOut(door) => write!(f, "{} {door}", coming_out()),
        }
    }
}

fn saying() -> &'static str {
    Command::all().find(|it| matches!(it.text, Text::Line { .. })).map_or("", Command::name)
}

fn coming_out() -> &'static str {
    Command::all().find(|it| it.effect() == Effect::ComeOut).map_or("", Command::name)
}

fn is_clause(token: &Token) -> bool {
    CLAUSES.iter().any(|it| token.is(it))
}

impl Property {
    fn with(&self, bytes: Range<usize>, new: &str) -> Self {
        let mut text = self.0.clone();
        text.replace_range(bytes, new);
        Self(text)
    }

    /// This property with another word after its keyword.
    #[must_use]
    pub fn with_name(&self, name: &str) -> Self {
        self.head().get(1).map_or_else(|| self.clone(), |old| self.with(old.span.range(), name))
    }

    /// This property with `word` and its `values` in place of any that it has, or without for `None`.
    #[must_use]
    pub fn with_clause(&self, word: &str, values: Option<&str>) -> Self {
        let head = self.head();
        let start = (2..head.len()).find(|&at| head[at].is(word)).unwrap_or(head.len());
        let end = (start + 1..head.len()).find(|&at| is_clause(&head[at])).unwrap_or(head.len());
        let end_of = |count: usize| head[..count].last().map_or(0, |it| it.span.end);
        let from =
            if start < end && values.is_some() { head[start].span.start } else { end_of(start) };
        let new = values.map(|it| format!("{}{word} {it}", if start < end { "" } else { " " }));
        self.with(from..end_of(end), new.unwrap_or_default().trim_end())
    }

    fn picture(&self) -> Option<Range<usize>> {
        let head = self.head();
        let start =
            head.iter().position(|it| matches!(it.kind, TokenKind::Text(_)) || it.is("pixels"))?;
        let last = head[start..].iter().take_while(|it| !is_clause(it) && !it.is("icon")).last()?;
        Some(head[start].span.start..last.span.end)
    }

    /// The first file that this property names.
    pub fn file(&self) -> Option<String> {
        self.head().iter().take_while(|it| !it.is("pixels")).find_map(plain_text)
    }

    /// This property with the whole of another file as its picture.
    #[must_use]
    pub fn with_picture(&self, file: &str) -> Self {
        self.picture().map_or_else(|| self.clone(), |old| self.with(old, &quoted(file)))
    }

    /// The verbs that this property answers, if it is a handler for no second thing.
    pub fn verbs(&self) -> Vec<Name> {
        let head = self.head();
        let words = head.get(1..).filter(|_| self.keyword() == "verb").unwrap_or_default();
        let is_alone = words.iter().skip(1).step_by(2).all(|it| it.is(","));
        words
            .iter()
            .step_by(2)
            .filter(|_| is_alone)
            .filter_map(|it| Some(it.as_word()?.name))
            .collect()
    }

    /// What this handler does, if that is all that its block holds.
    pub fn answer(&self) -> Option<Answer> {
        let say = |text, is_its_own| {
            Some(Answer::Say {
                text: plain_text(text).filter(|it| !it.contains('\n'))?,
                is_its_own,
            })
        };
        match &self.block_tokens()[..] {
            [_, word, text, _] if word.is(saying()) => say(text, false),
            [_, word, me, text, _] if word.is(saying()) && me.is(ME) => say(text, true),
            [_, word, door, _] if word.is(coming_out()) => {
                Some(Answer::ComeOut(door.as_word()?.name))
            }
            _ => None,
        }
    }

    /// This handler for its other verbs alone. `None` if it has no other.
    pub fn without_verb(&self, verb: &Name) -> Option<Self> {
        let others: Vec<_> =
            self.verbs().iter().filter(|it| *it != verb).map(Name::to_string).collect();
        let head = self.head();
        let verbs = head.get(1)?.span.start..head.last()?.span.end;
        (!others.is_empty()).then(|| self.with(verbs, &others.join(", ")))
    }

    /// A handler for one verb.
    pub fn of_handler(verb: &str, answer: &Answer) -> Self {
        Self::new(format!("verb {verb} {{ {answer} }}"))
    }

    /// This handler, which must have an answer, with another in the same layout.
    #[must_use]
    pub fn with_answer(&self, answer: &Answer) -> Self {
        match &self.block_tokens()[..] {
            [_, first, .., last, _] => {
                self.with(first.span.start..last.span.end, &answer.to_string())
            }
            _ => self.clone(),
        }
    }

    /// The tokens of the block, with its braces and without its line ends.
    fn block_tokens(&self) -> Vec<Token> {
        self.tokens()
            .skip_while(|it| !it.is("{"))
            .filter(|it| it.kind != TokenKind::Break)
            .collect()
    }
}
