//! Cuts source into tokens.

use super::diagnostic::Diagnostic;
use super::span::Span;
use rheum_engine::game::Colour;

/// The longer symbols come first, so that `+=` is not read as `+`.
const SYMBOLS: [&str; 20] = [
    "+=", "-=", "<=", ">=", "{", "}", "(", ")", "[", "]", ",", "+", "-", "*", "/", "<", ">", "%",
    ";", ":",
];

/// A part of a quoted text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Words(String),
    /// The code between a pair of braces.
    Code(Span),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Word(String),
    Number(i32),
    /// A number with a decimal point.
    Thousandths(i32),
    Text(Vec<Piece>),
    Colour(Colour),
    Symbol(&'static str),
    Comment,
    /// The end of a line, or a semicolon.
    Break,
    /// Something that cannot be read, and why.
    Bad(Box<Diagnostic>),
    End,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
}

struct Lexer<'a> {
    /// The file's text, up to the end of what is being read.
    text: &'a str,
    /// The token so far.
    span: Span,
    open_brackets: usize,
}

/// The tokens within `span` of a file's `text`. The last is always [`TokenKind::End`].
pub(super) fn tokens(text: &str, span: Span) -> Vec<Token> {
    let mut lexer =
        Lexer { text: &text[..span.end], span: Span { end: span.start, ..span }, open_brackets: 0 };
    let mut tokens = Vec::new();
    loop {
        // A list or a bracketed expression may go on over several lines.
        let is_open = lexer.open_brackets > 0;
        lexer.take_while(|it| it.is_whitespace() && (it != '\n' || is_open) || it == '\u{FEFF}');
        lexer.span.start = lexer.span.end;
        let kind = lexer.token();
        let is_last = kind == TokenKind::End;
        tokens.push(Token { kind, span: lexer.span });
        if is_last {
            return tokens;
        }
    }
}

pub(super) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.span.end..]
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let taken = self.rest().split(|it| !is_wanted(it)).next().unwrap_or_default();
        self.span.end += taken.len();
        taken
    }

    fn take(&mut self, prefix: &str) -> bool {
        let is_there = self.rest().starts_with(prefix);
        self.span.end += if is_there { prefix.len() } else { 0 };
        is_there
    }

    /// Takes `prefix` if the character after it passes a test.
    fn take_before(&mut self, prefix: &str, passes: fn(char) -> bool) -> bool {
        self.rest().strip_prefix(prefix).is_some_and(|after| after.starts_with(passes))
            && self.take(prefix)
    }

    fn bad(&self, message: &str) -> TokenKind {
        TokenKind::Bad(Box::new(Diagnostic::new(self.span, message)))
    }

    fn token(&mut self) -> TokenKind {
        let Some(first) = self.rest().chars().next() else { return TokenKind::End };
        if first.is_ascii_digit() || self.take_before("-", |it| it.is_ascii_digit()) {
            self.number()
        } else if is_in_word(first) {
            while !self.take_while(is_in_word).is_empty() && self.take_before("-", is_in_word) {}
            TokenKind::Word(self.text[self.span.range()].into())
        } else if self.take("\"") {
            self.text()
        } else if self.take("#") {
            self.colour_or_comment()
        } else if self.take("\n") {
            TokenKind::Break
        } else if let Some(&symbol) = SYMBOLS.iter().find(|symbol| self.take(symbol)) {
            self.open_brackets = match symbol {
                "(" | "[" => self.open_brackets + 1,
                ")" | "]" => self.open_brackets.saturating_sub(1),
                "{" | "}" => 0,
                _ => self.open_brackets,
            };
            if symbol == ";" { TokenKind::Break } else { TokenKind::Symbol(symbol) }
        } else {
            self.span.end += first.len_utf8();
            match first {
                '=' | '!' => self.bad("write `is` or `is not` to set or compare a value"),
                '“' | '”' | '\'' | '‘' | '’' => {
                    self.bad("a text goes between straight double quotes")
                }
                _ => self.bad(&format!("{first:?} has no meaning here")),
            }
        }
    }

    fn number(&mut self) -> TokenKind {
        self.take_while(|it| it.is_ascii_digit());
        let whole = &self.text[self.span.range()];
        let kind = if self.take_before(".", |it| it.is_ascii_digit()) {
            format!("{whole}{:0<3.3}", self.take_while(|it| it.is_ascii_digit()))
                .parse()
                .map(TokenKind::Thousandths)
        } else {
            whole.parse().map(TokenKind::Number)
        };
        if !self.take_while(is_in_word).is_empty() {
            return self
                .bad("a number needs a space after it, and a name cannot start with a digit");
        }
        kind.unwrap_or_else(|_| self.bad("this number is too large"))
    }

    fn colour_or_comment(&mut self) -> TokenKind {
        if let Some(colour) = Colour::from_digits(self.take_while(is_in_word)) {
            return TokenKind::Colour(colour);
        }
        self.take_while(|it| it != '\n');
        TokenKind::Comment
    }

    fn text(&mut self) -> TokenKind {
        let (mut pieces, mut words) = (Vec::new(), String::new());
        loop {
            words.push_str(self.take_while(|it| !"\"\\{\n".contains(it)));
            if self.take("\\") {
                let escapes = [("n", '\n'), ("\"", '"'), ("{", '{'), ("\\", '\\')];
                words.push(
                    escapes
                        .into_iter()
                        .find(|(escape, _)| self.take(escape))
                        .map_or('\\', |(_, it)| it),
                );
                continue;
            }
            pieces.push(Piece::Words(std::mem::take(&mut words)));
            if self.take("\"") {
                return TokenKind::Text(pieces);
            } else if !self.take("{") {
                return self.bad("this text has no closing quote");
            }
            let start = self.span.end;
            self.take_while(|it| !"\"}\n".contains(it));
            while self.take("\"") {
                self.take_while(|it| !"\"\n".contains(it));
                self.take("\"");
                self.take_while(|it| !"\"}\n".contains(it));
            }
            pieces.push(Piece::Code(Span { start, ..self.span }));
            if !self.take("}") {
                return self.bad("a `{` in this text has no `}`; write `\\{` for the brace itself");
            }
        }
    }
}

impl Token {
    /// Whether this token is the given word or symbol.
    pub(super) fn is(&self, text: &str) -> bool {
        match &self.kind {
            TokenKind::Word(word) => word == text,
            TokenKind::Symbol(symbol) => *symbol == text,
            _ => false,
        }
    }
}
