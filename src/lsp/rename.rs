//! Renaming across source and walks. The edits are tried on a copy first, and refused if any name would
//! then mean something else.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use lsp_types::TextEdit;
use rheum_script::{Analysis, FileId, Symbol, SymbolKind, is_name};
use serde_json::{Value, json};

use super::navigation::{kind_in_words, symbol_at, uses_in_walks};
use super::workspace::{Cursor, OpenGame};
use crate::files::{self, composed};
use crate::walk::outline::KEYWORDS;
use crate::walk::quoted;

type Edits = BTreeMap<FileId, Vec<(Range<usize>, String)>>;

fn renamable<'a>(cursor: &Cursor, analysis: &'a Analysis) -> Result<&'a Symbol> {
    let symbol = symbol_at(cursor, analysis).context("there is no name here")?;
    let (name, game) = (&symbol.name, cursor.game);
    let is_written = |it: &rheum_script::Definition| {
        game.text_at(&it.name).is_some_and(|it| composed(it) == name.as_str())
    };
    ensure!(symbol.definitions.iter().any(is_written), "`{name}` is not declared in the source");
    let mut places = symbol.definitions.iter().map(|it| &it.name).chain(&symbol.references);
    ensure!(
        places.all(|it| game.document_of(it.file).is_some()),
        "`{name}` belongs to one of rheum's libraries"
    );
    Ok(symbol)
}

pub(super) fn prepare(cursor: &Cursor) -> Result<Value> {
    let analysis = cursor.game.analysis();
    let name = &renamable(cursor, &analysis)?.name;
    Ok(
        json!({ "range": cursor.document.range(cursor.document.word_at(cursor.offset)), "placeholder": name }),
    )
}

/// The edits, and what the author should know that they cost.
pub(super) fn to(cursor: &Cursor, new: &str) -> Result<(Value, Option<String>)> {
    let (game, analysis, new) = (cursor.game, cursor.game.analysis(), composed(new.trim()));
    let symbol = renamable(cursor, &analysis)?;
    ensure!(is_name(&new), "`{new}` cannot be a name");
    let is_step = symbol.kind == SymbolKind::Verb && KEYWORDS.contains(&new.as_str());
    let in_walks = uses_in_walks(symbol, game, &analysis);
    ensure!(
        !is_step || in_walks.is_empty(),
        "`{new}` is a step of a walk, and the walks use this verb"
    );

    let edits = edits_in_source(symbol, &new, game, &analysis);
    ensure_alike(&edits, &new, game, &analysis)?;
    let mut changes = BTreeMap::<String, Vec<TextEdit>>::new();
    for (document, edits) in
        edits.into_iter().filter_map(|(file, it)| Some((game.document_of(file)?, it)))
    {
        let edits =
            edits.into_iter().map(|(bytes, text)| TextEdit::new(document.range(bytes), text));
        changes.entry(document.uri.to_string()).or_default().extend(edits);
    }
    for place in in_walks {
        changes
            .entry(place.uri.to_string())
            .or_default()
            .push(TextEdit::new(place.range, new.clone()));
    }
    Ok((json!({ "changes": changes }), cost(symbol, game)))
}

fn edits_in_source(symbol: &Symbol, new: &str, game: &OpenGame, analysis: &Analysis) -> Edits {
    let program = analysis.program();
    // The name has served as the label, which players read and translators have worked on.
    let label = match symbol.kind {
        SymbolKind::Actor | SymbolKind::Object => program
            .things
            .get(&symbol.name)
            .filter(|it| it.label.is_none())
            .map(|_| program.label_of(&symbol.name).to_string()),
        SymbolKind::Room => program
            .rooms
            .get(&symbol.name)
            .filter(|it| it.label.is_none())
            .map(|_| program.label_of_room(&symbol.name)),
        _ => None,
    };
    let declared = label.map_or_else(|| new.into(), |label| format!("{new} {}", quoted(&label)));
    // A costume that a thing gives as a file has the thing's name.
    let is_own_costume = |it: &&Symbol| {
        it.definitions.iter().all(|it| game.text_at(&it.name).is_some_and(|it| it.starts_with('"')))
    };
    let is_thing = matches!(symbol.kind, SymbolKind::Actor | SymbolKind::Object);
    let costume = analysis
        .symbol_named(&[SymbolKind::Costume], &symbol.name)
        .filter(|it| is_thing && is_own_costume(it));

    let definitions = symbol.definitions.iter().map(|it| (&it.name, declared.clone()));
    let references =
        symbol.references.iter().chain(costume.into_iter().flat_map(|it| &it.references));
    let mut edits = Edits::new();
    for (place, text) in definitions.chain(references.map(|it| (it, new.to_owned()))) {
        edits.entry(place.file).or_default().push((place.bytes.clone(), text));
    }
    for in_file in edits.values_mut() {
        in_file.sort_by_key(|it| it.0.start);
        in_file.dedup_by_key(|it| it.0.start);
    }
    edits
}

/// Fails unless the edited source has as few errors, and each symbol in it as many definitions and uses.
fn ensure_alike(edits: &Edits, new: &str, game: &OpenGame, before: &Analysis) -> Result<()> {
    let mut sources = game.sources.clone();
    for (&file, edits) in edits {
        let mut text = game.document_of(file).context("a library cannot be changed")?.text.clone();
        for (bytes, new) in edits.iter().rev() {
            text.replace_range(bytes.clone(), new);
        }
        sources.replace(file, text.as_bytes())?;
    }
    let after = Analysis::of(&sources);
    let (known, errors) = (before.errors(), after.errors());
    if errors.len() > known.len() {
        let error = errors
            .iter()
            .find(|it| known.iter().all(|old| old.message != it.message))
            .unwrap_or(&errors[0]);
        anyhow::bail!(
            "that name would make an error at {}:{}: {}",
            error.place.file,
            error.place.line,
            error.message
        );
    }
    let shape = |it: &Analysis| -> Vec<_> {
        it.symbols().iter().map(|it| (it.kind, it.definitions.len(), it.references.len())).collect()
    };
    let [mut old, mut now] = [before, &after].map(shape);
    old.sort_unstable();
    now.sort_unstable();
    ensure!(old == now, "`{new}` is in use already, and would be taken for this");
    Ok(())
}

fn cost(symbol: &Symbol, game: &OpenGame) -> Option<String> {
    let (name, kind) = (symbol.name.as_str(), kind_in_words(symbol.kind));
    if symbol.kind == SymbolKind::Local {
        return None;
    }
    let mut costs = Vec::new();
    if symbol.kind != SymbolKind::Constant {
        costs.push(format!("A save knows this {kind} by its name, so players' saves will forget what they hold of `{name}`."));
    }
    let has_translations = files::find(&game.folder, "po").is_ok_and(|it| !it.is_empty());
    if has_translations
        && matches!(
            symbol.kind,
            SymbolKind::Actor | SymbolKind::Object | SymbolKind::Room | SymbolKind::Verb
        )
    {
        costs.push(
            "Translations still apply, and `rheum strings` will bring their contexts up to date."
                .into(),
        );
    }
    let mentions = |text: &str| text.contains(name) || text.contains(&name.replace('-', "_"));
    let in_lua = game
        .documents
        .iter()
        .filter(|(path, it)| files::extension_of(path) == "lua" && mentions(&it.text));
    let in_lua: Vec<_> = in_lua.map(|it| files::name_of(it.0)).collect();
    costs.extend(
        (!in_lua.is_empty())
            .then(|| format!("Lua is not changed: look for `{name}` in {}.", in_lua.join(", "))),
    );
    (!costs.is_empty()).then(|| costs.join(" "))
}
