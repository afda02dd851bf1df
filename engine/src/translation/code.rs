//! The codes of languages.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use serde::{Deserialize, Serialize};

const MAX_BYTES: usize = 16;

const OWN_NAMES: [(&str, &str); 12] = [
    ("de", "Deutsch"),
    ("en", "English"),
    ("es", "Español"),
    ("fr", "Français"),
    ("it", "Italiano"),
    ("ja", "日本語"),
    ("ko", "한국어"),
    ("nl", "Nederlands"),
    ("pl", "Polski"),
    ("pt", "Português"),
    ("ru", "Русский"),
    ("sv", "Svenska"),
];

/// A language's code, such as `de` or `pt_BR`. Case does not count, and a hyphen is an underscore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Code([u8; MAX_BYTES]);

impl Code {
    pub(crate) const ENGLISH: Self = Self(*b"en\0\0\0\0\0\0\0\0\0\0\0\0\0\0");

    /// The code that a PO file is named after.
    pub fn of_file(path: &Path) -> Result<Self> {
        path.file_stem().unwrap_or_default().to_string_lossy().parse()
    }

    /// What its speakers call the language, or the code itself if that is not known.
    pub(crate) fn own_name(self) -> String {
        let code = self.to_string();
        OWN_NAMES.iter().find(|it| it.0 == code).map_or(code, |it| it.1.into())
    }
}

impl FromStr for Code {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_allowed = |it: u8| it.is_ascii_alphanumeric() || b"-_@".contains(&it);
        ensure!(
            (2..=MAX_BYTES).contains(&text.len()) && text.bytes().all(is_allowed),
            "`{text}` is no code of a language, such as de or pt_BR"
        );
        let mut usual = text.to_ascii_lowercase().replace('-', "_");
        if let Some((language, country)) = usual.split_once('_').filter(|it| it.1.len() == 2) {
            usual = format!("{language}_{}", country.to_ascii_uppercase());
        }
        let mut bytes = [0; MAX_BYTES];
        bytes[..usual.len()].copy_from_slice(usual.as_bytes());
        Ok(Self(bytes))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(String::from_utf8_lossy(&self.0).trim_end_matches('\0'))
    }
}

impl TryFrom<String> for Code {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Code> for String {
    fn from(code: Code) -> Self {
        code.to_string()
    }
}
