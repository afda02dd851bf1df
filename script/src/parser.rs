//! Makes a tree of a file. This part reads declarations, which all have the same shape.

pub(super) mod expressions;
mod statements;

use super::diagnostic::{Checked, Diagnostic};
use super::lexer::{Token, TokenKind, tokens};
use super::source::{FileId, Sources, Span};
use super::syntax::{Block, Body, Entry, Expression, Statement, StatementKind, Tree, Word};

/// How deep blocks and expressions may nest, counting each operator of a chain.
const MAX_DEPTH: usize = 100;

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
    errors: &'a mut Vec<Diagnostic>,
    has_lost_names: bool,
}

pub(super) fn parse(sources: &Sources, file: FileId, errors: &mut Vec<Diagnostic>) -> Tree {
    let mut parser = Parser::new(sources, file, errors);
    let mut entries = Vec::new();
    loop {
        entries.extend(parser.lines(|parser| parser.entry(true)));
        let span = parser.span();
        if !parser.take("}") {
            return Tree { entries, has_lost_names: parser.has_lost_names };
        }
        parser.errors.push(Diagnostic::new(span, "this `}` closes nothing"));
        parser.has_lost_names = true;
    }
}

/// Reads a file that is one expression.
pub(super) fn parse_expression(sources: &Sources, file: FileId) -> Checked<Expression> {
    let errors = &mut Vec::new();
    let mut parser = Parser::new(sources, file, errors);
    let expression = parser.expression()?;
    match parser.peek() {
        Token { kind: TokenKind::End, .. } => Ok(expression),
        other => Err(unexpected(other, "the end of the line")),
    }
}

/// Reads a file that is statements, and gives its first error.
pub(super) fn parse_statements(sources: &Sources, file: FileId) -> Checked<Block> {
    let mut errors = Vec::new();
    let mut parser = Parser::new(sources, file, &mut errors);
    let block = parser.lines(Parser::statement);
    let rest =
        (parser.peek().kind != TokenKind::End).then(|| unexpected(parser.peek(), "a command"));
    errors.into_iter().chain(rest).next().map_or(Ok(block), Err)
}

/// What a message calls a token that is in the wrong place.
pub(super) fn unexpected(token: &Token, wanted: &str) -> Diagnostic {
    let found = match &token.kind {
        TokenKind::Bad(error) => return (**error).clone(),
        TokenKind::Word(word) => format!("`{word}`"),
        TokenKind::Symbol(symbol) => format!("`{symbol}`"),
        TokenKind::Number(_) | TokenKind::Thousandths(_) => "a number".into(),
        TokenKind::Text(_) => "a text".into(),
        TokenKind::Colour(_) => "a colour (a comment needs a space after its `#`)".into(),
        TokenKind::Break | TokenKind::Comment | TokenKind::End => "the end of the line".into(),
    };
    let span = if token.kind == TokenKind::Break {
        Span { end: token.span.start, ..token.span }
    } else {
        token.span
    };
    Diagnostic::new(span, format!("expected {wanted}, found {found}"))
}

impl Token {
    /// Whether it is this word or symbol.
    pub(super) fn is(&self, text: &str) -> bool {
        match &self.kind {
            TokenKind::Word(word) => word == text,
            TokenKind::Symbol(symbol) => *symbol == text,
            _ => false,
        }
    }

    pub(super) fn as_word(&self) -> Option<Word> {
        if let TokenKind::Word(word) = &self.kind {
            Some(Word { name: word.as_str().into(), span: self.span })
        } else {
            None
        }
    }
}

impl<'a> Parser<'a> {
    fn new(sources: &'a Sources, file: FileId, errors: &'a mut Vec<Diagnostic>) -> Self {
        let text = &sources.file(file).text;
        let mut tokens = tokens(text, Span { file, start: 0, end: text.len() });
        tokens.retain(|token| token.kind != TokenKind::Comment);
        Self { text, tokens, next: 0, depth: 0, errors, has_lost_names: false }
    }

    fn ahead(&self, by: usize) -> &Token {
        &self.tokens[(self.next + by).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &Token {
        self.ahead(0)
    }

    fn span(&self) -> Span {
        self.peek().span
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next.saturating_sub(1).min(self.tokens.len() - 1)].span)
    }

