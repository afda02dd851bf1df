//! Bytes and constants as source code, for C and for NASM.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use rheum_video::{CgaColours, ColourControl, Screen, Setting};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The first line of every listing has this, by which it is told from code that somebody wrote.
const CREDIT: &str = "Written by rheum";
const MAX_BYTES_A_LINE: usize = 16;
/// A label may be 64 KB long, and a name in NASM only 4 KB.
const MAX_WORD_LENGTH: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// C89, which DOS's compilers take.
    C,
    Nasm,
}

/// The source code of one asset. Every name in it starts with the asset's.
pub struct Listing {
    language: Language,
    name: String,
    code: String,
    /// The words that [`Self::unique_word`] has given.
    words: BTreeSet<String>,
}

impl Listing {
    /// A listing that is named after the file `output`. `subject` goes in its first comment, and
    /// so must not be a user's text.
    pub fn new(language: Language, output: &Path, subject: &str) -> Self {
        let mut name = word_of(&output.file_stem().unwrap_or_default().to_string_lossy());
        if !name.starts_with(|it: char| it.is_ascii_alphabetic()) {
            name.insert_str(0, "art_");
        }
        let name = name.trim_end_matches('_').to_owned();
        let mut listing = Self { language, name, code: String::new(), words: BTreeSet::new() };
        listing.comment(&format!("{CREDIT}: {subject}. Edits are lost when it is written again."));
        let guard = listing.name.to_uppercase();
        listing.line(&match language {
            Language::C => format!("#ifndef {guard}_RHEUM_H\n#define {guard}_RHEUM_H\n"),
            Language::Nasm => format!("%ifndef {guard}_RHEUM_INC\n%define {guard}_RHEUM_INC\n"),
        });
        listing
    }

    /// Whether a file that starts with these bytes is a listing.
    pub fn recognises(start: &[u8]) -> bool {
        let text = encoding_rs::UTF_8.decode(start).0;
        text.trim_start_matches(['/', '*', ';', ' ']).starts_with(CREDIT)
    }

    fn line(&mut self, text: &str) {
        self.code.push_str(text);
        self.code.push('\n');
    }

    fn comment(&mut self, text: &str) {
        self.line(&match self.language {
            Language::C => format!("/* {text} */"),
            Language::Nasm => format!("; {text}"),
        });
    }

    /// A part of a name for a user's `label`, unlike any that was made for another.
    pub fn unique_word(&mut self, label: &str) -> String {
        let plain = word_of(label);
        // The count of words so far is tried as a suffix, so many equal labels take no longer.
        let numbered = (self.words.len() + 1..).map(|number| format!("{plain}_{number}"));
        let mut choices = [plain.clone()].into_iter().chain(numbered);
        choices.find(|word| self.words.insert(word.clone())).unwrap_or(plain)
    }

    pub fn constant(&mut self, word: &str, value: usize) {
        let name = format!("{}_{word}", self.name).to_uppercase();
        self.line(&match self.language {
            Language::C => format!("#define {name} {value}"),
            Language::Nasm => format!("{name} equ {value}"),
        });
    }

    /// An array of bytes, with a line for each `row_bytes` of them if that is not too long.
    pub fn array(&mut self, word: &str, remark: &str, bytes: &[u8], row_bytes: usize) {
        let name = format!("{}_{word}", self.name);
        self.line("");
        self.comment(remark);
        let (start, indent, end) = match self.language {
            Language::C => {
                (format!("static const unsigned char {name}[{}] = {{", bytes.len()), "    ", ",")
            }
            Language::Nasm => (format!("{name}:"), "    db ", ""),
        };
        self.line(&start);
        for line in bytes.chunks(row_bytes).flat_map(|row| row.chunks(MAX_BYTES_A_LINE)) {
            for (at, byte) in line.iter().enumerate() {
                _ = write!(self.code, "{}0x{byte:02x}", if at == 0 { indent } else { "," });
            }
            self.line(end);
        }
        if self.language == Language::C {
            self.line("};");
        }
    }

    /// What a program needs in order to give the card the colours of `screen`.
    pub fn colours(&mut self, screen: &Screen) -> anyhow::Result<()> {
        let mode = screen.mode();
        if mode.settings.contains(&Setting::Palette)
            && let Some(colours) = CgaColours::showing(&screen.dot_colours()?)
        {
            let (mode, select) = colours.registers();
            self.line("");
            self.comment(&format!(
                "Palette {} on {}, for ports 3D8 and 3D9.",
                colours.palette, colours.background
            ));
            self.constant("mode_control", mode.bits().into());
            self.constant("colour_select", select.bits().into());
        }
        if let Some(levels) = screen.dump_dac() {
            self.array("palette", "Red, green and blue of each colour, from 0 to 63.", &levels, 12);
        }
        if mode.colour_control == ColourControl::SixBitRegisters
            && let Some(registers) = screen.card().palette_registers()
        {
            self.array("registers", "The same colours, as palette registers.", &registers, 16);
        }
        Ok(())
    }

    pub fn finish(mut self) -> String {
        self.line(if self.language == Language::C { "\n#endif" } else { "\n%endif" });
        self.code
    }
}

/// `label` in small ASCII letters, digits and single underscores. Accents are dropped, and a letter
/// of another alphabet becomes its code point.
fn word_of(label: &str) -> String {
    let mut word = String::new();
    for letter in label.nfkd().filter(|&it| !is_combining_mark(it)) {
        if letter.is_ascii_alphanumeric() {
            word.push(letter.to_ascii_lowercase());
        } else if letter.is_alphanumeric() {
            _ = write!(word, "u{:x}", u32::from(letter));
        } else if !word.is_empty() && !word.ends_with('_') {
            word.push('_');
        }
    }
    word.truncate(MAX_WORD_LENGTH);
    if word.is_empty() { "unnamed".into() } else { word.trim_end_matches('_').into() }
}

/// A screen's video memory, laid out as in a dump, with its size and colours.
pub fn screen_listing(
    screen: &Screen,
    language: Language,
    output: &Path,
) -> anyhow::Result<String> {
    let (mode, memory) = (screen.mode(), screen.dump());
    let layout = mode.layout;
    let mut listing = Listing::new(language, output, &format!("a screen for {}", mode.name));
    listing.constant("width", layout.width);
    listing.constant("height", layout.height);
    listing.constant("segment", layout.segment.into());
    listing.constant("planes", layout.planes());
    listing.constant("plane_bytes", layout.plane_bytes());
    listing.colours(screen)?;
    if layout.planes() == 1 {
        listing.array("data", "The video memory.", &memory, MAX_BYTES_A_LINE);
    } else {
        // A compiler for DOS takes no array of over 64 KB, so each plane has its own.
        for (plane, bytes) in memory.chunks(layout.plane_bytes()).enumerate() {
            let remark = format!("Plane {plane} of the video memory.");
            listing.array(&format!("plane{plane}"), &remark, bytes, MAX_BYTES_A_LINE);
        }
    }
    Ok(listing.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_become_words_that_differ() {
        let mut listing = Listing::new(Language::C, "a.h".as_ref(), "a test");
        let labels = ["Walk Left", "walk-left", "walk left 2", "*/\n#error x", "", "Éte\u{301}"];
        assert_eq!(
            labels.map(|label| listing.unique_word(label)),
            ["walk_left", "walk_left_2", "walk_left_2_3", "error_x", "unnamed", "ete"]
        );
    }
}
