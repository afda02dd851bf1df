//! BDF, the text format of X11's bitmap fonts.
//!
//! Sources: Adobe's "Glyph Bitmap Distribution Format Specification" 2.2, and for the character set,
//! the "X Logical Font Description Conventions".

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::charset::Charset;
use super::{Font, Glyph, MAX_SIDE};

const LINE_ENDS: [char; 2] = ['\n', '\r'];
/// The number of fields in the name of an X font, each of which follows a hyphen.
const NAME_FIELDS: usize = 14;

/// What a font's header says of all its glyphs.
struct Header {
    ascent: i32,
    descent: i32,
    usual_advance: Option<[i32; 2]>,
    /// More than one bit is used only in a font of greys.
    bits_per_pixel: usize,
}

/// What a glyph's `ENCODING` gives.
#[derive(Clone, Copy)]
enum Code {
    Standard(u32),
    /// `-1 n`. X takes it as the code `n`; here it gives way to a standard one.
    Other(u32),
    None,
}

pub(super) fn recognises(text: &str) -> bool {
    lines(text).next().is_some_and(|line| line.starts_with("STARTFONT"))
}

pub(super) fn read(text: &str, is_wanted: &dyn Fn(char) -> bool) -> Result<Font> {
    let mut sections = sections(text);
    let header_text = sections.next().unwrap_or_default();
    let header = Header::read(header_text)?;
    let (registry, encoding) = declared_charset(header_text);
    let known_charset = Charset::named(registry, encoding);
    let charset = known_charset.unwrap_or(Charset::Unicode);

    let mut has_standard_code = BTreeSet::new();
    let mut glyphs_of = |section: &str| -> Result<Vec<(char, Glyph)>> {
        let (code, is_standard) = match Code::read(section).context("it has no ENCODING")? {
            Code::Standard(code) => (code, true),
            Code::Other(code) => (code, false),
            Code::None => return Ok(Vec::new()),
        };
        let is_kept =
            |it: &char| is_wanted(*it) && (is_standard || !has_standard_code.contains(it));
        let characters: Vec<_> = charset.characters(code).filter(is_kept).collect();
        if characters.is_empty() {
            return Ok(Vec::new());
        }
        let glyph = header.glyph(section)?;
        if glyph.pixels.is_empty() && charset.is_optional(code) {
            return Ok(Vec::new());
        }
        if is_standard {
            has_standard_code.extend(characters.iter().copied());
        }
        Ok(characters.into_iter().map(|it| (it, glyph.clone())).collect())
    };
    let glyphs = sections.flat_map(|section| match glyphs_of(section) {
        Ok(glyphs) => glyphs.into_iter().map(Ok).collect(),
        Err(error) => {
            let name = field(section, "STARTCHAR").unwrap_or_default();
            vec![Err(error.context(format!("glyph {name}")))]
        }
    });
    let font = Font::new(header.ascent + header.descent, glyphs)?;
    ensure!(text.rfind("ENDFONT").is_some(), "the BDF file is cut short");
    let unknown_charset = known_charset.is_none().then(|| format!("{registry}-{encoding}").into());
    Ok(Font { unknown_charset, ..font })
}

impl Code {
    fn read(section: &str) -> Option<Self> {
        let mut words = field(section, "ENCODING")?.split_whitespace();
        Some(match u32::try_from(words.next()?.parse::<i64>().ok()?) {
            Ok(code) => Self::Standard(code),
            Err(_) => words.next().and_then(|it| it.parse().ok()).map_or(Self::None, Self::Other),
        })
    }
}

