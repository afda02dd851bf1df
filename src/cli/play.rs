//! `rheum play`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rheum_audio::{Device, Repeat, Trace, write_trace, write_vgm};

use super::format_of;
use super::outputs::Kind;
use crate::files::Inputs;
use crate::flags::{SoundFlags, chosen_device, refuse_flags};
use crate::media::export::{write_raw_wav, write_wav};
use crate::media::input::Music;
use crate::{Plugs, host, terminal};
use rheum_engine::sound::SoundSetup;

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Format {
    Wav,
    Trace,
    Vgm,
}

#[derive(clap::Args)]
pub(super) struct Play {
    /// A MIDI, RMI or KAR file; a WAV file; a VGM, VGZ, DRO, IMF or WLF log; or a .trace
    music: PathBuf,
    /// Write a .wav, .trace or .vgm instead of playing
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The sound device [default: adlib, or a log's own]
    #[arg(long, value_name = "DEVICE")]
    sound: Option<String>,
    /// A WAV at the chip's own rate, unfiltered
    #[arg(long, requires = "output")]
    raw: bool,
    /// Instead of playing, count the notes played, moved, cut and lost on each device, or on the one
    /// named
    #[arg(long)]
    report: bool,
    #[command(flatten)]
    flags: SoundFlags,
}

impl Play {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let music = Music::read(&self.music, self.flags.tick_rate)?;
        let device = chosen_device(self.sound.as_deref(), &music, plugs)?;
        let device = device.context("there is nothing to play on with --sound none")?;
        let reports_on_all = self.report && self.sound.is_none();
        let devices =
            if reports_on_all { music.usual_among(plugs.devices()) } else { vec![device] };
        self.flags.check_music(&music)?;
        self.flags.check_devices(&devices, plugs)?;
        let setup = self.flags.setup()?;

        let report = self.report.then(|| report(&music, &devices, &setup)).transpose()?;
        match &self.output {
            Some(output) => self.write(output, &music, &device, &setup)?,
            None if self.report => {}
            None => host::play_to_the_end(music.perform(&device, &setup))?,
        }
        report.map_or(Ok(()), terminal::print)
    }

    fn write(
        &self,
        output: &Path,
        music: &Music,
        device: &Device,
        setup: &SoundSetup,
    ) -> Result<()> {
        let format = format_of(output)?;
        refuse_flags(
            &format!("a .{} file", <&str>::from(format)),
            &[("--raw", self.raw && format != Format::Wav)],
        )?;
        let kind = match format {
            Format::Wav => Kind::Wav,
            Format::Trace => Kind::Trace,
            Format::Vgm => Kind::Vgm,
        };
        let file = kind.at(output, &Inputs::of([&self.music]).and(self.flags.files()))?;
        let Repeat::Times(times) = setup.playback.repeat else {
            bail!("{}: a file cannot hold --loops forever", output.display());
        };
        let (duration, hours) = (music.duration(times), Trace::MAX_DURATION.as_secs() / 3600);
        ensure!(
            duration <= Trace::MAX_DURATION,
            "{}: it would last longer than the limit of {hours} hours",
            output.display()
        );

        let performance = music.perform(device, setup);
        file.write_with(|file| match format {
            Format::Wav if self.raw => write_raw_wav(performance, duration, file),
            Format::Wav => write_wav(performance, file),
            Format::Trace => Ok(write_trace(performance, file)?),
            Format::Vgm => Ok(write_vgm(performance, music.title(), music.author(), file)?),
        })
    }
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
