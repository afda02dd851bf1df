//! What kind of thing a path is, and what to type when it has been given to the wrong command.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use rheum_engine::game::Game;
use rheum_engine::world::Save;
use rheum_script::lua::SYSTEM_FILE;

use crate::files::{self, Start};
use crate::loader;
use crate::walk::GameSource;
use rheum_frontend::input::MediaKind;

/// How many levels of folders are searched for a game that the user may have meant.
const SEARCH_DEPTH: usize = 2;
const MAX_GAMES_TRIED: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FileKind {
    Picture,
    Tune,
    /// A folder of source, a built game, or the built-in one.
    Game,
    /// One file of a game's source.
    Source,
    Walk,
    Save,
    /// A folder that holds no source.
    Folder,
}

impl FileKind {
    pub(super) fn of(path: &Path) -> Option<Self> {
        if path.is_dir() {
            let has_source = path.join(SYSTEM_FILE).is_file()
                || files::find(path, rheum_script::EXTENSION).is_ok_and(|it| !it.is_empty());
            return Some(if has_source { Self::Game } else { Self::Folder });
        }
        if matches!(GameSource::named(path), GameSource::BuiltIn) {
            return Some(Self::Game);
        }
        let Start { bytes, .. } = Start::read(Some(path).filter(|it| it.is_file())?).ok()?;
        Some(match files::extension_of(path).as_str() {
            _ if Game::recognises(&bytes) => Self::Game,
            _ if Save::recognises(&bytes) => Self::Save,
            _ if rheum_script::is_source(path) => Self::Source,
            "walk" => Self::Walk,
            _ => match MediaKind::of_content(path, &bytes)? {
                MediaKind::Picture => Self::Picture,
                MediaKind::Tune => Self::Tune,
            },
        })
    }
}

/// A path as a word of a command. One that a shell would need quoted is left to the user.
fn word_for(path: &Path, otherwise: &str) -> String {
    let path = path.strip_prefix(".").ok().filter(|it| it.file_name().is_some()).unwrap_or(path);
    let is_plain =
        |it: char| it.is_alphanumeric() || "._-".contains(it) || std::path::is_separator(it);
    let word = path.to_str().filter(|it| it.chars().all(is_plain) && !it.starts_with('-'));
    word.unwrap_or(otherwise).into()
}

/// What to type instead, for a command that has failed.
pub(super) struct Hint {
    pub(super) text: String,
    /// Whether any errors in source come only of reading other folders' games as one.
    pub(super) explains_source_errors: bool,
}

pub(super) fn hint(given: &ArgMatches) -> Option<Hint> {
    let (command, given) = given.subcommand()?;
    let path_of = |id| given.try_get_one::<PathBuf>(id).ok().flatten().map(PathBuf::as_path);
    let (path, wanted): (_, &[_]) = match command {
        "view" => (path_of("files")?, &[FileKind::Picture, FileKind::Tune, FileKind::Folder]),
        "convert" => (path_of("pictures")?, &[FileKind::Picture]),
        "play" => (path_of("music")?, &[FileKind::Tune]),
        "run" if path_of("replay").is_none() => {
            (path_of("game").unwrap_or(Path::new(".")), &[FileKind::Game, FileKind::Folder])
        }
        _ => (path_of("game")?, &[FileKind::Game, FileKind::Folder]),
    };
    let kind = FileKind::of(path)?;
    if wanted.contains(&kind) {
        return (kind == FileKind::Game).then(|| hint_of_games_below(path, command))?;
    }
    let word = word_for(path, if path.is_dir() { "FOLDER" } else { "FILE" });
    let text = match kind {
        FileKind::Picture => format!("to see this picture, type `rheum view {word}`"),
        FileKind::Tune => format!("to hear this tune, type `rheum play {word}`"),
        FileKind::Game => format!("to play this game, type `rheum run {word}`"),
        FileKind::Walk => format!("to watch this walk, type `rheum run --replay {word}`"),
        FileKind::Save => format!("to go on from this save, type `rheum run GAME --load {word}`"),
        FileKind::Folder => {
            format!("to go through its pictures and tunes, type `rheum view {word}`")
        }
        FileKind::Source => return None,
    };
    Some(Hint { text, explains_source_errors: false })
}

/// Names the folders below this one that compile by themselves, if it has no source of its own.
fn hint_of_games_below(folder: &Path, command: &str) -> Option<Hint> {
    let entries = walkdir::WalkDir::new(folder).max_depth(SEARCH_DEPTH + 1).sort_by_file_name();
    let sources =
        entries.min_depth(1).into_iter().flatten().filter(|it| rheum_script::is_source(it.path()));
    let mut holders: Vec<_> =
        sources.filter_map(|it| Some((it.depth(), it.path().parent()?.to_owned()))).collect();
    holders.sort();
    holders.dedup();
    let holders: Vec<_> = holders.into_iter().map(|it| it.1).collect();
    if holders.first()? == folder {
        return None;
    }
    let is_outermost =
        |it: &&PathBuf| holders.iter().filter(|other| it.starts_with(other)).count() == 1;
    let outermost: Vec<_> = holders.iter().filter(is_outermost).collect();
    let games: Vec<_> =
        outermost.iter().take(MAX_GAMES_TRIED).filter(|it| loader::open(it).is_ok()).collect();
    let places: Vec<_> = games.iter().map(|it| it.display().to_string()).collect();
    let word = word_for(games.first()?, "FOLDER");
    Some(Hint {
        text: format!(
            "there is a game in {}: type `rheum {command} {word}`",
            places.join(" and in ")
        ),
        explains_source_errors: games.len() == outermost.len(),
    })
}
