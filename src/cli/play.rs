//! `rheum play`.

mod register_files;
mod stems;

use std::io::Write;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rheum_audio::{Device, Repeat, Trace, write_trace};

use self::register_files::{RegisterFile, Request};
use super::format_of;
use super::outputs::Kind;
use crate::files::{self, Inputs, Written};
use crate::flags::{SoundFlags, chosen_device, refuse_flags};
use crate::media::export::{write_raw_wav, write_wav};
use crate::media::input::Music;
use crate::{Plugs, host, terminal};
use rheum_engine::sound::SoundSetup;

/// The rate of a VGM's own ticks.
const MAX_FRAME_RATE_HZ: u32 = 44_100;

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Format {
    Wav,
    Trace,
    Vgm,
    Vgz,
    Imf,
    Wlf,
    Com,
    Exe,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("files").args(["output", "stems"]).multiple(true))]
pub(super) struct Play {
    /// A MIDI, RMI, KAR, MUS or XMI file; a WAV, VOC, FLAC or Ogg file; a VGM, VGZ, DRO, IMF or WLF log; or a .trace
    music: PathBuf,
    /// Instead of playing, write a .wav, a .trace, a .vgm, .vgz, .imf or .wlf log, or a .com or .exe
    /// that plays it under DOS
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The sound device [default: adlib, or a log's own]
    #[arg(long, value_name = "DEVICE")]
    sound: Option<String>,
    /// A WAV at the chip's own rate, unfiltered
    #[arg(long, requires = "files")]
    raw: bool,
    /// Put a VGM's writes on a clock of so many frames a second, or give an IMF this speed
    #[arg(long, value_name = "HZ", requires = "output", value_parser = parse_frame_rate)]
    frame_rate: Option<NonZeroU32>,
    /// Instead of playing, count the notes played, moved, cut and lost on each device, or on the one
    /// named
    #[arg(long)]
    report: bool,
    /// Instead of playing, write a .wav of each MIDI channel into this folder; they add up to the mix
    #[arg(long, value_name = "FOLDER")]
    stems: Option<PathBuf>,
    #[command(flatten)]
    flags: SoundFlags,
}

impl Play {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let music = Music::read(&self.music, self.flags.music_options())?;
        let device = chosen_device(self.sound.as_deref(), &music, plugs)?;
        let device = device.context("there is nothing to play on with --sound none")?;
        let reports_on_all = self.report && self.sound.is_none();
        let devices =
            if reports_on_all { music.usual_among(plugs.devices()) } else { vec![device] };
        let mut for_the_input = self.flags.clone();
        for_the_input.tick_rate.take_if(|_| self.tick_rate_is_the_outputs(&music));
        for_the_input.check_music(&music)?;
        self.flags.check_devices(&devices, plugs)?;
        let setup = self.flags.setup()?;

        let report = self.report.then(|| report(&music, &devices, &setup)).transpose()?;
        if self.output.is_some() || self.stems.is_some() {
            let folders = self.stems.iter().flat_map(|folder| folder.ancestors());
            let new_folders: Vec<_> = folders.filter(|it| !it.exists()).collect();
            self.write_all(&music, &device, &setup).inspect_err(|_| {
                for folder in new_folders {
                    _ = std::fs::remove_dir(folder);
                }
            })?;
        } else if !self.report {
            host::play_to_the_end(music.perform(&device, &setup))?;
        }
        report.map_or(Ok(()), terminal::print)
    }

    /// Writes every file or none. The stems come first, since the mix may be meant for their folder.
    fn write_all(&self, music: &Music, device: &Device, setup: &SoundSetup) -> Result<()> {
        let (mix, mut written) = (self.output.as_deref(), Vec::new());
        if let Some(folder) = &self.stems {
            written = stems::stage(folder, mix, music, device, &self.flags, self.raw)?;
        }
        if let Some(output) = mix {
            written.push(self.stage(output, music, device, setup)?);
        }
        files::commit(written)
    }

