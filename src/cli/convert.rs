//! `rheum convert`.

mod targets;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use rheum_video::{FilmTime, KeyColour, PaletteChoice, Reel};

use self::targets::{CgaChoice, Naming, Target};
use super::format_of;
use super::outputs::Kind;
use crate::files::{InFile, Inputs};
use crate::flags::{VideoFlags, chosen_backend, one_of, refuse_flags};
use crate::media::export::{DisplayStyle, Language, write_gif};
use crate::media::input::{Art, Motion, files_beside};
use crate::{Plugs, terminal};

#[derive(
    Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
enum Format {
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

impl Format {
    /// Whether the file goes on to another program, and is not just to be looked at.
    fn is_asset(self) -> bool {
        !matches!(self, Self::Png | Self::Gif | Self::Com | Self::Exe)
    }
}

#[derive(clap::Args)]
pub(super) struct Convert {
    /// PNG, GIF, BMP, PCX, IFF, JPEG, TGA, WebP or TIFF pictures; FLI, FLC or GIF films; Aseprite
    /// or BSAVE files; or .bin dumps of video memory
    #[arg(required = true, value_name = "PICTURE")]
    pictures: Vec<PathBuf>,
    /// A .png or .pcx; video memory as .bin, .bsv (BSAVE), .h (C) or .inc (NASM); a .com or .exe
    /// program for DOS; a .gif of a film or of colour cycles; or a folder, for several pictures
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The video mode [default: vga]
    #[arg(long, value_name = "MODE")]
    video: Option<String>,
    /// One pixel a dot, without the monitor's 4:3 shape
    #[arg(long, conflicts_with = "crt")]
    raw: bool,
    /// What to write in a folder [default: png]
    #[arg(long, value_parser = one_of::<Format>())]
    format: Option<Format>,
    #[command(flatten)]
    flags: VideoFlags,
}

impl Convert {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let to_folder = self.pictures.len() > 1
            || self.output.is_dir()
            || self.output.to_string_lossy().ends_with(is_separator);
        let format =
            if to_folder { self.format.unwrap_or(Format::Png) } else { format_of(&self.output)? };
        if !matches!(format, Format::Png | Format::Gif) {
            refuse_flags(
                &format!("a .{} file", <&str>::from(format)),
                &[("--crt", self.flags.crt)],
            )?;
        }
        if to_folder {
            self.flags.check_modes(&[chosen_backend(self.video.as_deref(), plugs)?], plugs)?;
            return self.convert_to_folder(format, plugs);
        }
        refuse_flags(
            "a single file, whose name gives its format",
            &[("--format", self.format.is_some())],
        )?;
        let target = Target { path: &self.output, naming: Naming::ByUser, inputs: &self.inputs() };
        self.convert(&self.pictures[0], &target, format, plugs)?
            .into_iter()
            .for_each(terminal::note);
        Ok(())
    }

    /// The files that are read: the pictures, and those that go with a dump or a BSAVE file.
    fn inputs(&self) -> Inputs {
        let beside = self.pictures.iter().flat_map(|picture| files_beside(picture));
        Inputs::of(&self.pictures).and(beside).and(self.flags.files())
    }

    /// Converts every picture that it can, and then fails if any could not be converted.
    fn convert_to_folder(&self, format: Format, plugs: &Plugs) -> Result<()> {
        let folder = &self.output;
        let names_a_file = !folder.is_dir() && format_of::<Format>(folder).is_ok();
        ensure!(
            !names_a_file,
            "{}: several pictures need a folder for their output",
            folder.display()
        );
        let mut jobs = BTreeMap::new();
        for picture in &self.pictures {
            let output = folder
                .join(picture.file_name().unwrap_or_default())
                .with_extension(<&str>::from(format));
            if let Some(other) =
                jobs.insert(output.clone(), picture).filter(|&other| other != picture)
            {
                bail!(
                    "{} and {} would both become {}",
                    other.display(),
                    picture.display(),
                    output.display()
                );
            }
        }
        std::fs::create_dir_all(folder).in_file(folder)?;

        let bar = terminal::progress_bar(jobs.len());
        let inputs = &self.inputs();
        let convert = |(path, picture): (&PathBuf, &&PathBuf)| {
            self.convert(picture, &Target { path, naming: Naming::ByRheum, inputs }, format, plugs)
        };
        let outcomes: Vec<_> = jobs.par_iter().map(convert).inspect(|_| bar.inc(1)).collect();
        bar.finish_and_clear();
        let failures = outcomes.iter().filter(|outcome| outcome.is_err()).count();
        for outcome in outcomes {
            outcome.map_or_else(terminal::note, |notes| notes.into_iter().for_each(terminal::note));
        }
        ensure!(failures == 0, "{failures} of {} pictures could not be converted", jobs.len());
        Ok(())
    }

    /// Converts one picture, and returns a line for the user on what was chosen for it.
    fn convert(
        &self,
        picture: &Path,
        target: &Target,
        format: Format,
        plugs: &Plugs,
    ) -> Result<Option<String>> {
        target.inputs.ensure_apart_from(target.path)?;
        let backend = chosen_backend(self.video.as_deref(), plugs)?;
        let (art, mode) = Art::read_with_mode(picture, self.video.as_ref().map(|_| backend))?;
        let backend = mode.unwrap_or(backend);
        self.flags.check_modes(&[backend], plugs)?;
        self.flags.check_art(&art)?;
        let mut look = self.flags.look()?;
        if format.is_asset() {
            look.key_colour = KeyColour::Kept;
        }
        let motion = if format == Format::Gif { Motion::Cycling } else { Motion::Still };
        let mut display = art.display(backend, &look, motion)?;

        let is_named = matches!(look.settings.palette, Some(PaletteChoice::Fixed(_)));
        let cga = display.cga_colours().map(|colours| CgaChoice { colours, is_named });
        let finish = if self.raw { DisplayStyle::Raw } else { self.flags.display_style() };
        match format {
            Format::Png => {
                let shown = display.show()?;
                target.write_png(&finish.apply(&shown, shown.even_size())?, finish)?;
            }
            Format::Bin => target.write_dump(display.screen(), cga)?,
            Format::Bsv => target.write_bsave(display.screen(), cga)?,
            Format::Pcx => {
                target.output(Kind::Pcx)?.write(&display.screen().to_indexed()?.to_pcx())?;
            }
            Format::H => target.write_listing(display.screen(), Language::C)?,
            Format::Inc => target.write_listing(display.screen(), Language::Nasm)?,
            Format::Com => {
                let program = display.screen().to_dos_com().in_file(target.path)?;
                target.output(Kind::DosProgram)?.write(&program)?;
            }
            Format::Exe => target.output(Kind::Exe)?.write(&display.screen().to_dos_exe())?,
            Format::Gif => {
                target
                    .output(Kind::Gif)?
                    .write_with(|file| write_gif(&mut display, finish, file))?;
            }
        }
        let notes =
            [art.note(&look), display.explanation(), display.reel().and_then(note_on_speed)];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        Ok((!notes.is_empty()).then(|| format!("{}: {}", art.name(), notes.join("; "))))
    }
}

fn note_on_speed(reel: &Reel) -> Option<String> {
    let shortest_in_browsers = FilmTime::from_milliseconds(20);
    (0..reel.frame_count())
        .any(|frame| reel.length_of(frame) < shortest_in_browsers)
        .then(|| "frames shorter than 1/50 s are kept, but browsers will slow them down".into())
}
