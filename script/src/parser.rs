//! Makes a tree of a file. This part reads declarations, which all have the same shape.
//!
//! Parsing never fails: a line that is wrong is reported and skipped, and the rest is still read.

pub(super) mod expressions;
mod repair;
mod statements;

use rheum_engine::game::Name;

use super::diagnostic::{Checked, Diagnostic, nearest};
use super::hidden::Hidden;
use super::lexer::{Token, TokenKind, tokens};
use super::span::{FileId, Span};
use super::syntax::{
    Block, Body, Comment, Entry, Expression, ExpressionKind, Statement, StatementKind, Tree,
    UNREADABLE, Word,
};

/// How deep blocks and expressions may nest, counting each operator of a chain.
const MAX_DEPTH: usize = 100;

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
    errors: Vec<Diagnostic>,
    skipped_words: Vec<Name>,
    has_nested_too_deep: bool,
    /// The commands that the game's names hide, and the locals of the code that is being read.
    hidden: Hidden,
}

pub(super) fn parse(text: &str, file: FileId, hidden: Hidden) -> Tree {
    let (tokens, comments) = code_and_comments(text, file);
    let (tokens, repairs) = repair::balance_braces(text, repair::restore_breaks(text, tokens));
    let mut parser = Parser::new(text, tokens, hidden);
    let entries = parser.lines(|parser| parser.entry(true));
    let Parser { mut errors, skipped_words, .. } = parser;
    let first_repair = repairs.iter().map(|repair| repair.span.start).min();
    errors.extend(repairs);
    Tree { entries, comments, errors, skipped_words, first_repair }
}

fn code_and_comments(text: &str, file: FileId) -> (Vec<Token>, Vec<Comment>) {
    let mut tokens = tokens(text, Span { file, start: 0, end: text.len() });
    let (mut comments, mut waiting, mut last) = (Vec::new(), Vec::new(), None::<Span>);
    for &Token { ref kind, span } in &tokens {
        match kind {
            TokenKind::Break => {}
            TokenKind::Comment => {
                match last.take().filter(|it| !text[it.end..span.start].contains('\n')) {
                    Some(subject) => comments.push(Comment { span, subject }),
                    None => waiting.push(span),
                }
            }
            _ => {
                comments.extend(waiting.drain(..).map(|it| Comment { span: it, subject: span }));
                last = Some(span);
            }
        }
    }
    tokens.retain(|token| token.kind != TokenKind::Comment);
    (tokens, comments)
}

/// Reads a text that is one expression.
pub(super) fn parse_expression(text: &str, file: FileId, hidden: Hidden) -> Checked<Expression> {
    let mut parser = Parser::new(text, code_and_comments(text, file).0, hidden);
    let expression = parser.expression()?;
    match parser.peek() {
        Token { kind: TokenKind::End, .. } => Ok(expression),
        other => Err(unexpected(other, "the end of the line")),
    }
}

/// Reads a text that is statements, and gives its first error.
pub(super) fn parse_statements(text: &str, file: FileId, hidden: Hidden) -> Checked<Block> {
    let mut parser = Parser::new(text, code_and_comments(text, file).0, hidden);
    let block = parser.lines(Parser::statement);
    let rest =
        (parser.peek().kind != TokenKind::End).then(|| unexpected(parser.peek(), "a command"));
    parser.errors.into_iter().chain(rest).next().map_or(Ok(block), Err)
}

/// The error for a token that stands where `wanted` should.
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

impl<'a> Parser<'a> {
    fn new(text: &'a str, tokens: Vec<Token>, hidden: Hidden) -> Self {
        let (errors, skipped_words) = Default::default();
        Self {
            text,
            tokens,
            next: 0,
            depth: 0,
            errors,
            skipped_words,
            has_nested_too_deep: false,
            hidden,
        }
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

    /// The span from `start` to the end of the last token taken.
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
        self.ends_line(0)
    }

    /// Whether the token that is so far ahead ends a line.
    fn ends_line(&self, ahead: usize) -> bool {
        matches!(self.ahead(ahead).kind, TokenKind::Break | TokenKind::End | TokenKind::Symbol("}"))
    }

    fn skip_breaks(&mut self) {
        while self.peek().kind == TokenKind::Break {
            self.next += 1;
        }
    }

