//! The work of `rheum convert`: one picture on one card, and the files that are made of it.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rheum_video::{Backend, Bsave, CgaColours, FilmTime, KeyColour, PaletteChoice, Reel};

use crate::Plugs;
use crate::export::{DisplayStyle, Language, png_mark, screen_listing, write_gif};
use crate::files::InFile;
use crate::flags::{VideoFlags, chosen_backend, one_of, refuse_flags};
use crate::input::{Art, ArtDisplay, Motion, plane_paths};

#[derive(
    Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum PictureFormat {
    Png,
    Bin,
    Com,
    Exe,
    Gif,
    Bsv,
    Pcx,
    H,
    Inc,
}

impl PictureFormat {
    /// Whether the file goes on to another program, and is not just to be looked at.
    fn is_asset(self) -> bool {
        !matches!(self, Self::Png | Self::Gif | Self::Com | Self::Exe)
    }
}

#[derive(clap::Args)]
pub struct Convert {
    /// PNG, GIF, BMP, PCX, IFF, JPEG, TGA, WebP or TIFF pictures; FLI, FLC or GIF films; Aseprite
    /// or BSAVE files; or .bin dumps of video memory
    #[arg(required = true, value_name = "PICTURE")]
    pub pictures: Vec<PathBuf>,
    /// A .png or .pcx; video memory as .bin, .bsv (BSAVE), .h (C) or .inc (NASM); a .com or .exe
    /// program for DOS; a .gif of a film or of colour cycles; or a folder, for several pictures
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The video mode [default: vga]
    #[arg(long, value_name = "MODE")]
    pub video: Option<String>,
    /// One pixel a dot, without the monitor's 4:3 shape
    #[arg(long, conflicts_with = "crt")]
    pub raw: bool,
    /// What to write in a folder [default: png]
    #[arg(long, value_parser = one_of::<PictureFormat>())]
    pub format: Option<PictureFormat>,
    #[command(flatten)]
    pub flags: VideoFlags,
}

impl Convert {
    pub fn check_format(&self, format: PictureFormat) -> Result<()> {
        let has_no_tube = !matches!(format, PictureFormat::Png | PictureFormat::Gif);
        let subject = format!("a .{} file", <&str>::from(format));
        refuse_flags(&subject, &[("--crt", self.flags.crt && has_no_tube)])
    }

    /// Reads a picture, and gives the mode that it is for.
    pub fn read(&self, picture: &Path, plugs: &Plugs) -> Result<(Art, &'static dyn Backend)> {
        let backend = chosen_backend(self.video.as_deref(), plugs)?;
        let (art, mode) = Art::read_with_mode(picture, self.video.as_ref().map(|_| backend))?;
        Ok((art, mode.unwrap_or(backend)))
    }

    /// Puts art on a card, as it must be for a file of `format`.
    pub fn apply(
        &self,
        art: &Art,
        backend: &'static dyn Backend,
        format: PictureFormat,
        plugs: &Plugs,
    ) -> Result<Conversion> {
        self.flags.check_modes(&[backend], plugs)?;
        self.flags.check_art(art)?;
        let mut look = self.flags.look()?;
        if format.is_asset() {
            look.key_colour = KeyColour::Kept;
        }
        let motion = if format == PictureFormat::Gif { Motion::Cycling } else { Motion::Still };
        let display = art.display(backend, &look, motion)?;
        let notes =
            [art.note(&look), display.explanation(), display.reel().and_then(note_on_speed)];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        Ok(Conversion {
            display,
            format,
            style: if self.raw { DisplayStyle::Raw } else { self.flags.display_style() },
            is_palette_named: matches!(look.settings.palette, Some(PaletteChoice::Fixed(_))),
            note: (!notes.is_empty()).then(|| notes.join("; ")),
        })
    }
}

/// Art on a card, ready to be written in one format.
pub struct Conversion {
    pub display: ArtDisplay,
    pub style: DisplayStyle,
    /// What was chosen for the picture, and anything else that the user should know.
    pub note: Option<String>,
    format: PictureFormat,
    is_palette_named: bool,
}

impl Conversion {
    /// Writes the file that is to be named `path`. An error does not name it.
    pub fn write(&mut self, path: &Path, mut out: impl Write) -> Result<()> {
        let screen = self.display.screen();
        let bytes = match self.format {
            PictureFormat::Png => png_mark::marked(&self.style.screenshot(screen)?.to_png()),
            PictureFormat::Bin => screen.dump(),
            PictureFormat::Bsv => self.planes()?.swap_remove(0),
            PictureFormat::Pcx => screen.to_indexed()?.to_pcx(),
            PictureFormat::H => screen_listing(screen, Language::C, path)?.into(),
            PictureFormat::Inc => screen_listing(screen, Language::Nasm, path)?.into(),
            PictureFormat::Com => screen.to_dos_com()?,
            PictureFormat::Exe => screen.to_dos_exe(),
            PictureFormat::Gif => return write_gif(&mut self.display, self.style, out),
        };
        Ok(out.write_all(&bytes)?)
    }

    /// The BSAVE files for the planes after the first, which go beside `path`.
    pub fn other_planes(&self, path: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let planes = (self.format == PictureFormat::Bsv).then(|| self.planes()).transpose();
        let planes = planes.in_file(path)?.unwrap_or_default();
        Ok(plane_paths(path).into_iter().zip(planes).skip(1).collect())
    }

    /// Whether the file is bare memory, whose colours go in a palette file beside it.
    pub fn needs_colours_beside(&self) -> bool {
        matches!(self.format, PictureFormat::Bin | PictureFormat::Bsv)
    }

    /// The CGA's colours, if rheum chose them and they are not the usual ones.
    pub fn unguessable_colours(&self) -> Option<CgaColours> {
        let colours = self.display.cga_colours();
        colours.filter(|&it| !self.is_palette_named && it != CgaColours::default())
    }

    fn planes(&self) -> Result<Vec<Vec<u8>>> {
        let (mode, memory) = (self.display.screen().mode(), self.display.screen().dump());
        let encode = |plane| Bsave::new(mode.layout.segment, plane).map(|it| it.encode());
        let planes: Option<_> = memory.chunks(mode.layout.plane_bytes()).map(encode).collect();
        planes.with_context(|| {
            format!(
                "a BSAVE file holds at most 65,535 bytes, which is too few for {}; write a .bin or a .pcx",
                mode.name
            )
        })
    }
}

fn note_on_speed(reel: &Reel) -> Option<String> {
    let shortest_in_browsers = FilmTime::from_milliseconds(20);
    (0..reel.frame_count())
        .any(|frame| reel.length_of(frame) < shortest_in_browsers)
        .then(|| "frames shorter than 1/50 s are kept, but browsers will slow them down".into())
}
