//! Reading files within a limit, and writing them whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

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
    let read_within_limit = || {
        let (file, limit) = (File::open(path)?, MAX_INPUT_MEGABYTES << 20);
        let too_large = || format!("the file is over the limit of {MAX_INPUT_MEGABYTES} MB");
        ensure!(file.metadata()?.len() <= limit, too_large());
        // A pipe or a device does not know its length.
        let mut bytes = Vec::new();
        ensure!(file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit, too_large());
        ensure!(!bytes.is_empty(), "the file is empty");
        Ok(bytes)
    };
    read_within_limit().in_file(path)
}

/// The last part of a path, for titles and labels.
pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The extension in lower case; empty if there is none.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Refuses to write `output` over one of the files that it is made from.
pub(crate) fn ensure_not_an_input(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let Ok(target) = fs::canonicalize(output) else { return Ok(()) };
    if inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target)) {
        bail!("{}: this is also an input; choose another name for the output", output.display());
    }
    Ok(())
}

/// A file that has been written in full under a temporary name. Dropping it leaves no trace.
#[must_use]
pub(crate) struct Staged {
    file: NamedTempFile,
    target: PathBuf,
}

impl Staged {
    pub(crate) fn write(
        path: &Path,
        write_all: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<Self> {
        let stage = || {
            // Following a link first keeps it a link.
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            ensure!(
                !target.exists() || target.is_file(),
                "this is not a file that can be replaced"
            );
            let folder = std::path::absolute(&target)?.with_file_name("");
            // Unlike the library's own files, this one gets the user's usual permissions.
            let file = tempfile::Builder::new()
                .prefix(".rheum-")
                .make_in(folder, |path| File::create_new(path))?;
            let mut writer = BufWriter::new(file.as_file());
            write_all(&mut writer)?;
            writer.flush()?;
            drop(writer);
            Ok(Self { file, target })
        };
        stage().in_file(path)
    }

    pub(crate) fn of_bytes(path: &Path, bytes: &[u8]) -> Result<Self> {
        Self::write(path, |file| Ok(file.write_all(bytes)?))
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
    Staged::of_bytes(path, bytes)?.commit()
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
