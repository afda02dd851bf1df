//! The grammar of a PO file, as `msgfmt` takes it.
//!
//! ```text
//! file     (comment | domain STRING | entry)*
//! entry    [msgctxt STRING+] msgid STRING+ (msgstr STRING+ | plural)
//! plural   msgid_plural STRING+ (msgstr [ NUMBER ] STRING+)+
//! ```

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

use super::charset::{self, Charset};
use super::lexer::{Lexer, QUOTING_HINT};
use super::{Catalogue, DEFAULT_DOMAIN, Entry, Plural, quoted};

pub(super) fn parse(bytes: &[u8]) -> Result<Catalogue> {
    let marked = Encoding::for_bom(bytes).map(|_| crate::text::text_of(bytes)).transpose()?;
    let bytes = marked.as_ref().map_or(bytes, String::as_bytes);
    // An editor that saves a file as UTF-8 leaves its header alone, and text in another set is
    // hardly ever valid UTF-8.
    let is_utf_8 = !bytes.is_ascii() && str::from_utf8(bytes).is_ok();
    let charset = if is_utf_8 { None } else { declared_charset(bytes) }.unwrap_or(Charset::UTF_8);

    let mut parser = Parser::new(bytes, &charset);
    let (mut header, mut entries) = (None::<Entry>, Vec::new());
    while let Some(mut entry) =
        parser.entry().with_context(|| format!("line {}", parser.lexer.line))?
    {
        if entry.is_header() {
            declare_utf_8(&mut entry.translation);
        }
        let is_main = |it: &Entry| header.as_ref().is_none_or(|first| first.domain == it.domain);
        if entry.is_header() && !entry.is_obsolete && is_main(&entry) {
            entries.extend(header.replace(entry).map(|it| Entry { is_obsolete: true, ..it }));
        } else {
            entries.push(entry);
        }
    }
    Ok(Catalogue { header: header.unwrap_or_default(), entries, ending: parser.next })
}

fn declared_charset(bytes: &[u8]) -> Option<Charset> {
    // The name is ASCII, and every byte is some character of this set.
    let any = Charset::Known(encoding_rs::WINDOWS_1252);
    let mut parser = Parser::new(bytes, &any);
    let header = std::iter::from_fn(|| parser.entry().ok()?).find(Entry::is_header)?.translation;
    Some(Charset::named(&header[charset::name_in(&header)?]))
}

fn declare_utf_8(header: &mut String) {
    if let Some(name) = charset::name_in(header)
        && !header[name.clone()].eq_ignore_ascii_case("UTF-8")
    {
        header.replace_range(name, "UTF-8");
    }
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    charset: &'a Charset,
    domain: Option<Arc<str>>,
    /// The comments of the entry to come.
    next: Entry,
    /// A keyword that was read in looking for more plural forms.
    keyword: Option<String>,
}

impl<'a> Parser<'a> {
    fn new(bytes: &'a [u8], charset: &'a Charset) -> Self {
        let lexer = Lexer::new(bytes, charset);
        Self { lexer, charset, domain: None, next: Entry::default(), keyword: None }
    }

