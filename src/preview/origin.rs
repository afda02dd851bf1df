//! Where a preview's game comes from: a real one, or one that is made up round a single file.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{AssetId, AssetKind};
use crate::files::{self, InFile};
use crate::loader::{self, BUILT_GAME_PREFIX};
use crate::project::Project;
use crate::terminal;
use crate::walk::GameSource;
use crate::watch::Watch;
use rheum_engine::font::Font;
use rheum_engine::game::program::{CostumeSource, FontSource, FrameSource, PictureSource, Room};
use rheum_engine::game::{Faults, Game, Media, Name, PictureId, Program};
use rheum_script as script;

/// The fifth and sixth bytes of every Aseprite file.
const ASEPRITE_MAGIC: [u8; 2] = [0xE0, 0xA5];

pub(crate) enum Origin {
    Game(Box<Project>),
    /// A file that no game uses, with a watch on it if changes are to show.
    Loose(PathBuf, Option<Box<Watch>>),
}

/// A game that has been built for previewing, and what in it the command line asked for.
pub(crate) struct Opened {
    pub origin: Origin,
    pub game: Game,
    /// The folder of the game, or the one file that holds it.
    pub path: PathBuf,
    /// What to preview. `None` if the user named a game and nothing in it.
    pub asset_id: Option<AssetId>,
}

impl Opened {
    /// Opens a game, or a file that may belong to one. `name` chooses among the game's assets, or
    /// among those that use the file.
    pub(crate) fn at(path: &Path, name: Option<&str>, is_watched: bool) -> Result<Self> {
        let source = GameSource::named(path);
        if source == GameSource::BuiltIn || is_game(path).in_file(path)? {
            let mut opened = Self::game(&source, path, is_watched)?;
            let all = AssetId::all_in(&opened.game.program);
            opened.asset_id = name.map(|it| AssetId::named(it, &all)).transpose().in_file(path)?;
            return Ok(opened);
        }
        let real = path.canonicalize().in_file(path)?;
        if let Some(folder) = loader::folder_around(&real).filter(|it| mentions(it, &real)) {
            let mut opened = Self::game(&GameSource::At(folder.into()), folder, is_watched)?;
            let is_it = |part: &str| {
                files::as_stored(folder.join(part)).canonicalize().is_ok_and(|it| it == real)
            };
            let mut users = AssetId::all_in(&opened.game.program);
            users.retain(|asset_id| asset_id.uses(&opened.game.program, is_it));
            if let Some(first) = users.first() {
                if name.is_none() && users.len() > 1 {
                    let all = AssetId::list(&users).join("; ");
                    terminal::note(format_args!(
                        "this is {first}; add a name for another of {all}"
                    ));
                }
                let named = name.map(|it| AssetId::named(it, &users)).transpose().in_file(path)?;
                opened.asset_id = named.or(Some(first.clone()));
                return Ok(opened);
            }
        }
        if let Some(name) = name {
            bail!("{}: this is part of no game, so there is no `{name}` to choose", path.display());
        }
        let watch = is_watched.then(|| unless_refused(Watch::new([path]))).flatten();
        let game = game_of_file(path)?;
        let asset_id = AssetId::all_in(&game.program).pop();
        Ok(Self {
            origin: Origin::Loose(path.into(), watch.map(Box::new)),
            game,
            path: path.into(),
            asset_id,
        })
    }

    fn game(source: &GameSource, path: &Path, is_watched: bool) -> Result<Self> {
        let new = || Project::new(source.clone(), &[]);
        let watched = is_watched.then(|| unless_refused(new().watched())).flatten();
        let mut origin = Origin::Game(watched.unwrap_or_else(new).into());
        Ok(Self { game: origin.build()?, origin, path: path.into(), asset_id: None })
    }
}

/// Turns a failure to watch files into a note. A system may have run out of watches, which is no
/// reason to show nothing.
fn unless_refused<T>(watching: Result<T>) -> Option<T> {
    watching.map_err(|error| terminal::note(error.context("changes will not show"))).ok()
}

fn is_game(path: &Path) -> Result<bool> {
    if path.is_dir() {
        return Ok(true);
    }
    let mut start = Vec::new();
    std::fs::File::open(path)?.take(BUILT_GAME_PREFIX.len() as u64).read_to_end(&mut start)?;
    Ok(start == BUILT_GAME_PREFIX || script::is_source(path))
}

/// Whether any source in `folder` has the file's name in it. Asking this first spares a file that
/// only lies near a game from that game's build errors.
fn mentions(folder: &Path, file: &Path) -> bool {
    let text = |path: &PathBuf| files::read(path).and_then(|it| files::text_of(&it)).ok();
    let sources = files::find(folder, script::EXTENSION).unwrap_or_default();
    let name = files::composed(&files::name_of(file)).to_lowercase();
    sources.iter().filter_map(text).any(|text| text.to_lowercase().contains(&name))
}

/// Makes up a game round one file: a costume, a font, or for any other picture a room.
fn game_of_file(path: &Path) -> Result<Game> {
    let (bytes, shown_path) = (files::read(path)?, path.display().to_string());
    let kind = match files::extension_of(path).as_str() {
        _ if bytes.get(4..6) == Some(&ASEPRITE_MAGIC) => AssetKind::Costume,
        _ if Font::read(&bytes).is_ok() => AssetKind::Font,
        "ase" | "aseprite" => AssetKind::Costume,
        "bdf" | "psf" => AssetKind::Font,
        _ => AssetKind::Room,
    };
    let (name, file) = (Name::from(files::name_of(path).as_str()), shown_path.clone());
    let mut program = Program::default();
    match kind {
        AssetKind::Costume => {
            let frames = Some(FrameSource::Aseprite(file));
            program.costumes.insert(name, CostumeSource { frames, ..CostumeSource::default() });
        }
        AssetKind::Font => _ = program.fonts.insert(name, FontSource::File(file)),
        AssetKind::Room => {
            program.pictures.push(PictureSource::File { path: file, part: None, clear: None });
            program.rooms.insert(name, Room { background: Some(PictureId(0)), ..Room::default() });
        }
    }
    let (mut files, mut faults) = ([(shown_path, bytes)].into_iter().collect(), Faults::new());
    let media = Media::load(&program, &mut files, &mut faults);
    faults.extend(media.source_faults(&program));
    ensure!(
        faults.is_empty() || kind != AssetKind::Room,
        "{:#}; a preview is of a costume, a font, a picture or a game",
        faults[0].1
    );
    let game = Game::new(program, media, files, &mut faults).in_file(path)?;
    faults.into_iter().next().map_or(Ok(game), |(_, error)| Err(error))
}

impl Origin {
    /// Whether a file has been saved that calls for another build.
    pub(crate) fn has_changed(&mut self) -> bool {
        match self {
            Self::Game(project) => project.has_changed(),
            Self::Loose(_, watch) => watch.as_mut().is_some_and(|it| !it.changes().is_empty()),
        }
    }

    pub(crate) fn build(&mut self) -> Result<Game> {
        match self {
            Self::Game(project) => Ok(project.build()?.0),
            Self::Loose(path, _) => game_of_file(path),
        }
    }

    pub(crate) fn project(&mut self) -> Result<&mut Project> {
        let project = if let Self::Game(project) = self { Some(&mut **project) } else { None };
        project
            .context("cues and transitions are kept in a game's source, and no game uses this file")
    }

    pub(crate) fn unsaved_count(&self) -> usize {
        if let Self::Game(project) = self { project.unsaved().len() } else { 0 }
    }
}
