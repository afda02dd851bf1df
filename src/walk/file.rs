//! A walk's file, once it has been parsed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::game_source::{GameSource, GamesAround};
use super::step::{Step, WalkLine};
use crate::files;

pub(crate) const EXTENSION: &str = "walk";

pub(crate) fn is_walk(path: &Path) -> bool {
    files::extension_of(path) == EXTENSION
}

/// The steps of a `.walk` file, and the game that they are for.
pub(crate) struct Walk {
    pub(super) path: PathBuf,
    /// The game that the walk's `game` line names, if it has one.
    pub(super) game: Option<GameSource>,
    pub(super) lines: Vec<WalkLine>,
}

impl Walk {
    /// The picture, palette and music files that the walk shows and plays.
    pub(crate) fn media(&self) -> Vec<&Path> {
        let steps = self.lines.iter().map(|line| &line.step);
        let files = steps.flat_map(|step| match step {
            Step::Show(path) | Step::Play(path) => vec![path.as_path()],
            Step::Video(video) => video.flags.files().collect(),
            Step::Sound(sound) => sound.flags.files().collect(),
            _ => Vec::new(),
        });
        files.collect()
    }

    /// The names of the walk's shots and listens.
    pub(crate) fn capture_names(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter_map(|line| match &line.step {
            Step::Shot(name) | Step::Listen(name, _) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Whether the walk has a step that can fail.
    pub(crate) fn checks_something(&self) -> bool {
        self.capture_names().next().is_some()
            || self.lines.iter().any(|line| matches!(line.step, Step::Game(_)))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The game to play: `other` if the user gave one, else the one that the walk names, else the
    /// one whose folder it lies in. `None` if the walk has no step in a game.
    pub(crate) fn game_unless(&self, other: Option<&Path>) -> Result<Option<GameSource>> {
        self.game_among(other, &mut GamesAround::default())
    }

    /// Like [`Self::game_unless`], for one of many walks.
    pub(crate) fn game_among(
        &self,
        other: Option<&Path>,
        games: &mut GamesAround,
    ) -> Result<Option<GameSource>> {
        let Some(line) = self.lines.iter().find(|line| matches!(line.step, Step::Game(_))) else {
            return Ok(None);
        };
        let named = other.map(GameSource::named).or_else(|| self.game.clone());
        let game = named.or_else(|| games.of(&self.path).map(GameSource::At));
        game.map(Some).with_context(|| {
            format!(
                "{}: this step needs a game; put the walk in a game's folder, \
                 or begin it with `game FOLDER`",
                self.location_of(line)
            )
        })
    }

    pub(super) fn location_of(&self, line: &WalkLine) -> String {
        format!("{}:{}", self.path.display(), line.number)
    }
}
