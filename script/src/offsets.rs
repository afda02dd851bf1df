//! Turns offsets in normalised text into offsets in the file as it was saved.
//!
//! Normalising drops a byte order mark, decodes UTF-16, turns every line end into LF and composes
//! accents, and each of those moves all that follows.

use std::iter::once;
use std::ops::Range;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// A stretch of a file that normalising has changed.
struct Change {
    normalised: Range<usize>,
    saved: Range<usize>,
}

/// The changes in one file, in order. Between them, offsets advance alike.
pub(crate) struct OffsetMap(Vec<Change>);

impl OffsetMap {
    /// `saved` must be bytes that `text::text_of` accepts.
    pub(crate) fn of(saved: &[u8]) -> Self {
        let utf_16 = |unit: fn([u8; 2]) -> u16| {
            let units: Vec<_> = saved.as_chunks().0.iter().copied().map(unit).collect();
            Self::of_text(&String::from_utf16_lossy(&units), |it| 2 * it.encode_utf16().count())
        };
        match saved {
            [0xFF, 0xFE, ..] => utf_16(u16::from_le_bytes),
            [0xFE, 0xFF, ..] => utf_16(u16::from_be_bytes),
            _ => Self::of_text(&String::from_utf8_lossy(saved), str::len),
        }
    }

    fn of_text(text: &str, saved_length: fn(&str) -> usize) -> Self {
        let mut rest = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        let (mut normalised, mut saved) = (0, saved_length(&text[..text.len() - rest.len()]));
        let mut changes = vec![Change { normalised: 0..0, saved: 0..saved }];
        while !rest.is_empty() {
            let cluster;
            (cluster, rest) = rest.split_at(cluster_length(rest));
            let length =
                if cluster.is_ascii() { 1 } else { cluster.nfc().map(char::len_utf8).sum() };
            let change = Change {
                normalised: normalised..normalised + length,
                saved: saved..saved + saved_length(cluster),
            };
            (normalised, saved) = (change.normalised.end, change.saved.end);
            if change.normalised.len() != change.saved.len() {
                changes.push(change);
            }
        }
        Self(changes)
    }

    /// An offset between a letter and its accent moves to after the accent.
    pub(crate) fn saved(&self, offset: usize) -> usize {
        let next = self.0.partition_point(|change| change.normalised.end <= offset);
        match self.0.get(next) {
            Some(change) if change.normalised.start < offset => change.saved.end,
            // The first change is empty and at 0, so there is always one before.
            _ => self.0[next - 1].saved.end + offset - self.0[next - 1].normalised.end,
        }
    }
}

/// The length of the first line end, or of the first character with all that may compose with it.
fn cluster_length(text: &str) -> usize {
    if text.starts_with(['\r', '\n']) {
        return 1 + usize::from(text.starts_with("\r\n"));
    }
    // This is the boundary of Unicode Standard Annex 15, across which nothing composes.
    let is_boundary = |character: char| {
        character.is_ascii()
            || once(character).nfd().next().is_some_and(|first| {
                canonical_combining_class(first) == 0
                    && is_nfc_quick(once(first)) == IsNormalized::Yes
            })
    };
    text.char_indices().skip(1).find(|&(_, it)| is_boundary(it)).map_or(text.len(), |(at, _)| at)
}
