//! From a name to its definitions and its uses, in source and in walks, and lists of names.

use std::ops::Range;
use std::path::Path;

use lsp_types::{Location, SymbolKind as Shown};
use rheum_script::{Analysis, Definition, Symbol, SymbolKind};
use serde_json::{Value, json};

use super::document::Document;
use super::workspace::{Cursor, OpenGame};
use crate::files::composed;
use crate::walk::is_walk;
use crate::walk::outline::{Role, expression_in, roles};

/// The bytes of each word in a line of a walk that stands for a symbol, and whether it might stand for
/// another.
fn names_in<'a>(line: &str, analysis: &'a Analysis) -> Vec<(Range<usize>, &'a Symbol, bool)> {
    use SymbolKind as S;
    let meaning = |(at, role): (Range<usize>, Role)| {
        let kinds: &[_] = match role {
            Role::Verb => &[S::Verb],
            Role::Thing => &[S::Actor, S::Object],
            Role::Script => &[S::Script],
            _ => &[],
        };
        let symbol = analysis.symbol_named(kinds, &composed(&line[at.clone()]).as_str().into())?;
        Some((at, symbol, false))
    };
    let mut names: Vec<_> = roles(line).into_iter().filter_map(meaning).collect();
    if let Some(Range { start, end }) = expression_in(line) {
        let within = analysis.names_in(&line[start..end]).into_iter();
        names.extend(within.map(|(at, symbol, is_doubtful)| {
            (start + at.start..start + at.end, symbol, is_doubtful)
        }));
    }
    names.sort_by_key(|it| it.0.start);
    names
}

pub(super) fn symbol_at<'a>(cursor: &Cursor, analysis: &'a Analysis) -> Option<&'a Symbol> {
    let Cursor { game, path, document, offset } = cursor;
    if !is_walk(path) {
        return analysis.symbol_at(game.id_of(path)?, *offset);
    }
    let own = game.walks().find(|it| it.uri == document.uri)?;
    let (start, line) = own.lines().take_while(|it| it.0 <= *offset).last()?;
    names_in(line, analysis)
        .into_iter()
        .find(|(at, ..)| (at.start..=at.end).contains(&(offset - start)))
        .map(|it| it.1)
}

/// Each use, and whether it might stand for another symbol.
pub(super) fn uses_in_walks(
    symbol: &Symbol,
    game: &OpenGame,
    analysis: &Analysis,
) -> Vec<(Location, bool)> {
    let mut uses = Vec::new();
    for walk in game.walks() {
        for (start, line) in walk.lines().filter(|it| composed(it.1).contains(symbol.name.as_str()))
        {
            let own = names_in(line, analysis).into_iter().filter(|it| std::ptr::eq(it.1, symbol));
            uses.extend(own.map(|(at, _, is_doubtful)| {
                (walk.location(start + at.start..start + at.end), is_doubtful)
            }));
        }
    }
    uses
}

pub(super) fn definitions(cursor: &Cursor) -> Vec<Location> {
    let analysis = cursor.game.analysis();
    let all = symbol_at(cursor, &analysis).into_iter().flat_map(|it| &it.definitions);
    all.filter_map(|it| cursor.game.locate(&it.name)).collect()
}

pub(super) fn references(cursor: &Cursor, with_definitions: bool) -> Vec<Location> {
    let (game, analysis) = (cursor.game, cursor.game.analysis());
    let Some(symbol) = symbol_at(cursor, &analysis) else { return Vec::new() };
    let defined = symbol.definitions.iter().map(|it| &it.name).filter(|_| with_definitions);
    let in_source = defined.chain(&symbol.references).filter_map(|it| game.locate(it));
    in_source.chain(uses_in_walks(symbol, game, &analysis).into_iter().map(|it| it.0)).collect()
}

pub(super) fn kind_in_words(kind: SymbolKind) -> String {
    format!("{kind:?}").to_lowercase()
}

fn shown_kind(kind: SymbolKind) -> Shown {
    match kind {
        SymbolKind::Local | SymbolKind::Variable => Shown::VARIABLE,
        SymbolKind::Constant => Shown::CONSTANT,
        SymbolKind::Actor | SymbolKind::Object => Shown::OBJECT,
        SymbolKind::Room => Shown::NAMESPACE,
        SymbolKind::Script | SymbolKind::Verb => Shown::FUNCTION,
        SymbolKind::State | SymbolKind::Animation => Shown::ENUM_MEMBER,
        SymbolKind::Sound | SymbolKind::Film | SymbolKind::Costume | SymbolKind::Font => {
            Shown::FILE
        }
        _ => Shown::PROPERTY,
    }
}

fn declared<'a>(analysis: &'a Analysis) -> impl Iterator<Item = (&'a Symbol, &'a Definition)> {
    let named = analysis.symbols().iter().filter(|it| it.kind != SymbolKind::Local);
    named.flat_map(|symbol| symbol.definitions.iter().map(move |it| (symbol, it)))
}

/// A file's declarations, each with those inside it.
pub(super) fn outline(game: &OpenGame, path: &Path) -> Vec<Value> {
    fn nested(all: &[(&Symbol, &Definition)], document: &Document) -> Vec<Value> {
        let (mut rest, mut nodes) = (all, Vec::new());
        while let [(symbol, Definition { name, whole }), later @ ..] = rest {
            let is_inside = |it: &&(_, &Definition)| {
                it.1.whole != *whole && it.1.whole.bytes.end <= whole.bytes.end
            };
            let inside;
            (inside, rest) = later.split_at(later.iter().take_while(is_inside).count());
            nodes.push(json!({
                "name": symbol.name,
                "detail": kind_in_words(symbol.kind),
                "kind": shown_kind(symbol.kind),
                "range": document.range(whole.bytes.clone()),
                "selectionRange": document.range(name.bytes.clone()),
                "children": nested(inside, document),
            }));
        }
        nodes
    }
    let (analysis, file) = (game.analysis(), game.id_of(path));
    let mut own: Vec<_> = declared(&analysis).filter(|it| Some(it.1.name.file) == file).collect();
    own.sort_by_key(|it| it.1.whole.bytes.start);
    game.document(path).map(|document| nested(&own, document)).unwrap_or_default()
}

pub(super) fn search(game: &OpenGame, query: &str) -> Vec<Value> {
    let (analysis, query) = (game.analysis(), composed(query).to_lowercase());
    let found = declared(&analysis).filter(|it| it.0.name.as_str().to_lowercase().contains(&query));
    let entry = |(symbol, definition): (&Symbol, &Definition)| {
        Some(
            json!({ "name": symbol.name, "kind": shown_kind(symbol.kind), "location": game.locate(&definition.name)? }),
        )
    };
    found.filter_map(entry).collect()
}
