//! The work of `rheum play`: one piece of music on one device, and the files that are made of it.

mod register_files;
mod stems;

use std::io::{Seek, Write};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rheum_audio::{Device, Hardware, Log, Muted, Performance, Repeat, Trace, Voices, write_trace};
use rheum_engine::sound::SoundSetup;

use self::register_files::RegisterFile;
pub use self::stems::Stems;
use crate::Plugs;
use crate::export::{write_raw_wav, write_wav};
use crate::flags::{SoundFlags, chosen_device, format_of, refuse_flags};
use crate::input::Music;

/// The rate of a VGM's own ticks.
const MAX_FRAME_RATE_HZ: u32 = 44_100;

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum SoundFormat {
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
pub struct Play {
    /// A MIDI, RMI, KAR, MUS or XMI file; a WAV, VOC, FLAC or Ogg file; a VGM, VGZ, DRO, IMF or WLF log; or a .trace
    pub music: PathBuf,
    /// Instead of playing, write a .wav, a .trace, a .vgm, .vgz, .imf or .wlf log, or a .com or .exe
    /// that plays it under DOS
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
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
    pub report: bool,
    /// Instead of playing, write a .wav of each MIDI channel into this folder; they add up to the mix
    #[arg(long, value_name = "FOLDER")]
    pub stems: Option<PathBuf>,
    /// Silence these voices of the card, such as 1,4. No other voice takes over their notes
    #[arg(long, value_name = "VOICES", value_delimiter = ',', conflicts_with = "stems")]
    mute_voice: Vec<NonZeroUsize>,
    #[command(flatten)]
    pub flags: SoundFlags,
}

impl Play {
    pub fn read(&self) -> Result<Music> {
        Music::read(&self.music, self.flags.music_options())
    }

    /// Chooses the device, and checks the flags against it and the music.
    pub fn rendering<'a>(&'a self, music: &'a Music, plugs: &Plugs) -> Result<Rendering<'a>> {
        let device = chosen_device(self.sound.as_deref(), music, plugs)?;
        let device = device.context("there is nothing to play on with --sound none")?;
        let reports_on_all = self.report && self.sound.is_none();
        let reported =
            if reports_on_all { music.usual_among(plugs.devices()) } else { vec![device] };
        let mut for_the_input = self.flags.clone();
        for_the_input.tick_rate.take_if(|_| self.tick_rate_is_the_outputs(music));
        for_the_input.check_music(music)?;
        self.flags.check_devices(&reported, plugs)?;

        let muted = self.mute_voice.iter().map(|it| it.get() - 1).collect();
        let setup = self.flags.setup()?;
        let rendering = Rendering { options: self, music, device, setup, muted, reported };
        let count = rendering.hardware().voice_names().len();
        if let Some(voice) = self.mute_voice.iter().find(|it| it.get() > count) {
            bail!("--mute-voice {voice}: the last voice of {} is {count}", device.name());
        }
        Ok(rendering)
    }

    /// `--tick-rate` is the speed of the IMF file that is read, or else of the one that is written.
    fn tick_rate_is_the_outputs(&self, music: &Music) -> bool {
        let format = self.output.as_deref().and_then(|output| format_of(output).ok());
        !music.has_tick_rate() && matches!(format, Some(SoundFormat::Imf | SoundFormat::Wlf))
    }
}

/// Music on its device, as the flags ask for it.
pub struct Rendering<'a> {
    options: &'a Play,
    pub music: &'a Music,
    pub device: Device,
    pub setup: SoundSetup,
    pub muted: Voices,
    /// The devices that `--report` is for.
    reported: Vec<Device>,
}

