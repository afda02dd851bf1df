//! One language of a game, ready for looking texts up.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};

use super::plural::PluralRule;
use super::po::{Entry, MAX_STRING_BYTES};
use super::{Catalogue, Code, Context, FOLDER, Pattern, Role, Setting};
use crate::font::Font;

/// How deep texts within texts are followed.
const MAX_DEPTH: u8 = 3;

/// One translation, or each plural form of one.
type Forms = Arc<[Option<Pattern>]>;

struct TranslatedText {
    context: Context,
    original: Pattern,
    forms: Forms,
    /// The count that chooses the plural form of a text with no number in it: 1 for a `msgid`, and
    /// 2 for a `msgid_plural`.
    usual_count: u64,
    line: u32,
}

impl TranslatedText {
    /// `values` are those of the original, and the first that is a number chooses the plural form.
    /// `None` if that form has no translation.
    fn translation(&self, values: &[String], rule: &PluralRule) -> Option<String> {
        let number = values.iter().find_map(|it| it.parse::<i64>().ok());
        let count = number.map_or(self.usual_count, i64::unsigned_abs);
        let form = rule.choose(&self.forms, count)?.as_ref()?;
        // The form for "one coin" may serve for 21 too, and so have a placeholder that it lacks.
        Some(fill(form, &self.original, values, &count.to_string()))
    }

    fn translation_or_original(&self, values: &[String], rule: &PluralRule) -> String {
        self.translation(values, rule)
            .unwrap_or_else(|| fill(&self.original, &self.original, values, ""))
    }
}

/// A translation of a game, indexed for lookup.
pub struct Language {
    /// What the menu calls the language.
    pub(crate) name: String,
    /// The path of the PO file, within the game.
    pub path: String,
    /// The language that the game is written in.
    pub(crate) source: Code,
    /// A font that replaces all the game's own.
    pub font: Option<Font>,
    plural_rule: PluralRule,
    plain: BTreeMap<String, Vec<TranslatedText>>,
    templates: Vec<TranslatedText>,
}

/// Each form of an entry's translation, or `None` for one that cannot be shown. A fuzzy translation
/// may well have other placeholders.
fn forms_of(entry: &Entry) -> Result<Forms> {
    let originals: Vec<_> = entry.originals().map(|it| Pattern::read(it)).collect();
    let form = |text: &String| {
        let form = Pattern::read(text);
        let is_known = |name: &str| originals.iter().flat_map(Pattern::names).any(|it| it == name);
        let stranger = form.names().find(|name| !is_known(name));
        if let Some(name) = stranger.filter(|_| !entry.is_fuzzy()) {
            bail!("line {}: there is no {{{name}}} in {:?}", entry.line, entry.original);
        }
        Ok((stranger.is_none() && !text.is_empty()).then(|| form.clone()))
    };
    entry.forms().map(form).collect()
}

/// The header's rule is read only if it is needed, since a template has a mere placeholder there.
fn plural_rule_of(catalogue: &Catalogue) -> Result<PluralRule> {
    let needs_it = |it: &Entry| !it.is_obsolete && it.forms().skip(1).any(|form| !form.is_empty());
    let field = catalogue.field("Plural-Forms").filter(|_| catalogue.entries.iter().any(needs_it));
    field.map_or_else(|| Ok(PluralRule::default()), str::parse).context("Plural-Forms")
}

/// Gives one of the game's files by its path.
type FileAt<'a> = &'a mut dyn FnMut(&str) -> Result<Arc<[u8]>>;

/// Only the glyphs that may be shown are kept, for a font may have tens of thousands.
fn font_of(name: &str, shown: &str, file_at: FileAt) -> Result<Font> {
    let path = format!("{FOLDER}/{name}");
    ensure!(super::owns(&path) && !name.contains(".."), "name a .bdf or .psf file in {FOLDER}");
    let used: BTreeSet<char> = shown.chars().collect();
    let is_wanted = |it: char| it <= 'ÿ' || "←↑→↓…".contains(it) || used.contains(&it);
    Font::read_some(&file_at(&path)?, &is_wanted).context(path)
}

