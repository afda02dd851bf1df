//! Renaming across source and walks.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use lsp_types::TextEdit;
use rheum_script::{Analysis, Location, Symbol, SymbolKind, is_name, quoted};
use serde_json::{Value, json};

use super::document::path_of;
use super::navigation::{kind_in_words, symbol_at, uses_in_walks};
use super::workspace::{Cursor, OpenGame, aseprite_costumes};
use crate::files::{self, composed};
use crate::loader::{has_translations, is_lua_definitions};
use crate::terminal::counted;
use crate::walk::outline::KEYWORDS;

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
    let costumes = aseprite_costumes(analysis.program());
    if symbol.kind == SymbolKind::Animation && !costumes.is_empty() {
        let built = game
            .built_with_tags_of(analysis.program())
            .context("save a game that builds first, so that its Aseprite tags are known")?;
        let has_tag = |costume| {
            built.media.costumes.get(costume).is_none_or(|it| it.repertoire().contains(name))
        };
        if let Some((_, file)) = costumes.into_iter().find(|it| has_tag(it.0)) {
            bail!("`{name}` is also a tag in {file}, which cannot be changed from here");
        }
    }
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

    let edits = analysis.renaming(symbol, &new, &declared(symbol, &new, &analysis))?;
    let mut changes = BTreeMap::<String, Vec<TextEdit>>::new();
    for (document, edits) in
        edits.into_iter().filter_map(|(file, it)| Some((game.document_of(file)?, it)))
    {
        let edits =
            edits.into_iter().map(|(bytes, text)| TextEdit::new(document.range(bytes), text));
        changes.entry(document.uri.to_string()).or_default().extend(edits);
    }
    for (place, is_doubtful) in in_walks {
        ensure!(
            !is_doubtful,
            "`{}` has several meanings, and at {}:{} it may have any of them; rename it by hand",
            symbol.name,
            files::name_of(&path_of(place.uri.as_str())?),
            place.range.start.line + 1
        );
        changes
            .entry(place.uri.to_string())
            .or_default()
            .push(TextEdit::new(place.range, new.clone()));
    }
    Ok((json!({ "changes": changes }), cost(symbol, game)))
}

/// What the declaration is to have in place of the old name.
fn declared(symbol: &Symbol, new: &str, analysis: &Analysis) -> String {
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
    label.map_or_else(|| new.into(), |label| format!("{new} {}", quoted(&label)))
}

/// Whether a name stands between the quotes of a text.
fn is_in_text(place: &Location, game: &OpenGame) -> bool {
    game.document_of(place.file).is_some_and(|it| {
        let before = &it.text[it.line_start(place.bytes.start)..place.bytes.start];
        before.replace("\\\"", "").matches('"').count() % 2 == 1
    })
}

fn cost(symbol: &Symbol, game: &OpenGame) -> Option<String> {
    let (name, kind) = (symbol.name.as_str(), kind_in_words(symbol.kind));
    let (mut costs, is_local) = (Vec::new(), symbol.kind == SymbolKind::Local);
    if !is_local && symbol.kind != SymbolKind::Constant {
        costs.push(format!("A save knows this {kind} by its name, so players' saves will forget what they hold of `{name}`."));
    }
    if symbol.kind == SymbolKind::State {
        costs.push("A text that shows the state will show its new name.".into());
    }
    if has_translations(&game.folder).unwrap_or(false) {
        let in_texts = symbol.references.iter().filter(|it| is_in_text(it, game)).count();
        if in_texts > 0 {
            costs.push(format!(
                "`{name}` stands between braces in {}, whose translations need the new name too; `rheum strings` marks them.",
                counted(in_texts, "text")
            ));
        }
        if matches!(
            symbol.kind,
            SymbolKind::Actor | SymbolKind::Object | SymbolKind::Room | SymbolKind::Verb
        ) {
            costs.push(format!("Translations whose context has `{name}` still show, but `rheum strings` will mark them as fuzzy."));
        }
    }
    let mentions = |text: &str| text.contains(name) || text.contains(&name.replace('-', "_"));
    let in_lua = game.documents.iter().filter(|(path, it)| {
        !is_local
            && files::extension_of(path) == "lua"
            && !is_lua_definitions(path)
            && mentions(&it.text)
    });
    let in_lua: Vec<_> = in_lua.map(|it| files::name_of(it.0)).collect();
    costs.extend(
        (!in_lua.is_empty())
            .then(|| format!("Lua is not changed: look for `{name}` in {}.", in_lua.join(", "))),
    );
    (!costs.is_empty()).then(|| costs.join(" "))
}