    /// `--tick-rate` is the speed of the IMF file that is read, or else of the one that is written.
    fn tick_rate_is_the_outputs(&self, music: &Music) -> bool {
        let format = self.output.as_deref().and_then(|output| format_of(output).ok());
        !music.has_tick_rate() && matches!(format, Some(Format::Imf | Format::Wlf))
    }

    fn stage(
        &self,
        output: &Path,
        music: &Music,
        device: &Device,
        setup: &SoundSetup,
    ) -> Result<Written<'static>> {
        let format = format_of(output)?;
        let extension = <&str>::from(format);
        let has_clock = matches!(format, Format::Vgm | Format::Vgz | Format::Imf | Format::Wlf);
        refuse_flags(
            &format!("a .{extension} file"),
            &[
                ("--raw", self.raw && format != Format::Wav),
                ("--frame-rate", self.frame_rate.is_some() && !has_clock),
            ],
        )?;
        let tick_rate = self.flags.tick_rate.filter(|_| self.tick_rate_is_the_outputs(music));
        ensure!(
            tick_rate.is_none_or(|rate| rate.get() <= MAX_FRAME_RATE_HZ),
            "{}: an IMF file is written at no more than {MAX_FRAME_RATE_HZ} Hz",
            output.display()
        );
        ensure!(
            tick_rate.is_none() || self.frame_rate.is_none(),
            "{}: --tick-rate and --frame-rate both give the speed; use one",
            output.display()
        );
        let (kind, register_file) = match format {
            Format::Wav => (Kind::Wav, None),
            Format::Trace => (Kind::Trace, None),
            Format::Vgm => (Kind::Vgm, Some(RegisterFile::Vgm(self.frame_rate))),
            Format::Vgz => (Kind::Vgm, Some(RegisterFile::Vgz(self.frame_rate))),
            Format::Imf | Format::Wlf => {
                (Kind::Imf, Some(RegisterFile::imf(extension, self.frame_rate.or(tick_rate))))
            }
            Format::Com => (Kind::DosProgram, Some(RegisterFile::Com)),
            Format::Exe => (Kind::Exe, Some(RegisterFile::Exe)),
        };
        let file = kind.at(output, &Inputs::of([&self.music]).and(self.flags.files()))?;
        let times = match setup.playback.repeat {
            Repeat::Times(times) => times,
            Repeat::Forever if register_file.is_some() => 1,
            Repeat::Forever => bail!("{}: a file cannot hold --loops forever", output.display()),
        };
        let (duration, hours) = (music.duration(times), Trace::MAX_DURATION.as_secs() / 3600);
        ensure!(
            duration <= Trace::MAX_DURATION,
            "{}: it would last longer than the limit of {hours} hours",
            output.display()
        );

        let request = Request { music, device, setup, loops: self.flags.loops };
        file.stage_with(|file| match register_file {
            Some(format) => Ok(file.write_all(&format.make(request, output)?)?),
            None if format == Format::Trace => Ok(write_trace(music.perform(device, setup), file)?),
            None if self.raw => write_raw_wav(music.perform(device, setup), duration, file),
            None => write_wav(music.perform(device, setup), file),
        })
    }
}

fn parse_frame_rate(text: &str) -> Result<NonZeroU32> {
    let rate = text.parse().ok().filter(|rate: &NonZeroU32| rate.get() <= MAX_FRAME_RATE_HZ);
    rate.with_context(|| format!("use a whole number from 1 to {MAX_FRAME_RATE_HZ}, such as 60"))
}

fn report(music: &Music, devices: &[Device], setup: &SoundSetup) -> Result<String> {
    let table =
        |device: &Device| Some(format!("{}\n{}", device.name(), music.report(device, setup)?));
    let tables: Option<Vec<_>> = devices.iter().map(table).collect();
    let name = music.path().display();
    let kind = music.other_than_midi().unwrap_or("a game");
    let why = || format!("--report does not apply to {name}, which is {kind} and not MIDI");
    Ok(tables.with_context(why)?.join("\n\n"))
}
