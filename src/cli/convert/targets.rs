//! Where `rheum convert` writes, and what it may replace there.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use rheum_video::{BACKENDS, Bsave, CgaColours, Picture, Screen};

use crate::cli::outputs::{Kind, stage_palette};
use crate::files::{self, Inputs, Output, Written, png_mark};
use crate::media::export::{DisplayStyle, Language, screen_listing};
use crate::media::input::{cga_colours_in, cga_levels, palette_path, plane_paths};

/// A dump and a palette whose times are closer than this were written together. FAT keeps times
/// to 2 s.
const WRITTEN_TOGETHER: Duration = Duration::from_secs(2);
const MAX_DAC_LEVEL: u8 = 63;
const PALETTE_BYTES: [usize; 2] = [16 * 3, 256 * 3];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    ByUser,
    /// rheum names the output after the picture, in a folder that the user has named.
    ByRheum,
}

/// The colours of a dump for the CGA, which its memory does not tell.
#[derive(Clone, Copy)]
pub(super) struct CgaChoice {
    pub(super) colours: CgaColours,
    pub(super) is_named: bool,
}

pub(super) struct Target<'a> {
    pub(super) path: &'a Path,
    pub(super) naming: Naming,
    pub(super) inputs: &'a Inputs,
}

impl Target<'_> {
    pub(super) fn output(&self, kind: Kind) -> Result<Output<'static>> {
        match self.naming {
            Naming::ByUser => kind.at(self.path, self.inputs),
            Naming::ByRheum => Output::checksummed(self.path, self.inputs),
        }
    }

    pub(super) fn write_png(&self, picture: &Picture, finish: DisplayStyle) -> Result<()> {
        let png = picture.to_png();
        // An unmarked PNG is taken for rheum's if it has the monitor's size and exactly the bytes
        // that rheum's encoder gives. A raw picture never is, since anybody's art has that size.
        let is_unmarked_output = |old: &[u8]| {
            finish != DisplayStyle::Raw
                && Picture::pixels_announced(old) == Some(picture.width() * picture.height())
                && Picture::decode(old).is_ok_and(|it| it.to_png() == old)
        };
        let is_own = |old: &[u8]| png_mark::is_marked(old) || old == png || is_unmarked_output(old);
        let output = match self.naming {
            Naming::ByUser => Kind::Png.at(self.path, self.inputs),
            Naming::ByRheum => Output::unnamed(self.path, self.inputs, is_own),
        };
        output?.write(&png_mark::marked(&png))
    }

    /// Writes a dump and its palette. Neither file takes its name until both are written.
    pub(super) fn write_dump(&self, screen: &Screen, cga: Option<CgaChoice>) -> Result<()> {
        let (memory, palette) = (screen.dump(), palette_path(self.path));
        let mut written = vec![self.output(Kind::Dump(memory.len()))?.stage(&memory)?];
        let is_named_too = self.naming == Naming::ByUser
            && !files::has_checksum(&palette)
            && are_one_dump(self.path, &palette);
        written.extend(stage_palette(screen, self.path, self.inputs, is_named_too)?);
        written.extend(self.stage_cga_colours(cga)?);
        files::commit(written)
    }

    /// Writes a BSAVE file for each plane, and the palette. None takes its name until all are
    /// written.
    pub(super) fn write_bsave(&self, screen: &Screen, cga: Option<CgaChoice>) -> Result<()> {
        let (mode, memory, mut written) = (screen.mode(), screen.dump(), Vec::new());
        for (path, plane) in
            plane_paths(self.path).iter().zip(memory.chunks(mode.layout.plane_bytes()))
        {
            let saved = Bsave::new(mode.layout.segment, plane).with_context(|| {
                format!(
                    "{}: a BSAVE file holds at most 65,535 bytes, which is too few for {}; write a .bin or a .pcx",
                    path.display(),
                    mode.name
                )
            })?;
            let output = if written.is_empty() {
                self.output(Kind::Bsave)
            } else {
                Output::checksummed(path, self.inputs)
            };
            written.push(output?.stage(&saved.encode())?);
        }
        written.extend(stage_palette(screen, self.path, self.inputs, false)?);
        written.extend(self.stage_cga_colours(cga)?);
        files::commit(written)
    }

    /// Records CGA colours that nobody could guess, and keeps an earlier record true. The note names
    /// them too, so some other file of that name is no reason to fail.
    fn stage_cga_colours(&self, cga: Option<CgaChoice>) -> Result<Option<Written<'static>>> {
        let Some(CgaChoice { colours, is_named }) = cga else { return Ok(None) };
        let path = palette_path(self.path);
        let is_record = cga_colours_in(&path).is_some();
        let is_new = !is_named && colours != CgaColours::default() && !path.exists();
        if !(is_new || is_record) || self.inputs.ensure_apart_from(&path).is_err() {
            return Ok(None);
        }
        let output = Output::checksummed(&path, self.inputs)?;
        if is_record { output.adopting()? } else { output }.stage(&cga_levels(colours)).map(Some)
    }

    pub(super) fn write_listing(&self, screen: &Screen, language: Language) -> Result<()> {
        self.output(Kind::Listing)?.write(screen_listing(screen, language, self.path)?.as_bytes())
    }
}

/// Whether two files were written together, as the memory and the palette of one screen. A user who
/// names such a dump as the output also lets its palette be replaced, even if the palette's
/// checksum was never recorded or has been left behind.
fn are_one_dump(dump: &Path, palette: &Path) -> bool {
    let check = || {
        let (memory, colours) = (dump.metadata().ok()?, palette.metadata().ok()?);
        let (first, second) = (memory.modified().ok()?, colours.modified().ok()?);
        let apart = first.duration_since(second).unwrap_or_else(|it| it.duration());
        let mut modes = BACKENDS.iter().map(|backend| backend.mode());
        let needs_palette = modes
            .any(|mode| mode.has_own_palette() && mode.layout.dump_bytes() as u64 == memory.len());
        let is_palette = |levels: Vec<u8>| {
            PALETTE_BYTES.contains(&levels.len()) && levels.iter().all(|&it| it <= MAX_DAC_LEVEL)
        };
        Some(needs_palette && apart <= WRITTEN_TOGETHER && is_palette(files::read(palette).ok()?))
    };
    check().unwrap_or(false)
}
