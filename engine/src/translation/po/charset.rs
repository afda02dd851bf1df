//! The character set that a PO file's header declares.

use std::fmt::Write;
use std::ops::Range;

use anyhow::{Context, Result, bail};
use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8, WINDOWS_874};
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use oem_cp::code_table_type::TableType;

const MARK: &str = "charset=";

pub(super) enum Charset {
    Known(&'static Encoding),
    Dos(&'static TableType),
    /// A set that rheum has no table of, by its name. Text that is all ASCII can still be read.
    Unknown(String),
}

/// Where the name of the character set lies in the text of a header.
pub(super) fn name_in(header: &str) -> Option<Range<usize>> {
    let start = header.find(MARK)? + MARK.len();
    let length = header[start..].split([' ', '\t', '\n', ';']).next()?.len();
    Some(start..start + length)
}

impl Charset {
    pub(super) const UTF_8: Self = Self::Known(UTF_8);

    pub(super) fn named(name: &str) -> Self {
        let capitals = name.to_ascii_uppercase();
        Self::Known(match capitals.as_str() {
            // A template has the word `CHARSET`, for the translator to replace.
            "" | "CHARSET" | "ASCII" | "US-ASCII" => UTF_8,
            "CP874" => WINDOWS_874,
            "CP932" => SHIFT_JIS,
            "CP936" => GBK,
            "CP949" => EUC_KR,
            "CP950" => BIG5,
            _ => {
                let known =
                    Encoding::for_label(name.as_bytes()).filter(|it| it.is_ascii_compatible());
                let dos = || DECODING_TABLE_CP_MAP.get(&capitals.strip_prefix("CP")?.parse().ok()?);
                return (known.map(Self::Known).or_else(|| dos().map(Self::Dos)))
                    .unwrap_or_else(|| Self::Unknown(name.into()));
            }
        })
    }

    /// Whether `byte` begins a character whose next byte may look like a backslash.
    pub(super) fn is_lead_byte(&self, byte: u8) -> bool {
        match *self {
            Self::Known(encoding) if encoding == SHIFT_JIS => matches!(byte, 0x81..=0x9F | 0xE0..),
            Self::Known(encoding) => byte > 0x80 && [BIG5, GBK, GB18030].contains(&encoding),
            _ => false,
        }
    }

    pub(super) fn decode(&self, bytes: &[u8]) -> Result<String> {
        match self {
            Self::Known(encoding) => {
                let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
                let fault = || format!("this is not {}; save the file as UTF-8", encoding.name());
                text.map(Into::into).with_context(fault)
            }
            Self::Dos(table) => table
                .decode_string_checked(bytes)
                .context("this is not in the file's code page; save the file as UTF-8"),
            Self::Unknown(_) if bytes.is_ascii() => Self::UTF_8.decode(bytes),
            Self::Unknown(name) => bail!(
                "the character set {name:?} is unknown; convert the file with `msgconv -t UTF-8`"
            ),
        }
    }

    /// Gettext does not look into a comment, so a stray byte there is kept, written as an escape.
    pub(super) fn decode_comment(&self, bytes: &[u8]) -> String {
        self.decode(bytes).unwrap_or_else(|_| {
            bytes.utf8_chunks().fold(String::new(), |mut text, chunk| {
                _ = write!(text, "{}{}", chunk.valid(), chunk.invalid().escape_ascii());
                text
            })
        })
    }
}
