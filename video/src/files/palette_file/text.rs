//! Palettes that are text: GIMP, JASC, hex and Paint.NET.

use super::{MAX_COLOURS, PaletteError};
use crate::Rgb;

const GIMP_SIGNATURE: &str = "GIMP Palette";
const JASC_SIGNATURE: &str = "JASC-PAL";
/// DOS editors end a text with Ctrl+Z.
const END_OF_TEXT: char = '\x1a';

/// A line that is not blank, trimmed, and its number from 1.
type Line<'a> = (&'a str, usize);

/// The colours of a text; `None` if `file` is no text, or is plainly not a palette.
pub(super) fn decode(file: &[u8]) -> Option<Result<Vec<Rgb>, PaletteError>> {
    // Names and comments may be in any encoding, since nothing is kept of them.
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(file);
    let text = text.replace("\r\n", "\n");
    let lines = text.trim_end_matches(END_OF_TEXT).split(['\n', '\r']).map(str::trim);
    let mut lines = lines.zip(1..).filter(|(line, _)| !line.is_empty()).peekable();
    let is_text = !text.contains(|it: char| it < ' ' && !it.is_whitespace() && it != END_OF_TEXT);
    Some(match lines.peek()?.0 {
        GIMP_SIGNATURE => gimp(lines.skip(1)),
        JASC_SIGNATURE => jasc(lines.skip(1)),
        first if is_text && (first.starts_with(';') || hexadecimal(first).is_some()) => {
            let lines = lines.filter(|(line, _)| !line.starts_with(';'));
            colours(lines, hexadecimal, "a colour, as RRGGBB or AARRGGBB")
        }
        _ if is_text && !has_errors && text.contains('\n') => Err(PaletteError::UnknownFormat),
        _ => return None,
    })
}

fn gimp<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Vec<Rgb>, PaletteError> {
    // `Channels:` is Aseprite's addition.
    let is_remark =
        |line: &str| ["#", "Name:", "Columns:", "Channels:"].iter().any(|it| line.starts_with(it));
    decimal_colours(lines.filter(|(line, _)| !is_remark(line)))
}

fn jasc<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Result<Vec<Rgb>, PaletteError> {
    // The version comes first.
    let (count, line) = lines.nth(1).ok_or(PaletteError::NoColours)?;
    let expected = "the number of colours";
    let announced = count.parse().map_err(|_| PaletteError::BadLine { line, expected })?;
    let colours = decimal_colours(lines)?;
    if colours.len() == announced {
        Ok(colours)
    } else {
        Err(PaletteError::WrongCount { announced, found: colours.len() })
    }
}

fn decimal_colours<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Vec<Rgb>, PaletteError> {
    let decimal = |line: &str| {
        let mut levels = line.split_whitespace().map(|level| level.parse().ok());
        Some(Rgb([levels.next()??, levels.next()??, levels.next()??]))
    };
    colours(lines, decimal, "red, green and blue, each from 0 to 255")
}

fn hexadecimal(line: &str) -> Option<Rgb> {
    let digits = line.split(';').next()?.trim_end();
    // After a `#`, eight digits would be CSS's, which have the alpha last.
    let digits = digits.strip_prefix('#').filter(|it| it.len() == 6).unwrap_or(digits);
    let is_colour = matches!(digits.len(), 6 | 8) && !digits.starts_with('+');
    u32::from_str_radix(digits, 16).ok().filter(|_| is_colour).map(Rgb::from_hex)
}

fn colours<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    colour_of: impl Fn(&str) -> Option<Rgb>,
    expected: &'static str,
) -> Result<Vec<Rgb>, PaletteError> {
    let colour = |(count, (text, line))| match colour_of(text) {
        None => Err(PaletteError::BadLine { line, expected }),
        Some(_) if count == MAX_COLOURS => Err(PaletteError::TooManyColours),
        Some(colour) => Ok(colour),
    };
    lines.enumerate().map(colour).collect()
}

pub(super) fn encode_gimp(colours: &[Rgb]) -> Vec<u8> {
    encode(&format!("{GIMP_SIGNATURE}\nColumns: 16\n#\n"), colours, |[r, g, b]| {
        format!("{r:3} {g:3} {b:3}\t{r:02x}{g:02x}{b:02x}\n")
    })
}

pub(super) fn encode_jasc(colours: &[Rgb]) -> Vec<u8> {
    let header = format!("{JASC_SIGNATURE}\r\n0100\r\n{}\r\n", colours.len());
    encode(&header, colours, |[r, g, b]| format!("{r} {g} {b}\r\n"))
}

pub(super) fn encode_hex(colours: &[Rgb]) -> Vec<u8> {
    encode("", colours, |[r, g, b]| format!("{r:02x}{g:02x}{b:02x}\n"))
}

pub(super) fn encode_paint_net(colours: &[Rgb]) -> Vec<u8> {
    encode("; paint.net Palette File\r\n", colours, |[r, g, b]| {
        format!("FF{r:02X}{g:02X}{b:02X}\r\n")
    })
}

fn encode(header: &str, colours: &[Rgb], line_of: impl Fn([u8; 3]) -> String) -> Vec<u8> {
    colours.iter().fold(header.to_owned(), |text, colour| text + &line_of(colour.0)).into_bytes()
}
