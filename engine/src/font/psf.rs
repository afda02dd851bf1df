//! PSF 1 and 2, the fonts of the Linux console.
//!
//! A header, the glyphs as rows of whole bytes, and perhaps a table of each glyph's characters.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;

use super::charset::Charset;
use super::{Font, Glyph, MAX_SIDE};

pub(super) const SIGNATURE_1: &[u8] = b"\x36\x04";
pub(super) const SIGNATURE_2: &[u8] = b"\x72\xB5\x4A\x86";

/// A font may have as many glyphs as Unicode has room for.
const MAX_GLYPHS: usize = char::MAX as usize + 1;
const CUT_SHORT: &str = "the PSF file is cut short";

pub(super) fn read(file: &[u8]) -> Result<Font> {
    let is_first_version = file.starts_with(SIGNATURE_1);
    let [start, has_table, count, glyph_bytes, height, width] = if is_first_version {
        let [_, _, mode, height] = file.first_chunk().context(CUT_SHORT)?.map(usize::from);
        [4, mode & 6, 256 << (mode & 1), height, height, 8]
    } else {
        let fields = file.as_chunks().0.first_chunk::<8>().context(CUT_SHORT)?;
        let [_, _, start, flags, count, glyph_bytes, height, width] =
            fields.map(|field| u32::from_le_bytes(field) as usize);
        [start, flags & 1, count, glyph_bytes, height, width]
    };
    let row_bytes = width.div_ceil(8);
    let is_valid = [width, height].iter().all(|side| (1..=MAX_SIDE as usize).contains(side))
        && glyph_bytes >= row_bytes * height;
    ensure!(is_valid, "a glyph cannot be {width}x{height} in {glyph_bytes} bytes");
    ensure!(count <= MAX_GLYPHS, "a PSF font may have {MAX_GLYPHS} glyphs");
    let rest =
        file.get(start..).and_then(|rest| rest.split_at_checked(count.checked_mul(glyph_bytes)?));
    let (bitmaps, table) = rest.context(CUT_SHORT)?;

    let characters: Vec<String> = match (has_table, is_first_version) {
        (0, _) => {
            let of = |(bitmap, code): (&[u8], u32)| {
                let is_blank = bitmap.iter().all(|&byte| byte == 0);
                let is_left_out = is_blank && Charset::DOS.is_optional(code);
                Charset::DOS.characters(code).filter(|_| !is_left_out).collect()
            };
            bitmaps.chunks(glyph_bytes).zip(0..=u8::MAX.into()).map(of).collect()
        }
        (_, true) => {
            let units: Vec<u16> =
                table.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
            let of = |entry: &[u16]| {
                characters_in(entry.split(|&unit| unit == 0xFFFE).map(String::from_utf16_lossy))
            };
            units.split(|&unit| unit == 0xFFFF).take(count).map(of).collect()
        }
        (_, false) => {
            let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
            let of = |entry: &[u8]| characters_in(entry.split(|&byte| byte == 0xFE).map(text));
            table.split(|&byte| byte == 0xFF).take(count).map(of).collect()
        }
    };
    let mut seen = BTreeSet::new();
    let glyphs = bitmaps.chunks(glyph_bytes).zip(characters).flat_map(|(bitmap, characters)| {
        let rows = bitmap.chunks(row_bytes).zip(0..height as i32);
        let pixels =
            rows.flat_map(|(row, y)| inked_bits(row, width as i32).map(move |x| (x, y))).collect();
        let glyph = Glyph { advance: width as i32, pixels };
        let new: Vec<_> = characters.chars().filter(|&it| seen.insert(it)).collect();
        new.into_iter().map(move |character| Ok((character, glyph.clone())))
    });
    Font::new(height as i32, glyphs)
}

/// The indices of the set bits among the first `width`, highest bit first.
fn inked_bits(row: &[u8], width: i32) -> impl Iterator<Item = i32> {
    (0..width).filter(|&x| row.get(x as usize / 8).is_some_and(|byte| byte << (x % 8) >= 0x80))
}

/// An entry of the table lists single characters, and then sequences of a letter and its accents.
/// Texts are kept composed, so a sequence counts if it composes to one character.
fn characters_in(mut parts: impl Iterator<Item = String>) -> String {
    let mut characters = parts.next().unwrap_or_default();
    for sequence in parts.filter(|it| it.chars().count() > 1) {
        let mut composed = sequence.nfc();
        characters.extend(composed.next().filter(|_| composed.next().is_none()));
    }
    characters
}
