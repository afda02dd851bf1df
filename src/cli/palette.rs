//! `rheum palette`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rheum_video::{DacColour, PaletteFile, PaletteFormat, Rgb, SharedPalette};

use super::outputs::Kind;
use crate::files::{self, Inputs};
use crate::terminal;
use rheum_frontend::flags::one_of;
use rheum_frontend::input::{Key, Stills, files_beside, read_palette};

#[derive(clap::Args)]
pub(super) struct Palette {
    /// Pictures, films or Aseprite files
    #[arg(required = true, value_name = "PICTURE")]
    pictures: Vec<PathBuf>,
    /// A .gpl, .pal (JASC), .act, .hex or .txt (Paint.NET)
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The most entries, reserved ones included
    #[arg(long, alias = "colors", value_name = "N", default_value_t = 256)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    colours: u16,
    /// Entries that come first: a colour as RRGGBB, a palette file, or a number of the VGA BIOS's
    /// colours, such as 16 for the EGA's; repeatable
    #[arg(long, value_name = "ENTRIES")]
    reserve: Vec<PathBuf>,
    /// What stands for clear pixels, which are not counted: RRGGBB, or an index
    #[arg(long, value_name = "COLOUR")]
    key: Option<Key>,
    /// The format, whatever the output's name
    #[arg(long, value_parser = one_of::<PaletteFormat>())]
    format: Option<PaletteFormat>,
}

impl Palette {
    pub(super) fn run(&self) -> Result<()> {
        let format = self.format.map_or_else(|| format_named(&self.output), Ok)?;
        let beside = self.pictures.iter().flat_map(|picture| files_beside(picture));
        let inputs = Inputs::of(&self.pictures).and(beside).and(&self.reserve);
        let output = Kind::Palette.at(&self.output, &inputs)?;
        let reserved = self.reserve.iter().map(|entries| reserved_by(entries));
        let (reserved, count) =
            (reserved.collect::<Result<Vec<_>>>()?.concat(), self.colours.into());
        ensure!(
            reserved.len() <= count,
            "--reserve gives {} entries, and --colours allows {count}",
            reserved.len()
        );

        let (mut shared, mut has_key) = (SharedPalette::default(), false);
        for path in &self.pictures {
            let mut stills = Stills::read(path)?;
            has_key |= self.key.map_or(Ok(false), |key| stills.clear(key))?;
            shared.add(&stills.frames);
        }
        let colours = shared.choose(count, &reserved);
        let is_exact = shared.exact(count, &reserved).is_some();
        ensure!(!colours.is_empty(), "every pixel is clear, so there are no colours for a palette");
        let palette = PaletteFile::new(colours)?;
        output.write(&palette.encode(format))?;

        if let Some(key) = self.key.filter(|_| !has_key) {
            terminal::note(format!("no pixel has the key, {key}"));
        }
        terminal::note(format!(
            "{}: {} {}, {} reserved; {}",
            files::name_of(&self.output),
            palette.colours().len(),
            if palette.colours().len() == 1 { "entry" } else { "entries" },
            reserved.len(),
            if is_exact {
                "every colour is kept"
            } else {
                "the pictures have more colours than that"
            }
        ));
        Ok(())
    }
}

fn format_named(output: &Path) -> Result<PaletteFormat> {
    Ok(match files::extension_of(output).as_str() {
        "gpl" => PaletteFormat::Gimp,
        "pal" => PaletteFormat::Jasc,
        "act" => PaletteFormat::Act,
        "hex" => PaletteFormat::Hex,
        "txt" => PaletteFormat::PaintNet,
        _ => anyhow::bail!(
            "{}: the output's name must end in one of .gpl, .pal, .act, .hex, .txt; or give --format",
            output.display()
        ),
    })
}

/// The colours that one `--reserve` stands for.
fn reserved_by(entries: &Path) -> Result<Vec<Rgb>> {
    let text = entries.to_string_lossy();
    if let Some(colour) = Key::hexadecimal(&text) {
        return Ok(vec![colour]);
    }
    match text.parse::<usize>() {
        Ok(count) => (DacColour::bios_palette().get(..count).map(<[_]>::to_vec))
            .with_context(|| format!("--reserve {count}: a palette has at most 256 entries")),
        Err(_) => read_palette(entries),
    }
}
