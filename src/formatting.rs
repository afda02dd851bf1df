//! The one layout of source and of walks, for `rheum fmt` and for editors.

use std::path::Path;

use anyhow::{Context, Result};
use rheum_script::Sources;

use crate::files::{self, InFile};
use crate::walk;

pub(crate) fn is_formatted_kind(path: &Path) -> bool {
    [rheum_script::EXTENSION, walk::EXTENSION].contains(&files::extension_of(path).as_str())
}

/// The file as it should be. It keeps CRLF if it has any, since git may have put that there.
pub(crate) fn formatted(path: &Path, bytes: &[u8]) -> Result<String> {
    let text = if walk::is_walk(path) {
        walk::outline::format(&files::text_of(bytes).in_file(path)?)
    } else {
        let (mut sources, name) = (Sources::default(), files::composed(&path.to_string_lossy()));
        sources.add(&name, bytes).in_file(path)?;
        rheum_script::format(&sources, sources.id_of(&name).context("the file has gone")?)?
    };
    Ok(if bytes.contains(&b'\r') { text.replace('\n', "\r\n") } else { text })
}
