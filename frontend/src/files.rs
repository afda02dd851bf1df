//! Reading users' files within a limit. In a browser they are those that the page has been given.

#[cfg(not(target_family = "wasm"))]
mod disk;
pub mod memory;
mod spelling;

use std::path::Path;

use anyhow::{Context, Result, ensure};
#[cfg(not(target_family = "wasm"))]
pub use disk::{exists, read_unnamed};
#[cfg(target_family = "wasm")]
pub use memory::{exists, read_unnamed};
pub use rheum_engine::text::{composed, extension_of, name_of, text_of};
pub use spelling::{Spellings, as_stored, locate};

const MAX_INPUT_MEGABYTES: u64 = 512;

/// Puts a file's name before an error.
pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(Into::into).with_context(|| path.display().to_string())
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_unnamed(path).in_file(path)?;
    ensure!(!bytes.is_empty(), "{}: the file is empty", path.display());
    Ok(bytes)
}

pub fn ensure_readable_length(bytes: u64) -> Result<()> {
    ensure!(
        bytes <= MAX_INPUT_MEGABYTES << 20,
        "the file is over the limit of {MAX_INPUT_MEGABYTES} MB"
    );
    Ok(())
}
