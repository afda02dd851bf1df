//! Bitmap fonts: rheum's own, and those that games bring.

mod bdf;
pub(crate) mod breaks;
mod charset;
mod enlarge;
mod psf;
mod repertoire;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail, ensure};
use by_address::ByAddress;

/// The most pixels that a glyph may have either way, so that a line fits on the screen.
const MAX_SIDE: i32 = 128;
const MAX_FILE_MEGABYTES: usize = 64;
/// The most pixels of ink that all of a font's glyphs may have together.
const MAX_INKED_PIXELS: usize = 16_000_000;

/// Inked pixels, counted from the pen's position at the top of the line.
type Ink = Vec<(i32, i32)>;

#[derive(Clone, Debug, Default)]
struct Glyph {
    advance: i32,
    pixels: Ink,
}

/// A bitmap font. Clones share their glyphs, and a font is equal only to its clones.
#[derive(Clone, Debug, PartialEq)]
pub struct Font {
    line_height: i32,
    outline: i32,
    glyphs: ByAddress<Arc<BTreeMap<char, Glyph>>>,
    /// The advance of each ASCII character that the font has, since text is measured at every tick.
    ascii_advances: Arc<[Option<i32>; 128]>,
    /// The character set that the font's file declares, if rheum has no table of it.
    unknown_charset: Option<Arc<str>>,
}

/// Where a font gets a character from, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// The font has a glyph for the character, or for its capital.
    Own,
    /// The glyph is taken from rheum's built-in font.
    Borrowed,
    /// No font has the character, so it shows as the replacement character.
    Missing,
}

