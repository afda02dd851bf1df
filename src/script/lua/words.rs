//! Cuts Lua into tokens, for what can be told of it without running it. Nothing is an error here.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Token<'a> {
    Word(&'a str),
    Number,
    /// Between its quotes, with its escapes as they are.
    Text(&'a str),
    Symbol(&'a str),
}

impl<'a> Token<'a> {
    pub(in crate::script) fn as_text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// The length of the `[==[ ]==]` that a text starts with, and of one of its brackets.
fn long_brackets(text: &str) -> Option<(usize, usize)> {
    let level = text
        .strip_prefix('[')?
        .find(|it| it != '=')
        .filter(|&level| text[1 + level..].starts_with('['))?;
    let (bracket, closing) = (level + 2, format!("]{}]", "=".repeat(level)));
    Some((text[bracket..].find(&closing).map_or(text.len(), |at| at + 2 * bracket), bracket))
}

/// The token that a text starts with, unless that is a space or a comment, and its length.
fn first_of(text: &str) -> Option<(Option<Token<'_>>, usize)> {
    let first = text.chars().next()?;
    let run = |is_in: &dyn Fn(char) -> bool| text.find(|it| !is_in(it)).unwrap_or(text.len());
    let is_in_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let between = |length: usize, quote: usize| {
        Token::Text(text.get(quote..length.saturating_sub(quote)).unwrap_or_default())
    };
    Some(if let Some(comment) = text.strip_prefix("--") {
        (None, long_brackets(comment).map_or(run(&|it| it != '\n'), |(length, _)| length + 2))
    } else if let Some((length, bracket)) = long_brackets(text) {
        (Some(between(length, bracket)), length)
    } else if matches!(first, '"' | '\'') {
        let mut is_escaped = false;
        let is_end = |&(_, it): &(usize, char)| {
            let was_escaped = is_escaped;
            is_escaped = it == '\\' && !was_escaped;
            it == first && !was_escaped
        };
        let length = text.char_indices().skip(1).find(is_end).map_or(text.len(), |(at, _)| at + 1);
        (Some(between(length, 1)), length)
    } else if first.is_ascii_digit() {
        (Some(Token::Number), run(&|it| is_in_word(it) || it == '.'))
    } else if is_in_word(first) {
        let length = run(&is_in_word);
        (Some(Token::Word(&text[..length])), length)
    } else {
        let pair = ["==", "~=", "<=", ">=", ".."].into_iter().find(|pair| text.starts_with(pair));
        let symbol = pair.unwrap_or(&text[..first.len_utf8()]);
        ((!first.is_whitespace()).then_some(Token::Symbol(symbol)), symbol.len())
    })
}

/// Each with its line.
pub(in crate::script) fn tokens(mut text: &str) -> impl Iterator<Item = (u32, Token<'_>)> {
    let mut line = 1;
    let next = move || {
        let (token, length) = first_of(text)?;
        let (passed, start) = (&text[..length], line);
        (text, line) = (&text[length..], line + passed.matches('\n').count() as u32);
        Some(token.map(|token| (start, token)))
    };
    std::iter::from_fn(next).flatten()
}

const KEYWORDS: [&str; 13] = [
    "and", "or", "not", "in", "if", "elseif", "then", "else", "while", "until", "do", "repeat",
    "return",
];

/// Makes `say "x"` into `say ("x")`. The runtime counts a bare text as being on the line of whatever
/// follows it, so that a debugger would go there and back.
pub(super) fn with_calls_bracketed(mut text: &str) -> String {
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
            Some(Token::Word(word)) => !KEYWORDS.contains(&word),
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
        let texts = [(2, Token::Text("c\\'d")), (3, Token::Text("f"))];
        assert_eq!(
            found,
            [
                (1, Token::Word("a")),
                (2, Token::Symbol("==")),
                texts[0],
                texts[1],
                (3, Token::Symbol("é")),
                (3, Token::Number)
            ]
        );
    }
}
