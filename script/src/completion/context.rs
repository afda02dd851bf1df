//! Where the cursor is, by the tokens before it. The tree cannot tell, since the line that is being typed
//! is seldom in it.

use std::ops::Range;

use rheum_engine::game::Name;

use crate::declare::ME;
use crate::lexer::{Piece, Token, TokenKind, is_in_word, tokens};
use crate::span::{FileId, Span};

/// The entries whose blocks are code. A `verb` is one only within a thing.
const WITH_CODE: [&str; 7] = ["script", "on", "enter", "exit", "cue", "otherwise", "dialogue"];
/// The entries whose first text is for the player, and is not a path.
const WITH_LABEL: [&str; 6] = ["game", "room", "actor", "object", "verb", "button"];

/// A block that is open at the cursor.
#[derive(Default)]
pub(super) struct Block {
    /// What stands before its brace.
    pub(super) head: Vec<Token>,
    is_code: bool,
    locals: Vec<Name>,
}

pub(super) struct Context {
    /// The outermost first.
    pub(super) blocks: Vec<Block>,
    /// The statement or the entry so far, without the word at the cursor.
    pub(super) line: Vec<Token>,
    pub(super) word: Range<usize>,
    /// Whether the cursor is between quotes, and not between braces there.
    pub(super) is_in_text: bool,
    /// Whether it is between such braces.
    pub(super) is_in_placeholder: bool,
}

pub(super) fn name_at(line: &[Token], index: usize) -> Option<Name> {
    Some(line.get(index)?.as_word()?.name)
}

fn starts_with(line: &[Token], words: &[&str]) -> bool {
    line.first().is_some_and(|first| words.iter().any(|word| first.is(word)))
}

impl Context {
    /// `None` in a comment.
    pub(super) fn at(text: &str, file: FileId, offset: usize) -> Option<Self> {
        let is_part = |it| is_in_word(it) || it == '-';
        let (before, after) = text.split_at_checked(offset)?;
        let typed = before[before.trim_end_matches(is_part).len()..].trim_start_matches('-');
        let word = offset - typed.len()..text.len() - after.trim_start_matches(is_part).len();
        let mut context = Self {
            blocks: Vec::new(),
            line: Vec::new(),
            word,
            is_in_text: false,
            is_in_placeholder: false,
        };
        let end = context.word.start;
        for token in tokens(text, Span { file, start: 0, end }) {
            let is_last = token.span.end == end;
            match token.kind {
                TokenKind::Comment if is_last => return None,
                TokenKind::Bad(_) if is_last && text[token.span.range()].starts_with('"') => {
                    context.enter_text(text, token.span);
                }
                TokenKind::Comment | TokenKind::End => {}
                _ => context.take(token),
            }
        }
        Some(context)
    }

    fn take(&mut self, token: Token) {
        if token.is("{") {
            let head = std::mem::take(&mut self.line);
            let is_handler = starts_with(&head, &["verb"]) && !self.blocks.is_empty();
            let is_code = self.is_in_code_block() || is_handler || starts_with(&head, &WITH_CODE);
            let mut locals: Vec<_> = if starts_with(&head, &["for"]) {
                name_at(&head, 1).into_iter().collect()
            } else if starts_with(&head, &["script", "on", "dialogue"]) {
                (2..head.len()).filter_map(|it| name_at(&head, it)).collect()
            } else {
                Vec::new()
            };
            locals.extend(is_handler.then(|| ME.into()));
            self.blocks.push(Block { head, is_code, locals });
        } else if token.is("}") {
            self.blocks.pop();
            self.line.clear();
        } else if token.kind == TokenKind::Break {
            let line = std::mem::take(&mut self.line);
            let local = name_at(&line, 1).filter(|_| starts_with(&line, &["local"]));
            self.blocks.last_mut().into_iter().for_each(|it| it.locals.extend(local.clone()));
        } else {
            self.line.push(token);
        }
    }

    /// `span` is a text that is still open. If a brace in it is open too, what follows that is code.
    fn enter_text(&mut self, text: &str, span: Span) {
        let closed = [&text[..span.end], "}\""].concat();
        let whole = tokens(&closed, Span { end: closed.len(), ..span });
        let code = match &whole[0].kind {
            TokenKind::Text(pieces) => pieces.iter().find_map(|piece| match piece {
                Piece::Code(code) if code.end == span.end => Some(*code),
                _ => None,
            }),
            _ => None,
        };
        (self.is_in_text, self.is_in_placeholder) = (code.is_none(), code.is_some());
        if let Some(code) = code {
            self.line = tokens(text, code);
            self.line.pop();
        }
    }

    fn is_in_code_block(&self) -> bool {
        self.blocks.last().is_some_and(|it| it.is_code)
    }

    pub(super) fn is_code(&self) -> bool {
        let is_value = starts_with(&self.line, &["variable", "constant"]) && self.line.len() > 2;
        self.is_in_code_block() || self.is_in_placeholder || is_value
    }

    pub(super) fn may_name_file(&self) -> bool {
        !self.is_code() && (!starts_with(&self.line, &WITH_LABEL) || self.line.len() > 2)
    }

    /// The last declared first.
    pub(super) fn locals(&self) -> impl Iterator<Item = &Name> {
        self.blocks.iter().rev().flat_map(|block| block.locals.iter().rev())
    }

    /// The thing that a word stands for, which for `me` is the one whose handler this is.
    pub(super) fn thing(&self, name: Name) -> Option<Name> {
        if name.as_str() != ME {
            return Some(name);
        }
        name_at(
            &self.blocks.iter().rfind(|it| starts_with(&it.head, &["actor", "object"]))?.head,
            1,
        )
    }
}