    fn descend(&mut self) -> Checked<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.has_nested_too_deep = true;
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
            let start = self.next;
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
                self.errors.push(self.misspelt_query_before(start, error.span).unwrap_or(error));
                self.skip_line();
                self.note_lost_local(start);
            }
        }
    }

    /// Skips the rest of a line, with its blocks and any `else` that goes on from them.
    fn skip_line(&mut self) {
        let mut open_blocks = 0;
        while self.peek().kind != TokenKind::End
            && (open_blocks > 0
                || !self.is_at_line_end()
                || self.is_at_block()
                || self.is_at_after_breaks("else"))
        {
            open_blocks += i32::from(self.peek().is("{")) - i32::from(self.peek().is("}"));
            self.next += 1;
        }
    }

    /// Notes the name after a misspelt `local`, on the skipped line that starts at this token.
    fn note_lost_local(&mut self, start: usize) {
        let word = |index: usize| self.tokens.get(index).and_then(Token::as_word);
        if word(start).is_some_and(|first| nearest(first.as_str(), ["local"]).is_some()) {
            self.skipped_words.extend(word(start + 1).map(|second| second.name));
        }
    }

    /// Reads an expression that ends its line or comes before a block. If it is wrong, that is
    /// reported and a stand-in is given, so that the name or the block beside it is not lost.
    fn expression_or_stand_in(&mut self) -> Expression {
        let (start, depth) = (self.span(), self.depth);
        self.expression().unwrap_or_else(|error| {
            self.errors.push(error);
            self.depth = depth;
            while !self.is_at_line_end() && !self.peek().is("{") {
                self.next += 1;
            }
            let span = Span { end: start.start, ..start };
            Expression { span, kind: ExpressionKind::Name(UNREADABLE.into()) }
        })
    }

    /// Moves to the `{` that opens a block, which may stand on the next line, if there is one.
    fn is_at_block(&mut self) -> bool {
        self.is_at_after_breaks("{")
    }

    /// Moves to a word or a symbol if it comes next, on this line or a later one.
    fn is_at_after_breaks(&mut self, text: &str) -> bool {
        let before = self.next;
        self.skip_breaks();
        self.peek().is(text) || {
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
        // Only a line at the console gets here, since the braces of a file are balanced first.
        // What followed was read as part of this block, and will have made no sense there.
        self.errors.retain(|error| error.span < opening || error.span.file != opening.file);
        Err(Diagnostic::new(opening, repair::NEVER_CLOSED))
    }

    fn entry(&mut self, is_outermost: bool) -> Checked<Entry> {
        let start = self.next;
        self.try_entry(is_outermost).inspect_err(|_| {
            self.skip_line();
            let skipped = self.tokens[start..self.next].iter().filter_map(Token::as_word);
            self.skipped_words.extend(skipped.map(|word| word.name));
        })
    }

    fn properties(&mut self, keyword: &Word) -> Checked<Vec<Entry>> {
        let known = [
            "game",
            "room",
            "actor",
            "object",
            "verb",
            "costume",
            "film",
            "sound",
            "interface",
            "menu",
            "panel",
            "caption",
            "region",
        ];
        let earlier = self.errors.len();
        let entries = self.braced(|parser| parser.entry(false));
        // Any other keyword will be reported, and its block may well be code.
        if !known.contains(&keyword.as_str()) && !self.has_nested_too_deep {
            self.errors.truncate(earlier);
        }
        entries
    }

    fn try_entry(&mut self, is_outermost: bool) -> Checked<Entry> {
        let keyword = self.word("a declaration")?;
        let has_value = matches!(keyword.as_str(), "variable" | "constant");
        let start = self.next;
        while !(self.is_at_line_end() || self.peek().is("{") || has_value && self.peek().is("is")) {
            self.next += 1;
        }
        let arguments = self.tokens[start..=self.next].to_vec();
        let outer = self.hidden.clone();
        arguments
            .iter()
            .filter_map(Token::as_word)
            .for_each(|it| self.hidden.add_name(it.as_str()));
        let body = self.body(&keyword, has_value, is_outermost);
        self.hidden = outer;
        Ok(Entry { span: self.since(keyword.span), keyword, arguments, body: body? })
    }

    fn body(&mut self, keyword: &Word, has_value: bool, is_outermost: bool) -> Checked<Body> {
        Ok(match keyword.as_str() {
            _ if has_value && self.take("is") => Body::Value(self.expression_or_stand_in()),
            _ if !self.is_at_block() => Body::None,
            "script" | "on" | "enter" | "exit" | "cue" | "otherwise" => Body::Code(self.block()?),
            "verb" if !is_outermost => Body::Code(self.block()?),
            "dialogue" => {
                let kind = StatementKind::Dialogue(self.braced(Self::choice_group)?);
                Body::Code(vec![Statement { span: self.since(keyword.span), kind }])
            }
            _ => Body::Entries(self.properties(keyword)?),
        })
    }
}
