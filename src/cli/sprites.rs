//! `rheum sprites`.

mod grid;
mod packed;
mod preview;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rheum_video::{Cells, Size};

use self::grid::{Grid, parse_size};
use self::packed::Packed;
use super::outputs::{Kind, stage_palette};
use crate::files::{self, InFile, Inputs, Output};
use crate::{Plugs, terminal};
use rheum_frontend::export::Language;
use rheum_frontend::flags::format_of;
use rheum_frontend::flags::{VideoFlags, chosen_backend};
use rheum_frontend::input::{Key, Stills, files_beside, path_beside};

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Format {
    Bin,
    H,
    Inc,
    Png,
}

#[derive(clap::Args)]
#[command(mut_args(|arg| {
    let is_for_screens = matches!(arg.get_long(), Some("fit" | "reg" | "crt"));
    arg.hide(is_for_screens)
}))]
pub(super) struct Sprites {
    /// A picture to cut into cells, or an Aseprite file or a film, whose frames are the cells
    sheet: PathBuf,
    /// A .bin of the cells' bytes, a .h for C, an .inc for NASM, or a .png to look at
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The size of a cell, such as 16x24 [default: the whole picture or frame]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    cell: Option<Size>,
    /// The pixels around the sheet's cells
    #[arg(long, value_name = "N", default_value_t, requires = "cell")]
    margin: u16,
    /// The pixels between one cell and the next
    #[arg(long, value_name = "N", default_value_t, requires = "cell")]
    spacing: u16,
    /// The video mode [default: vga]
    #[arg(long, value_name = "MODE")]
    video: Option<String>,
    /// What stands for clear pixels: RRGGBB, or an index of the sheet's palette
    #[arg(long, value_name = "COLOUR")]
    key: Option<Key>,
    /// Also write a mask for each cell, to AND with the screen; beside a .bin it is a .msk
    #[arg(long)]
    mask: bool,
    #[command(flatten)]
    flags: VideoFlags,
}

impl Sprites {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let backend = chosen_backend(self.video.as_deref(), plugs)?;
        self.flags.check_modes(&[backend], plugs)?;
        self.flags.check_sprites()?;
        let (format, look) = (format_of(&self.output)?, self.flags.look()?);
        let inputs = Inputs::of([&self.sheet]).and(files_beside(&self.sheet));
        let inputs = &inputs.and(self.flags.files());
        inputs.ensure_apart_from(&self.output)?;

        let mut stills = Stills::read(&self.sheet)?;
        let mut notes = self.prepare(&mut stills, look.frame).in_file(&self.sheet)?;
        let whole = stills.frames[0].size();
        let (margin, spacing) = (self.margin.into(), self.spacing.into());
        let grid = Grid::new(&stills.frames, self.cell.unwrap_or(whole), margin, spacing);
        let grid = grid.in_file(&self.sheet)?;
        let pictures = grid.cut(&stills.frames)?;
        let cells = Cells::new(&pictures, backend, &look.settings).in_file(&self.sheet)?;
        let packed = Packed::new(&pictures, &cells, self.mask);

        let listing = |language| {
            let code =
                packed.listing(language, &self.output, &stills.tags, grid.cells_a_frame())?;
            Kind::Listing.at(&self.output, inputs)?.write(code.as_bytes())
        };
        match format {
            Format::Bin => write_bytes(&packed, &self.output, inputs)?,
            Format::H => listing(Language::C)?,
            Format::Inc => listing(Language::Nasm)?,
            Format::Png => {
                let across = if stills.frames.len() > 1 { pictures.len() } else { grid.across() };
                let picture = preview::picture(&pictures, &cells, across).in_file(&self.output)?;
                Kind::Png.at(&self.output, inputs)?.write(&picture.to_png())?;
            }
        }
        notes.extend(grid.note().into_iter().chain(packed.note()));
        notes.push(format!("{}; {}", packed.summary(), cells.choices()));
        for note in notes {
            terminal::note(format!("{}: {note}", files::name_of(&self.sheet)));
        }
        Ok(())
    }

    /// Leaves the frames that are wanted, with each pixel either clear or opaque. Returns notes for
    /// the user.
    fn prepare(&self, stills: &mut Stills, frame: Option<usize>) -> Result<Vec<String>> {
        if let Some(frame) = frame {
            let last = stills.frames.len() - 1;
            ensure!(frame <= last, "there is no frame {frame}; its frames are 0 to {last}");
            (stills.frames, stills.tags) = (vec![stills.frames.swap_remove(frame)], Vec::new());
        }
        if let Some(key) = self.key {
            let corner = stills.frames[0].rgb_at(0, 0);
            ensure!(stills.clear(key)?, "no pixel has the key, {key}; the first pixel is {corner}");
        }
        let mut notes = Vec::new();
        if let partly_clear @ 1.. = stills.round_opacity()? {
            notes.push(format!("{partly_clear} partly clear pixels were made clear or opaque"));
        }
        if self.mask && stills.frames.iter().all(|frame| frame.alpha().is_none()) {
            notes.push("no pixel is clear; --key names a colour that stands for clear".into());
        }
        Ok(notes)
    }
}

/// Writes the cells, their masks and their palette. No file takes its name until all are written.
fn write_bytes(packed: &Packed, path: &Path, inputs: &Inputs) -> Result<()> {
    // Such a file has no signature and no usual length, so it is known by its checksum.
    let cells = Output::checksummed(path, inputs)?;
    let is_same_kind = path
        .metadata()
        .is_ok_and(|old| old.is_file() && [0, packed.cells().len() as u64].contains(&old.len()));
    let mut written =
        vec![if is_same_kind { cells.adopting()? } else { cells }.stage(packed.cells())?];
    if let Some(masks) = packed.masks() {
        written.push(Output::checksummed(&path_beside(path, "msk"), inputs)?.stage(masks)?);
    }
    written.extend(stage_palette(packed.screen(), path, inputs, false)?);
    files::commit(written)
}