impl Font {
    /// rheum's own font: proportional, with all of Latin-1, and stems two pixels wide so that they
    /// hold up on CGA.
    pub fn builtin() -> &'static Self {
        static FONT: LazyLock<Font> = LazyLock::new(|| {
            Font::read(include_bytes!("../fonts/rheum.bdf")).expect("a test reads this font")
        });
        &FONT
    }

    /// Of two glyphs for one character, the later is kept.
    fn new(line_height: i32, given: impl Iterator<Item = Result<(char, Glyph)>>) -> Result<Self> {
        let (mut glyphs, mut inked) = (BTreeMap::new(), 0);
        for entry in given {
            let (character, glyph) = entry?;
            inked += glyph.pixels.len();
            ensure!(inked <= MAX_INKED_PIXELS, "a font may have {MAX_INKED_PIXELS} pixels of ink");
            glyphs.insert(character, glyph);
        }
        ensure!(
            (1..=MAX_SIDE).contains(&line_height),
            "a line must be 1 to {MAX_SIDE} pixels high"
        );
        ensure!(!glyphs.is_empty(), "the font has no glyphs");
        Ok(Self {
            line_height,
            outline: 1,
            ascii_advances: Arc::new(std::array::from_fn(|code| {
                glyphs.get(&char::from(code as u8)).map(|glyph| glyph.advance)
            })),
            glyphs: ByAddress(glyphs.into()),
            unknown_charset: None,
        })
    }

    /// Reads a BDF or a PSF file, whichever the bytes are.
    pub fn read(file: &[u8]) -> Result<Self> {
        Self::read_some(file, &|_| true)
    }

    /// Like [`Self::read`], but may leave out the glyphs that are not wanted.
    pub(crate) fn read_some(file: &[u8], is_wanted: &dyn Fn(char) -> bool) -> Result<Self> {
        ensure!(file.len() <= MAX_FILE_MEGABYTES << 20, "a font may have {MAX_FILE_MEGABYTES} MB");
        if file.starts_with(psf::SIGNATURE_1) || file.starts_with(psf::SIGNATURE_2) {
            return psf::read(file);
        }
        let (text, ..) = encoding_rs::UTF_8.decode(file);
        ensure!(bdf::recognises(&text), "this is not a BDF or PSF font");
        bdf::read(&text, is_wanted)
    }

    /// Refuses a font whose codes were taken for Unicode's only because its own set is unknown.
    pub(crate) fn ensure_known_charset(&self) -> Result<()> {
        let Some(name) = &self.unknown_charset else { return Ok(()) };
        bail!(
            "the character set {name:?} is unknown; convert the font to Unicode, or set its \
             CHARSET_REGISTRY to \"ISO10646\" if its codes are Unicode's already"
        )
    }

    /// A font of the cells of a sheet. In a proportional one, each is trimmed to its ink.
    pub(crate) fn from_cells(
        width: i32,
        height: i32,
        cells: impl Iterator<Item = (char, Ink)>,
        is_proportional: bool,
    ) -> Result<Self> {
        ensure!(width <= MAX_SIDE, "a glyph may be {MAX_SIDE} pixels wide");
        let glyph = |pixels: Ink| {
            let columns = || pixels.iter().map(|&(x, _)| x);
            match columns().min().zip(columns().max()) {
                _ if !is_proportional => Glyph { advance: width, pixels },
                Some((left, right)) => Glyph {
                    advance: right - left + 2,
                    pixels: pixels.iter().map(|&(x, y)| (x - left, y)).collect(),
                },
                None => Glyph { advance: (width + 1) / 2, pixels },
            }
        };
        let cells = [(' ', Ink::new())].into_iter().chain(cells);
        Self::new(height, cells.map(|(character, ink)| Ok((character, glyph(ink)))))
    }

    pub(crate) fn bytes_held(&self) -> usize {
        self.glyphs.values().map(|it| size_of_val(it) + size_of_val(&it.pixels[..])).sum()
    }

    fn own_glyph(&self, character: char) -> Option<&Glyph> {
        let capital = || character.to_uppercase().find_map(|it| self.glyphs.get(&it));
        self.glyphs.get(&character).or_else(capital)
    }

    /// Where this font gets a character's glyph from.
    pub fn coverage_of(&self, character: char) -> Coverage {
        if self.own_glyph(character).is_some() {
            Coverage::Own
        } else if Self::builtin().glyphs.contains_key(&character) {
            Coverage::Borrowed
        } else {
            Coverage::Missing
        }
    }

    /// A character's glyph. If this font lacks it, the capital's is used, or else the built-in
    /// font's.
    fn glyph(&self, character: char) -> Option<&Glyph> {
        self.own_glyph(character).or_else(|| {
            [character, char::REPLACEMENT_CHARACTER]
                .iter()
                .find_map(|it| Self::builtin().glyphs.get(it))
        })
    }

    #[inline]
    fn advance(&self, character: char) -> i32 {
        let known = self.ascii_advances.get(character as usize).copied().flatten();
        known.unwrap_or_else(|| self.glyph(character).map_or(0, |glyph| glyph.advance))
    }

    /// The distance from one line of text to the next, in pixels.
    pub fn line_height(&self) -> i32 {
        self.line_height
    }

    /// The thickness of the outline that its text is given, in pixels.
    pub(crate) fn outline(&self) -> i32 {
        self.outline
    }

    /// The width of one line of text, in pixels.
    pub fn width_of(&self, text: &str) -> i32 {
        text.chars().map(|it| self.advance(it)).sum()
    }

    /// The inked pixels of a line, counted from its top left.
    pub fn ink(&self, text: &str) -> Ink {
        let (mut ink, mut pen) = (Ink::new(), 0);
        for glyph in text.chars().filter_map(|it| self.glyph(it)) {
            ink.extend(glyph.pixels.iter().map(|&(x, y)| (pen + x, y)));
            pen += glyph.advance;
        }
        ink
    }

    /// The text if it fits in `width`, or else its start and an ellipsis.
    pub fn shorten(&self, text: &str, width: i32) -> String {
        if self.width_of(text) <= width {
            return text.into();
        }
        let mut pen = self.width_of("…");
        let fits = |&character: &char| {
            pen += self.advance(character);
            pen <= width
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    /// Breaks text into lines no wider than `width`: at spaces, between Japanese or Chinese
    /// characters, and within a word that is too long.
    pub fn wrap<'a>(&self, text: &'a str, width: i32) -> Vec<&'a str> {
        let mut lines = Vec::new();
        for mut rest in text.split('\n').map(|paragraph| paragraph.trim_matches(' ')) {
            loop {
                let mut pen = 0;
                let overflow = rest.char_indices().find(|&(at, character)| {
                    pen += self.advance(character);
                    at > 0 && pen > width
                });
                let Some((at, character)) = overflow else { break };
                let end =
                    if character == ' ' { at } else { breaks::last_until(rest, at).unwrap_or(at) };
                lines.push(rest[..end].trim_end_matches(' '));
                rest = rest[end..].trim_start_matches(' ');
            }
            lines.push(rest);
        }
        lines
    }

    /// Breaks each paragraph into as many lines as [`wrap`](Self::wrap) does, and makes them about
    /// equally long.
    pub fn wrap_evenly<'a>(&self, text: &'a str, width: i32) -> Vec<&'a str> {
        /// About the width of a letter.
        const STEP: usize = 6;
        let evenly = |paragraph: &'a str| {
            let full = self.wrap(paragraph, width);
            if full.len() < 2 {
                return full;
            }
            let mean = full.iter().map(|line| self.width_of(line)).sum::<i32>() / full.len() as i32;
            let longest_word = breaks::words(paragraph).map(|word| self.width_of(word)).max();
            let narrower = (mean.max(longest_word.unwrap_or(0))..width).step_by(STEP);
            let mut tries = narrower.map(|width| self.wrap(paragraph, width));
            tries.find(|lines| lines.len() <= full.len()).unwrap_or(full)
        };
        text.split('\n').flat_map(evenly).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_font_covers_latin_1_and_stays_inside_its_line() {
        let latin_1 = || (' '..='~').chain('\u{a0}'..='ÿ');
        let fonts = [1, 2].into_iter().map(Font::builtin_at);
        for (font, character) in fonts.flat_map(|font| latin_1().map(move |it| (font, it))) {
            let Glyph { advance, pixels } = &font.glyphs[&character];
            let is_inside = |(x, y): &(i32, i32)| {
                (0..*advance).contains(x) && (0..font.line_height).contains(y)
            };
            assert!(pixels.iter().all(is_inside), "{character}");
            assert_eq!(pixels.is_empty(), character.is_whitespace(), "{character}");
        }
    }

    #[test]
    fn a_missing_glyph_is_drawn_as_the_replacement() {
        let font = Font::builtin();
        assert_eq!(font.ink("a漢"), font.ink("a\u{fffd}"));
        assert_eq!(font.ink(" -"), [(4, 7), (5, 7), (6, 7), (7, 7)]);
    }

    #[test]
    fn lines_break_at_spaces_and_inside_words_that_are_too_long() {
        let font =
            Font::from_cells(1, 1, "ABC".chars().map(|it| (it, vec![(0, 0)])), false).unwrap();
        assert_eq!(
            font.wrap("aa bb  c\n\nabcabcabcab c", 5),
            ["aa bb", "c", "", "abcab", "cabca", "b c"]
        );
        assert_eq!(font.wrap("ab", 0), ["a", "b"]);
        let width = font.width_of("ab…");
        assert_eq!(
            ["abc".into(), "abc".repeat(9)].map(|it| font.shorten(&it, width)),
            ["abc", "ab…"]
        );
    }

    #[test]
    fn a_psf_1_font_has_its_table_or_else_the_dos_characters() {
        let glyphs: Vec<u8> = (0..=255).collect();
        let plain = Font::read(&[&[0x36, 4, 0, 1], &glyphs[..]].concat()).unwrap();
        assert_eq!(plain.ink("é"), [(0, 0), (6, 0)]);
        let mapped = Font::read(
            &[&[0x36, 4, 2, 1], &glyphs[..], b"\xFF\xFF\xE9\0\xFE\xFFe\0\xFF\xFF"].concat(),
        )
        .unwrap();
        assert_eq!((mapped.ink("é"), mapped.glyphs.len()), (vec![(7, 0)], 1));
    }

    #[test]
    fn a_psf_font_has_the_dos_symbols_and_the_accented_letters_that_its_table_spells_out() {
        let plain = Font::read(&[&[0x36, 4, 0, 1][..], &(0..=255).collect::<Vec<_>>()].concat());
        assert_eq!(plain.unwrap().ink("↑"), [(3, 0), (4, 0)]);
        let second = |flags: u32, table: &[u8]| {
            let header = [0, 32, flags, 1, 1, 1, 8].map(u32::to_le_bytes).concat();
            let font = Font::read(&[psf::SIGNATURE_2, &header, &[0x80], table].concat()).unwrap();
            font.characters().collect::<String>()
        };
        assert_eq!(second(1, b"a\xFEe\xCC\x81\xFEq\xCC\x81\xFF"), "aé");
        assert_eq!(second(2, b"a\xFF"), "\0");
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn real_fonts_have_their_letter_a_and_survive_damage() {
        let folder =
            std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/fonts");
        let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
        assert_eq!(table.lines().count(), 4);
        let mut random = fastrand::Rng::with_seed(4);
        for row in table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>()) {
            let mut file = std::fs::read(folder.join(row[0])).unwrap();
            let font = Font::read(&file).unwrap();
            let ink = font.ink("A");
            let left = ink.iter().map(|&(x, _)| x).min().unwrap().min(0);
            let hex = |y| {
                format!(
                    "{:02x}",
                    ink.iter()
                        .filter(|it| it.1 == y)
                        .fold(0, |bits, it| bits | 0x80 >> (it.0 - left))
                )
            };
            assert!(
                (0..font.line_height).map(hex).collect::<String>().contains(row[8]),
                "{}",
                row[0]
            );
            assert!(font.glyphs.contains_key(&'é'), "{}", row[0]);
            for _ in 0..100 {
                let at = random.usize(..file.len().min(3000));
                file[at] = random.u8(..);
                assert!(Font::read(&file).map_or(true, |font| font.width_of("Any text") > 0));
            }
        }
    }
}
