//! Video memory in a file: rheum's own dump, an emulator's dump of a whole segment, or a BSAVE.

mod bsave;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rheum_engine::game::AsepriteFile;
use rheum_video::card::PortWrite;
use rheum_video::{
    Backend, Bsave, CgaColours, DacColour, Layout, PaletteChoice, Picture, Rgb, Screen, Settings,
};

pub use self::bsave::plane_paths;
use super::read_palette;
use crate::files::{self, InFile};

const SEGMENT_BYTES: usize = 0x1_0000;
/// The first segment of video memory, which fills two.
const FIRST_SEGMENT: usize = 0xA000;
/// The most memory that a card with VESA modes had.
const MAX_CARD_BYTES: usize = 8 << 20;

/// Where a mode that has a palette of its own gets it, unless the user gives one.
enum Palette {
    /// The mode has none.
    Needless,
    /// From the CGA's four colours beside a dump, which rheum writes when it has chosen them.
    Cga(CgaColours),
    /// From the levels beside a dump.
    Levels(Vec<u8>),
    /// From a palette file of any format beside a BSAVE file.
    Colours(Vec<Rgb>),
    /// From the BIOS, since other programs' files often come without.
    Bios,
    /// Nowhere: rheum writes one beside each of its own dumps, so it has been left behind.
    Lost,
}

/// The memory of one mode.
pub(super) struct Dump {
    path: PathBuf,
    /// As [`Screen::load_dump`] takes it, unless the file has a wrong length.
    memory: Vec<u8>,
    palette: Palette,
}

/// What a file of video memory gives.
pub(super) enum Memory {
    Dump(Dump),
    /// The picture in a BSAVE file that is plainly for another mode than the one asked for.
    Picture(Picture),
}

/// The path of a file that goes with `path`. A DOS name is in capitals, so `.BIN` goes with `.PAL`.
pub fn path_beside(path: &Path, extension: &str) -> PathBuf {
    let own = path.extension().unwrap_or_default().to_string_lossy();
    let is_capitals = own == own.to_uppercase() && own != own.to_lowercase();
    let extension = if is_capitals { extension.to_uppercase() } else { extension.into() };
    files::as_stored(path.with_extension(extension))
}

/// The path of the file of colours beside a dump.
pub fn palette_path(dump: &Path) -> PathBuf {
    path_beside(dump, "pal")
}

/// The other files that may be read with the one at `path`: its palette and its other planes.
pub fn files_beside(path: &Path) -> Vec<PathBuf> {
    // Only a regular file is looked into, since a pipe cannot be read twice.
    let is_bsave = || {
        let mut start = Vec::new();
        std::fs::File::open(path)
            .ok()?
            .take(2 * SEGMENT_BYTES as u64)
            .read_to_end(&mut start)
            .ok()?;
        Bsave::decode(&start).map(drop)
    };
    if path.is_file() && is_bsave().is_some() {
        plane_paths(path).into_iter().skip(1).chain([palette_path(path)]).collect()
    } else {
        (files::extension_of(path) == "bin").then(|| palette_path(path)).into_iter().collect()
    }
}

/// Whether `bytes` begin as a picture, a film or an Aseprite file does.
pub(super) fn has_signature(bytes: &[u8]) -> bool {
    AsepriteFile::recognises(bytes) || Picture::recognises(bytes)
}

/// The mode that a file is for, if it is a BSAVE file that leaves no doubt.
pub(super) fn implied_mode(path: &Path, bytes: &[u8]) -> Option<&'static dyn Backend> {
    bsave::only_mode(path, &Bsave::decode(bytes)?.ok()?).ok()
}

/// Reads video memory for `backend`, if the user has named one. `None` if the file is something
/// else.
pub(super) fn read(
    path: &Path,
    bytes: &[u8],
    backend: Option<&dyn Backend>,
) -> Result<Option<Memory>> {
    let is_named_dump = files::extension_of(path) == "bin";
    let mode = backend.map(Backend::mode);
    let saved = Bsave::decode(bytes).filter(|_| !has_signature(bytes));
    // A dump has no signature, and may begin with any format's by chance.
    let is_own = mode.is_some_and(|mode| mode.layout.dump_bytes() == bytes.len());
    let whole = mode.and_then(|mode| within_segments(&mode.layout, bytes));
    let has_dump_size = is_named_dump && (is_own || whole.is_some());
    if let Some(saved) = saved.filter(|_| !has_dump_size) {
        return bsave::read(path, &saved.in_file(path)?, backend).map(Some);
    }
    if !is_named_dump || !has_dump_size && has_signature(bytes) {
        return Ok(None);
    }
    let Some(mode) = mode else {
        bail!("{}: a dump does not say which mode it is for; name one with --video", path.display())
    };
    let beside = palette_path(path);
    let palette = match (has_dump_size && mode.has_own_palette(), files::exists(&beside)) {
        (false, true) => cga_colours_in(&beside).map_or(Palette::Needless, Palette::Cga),
        (false, false) => Palette::Needless,
        (true, true) => Palette::Levels(files::read(&beside)?),
        (true, false) if is_own => Palette::Lost,
        (true, false) => Palette::Bios,
    };
    let memory = whole.unwrap_or_else(|| bytes.to_vec());
    Ok(Some(Memory::Dump(Dump { path: path.into(), memory, palette })))
}

