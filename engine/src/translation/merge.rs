//! Brings a catalogue up to date with a game's source, and loses no translation.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use by_address::ByAddress;

use super::po::{Entry, Plural, quoted};
use super::{Catalogue, Code, Context, Pattern, Piece};

/// A text that is at least this like one that has gone is taken to be that one, mended.
const MIN_LIKENESS: f64 = 0.66;

/// A text in the source that a player may see.
pub struct Phrase {
    /// What the text is for, and in which room.
    pub context: Context,
    /// The words, with their placeholders.
    pub pattern: Pattern,
    /// The text's file and line, if it is written anywhere.
    pub place: Option<(String, u32)>,
    /// A comment for the translator.
    pub note: Option<String>,
}

/// A catalogue with a header and no entries. If there is no `code`, it is a template.
pub fn new_catalogue(title: &str, code: Option<Code>) -> Catalogue {
    let (name, code) = code.map(|it| (it.own_name(), it.to_string())).unwrap_or_default();
    let translation = format!(
        "Project-Id-Version: {title}\nPO-Revision-Date: \nLast-Translator: \nLanguage-Team: \n\
         Language: {code}\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n\
         Content-Transfer-Encoding: 8bit\nX-Source-Language: en\nX-Language-Name: {name}\nX-Font: \n"
    );
    Catalogue { header: Entry { translation, ..Entry::default() }, ..Catalogue::default() }
}

/// A context and a text.
type Key = (Option<String>, String);

fn key(entry: &Entry) -> Key {
    (entry.context.clone(), entry.original.clone())
}

/// An entry for each text in each context, with no translation.
fn blank_entries(phrases: &[Phrase]) -> Vec<Entry> {
    let (mut entries, mut indices) = (Vec::new(), BTreeMap::new());
    for phrase in phrases {
        let (context, original) = (Some(phrase.context.to_string()), phrase.pattern.to_string());
        let blank = Entry { context, original, ..Entry::default() };
        let index = *indices.entry(key(&blank)).or_insert_with(|| {
            entries.push(blank);
            entries.len() - 1
        });
        let entry = &mut entries[index];
        let written_at = phrase.place.as_ref().map(|(file, line)| format!("{file}:{line}"));
        entry.places.extend(written_at.filter(|it| !entry.places.contains(it)));
        entry.notes.extend(phrase.note.clone().filter(|it| !entry.notes.contains(it)));
    }
    entries
}

/// An old entry, and one of its texts.
type Source<'a> = (&'a Entry, &'a String);

/// The old entries that a new one may take its translation from.
struct Predecessors<'a> {
    /// Each text that has gone, with its length in characters.
    gone: Vec<(Source<'a>, usize)>,
    gone_by_text: BTreeMap<&'a str, Vec<Source<'a>>>,
    /// The first translated entry with each text, whether it has gone or not.
    translated: BTreeMap<&'a str, Source<'a>>,
}

impl<'a> Predecessors<'a> {
    fn new(gone: &[&'a Entry], all: &'a [Entry]) -> Self {
        let sources = |old: &'a Entry| old.originals().map(move |text| (old, text));
        let gone: Vec<_> = gone.iter().copied().flat_map(sources).collect();
        let mut gone_by_text = BTreeMap::<_, Vec<_>>::new();
        for &source in &gone {
            gone_by_text.entry(source.1.as_str()).or_default().push(source);
        }
        let translated = all.iter().rev().filter(|old| !old.translation.is_empty());
        Self {
            gone: gone.into_iter().map(|it| (it, it.1.chars().count())).collect(),
            gone_by_text,
            translated: translated.flat_map(sources).map(|it| (it.1.as_str(), it)).collect(),
        }
    }

    /// What `entry` most likely was: a text that has gone, or else the same words elsewhere.
    fn of(&self, entry: &Entry) -> Option<Source<'a>> {
        let (text, length) = (entry.original.as_str(), entry.original.chars().count());
        let is_in_place = |(old, _): Source| old.context == entry.context;
        // A renamed actor or room leaves all its texts as they were, so none need be measured.
        if let Some(same) = self.gone_by_text.get(text) {
            return same.iter().copied().max_by_key(|&it| is_in_place(it));
        }
        let is_near = |other: usize| {
            other.min(length) as f64 + 1.0 >= MIN_LIKENESS * other.max(length) as f64
        };
        let likeness = |&(source, _): &(Source<'a>, _)| {
            (strsim::normalized_damerau_levenshtein(source.1, text), source)
        };
        let alike = self.gone.iter().filter(|it| is_near(it.1)).map(likeness);
        let best = alike
            .filter(|(likeness, _)| *likeness >= MIN_LIKENESS)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(is_in_place(a.1).cmp(&is_in_place(b.1))));
        best.map(|(_, source)| source).or_else(|| self.translated.get(text).copied())
    }
}

