//! Changes a file's text in its bytes, so that its mark, line ends and accents stay as they are.

use std::ops::Range;

use anyhow::{Context, Result};
use rheum_engine::text;
use unicode_normalization::UnicodeNormalization;

/// `range` is in the text that `text::text_of` gives.
pub(super) fn splice(file: &[u8], range: Range<usize>, new: &str) -> Result<Vec<u8>> {
    let raw =
        str::from_utf8(file).ok().context("only UTF-8 can be changed; save the file as that")?;
    let old: String = text::text_of(file)?[range.clone()].into();
    // What the two share is left alone. Only ASCII is sure to be written alike in the file.
    let ahead = shared(old.bytes().zip(new.bytes()));
    let behind = shared(old.bytes().skip(ahead).rev().zip(new.bytes().skip(ahead).rev()));
    let ahead = (0..=ahead).rfind(|&at| at == 0 || old.as_bytes()[at - 1].is_ascii()).unwrap_or(0);
    let is_ascii_at = |behind: usize| behind == 0 || old.as_bytes()[old.len() - behind].is_ascii();
    let behind = (0..=behind).rfind(|&it| is_ascii_at(it)).unwrap_or(0);

    let line_end = ["\r\n", "\r"].into_iter().find(|it| raw.contains(it)).unwrap_or("\n");
    let middle = new[ahead..new.len() - behind].replace('\n', line_end);
    let [start, end] = [range.start + ahead, range.end - behind].map(|at| place_in(raw, at));
    Ok([&raw[..start], &middle, &raw[end..]].concat().into_bytes())
}

fn shared(pairs: impl Iterator<Item = (u8, u8)>) -> usize {
    pairs.take_while(|(a, b)| a == b).count()
}

/// The place in `raw` of an offset in its clean text.
fn place_in(raw: &str, offset: usize) -> usize {
    let mut rest = raw.strip_prefix('\u{FEFF}').unwrap_or(raw);
    let mut passed = 0;
    while passed < offset && !rest.is_empty() {
        // A character and the accents that follow it.
        let is_next = |&(at, it): &(usize, char)| {
            at > 0
                && !unicode_normalization::char::is_combining_mark(it)
                && !matches!(it, '\u{1160}'..='\u{11FF}')
        };
        let length = rest.char_indices().find(is_next).map_or(rest.len(), |(at, _)| at);
        passed += rest[..length].nfc().map(char::len_utf8).sum::<usize>();
        rest = rest.strip_prefix("\r\n").unwrap_or(&rest[length..]);
    }
    raw.len() - rest.len()
}
