//! The one analysis of a game's source, which the compiler and every tool start from.

pub(crate) mod dependencies;
mod nodes;
pub(crate) mod strings;
mod symbols;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use rheum_engine::game::lua::tokens::{Token, tokens};
use rheum_engine::game::program::FrameSource;
use rheum_engine::game::{AUTOMATIC, Game, Name, Program};
use strum::VariantArray;

use self::dependencies::Dependencies;
pub use self::nodes::{Node, NodeKind};
use self::symbols::SymbolTable;
pub use self::symbols::{Definition, Symbol, SymbolKind};
use crate::compile;
use crate::declare::{self, Declared, animation_names};
use crate::diagnostic::{Diagnostic, in_order};
use crate::hidden::Hidden;
use crate::parser::parse_expression;
use crate::report::SourceError;
use crate::source::{FileId, LUA_SYSTEM_FILE, Library, Sources};

/// What can be told of a game from its source alone: syntax trees, symbols and errors.
///
/// Making one never fails, loads no media and runs no Lua. A mistake costs the line or the
/// declaration that it is in, and the rest is still analysed. The trees stay with the [`Sources`],
/// so an analysis after [`Sources::replace`] parses only the file that has changed.
pub struct Analysis<'a> {
    pub(crate) sources: &'a Sources,
    files: Vec<FileId>,
    pub(crate) declared: Declared<'a>,
    /// The errors of syntax and of declarations. Those in code are found by compiling it.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The animations of all costumes, if the caller knows them.
    animations: Option<BTreeSet<Name>>,
    symbols: OnceLock<SymbolTable>,
}

impl<'a> Analysis<'a> {
    /// Analyses the game's own files and the libraries that they include.
    pub fn of(sources: &'a Sources) -> Self {
        let mut files: Vec<_> = sources.ids().collect();
        let own: Vec<_> = files.iter().map(|&file| sources.tree(file)).collect();
        let mut diagnostics = Vec::new();
        let libraries = declare::libraries_for(&own, &mut diagnostics);
        let has_bad_include = !diagnostics.is_empty();
        diagnostics.extend(own.iter().flat_map(|tree| &tree.errors).cloned());
        files.extend(libraries.iter().map(|library| library.file()));

        let libraries: Vec<_> = libraries.iter().map(|it| sources.tree(it.file())).collect();
        let mut declared = declare::declare(&own, &libraries, sources, &mut diagnostics);
        if has_bad_include {
            let all = Library::VARIANTS.iter().flat_map(|it| &sources.tree(it.file()).entries);
            declared.doubtful_names.extend(all.filter_map(|entry| Some(entry.name()?.name)));
        }
        Self { sources, files, declared, diagnostics, animations: None, symbols: OnceLock::new() }
    }

    /// Supplies the names of all animations, such as [`Program::animations`] from the last build.
    ///
    /// Without them, in a game with Aseprite costumes, any name that stands where an animation
    /// could may be a tag in one of those files, and so is not reported as unknown.
    #[must_use]
    pub fn with_animations(self, animations: BTreeSet<Name>) -> Self {
        Self { animations: Some(animations), ..self }
    }

    /// The files that were analysed: the game's own, and then its libraries.
    pub fn files(&self) -> &[FileId] {
        &self.files
    }

    /// The declarations of one of the [`files`](Self::files), each with all that is inside it.
    pub fn tree(&self, file: FileId) -> Vec<Node> {
        nodes::of(self.sources.tree(file), self.sources)
    }

    /// The errors that a build would give, in the order of the source, apart from those that only
    /// the media or running the Lua would show.
    pub fn errors(&self) -> Vec<SourceError> {
        in_order(self.all_diagnostics()).map(|it| SourceError::new(it, self.sources)).collect()
    }

    /// Every name that the source defines or refers to.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbol_table().symbols
    }

    /// The symbol whose name is written at an offset in a file's saved bytes, or ends there.
    pub fn symbol_at(&self, file: FileId, offset: usize) -> Option<&Symbol> {
        self.symbol_table().at(file, offset)
    }

    /// The symbol of that name which has the first of these kinds. No local is found.
    pub fn symbol_named(&self, kinds: &[SymbolKind], name: &Name) -> Option<&Symbol> {
        self.symbol_table().named(kinds, name)
    }

    /// What the names in an expression from outside the source, such as a walk's, stand for. Each comes
    /// with its bytes, and whether it might stand for something else.
    pub fn names_in(&self, expression: &str) -> Vec<(Range<usize>, &Symbol, bool)> {
        let mut sources = Sources::default();
        let (is_text, file) = (sources.add("", expression.as_bytes()).is_ok(), FileId::default());
        let parsed = is_text.then(|| {
            parse_expression(&sources.file(file).text, file, Hidden::by_program(self.program()))
        });
        let names = parsed
            .into_iter()
            .flatten()
            .flat_map(|it| self.symbol_table().names_in(&it, file, &sources));
        names.map(|(place, symbol, is_doubtful)| (place.bytes, symbol, is_doubtful)).collect()
    }

    /// The declarations, with no code, and nothing that Lua or the media would add.
    pub fn program(&self) -> &Program {
        &self.declared.program
    }

    fn symbol_table(&self) -> &SymbolTable {
        self.symbols.get_or_init(|| SymbolTable::of(&self.declared, self.sources))
    }

    /// Checks the code by compiling a copy of it, so that the errors are the compiler's own.
    pub(crate) fn all_diagnostics(&self) -> Vec<Diagnostic> {
        let (mut declared, mut errors) = (self.declared.clone(), self.diagnostics.clone());
        declared.doubtful_names.extend(names_in_lua(self.sources));
        let program = &mut declared.program;
        let knows_animations = self.animations.is_some() || !has_animations_in_files(program);
        let written = program.costumes.values().flat_map(|costume| costume.animations.keys());
        let known = self.animations.iter().flatten().cloned();
        let automatic = AUTOMATIC.map(Name::from);
        program.animations =
            written.flat_map(animation_names).chain(known).chain(automatic).collect();
        compile::compile(&mut declared, self.sources, knows_animations, &mut errors);
        errors
    }
}

/// What bears on the puzzles of a game that was compiled from `sources`. `None` if they have no
/// file in rheum's own language, as a built game has not.
pub fn dependencies(game: &Game, sources: &Sources) -> Option<Dependencies> {
    sources.ids().next()?;
    let mut declared = Analysis::of(sources).declared;
    declared.program = game.program.clone();
    Some(Dependencies::of(&declared, sources, game))
}

fn has_animations_in_files(program: &Program) -> bool {
    program.costumes.values().any(|it| matches!(it.frames, Some(FrameSource::Aseprite(_))))
}

/// The names that the game's Lua may declare when it runs: its words and its texts.
fn names_in_lua(sources: &Sources) -> impl Iterator<Item = Name> {
    let has_lua = sources.id_of(LUA_SYSTEM_FILE).is_some();
    let files = sources.files.iter().filter(move |file| has_lua && file.is_lua());
    let words = files.flat_map(|file| tokens(&file.text)).filter_map(|(_, token)| match token {
        Token::Word(word) => Some(word.to_owned()),
        Token::Text(text) => Some(text.value()),
        _ => None,
    });
    words.flat_map(|word| [word.replace('_', "-").as_str().into(), word.as_str().into()])
}

#[cfg(test)]
mod tests;
