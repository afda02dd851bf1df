//! Something to show: a picture, a film, a dump of video memory, a moment of a game, or the test card.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rheum_video::card::PortWrite;
use rheum_video::{
    BACKENDS, Backend, Bsave, Dither, Fit, Frame, KeyColour, Picture, Reel, Scene, Settings, Still,
    Tone,
};

use super::dump::{self, Dump, Memory};
use super::film_file::FilmFile;
use super::{ArtDisplay, test_card};
use crate::files::{self, InFile};
use rheum_engine::game::{ArtKind, AsepriteFile, Game};
use rheum_engine::world::{Locale, Rendition, World};

/// The user's choices about how art is shown.
#[derive(Clone, Debug, Default)]
pub struct Look {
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
pub enum Motion {
    Still,
    Cycling,
}

/// A frame, with the scene for which a card's colours are chosen. In a game, that is the room's or the
/// film's.
struct Drawn {
    frame: Frame,
    scene: Scene,
}

enum Content {
    Picture(Picture),
    Film(Box<FilmFile>),
    /// A finished frame as it is usually drawn, and if it is a game's, as it is for other cards.
    Frames(Box<Drawn>, Option<(Arc<Game>, BTreeMap<Rendition, Drawn>)>),
    Dump(Dump),
}

impl Content {
    fn decode(bytes: Vec<u8>) -> Result<Self> {
        Ok(if AsepriteFile::recognises(&bytes) {
            match <[_; 1]>::try_from(AsepriteFile::read(&bytes)?.frames) {
                Ok([(picture, _)]) => Self::Picture(picture),
                Err(frames) => Self::Film(FilmFile::of_frames(frames).into()),
            }
        } else if Reel::recognises(&bytes) {
            Self::Film(FilmFile::new(bytes)?.into())
        } else {
            Self::Picture(Picture::decode(&bytes)?)
        })
    }
}

pub struct Art {
    path: PathBuf,
    content: Content,
}

impl Art {
    pub fn test_card() -> Self {
        let frame = test_card::draw();
        let drawn = Drawn { scene: Scene::of(&frame), frame };
        Self { path: "test card".into(), content: Content::Frames(drawn.into(), None) }
    }

    /// What a player sees at this tick.
    pub fn of_world(name: &str, mut world: World, locale: &mut Locale) -> Self {
        let game = world.game().clone();
        let mut drawn = |rendition: Rendition| {
            world.seen_as(locale, rendition, |it| Drawn {
                frame: it.frame(),
                scene: it.scene(rendition.art_kind).into_owned(),
            })
        };
        let mut others: BTreeSet<_> = BACKENDS.iter().map(|&it| Rendition::of(&game, it)).collect();
        others.remove(&Rendition::default());
        let others = others.into_iter().map(|it| (it, drawn(it))).collect();
        let content = Content::Frames(drawn(Rendition::default()).into(), Some((game, others)));
        Self { path: name.into(), content }
    }

    /// Reads a picture or a film, or a dump for `dump_mode` if the user has named a mode.
    pub fn read(path: &Path, dump_mode: Option<&dyn Backend>) -> Result<Self> {
        Self::from_bytes(path, files::read(path)?, dump_mode)
    }

    /// As [`Self::read`], with the mode to show the art in: the one that the user has `named`, or
    /// else the one that a BSAVE file can only be for.
    pub fn read_with_mode(
        path: &Path,
        named: Option<&'static dyn Backend>,
    ) -> Result<(Self, Option<&'static dyn Backend>)> {
        let bytes = files::read(path)?;
        let mode = named.or_else(|| dump::implied_mode(path, &bytes));
        Ok((Self::from_bytes(path, bytes, mode)?, mode))
    }