    /// The next entry, or `None` at the end of the file.
    fn entry(&mut self) -> Result<Option<Entry>> {
        let context = loop {
            match self.keyword.take().or_else(|| self.keyword_after_comments()).as_deref() {
                None => return Ok(None),
                Some("domain") => {
                    let name = self.lexer.strings()?;
                    self.domain = (name != DEFAULT_DOMAIN).then(|| name.into());
                }
                Some("msgctxt") => {
                    let context = self.lexer.strings()?;
                    let keyword = self.lexer.word();
                    ensure!(keyword == "msgid", self.fault("the msgctxt before this has no msgid"));
                    break Some(context);
                }
                Some("msgid") => break None,
                Some("msgstr" | "msgid_plural") => bail!("this has no msgid"),
                Some(_) => {
                    bail!(self.fault("expected msgctxt, msgid or msgstr, and a string in quotes"))
                }
            }
        };
        let (original, domain) = (self.lexer.strings()?, self.domain.clone());
        let mut entry = Entry { domain, context, original, ..std::mem::take(&mut self.next) };
        let mut keyword = self.lexer.word();
        if keyword == "msgid_plural" {
            entry.plural = Some(Plural { original: self.lexer.strings()?, ..Plural::default() });
            keyword = self.lexer.word();
        }
        ensure!(keyword == "msgstr", self.fault("the entry before this has no msgstr"));
        (entry.line, entry.is_obsolete) = (self.lexer.line, self.lexer.is_obsolete);
        self.translations(&mut entry)?;

        // Gettext gives a remark at the end of an entry's line to the next entry, which may move.
        if self.keyword.is_none()
            && self.lexer.next_start() == Some(b'#')
            && self.lexer.line == self.lexer.last_string_line
        {
            self.comment();
            entry.comments.append(&mut self.next.comments);
        }
        Ok(Some(entry))
    }

    /// Reads what follows the first `msgstr`.
    fn translations(&mut self, entry: &mut Entry) -> Result<()> {
        let Some(plural) = &mut entry.plural else {
            ensure!(!self.lexer.mark(b'['), "this plural form has no msgid_plural");
            entry.translation = self.lexer.strings()?;
            return Ok(());
        };
        entry.translation = self.plural_form(0)?;
        while self.lexer.next_start().is_some_and(|it| it != b'#') {
            let keyword = self.lexer.word();
            if keyword != "msgstr" {
                self.keyword = Some(keyword);
                break;
            }
            plural.later_forms.push(self.plural_form(1 + plural.later_forms.len())?);
        }
        Ok(())
    }

    fn plural_form(&mut self, index: usize) -> Result<String> {
        let lexer = &mut self.lexer;
        let is_numbered = lexer.mark(b'[') && lexer.word().parse() == Ok(index) && lexer.mark(b']');
        ensure!(is_numbered, "expected msgstr[{index}]");
        lexer.strings()
    }

    /// Chooses an error message. Stray words just after a string are most likely the rest of it.
    fn fault(&self, otherwise: &'static str) -> &'static str {
        if self.lexer.line == self.lexer.last_string_line { QUOTING_HINT } else { otherwise }
    }

    fn keyword_after_comments(&mut self) -> Option<String> {
        while self.lexer.next_start()? == b'#' {
            self.comment();
        }
        Some(self.lexer.word())
    }

    fn comment(&mut self) {
        let (bytes, charset) = (self.lexer.comment(), self.charset);
        let text = |bytes: &[u8]| charset.decode_comment(bytes).trim().nfc().collect::<String>();
        match &bytes[..] {
            [b'#', b'.', rest @ ..] => self.next.notes.push(text(rest)),
            [b'#', b':', rest @ ..] => self.next.places.push(text(rest)),
            [b'#', b',' | b'!', rest @ ..] => {
                let flags = text(rest);
                let flags = flags.split(',').map(str::trim).filter(|it| !it.is_empty());
                self.next.flags.extend(flags.map(Into::into));
            }
            [b'#', b'|', rest @ ..] | [b'#', b'~', b'|', rest @ ..] => {
                self.next.previous.push(requoted(rest, charset).unwrap_or_else(|| text(rest)));
            }
            all => self.next.comments.push(text(all)),
        }
    }
}

/// A line of a previous message, whose escapes may stand for bytes of the file's character set.
fn requoted(line: &[u8], charset: &Charset) -> Option<String> {
    let line = line.strip_suffix(b"\\").unwrap_or(line);
    let (mut lexer, mut parts) = (Lexer::new(line, charset), Vec::new());
    while let Some(start) = lexer.next_start() {
        parts.push(match start {
            b'"' => quoted(&lexer.strings().ok()?),
            _ => Some(lexer.word()).filter(|it| !it.is_empty())?,
        });
    }
    Some(parts.join(" "))
}