impl Rendering<'_> {
    pub fn hardware(&self) -> Hardware {
        self.music.as_log().map_or_else(|| self.device.hardware(&self.setup.options), Log::hardware)
    }

    pub fn perform(&self) -> Box<dyn Performance> {
        self.perform_times(self.setup.playback.repeat)
    }

    fn perform_times(&self, repeat: Repeat) -> Box<dyn Performance> {
        let mut setup = self.setup.clone();
        setup.playback.repeat = repeat;
        let whole = self.music.perform(&self.device, &setup);
        if self.muted == Voices::default() {
            whole
        } else {
            Box::new(Muted::new(whole, self.muted))
        }
    }

    /// The tables that `--report` prints.
    pub fn report(&self) -> Result<String> {
        let Self { music, setup, .. } = self;
        let table =
            |device: &Device| Some(format!("{}\n{}", device.name(), music.report(device, setup)?));
        let tables: Option<Vec<_>> = self.reported.iter().map(table).collect();
        let name = music.path().display();
        let kind = music.other_than_midi().unwrap_or("a game");
        let why = || format!("--report does not apply to {name}, which is {kind} and not MIDI");
        Ok(tables.with_context(why)?.join("\n\n"))
    }

    /// Checks that a file of this name can be made.
    pub fn file(&self, output: &Path) -> Result<SoundFile<'_>> {
        let (Self { options, music, .. }, format) = (self, format_of(output)?);
        let extension = <&str>::from(format);
        let has_clock = matches!(
            format,
            SoundFormat::Vgm | SoundFormat::Vgz | SoundFormat::Imf | SoundFormat::Wlf
        );
        refuse_flags(
            &format!("a .{extension} file"),
            &[
                ("--raw", options.raw && format != SoundFormat::Wav),
                ("--frame-rate", options.frame_rate.is_some() && !has_clock),
            ],
        )?;
        let tick_rate = options.flags.tick_rate.filter(|_| options.tick_rate_is_the_outputs(music));
        ensure!(
            tick_rate.is_none_or(|rate| rate.get() <= MAX_FRAME_RATE_HZ),
            "{}: an IMF file is written at no more than {MAX_FRAME_RATE_HZ} Hz",
            output.display()
        );
        ensure!(
            tick_rate.is_none() || options.frame_rate.is_none(),
            "{}: --tick-rate and --frame-rate both give the speed; use one",
            output.display()
        );
        let register_file = match format {
            SoundFormat::Wav | SoundFormat::Trace => None,
            SoundFormat::Vgm => Some(RegisterFile::Vgm(options.frame_rate)),
            SoundFormat::Vgz => Some(RegisterFile::Vgz(options.frame_rate)),
            SoundFormat::Imf | SoundFormat::Wlf => {
                Some(RegisterFile::imf(extension, options.frame_rate.or(tick_rate)))
            }
            SoundFormat::Com => Some(RegisterFile::Com),
            SoundFormat::Exe => Some(RegisterFile::Exe),
        };
        let times = match self.setup.playback.repeat {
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

        Ok(SoundFile { rendering: self, format, register_file, duration })
    }
}

/// A file that `-o` names.
pub struct SoundFile<'a> {
    rendering: &'a Rendering<'a>,
    pub format: SoundFormat,
    register_file: Option<RegisterFile>,
    duration: Duration,
}

impl SoundFile<'_> {
    /// Writes it, and returns notes on whatever it could not keep. Neither those nor an error name it.
    pub fn write(&self, mut out: impl Write + Seek) -> Result<Vec<&'static str>> {
        let (rendering, mut notes) = (self.rendering, Vec::new());
        match self.register_file {
            Some(format) => out.write_all(&format.make(rendering, &mut notes)?)?,
            None if self.format == SoundFormat::Trace => write_trace(rendering.perform(), out)?,
            None if rendering.options.raw => {
                write_raw_wav(rendering.perform(), self.duration, out)?;
            }
            None => write_wav(rendering.perform(), out)?,
        }
        Ok(notes)
    }
}

fn parse_frame_rate(text: &str) -> Result<NonZeroU32> {
    let rate = text.parse().ok().filter(|rate: &NonZeroU32| rate.get() <= MAX_FRAME_RATE_HZ);
    rate.with_context(|| format!("use a whole number from 1 to {MAX_FRAME_RATE_HZ}, such as 60"))
}
