//! Which characters a font draws itself.

use super::Font;

impl Font {
    /// In the order of their codes.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.glyphs.keys().copied()
    }
}
