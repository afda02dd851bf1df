//! Renaming. The change is tried on a copy first, and refused if any name would then mean something
//! else.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use crate::analysis::{Analysis, Symbol, SymbolKind};
use crate::declare::animation_names;
use crate::source::{FileId, Location};
use rheum_engine::game::AUTOMATIC;

/// By file and in order, the bytes that are to be replaced in it as it was saved, and their new text.
pub type Replacements = BTreeMap<FileId, Vec<(Range<usize>, String)>>;

pub(super) fn replaced(saved: &[u8], replacements: &[(Range<usize>, String)]) -> Result<Vec<u8>> {
    let mut text = str::from_utf8(saved).ok().context(super::splice::NOT_UTF_8)?.to_owned();
    for (bytes, new) in replacements.iter().rev() {
        text.replace_range(bytes.clone(), new);
    }
    Ok(text.into())
}

impl Analysis<'_> {
    /// What renames `symbol` as `new`. Its declaration gets `declared`, which may add a label.
    pub fn renaming(&self, symbol: &Symbol, new: &str, declared: &str) -> Result<Replacements> {
        self.ensure_all_uses_are_known(symbol)?;
        // A costume that a thing gives as a file has the thing's name.
        let is_file = |it: &Location| {
            self.sources.file(it.file).saved_bytes().get(it.bytes.start) == Some(&b'"')
        };
        let is_thing = matches!(symbol.kind, SymbolKind::Actor | SymbolKind::Object);
        let costume = self
            .symbol_named(&[SymbolKind::Costume], &symbol.name)
            .filter(|it| is_thing && it.definitions.iter().all(|it| is_file(&it.name)));

        let definitions = symbol.definitions.iter().map(|it| (&it.name, declared));
        let references =
            symbol.references.iter().chain(costume.into_iter().flat_map(|it| &it.references));
        let mut replacements = Replacements::new();
        for (place, text) in definitions.chain(references.map(|it| (it, new))) {
            replacements.entry(place.file).or_default().push((place.bytes.clone(), text.into()));
        }
        for in_file in replacements.values_mut() {
            in_file.sort_by_key(|it| it.0.start);
            in_file.dedup_by_key(|it| it.0.start);
        }
        self.ensure_alike(&replacements, new).map(|()| replacements)
    }

    fn ensure_all_uses_are_known(
        &self,
        Symbol { kind, name, doubtful_uses, .. }: &Symbol,
    ) -> Result<()> {
        if *kind == SymbolKind::Animation {
            let action = animation_names(name).next().unwrap_or_default();
            ensure!(
                !AUTOMATIC.contains(&action.as_str()),
                "the engine plays `{action}` by that name"
            );
            ensure!(action == *name, "`{name}` is a facing of `{action}`; rename that");
        }
        if let Some(Location { file, bytes }) = doubtful_uses.first() {
            let before = &self.sources.file(*file).saved_bytes()[..bytes.start];
            let (path, line) = (self.sources.path(*file), before.split(|&it| it == b'\n').count());
            bail!(
                "`{name}` has several meanings, and at {path}:{line} it may have any of them; rename it by hand"
            );
        }
        // The lines that cannot be read may use the name.
        let has_name = |file: &FileId| self.sources.file(*file).text.contains(name.as_str());
        let is_broken = |file: &FileId| {
            *kind != SymbolKind::Local && !self.sources.tree(*file).errors.is_empty()
        };
        let broken = self.sources.ids().filter(has_name).find(is_broken);
        broken.map_or(Ok(()), |it| {
            bail!("{} has lines that cannot be read; mend those first", self.sources.path(it))
        })
    }

    /// Fails unless the new source has as few errors, and each symbol in it as many definitions and uses.
    fn ensure_alike(&self, replacements: &Replacements, new: &str) -> Result<()> {
        let mut sources = self.sources.clone();
        for (&file, in_file) in replacements {
            sources.replace(file, &replaced(self.sources.file(file).saved_bytes(), in_file)?)?;
        }
        let after = Analysis::of(&sources);
        let (known, errors) = (self.errors(), after.errors());
        if errors.len() > known.len() {
            let is_new = |it: &&crate::report::SourceError| {
                known.iter().all(|old| old.message != it.message)
            };
            let error = errors.iter().find(is_new).unwrap_or(&errors[0]);
            bail!(
                "that name would make an error at {}:{}: {}",
                error.place.file,
                error.place.line,
                error.message
            );
        }
        let shape = |it: &Analysis| {
            let mut counts: Vec<_> = it
                .symbols()
                .iter()
                .map(|it| (it.kind, it.definitions.len(), it.references.len()))
                .collect();
            counts.sort_unstable();
            counts
        };
        ensure!(
            shape(self) == shape(&after),
            "`{new}` is in use already, and would be taken for this"
        );
        Ok(())
    }
}
