//! The files that the picture window steps through, and the two of them that are open.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rheum_video::Backend;

use crate::media::{MediaFiles, Playlist, WatchedFiles};
use crate::terminal;
use rheum_frontend::input::{Art, Music, MusicOptions};

/// Art, with the mode that it is for if the user or the file has named one.
pub(super) type ArtAndMode = (Art, Option<&'static dyn Backend>);

pub(crate) struct OpenFiles {
    pub(crate) pictures: Playlist,
    pub(crate) tunes: Playlist,
    /// The mode that `--video` names, which is what a dump is read for.
    named_mode: Option<&'static dyn Backend>,
    /// The mode that the open picture was read for.
    dump_mode: Option<&'static dyn Backend>,
    music_options: MusicOptions,
    watched: Option<WatchedFiles>,
}

impl OpenFiles {
    pub(crate) fn new(
        files: MediaFiles,
        named_mode: Option<&'static dyn Backend>,
        music_options: MusicOptions,
    ) -> Self {
        let (mut pictures, mut tunes) = (Playlist::default(), Playlist::default());
        pictures.add(files.pictures);
        tunes.add(files.tunes);
        Self { pictures, tunes, named_mode, dump_mode: named_mode, music_options, watched: None }
    }

    /// Goes to some more files and folders. Returns whether they held pictures, and tunes.
    pub(super) fn add(&mut self, paths: &[PathBuf]) -> Result<(bool, bool)> {
        let MediaFiles { pictures, tunes } = MediaFiles::among(paths, self.named_mode.is_some())?;
        Ok((self.pictures.add(pictures), self.tunes.add(tunes)))
    }

    pub(crate) fn read_picture(&mut self) -> Result<Option<ArtAndMode>> {
        self.dump_mode = self.named_mode;
        let read = |path: &Path| Art::read_with_mode(path, self.named_mode);
        let art = self.pictures.current().map(read).transpose()?;
        self.dump_mode = art.as_ref().and_then(|it| it.1);
        Ok(art)
    }

    pub(crate) fn read_tune(&self) -> Result<Option<Music>> {
        self.tunes.current().map(|path| Music::read(path, self.music_options)).transpose()
    }

    /// Watches the open files from now on, in place of any others.
    pub(super) fn watch(&mut self) {
        let (picture, tune) = (self.pictures.current(), self.tunes.current());
        self.watched = WatchedFiles::watch(picture, self.dump_mode, tune, self.music_options)
            .map_err(|error| terminal::note(error.context("changes will not show")))
            .ok();
    }

    /// Reads the picture and the tune again. Each is `None` if its file has not changed.
    pub(super) fn reread(&mut self) -> (Option<Result<ArtAndMode>>, Option<Result<Music>>) {
        let (art, music) = self.watched.as_mut().map_or((None, None), WatchedFiles::reread);
        (art.map(|art| Ok((art?, self.dump_mode))), music)
    }
}
