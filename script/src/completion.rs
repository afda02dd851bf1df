//! What may be written at a place in half-written source.

mod code;
mod context;

use rheum_engine::game::{Game, Name, Program};
use rheum_engine::text;
use rheum_engine::world::commands::{Answer, Command, Kind};

use self::context::Context;
use crate::analysis::Analysis;
use crate::declare::NamedValue;
use crate::source::{FileId, Sources};

/// A word that no game has, at which the compiler says what it would have taken.
const PROBE: &str = "zq9zq9zq9zq9zq9zq9";

/// One thing that may be written.
#[derive(Clone)]
pub enum Completion {
    /// A word of the language.
    Keyword(String),
    /// A command, whose linking words may be written with it.
    Command(&'static Command),
    /// A name of the kind that is wanted here.
    Name(Name, Kind),
    /// A local, a variable or a constant.
    Variable(Name),
    /// The path of any of the game's files, between quotes.
    Path,
}

/// What may be written at an offset in a file's saved bytes, the most fitting first. A game that was
/// `built` earlier adds what only the media and the Lua declare.
pub fn completions(
    sources: &Sources,
    file: FileId,
    offset: usize,
    built: Option<&Game>,
) -> Vec<Completion> {
    let source = sources.file(file);
    let before = source.saved_bytes().get(..offset).and_then(|it| text::text_of(it).ok());
    let Some(context) = before.and_then(|it| Context::at(&source.text, file, it.len())) else {
        return Vec::new();
    };
    if context.is_in_text {
        return Vec::from_iter(context.may_name_file().then_some(Completion::Path));
    }
    if context.is_code() {
        return code::completions(&context, &Analysis::of(sources).declared, built);
    }

    let (mut probed, start) = (sources.clone(), context.word.start);
    let text = [&source.text[..start], PROBE, &source.text[context.word.end..]].concat();
    if probed.replace(file, text.as_bytes()).is_err() {
        return Vec::new();
    }
    let analysis = Analysis::of(&probed);
    let is_here = |span: crate::span::Span| span.file == file && span.start == start;
    let errors = analysis.diagnostics.iter().filter(|error| is_here(error.span));
    let keywords = errors.flat_map(|error| &error.allowed).cloned().map(Completion::Keyword);
    let kinds = analysis.declared.references.iter().filter(|it| is_here(it.1.span));
    let named = kinds.flat_map(|&(kind, _)| names(kind, analysis.program(), built));
    let takes_class = match &context.line[..] {
        [first, ..] if first.is("class") => true,
        [first, .., before, link] => {
            first.is("verb") && before.as_word().is_some() && !link.is(",")
        }
        _ => false,
    };
    let is_class = |it: &&NamedValue| {
        takes_class && it.is_constant && it.value.is_none() && it.word.as_str() != PROBE
    };
    let classes = analysis.declared.values.values().filter(is_class);
    keywords
        .chain(named)
        .chain(classes.map(|it| Completion::Variable(it.word.name.clone())))
        .collect()
}

/// Whether a word is the query that gives a thing's state.
pub fn is_state_query(word: &str) -> bool {
    Command::named(word).any(|it| it.answer() == Some(Answer::StateOf))
}

fn names(kind: Kind, program: &Program, built: Option<&Game>) -> Vec<Completion> {
    let with_lua = built.map(|it| &it.program).filter(|it| it.lua.is_some());
    let mut names = kind.names(program);
    names.extend(with_lua.into_iter().flat_map(|it| kind.names(it)));
    names.sort();
    names.dedup();
    names.into_iter().map(|name| Completion::Name(name, kind)).collect()
}

#[cfg(test)]
mod tests;
