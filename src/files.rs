//! Finding files, and writing them whole without losing any of the user's. Reading them is shared with
//! the web pages.

mod checksums;
mod draft;
mod new_folder;
mod output;
mod staged;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub(crate) use checksums::has_checksum;
pub(crate) use new_folder::fill_folder;
pub(crate) use output::{Inputs, Output, Written, commit};
pub(crate) use rheum_frontend::files::*;
pub(crate) use staged::{Staged, numbered_names, write, write_numbered, write_with_folders};

/// As much of a file as holds its headers, with the length of the whole.
pub(crate) struct Start {
    pub bytes: Vec<u8>,
    pub file_length: u64,
}

impl Start {
    /// How much of a file is read. A JPEG may have several segments of 64 KB before its size.
    const MAX_BYTES: u64 = 256 << 10;

    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        let file_length = file.metadata()?.len();
        file.take(Self::MAX_BYTES).read_to_end(&mut bytes)?;
        Ok(Self { bytes, file_length })
    }
}

/// Every path in or below a folder, in order, except the hidden copies that editors leave.
pub(crate) fn all_within(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.filter_entry(is_shown).map(|entry| Ok(entry?.into_path())).collect()
}

/// The files in or below a folder that have this extension.
pub(crate) fn find(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = all_within(folder)?;
    paths.retain(|path| extension_of(path) == extension && path.is_file());
    Ok(paths)
}

/// Fails unless `path` has this extension. `kind` names the file in the error, such as `a walk`.
pub(crate) fn ensure_extension(path: &Path, kind: &str, extension: &str) -> Result<()> {
    let name = path.display();
    ensure!(extension_of(path) == extension, "{name}: {kind}'s name must end in .{extension}");
    Ok(())
}

/// Refuses a path that a link leads out of `folder`. Its last parts need not exist yet.
pub(crate) fn ensure_within(path: &Path, folder: &Path) -> Result<()> {
    let is_there = |it: &&Path| it.symlink_metadata().is_ok();
    let real = |it: &Path| Path::new(".").join(it).canonicalize();
    let nearest = path.ancestors().find(is_there).unwrap_or(Path::new(""));
    ensure!(
        real(nearest).in_file(path)?.starts_with(real(folder).in_file(folder)?),
        "{}: this is a link that leads out of the game's folder; put a copy in its place",
        nearest.display()
    );
    Ok(())
}
