//! A game's pictures, costumes, fonts, sounds and films, decoded and ready.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rheum_video::Picture;

use super::costume::{CostumeInputs, SourceFrame};
use super::footprint::Footprint;
use super::forecast::{Forecast, PIXEL_BYTES};
use super::program::{Clear, CostumeSource, FontSource, FrameSource, PictureSource, Piece};
use super::{
    ArtKind, Bitmap, Cel, Costume, Files, Film, Name, PictureId, Program, Sound, aseprite,
};
use crate::font::Font;

/// Once costumes, fonts and tunes take this much, the rest of them are measured before any is kept.
/// That decodes them twice, which a game of a usual size is spared.
const MAX_UNMEASURED_BYTES: usize = 64 << 20;

/// A declaration whose files are at fault.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Asset {
    /// A picture, wherever it is declared.
    Picture(PictureId),
    /// A costume, by its name.
    Costume(Name),
    /// A font, by its name.
    Font(Name),
    /// A sound, by its name.
    Sound(Name),
    /// A film, by its name.
    Film(Name),
    /// A room, whose pictures do not fit together or are too large.
    Room(Name),
    /// A folder of versions of the art.
    Art(ArtKind),
}

/// An asset that may take far more memory than its file does, and has no header that says how much.
enum Decoded {
    Costume(Name, Box<Costume>),
    Font(Name, Font),
    Sound(Name, Arc<Sound>),
}

impl Decoded {
    fn bytes_held(&self) -> usize {
        match self {
            Self::Costume(_, costume) => {
                // For a sheet of small cells, this is more than their pixels.
                let cel_bytes = size_of::<Cel>() + size_of::<Bitmap>();
                costume.bytes_held() + costume.bitmaps().count() * cel_bytes
            }
            Self::Font(_, font) => font.bytes_held(),
            Self::Sound(_, sound) => sound.bytes_held(),
        }
    }
}

/// Everything that a program's files hold, before the colours are shared out.
#[derive(Default)]
pub struct Media {
    pictures: Vec<Arc<Bitmap>>,
    /// The costumes that could be loaded, by name.
    pub costumes: BTreeMap<Name, Costume>,
    /// The fonts that could be loaded, by name.
    pub fonts: BTreeMap<Name, Font>,
    /// The music and effects that could be loaded, by name.
    pub sounds: BTreeMap<Name, Arc<Sound>>,
    /// The films that could be loaded, by name.
    pub(crate) films: BTreeMap<Name, Arc<Film>>,
    no_picture: Arc<Bitmap>,
}

/// What could not be loaded, and why.
pub type Faults = Vec<(Asset, anyhow::Error)>;

pub(super) fn keep<T>(asset: Asset, outcome: Result<T>, faults: &mut Faults) -> Option<T> {
    outcome.map_err(|error| faults.push((asset, error))).ok()
}

pub(super) fn by_name<S, T>(
    sources: &BTreeMap<Name, S>,
    asset: fn(Name) -> Asset,
    faults: &mut Faults,
    mut load: impl FnMut(&Name, &S) -> Result<Option<T>>,
) -> BTreeMap<Name, T> {
    let entry = |(name, source): (&Name, _)| {
        Some((name.clone(), keep(asset(name.clone()), load(name, source), faults)??))
    };
    sources.iter().filter_map(entry).collect()
}

/// Loads one thing and counts it, unless the game has been found too large already.
fn counted<T>(
    files: &mut Files,
    bytes_held: impl FnOnce(&T) -> usize,
    load: impl FnOnce(&mut Files) -> Result<Option<T>>,
) -> Result<Option<T>> {
    if files.footprint.is_over_limit() {
        return Ok(None);
    }
    let loaded = load(files)?;
    files.footprint.add(loaded.as_ref().map_or(0, bytes_held))?;
    Ok(loaded)
}

