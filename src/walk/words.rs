//! Cuts one line of a walk into words.

use anyhow::{Context, Result, bail};

use rheum_engine::game::{Point, TICKS_PER_SECOND};

/// The longest time that a step may give: four hours, which is also the longest trace.
pub(super) const MAX_TICKS: u64 = 4 * 3600 * TICKS_PER_SECOND as u64;

/// A cursor over a line: the part that has yet to be read.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(&'a str);

/// `text` in double quotes, with the escapes that a walk uses.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn starts_with_colour(after_hash: &str) -> bool {
    let word = after_hash.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
    word.len() == 6 && word.chars().all(|it| it.is_ascii_hexdigit())
}

impl<'a> Words<'a> {
    /// The words of `line`, without its comment. As in a script, `#ff8800` within a line is a
    /// colour.
    pub(super) fn of(line: &'a str) -> Self {
        let line = line.trim_matches(|it: char| it.is_whitespace() || it == '\u{FEFF}');
        let (mut is_quoted, mut is_escaped) = (false, false);
        let comment = line.char_indices().find(|&(at, character)| {
            is_quoted ^= character == '"' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            character == '#' && !is_quoted && (at == 0 || !starts_with_colour(&line[at + 1..]))
        });
        Self(line[..comment.map_or(line.len(), |(at, _)| at)].trim_end())
    }

    pub(super) fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn as_str(self) -> &'a str {
        self.0
    }

    pub(super) fn rest(&mut self) -> &'a str {
        std::mem::take(&mut self.0)
    }

    pub(super) fn peek(self) -> &'a str {
        self.0.split_whitespace().next().unwrap_or_default()
    }

    /// Takes the next word, which is empty at the end of the line.
    pub(super) fn word(&mut self) -> &'a str {
        let word = self.peek();
        self.0 = self.0[word.len()..].trim_start();
        word
    }

    pub(super) fn take(&mut self, word: &str) -> bool {
        let is_next = self.peek() == word;
        if is_next {
            self.word();
        }
        is_next
    }

    pub(super) fn is_at_quote(self) -> bool {
        self.0.starts_with(['"', '“'])
    }

    /// Takes a word, or a text between quotes. `wanted` names it in the error if it is missing.
    pub(super) fn text(&mut self, wanted: &str) -> Result<String> {
        let mut characters = self.0.chars();
        match characters.next() {
            None => bail!("{wanted} is missing"),
            Some('“') => bail!("a text goes between straight double quotes"),
            Some('"') => {}
            Some(_) => return Ok(self.word().into()),
        }
        let mut text = String::new();
        loop {
            match characters.next().context("this text has no closing quote")? {
                '"' => break,
                '\\' if characters.as_str().starts_with(['"', '\\', 'n']) => {
                    text.extend(characters.next().map(|it| if it == 'n' { '\n' } else { it }));
                }
                character => text.push(character),
            }
        }
        self.0 = characters.as_str().trim_start();
        Ok(text)
    }

    pub(super) fn is_at_number(self) -> bool {
        self.0.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit())
    }

    pub(super) fn point(&mut self) -> Result<Point> {
        let mut parse = || {
            let (x, y) = self.0.split_once(',')?;
            self.0 = y.trim_start();
            let [x, y] = [x.trim_end(), self.word()].map(|it| it.parse::<i16>().ok());
            Some(Point::new(x?.into(), y?.into()))
        };
        parse().context("a place is written as in 160,100")
    }

    /// Takes a duration, such as `20 ticks`, `1.5 seconds` or `1 minute`.
    pub(super) fn ticks(&mut self) -> Result<u64> {
        let (amount, unit) = (self.word().parse::<f64>(), self.word());
        let ticks = match (amount, unit.trim_end_matches('s')) {
            (Ok(amount @ 0.0..), "tick") => amount,
            (Ok(amount @ 0.0..), "second") => amount * f64::from(TICKS_PER_SECOND),
            (Ok(amount @ 0.0..), "minute") => amount * f64::from(60 * TICKS_PER_SECOND),
            _ => bail!("a time is written as in 20 ticks, 1.5 seconds or 2 minutes"),
        };
        let ticks = Some(ticks.round() as u64).filter(|&ticks| ticks <= MAX_TICKS);
        ticks.context("a time may be 4 hours at most")
    }

    pub(super) fn end(self) -> Result<()> {
        match self.0 {
            "" => Ok(()),
            rest => bail!("the step should end before `{rest}`"),
        }
    }
}
