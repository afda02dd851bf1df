//! Where `rheum convert` writes, and what it may replace there.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use rheum_frontend::convert::{Conversion, PictureFormat};
use rheum_frontend::export::{DisplayStyle, png_mark};
use rheum_frontend::input::{cga_colours_in, cga_levels, palette_path};
use rheum_video::{BACKENDS, Picture};

use crate::cli::outputs::{Kind, stage_palette};
use crate::files::{self, InFile, Inputs, Output, Written};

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

pub(super) struct Target<'a> {
    pub(super) path: &'a Path,
    pub(super) naming: Naming,
    pub(super) inputs: &'a Inputs,
}

impl Target<'_> {
    /// Writes the file, with any planes and palette that go beside it. None takes its name until all
    /// are written.
    pub(super) fn write(&self, conversion: &mut Conversion, format: PictureFormat) -> Result<()> {
        let kind = match format {
            PictureFormat::Png => return self.write_png(conversion),
            PictureFormat::Bin => {
                Kind::Dump(conversion.display.screen().mode().layout.dump_bytes())
            }
            PictureFormat::Bsv => Kind::Bsave,
            PictureFormat::Pcx => Kind::Pcx,
            PictureFormat::H | PictureFormat::Inc => Kind::Listing,
            PictureFormat::Com => Kind::DosProgram,
            PictureFormat::Exe => Kind::Exe,
            PictureFormat::Gif => Kind::Gif,
        };
        let output = match self.naming {
            Naming::ByUser => kind.at(self.path, self.inputs),
            Naming::ByRheum => Output::checksummed(self.path, self.inputs),
        };
        let mut written = vec![output?.stage_with(|file| conversion.write(self.path, file))?];
        for (path, plane) in conversion.other_planes(self.path)? {
            written.push(Output::checksummed(&path, self.inputs)?.stage(&plane)?);
        }
        if conversion.needs_colours_beside() {
            let (screen, palette) = (conversion.display.screen(), palette_path(self.path));
            let is_named_too = format == PictureFormat::Bin
                && self.naming == Naming::ByUser
                && !files::has_checksum(&palette)
                && are_one_dump(self.path, &palette);
            written.extend(stage_palette(screen, self.path, self.inputs, is_named_too)?);
            written.extend(self.stage_cga_colours(conversion)?);
        }
        files::commit(written)
    }

    fn write_png(&self, conversion: &mut Conversion) -> Result<()> {
        let mut png = Vec::new();
        conversion.write(self.path, &mut png).in_file(self.path)?;
        // An unmarked PNG is taken for rheum's if it has the monitor's size and exactly the bytes
        // that rheum's encoder gives. A raw picture never is, since anybody's art has that size.
        let is_unmarked_output = |old: &[u8]| {
            conversion.style != DisplayStyle::Raw
                && Picture::pixels_announced(old) == Picture::pixels_announced(&png)
                && Picture::decode(old).is_ok_and(|it| it.to_png() == old)
        };
        let is_own = |old: &[u8]| {
            png_mark::is_marked(old) || png_mark::marked(old) == png || is_unmarked_output(old)
        };
        let output = match self.naming {
            Naming::ByUser => Kind::Png.at(self.path, self.inputs),
            Naming::ByRheum => Output::unnamed(self.path, self.inputs, is_own),
        };
        output?.write(&png)
    }

    /// Records CGA colours that nobody could guess, and keeps an earlier record true. The note names
    /// them too, so some other file of that name is no reason to fail.
    fn stage_cga_colours(&self, conversion: &Conversion) -> Result<Option<Written<'static>>> {
        let Some(colours) = conversion.display.cga_colours() else { return Ok(None) };
        let path = palette_path(self.path);
        let is_record = cga_colours_in(&path).is_some();
        let is_new = conversion.unguessable_colours().is_some() && !path.exists();
        if !(is_new || is_record) || self.inputs.ensure_apart_from(&path).is_err() {
            return Ok(None);
        }
        let output = Output::checksummed(&path, self.inputs)?;
        if is_record { output.adopting()? } else { output }.stage(&cga_levels(colours)).map(Some)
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
