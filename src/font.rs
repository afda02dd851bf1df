//! The program's own bitmap font, for labels and the test card.

use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Clone, Debug, Default)]
struct Glyph {
    advance: usize,
    /// The inked pixels, from the pen's place on the top of the line.
    pixels: Vec<(i32, i32)>,
}

pub(crate) struct Font {
    line_height: usize,
    glyphs: BTreeMap<char, Glyph>,
}

impl Font {
    /// Proportional, with all of Latin-1, and stems two pixels wide so that they hold up on CGA.
    pub(crate) fn builtin() -> &'static Self {
        static FONT: LazyLock<Font> = LazyLock::new(|| {
            Font::from_bdf(include_str!("../assets/fonts/rheum.bdf"))
                .expect("a test reads this font")
        });
        &FONT
    }

    fn from_bdf(text: &str) -> Option<Self> {
        let mut sections = text.split("STARTCHAR");
        let header = sections.next()?;
        let ([ascent], [descent]) =
            (numbers(header, "FONT_ASCENT")?, numbers(header, "FONT_DESCENT")?);
        let glyph = |section: &str| {
            let ([code], [advance, _]) =
                (numbers(section, "ENCODING")?, numbers(section, "DWIDTH")?);
            let [width, height, left, bottom] = numbers(section, "BBX")?;
            let rows = section.split_once("BITMAP")?.1.split_whitespace();
            let mut pixels = Vec::new();
            for (row, y) in rows.zip(ascent - bottom - height..ascent - bottom) {
                let bits = u64::from_str_radix(row, 16).ok()?;
                let is_inked = |x: &i32| bits >> (4 * row.len() as i32 - 1 - x) & 1 == 1;
                pixels.extend((0..width).filter(is_inked).map(|x| (left + x, y)));
            }
            Some((char::from_u32(code as u32)?, Glyph { advance: advance as usize, pixels }))
        };
        Some(Self {
            line_height: (ascent + descent) as usize,
            glyphs: sections.map(glyph).collect::<Option<_>>()?,
        })
    }

    fn glyphs_of(&self, text: &str) -> impl Iterator<Item = &Glyph> {
        text.chars().filter_map(|it| {
            self.glyphs.get(&it).or_else(|| self.glyphs.get(&char::REPLACEMENT_CHARACTER))
        })
    }

    pub(crate) fn line_height(&self) -> usize {
        self.line_height
    }

    pub(crate) fn width_of(&self, text: &str) -> usize {
        self.glyphs_of(text).map(|glyph| glyph.advance).sum()
    }

    /// Calls `plot` for each inked pixel, counted from the line's top left.
    pub(crate) fn draw(&self, text: &str, mut plot: impl FnMut(i32, i32)) {
        let mut pen = 0;
        for glyph in self.glyphs_of(text) {
            glyph.pixels.iter().for_each(|&(x, y)| plot(pen + x, y));
            pen += glyph.advance as i32;
        }
    }
}

/// The numbers on the BDF line that starts with `keyword`.
fn numbers<const COUNT: usize>(section: &str, keyword: &str) -> Option<[i32; COUNT]> {
    let line = section.lines().find_map(|line| line.strip_prefix(keyword))?;
    line.split_whitespace()
        .map(|word| word.parse().ok())
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_font_covers_latin_1_and_stays_inside_its_line() {
        let font = Font::builtin();
        for character in (' '..='~').chain('\u{a0}'..='ÿ') {
            let Glyph { advance, pixels } = &font.glyphs[&character];
            let is_inside =
                |&(x, y): &(i32, i32)| (x as usize) < *advance && (y as usize) < font.line_height;
            assert!(pixels.iter().all(is_inside), "{character}");
            assert_eq!(pixels.is_empty(), character.is_whitespace(), "{character}");
        }
    }

    #[test]
    fn a_missing_glyph_is_drawn_as_the_replacement() {
        let pixels = |text| {
            let mut pixels = Vec::new();
            Font::builtin().draw(text, |x, y| pixels.push((x, y)));
            pixels
        };
        assert_eq!(pixels("a漢"), pixels("a\u{fffd}"));
        assert_eq!(pixels(" -"), [(4, 7), (5, 7), (6, 7), (7, 7)]);
    }
}
