//! How the editor and the game each name a file of source.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use dapts::{Source, SourceArguments};
use serde_json::{Value, json};

use crate::files;
use crate::workshop::Workshop;

/// The files that are built into rheum, in the order in which the editor has heard of them. It asks
/// for the text of one by its place here, counted from 1.
#[derive(Default)]
pub(super) struct Sources(Vec<String>);

pub(super) fn source_at(path: &Path) -> Value {
    let whole = std::path::absolute(path).unwrap_or_default();
    json!({ "name": files::name_of(path), "path": whole.to_string_lossy() })
}

pub(super) fn is_at(source: &Source, path: &Path) -> bool {
    source.path.as_ref().is_some_and(|it| same_file::is_same_file(it, path).unwrap_or(false))
}

impl Sources {
    /// What the editor is to call a file of the game. `None` if there is no text to show.
    pub(super) fn source_of(&mut self, file: &str, workshop: &Workshop) -> Option<Value> {
        if let Some(path) = workshop.path_of(file) {
            return Some(source_at(&path));
        }
        workshop.sources().text_of(file)?;
        let index = self.0.iter().position(|it| it == file).unwrap_or_else(|| {
            self.0.push(file.into());
            self.0.len() - 1
        });
        let stem = file.trim_matches(['<', '>']).trim_end_matches(".rheum");
        Some(
            json!({ "name": format!("{stem}.rheum"), "sourceReference": index + 1, "origin": "built into rheum" }),
        )
    }

    fn built_in(&self, reference: u32) -> Option<&String> {
        self.0.get((reference as usize).checked_sub(1)?)
    }

    /// The game's name for a file that has code in it.
    pub(super) fn file_of(&self, source: &Source, workshop: &Workshop) -> Option<String> {
        source.source_reference.and_then(|it| self.built_in(it)).cloned().or_else(|| {
            let files: BTreeSet<_> =
                workshop.game().program.stops().map(|(_, file, _)| file).collect();
            let is_meant =
                |file: &&str| workshop.path_of(file).is_some_and(|it| is_at(source, &it));
            files.into_iter().find(is_meant).map(String::from)
        })
    }

    pub(super) fn content(&self, asked: &SourceArguments, workshop: &Workshop) -> Result<Value> {
        let text =
            self.built_in(asked.source_reference).and_then(|it| workshop.sources().text_of(it));
        Ok(
            json!({ "content": text.context("there is no such source")?, "mimeType": "text/x-rheum" }),
        )
    }
}
