//! Reading files within a limit, and writing them whole, without losing any of the user's.

mod checksums;
mod draft;
mod new_folder;
mod output;
pub(crate) mod png_mark;
mod spelling;
mod staged;

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub(crate) use checksums::has_checksum;
pub(crate) use new_folder::fill_folder;
pub(crate) use output::{Inputs, Output, Written, commit};
pub(crate) use rheum_engine::text::{composed, extension_of, name_of, text_of};
pub(crate) use spelling::{Spellings, as_stored, locate};
pub(crate) use staged::{Staged, numbered_names, write, write_numbered, write_with_folders};

const MAX_INPUT_MEGABYTES: u64 = 512;

/// Puts a file's name before an error.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(Into::into).with_context(|| path.display().to_string())
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_unnamed(path).in_file(path)?;
    ensure!(!bytes.is_empty(), "{}: the file is empty", path.display());
    Ok(bytes)
}

/// Reads a file, leaving its name out of any error, for a caller that names the file itself.
pub(crate) fn read_unnamed(path: &Path) -> Result<Vec<u8>> {
    let file = open(path)?;
    ensure_readable_length(file.metadata()?.len())?;
    // A pipe or a device does not know its length.
    let mut bytes = Vec::with_capacity(file.metadata()?.len() as usize);
    ensure_readable_length(
        file.take((MAX_INPUT_MEGABYTES << 20) + 1).read_to_end(&mut bytes)? as u64
    )?;
    Ok(bytes)
}

pub(crate) fn ensure_readable_length(bytes: u64) -> Result<()> {
    ensure!(
        bytes <= MAX_INPUT_MEGABYTES << 20,
        "the file is over the limit of {MAX_INPUT_MEGABYTES} MB"
    );
    Ok(())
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
