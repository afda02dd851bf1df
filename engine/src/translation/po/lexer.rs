//! The words, strings and comments of a PO file, which may lie on its lines in any way.

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::MAX_STRING_BYTES;
use super::charset::Charset;

pub(super) const QUOTING_HINT: &str =
    r#"within a string, write \" for a quote and \\ for a backslash"#;
/// The letter after a backslash, and the byte that they stand for.
pub(super) const ESCAPES: [(u8, u8); 9] = [
    (b'a', 7),
    (b'b', 8),
    (b't', b'\t'),
    (b'n', b'\n'),
    (b'v', 11),
    (b'f', 12),
    (b'r', b'\r'),
    (b'"', b'"'),
    (b'\\', b'\\'),
];

/// A string that has been read so far. One character's bytes may be spread over several strings.
#[derive(Default)]
struct Text {
    decoded: String,
    pending: Vec<u8>,
}

pub(super) struct Lexer<'a> {
    rest: &'a [u8],
    charset: &'a Charset,
    pub(super) line: usize,
    /// Whether this line has had a `#~`.
    pub(super) is_obsolete: bool,
    /// The line on which the last string ended.
    pub(super) last_string_line: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(bytes: &'a [u8], charset: &'a Charset) -> Self {
        Self { rest: bytes, charset, line: 1, is_obsolete: false, last_string_line: 0 }
    }

    /// The next byte. A backslash at the end of a line joins it to the next, even within a word.
    fn peek(&mut self) -> Option<u8> {
        while let [b'\\', b'\r', b'\n', rest @ ..] | [b'\\', b'\n', rest @ ..] = self.rest {
            (self.rest, self.line) = (rest, self.line + 1);
        }
        self.rest.first().copied()
    }

    fn take_if(&mut self, is_wanted: impl FnOnce(u8) -> bool) -> Option<u8> {
        self.peek().filter(|&it| is_wanted(it)).inspect(|_| self.rest = &self.rest[1..])
    }

    fn character(&self) -> Option<char> {
        self.rest[..self.rest.len().min(4)].utf8_chunks().next()?.valid().chars().next()
    }

    /// Passes over spaces and the marks of obsolete lines. Gives the byte that follows them.
    pub(super) fn next_start(&mut self) -> Option<u8> {
        loop {
            let first = self.peek()?;
            let length = match self.rest {
                [b'\r', b'\n', ..] => 1,
                [b'\n' | b'\r', ..] => {
                    (self.line, self.is_obsolete) = (self.line + 1, false);
                    1
                }
                // A previous message with nothing in it may stand anywhere.
                [b'#', b'|', b'\n' | b'\r', ..] => 2,
                [b'#', b'~', b'|', b'\n' | b'\r', ..] => 3,
                [b'#', b'~', b'|', ..] => return Some(first),
                [b'#', b'~', ..] => {
                    self.is_obsolete = true;
                    2
                }
                _ => match self.character().filter(|it| it.is_whitespace()) {
                    Some(space) => space.len_utf8(),
                    None => return Some(first),
                },
            };
            self.rest = &self.rest[length..];
        }
    }

    /// Takes a punctuation mark, if it comes next.
    pub(super) fn mark(&mut self, mark: u8) -> bool {
        self.next_start().and_then(|_| self.take_if(|it| it == mark)).is_some()
    }

    /// A keyword or a number. Empty if something else comes next.
    pub(super) fn word(&mut self) -> String {
        self.next_start();
        let letter = || self.take_if(|it| it.is_ascii_alphanumeric() || it == b'_');
        std::iter::from_fn(letter).map(char::from).collect()
    }

    /// The bytes of a comment, from its `#` to the end of its line.
    pub(super) fn comment(&mut self) -> Vec<u8> {
        let mut comment = Vec::new();
        loop {
            let length = self.rest.iter().take_while(|it| !b"\r\n".contains(it)).count();
            let (line, rest) = self.rest.split_at(length);
            comment.extend(line);
            self.rest = rest;
            // Gettext joins these lines too, but a comment that ends in a path must not take in an entry.
            let Some(next) = rest.strip_prefix(b"\r\n").or(rest.strip_prefix(b"\n")) else { break };
            let begins = |start: &[u8]| next.trim_ascii_start().starts_with(start);
            if !line.ends_with(b"\\") || begins(b"#") || begins(b"msg") {
                break;
            }
            comment.pop();
            (self.rest, self.line) = (next, self.line + 1);
        }
        comment
    }

    /// One or more strings, joined.
    pub(super) fn strings(&mut self) -> Result<String> {
        ensure!(self.mark(b'"'), "expected a string in quotes");
        let mut text = Text::default();
        loop {
            self.rest_of_string(&mut text)?;
            self.last_string_line = self.line;
            if !self.mark(b'"') {
                break;
            }
        }
        // The lexer has gone on to what follows, and an error belongs to the string.
        self.decode_pending(&mut text).inspect_err(|_| self.line = self.last_string_line)?;
        Ok(if text.decoded.is_ascii() { text.decoded } else { text.decoded.nfc().collect() })
    }

    fn decode_pending(&self, text: &mut Text) -> Result<()> {
        text.decoded += &self.charset.decode(&std::mem::take(&mut text.pending))?;
        Ok(())
    }

    fn rest_of_string(&mut self, text: &mut Text) -> Result<()> {
        loop {
            match self.take_if(|it| it != b'\n').context("this string lacks its closing quote")? {
                b'"' => return Ok(()),
                b'\\' => self.escape(text)?,
                byte => {
                    text.pending.push(byte);
                    if self.charset.is_lead_byte(byte) && self.rest.first() >= Some(&b'0') {
                        text.pending.extend(self.rest.split_off_first());
                    }
                }
            }
            ensure!(
                text.decoded.len() + text.pending.len() <= MAX_STRING_BYTES,
                "a string may have {MAX_STRING_BYTES} bytes"
            );
        }
    }

    /// Reads what follows a backslash. Escapes with numbers stand for bytes, as in C.
    fn escape(&mut self, text: &mut Text) -> Result<()> {
        let byte = if let Some(number) = self.number(8, 3) {
            number as u8
        } else {
            match self.take_if(|it| it != b'\n').context(QUOTING_HINT)? {
                b'x' => self.number(16, usize::MAX).context(r"\x needs hexadecimal digits")? as u8,
                // These two are JSON's, not gettext's. Files that earlier releases read and wrote have them.
                b'u' => return self.utf_16_escape(text),
                b'/' => b'/',
                letter => ESCAPES.iter().find(|it| it.0 == letter).context(QUOTING_HINT)?.1,
            }
        };
        text.pending.push(byte);
        Ok(())
    }

    fn utf_16_escape(&mut self, text: &mut Text) -> Result<()> {
        let mut units = vec![self.number(16, 4).context(QUOTING_HINT)? as u16];
        if char::from_u32(units[0].into()).is_none()
            && let Some(rest) = self.rest.strip_prefix(br"\u")
        {
            self.rest = rest;
            units.extend(self.number(16, 4).map(|it| it as u16));
        }
        let Ok(character) = String::from_utf16(&units) else { bail!(QUOTING_HINT) };
        self.decode_pending(text).map(|()| text.decoded += &character)
    }

    /// The low bits of a number of at least one digit.
    fn number(&mut self, radix: u32, most_digits: usize) -> Option<u32> {
        let digit =
            || char::from(self.take_if(|it| char::from(it).is_digit(radix))?).to_digit(radix);
        let digits = std::iter::from_fn(digit).take(most_digits);
        digits.reduce(|number, digit| number.wrapping_mul(radix).wrapping_add(digit))
    }
}
