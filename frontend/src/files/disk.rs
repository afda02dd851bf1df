//! Files on the computer's own disks.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Result, ensure};

use super::{MAX_INPUT_MEGABYTES, Spellings, ensure_readable_length};

pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// Reads a file, leaving its name out of any error, for a caller that names the file itself.
pub fn read_unnamed(path: &Path) -> Result<Vec<u8>> {
    let file = open(path)?;
    ensure_readable_length(file.metadata()?.len())?;
    // A pipe or a device does not know its length.
    let mut bytes = Vec::with_capacity(file.metadata()?.len() as usize);
    ensure_readable_length(
        file.take((MAX_INPUT_MEGABYTES << 20) + 1).read_to_end(&mut bytes)? as u64
    )?;
    Ok(bytes)
}

fn open(path: &Path) -> Result<File> {
    ensure!(!path.is_dir(), "this is a folder, not a file");
    let opened = File::open(path);
    if opened.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        // This fails, with a better message, if only the letter case is wrong.
        Spellings::default().locate(Path::new(""), path)?;
    }
    Ok(opened?)
}
