//! Which characters a font draws itself.

use super::Font;

impl Font {
    /// The characters that have glyphs in this font, in the order of their codes.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.glyphs.keys().copied()
    }
}