    pub fn from_bytes(
        path: &Path,
        bytes: Vec<u8>,
        dump_mode: Option<&dyn Backend>,
    ) -> Result<Self> {
        let content = match dump::read(path, &bytes, dump_mode)? {
            Some(Memory::Dump(dump)) => Content::Dump(dump),
            Some(Memory::Picture(picture)) => Content::Picture(picture),
            None => Content::decode(bytes).in_file(path)?,
        };
        Ok(Self { path: path.to_owned(), content })
    }

    /// Whether `bytes` are art that needs no particular name to be read as such.
    pub fn recognises(bytes: &[u8]) -> bool {
        dump::has_signature(bytes) || Bsave::decode(bytes).is_some()
    }

    /// What the user should know about how the art is shown with `look`.
    pub fn note(&self, look: &Look) -> Option<String> {
        if let Content::Dump(dump) = &self.content { dump.note(&look.settings) } else { None }
    }

    pub fn name(&self) -> String {
        files::name_of(&self.path)
    }

    /// Whether the art is a picture file or a film, which are the kinds that are fitted to the
    /// screen.
    pub fn is_picture(&self) -> bool {
        matches!(self.content, Content::Picture(_) | Content::Film(_))
    }

    pub fn is_film(&self) -> bool {
        matches!(self.content, Content::Film(_))
    }

    /// How many frames it has. A film that is damaged after its first has only that.
    pub fn frame_count(&self) -> usize {
        if let Content::Film(film) = &self.content { film.frame_count() } else { 1 }
    }

    /// Whether [`Motion::Cycling`] makes any difference to it.
    pub fn moves(&self) -> bool {
        self.frame_count() > 1
            || matches!(&self.content, Content::Picture(it) if it.has_cycling_pixels())
    }

    /// Whether the art is a dump of video memory, which belongs to one mode and is neither fitted
    /// nor dithered.
    pub fn is_dump(&self) -> bool {
        matches!(self.content, Content::Dump(_))
    }

    /// The art as it is before any card has it. A dump has no such picture.
    pub fn source(&self, look: &Look) -> Result<Option<Picture>> {
        Ok(Some(match &self.content {
            Content::Picture(picture) => picture.clone(),
            Content::Film(film) => film.still(look.frame.unwrap_or(0)).in_file(&self.path)?,
            Content::Frames(usual, versions) => {
                let richest = Rendition { art_kind: Some(ArtKind::Vga), has_few_inks: false };
                let version = versions.as_ref().and_then(|(_, all)| all.get(&richest));
                let frame = &version.unwrap_or(usual).frame;
                let (size, palette) = (frame.size(), frame.palette());
                let colours = palette.cycled().map(|colour| palette.fade.dim(colour));
                Picture::indexed(size.width, size.height, frame.indices().into(), colours.into())?
            }
            Content::Dump { .. } => return Ok(None),
        }))
    }

    /// Puts the art on a card.
    pub fn display(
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
            Content::Film(film) if film.is_drawing() => {
                Cow::Owned(film.still(look.frame.unwrap_or(0)).in_file(&self.path)?)
            }
            Content::Film(film) => {
                let picture = film.still(look.frame.unwrap_or(0)).in_file(&self.path)?;
                let frame = Frame::from_picture(&picture, look.fit, look.settings.dither);
                let scene = Scene::of(&frame);
                return ArtDisplay::of_frame(backend, frame, &scene, look.settings)
                    .in_file(&self.path);
            }
            Content::Frames(usual, versions) => {
                let version = versions
                    .as_ref()
                    .and_then(|(game, all)| all.get(&Rendition::of(game, backend)));
                let Drawn { frame, scene } = version.unwrap_or(usual);
                let frame = Frame::clone(frame);
                return ArtDisplay::of_frame(backend, frame, scene, look.settings)
                    .in_file(&self.path);
            }
            Content::Dump(dump) => {
                return dump
                    .load(backend, &look.settings, &look.register_writes)
                    .map(ArtDisplay::Dump);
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
        let scene = Scene::of(&frame).with_tone(Tone::Auto);
        ArtDisplay::of_frame(backend, frame, &scene, settings).in_file(&self.path)
    }
}
