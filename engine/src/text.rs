//! Text and file names, in the one form in which rheum holds them.

use std::path::Path;

use anyhow::{Result, bail};
use unicode_normalization::UnicodeNormalization;

/// Decodes a text file. The result is the same whatever its byte order mark, line endings and form
/// of accents.
pub fn text_of(bytes: &[u8]) -> Result<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let bad_line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
    if let Some(line) = bad_line.filter(|_| is_damaged) {
        bail!("line {} is not UTF-8; save the file as that", line + 1);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect())
}

/// A text with each accent as part of its letter, which is how rheum holds all text.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// The last part of a path, for titles and labels.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The extension in lower case; empty if there is none.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