/// `was` is the text of `old` that has become that of `entry`. Placeholders that the source has
/// renamed are renamed in the translation too.
fn carry_over(old: &Entry, was: &str, entry: &mut Entry) {
    let [before, now] = [was, &entry.original].map(Pattern::read);
    let renamed_piece = |piece| match piece {
        Piece::Value(name) if now.names().all(|it| it != name) => {
            let new = before.names().zip(now.names()).find(|it| it.0 == name);
            format!("{{{}}}", new.map_or(&*name, |it| it.1))
        }
        Piece::Value(name) => format!("{{{name}}}"),
        Piece::Words(words) => Pattern::plain(&words).to_string(),
    };
    let renamed = |text: &String| -> String {
        Pattern::read(text).into_pieces().into_iter().map(renamed_piece).collect()
    };
    entry.translation = renamed(&old.translation);
    // The `msgid` is always the new text, so that no two entries come to have the same one.
    entry.plural = old.plural.as_ref().map(|plural| Plural {
        original: if plural.original == was {
            entry.original.clone()
        } else {
            renamed(&plural.original)
        },
        later_forms: plural.later_forms.iter().map(renamed).collect(),
    });
    entry.comments.clone_from(&old.comments);
    entry.flags.extend((!old.is_fuzzy()).then(|| Entry::FUZZY.into()));
    entry.flags.extend(old.flags.iter().cloned());
    let keywords = ["msgid", "msgid_plural"].into_iter().zip(old.originals());
    let previous = old.context.iter().map(|it| ("msgctxt", it)).chain(keywords);
    entry.previous =
        previous.map(|(keyword, text)| format!("{keyword} {}", quoted(text))).collect();
}

/// Whether an entry holds anything that the source cannot give again.
fn is_worked_on(entry: &Entry) -> bool {
    let Entry { translation, plural, comments, flags, previous, .. } = entry;
    plural.is_some()
        || !translation.is_empty()
        || [comments, flags, previous].iter().any(|it| !it.is_empty())
}

/// For each text, the index in `entries` of the entry that has been worked on for it. A plural
/// entry is for both of its texts. An entry in use is preferred to an obsolete one, and then the
/// earlier.
fn indices_by_key(entries: &[Entry]) -> BTreeMap<Key, usize> {
    let mut all = Vec::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, it)| is_worked_on(it)) {
        for (order, original) in entry.originals().enumerate() {
            all.push((entry.is_obsolete, order, index, (entry.context.clone(), original.clone())));
        }
    }
    all.sort();
    let mut indices = BTreeMap::new();
    for (_, _, index, key) in all {
        indices.entry(key).or_insert(index);
    }
    indices
}

/// A catalogue with an entry for each phrase, which keeps every translation in `old`. That of a
/// reworded text is marked fuzzy, and that of a text which has gone is kept as obsolete.
pub fn merge(old: &Catalogue, phrases: &[Phrase]) -> Catalogue {
    let blanks = blank_entries(phrases);
    let old_indices = indices_by_key(&old.entries);
    let kept: BTreeSet<_> = blanks.iter().filter_map(|it| old_indices.get(&key(it))).collect();
    let unused = old.entries.iter().enumerate().filter(|(index, _)| !kept.contains(index));
    let (headers, mut gone): (Vec<_>, Vec<_>) =
        unused.map(|(_, it)| it).filter(|it| is_worked_on(it)).partition(|it| it.is_header());
    let known: BTreeSet<_> = old.entries.iter().map(key).collect();

    let (mut entries, mut new_indices) = (Vec::<Entry>::new(), BTreeMap::new());
    let (predecessors, mut carried) = (Predecessors::new(&gone, &old.entries), BTreeSet::new());
    for mut entry in blanks {
        if let Some(&old_index) = old_indices.get(&key(&entry)) {
            let index = *new_indices.entry(old_index).or_insert_with(|| {
                entries.push(bare(&old.entries[old_index], false));
                entries.len() - 1
            });
            entries[index].notes.extend(entry.notes);
            entries[index].places.extend(entry.places);
            continue;
        }
        entry.domain.clone_from(&old.header.domain);
        if !known.contains(&key(&entry))
            && let Some((old, was)) = predecessors.of(&entry)
        {
            carry_over(old, was, &mut entry);
            carried.insert(ByAddress(old));
        }
        entries.push(entry);
    }
    gone.retain(|&it| !carried.contains(&ByAddress(it)));
    entries.extend(headers.into_iter().cloned());
    entries.extend(gone.into_iter().map(|it| bare(it, true)));
    Catalogue { header: old.header.clone(), entries, ending: old.ending.clone() }
}

/// An entry without the notes and places, which come from the source.
fn bare(entry: &Entry, is_obsolete: bool) -> Entry {
    Entry { notes: Vec::new(), places: Vec::new(), is_obsolete, ..entry.clone() }
}

/// How far a translation has got.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    translated: usize,
    fuzzy: usize,
    untranslated: usize,
    obsolete: usize,
}

impl Tally {
    /// Counts a catalogue's entries by their state.
    pub fn of(catalogue: &Catalogue) -> Self {
        let mut tally = Self::default();
        for entry in catalogue.entries.iter().filter(|it| !it.is_header()) {
            *match entry {
                _ if entry.is_obsolete => &mut tally.obsolete,
                _ if entry.forms().any(String::is_empty) => &mut tally.untranslated,
                _ if entry.is_fuzzy() => &mut tally.fuzzy,
                _ => &mut tally.translated,
            } += 1;
        }
        tally
    }

    /// Whether no entry in use is fuzzy or untranslated.
    pub fn is_complete(self) -> bool {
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