impl Media {
    /// Loads every asset that can be loaded, and adds the others to `faults`. If the game is too
    /// large, loading stops as early as possible.
    pub fn load(program: &Program, files: &mut Files, faults: &mut Faults) -> Self {
        let forecast = match Forecast::of(program, |path| files.sizes(path)) {
            Ok(forecast) => forecast,
            Err(fault) => {
                faults.push(fault);
                files.footprint = Footprint::OVER_LIMIT;
                return Self::default();
            }
        };
        let mut decoded = HashSet::new();
        let load = |(index, source)| {
            // A whole file's picture is shared, and is counted as it is decoded.
            let is_whole = matches!(source, &PictureSource::File { part: None, .. });
            let bytes_held = |it: &Arc<Bitmap>| if is_whole { 0 } else { it.bytes_held() };
            let bitmap = counted(files, bytes_held, |files| {
                load_picture(source, files, &mut decoded).map(Some)
            });
            keep(Asset::Picture(PictureId(index as u16)), bitmap, faults)
                .flatten()
                .unwrap_or_default()
        };
        let mut media = Self {
            pictures: program.pictures.iter().enumerate().map(load).collect(),
            ..Self::default()
        };
        if let Err(fault) = media.load_decoded(program, files, forecast, faults) {
            faults.push(fault);
            files.footprint = Footprint::OVER_LIMIT;
        }
        media.films = by_name(&program.films, Asset::Film, faults, |_, it| {
            counted(
                files,
                |_| size_of::<Film>(),
                |files| Ok(Some(Film::new(files.print(&it.path)?, it, program)?.into())),
            )
        });
        media
    }

    /// Loads the costumes, fonts and sounds. It fails on finding that they would not all fit.
    fn load_decoded(
        &mut self,
        program: &Program,
        files: &mut Files,
        Forecast { footprint: mut expected, samples }: Forecast,
        faults: &mut Faults,
    ) -> Result<(), (Asset, anyhow::Error)> {
        let assets: Vec<_> = (program.costumes.keys().cloned().map(Asset::Costume))
            .chain(program.fonts.keys().cloned().map(Asset::Font))
            .chain(program.sounds.keys().cloned().map(Asset::Sound))
            .collect();
        let is_forecast = |asset: &Asset| matches!(asset, Asset::Sound(it) if samples.contains(it));
        let (mut unforeseen_bytes, mut is_measured) = (0, false);
        for (index, asset) in assets.iter().enumerate() {
            if unforeseen_bytes > MAX_UNMEASURED_BYTES && !is_measured {
                expected.add(unforeseen_bytes).map_err(|error| (asset.clone(), error))?;
                for later in assets[index..].iter().filter(|it| !is_forecast(it)) {
                    let bytes = self.measure(program, later, files);
                    bytes
                        .and_then(|it| expected.add(it))
                        .map_err(|error| (later.clone(), error))?;
                }
                is_measured = true;
            }
            let loaded =
                counted(files, Decoded::bytes_held, |files| self.decode(program, asset, files));
            let Some(Some(decoded)) = keep(asset.clone(), loaded, faults) else { continue };
            unforeseen_bytes += if is_forecast(asset) { 0 } else { decoded.bytes_held() };
            match decoded {
                Decoded::Costume(name, costume) => {
                    let inputs = self.inputs_of(&program.costumes[&name], files);
                    files.decodings.costumes.insert(&name, inputs, &costume);
                    self.costumes.insert(name, *costume);
                }
                Decoded::Font(name, font) => _ = self.fonts.insert(name, font),
                Decoded::Sound(name, sound) => _ = self.sounds.insert(name, sound),
            }
        }
        Ok(())
    }

    /// The bytes that an asset takes once decoded. Any fault but the game's size is left for
    /// loading to report.
    fn measure(&self, program: &Program, asset: &Asset, files: &mut Files) -> Result<usize> {
        match self.decode(program, asset, files) {
            Err(error) if files.footprint.is_over_limit() => Err(error),
            decoded => Ok(decoded.ok().flatten().map_or(0, |it| it.bytes_held())),
        }
    }

    fn decode(
        &self,
        program: &Program,
        asset: &Asset,
        files: &mut Files,
    ) -> Result<Option<Decoded>> {
        Ok(match asset {
            Asset::Costume(name) => {
                let source = &program.costumes[name];
                let inputs = self.inputs_of(source, files);
                let known = files.decodings.costumes.get(name, &inputs);
                let costume =
                    if known.is_some() { known } else { self.load_costume(source, files)? };
                costume.map(|costume| Decoded::Costume(name.clone(), costume.into()))
            }
            Asset::Font(name) => (self.load_font(&program.fonts[name], files)?)
                .map(|font| Decoded::Font(name.clone(), font)),
            Asset::Sound(name) => {
                let sound = Sound::load(&program.sounds[name], files)?;
                Some(Decoded::Sound(name.clone(), sound.into()))
            }
            Asset::Picture(_) | Asset::Film(_) | Asset::Room(_) | Asset::Art(_) => None,
        })
    }

    /// A picture's pixels. One that could not be loaded is empty.
    pub fn picture(&self, id: PictureId) -> &Arc<Bitmap> {
        self.pictures.get(usize::from(id.0)).unwrap_or(&self.no_picture)
    }