    fn take(&mut self, text: &str) -> bool {
        let is_there = self.peek().is(text);
        self.next += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, text: &str) -> Checked<()> {
        if self.take(text) { Ok(()) } else { Err(unexpected(self.peek(), &format!("`{text}`"))) }
    }

    fn word(&mut self, wanted: &str) -> Checked<Word> {
        let word = self.peek().as_word().ok_or_else(|| unexpected(self.peek(), wanted))?;
        self.next += 1;
        Ok(word)
    }

    fn is_at_line_end(&self) -> bool {
        matches!(self.peek().kind, TokenKind::Break | TokenKind::End | TokenKind::Symbol("}"))
    }

    fn skip_breaks(&mut self) {
        while self.peek().kind == TokenKind::Break {
            self.next += 1;
        }
    }

    fn descend(&mut self) -> Checked<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            Err(Diagnostic::new(self.span(), format!("this nests more than {MAX_DEPTH} deep")))
        } else {
            Ok(())
        }
    }

    /// Reads one item from each line up to a `}` or the end. A line that is wrong is reported and
    /// passed over, with any block that it opens.
    fn lines<T>(&mut self, item: impl Fn(&mut Self) -> Checked<T>) -> Vec<T> {
        let (mut items, depth) = (Vec::new(), self.depth);
        loop {
            self.skip_breaks();
            if self.is_at_line_end() {
                return items;
            }
            let outcome = item(self).and_then(|item| {
                items.push(item);
                if self.is_at_line_end() {
                    Ok(())
                } else {
                    Err(unexpected(self.peek(), "the end of the line"))
                }
            });
            self.depth = depth;
            if let Err(error) = outcome {
                self.errors.push(error);
                self.skip_line();
            }
        }
    }

    fn skip_line(&mut self) {
        let mut open_blocks = 0;
        while self.peek().kind != TokenKind::End && (open_blocks > 0 || !self.is_at_line_end()) {
            open_blocks += i32::from(self.peek().is("{")) - i32::from(self.peek().is("}"));
            self.next += 1;
        }
    }

    /// Takes the `{` that opens a block, which may stand on the next line.
    fn is_at_block(&mut self) -> bool {
        let before = self.next;
        self.skip_breaks();
        self.peek().is("{") || {
            self.next = before;
            false
        }
    }

    fn braced<T>(&mut self, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        self.is_at_block();
        let (opening, depth) = (self.span(), self.depth);
        self.descend()?;
        self.expect("{")?;
        let items = self.lines(item);
        self.depth = depth;
        if self.take("}") {
            return Ok(items);
        }
        self.has_lost_names = true;
        // What followed was read as part of this block, and will have made no sense there.
        self.errors.retain(|error| error.span < opening || error.span.file != opening.file);
        Err(Diagnostic::new(opening, "this `{`, or one inside it, is never closed"))
    }

    fn entry(&mut self, is_outermost: bool) -> Checked<Entry> {
        let entry = self.try_entry(is_outermost);
        self.has_lost_names |= entry.is_err();
        entry
    }

    fn try_entry(&mut self, is_outermost: bool) -> Checked<Entry> {
        let keyword = self.word("a declaration")?;
        let has_value = matches!(keyword.as_str(), "variable" | "constant");
        let start = self.next;
        while !(self.is_at_line_end() || self.peek().is("{") || has_value && self.peek().is("is")) {
            self.next += 1;
        }
        let arguments = self.tokens[start..=self.next].to_vec();
        let body = match keyword.as_str() {
            _ if has_value && self.take("is") => Body::Value(self.expression()?),
            _ if !self.is_at_block() => Body::None,
            "script" | "on" | "enter" | "exit" | "cue" | "otherwise" => Body::Code(self.block()?),
            "verb" if !is_outermost => Body::Code(self.block()?),
            "dialogue" => Body::Code(vec![Statement {
                span: keyword.span,
                kind: StatementKind::Dialogue(self.braced(Self::choice)?),
            }]),
            _ => Body::Entries(self.braced(|parser| parser.entry(false))?),
        };
        Ok(Entry { span: self.since(keyword.span), keyword, arguments, body })
    }
}
