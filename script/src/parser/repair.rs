//! Balances a file's braces and brackets before it is parsed, so that one which is missing costs
//! one error and not the rest of the file.
//!
//! Indentation says where the author meant a block to start or end. It is consulted only while the
//! braces do not add up, so it never changes the meaning of a file that compiles.

use std::cmp::Ordering;

use crate::diagnostic::Diagnostic;
use crate::lexer::{Token, TokenKind};
use crate::span::Span;

pub(super) const NEVER_CLOSED: &str = "this `{`, or one inside it, is never closed";

/// The width of the white space that starts the line on which `offset` lies.
fn indent_at(text: &str, offset: usize) -> usize {
    let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..];
    let spaces = line.chars().take_while(|&it| it.is_whitespace() && it != '\n');
    spaces.map(|it| if it == '\t' { 4 } else { 1 }).sum()
}

fn symbol(symbol: &'static str, span: Span) -> Token {
    Token { kind: TokenKind::Symbol(symbol), span }
}

fn bracket_step(token: &Token) -> isize {
    match token.kind {
        TokenKind::Symbol("(" | "[") => 1,
        TokenKind::Symbol(")" | "]") => -1,
        _ => 0,
    }
}

/// Puts back the line breaks that the lexer dropped after a bracket which is never closed.
pub(super) fn restore_breaks(text: &str, tokens: Vec<Token>) -> Vec<Token> {
    let (mut breaks, mut opening, mut depth) = (Vec::new(), 0, 0);
    for (index, token) in tokens.iter().enumerate() {
        if depth == 0 {
            opening = index;
        }
        depth = 0.max(depth + bracket_step(token));
        if depth > 0 && matches!(token.kind, TokenKind::Symbol("{" | "}") | TokenKind::End) {
            breaks.extend(lost_breaks(text, &tokens[opening..=index]).map(|it| opening + it));
            depth = 0;
        }
    }
    if breaks.is_empty() {
        return tokens;
    }
    let (mut restored, mut breaks) = (Vec::<Token>::new(), breaks.into_iter().peekable());
    for (index, token) in tokens.into_iter().enumerate() {
        if breaks.next_if_eq(&index).is_some() {
            let span = restored[restored.len() - 1].span.after();
            restored.push(Token { kind: TokenKind::Break, span });
        }
        restored.push(token);
    }
    restored
}

/// The indices of the tokens that should start a line, in a `run` from an unclosed bracket on.
fn lost_breaks(text: &str, run: &[Token]) -> impl Iterator<Item = usize> {
    // The depth is `None` while the lines still seem to be inside the unclosed bracket.
    let (mut indent, mut depth) = (None, None);
    (1..run.len()).filter(move |&index| {
        let token = &run[index];
        let starts_line = text[run[index - 1].span.end..token.span.start].contains('\n');
        if starts_line && depth.is_none() {
            let indent = *indent.get_or_insert_with(|| indent_at(text, run[0].span.start));
            let is_word = matches!(token.kind, TokenKind::Word(_));
            let is_outside =
                token.is("}") || is_word && indent_at(text, token.span.start) <= indent;
            depth = is_outside.then_some(0);
        }
        let is_lost = starts_line && depth == Some(0);
        depth = depth.map(|depth| 0.max(depth + bracket_step(token)));
        is_lost
    })
}

/// The tokens of a line that is not blank, without the break that ends it.
struct Line<'a> {
    tokens: &'a [Token],
    indent: usize,
}

impl Line<'_> {
    fn end(&self) -> Span {
        self.tokens[self.tokens.len() - 1].span.after()
    }

    /// An unreadable token, such as a text with no closing quote, may have swallowed a brace. Its
    /// own error is then enough.
    fn has_bad_token(&self) -> bool {
        self.tokens.iter().any(|token| matches!(token.kind, TokenKind::Bad(_)))
    }

    /// Whether this line plainly starts a declaration that cannot stand in a block of `parent`.
    fn cannot_be_inside(&self, parent: &Token) -> bool {
        let [first, second, ..] = self.tokens else { return false };
        let TokenKind::Word(keyword) = &first.kind else { return false };
        let is_named = matches!(second.kind, TokenKind::Word(_)) && !second.is("is");
        let parents: &[&str] = match keyword.as_str() {
            "enter" | "exit" if second.is("{") => &["room"],
            _ if !is_named => return false,
            "actor" | "object" | "script" | "dialogue" | "on" | "variable" | "constant" => {
                &["room"]
            }
            "room" => &["game"],
            "verb" => &["actor", "object"],
            _ => return false,
        };
        !parents.iter().any(|it| parent.is(it))
    }
}

struct OpenBlock {
    brace: Span,
    /// The index of the line that the brace is on.
    line: usize,
}

struct Balancer<'a> {
    lines: &'a [Line<'a>],
    /// Whether the author indents blocks. If not, only keywords show where one should end.
    is_indented: bool,
    /// How many more `{` than `}` the file has, counting the repairs so far.
    excess: isize,
    open: Vec<OpenBlock>,
    tokens: Vec<Token>,
    repairs: Vec<Diagnostic>,
}

