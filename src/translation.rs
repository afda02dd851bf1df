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

pub(crate) use code::Code;
pub(crate) use context::{Context, Role, Setting};
pub(crate) use language::Language;
pub(crate) use merge::{Phrase, Tally, merge, new_catalogue};
pub(crate) use pattern::{Pattern, Piece};
pub(crate) use po::Catalogue;

/// Within a game's folder.
pub(crate) const FOLDER: &str = "languages";
pub(crate) const EXTENSION: &str = "po";

/// The shapes of the sentence line, whose words a language may put in another order.
pub(crate) const SENTENCES: [&str; 3] =
    ["{verb} {thing}", "{verb} {thing} {link}", "{verb} {thing} {link} {other}"];

/// Whether a file of a game serves only its translations, and so has no bearing on play.
pub(crate) fn owns(path: &str) -> bool {
    let extension = crate::files::extension_of(path.as_ref());
    std::path::Path::new(path).starts_with(FOLDER)
        && [EXTENSION, "pot", "mo", "bdf", "psf"].contains(&extension.as_str())
}

/// Whether a file of a game is one of its languages.
pub(crate) fn is_catalogue(path: &std::path::Path) -> bool {
    path.parent() == Some(FOLDER.as_ref())
        && crate::files::extension_of(path) == EXTENSION
        && !crate::files::name_of(path).starts_with('.')
}
