//! Reading files within a limit, and writing them whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;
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
    let (file, limit) = (File::open(path)?, MAX_INPUT_MEGABYTES << 20);
    let too_large = || format!("the file is over the limit of {MAX_INPUT_MEGABYTES} MB");
    ensure!(file.metadata()?.len() <= limit, too_large());
    // A pipe or a device does not know its length.
    let mut bytes = Vec::new();
    ensure!(file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit, too_large());
    Ok(bytes)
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

/// Refuses to write `output` over one of the files that it is made from.
pub(crate) fn ensure_not_an_input(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let Ok(target) = fs::canonicalize(output) else { return Ok(()) };
    if inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target)) {
        bail!("{}: this is also an input; choose another name for the output", output.display());
    }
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

/// A file that has been written in full under a temporary name. Dropping it leaves no trace.
#[must_use]
pub(crate) struct Staged {
    file: NamedTempFile,
    target: PathBuf,
}

/// Where a file is really to go, and the folder that it is in.
fn destination(path: &Path) -> Result<(PathBuf, PathBuf)> {
    // Following a link first keeps it a link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    ensure!(!target.exists() || target.is_file(), "this is not a file that can be replaced");
    let folder = std::path::absolute(&target)?.with_file_name("");
    Ok((target, folder))
}

impl Staged {
    /// For what takes long to make. Until it is done it has no name at all, so that nothing is left
    /// if the user interrupts it.
    pub(crate) fn write(
        path: &Path,
        write_all: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<Self> {
        let draft = || {
            let mut writer = BufWriter::new(tempfile::tempfile_in(destination(path)?.1)?);
            write_all(&mut writer)?;
            let mut file = writer.into_inner()?;
            file.rewind()?;
            Ok::<_, anyhow::Error>(file)
        };
        Self::of(path, draft().in_file(path)?)
    }

    pub(crate) fn of(path: &Path, mut contents: impl Read) -> Result<Self> {
        let mut stage = || {
            let (target, folder) = destination(path)?;
            // Unlike the library's own files, this one gets the user's usual permissions.
            let mut file = tempfile::Builder::new()
                .prefix(".rheum-")
                .make_in(folder, |path| File::create_new(path))?;
            std::io::copy(&mut contents, file.as_file_mut())?;
            if let Ok(replaced) = target.metadata() {
                file.as_file().set_permissions(replaced.permissions())?;
            }
            // Or a power cut could leave the new name on an empty file.
            file.as_file().sync_all()?;
            Ok::<_, anyhow::Error>(Self { file, target })
        };
        stage().in_file(path)
    }

    /// Gives the file its real name, in place of any that had it.
    pub(crate) fn commit(self) -> Result<()> {
        self.file
            .persist(&self.target)
            .map(drop)
            .map_err(|failure| failure.error)
            .in_file(&self.target)
    }
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Staged::of(path, bytes)?.commit()
}

pub(crate) fn write_with_folders(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).in_file(path)?;
    write(path, bytes)
}

/// `STEM.EXTENSION` in the current folder, or `STEM-2.EXTENSION` and so on if that is taken.
pub(crate) fn unused_name(stem: &str, extension: &str) -> PathBuf {
    let numbered = (2..u32::MAX).map(|number| format!("{stem}-{number}"));
    let mut names = [stem.to_owned()]
        .into_iter()
        .chain(numbered)
        .map(|stem| PathBuf::from(format!("{stem}.{extension}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}
