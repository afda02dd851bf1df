//! BDF, the text format of X11's bitmap fonts.

use anyhow::{Context, Result, ensure};

use super::{Font, Glyph, MAX_SIDE, inked_bits};

pub(super) fn read(text: &str, is_wanted: &dyn Fn(char) -> bool) -> Result<Font> {
    let mut sections = text.split("\nSTARTCHAR");
    let header = sections.next().unwrap_or_default();
    let [_, box_height, _, box_bottom] = numbers(header, "FONTBOUNDINGBOX")?;
    let [ascent] = numbers(header, "FONT_ASCENT").unwrap_or([box_height + box_bottom]);
    let [descent] = numbers(header, "FONT_DESCENT").unwrap_or([-box_bottom]);
    let usual_step = numbers(header, "DWIDTH").ok();
    // Other fonts of use here are in Unicode or in Latin-1, which is its start.
    let is_dos = field(header, "CHARSET_ENCODING")
        .is_some_and(|it| it.trim_end_matches('"').ends_with("437"));

    let glyph = |section: &str| -> Result<Option<(char, Glyph)>> {
        let code = field(section, "ENCODING")
            .and_then(|it| it.split_whitespace().next()?.parse::<i64>().ok());
        let character = match code.context("it has no ENCODING")? {
            code @ 0..=255 if is_dos => Some(super::dos_character(code as u8)),
            code => u32::try_from(code).ok().and_then(char::from_u32),
        };
        if character.is_some_and(|it| !is_wanted(it)) {
            return Ok(None);
        }
        let [advance, _] = numbers(section, "DWIDTH").or_else(|error| usual_step.ok_or(error))?;
        let [width, height, left, bottom] = numbers(section, "BBX")?;
        let mut rows =
            section.split_once("BITMAP").context("it has no BITMAP")?.1.split_whitespace();
        let mut pixels = Vec::new();
        for y in ascent - bottom - height..ascent - bottom {
            let row = rows.next().unwrap_or_default();
            let byte = |at: i32| {
                u8::from_str_radix(row.get(2 * at as usize..2 * at as usize + 2)?, 16).ok()
            };
            let bytes: Vec<u8> = (0..(width + 7) / 8)
                .map(byte)
                .collect::<Option<_>>()
                .context("its BITMAP is damaged")?;
            pixels.extend(inked_bits(&bytes, width).map(|x| (left + x, y)));
        }
        Ok(character.map(|character| (character, Glyph { advance: advance.max(0), pixels })))
    };
    let named = |section: &str| {
        glyph(section)
            .with_context(|| format!("glyph{}", section.lines().next().unwrap_or_default()))
    };
    let font = Font::new(ascent + descent, sections.filter_map(|it| named(it).transpose()))?;
    ensure!(text.rfind("ENDFONT").is_some(), "the BDF file is cut short");
    Ok(font)
}

/// The rest of the line that starts with `keyword`.
fn field<'a>(section: &'a str, keyword: &str) -> Option<&'a str> {
    section
        .lines()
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
