//! Writing a file whole or not at all. The rules for what may be replaced are in `output`.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::InFile;
use super::draft::Draft;

/// A file that has been written in full under a temporary name. Dropping it leaves no trace.
#[must_use]
pub(crate) struct Staged {
    file: NamedTempFile,
    target: PathBuf,
}

/// Where a file is really to go, and the folder that it is in.
pub(super) fn destination(path: &Path) -> Result<(PathBuf, PathBuf)> {
    // Following a link first keeps it a link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    ensure!(!target.exists() || target.is_file(), "this is not a file that can be replaced");
    let folder = std::path::absolute(&target)?.with_file_name("");
    Ok((target, folder))
}

impl Staged {
    pub(super) fn write(
        path: &Path,
        write_all: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<Self> {
        let draft = destination(path).and_then(|(_, folder)| Draft::write(&folder, write_all));
        draft.and_then(|draft| Self::of_draft(path, draft)).in_file(path)
    }

    pub(crate) fn of(path: &Path, mut contents: impl Read) -> Result<Self> {
        Self::write(path, |out| Ok(std::io::copy(&mut contents, out).map(drop)?))
    }

    pub(super) fn of_draft(path: &Path, draft: Draft) -> Result<Self> {
        let (target, folder) = destination(path)?;
        let file = draft.into_named(&folder)?;
        if let Ok(replaced) = target.metadata() {
            file.as_file().set_permissions(replaced.permissions())?;
        }
        // Without a sync, a power cut could leave the new name on an empty file.
        file.as_file().sync_all()?;
        Ok(Self { file, target })
    }

    pub(super) fn temporary_path(&self) -> &Path {
        self.file.path()
    }

    /// Gives the file its real name, in place of any that had it.
    pub(crate) fn commit(self) -> Result<()> {
        let Self { file, target } = self;
        file.persist(&target).map(drop).map_err(|failure| failure.error).in_file(&target)
    }

    /// Gives the file its real name, unless something has that already.
    pub(super) fn commit_new(self) -> std::io::Result<()> {
        self.file.persist_noclobber(&self.target).map(drop).map_err(|failure| failure.error)
    }
}

/// Replaces a file whole, with no guard. This is for a path that only rheum writes to, such as a
/// golden or a save slot.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Staged::of(path, bytes)?.commit()
}

pub(crate) fn write_with_folders(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).in_file(path)?;
    write(path, bytes)
}

/// The names `STEM.EXTENSION`, `STEM-2.EXTENSION` and so on.
pub(crate) fn numbered_names(stem: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
    let numbered = (2..u32::MAX).map(move |number| format!("{stem}-{number}.{extension}"));
    [format!("{stem}.{extension}")].into_iter().chain(numbered).map(PathBuf::from)
}

/// Writes under the first of the [`numbered_names`] that is free, and returns that.
pub(crate) fn write_numbered(stem: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let free = numbered_names(stem, extension).filter(|it| it.symlink_metadata().is_err());
    let write = |path: PathBuf| match Staged::of(&path, bytes).map(Staged::commit_new) {
        // Another program has taken the name meanwhile.
        Ok(Err(error)) if error.kind() == ErrorKind::AlreadyExists => None,
        outcome => Some(outcome.and_then(|it| it.in_file(&path)).map(|()| path)),
    };
    free.into_iter().find_map(write).with_context(|| format!("{stem}: every name is taken"))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbered_file_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("shot.png"), "first").unwrap();
        fs::create_dir(path("shot-2.png")).unwrap();
        let written = write_numbered(path("shot").to_str().unwrap(), "png", b"third").unwrap();
        assert_eq!(written, path("shot-3.png"));
        assert_eq!(fs::read(written).unwrap(), b"third");
        assert_eq!(fs::read(path("shot.png")).unwrap(), b"first");
    }
}