/// The CGA's colours as a palette file has them: three levels from 0 to 63 for each dot value.
pub fn cga_levels(colours: CgaColours) -> Vec<u8> {
    colours.inks().into_iter().flat_map(|ink| DacColour::showing(ink).levels()).collect()
}

/// The CGA's colours, if that is what a file holds.
pub fn cga_colours_in(path: &Path) -> Option<CgaColours> {
    let levels = files::read(path).ok()?;
    CgaColours::all().find(|&colours| cga_levels(colours) == levels)
}

/// A mode's own part of a longer dump, if that has a length which emulators' debuggers write.
fn within_segments(layout: &Layout, bytes: &[u8]) -> Option<Vec<u8>> {
    let (length, wanted) = (bytes.len(), layout.plane_bytes());
    if layout.planes() > 1 {
        let planes = bytes.chunks(SEGMENT_BYTES).map(|plane| plane.get(..wanted));
        let is_whole = length == layout.planes() * SEGMENT_BYTES;
        return is_whole
            .then(|| planes.collect::<Option<Vec<_>>>())
            .flatten()
            .map(|it| it.concat());
    }
    let start = match length {
        _ if wanted > SEGMENT_BYTES => {
            (length.is_multiple_of(SEGMENT_BYTES) && length <= MAX_CARD_BYTES).then_some(0)
        }
        // A debugger that takes a length of 16 bits cannot write the last byte of a segment.
        0x4000 | 0x8000 | 0xFFFF | SEGMENT_BYTES => Some(0),
        0x2_0000 => usize::from(layout.segment).checked_sub(FIRST_SEGMENT).map(|it| 16 * it),
        _ => None,
    };
    Some(bytes.get(start?..)?.get(..wanted)?.to_vec())
}

impl Dump {
    fn of_bsave(path: &Path, memory: Vec<u8>, backend: &dyn Backend) -> Result<Self> {
        let beside = palette_path(path);
        let palette = match (backend.mode().has_own_palette(), files::exists(&beside)) {
            (false, true) => cga_colours_in(&beside).map_or(Palette::Needless, Palette::Cga),
            (false, false) => Palette::Needless,
            (true, true) => Palette::Colours(read_palette(&beside)?),
            (true, false) => Palette::Bios,
        };
        Ok(Self { path: path.into(), memory, palette })
    }

    /// What the user should know about how the memory is shown.
    pub(super) fn note(&self, settings: &Settings) -> Option<String> {
        (matches!(self.palette, Palette::Bios) && settings.entries.is_none()).then(|| {
            let beside = files::name_of(&palette_path(&self.path));
            format!("there is no {beside} beside it and no --palette, so it has the BIOS's colours")
        })
    }

    /// Puts the memory and the palette into a card.
    pub(super) fn load(
        &self,
        backend: &'static dyn Backend,
        settings: &Settings,
        register_writes: &[PortWrite],
    ) -> Result<Screen> {
        let mut settings = *settings;
        if let (Palette::Cga(colours), None) = (&self.palette, settings.palette) {
            settings.palette = Some(PaletteChoice::Fixed(colours.palette));
            settings.background = settings.background.or(Some(colours.background));
        }
        let mut screen = Screen::new(backend, &settings)?;
        screen.load_dump(&self.memory).in_file(&self.path)?;
        let (mode, beside) = (screen.mode(), palette_path(&self.path));
        match (settings.entries, &self.palette) {
            (_, Palette::Needless | Palette::Cga(_)) => {}
            (Some(colours), _) => load_colours(&mut screen, backend, colours)?,
            (None, Palette::Levels(levels)) => screen.load_dac(levels).in_file(&beside)?,
            (None, Palette::Colours(colours)) => load_colours(&mut screen, backend, colours)?,
            (None, Palette::Bios) => {
                load_colours(&mut screen, backend, &DacColour::bios_palette())?;
            }
            (None, Palette::Lost) => bail!(
                "{}: a dump for {} needs its palette beside it, as {}, or from --palette FILE",
                self.path.display(),
                mode.name,
                files::name_of(&beside)
            ),
        }
        let written = register_writes.iter().try_for_each(|&write| screen.write_port(write));
        written.and_then(|()| screen.show()).context("--reg").in_file(&self.path)?;
        Ok(screen)
    }
}

/// Gives each dot value the nearest that the mode has to its colour. Those past the last are black.
fn load_colours(screen: &mut Screen, backend: &dyn Backend, colours: &[Rgb]) -> Result<()> {
    let mut colours = colours.to_vec();
    colours.resize(screen.mode().inks(), Rgb::BLACK);
    let levels = |colour| DacColour::showing(backend.nearest_ink(colour)).levels();
    Ok(screen.load_dac(&colours.into_iter().flat_map(levels).collect::<Vec<_>>())?)
}