impl Header {
    fn read(text: &str) -> Result<Self> {
        let [_, box_height, _, box_bottom] = numbers(text, "FONTBOUNDINGBOX")?;
        let [ascent] = numbers(text, "FONT_ASCENT").unwrap_or([box_height + box_bottom]);
        let [descent] = numbers(text, "FONT_DESCENT").unwrap_or([-box_bottom]);
        // Version 2.3, which FontForge writes, has this after the size and the resolutions.
        let bits_per_pixel = match field(text, "SIZE").and_then(|it| it.split_whitespace().nth(3)) {
            None => 1,
            Some(bits @ ("1" | "2" | "4" | "8")) => bits.parse()?,
            Some(bits) => bail!("a BDF font may have 1, 2, 4 or 8 bits a pixel, not {bits}"),
        };
        Ok(Self { ascent, descent, usual_advance: numbers(text, "DWIDTH").ok(), bits_per_pixel })
    }

    fn glyph(&self, section: &str) -> Result<Glyph> {
        let [advance, _] =
            numbers(section, "DWIDTH").or_else(|error| self.usual_advance.ok_or(error))?;
        let [width, height, left, bottom] = numbers(section, "BBX")?;
        let mut words = lines(section).skip(1).flat_map(str::split_whitespace);
        words.find(|&it| it == "BITMAP").context("it has no BITMAP")?;
        let mut pixels = Vec::new();
        for y in self.ascent - bottom - height..self.ascent - bottom {
            let row = words.next().unwrap_or_default().as_bytes();
            for x in 0..width {
                // The top bit of a grey is set if it is at least half ink.
                let bit = x as usize * self.bits_per_pixel;
                let digit = row.get(bit / 4).and_then(|&it| char::from(it).to_digit(16));
                let digit = digit.filter(|_| row != b"ENDCHAR").context("its BITMAP is damaged")?;
                if digit & (8 >> (bit % 4)) != 0 {
                    pixels.push((left + x, y));
                }
            }
        }
        Ok(Glyph { advance: advance.max(0), pixels })
    }
}

/// The registry and the encoding, from the font's properties or else from the end of its name.
fn declared_charset(header: &str) -> (&str, &str) {
    let property = |name| field(header, name).unwrap_or_default().trim_matches(['"', ' ']);
    let name = property("FONT");
    let (mut named_registry, mut named_encoding) = ("", "");
    if name.starts_with('-') && name.matches('-').count() >= NAME_FIELDS {
        let mut fields = name.rsplit('-');
        named_encoding = fields.next().unwrap_or_default();
        named_registry = fields.next().unwrap_or_default();
    }
    match (property("CHARSET_REGISTRY"), property("CHARSET_ENCODING")) {
        ("", "") => (named_registry, named_encoding),
        ("", encoding) => (named_registry, encoding),
        (registry, "") if registry.eq_ignore_ascii_case(named_registry) => {
            (registry, named_encoding)
        }
        both => both,
    }
}

/// The header, and then each glyph from its `STARTCHAR` on.
fn sections(text: &str) -> impl Iterator<Item = &str> {
    let starts_line = |&at: &usize| text[..at].trim_end_matches([' ', '\t']).ends_with(LINE_ENDS);
    let ends = text.match_indices("STARTCHAR").map(|(at, _)| at).filter(starts_line);
    let mut start = 0;
    ends.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

/// The lines that are neither blank nor comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(LINE_ENDS).map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("COMMENT"))
}

/// The rest of the line that starts with `keyword`.
fn field<'a>(section: &'a str, keyword: &str) -> Option<&'a str> {
    lines(section)
        .find_map(|line| line.strip_prefix(keyword)?.strip_prefix([' ', '\t']))
        .map(str::trim)
}

fn numbers<const COUNT: usize>(section: &str, keyword: &str) -> Result<[i32; COUNT]> {
    let number = |word: &str| word.parse().ok().filter(|it| (-MAX_SIDE..=MAX_SIDE).contains(it));
    let read = || {
        field(section, keyword)?
            .split_whitespace()
            .map(number)
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    };
    read().with_context(|| format!("it needs a {keyword} with no number over {MAX_SIDE}"))
}

#[cfg(test)]
mod tests;
