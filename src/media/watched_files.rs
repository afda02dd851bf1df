//! The files that a picture and its music came from, to be read again when they are saved.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rheum_video::Backend;

use crate::watch::Watch;
use rheum_frontend::input::{Art, Music, MusicOptions, files_beside};

pub(crate) struct WatchedFiles {
    picture: Option<(PathBuf, Watch)>,
    dump_mode: Option<&'static dyn Backend>,
    music: Option<(PathBuf, Watch)>,
    music_options: MusicOptions,
}

impl WatchedFiles {
    pub(crate) fn watch(
        picture: Option<&Path>,
        dump_mode: Option<&'static dyn Backend>,
        music: Option<&Path>,
        music_options: MusicOptions,
    ) -> Result<Self> {
        // Only regular files are watched, since a pipe cannot be read twice.
        let watched = |path: &Path, beside: Vec<PathBuf>| {
            let files = [path.to_owned()].into_iter().chain(beside).filter(|it| it.is_file());
            Watch::new(files).map(|watch| (path.to_owned(), watch))
        };
        let picture = picture.map(|path| watched(path, files_beside(path)));
        let music = music.map(|path| watched(path, Vec::new()));
        Ok(Self {
            picture: picture.transpose()?,
            dump_mode,
            music: music.transpose()?,
            music_options,
        })
    }

    /// Reads the picture and the music again. Each is `None` if its file has not changed.
    pub(crate) fn reread(&mut self) -> (Option<Result<Art>>, Option<Result<Music>>) {
        let changed = |file: &mut Option<(PathBuf, Watch)>| {
            file.as_mut()
                .and_then(|(path, watch)| (!watch.changes().is_empty()).then(|| path.clone()))
        };
        (
            changed(&mut self.picture).map(|path| Art::read(&path, self.dump_mode)),
            changed(&mut self.music).map(|path| Music::read(&path, self.music_options)),
        )
    }
}
