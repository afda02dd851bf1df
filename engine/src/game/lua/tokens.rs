//! Cuts Lua into tokens, for what can be told of it without running it. Nothing is an error here.

use super::literal::Literal;

/// A token of Lua source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Token<'a> {
    /// A name or a keyword.
    Word(&'a str),
    /// A numeral.
    Number(&'a str),
    /// A string literal.
    Text(Literal<'a>),
    /// An operator or a punctuation mark.
    Symbol(&'a str),
}

impl<'a> Token<'a> {
    /// The value of a string.
    pub fn text(self) -> Option<String> {
        if let Self::Text(literal) = self { Some(literal.value()) } else { None }
    }

    /// The token as it stands in the source.
    pub fn spelling(self) -> &'a str {
        let (Self::Word(it) | Self::Number(it) | Self::Text(Literal(it)) | Self::Symbol(it)) = self;
        it
    }
}

/// The length of the `[==[ ]==]` that a text starts with.
fn long_brackets(text: &str) -> Option<usize> {
    let level = text
        .strip_prefix('[')?
        .find(|it| it != '=')
        .filter(|&level| text[1 + level..].starts_with('['))?;
    let (bracket, closing) = (level + 2, format!("]{}]", "=".repeat(level)));
    Some(text[bracket..].find(&closing).map_or(text.len(), |at| at + 2 * bracket))
}

/// The token that a text starts with, unless that is a space or a comment, and its length.
fn first_of(text: &str) -> Option<(Option<Token<'_>>, usize)> {
    let first = text.chars().next()?;
    let run = |is_in: &dyn Fn(char) -> bool| text.find(|it| !is_in(it)).unwrap_or(text.len());
    let is_in_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let literal = |length: usize| (Some(Token::Text(Literal(&text[..length]))), length);
    Some(if let Some(comment) = text.strip_prefix("--") {
        (None, long_brackets(comment).map_or(run(&|it| it != '\n'), |length| length + 2))
    } else if let Some(length) = long_brackets(text) {
        literal(length)
    } else if matches!(first, '"' | '\'') {
        let mut is_escaped = false;
        let is_end = |&(_, it): &(usize, char)| {
            let was_escaped = is_escaped;
            is_escaped = it == '\\' && !was_escaped;
            it == first && !was_escaped
        };
        let length = text.char_indices().skip(1).find(is_end).map_or(text.len(), |(at, _)| at + 1);
        literal(length)
    } else if first.is_ascii_digit() {
        let length = run(&|it| is_in_word(it) || it == '.');
        (Some(Token::Number(&text[..length])), length)
    } else if is_in_word(first) {
        let length = run(&is_in_word);
        (Some(Token::Word(&text[..length])), length)
    } else {
        let pair = ["==", "~=", "<=", ">=", ".."].into_iter().find(|pair| text.starts_with(pair));
        let symbol = pair.unwrap_or(&text[..first.len_utf8()]);
        ((!first.is_whitespace()).then_some(Token::Symbol(symbol)), symbol.len())
    })
}

/// The tokens of a text, each with the number of the line on which it starts.
pub fn tokens(mut text: &str) -> impl Iterator<Item = (u32, Token<'_>)> {
    let mut line = 1;
    let next = move || {
        let (token, length) = first_of(text)?;
        let (passed, start) = (&text[..length], line);
        (text, line) = (&text[length..], line + passed.matches('\n').count() as u32);
        Some(token.map(|token| (start, token)))
    };
    std::iter::from_fn(next).flatten()
}

/// Whether Lua reserves a word.
pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 22] = [
        "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if",
        "in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
    ];
    KEYWORDS.contains(&word)
}

/// Makes `say "x"` into `say ("x")`. The runtime counts a bare text as being on the line of whatever
/// follows it, so that a debugger would go there and back.
pub fn with_calls_bracketed(mut text: &str) -> String {
    let (mut result, mut can_be_called) = (String::new(), false);
    while let Some((token, length)) = first_of(text) {
        let is_argument = can_be_called && matches!(token, Some(Token::Text(_)));
        result.extend(if is_argument {
            ["(", &text[..length], ")"]
        } else {
            ["", &text[..length], ""]
        });
        can_be_called = match token {
            None => can_be_called,
            Some(Token::Word(word)) => !is_keyword(word),
            Some(token) => is_argument || matches!(token, Token::Symbol(")" | "]")),
        };
        text = &text[length..];
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_text_that_is_an_argument_is_bracketed() {
        let code = "say 'a'; x = 'b' or 'c' -- f 'd'\nreturn t[1] [[e]]";
        assert_eq!(
            with_calls_bracketed(code),
            "say ('a'); x = 'b' or 'c' -- f 'd'\nreturn t[1] ([[e]])"
        );
    }

    #[test]
    fn comments_and_texts_hide_what_is_in_them() {
        let found: Vec<_> = tokens("a --[=[ b ]] \n ]=] == 'c\\'d' -- e\n[[f]] é 1.5").collect();
        let texts = [(2, Token::Text(Literal("'c\\'d'"))), (3, Token::Text(Literal("[[f]]")))];
        assert_eq!(
            found,
            [
                (1, Token::Word("a")),
                (2, Token::Symbol("==")),
                texts[0],
                texts[1],
                (3, Token::Symbol("é")),
                (3, Token::Number("1.5"))
            ]
        );
    }
}
