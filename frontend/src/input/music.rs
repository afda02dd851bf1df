//! Something to hear: a score, a sample or a stretch of a game, which any device can play, or a log,
//! which names its own.

use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use rheum_audio::{Bank, Device, Log, LogError, LogFormat, LogOptions, Performance};
use rheum_audio::{Report, Sample, Score, Trace};

use crate::files::{self, InFile};
use rheum_engine::sound::{SoundRecording, SoundSetup};

enum Content {
    Score(Score),
    Sample(Sample),
    Log(Log),
    Game(SoundRecording),
}

/// What the user says about how a file of music is to be read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct MusicOptions {
    /// The speed of an IMF file.
    pub tick_rate_hz: Option<NonZeroU32>,
    /// Which of a score file's tunes, counted from 1.
    pub tune: Option<NonZeroUsize>,
}

pub struct Music {
    path: PathBuf,
    options: MusicOptions,
    content: Content,
}

impl Music {
    pub fn of_score(name: &str, score: Score) -> Self {
        Self { path: name.into(), options: MusicOptions::default(), content: Content::Score(score) }
    }

    pub fn of_game(name: &str, recording: SoundRecording) -> Self {
        Self {
            path: name.into(),
            options: MusicOptions::default(),
            content: Content::Game(recording),
        }
    }

    pub fn read(path: &Path, options: MusicOptions) -> Result<Self> {
        let bytes = files::read(path)?;
        let Some(music) = Self::from_bytes(path, &bytes, options)? else {
            if Bank::read(&bytes).is_ok() {
                bail!(
                    "{}: this is an AdLib bank; give it as --bank, beside a tune",
                    path.display()
                );
            }
            let formats = "MIDI, MUS, XMI, WAV, VOC, FLAC, Ogg, VGM, DRO, IMF or trace";
            bail!("{}: this is not a {formats} file", path.display());
        };
        Ok(music)
    }

