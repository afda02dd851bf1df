//! The text of a PO file, in UTF-8.

use std::fmt::{self, Write};

use super::lexer::ESCAPES;
use super::{Catalogue, DEFAULT_DOMAIN, Entry};

pub(in crate::translation) fn quoted(text: &str) -> String {
    let mut string = String::from('"');
    for character in text.chars() {
        match ESCAPES.iter().find(|it| char::from(it.1) == character) {
            Some(&(letter, _)) => string.extend(['\\', letter.into()]),
            None if character.is_ascii_control() => _ = write!(string, "\\{:03o}", character as u8),
            None => string.push(character),
        }
    }
    string + "\""
}

impl Entry {
    fn write_comments(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = (!self.flags.is_empty()).then(|| self.flags.join(", "));
        for (mark, lines) in [
            ("", &self.comments[..]),
            ("#. ", &self.notes),
            ("#: ", &self.places),
            ("#, ", flags.as_slice()),
            (if self.is_obsolete { "#~| " } else { "#| " }, &self.previous),
        ] {
            for line in lines {
                // Gettext would join the next line to one that ends in a backslash.
                writeln!(f, "{mark}{line}{}", if line.ends_with('\\') { " " } else { "" })?;
            }
        }
        Ok(())
    }

    fn write_field(&self, f: &mut fmt::Formatter<'_>, keyword: &str, text: &str) -> fmt::Result {
        let mark = if self.is_obsolete { "#~ " } else { "" };
        if !text.contains('\n') {
            return writeln!(f, "{mark}{keyword} {}", quoted(text));
        }
        writeln!(f, "{mark}{keyword} \"\"")?;
        text.split_inclusive('\n').try_for_each(|it| writeln!(f, "{mark}{}", quoted(it)))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_comments(f)?;
        self.context.iter().try_for_each(|it| self.write_field(f, "msgctxt", it))?;
        self.write_field(f, "msgid", &self.original)?;
        let Some(plural) = &self.plural else {
            return self.write_field(f, "msgstr", &self.translation);
        };
        self.write_field(f, "msgid_plural", &plural.original)?;
        let mut forms = self.forms().enumerate();
        forms.try_for_each(|(index, form)| self.write_field(f, &format!("msgstr[{index}]"), form))
    }
}

impl fmt::Display for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut domain, mut gap) = (&None, "");
        for entry in [&self.header].into_iter().chain(&self.entries) {
            f.write_str(std::mem::replace(&mut gap, "\n"))?;
            if entry.domain != *domain {
                domain = &entry.domain;
                writeln!(f, "domain {}\n", quoted(domain.as_deref().unwrap_or(DEFAULT_DOMAIN)))?;
            }
            entry.fmt(f)?;
        }
        if self.ending != Entry::default() {
            writeln!(f)?;
        }
        self.ending.write_comments(f)
    }
}
