//! A string as Lua source spells it. Source: the Lua 5.4 Reference Manual, section 3.1.

/// A string literal, with its quotes or long brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal<'a>(pub(super) &'a str);

impl Literal<'_> {
    /// The text that the literal stands for, as the engine would receive it from Lua.
    pub fn value(self) -> String {
        let is_long = self.0.starts_with('[');
        let quote = if is_long { self.0[1..].find('[').map_or(0, |level| level + 2) } else { 1 };
        let inner = self.0.get(quote..self.0.len().saturating_sub(quote)).unwrap_or_default();
        if is_long {
            return inner.strip_prefix('\n').unwrap_or(inner).into();
        }
        let (mut bytes, mut rest) = (Vec::new(), inner);
        while let Some((plain, escape)) = rest.split_once('\\') {
            bytes.extend(plain.bytes());
            // Lua refuses a file with any other escape.
            rest = unescape(escape, &mut bytes).unwrap_or(escape);
        }
        bytes.extend(rest.bytes());
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Adds the bytes of the escape that `text` starts with, after its backslash, and gives the rest.
fn unescape<'a>(text: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let (letter, rest) = text.split_at_checked(1)?;
    let (byte, rest) = match letter {
        "a" => (0x07, rest),
        "b" => (0x08, rest),
        "t" => (b'\t', rest),
        "n" => (b'\n', rest),
        "v" => (0x0B, rest),
        "f" => (0x0C, rest),
        "r" => (b'\r', rest),
        "\\" | "\"" | "'" | "\n" => (letter.as_bytes()[0], rest),
        "z" => return Some(rest.trim_start_matches([' ', '\t', '\n', '\x0B', '\x0C', '\r'])),
        "x" => (u8::from_str_radix(rest.get(..2)?, 16).ok()?, &rest[2..]),
        "u" => {
            let (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
            let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?);
            bytes.extend(character.unwrap_or(char::REPLACEMENT_CHARACTER).to_string().bytes());
            return Some(rest);
        }
        _ => {
            let digits = text.bytes().take(3).take_while(u8::is_ascii_digit).count();
            (text[..digits].parse().ok()?, &text[digits..])
        }
    };
    bytes.push(byte);
    Some(rest)
}
