//! What may be written at a place in half-written source.

mod code;
mod context;

use rheum_engine::game::{Game, Name, Program};
use rheum_engine::text;
use rheum_engine::world::commands::{Answer, Command, Kind};

use self::context::Context;
use crate::analysis::Analysis;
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
        return code::completions(&context, Analysis::of(sources).program(), built);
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
    keywords.chain(kinds.flat_map(|&(kind, _)| names(kind, analysis.program(), built))).collect()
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
mod tests {
    use super::*;

    const GAME: &str = r#"
variable coins
costume coat { sheet "a.png" cell 8,8; animation wave-left frame 1 }
costume fur { sheet "a.png" cell 8,8; animation purr frame 1 }
actor ann { costume coat }
actor cat { costume fur }
object lamp { states dark lit }
script greet who {}
room café {
  object door {
    states shut open
    verb open { HANDLER }
    PROPERTY
  }
}
DECLARATION"#;

    /// What is offered at the `|` in `typed`, which takes the `place` of that word in the game.
    fn offered(place: &str, typed: &str) -> Vec<String> {
        let mut text = GAME.replace(place, typed);
        for other in ["HANDLER", "PROPERTY", "DECLARATION"] {
            text = text.replace(other, "");
        }
        let text = text.replace('\n', "\r\n").replace('é', "e\u{301}");
        let mut sources = Sources::default();
        sources.add("game.rheum", text.replace('|', "").as_bytes()).unwrap();
        let word = |it| match it {
            Completion::Keyword(word) => word,
            Completion::Command(command) => command.name().into(),
            Completion::Name(name, _) | Completion::Variable(name) => name.to_string(),
            Completion::Path => "PATH".into(),
        };
        let all = completions(&sources, FileId::default(), text.find('|').unwrap(), None);
        all.into_iter().map(word).collect()
    }

    #[test]
    fn each_place_gets_its_own_words_first_and_none_that_are_wrong() {
        for (place, typed, first, wrong) in [
            ("HANDLER", "walk |", "ann cat", "door"),
            ("HANDLER", "walk ann |", "to", "cat"),
            ("HANDLER", "meanwhile walk ann to d|o", "ann cat door lamp", "café"),
            ("HANDLER", "change-room |", "café", "ann"),
            ("HANDLER", "state-of me is |", "shut open", "lit"),
            ("HANDLER", "if coins > 1 and state-of lamp is not |", "dark lit", "shut"),
            ("HANDLER", "case state-of lamp { when dark, |", "dark lit", "shut"),
            ("HANDLER", "do-animation cat |", "purr", "wave"),
            ("HANDLER", "do-animation ann |", "wave wave-left", "purr"),
            ("HANDLER", "if true { local gone }; local kept; say \"{|}\"", "kept me", "gone"),
            ("HANDLER", "|", "greet", "area"),
            ("PROPERTY", "costume |", "coat fur", "ann"),
            ("PROPERTY", "picture \"art/|", "PATH", "ann"),
            ("DECLARATION", "ro|", "game include room", "walk"),
            ("DECLARATION", "on |", "start load", "ann"),
            ("DECLARATION", "script s n { for each in [1] { log |", "each n coins", "me"),
        ] {
            let words = offered(place, typed);
            assert!(words.join(" ").starts_with(first), "{typed}: {words:?}");
            assert!(!words.contains(&wrong.into()), "{typed}: {words:?}");
        }
        assert!(offered("PROPERTY", "st|").contains(&"stand-at".into()));
        assert!(offered("HANDLER", "wa|").contains(&"wait-until".into()));
        for typed in ["say \"Hello |\"", "# walk |\n"] {
            assert_eq!(offered("HANDLER", typed), [""; 0]);
        }
    }

    #[test]
    fn no_offset_is_too_strange() {
        let mut sources = Sources::default();
        let text = "\u{FEFF}room e\u{301} {\r\n enter { say \"😀{(a\" ] }}} when # x\r";
        sources.add("game.rheum", text.as_bytes()).unwrap();
        let counts =
            (0..text.len() + 2).map(|at| completions(&sources, FileId::default(), at, None).len());
        assert!(counts.sum::<usize>() > 0);
    }
}
