//! What a search does not model. A suspect matters only if a puzzle depends on it.

use std::collections::BTreeSet;
use std::fmt;

use super::graph::{Input, Node};
use rheum_engine::game::{Name, Program};
use rheum_engine::world::tools::SourceLine;

pub(super) const FOLLOWER_DOUBT: &str =
    "a puzzle depends on just where this follower comes to stand";

/// A reason for which a search cannot vouch for all of a game.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    /// The source file, which is empty if no one place is the cause.
    pub file: String,
    /// The line in it.
    pub line: u32,
    /// What is not modelled, as a clause.
    pub what: String,
}

impl Doubt {
    /// A doubt about a line of a program.
    pub fn at(program: &Program, (routine, line): SourceLine, what: impl Into<String>) -> Self {
        let file = program.routine(routine).map(|it| it.file.clone()).unwrap_or_default();
        Self { file, line, what: what.into() }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file.as_str() {
            "" => f.write_str(&self.what),
            file => write!(f, "{file}:{}: {}", self.line, self.what),
        }
    }
}

/// What must hold besides for a suspect to be a doubt.
pub(super) enum Condition {
    Always,
    /// One of these values may come from the input.
    TakesInput(Input, Vec<Node>),
    /// One of these values may be a typed text, and one may have been worked out.
    ComparesTypedWithComputed(Vec<Node>),
    /// The sound may begin or end by itself, as an effect does.
    IsEffect(Name),
    /// The thing is ever moved.
    Moves(Name),
}

pub(super) struct Suspect {
    pub(super) doubt: Doubt,
    pub(super) condition: Condition,
}

impl Suspect {
    pub(super) fn certain(doubt: Doubt) -> Self {
        Self { doubt, condition: Condition::Always }
    }

    pub(super) fn is_certain(&self) -> bool {
        !matches!(
            self.condition,
            Condition::TakesInput(..) | Condition::ComparesTypedWithComputed(_)
        )
    }
}

/// The characters and texts that what the player gives may be compared with.
#[derive(Default)]
pub(super) struct Wanted {
    pub(super) keys: BTreeSet<char>,
    pub(super) texts: BTreeSet<String>,
}

impl Wanted {
    /// `sources` are the nodes that the two sides of a comparison are made from.
    pub(super) fn add(&mut self, sources: &BTreeSet<Node>) {
        let has_template = sources.contains(&Node::Template);
        let literals = sources.iter().filter_map(|node| match node {
            Node::Text(text) => Some(text.to_string()),
            Node::Number(number) if has_template => Some(number.to_string()),
            _ => None,
        });
        if has_template && sources.contains(&Node::Input(Input::Key)) {
            self.keys.extend(('0'..='9').filter(|_| sources.iter().any(Node::is_computed)));
        }
        for literal in literals {
            if sources.contains(&Node::Input(Input::Key)) {
                self.keys.extend(literal.chars());
            }
            self.texts.extend(sources.contains(&Node::Input(Input::Text)).then_some(literal));
        }
    }
}
