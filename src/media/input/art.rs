//! Something to show: a picture, a film, a dump of video memory, a moment of a game, or the test card.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rheum_video::card::PortWrite;
use rheum_video::{
    Backend, Dither, Fit, Frame, KeyColour, Picture, Reel, Scene, Screen, Settings, Still,
};

use super::film_file::FilmFile;
use super::{ArtDisplay, test_card};
use crate::files::{self, InFile};
use rheum_engine::world::World;

/// The user's choices about how art is shown.
#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub settings: Settings,
    pub fit: Fit,
    /// The one frame of a film to show, as a still.
    pub frame: Option<usize>,
    /// Port writes to make after a dump is loaded, from `--reg`.
    pub register_writes: Vec<PortWrite>,
    pub key_colour: KeyColour,
}

/// Whether a picture's colours are to cycle, and a film is to go round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Still,
    Cycling,
}

enum Content {
    Picture(Picture),
    Film(Box<FilmFile>),
    /// A finished frame, with the scene for which a card's colours are chosen. In a game, that is
    /// the room's or the film's.
    Frame(Box<Frame>, Scene),
    Dump {
        memory: Vec<u8>,
        dac: Option<Vec<u8>>,
    },
}

pub(crate) struct Art {
    path: PathBuf,
    content: Content,
}

/// The path of the file of DAC colours beside a dump. A DOS name is in capitals, so `.BIN` goes
/// with `.PAL`.
pub(crate) fn palette_path(dump: &Path) -> PathBuf {
    let extension = if dump.extension().is_some_and(|it| it == "BIN") { "PAL" } else { "pal" };
    files::as_stored(dump.with_extension(extension))
}

impl Art {
    pub(crate) fn test_card() -> Self {
        let frame = Box::new(test_card::draw());
        let scene = Scene::of(&frame);
        Self { path: "test card".into(), content: Content::Frame(frame, scene) }
    }

    /// What a player sees at this tick.
    pub(crate) fn of_world(name: &str, world: &World) -> Self {
        let scene = world.scene().clone();
        Self { path: name.into(), content: Content::Frame(Box::new(world.frame()), scene) }
    }

    /// Reads a picture or a film, or a dump for `dump_mode` if the user has named a mode.
    pub(crate) fn read(path: &Path, dump_mode: Option<&dyn Backend>) -> Result<Self> {
        Self::from_bytes(path, files::read(path)?, dump_mode)
    }

    pub(crate) fn from_bytes(
        path: &Path,
        bytes: Vec<u8>,
        dump_mode: Option<&dyn Backend>,
    ) -> Result<Self> {
        let mode = dump_mode.map(Backend::mode);
        // A dump has no signature, and may begin with any format's by chance.
        let has_dump_size = mode.is_some_and(|mode| mode.layout.dump_bytes() == bytes.len());
        let is_dump =
            files::extension_of(path) == "bin" && (has_dump_size || !Picture::recognises(&bytes));
        let content = match mode {
            _ if !is_dump && Reel::recognises(&bytes) => {
                Content::Film(FilmFile::new(bytes).in_file(path)?.into())
            }
            _ if !is_dump => Content::Picture(Picture::decode(&bytes).in_file(path)?),
            None => bail!(
                "{}: a dump does not say which mode it is for; name one with --video",
                path.display()
            ),
            Some(mode) => {
                let needs_dac = has_dump_size && mode.has_own_palette();
                let dac = needs_dac.then(|| files::read(&palette_path(path))).transpose();
                let why = || {
                    format!(
                        "{}: a dump for {} needs its palette beside it",
                        path.display(),
                        mode.name
                    )
                };
                Content::Dump { memory: bytes, dac: dac.with_context(why)? }
            }
        };
        Ok(Self { path: path.to_owned(), content })
    }

    pub(crate) fn name(&self) -> String {
        files::name_of(&self.path)
    }

    /// Whether the art is a picture file or a film, which are the kinds that are fitted to the
    /// screen.
    pub(crate) fn is_picture(&self) -> bool {
        matches!(self.content, Content::Picture(_) | Content::Film(_))
    }

    pub(crate) fn is_film(&self) -> bool {
        matches!(self.content, Content::Film(_))
    }

    /// Whether the art is a dump of video memory, which belongs to one mode and is neither fitted
    /// nor dithered.
    pub(crate) fn is_dump(&self) -> bool {
        matches!(self.content, Content::Dump { .. })
    }

    /// Puts the art on a card.
    pub(crate) fn display(
        &self,
        backend: &'static dyn Backend,
        look: &Look,
        motion: Motion,
    ) -> Result<ArtDisplay> {
        let picture = match &self.content {
            Content::Picture(picture) => Cow::Borrowed(picture),
            Content::Film(film) if motion == Motion::Cycling && look.frame.is_none() => {
                let of_film = |print| ArtDisplay::of_film(backend, &print, look.settings);
                return film.print(look.fit).and_then(of_film).in_file(&self.path);
            }
            Content::Film(film) => {
                Cow::Owned(film.still(look.frame.unwrap_or(0)).in_file(&self.path)?)
            }
            Content::Frame(frame, scene) => {
                let frame = Frame::clone(frame);
                return ArtDisplay::of_frame(backend, frame, scene, look.settings)
                    .in_file(&self.path);
            }
            Content::Dump { memory, dac } => {
                return self.load_dump(backend, look, memory, dac.as_deref());
            }
        };
        let Look { settings, fit, key_colour, .. } = *look;
        if motion == Motion::Still || !picture.has_cycling_pixels() {
            let still = Still::new(&picture, backend, &settings, fit, key_colour);
            return Ok(ArtDisplay::Still(Box::new(still.in_file(&self.path)?)));
        }
        let frame = if settings.dither.is_some_and(Dither::is_period) {
            Frame::from_cycling_picture(&picture, fit, settings.dither)
        } else {
            Frame::from_cycling_picture_for(&picture, backend.mode().size(), fit)
        };
        let scene = Scene::of(&frame).with_tone(rheum_video::Tone::Auto);
        ArtDisplay::of_frame(backend, frame, &scene, settings).in_file(&self.path)
    }

    fn load_dump(
        &self,
        backend: &'static dyn Backend,
        look: &Look,
        memory: &[u8],
        dac: Option<&[u8]>,
    ) -> Result<ArtDisplay> {
        let mut screen = Screen::new(backend, &look.settings)?;
        screen.load_dump(memory).in_file(&self.path)?;
        if let Some(levels) = dac {
            screen.load_dac(levels).in_file(&palette_path(&self.path))?;
        }
        let written = look.register_writes.iter().try_for_each(|&write| screen.write_port(write));
        written.and_then(|()| screen.show()).context("--reg").in_file(&self.path)?;
        Ok(ArtDisplay::Dump(screen))
    }
}