    /// Reads music of any format, or gives `None` if the bytes are not music at all.
    pub fn from_bytes(path: &Path, bytes: &[u8], options: MusicOptions) -> Result<Option<Self>> {
        let MusicOptions { tick_rate_hz, tune } = options;
        let content = if Score::recognises(bytes) {
            Content::Score(
                Score::read_tune(bytes, tune.map_or(1, NonZeroUsize::get)).in_file(path)?,
            )
        } else if Sample::recognises(bytes) {
            Content::Sample(Sample::read(bytes).in_file(path)?)
        } else if Trace::is_trace(bytes) {
            Content::Log(Trace::parse(bytes).in_file(path)?.into())
        } else {
            let mut options = LogOptions::for_extension(&files::extension_of(path));
            options.tick_rate_hz = tick_rate_hz.unwrap_or(options.tick_rate_hz);
            match Log::read(bytes, options) {
                Err(LogError::NotALog) => return Ok(None),
                log => Content::Log(log.in_file(path)?),
            }
        };
        Ok(Some(Self { path: path.to_owned(), options, content }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The options that it was read with.
    pub fn options(&self) -> MusicOptions {
        self.options
    }

    pub fn title(&self) -> Option<&str> {
        match &self.content {
            Content::Score(score) => score.title(),
            Content::Log(log) => log.title(),
            Content::Sample(_) | Content::Game(_) => None,
        }
    }

    pub fn author(&self) -> Option<&str> {
        match &self.content {
            Content::Score(score) => score.author(),
            Content::Log(log) => log.author(),
            Content::Sample(_) | Content::Game(_) => None,
        }
    }

    /// How long the music lasts when it is played so many times.
    pub fn duration(&self, times: u32) -> Duration {
        match &self.content {
            Content::Score(score) => score.duration_of(times),
            Content::Sample(sample) => sample.duration_of(times),
            Content::Log(log) => log.duration_of(times),
            Content::Game(recording) => recording.duration(),
        }
    }

    /// The part that repeats, unless that is empty.
    pub fn loop_range(&self) -> Option<Range<Duration>> {
        match &self.content {
            Content::Score(score) => score.loop_range(),
            Content::Sample(sample) => sample.loop_range(),
            Content::Log(log) => log.loop_range(),
            Content::Game(_) => None,
        }
    }

    /// Whether it is a tune, or names a loop. Other samples and logs are mostly effects.
    pub fn is_meant_to_loop(&self) -> bool {
        match &self.content {
            Content::Score(_) => true,
            Content::Sample(it) => it.loop_range() != Some(Duration::ZERO..it.duration()),
            Content::Log(log) => log.has_own_loop(),
            Content::Game(_) => false,
        }
    }

    pub fn as_log(&self) -> Option<&Log> {
        if let Content::Log(log) = &self.content { Some(log) } else { None }
    }

    /// The name of the one device that a log is for.
    pub fn own_device(&self) -> Option<&'static str> {
        match &self.content {
            Content::Score(_) | Content::Sample(_) | Content::Game(_) => None,
            Content::Log(log) => Some(log.hardware().name()),
        }
    }

    /// The kind of music in words, if it has no notes for the flags about MIDI to work on.
    pub fn other_than_midi(&self) -> Option<&'static str> {
        match &self.content {
            Content::Score(_) | Content::Game(_) => None,
            Content::Sample(_) => Some("sampled sound"),
            Content::Log(_) => Some("a log of port writes"),
        }
    }

    pub fn score(&self) -> Option<&Score> {
        if let Content::Score(score) = &self.content { Some(score) } else { None }
    }

    pub fn is_sample(&self) -> bool {
        matches!(self.content, Content::Sample(_))
    }

    /// How many tunes the file holds, of which this is one.
    pub fn tunes(&self) -> usize {
        if let Content::Score(score) = &self.content { score.tunes() } else { 1 }
    }

    /// Whether `--tick-rate` applies. An IMF file does not say how fast it is to be played.
    pub fn has_tick_rate(&self) -> bool {
        matches!(&self.content, Content::Log(log) if log.format() == LogFormat::Imf)
    }

    /// The devices, among `devices`, that can play this music.
    pub fn playable_on(&self, devices: &[Device]) -> Vec<Device> {
        let can_play = |device: &Device| match &self.content {
            Content::Score(_) => device.plays_notes(),
            Content::Sample(_) => device.plays_samples(),
            Content::Log(log) => log.hardware().name() == device.name(),
            Content::Game(_) => true,
        };
        devices.iter().copied().filter(can_play).collect()
    }

    /// The devices, among `devices`, that play this music when the user names none. A DAC beside a
    /// card adds nothing to a tune, and all DACs play a sample alike.
    pub fn usual_among(&self, devices: &[Device]) -> Vec<Device> {
        let mut devices = self.playable_on(devices);
        devices.retain(|device| {
            self.own_device().is_some()
                || !device.has_dac()
                || self.is_sample() && !device.plays_notes()
        });
        devices
    }

    /// The music as timed port writes. A log plays on its own hardware and from its start, whatever
    /// `device` and `setup` say.
    pub fn perform(&self, device: &Device, setup: &SoundSetup) -> Box<dyn Performance> {
        match &self.content {
            Content::Score(score) => {
                Box::new(device.perform(score, &setup.options, &setup.playback))
            }
            Content::Sample(sample) => {
                Box::new(device.perform_sample(sample, &setup.options, &setup.playback))
            }
            Content::Game(recording) => recording.perform(device, setup),
            Content::Log(log) => Box::new(
                setup
                    .psg
                    .into_iter()
                    .fold(log.clone(), Log::with_psg)
                    .perform(setup.playback.repeat),
            ),
        }
    }

    /// What becomes of each note; only a score has a list of them.
    pub fn report(&self, device: &Device, setup: &SoundSetup) -> Option<Report> {
        match &self.content {
            Content::Score(score) => Some(device.report(score, &setup.options, &setup.playback)),
            Content::Sample(_) | Content::Log(_) | Content::Game(_) => None,
        }
    }
}
