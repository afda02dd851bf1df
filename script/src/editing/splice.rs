//! Changes a file's text in its bytes, so that its byte order mark, line ends and accents stay as they are.

use std::ops::Range;

use anyhow::{Context, Result};
use rheum_engine::text;

use crate::offsets::OffsetMap;

pub(super) const NOT_UTF_8: &str = "only UTF-8 can be changed; save the file as that";

/// Replaces a `range` of a file's normalised text, and gives the file's new bytes.
pub(super) fn splice(file: &[u8], range: Range<usize>, new: &str) -> Result<Vec<u8>> {
    let raw = str::from_utf8(file).ok().context(NOT_UTF_8)?;
    let old: String = text::text_of(file)?[range.clone()].into();
    // What the two share is left alone. Only ASCII is sure to be written alike in the file.
    let ahead = shared(old.bytes().zip(new.bytes()));
    let behind = shared(old.bytes().skip(ahead).rev().zip(new.bytes().skip(ahead).rev()));
    let ahead = (0..=ahead).rfind(|&at| at == 0 || old.as_bytes()[at - 1].is_ascii()).unwrap_or(0);
    let is_ascii_at = |behind: usize| behind == 0 || old.as_bytes()[old.len() - behind].is_ascii();
    let behind = (0..=behind).rfind(|&it| is_ascii_at(it)).unwrap_or(0);

    let line_end = ["\r\n", "\r"].into_iter().find(|it| raw.contains(it)).unwrap_or("\n");
    let middle = new[ahead..new.len() - behind].replace('\n', line_end);
    let offsets = OffsetMap::of(file);
    let [start, end] = [range.start + ahead, range.end - behind].map(|at| offsets.saved(at));
    Ok([&raw[..start], &middle, &raw[end..]].concat().into_bytes())
}

fn shared(pairs: impl Iterator<Item = (u8, u8)>) -> usize {
    pairs.take_while(|(a, b)| a == b).count()
}
