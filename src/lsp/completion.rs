//! What may be typed at the cursor, in source or in a walk.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionTextEdit, Documentation, InsertTextFormat,
    TextEdit,
};
use rheum_engine::world::commands::{Command, Kind};
use rheum_script::{
    Completion, Node, NodeKind, SymbolKind, completions, is_source, is_state_query,
};

use super::Client;
use super::workspace::{Cursor, OpenGame};
use crate::golden::is_in_snapshots;
use crate::walk::is_walk;
use crate::walk::outline::{KEYWORDS, Role, role_at_end};
use crate::{Plugs, files, loader};

/// What is offered, and the part of the text that it replaces.
type Offers = (Vec<CompletionItem>, Range<usize>);

fn item(label: &str, kind: CompletionItemKind, detail: Option<&str>) -> CompletionItem {
    CompletionItem {
        label: label.into(),
        kind: Some(kind),
        detail: detail.map(String::from),
        ..CompletionItem::default()
    }
}

pub(super) fn at(cursor: &Cursor, client: Client, plugs: &Plugs) -> Vec<CompletionItem> {
    let (mut items, replaced) =
        if is_walk(&cursor.path) { in_walk(cursor, plugs) } else { in_source(cursor, client) };
    let (range, mut seen) = (cursor.document.range(replaced), BTreeSet::new());
    items.retain(|it| seen.insert((it.label.clone(), it.insert_text.clone())));
    for (rank, item) in items.iter_mut().enumerate() {
        let text = item.insert_text.take().unwrap_or_else(|| item.label.clone());
        item.text_edit = Some(CompletionTextEdit::Edit(TextEdit::new(range, text)));
        item.sort_text = Some(format!("{rank:06}"));
    }
    items
}

fn typed_word(Cursor { document, offset, .. }: &Cursor) -> Range<usize> {
    document.word_at(*offset).start..*offset
}

/// From the last quote on the line, if one is open.
fn typed_text(Cursor { document, offset, .. }: &Cursor) -> Option<Range<usize>> {
    let start = document.line_start(*offset);
    let before =
        Some(&document.text[start..*offset]).filter(|it| it.matches('"').count() % 2 == 1)?;
    Some(start + before.rfind('"')? + 1..*offset)
}

fn in_source(cursor: &Cursor, client: Client) -> Offers {
    let Cursor { game, path, offset, .. } = cursor;
    let built = game.built.as_ref().map(|it| &*it.0);
    let found = game.id_of(path).map(|file| completions(&game.sources, file, *offset, built));
    let mut items = Vec::new();
    for completion in found.unwrap_or_default() {
        items.push(match completion {
            Completion::Keyword(word) => item(&word, CompletionItemKind::KEYWORD, None),
            Completion::Command(command) => of_command(command, client),
            Completion::Name(name, kind) => {
                item(name.as_str(), CompletionItemKind::VALUE, Some(kind.in_words()))
            }
            Completion::Variable(name) => item(name.as_str(), CompletionItemKind::VARIABLE, None),
            Completion::Path => {
                return (paths(&game.folder), typed_text(cursor).unwrap_or(*offset..*offset));
            }
        });
    }
    (items, typed_word(cursor))
}

/// As a snippet, a command comes with its linking words and a stop for each value that it needs.
fn of_command(command: &Command, client: Client) -> CompletionItem {
    let mut item = item(command.name(), CompletionItemKind::FUNCTION, Some(command.syntax));
    item.documentation = Some(Documentation::String(command.summary.into()));
    if client.has_snippets {
        let mut words = vec![command.name().to_owned()];
        for (parameter, stop) in command.parameters().filter(|it| !it.is_optional).zip(1..) {
            words.extend(parameter.word.map(String::from));
            let quote = if parameter.kind == Kind::Text { "\"" } else { "" };
            words.push(format!("{quote}${stop}{quote}"));
        }
        (item.insert_text, item.insert_text_format) =
            (Some(words.join(" ")), Some(InsertTextFormat::SNIPPET));
    }
    item
}

