//! Walkthroughs: lists of steps that play a game as a player would, and look and listen on the way.
//!
//! ```text
//! text ─▶ parse ─▶ steps ─▶ Player ─▶ World ─▶ Captures       real play ─▶ WalkRecorder ─▶ text
//!                             └─▶ Tape ─▶ a replay, or the thorough checks
//! ```

mod approach;
mod heard;
mod legacy;
mod parse;
mod phrase;
mod player;
mod record;
mod runner;
mod step;
mod tape;
mod thorough;
mod words;

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
pub(crate) use approach::{Approach, is_players_turn};
pub(crate) use phrase::{choice, sentence, suggestion, words_for};
pub(crate) use player::{MAX_WAITED_MINUTES, Player};
pub(crate) use record::WalkRecorder;
pub(crate) use runner::{Capture, RunResult, Sight, Sound, Subject};
pub(crate) use step::{Selection, Tolerance};
pub(crate) use thorough::{Divergence, Trials, try_thoroughly};
pub(crate) use words::quoted;

use self::step::{Line, Step};
use crate::loader;
use crate::{bundled, files};
use rheum_engine::game::Game;
use rheum_script as script;
use rheum_script::Sources;

pub(crate) const EXTENSION: &str = "walk";
const BUILT_IN: &str = "built-in";

/// Where a game comes from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GameSource {
    BuiltIn,
    /// A folder of source, or a built game.
    At(PathBuf),
}

impl GameSource {
    /// As the command line gives it.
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

pub(crate) struct Walk {
    path: PathBuf,
    /// What its `game` line names.
    game: Option<GameSource>,
    lines: Vec<Line>,
}

impl Walk {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read(path)?)
    }

    pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        parse::walk(path, bytes)
    }

    /// One that looks at a game when the player first has control.
    pub(crate) fn of_opening(game: &Path) -> Result<Self> {
        Ok(Self { game: Some(GameSource::At(game.into())), ..parse::walk(game, b"shot opening")? })
    }

    /// The pictures and music that it shows and plays.
    pub(crate) fn media(&self) -> Vec<&PathBuf> {
        let steps = self.lines.iter().map(|line| &line.step);
        steps
            .filter_map(|it| {
                if let Step::Show(path) | Step::Play(path) = it { Some(path) } else { None }
            })
            .collect()
    }

    /// The names of its shots and listens.
    pub(crate) fn capture_names(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter_map(|line| match &line.step {
            Step::Shot(name) | Step::Listen(name, _) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Whether it has a step that can fail.
    pub(crate) fn checks_something(&self) -> bool {
        self.capture_names().next().is_some()
            || self.lines.iter().any(|line| matches!(line.step, Step::Move(_)))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The game that it names, or else the one whose folder it lies in, unless the user has named
    /// another. `None` if it plays none.
    pub(crate) fn game_unless(&self, other: Option<&Path>) -> Result<Option<GameSource>> {
        let Some(line) = self.lines.iter().find(|line| matches!(line.step, Step::Move(_))) else {
            return Ok(None);
        };
        let named = other.map(GameSource::named).or_else(|| self.game.clone());
        let game = named.or_else(|| game_around(&self.path).map(GameSource::At));
        game.map(Some).with_context(|| {
            format!(
                "{}: this step needs a game; put the walk in a game's folder, \
                 or begin it with `game FOLDER`",
                self.place_of(line)
            )
        })
    }

    fn place_of(&self, line: &Line) -> String {
        format!("{}:{}", self.path.display(), line.number)
    }
}

pub(crate) fn folder_of(walk: &Path) -> &Path {
    walk.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The game's folder, from the walk's own upward.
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
    Ok(format!("game {}\n", words::quoted(&parts.join("/"))))
}

#[cfg(test)]
mod random_play;
