//! Versions of a game's art for particular kinds of card.
//!
//! A version is only ever drawn. Areas, masks, timing and all else that bears on play come from the
//! usual art.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use rheum_video::{Backend, Settings};

use super::media::load_picture;
use super::program::{FrameSource, PictureSource};
use super::{Asset, Faults, Files, Media, Name, PictureId, Program, Scenery};

/// A kind of card for which a game may have art of its own.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum ArtKind {
    /// The modes with 256 colours.
    Vga,
    /// The modes with four.
    Cga,
    /// The modes with two.
    Hercules,
}

impl ArtKind {
    /// The kind that suits a mode. The modes with 16 colours, composite ones too, have none.
    pub fn of(backend: &dyn Backend) -> Option<Self> {
        match backend.mode().inks() {
            _ if backend.monitor(&Settings::default()).composite.is_some() => None,
            2 => Some(Self::Hercules),
            4 => Some(Self::Cga),
            256 => Some(Self::Vga),
            _ => None,
        }
    }
}

/// The pictures and costumes that one kind of card shows, and the rooms that are made of them.
#[derive(Clone)]
pub(crate) struct Art {
    pub(crate) media: Arc<Media>,
    rooms: Arc<BTreeMap<Name, Arc<Scenery>>>,
    /// The black scenery that shows before there is a room.
    darkness: Arc<Scenery>,
}

impl Art {
    pub(super) fn new(
        media: Media,
        program: &Program,
        files: &mut Files,
        faults: &mut Faults,
    ) -> Result<Self> {
        let (rooms, darkness) = media.scenery(program, files, faults);
        Ok(Self { media: media.into(), rooms: rooms.into(), darkness: darkness?.into() })
    }

    pub(crate) fn scenery(&self, room: Option<&Name>) -> &Arc<Scenery> {
        room.and_then(|room| self.rooms.get(room)).unwrap_or(&self.darkness)
    }
}

impl Media {
    /// The pictures and costumes, each replaced by any file that has its path within `folder`.
    pub(super) fn version(
        &self,
        (&kind, folder): (&ArtKind, &String),
        program: &Program,
        files: &mut Files,
        faults: &mut Faults,
    ) -> Self {
        let path_in = |files: &Files, path: &str| {
            let path = format!("{}/{path}", folder.trim_end_matches('/'));
            files.sizes(&path).map(|_| path)
        };
        let masks = program.rooms.values().flat_map(|room| room.z_planes.values());
        let masks: BTreeSet<_> = masks.map(|plane| plane.mask).collect();
        let mut sources = Vec::new();
        for (source, id) in program.pictures.iter().zip((0..=u16::MAX).map(PictureId)) {
            if let &PictureSource::File { ref path, part, clear } = source
                && let Some(path) = path_in(files, path).filter(|_| !masks.contains(&id))
            {
                sources.push((id, path.clone(), PictureSource::File { path, part, clear }));
            }
        }

        let (mut version, mut decoded) = (self.pictures_and_costumes(), HashSet::new());
        let (mut replaced, mut is_used) = (BTreeSet::new(), !sources.is_empty());
        for (id, path, source) in &sources {
            let loaded = load_picture(source, files, &mut decoded).and_then(|picture| {
                let (own, usual) = (picture.size, self.picture(*id).size);
                let ([x, y], [width, height]) = (own.into(), <[i32; 2]>::from(usual));
                ensure!(
                    own == usual,
                    "{path}: it is {x}x{y}, but the usual one is {width}x{height}"
                );
                Ok(picture)
            });
            match loaded {
                Ok(picture) => {
                    version.replace_picture(*id, picture);
                    replaced.insert(*id);
                }
                Err(error) => faults.push((Asset::Picture(*id), error)),
            }
        }
        for (name, source) in &program.costumes {
            let mut source = source.clone();
            let has_version = match &mut source.frames {
                Some(FrameSource::Aseprite(path)) => {
                    path_in(files, path).map(|other| *path = other).is_some()
                }
                frames => {
                    frames.iter().flat_map(FrameSource::pictures).any(|it| replaced.contains(&it))
                }
            };
            is_used |= has_version;
            let Some(usual) = self.costumes.get(name).filter(|_| has_version) else { continue };
            let loaded = version.load_costume(&source, files).and_then(|costume| {
                let costume = costume.context("it has no frames")?;
                let (own, usual) = (costume.frame_count(), usual.frame_count());
                ensure!(own == usual, "it has {own} frames, but the usual one has {usual}");
                files.footprint.add(costume.bytes_held()).map(|()| costume)
            });
            match loaded.with_context(|| format!("its version for {kind}")) {
                Ok(costume) => _ = version.costumes.insert(name.clone(), costume),
                Err(error) => faults.push((Asset::Costume(name.clone()), error)),
            }
        }
        if !is_used {
            let error = anyhow!("{folder}: no file here has the path of a picture or a costume");
            faults.push((Asset::Art(kind), error));
        }
        version
    }
}
