//! A game in other languages, from gettext PO files.
//!
//! ```text
//! source ─▶ Phrases ─▶ merge ─▶ languages/de.po ─▶ Language ─▶ the words that are drawn
//! ```
//!
//! The world holds only the author's own words. They are looked up as they are drawn, so neither
//! the story nor a save can depend on the language.

mod code;
mod context;
mod language;
mod merge;
mod pattern;
mod plural;
mod po;

pub use code::Code;
pub(crate) use context::Setting;
pub use context::{Context, Role};
pub use language::Language;
pub use merge::{Phrase, Tally, merge, new_catalogue};
pub use pattern::{Pattern, Piece};
pub use po::Catalogue;

/// The folder of translations, within a game's folder.
pub const FOLDER: &str = "languages";
/// The extension of a translation's file.
pub const EXTENSION: &str = "po";

/// The shapes of the sentence line, whose words a language may put in another order.
pub const SENTENCES: [&str; 3] =
    ["{verb} {thing}", "{verb} {thing} {link}", "{verb} {thing} {link} {other}"];

/// Whether a file of a game serves only its translations, and so has no bearing on play.
pub(crate) fn owns(path: &str) -> bool {
    let extension = crate::text::extension_of(path.as_ref());
    std::path::Path::new(path).starts_with(FOLDER)
        && [EXTENSION, "pot", "mo", "bdf", "psf"].contains(&extension.as_str())
}

/// Whether a file of a game is one of its languages.
pub fn is_catalogue(path: &std::path::Path) -> bool {
    path.parent() == Some(FOLDER.as_ref())
        && crate::text::extension_of(path) == EXTENSION
        && !crate::text::name_of(path).starts_with('.')
}
