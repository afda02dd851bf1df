//! Brings a catalogue up to date with a game's source, and loses no translation.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::po::{Entry, quoted};
use super::{Catalogue, Code, Context, Pattern, Piece};

/// A text that is at least this like one that has gone is taken to be that one, mended.
const LEAST_LIKENESS: f64 = 0.66;

/// A text in the source that a player may see.
pub(crate) struct Phrase {
    pub context: Context,
    pub pattern: Pattern,
    /// Its file and line, if it is written anywhere.
    pub place: Option<(String, u32)>,
    pub note: Option<String>,
}

/// With no code, for a template.
pub(crate) fn new_catalogue(title: &str, code: Option<Code>) -> Catalogue {
    let (name, code) = code.map(|it| (it.own_name(), it.to_string())).unwrap_or_default();
    let translation = format!(
        "Project-Id-Version: {title}\nPO-Revision-Date: \nLast-Translator: \nLanguage-Team: \n\
         Language: {code}\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n\
         Content-Transfer-Encoding: 8bit\nX-Source-Language: en\nX-Language-Name: {name}\nX-Font: \n"
    );
    Catalogue { header: Entry { translation, ..Entry::default() }, entries: Vec::new() }
}

fn key(entry: &Entry) -> (Option<String>, String) {
    (entry.context.clone(), entry.original.clone())
}

/// One for each text in each context, with no translation.
fn blank_entries(phrases: &[Phrase]) -> Vec<Entry> {
    let (mut entries, mut places) = (Vec::new(), BTreeMap::new());
    for phrase in phrases {
        let (context, original) = (Some(phrase.context.to_string()), phrase.pattern.to_string());
        let blank = Entry { context, original, ..Entry::default() };
        let place = *places.entry(key(&blank)).or_insert_with(|| {
            entries.push(blank);
            entries.len() - 1
        });
        let entry = &mut entries[place];
        let written_at = phrase.place.as_ref().map(|(file, line)| format!("{file}:{line}"));
        entry.places.extend(written_at.filter(|it| !entry.places.contains(it)));
        entry.notes.extend(phrase.note.clone().filter(|it| !entry.notes.contains(it)));
    }
    entries
}

/// The entry that `entry` most likely was: one that has gone, or else the same words elsewhere.
fn forerunner<'a>(entry: &Entry, gone: &[&'a Entry], all: &'a [Entry]) -> Option<&'a Entry> {
    let likeness =
        |old: &Entry| strsim::normalized_damerau_levenshtein(&old.original, &entry.original);
    let alike = gone.iter().map(|&old| ((likeness(old), old.context == entry.context), old));
    let best = alike
        .filter(|((likeness, _), _)| *likeness >= LEAST_LIKENESS)
        .max_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let same =
        || all.iter().find(|old| old.original == entry.original && !old.translation.is_empty());
    best.map(|(_, old)| old).or_else(same)
}

/// Placeholders that the source has renamed are renamed in the translation too.
fn carry_over(old: &Entry, entry: &mut Entry) {
    let [before, now] = [old, entry].map(|it| Pattern::read(&it.original));
    let renamed = |piece| match piece {
        Piece::Value(name) if now.names().all(|it| it != name) => {
            let new = before.names().zip(now.names()).find(|it| it.0 == name);
            format!("{{{}}}", new.map_or(&*name, |it| it.1))
        }
        Piece::Value(name) => format!("{{{name}}}"),
        Piece::Words(words) => Pattern::plain(&words).to_string(),
    };
    entry.translation =
        Pattern::read(&old.translation).into_pieces().into_iter().map(renamed).collect();
    entry.comments.clone_from(&old.comments);
    entry.flags = vec![Entry::FUZZY.into()];
    entry.previous.extend(old.context.iter().map(|it| format!("msgctxt {}", quoted(it))));
    entry.previous.push(format!("msgid {}", quoted(&old.original)));
}

pub(crate) fn merge(old: &Catalogue, phrases: &[Phrase]) -> Catalogue {
    let mut entries = blank_entries(phrases);
    let wanted: BTreeSet<_> = entries.iter().map(key).collect();
    let is_worked_on = |it: &&Entry| !it.translation.is_empty() || !it.comments.is_empty();
    let (kept, mut gone): (Vec<_>, Vec<_>) =
        old.entries.iter().filter(is_worked_on).partition(|it| wanted.contains(&key(it)));
    let known: BTreeSet<_> = old.entries.iter().map(key).collect();
    let kept: BTreeMap<_, _> = kept.into_iter().map(|it| (key(it), it)).collect();

    let mut carried = BTreeSet::new();
    for entry in &mut entries {
        if let Some(&old) = kept.get(&key(entry)) {
            let Entry { notes, places, .. } = std::mem::take(entry);
            *entry = Entry { notes, places, is_obsolete: false, ..old.clone() };
        } else if !known.contains(&key(entry))
            && let Some(old) = forerunner(entry, &gone, &old.entries)
        {
            carry_over(old, entry);
            carried.insert(key(old));
        }
    }
    gone.retain(|it| !carried.contains(&key(it)));
    entries.extend(gone.into_iter().map(|old| {
        let (notes, places, previous) = Default::default();
        Entry { notes, places, previous, is_obsolete: true, ..old.clone() }
    }));
    Catalogue { header: old.header.clone(), entries }
}

/// How far a translation has got.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    translated: usize,
    fuzzy: usize,
    untranslated: usize,
    obsolete: usize,
}

impl Tally {
    pub(crate) fn of(catalogue: &Catalogue) -> Self {
        let mut tally = Self::default();
        for entry in &catalogue.entries {
            *match entry {
                _ if entry.is_obsolete => &mut tally.obsolete,
                _ if entry.translation.is_empty() => &mut tally.untranslated,
                _ if entry.is_fuzzy() => &mut tally.fuzzy,
                _ => &mut tally.translated,
            } += 1;
        }
        tally
    }

    pub(crate) fn is_complete(self) -> bool {
        self.fuzzy + self.untranslated == 0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { translated, fuzzy, untranslated, obsolete } = self;
        write!(
            f,
            "{translated} translated, {fuzzy} fuzzy, {untranslated} untranslated, {obsolete} obsolete"
        )
    }
}
