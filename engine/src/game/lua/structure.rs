//! Where Lua's functions, statements and tables begin and end, as far as their tokens tell.

use super::tokens::Token::{self, Number, Symbol, Text, Word};
use super::tokens::is_keyword;

impl Token<'_> {
    /// 1 if the token opens a block or a bracket, and -1 if it closes one.
    pub fn nesting(self) -> i32 {
        match self {
            Word("function" | "do" | "if" | "repeat") | Symbol("(" | "{" | "[") => 1,
            Word("end" | "until") | Symbol(")" | "}" | "]") => -1,
            _ => 0,
        }
    }

    /// Whether a word after this token would begin a new statement.
    pub fn may_end_statement(self) -> bool {
        match self {
            Word(word) => {
                !is_keyword(word)
                    || ["end", "do", "then", "else", "repeat", "break", "nil", "true", "false"]
                        .contains(&word)
            }
            Number(_) | Text(_) => true,
            Symbol(symbol) => [")", "]", "}", ";"].contains(&symbol),
        }
    }
}

/// The block or the brackets that `tokens` start with, to their end.
pub fn group<'a, 't>(tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += token.nesting();
        depth <= 0
    };
    &tokens[..tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1)]
}

/// The index of each token of a [`group`] that is inside it, but not inside any group within it.
pub(crate) fn members<'a>(group: &'a [Token]) -> impl Iterator<Item = usize> + 'a {
    let mut depth = 0;
    (0..group.len()).filter(move |&index| {
        depth += group[index].nesting();
        depth - group[index].nesting() == 1
    })
}

/// Whether a function does nothing before a `while` or `repeat` loop but declare locals.
pub(crate) fn starts_with_loop(function: &[Token]) -> bool {
    let is_statement = |&index: &usize| {
        matches!(function[index], Word(_)) && function[index - 1].may_end_statement()
    };
    let mut statements = members(function).filter(is_statement).map(|index| function[index]);
    matches!(statements.find(|&it| it != Word("local")), Some(Word("while" | "repeat")))
}
