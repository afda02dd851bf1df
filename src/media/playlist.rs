//! The pictures and tunes that a viewer steps through.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files::{self, InFile, Start};
use rheum_frontend::input::MediaKind;

/// Some files in order, and the one that is open.
#[derive(Default)]
pub(crate) struct Playlist {
    paths: Vec<PathBuf>,
    pub position: usize,
}

impl Playlist {
    pub(crate) fn len(&self) -> usize {
        self.paths.len()
    }

    pub(crate) fn current(&self) -> Option<&Path> {
        self.paths.get(self.position).map(PathBuf::as_path)
    }

    /// Appends those of `paths` that it lacks and goes to the first of `paths`. Returns whether there
    /// were any.
    pub(crate) fn add(&mut self, paths: Vec<PathBuf>) -> bool {
        let Some(first) = paths.first().cloned() else { return false };
        let mut known: HashSet<_> = self.paths.iter().cloned().collect();
        self.paths.extend(paths.into_iter().filter(|it| known.insert(it.clone())));
        self.position = self.paths.iter().position(|it| *it == first).unwrap_or(0);
        true
    }

    /// Such as `3/20`. One file alone has no number.
    pub(crate) fn number(&self) -> Option<String> {
        (self.len() > 1).then(|| format!("{}/{}", self.position + 1, self.len()))
    }
}

/// Files, sorted by kind.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct MediaFiles {
    pub pictures: Vec<PathBuf>,
    pub tunes: Vec<PathBuf>,
}

impl MediaFiles {
    /// These files, and all in or below these folders. A file of no known kind counts as a picture,
    /// whose reader will say what is wrong. A folder's `.bin` files count only `with_dumps`.
    pub(crate) fn among(paths: &[PathBuf], with_dumps: bool) -> Result<Self> {
        let mut found = Self::default();
        for path in paths {
            if !path.is_dir() {
                found.push(path.clone(), kind_of_file(path).unwrap_or(MediaKind::Picture));
                continue;
            }
            let before = found.pictures.len() + found.tunes.len();
            for file in files::all_within(path).in_file(path)?.into_iter().filter(|it| it.is_file())
            {
                let is_dump = with_dumps && files::extension_of(&file) == "bin";
                if let Some(kind) =
                    MediaKind::of_name(&file).or(is_dump.then_some(MediaKind::Picture))
                {
                    found.push(file, kind);
                }
            }
            let has_any = found.pictures.len() + found.tunes.len() > before;
            ensure!(has_any, "{}: there are no pictures or tunes in this folder", path.display());
        }
        Ok(found)
    }

    fn push(&mut self, path: PathBuf, kind: MediaKind) {
        match kind {
            MediaKind::Picture => self.pictures.push(path),
            MediaKind::Tune => self.tunes.push(path),
        }
    }
}

/// By its content, or else by its name. A pipe is not looked into, since it cannot be read twice.
fn kind_of_file(path: &Path) -> Option<MediaKind> {
    MediaKind::of_content(path, &Start::read(Some(path).filter(|it| it.is_file())?).ok()?.bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_sorted_by_names_and_a_named_file_by_content() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        for name in ["in/b.PNG", "in/a/deep.pcx", "in/t.mid", "in/x.txt", "in/.h.png", "in/d.bin"] {
            files::write_with_folders(&at(name), b"x").unwrap();
        }
        files::write(&at("tune.png"), include_bytes!("../../assets/test-card.mid")).unwrap();
        let expected = MediaFiles {
            pictures: vec![at("in/a/deep.pcx"), at("in/b.PNG")],
            tunes: vec![at("in/t.mid"), at("tune.png")],
        };
        assert_eq!(MediaFiles::among(&[at("in"), at("tune.png")], false).unwrap(), expected);
        assert_eq!(MediaFiles::among(&[at("in")], true).unwrap().pictures[2], at("in/d.bin"));
    }

    #[test]
    fn a_file_that_is_added_again_is_gone_to_and_not_listed_twice() {
        let mut list = Playlist::default();
        list.add(["a", "b"].map(PathBuf::from).into());
        list.add(["b", "c"].map(PathBuf::from).into());
        assert_eq!((list.current(), list.number()), (Some("b".as_ref()), Some("2/3".into())));
    }
}
