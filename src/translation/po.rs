//! Gettext's PO files, with all that a translator has put in them.
//!
//! Not left to `polib`, which drops obsolete entries and unknown headers, or to `rspolib`: both
//! panic on a line out of place.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};

const MAX_FILE_MEGABYTES: usize = 16;
/// Four times what a text in a script may have.
pub(super) const MAX_STRING_BYTES: usize = 40_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Entry {
    /// The translator's own, each with its `#`.
    pub comments: Vec<String>,
    /// For the translator, from the source.
    pub notes: Vec<String>,
    pub places: Vec<String>,
    pub flags: Vec<String>,
    /// The `#|` lines, which say what a fuzzy translation was made for.
    pub previous: Vec<String>,
    pub context: Option<String>,
    pub original: String,
    pub translation: String,
    pub is_obsolete: bool,
    /// That of its `msgstr`.
    pub line: usize,
}

impl Entry {
    pub(super) const FUZZY: &str = "fuzzy";

    pub(super) fn is_fuzzy(&self) -> bool {
        self.flags.iter().any(|it| it == Self::FUZZY)
    }

    fn add_comment(&mut self, line: &str) {
        let rest = line.get(2..).unwrap_or_default().trim();
        match line.get(..2) {
            Some("#.") => self.notes.push(rest.into()),
            Some("#:") => self.places.push(rest.into()),
            Some("#,") => self.flags.extend(rest.split(',').map(|it| it.trim().into())),
            Some("#|") => self.previous.push(rest.into()),
            _ => self.comments.push(line.into()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Catalogue {
    pub(super) header: Entry,
    pub(super) entries: Vec<Entry>,
}

/// The part of an entry that a bare string continues.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Field {
    #[default]
    None,
    Context,
    Original,
    Translation,
}

#[derive(Default)]
struct Reader {
    catalogue: Catalogue,
    entry: Entry,
    field: Field,
}

impl Reader {
    fn end_entry(&mut self) -> Result<()> {
        match std::mem::take(&mut self.field) {
            Field::None => return Ok(()),
            Field::Translation => {}
            _ => bail!("the entry before this has no msgstr"),
        }
        let entry = std::mem::take(&mut self.entry);
        if entry.original.is_empty() && entry.context.is_none() {
            self.catalogue.header = entry;
        } else {
            self.catalogue.entries.push(entry);
        }
        Ok(())
    }

    fn take(&mut self, line: &str, number: usize) -> Result<()> {
        let (line, is_obsolete) = match line.strip_prefix("#~") {
            Some(rest) if rest.starts_with('|') => return Ok(()),
            rest => (rest.unwrap_or(line).trim(), rest.is_some()),
        };
        if line.starts_with('#') {
            return self.end_entry().map(|()| self.entry.add_comment(line));
        }
        if line.is_empty() {
            return Ok(());
        }
        let (keyword, string) = line.split_at(line.find('"').unwrap_or(line.len()));
        match (keyword.trim_end(), self.field) {
            ("", _) => {}
            ("msgid", Field::Context) => self.field = Field::Original,
            ("msgid", _) => self.field = self.end_entry().map(|()| Field::Original)?,
            ("msgctxt", _) => self.field = self.end_entry().map(|()| Field::Context)?,
            ("msgstr", Field::Original) => {
                (self.field, self.entry.line, self.entry.is_obsolete) =
                    (Field::Translation, number, is_obsolete);
            }
            ("msgstr", _) => bail!("this msgstr has no msgid"),
            ("msgid_plural", _) => bail!("a game's texts have no plural forms"),
            _ => bail!("expected msgctxt, msgid or msgstr, and a string in quotes"),
        }
        let field = match self.field {
            Field::None => bail!("this string belongs to no msgid or msgstr"),
            Field::Context => self.entry.context.get_or_insert_default(),
            Field::Original => &mut self.entry.original,
            Field::Translation => &mut self.entry.translation,
        };
        field.push_str(&unquoted(string)?);
        ensure!(field.len() <= MAX_STRING_BYTES, "a string may have {MAX_STRING_BYTES} bytes");
        Ok(())
    }
}

/// JSON's escapes are those that gettext has for text, but a PO string may hold a bare tab.
fn unquoted(string: &str) -> Result<String> {
    ensure!(string.len() > 1 && string.ends_with('"'), "this string lacks its closing quote");
    serde_json::from_str(&string.replace('\t', "\\t"))
        .ok()
        .context(r#"within a string, write \" for a quote and \\ for a backslash"#)
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Catalogue {
    pub(crate) fn read(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() <= MAX_FILE_MEGABYTES << 20,
            "a PO file may have {MAX_FILE_MEGABYTES} MB"
        );
        let (text, mut reader) = (crate::files::text_of(bytes)?, Reader::default());
        // A last comment ends the last entry.
        for (line, number) in text.lines().chain(["#"]).zip(1..) {
            reader.take(line.trim(), number).with_context(|| format!("line {number}"))?;
        }
        Ok(reader.catalogue)
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// A field of the header, unless it is blank.
    pub(super) fn field(&self, name: &str) -> Option<&str> {
        let mut fields = self.header.translation.lines().filter_map(|line| line.split_once(':'));
        let (_, value) = fields.find(|it| it.0.trim().eq_ignore_ascii_case(name))?;
        Some(value.trim()).filter(|it| !it.is_empty())
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = (!self.flags.is_empty()).then(|| self.flags.join(", "));
        for (mark, lines) in [
            ("", &self.comments[..]),
            ("#. ", &self.notes),
            ("#: ", &self.places),
            ("#, ", flags.as_slice()),
            ("#| ", &self.previous),
        ] {
            lines.iter().try_for_each(|line| writeln!(f, "{mark}{line}"))?;
        }
        let mark = if self.is_obsolete { "#~ " } else { "" };
        for (keyword, text) in [
            ("msgctxt", self.context.as_ref()),
            ("msgid", Some(&self.original)),
            ("msgstr", Some(&self.translation)),
        ] {
            let Some(text) = text else { continue };
            if text.contains('\n') {
                writeln!(f, "{mark}{keyword} \"\"")?;
                text.split_inclusive('\n')
                    .try_for_each(|it| writeln!(f, "{mark}{}", quoted(it)))?;
            } else {
                writeln!(f, "{mark}{keyword} {}", quoted(text))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.header.fmt(f)?;
        self.entries.iter().try_for_each(|entry| write!(f, "\n{entry}"))
    }
}