    /// A sheet of cells, or `None` for a picture whose fault has been reported already.
    fn sheet(&self, id: PictureId) -> Option<&Bitmap> {
        Some(&**self.picture(id)).filter(|sheet| !sheet.bounds().is_empty())
    }

    fn inputs_of(&self, source: &CostumeSource, files: &mut Files) -> CostumeInputs {
        let sheets = source.frames.iter().flat_map(FrameSource::pictures);
        let file = match &source.frames {
            Some(FrameSource::Aseprite(path)) => files.bytes(path).ok(),
            _ => None,
        };
        let sheets = sheets.map(|id| self.picture(id).clone()).collect();
        CostumeInputs { source: source.clone(), sheets, file }
    }

    pub(super) fn load_costume(
        &self,
        source: &CostumeSource,
        files: &mut Files,
    ) -> Result<Option<Costume>> {
        let pieces = match source.frames.as_ref().context("it needs a file, a sheet or a frame")? {
            FrameSource::Aseprite(path) => {
                let (bitmaps, animations) = files.decode(path, aseprite::read)?;
                let frame = |bitmap| SourceFrame { bitmap, feet: None, neck: None };
                let frames: Vec<_> = bitmaps.into_iter().map(frame).collect();
                return Costume::new(&frames, animations, source).map(Some);
            }
            &FrameSource::Sheet { picture, cell } => {
                &vec![Piece { picture, cell: Some(cell), feet: None, neck: None }]
            }
            FrameSource::Pieces(pieces) => pieces,
        };
        let mut frames = Vec::new();
        for &Piece { picture, cell, feet, neck } in pieces {
            let Some(sheet) = self.sheet(picture) else { return Ok(None) };
            let cells = sheet.cells(cell.unwrap_or(sheet.size))?;
            frames.extend(cells.into_iter().map(|bitmap| SourceFrame { bitmap, feet, neck }));
            ensure!(frames.len() <= u16::MAX.into(), "a costume may have {} frames", u16::MAX);
        }
        Costume::new(&frames, BTreeMap::new(), source).map(Some)
    }

    fn load_font(&self, source: &FontSource, files: &mut Files) -> Result<Option<Font>> {
        let (picture, cell, characters, is_proportional) = match source {
            FontSource::File(path) => return files.decode(path, Font::read).map(Some),
            FontSource::Sheet { picture, cell, characters, is_proportional } => {
                (picture, cell, characters, is_proportional)
            }
        };
        let Some(sheet) = self.sheet(*picture) else { return Ok(None) };
        let cells = sheet.as_stencil().cells(*cell)?;
        ensure!(
            characters.chars().count() <= cells.len(),
            "it names more characters than the sheet's {} cells",
            cells.len()
        );
        let ink = |cell: &Bitmap| {
            cell.bounds()
                .points()
                .filter(|&at| cell.at(at).is_some())
                .map(|at| (at.x, at.y))
                .collect()
        };
        Font::from_cells(
            cell.x,
            cell.y,
            characters.chars().zip(cells.iter().map(ink)),
            *is_proportional,
        )
        .map(Some)
    }

    /// A copy with only what can have versions.
    pub(super) fn pictures_and_costumes(&self) -> Self {
        Self { pictures: self.pictures.clone(), costumes: self.costumes.clone(), ..Self::default() }
    }

    pub(super) fn replace_picture(&mut self, id: PictureId, picture: Arc<Bitmap>) {
        self.pictures[usize::from(id.0)] = picture;
    }
}

/// `decoded` are the whole files that have been counted, for each is kept while parts are cut from it.
pub(super) fn load_picture<'a>(
    source: &'a PictureSource,
    files: &mut Files,
    decoded: &mut HashSet<(&'a str, Option<Clear>)>,
) -> Result<Arc<Bitmap>> {
    match source {
        PictureSource::Pixels(lines) => Ok(Bitmap::from_lines(lines)?.into()),
        PictureSource::File { path, part, clear } => {
            let is_new = decoded.insert((path, *clear));
            let announced = Picture::pixels_announced(&files.bytes(path)?).filter(|_| is_new);
            let announced_bytes = announced.unwrap_or(0) * PIXEL_BYTES;
            files.footprint.add(announced_bytes).with_context(|| path.clone())?;
            let whole = files.bitmap(path, *clear)?;
            if is_new {
                files.footprint.add(whole.bytes_held().saturating_sub(announced_bytes))?;
            }
            let Some(part) = *part else { return Ok(whole) };
            Ok(whole.part(part).with_context(|| path.clone())?.into())
        }
    }
}
