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

use anyhow::{Context, Result, bail, ensure};
pub(crate) use checksums::has_checksum;
pub(crate) use new_folder::fill_folder;
pub(crate) use output::{Inputs, Output, commit};
pub(crate) use spelling::{Spellings, as_stored, composed, locate};
pub(crate) use staged::{Staged, numbered_names, write, write_numbered, write_with_folders};
use unicode_normalization::UnicodeNormalization;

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

/// For a caller that has its own name for the file.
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
    /// A JPEG may have several segments of 64 KB before its size.
    const MAX_BYTES: u64 = 256 << 10;

    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { file_length: file.metadata()?.len(), bytes: Self::bytes_of(file)? })
    }

    /// For contents whose length is only known at their end.
    pub(crate) fn of_stream(mut contents: impl Read) -> io::Result<Self> {
        let bytes = Self::bytes_of(&mut contents)?;
        let file_length = bytes.len() as u64 + io::copy(&mut contents, &mut io::sink())?;
        Ok(Self { bytes, file_length })
    }

    fn bytes_of(contents: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        contents.take(Self::MAX_BYTES).read_to_end(&mut bytes).map(|_| bytes)
    }
}

/// However a text file was saved, this is the same.
pub(crate) fn text_of(bytes: &[u8]) -> Result<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let bad_line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
    if let Some(line) = bad_line.filter(|_| is_damaged) {
        bail!("line {} is not UTF-8; save the file as that", line + 1);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect())
}

/// All that is in a folder or within it, in order, but for the hidden copies that editors leave.
pub(crate) fn all_within(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.filter_entry(is_shown).map(|entry| Ok(entry?.into_path())).collect()
}

/// The files with an extension, in a folder or within it.
pub(crate) fn find(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = all_within(folder)?;
    paths.retain(|path| extension_of(path) == extension && path.is_file());
    Ok(paths)
}

/// The last part of a path, for titles and labels.
pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The extension in lower case; empty if there is none.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// `kind` is what the file is to be, such as `a walk`.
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
