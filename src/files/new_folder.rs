//! Filling a folder with new files, all of them or none.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::InFile;
use super::draft::Draft;
use super::staged::Staged;

/// The files and folders that have been made so far, in order. Dropping this removes them all.
#[derive(Default)]
struct Made(Vec<PathBuf>);

impl Drop for Made {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            // An error here is ignored, since the failure that caused the clean-up is the one to
            // report.
            if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }.ok();
        }
    }
}

impl Made {
    fn file(&mut self, path: &Path, draft: Draft) -> Result<()> {
        let mut folders: Vec<_> = path.ancestors().skip(1).collect();
        folders.retain(|folder| !folder.as_os_str().is_empty());
        for folder in folders.into_iter().rev().filter(|it| !it.is_dir()) {
            fs::create_dir(folder)?;
            self.0.push(folder.into());
        }
        Staged::of_draft(path, draft)?.commit_new()?;
        self.0.push(path.into());
        Ok(())
    }
}

/// Makes `folder` if need be, and writes each file at its path within that. It replaces nothing.
pub(crate) fn fill_folder<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> Result<()> {
    // Every file is written before any gets a name, so that a full disk or a kill leaves nothing
    // behind.
    let existing = folder.ancestors().find(|it| it.is_dir()).unwrap_or(Path::new("."));
    let draft = |(name, bytes): (&str, &[u8])| {
        let path = folder.join(name);
        let draft = Draft::write(existing, |out| Ok(out.write_all(bytes)?)).in_file(&path)?;
        Ok((path, draft))
    };
    let drafts = files.into_iter().map(draft).collect::<Result<Vec<_>>>()?;
    let mut made = Made::default();
    for (path, draft) in drafts {
        made.file(&path, draft).in_file(&path)?;
    }
    made.0.clear();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_at_the_last_file_takes_back_the_others_and_their_folders() {
        let root = tempfile::tempdir().unwrap();
        let files = [("a", &b"1"[..]), ("inner/b", b"2"), ("a", b"3")];
        assert!(fill_folder(&root.path().join("games/new"), files).is_err());
        assert_eq!(root.path().read_dir().unwrap().count(), 0);

        fs::write(root.path().join("a"), "theirs").unwrap();
        assert!(fill_folder(root.path(), files.into_iter().skip(1)).is_err());
        assert_eq!(root.path().read_dir().unwrap().count(), 1);
        assert_eq!(fs::read(root.path().join("a")).unwrap(), b"theirs");
    }
}