impl Language {
    /// Indexes the catalogue that was read from `path`. `file_at` gives any font that it names.
    pub fn new(code: Code, path: &str, catalogue: &Catalogue, file_at: FileAt) -> Result<Self> {
        let source = catalogue.field("X-Source-Language").map(str::parse).transpose();
        let name = catalogue.field("X-Language-Name").map_or_else(|| code.own_name(), Into::into);
        let font = catalogue.field("X-Font");
        let font = font.map(|font| font_of(font, &format!("{name}{catalogue}"), file_at));
        let mut language = Self {
            name,
            path: path.into(),
            source: source.context("X-Source-Language")?.unwrap_or(Code::ENGLISH),
            font: font.transpose().context("X-Font")?,
            plural_rule: plural_rule_of(catalogue)?,
            plain: BTreeMap::new(),
            templates: Vec::new(),
        };
        let mut lines = BTreeMap::new();
        for entry in catalogue.entries.iter().filter(|it| !it.is_obsolete && !it.is_header()) {
            let key = (&entry.domain, &entry.context, &entry.original);
            if let Some(first) = lines.insert(key, entry.line) {
                bail!("line {}: this text is translated at line {first} already", entry.line);
            }
            let forms = forms_of(entry)?;
            for (original, usual_count) in entry.originals().zip(1..) {
                let original = Pattern::read(original);
                let kind = match original.names().count() {
                    0 => language.plain.entry(original.words()).or_default(),
                    _ => &mut language.templates,
                };
                kind.push(TranslatedText {
                    context: Context::read(entry.context.as_deref().unwrap_or_default()),
                    original,
                    forms: forms.clone(),
                    usual_count,
                    line: entry.line as u32,
                });
            }
        }
        // An entry with a text as its `msgid` comes before one with it as its `msgid_plural`.
        language.plain.values_mut().for_each(|all| all.sort_by_key(|it| it.usual_count));
        // Of two templates that fit a text, the one with more words of its own is the likelier.
        language
            .templates
            .sort_by_key(|it| (std::cmp::Reverse(it.original.words().len()), it.usual_count));
        Ok(language)
    }

    pub(crate) fn ensure_known_charset(&self) -> Result<()> {
        self.font.iter().try_for_each(Font::ensure_known_charset).context("X-Font")
    }

    /// The words of each translation, with its line in the file.
    pub fn translations(&self) -> impl Iterator<Item = (u32, String)> {
        let all = self.plain.values().flatten().chain(&self.templates);
        all.flat_map(|it| it.forms.iter().flatten().map(|form| (it.line, form.words())))
    }

    /// Translates a text. One that has no translation stays as it is.
    pub(crate) fn translate(&self, text: &str, setting: Setting) -> String {
        self.look_up(text, setting, MAX_DEPTH).unwrap_or_else(|| text.into())
    }

    /// Fills in the translation of one of [`super::SENTENCES`] with words that are translated
    /// already.
    pub(crate) fn sentence(&self, shape: &str, words: &[String]) -> Option<String> {
        let shape = Pattern::read(shape);
        let is_it =
            |it: &&TranslatedText| it.context.role == Role::Sentence && it.original == shape;
        self.templates.iter().find(is_it)?.translation(words, &self.plural_rule)
    }

    /// A text's translation, or `None` if the source has no such text.
    fn look_up(&self, text: &str, setting: Setting, depth: u8) -> Option<String> {
        let rank = |it: &TranslatedText| {
            let distance = setting.distance_to(&it.context);
            (distance.is_none(), it.forms.iter().all(Option::is_none), distance)
        };
        if let Some(best) =
            self.plain.get(text).and_then(|all| all.iter().min_by_key(|it| rank(it)))
        {
            return Some(best.translation_or_original(&[], &self.plural_rule));
        }
        let (depth, inner) = (depth.checked_sub(1)?, Setting { role: &Role::Unknown, ..setting });
        let templates = self.templates.iter().filter(|it| it.context.role != Role::Sentence);
        let filled = templates.filter_map(|it| Some((it, self.values_in(text, it, inner, depth)?)));
        let (best, values) = filled.min_by_key(|(it, _)| {
            (rank(it).0, std::cmp::Reverse(it.original.words().len()), rank(it))
        })?;
        Some(best.translation_or_original(&values, &self.plural_rule))
    }

    /// The values that make `text` of a template, translated. If the text can be split in several
    /// ways, the one with the fewest unknown values is taken.
    fn values_in(
        &self,
        text: &str,
        template: &TranslatedText,
        setting: Setting,
        depth: u8,
    ) -> Option<Vec<String>> {
        let one = |value: &str| {
            let number = || value.parse::<i64>().ok().map(|_| value.to_owned());
            number().or_else(|| self.look_up(value, setting, depth))
        };
        let list =
            |value: &str| Some(value.split(", ").map(one).collect::<Option<Vec<_>>>()?.join(", "));
        let translated = |values: Vec<&str>| {
            let known: Vec<_> = values.iter().map(|it| one(it).or_else(|| list(it))).collect();
            let unknown = known.iter().filter(|it| it.is_none()).count();
            (
                unknown,
                known.into_iter().zip(values).map(|(it, raw)| it.unwrap_or(raw.into())).collect(),
            )
        };
        let readings = template.original.readings(text).into_iter().take(8);
        let (unknown, values) = readings.map(translated).min_by_key(|it| it.0)?;
        // A template with no words of its own would fit any text at all.
        (unknown == 0 || template.original.words().contains(char::is_alphabetic)).then_some(values)
    }
}

/// Fills in a translation's placeholders. `values` are in the order that `original` has them. A
/// placeholder that it lacks gets `other`.
fn fill(translation: &Pattern, original: &Pattern, values: &[String], other: &str) -> String {
    // Values within values, each repeated, would multiply without bound.
    let spare_bytes = Cell::new(MAX_STRING_BYTES);
    translation.fill(|name| {
        let value = original.names().zip(values).find(|it| it.0 == name).map_or(other, |it| it.1);
        let Some(left) = spare_bytes.get().checked_sub(value.len()) else { return String::new() };
        spare_bytes.set(left);
        value.into()
    })
}
