//! Which game a walk plays: the one that it names, or the one whose folder it lies in.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::words::quoted;
use crate::{bundled, loader};
use rheum_engine::game::Game;
use rheum_script::{self as script, Sources};

/// The name of the built-in game, in a walk and on the command line.
pub(super) const BUILT_IN: &str = "built-in";

/// Where a game comes from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GameSource {
    BuiltIn,
    /// A folder of source, or a built game.
    At(PathBuf),
}

impl GameSource {
    /// The game that a command-line argument names. A real path called `built-in` takes precedence.
    pub(crate) fn named(path: &Path) -> Self {
        if path == Path::new(BUILT_IN) && !path.exists() {
            Self::BuiltIn
        } else {
            Self::At(path.into())
        }
    }

    pub(crate) fn open(&self) -> Result<(Game, Sources)> {
        match self {
            Self::BuiltIn => script::compile_bundle(bundled::DEMO),
            Self::At(path) => loader::open(path),
        }
    }
}

/// The folder that holds `walk`, which is `.` for a bare file name.
pub(crate) fn folder_of(walk: &Path) -> &Path {
    walk.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The game round each folder of walks, which is looked for only once.
#[derive(Default)]
pub(crate) struct GamesAround(BTreeMap<PathBuf, Option<PathBuf>>);

impl GamesAround {
    pub(super) fn of(&mut self, walk: &Path) -> Option<PathBuf> {
        self.0.entry(folder_of(walk).into()).or_insert_with(|| game_around(walk)).clone()
    }
}

/// The nearest game's folder at or above the walk's own.
fn game_around(walk: &Path) -> Option<PathBuf> {
    let own = folder_of(walk);
    let upward = own.canonicalize().ok()?;
    let game = loader::folder_around(&upward)?;
    // The user's own spelling of the path makes shorter messages.
    let as_given = own.ancestors().find(|it| it.canonicalize().is_ok_and(|it| it == game));
    Some(as_given.unwrap_or(game).to_owned())
}

/// The line that a walk at `walk` must begin with to find `game`; empty if it needs none.
pub(crate) fn heading(game: &GameSource, walk: &Path) -> Result<String> {
    let GameSource::At(game) = game else { return Ok(format!("game {BUILT_IN}\n")) };
    let (game, folder) = (game.canonicalize()?, folder_of(walk).canonicalize()?);
    if game_around(walk).is_some_and(|around| around.canonicalize().is_ok_and(|it| it == game)) {
        return Ok(String::new());
    }
    let shared = game.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(game.components().skip(shared));
    let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
    Ok(format!("game {}\n", quoted(&parts.join("/"))))
}