/// Adds and removes braces until they match. Gives the tokens, and an error for each repair.
pub(super) fn balance_braces(text: &str, tokens: Vec<Token>) -> (Vec<Token>, Vec<Diagnostic>) {
    let steps = tokens.iter().map(|it| isize::from(it.is("{")) - isize::from(it.is("}")));
    let (excess, lowest) = steps.fold((0, 0), |(sum, low), step| (sum + step, low.min(sum + step)));
    if excess == 0 && lowest == 0 {
        return (tokens, Vec::new());
    }
    let (end, code) = (&tokens[tokens.len() - 1], &tokens[..tokens.len() - 1]);
    let lines: Vec<_> = code
        .split(|token| token.kind == TokenKind::Break && &text[token.span.range()] != ";")
        .filter(|tokens| !tokens.is_empty())
        .map(|tokens| Line { tokens, indent: indent_at(text, tokens[0].span.start) })
        .collect();
    let openers = lines.windows(2).filter(|it| it[0].tokens.last().is_some_and(|it| it.is("{")));
    let (indented, flat): (Vec<_>, Vec<_>) = openers.partition(|it| it[1].indent > it[0].indent);
    let (open, repaired, repairs) = Default::default();
    let is_indented = indented.len() >= flat.len();
    let mut balancer =
        Balancer { lines: &lines, is_indented, excess, open, tokens: repaired, repairs };
    (0..lines.len()).for_each(|index| balancer.line(index));
    while !balancer.open.is_empty() {
        balancer.close_block(lines.len());
    }
    balancer.tokens.push(end.clone());
    (balancer.tokens, balancer.repairs)
}

impl Balancer<'_> {
    fn line(&mut self, index: usize) {
        let line = &self.lines[index];
        while self.excess > 0 && self.ends_block(line) {
            self.close_block(index);
        }
        for (column, token) in line.tokens.iter().enumerate() {
            if token.is("{") {
                self.open.push(OpenBlock { brace: token.span, line: index });
            } else if token.is("}") && self.is_stray(index, column) {
                self.repairs.push(Diagnostic::new(token.span, "this `}` closes nothing"));
                self.excess += 1;
                continue;
            } else if token.is("}") {
                self.open.pop();
            }
            self.tokens.push(token.clone());
        }
        if self.lacks_opening(index) {
            let error = Diagnostic::new(line.end(), "expected `{`, found the end of the line");
            self.repairs.push(if line.has_bad_token() { error.into_consequence() } else { error });
            self.tokens.push(symbol("{", line.end()));
            self.open.push(OpenBlock { brace: line.end(), line: index });
            self.excess += 1;
        }
        self.tokens.push(Token { kind: TokenKind::Break, span: line.end() });
    }

    /// Whether the innermost open block should have been closed before `line`.
    fn ends_block(&self, line: &Line) -> bool {
        let Some(header) = self.open.last().map(|block| &self.lines[block.line]) else {
            return false;
        };
        if !self.is_indented {
            return line.cannot_be_inside(&header.tokens[0]);
        }
        match line.indent.cmp(&header.indent) {
            Ordering::Less => true,
            Ordering::Equal => !line.tokens[0].is("}"),
            Ordering::Greater => false,
        }
    }

    /// Closes the innermost open block before the line with this index.
    fn close_block(&mut self, index: usize) {
        let Some(block) = self.open.pop() else { return };
        let (last, error) = (&self.lines[index - 1], Diagnostic::new(block.brace, NEVER_CLOSED));
        let is_explained = block.line + 1 == index && last.has_bad_token();
        self.repairs.push(if is_explained { error.into_consequence() } else { error });
        let span = last.end();
        self.tokens.extend([symbol("}", span), Token { kind: TokenKind::Break, span }]);
        self.excess -= 1;
    }

    /// Whether a `}` closes nothing, or a block whose indentation goes on past it.
    fn is_stray(&self, index: usize, column: usize) -> bool {
        let Some(block) = self.open.last() else { return true };
        let is_inside = |line: &Line| line.indent > self.lines[block.line].indent;
        let ends_line = column + 1 == self.lines[index].tokens.len();
        let goes_on = ends_line && self.lines.get(index + 1).is_some_and(is_inside);
        self.excess < 0
            && self.is_indented
            && (goes_on || block.line < index && is_inside(&self.lines[index]))
    }

    /// Whether the next line is indented further than this one, which has opened no block.
    fn lacks_opening(&self, index: usize) -> bool {
        let line = &self.lines[index];
        let is_deeper = |next: &Line| next.indent > line.indent && !next.tokens[0].is("}");
        self.excess < 0
            && self.lines.get(index + 1).is_some_and(is_deeper)
            && self.open.last().is_none_or(|block| block.line < index)
            && !line.tokens[line.tokens.len() - 1].is("}")
    }
}
