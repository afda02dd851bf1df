//! One file's text, and the protocol's ways of naming it and the places in it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use line_index::{LineIndex, WideEncoding, WideLineCol};
use lsp_types::{Position, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

pub(super) fn path_of(uri: &str) -> Result<PathBuf> {
    let path =
        uri.strip_prefix("file://").with_context(|| format!("{uri}: save this as a file first"))?;
    let path = percent_decode_str(path).decode_utf8()?;
    // On Windows, a slash comes before the drive's letter.
    Ok(path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path).into())
}

pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATH))
        .parse()
        .ok()
}

/// A CR alone ends a line too. An LF in its place leaves every offset as it is.
fn without_lone_cr(text: &str) -> String {
    text.split("\r\n").map(|it| it.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}

pub(super) struct Document {
    /// As the editor spells it, if it has opened the file.
    pub(super) uri: Uri,
    pub(super) text: String,
    lines: LineIndex,
}

impl Document {
    pub(super) fn new(uri: Uri, text: &str) -> Self {
        let text = without_lone_cr(text);
        Self { uri, lines: LineIndex::new(&text), text }
    }

    pub(super) fn has(&self, text: &str) -> bool {
        self.text == without_lone_cr(text)
    }

    /// A position past the end of its line is at that end.
    pub(super) fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(whole) = self.lines.line(line) else { return self.text.len() };
        let (start, length) =
            (usize::from(whole.start()), self.text[whole].trim_end_matches(['\r', '\n']).len());
        let wide = WideLineCol { line, col: character.min(length as u32) };
        let column = self.lines.to_utf8(WideEncoding::Utf16, wide).map_or(0, |it| it.col as usize);
        let offset = start + column.min(length);
        (start..=offset).rfind(|&it| self.text.is_char_boundary(it)).unwrap_or(start)
    }

    pub(super) fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        let position = |offset: usize| {
            let narrow = self.lines.try_line_col((offset.min(self.text.len()) as u32).into())?;
            self.lines.to_wide(WideEncoding::Utf16, narrow).map(|it| Position::new(it.line, it.col))
        };
        let [start, end] = [bytes.start, bytes.end].map(|it| position(it).unwrap_or_default());
        lsp_types::Range { start, end }
    }

    pub(super) fn location(&self, bytes: Range<usize>) -> lsp_types::Location {
        lsp_types::Location::new(self.uri.clone(), self.range(bytes))
    }

    /// Each line without its end, after its offset.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text.split_inclusive('\n').scan(0, |next, line| {
            Some((std::mem::replace(next, *next + line.len()), line.trim_end_matches(['\r', '\n'])))
        })
    }

    /// The offset of the line that `offset` is in.
    pub(super) fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |it| it + 1)
    }

    /// The name that `offset` is in or at an end of, which is empty if there is none.
    pub(super) fn word_at(&self, offset: usize) -> Range<usize> {
        let is_part = |it: char| {
            it.is_alphanumeric()
                || "-_".contains(it)
                || unicode_normalization::char::is_combining_mark(it)
        };
        let (before, after) = self.text.split_at(offset);
        let typed = before[before.trim_end_matches(is_part).len()..].trim_start_matches('-');
        offset - typed.len()..self.text.len() - after.trim_start_matches(is_part).len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf_16_and_never_fall_within_a_character_or_a_line_end() {
        let path = std::env::temp_dir().join("a #é%.rheum");
        let document = Document::new(uri_of(&path).unwrap(), "x\r\né😀y\r\n");
        assert_eq!(path_of(document.uri.as_str()).unwrap(), path);
        assert_eq!(
            Document::new(document.uri.clone(), "a\rb").range(2..2).start,
            Position::new(1, 0)
        );
        let offsets = [0, 1, 2, 3, 4, u32::MAX].map(|it| document.offset(Position::new(1, it)));
        assert_eq!(offsets, [3, 5, 5, 9, 10, 10]);
        assert_eq!(
            document.range(9..10),
            lsp_types::Range::new(Position::new(1, 3), Position::new(1, 4))
        );
    }
}
