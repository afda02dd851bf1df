//! The errors and warnings that the editor shows, and the quick fixes for them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{
    CodeActionParams, Diagnostic, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams, Uri,
};
use rheum_script::nearest;
use serde_json::{Value, json};
use unicode_normalization::char::is_combining_mark;

use super::building::{Remark, with_help};
use super::document::Document;
use super::workspace::{OpenGame, Workspace};
use crate::terminal;
use crate::walk::is_walk;
use crate::walk::outline::{check_line, roles};

/// An editor slows down with more than this in a file, and nobody reads them.
const MAX_IN_FILE: usize = 200;

/// What the editor has last been told, for each game and each of its files. A diagnostic's `data` is the
/// word that would mend it.
#[derive(Default)]
pub(super) struct Published(BTreeMap<PathBuf, BTreeMap<String, Vec<Diagnostic>>>);

impl Published {
    /// Works out a game's diagnostics, and gives those of each file for which they have changed.
    pub(super) fn update(
        &mut self,
        folder: &Path,
        workspace: &Workspace,
    ) -> Vec<PublishDiagnosticsParams> {
        let mut now = BTreeMap::<String, Vec<_>>::new();
        for (document, diagnostic) in workspace.game_in(folder).into_iter().flat_map(all_in) {
            let known = now.entry(document.uri.to_string()).or_default();
            let is_same = |it: &Diagnostic| {
                it.range.start == diagnostic.range.start && it.message == diagnostic.message
            };
            if known.len() < MAX_IN_FILE && !known.iter().any(is_same) {
                known.push(diagnostic);
            }
        }
        let before = self.0.insert(folder.into(), now.clone()).unwrap_or_default();
        let uris: BTreeSet<_> = before.keys().chain(now.keys()).collect();
        let changed = uris.into_iter().filter(|&uri| before.get(uri) != now.get(uri));
        let params = |uri: &String| {
            Some(PublishDiagnosticsParams::new(
                uri.parse::<Uri>().ok()?,
                now.get(uri).cloned().unwrap_or_default(),
                None,
            ))
        };
        changed.filter_map(params).collect()
    }

    pub(super) fn fixes(&self, params: &CodeActionParams) -> Vec<Value> {
        let (uri, lines) =
            (params.text_document.uri.as_str(), params.range.start.line..=params.range.end.line);
        let fix = |diagnostic: &Diagnostic| {
            let word = diagnostic
                .data
                .as_ref()?
                .as_str()
                .filter(|_| lines.contains(&diagnostic.range.start.line))?;
            Some(json!({
                "title": format!("Change to `{word}`"),
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [diagnostic],
                "edit": { "changes": { uri: [{ "range": diagnostic.range, "newText": word }] } },
            }))
        };
        self.0.values().filter_map(|files| files.get(uri)).flatten().filter_map(fix).collect()
    }
}

fn error(range: lsp_types::Range, message: String, suggestion: Option<String>) -> Diagnostic {
    let (severity, source) = (Some(DiagnosticSeverity::ERROR), Some("rheum".into()));
    Diagnostic {
        range,
        severity,
        source,
        message,
        data: suggestion.map(Value::from),
        ..Diagnostic::default()
    }
}

fn all_in(game: &OpenGame) -> Vec<(&Document, Diagnostic)> {
    let mut all = Vec::new();
    // Without source there is no game, but only a walk.
    for found in game.sources.paths().next().map(|_| game.analysis().errors()).unwrap_or_default() {
        let Some(document) = game.document_of(found.location.file) else { continue };
        let message = with_help(&found.message, found.help.as_deref());
        all.push((
            document,
            error(document.range(found.location.bytes), message, found.suggestion),
        ));
    }
    all.extend(game.remarks.iter().filter_map(|remark| of_remark(remark, game)));
    // A build from before an edit would not know the latest names.
    let built = game.built.as_ref().filter(|it| game.sources.has_same_text_as(&it.1));
    for (path, walk) in game.documents.iter().filter(|it| is_walk(it.0)) {
        let program = built.map(|it| &it.0.program).filter(|_| game.is_played_by(path, walk));
        for (start, line) in walk.lines() {
            if let Err(cause) =
                check_line(&crate::files::composed(line), path.parent().unwrap_or(path), program)
            {
                all.push((walk, of_step(walk, start, line, terminal::plain(cause))));
            }
        }
    }
    all
}

/// A remark with no place goes at the start of the first file.
fn of_remark<'a>(remark: &Remark, game: &'a OpenGame) -> Option<(&'a Document, Diagnostic)> {
    let first = || game.documents.iter().find(|it| !is_walk(it.0)).map(|it| it.1);
    let document = remark.path.as_ref().map_or_else(first, |path| game.documents.get(path))?;
    let (line, column) =
        remark.place.as_ref().map_or((1, 1), |it| (it.line as usize, it.column as usize));
    let (start, text) = document.lines().nth(line - 1)?;
    // A column counts a letter with its accents as one.
    let mut letters = text.char_indices().filter(|it| !is_combining_mark(it.1));
    let at = start + letters.nth(column - 1).map_or(text.len(), |it| it.0);
    let word = Some(document.word_at(at)).filter(|it| !it.is_empty());
    let mut diagnostic =
        error(document.range(word.unwrap_or(at..start + text.len())), remark.message.clone(), None);
    if let Some(fault) = remark.fault {
        diagnostic.severity = Some(DiagnosticSeverity::WARNING);
        diagnostic.code = Some(NumberOrString::String(fault.to_string()));
    }
    Some((document, diagnostic))
}

/// A step's error has no place within its line, so the word is found from the one that it proposes.
fn of_step(walk: &Document, start: usize, line: &str, message: String) -> Diagnostic {
    let meant = message
        .split_once("did you mean `")
        .and_then(|it| Some(it.1.split_once('`')?.0.to_owned()));
    let is_like =
        |word: &str| meant.as_deref().is_some_and(|it| it != word && nearest(word, [it]).is_some());
    let words: Vec<_> =
        roles(line).into_iter().map(|it| it.0).filter(|it| is_like(&line[it.clone()])).collect();
    let named = words.iter().find(|&it| message.contains(&format!("`{}`", &line[it.clone()])));
    let word = named.or(words.first()).map(|it| start + it.start..start + it.end);
    let suggestion = meant.filter(|_| word.is_some());
    error(walk.range(word.unwrap_or(start..start + line.len())), message, suggestion)
}
