//! The language of rheum's adventure games: its parser, its compiler and its analyses.
//!
//! Source comes in as bytes, so this crate reads no file itself. Put a game's files in [`Sources`],
//! and then:
//!
//! - [`Analysis`] gives syntax trees, symbols and errors. It never fails, and needs no media.
//! - [`compile`] makes a game that the engine can play, and [`patch`] lays new code over one.
//! - [`phrases`], [`dependencies`] and [`Outline`] serve translators, the solver and the checker.
//! - [`SourceEditor`] changes properties in the author's files, and leaves all else as written.
//! - [`completions`] and [`format()`] serve editors.
//! - [`compile_line`] compiles what is typed at a console, and [`lua`] has the same for Lua.
//!
//! ```
//! use rheum_script::{Analysis, Sources, SymbolKind, compile};
//!
//! let text = "variable coins is 3\r\non start { coins += 1; log cions }\r\n";
//! let mut sources = Sources::default();
//! sources.add("game.rheum", text.as_bytes())?;
//! let file = sources.id_of("game.rheum").unwrap();
//!
//! let analysis = Analysis::of(&sources);
//! let error = &analysis.errors()[0];
//! assert_eq!(&text[error.location.bytes.clone()], "cions");
//! assert_eq!(error.suggestion.as_deref(), Some("coins"));
//!
//! let coins = analysis.symbol_at(file, text.find("coins +=").unwrap()).unwrap();
//! assert_eq!(coins.kind, SymbolKind::Variable);
//! assert_eq!(&text[coins.definitions[0].whole.bytes.clone()], "variable coins is 3");
//!
//! sources.replace(file, text.replace("cions", "coins").as_bytes())?;
//! let game = compile(&sources, rheum_engine::game::Files::default(), "Coins")?;
//! assert_eq!(game.program.title, "Coins");
//! # Ok::<(), anyhow::Error>(())
//! ```

// Each module imports only from those above it, and a test holds them to that. The blank lines keep
// the formatter from sorting them.
mod offsets;
mod span;

mod diagnostic;
mod lexer;
mod syntax;

mod hidden;

mod parser;
mod source;

mod declare;
mod disassemble;
mod report;

mod compile;

mod analysis;
pub mod lua;

mod build;
mod completion;
mod editing;
mod format;
mod outline;
mod patch;

mod line;

pub use analysis::dependencies::{Cone, Dependencies, Doubt, Line, PlaceTest, Precision};
pub use analysis::strings::{lua_phrases, phrases};
pub use analysis::{Analysis, Definition, Node, NodeKind, Symbol, SymbolKind, dependencies};
pub use build::{compile, compile_bundle, compile_draft};
pub use compile::Extension;
pub use completion::{Completion, completions, is_state_query};
pub use diagnostic::nearest;
pub use disassemble::disassemble;
pub use editing::{
    Answer, Declaration, EditedFile, Property, Replacements, SourceEdit, SourceEditor, quoted,
};
pub use format::format;
pub use line::{
    Entered, compile_expression, compile_expression_with, compile_line, is_name, is_unfinished,
    vocabulary,
};
pub use outline::{Item, Outline};
pub use patch::patch;
pub use report::{SourceError, SourceErrors, in_brief};
pub use source::{EXTENSION, Location, Place, Sources, ensure_source_size, is_source};
pub use span::FileId;

#[cfg(test)]
mod grammar;
#[cfg(test)]
mod tests;
