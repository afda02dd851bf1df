//! Texts with placeholders, as a PO file has them: `{coins}` for a value, and `{{` for a brace.

use std::fmt;

/// The most ways of splitting a text that are tried, since a pattern of many values has very many.
const MAX_TRIES: u32 = 2000;

/// A part of a [`Pattern`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Literal text.
    Words(String),
    /// A placeholder, by its name.
    Value(String),
}

/// A text that may have placeholders for values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern(Vec<Piece>);

impl Pattern {
    /// A pattern with no placeholders, in which braces stand for themselves.
    pub fn plain(words: &str) -> Self {
        Self::of([Piece::Words(words.into())])
    }

    /// Joins pieces. A value with no simple name of its own is numbered by its position, from 1.
    pub fn of(pieces: impl IntoIterator<Item = Piece>) -> Self {
        let mut pattern = Self::default();
        for piece in pieces {
            let is_simple = |name: &str| {
                name.starts_with(char::is_alphabetic)
                    && name.chars().all(|it| it.is_alphanumeric() || "-_. ".contains(it))
                    && pattern.names().all(|it| it != name)
            };
            pattern.push(match piece {
                Piece::Value(name) if !is_simple(&name) => {
                    Piece::Value((pattern.names().count() + 1).to_string())
                }
                piece => piece,
            });
        }
        pattern
    }

    /// Parses a text of a PO file. A brace that is never closed stands for itself.
    pub fn read(mut text: &str) -> Self {
        let mut pattern = Self::default();
        while let Some((before, after)) = text.split_once('{') {
            pattern.push(Piece::Words(before.into()));
            let piece;
            (piece, text) = match (after.strip_prefix('{'), after.split_once('}')) {
                (None, Some((name, rest))) => (Piece::Value(name.into()), rest),
                (rest, _) => (Piece::Words("{".into()), rest.unwrap_or(after)),
            };
            pattern.push(piece);
        }
        pattern.push(Piece::Words(text.into()));
        pattern
    }

    fn push(&mut self, piece: Piece) {
        match (self.0.last_mut(), piece) {
            (_, Piece::Words(words)) if words.is_empty() => {}
            (Some(Piece::Words(last)), Piece::Words(words)) => last.push_str(&words),
            (_, piece) => self.0.push(piece),
        }
    }

    /// The pattern's words and placeholders, in order.
    pub fn into_pieces(self) -> Vec<Piece> {
        self.0
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter_map(|it| if let Piece::Value(name) = it { Some(&**name) } else { None })
    }

    /// The pattern's words, without its placeholders.
    pub fn words(&self) -> String {
        self.fill(|_| String::new())
    }

    pub(super) fn fill(&self, value: impl Fn(&str) -> String) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Value(name) => value(name),
        };
        self.0.iter().map(text).collect()
    }

    /// Each list of values that would make `text` of this pattern.
    pub(super) fn readings<'a>(&self, text: &'a str) -> Vec<Vec<&'a str>> {
        readings(&self.0, text, &mut { MAX_TRIES })
    }
}

fn readings<'a>(pieces: &[Piece], text: &'a str, tries: &mut u32) -> Vec<Vec<&'a str>> {
    match pieces {
        [] => text.is_empty().then(Vec::new).into_iter().collect(),
        [Piece::Value(_)] => vec![vec![text]],
        [Piece::Words(words), rest @ ..] => {
            text.strip_prefix(words).map(|text| readings(rest, text, tries)).unwrap_or_default()
        }
        [Piece::Value(_), rest @ ..] => {
            let mut found = Vec::new();
            for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)) {
                let Some(left) = tries.checked_sub(1) else { break };
                *tries = left;
                let later = readings(rest, &text[end..], tries).into_iter();
                found.extend(later.map(|later| [vec![&text[..end]], later].concat()));
            }
            found
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Words(words) => f.write_str(&words.replace('{', "{{")),
            Piece::Value(name) => write!(f, "{{{name}}}"),
        })
    }
}