fn paths(folder: &Path) -> Vec<CompletionItem> {
    let all = files::all_within(folder).unwrap_or_default();
    let assets = all.iter().filter(|it| it.is_file() && !is_source(it) && !is_walk(it));
    let names = assets.filter_map(|path| loader::path_within(folder, path).ok());
    names
        .filter(|it| !is_in_snapshots(it))
        .map(|it| item(&it, CompletionItemKind::FILE, None))
        .collect()
}

fn in_walk(cursor: &Cursor, plugs: &Plugs) -> Offers {
    let Cursor { game, path, document, offset } = cursor;
    let role = role_at_end(&document.text[document.line_start(*offset)..*offset]);
    let analysis = game.analysis();
    let with_lua = game.built.as_ref().map(|it| &it.0.program).filter(|it| it.lua.is_some());
    let program = with_lua.unwrap_or(analysis.program());
    let named = |kind: Kind| -> Vec<_> {
        let names = kind.names(program);
        names
            .iter()
            .map(|it| item(it.as_str(), CompletionItemKind::VALUE, Some(kind.in_words())))
            .collect()
    };
    let plain = |word: &str| item(word, CompletionItemKind::KEYWORD, None);
    let before = &document.text[document.line_start(*offset)..typed_word(cursor).start];
    let compared = match before.split_whitespace().filter(|it| *it != "not").collect::<Vec<_>>()[..]
    {
        [.., query, thing, "is"] if is_state_query(query) => program.things.get(thing),
        _ => None,
    };
    let items = match role {
        Role::Value if compared.is_some() => {
            compared.iter().flat_map(|it| &it.states).map(|it| plain(it.as_str())).collect()
        }
        Role::Step => {
            named(Kind::Verb).into_iter().chain(KEYWORDS.iter().map(|it| plain(it))).collect()
        }
        Role::Verb => named(Kind::Verb),
        Role::Thing => named(Kind::Thing),
        Role::Script => named(Kind::Script),
        Role::Value => {
            let queries =
                Command::all().filter(|it| it.is_query() && !it.is_internal()).map(Command::name);
            let declared = analysis.symbols().iter().filter(|it| it.kind == SymbolKind::Variable);
            let variables: BTreeSet<_> =
                declared.map(|it| &it.name).chain(program.variables.keys()).collect();
            variables
                .into_iter()
                .map(|it| plain(it.as_str()))
                .chain(queries.chain(["said"]).map(plain))
                .chain([Kind::Thing, Kind::Room, Kind::State].into_iter().flat_map(named))
                .collect()
        }
        Role::Mode => plugs.backends().iter().map(|it| plain(it.mode().name)).collect(),
        Role::Device => plugs.devices().iter().map(|it| plain(it.name())).collect(),
        Role::Path => {
            return (
                paths(path.parent().unwrap_or(path)),
                typed_text(cursor).unwrap_or_else(|| typed_word(cursor)),
            );
        }
        Role::Choice => {
            let mut texts = Vec::new();
            for &file in analysis.files() {
                add_choices(&analysis.tree(file), game, &mut texts);
            }
            let open = typed_text(cursor);
            let label = |text: &str| {
                if open.is_some() { text[1..text.len() - 1].to_owned() } else { text.into() }
            };
            let items = texts
                .into_iter()
                .map(|it| item(&label(it), CompletionItemKind::TEXT, None))
                .collect();
            return (items, open.unwrap_or_else(|| typed_word(cursor)));
        }
        Role::Other => Vec::new(),
    };
    (items, typed_word(cursor))
}

/// Adds the plain text of each choice, with its quotes.
fn add_choices<'a>(nodes: &[Node], game: &'a OpenGame, texts: &mut Vec<&'a str>) {
    for node in nodes {
        let first = node.children.first().filter(|_| node.kind == NodeKind::Choice);
        let is_plain = |it: &&str| {
            it.len() > 2 && it.starts_with('"') && it.ends_with('"') && !it.contains('{')
        };
        texts.extend(first.and_then(|it| game.text_at(&it.location)).filter(is_plain));
        add_choices(&node.children, game, texts);
    }
}
