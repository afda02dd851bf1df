//! What one of a sound's files holds.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rheum_audio::{Device, DeviceOptions, Log, LogOptions, Sample, Score};

use crate::text::extension_of;

/// Notes, a recording or a chip's registers. Clones share them.
#[derive(Clone)]
pub enum Audio {
    /// Notes, from a MIDI, MUS or XMI file.
    Score(Score),
    /// A recording, from a WAV, VOC, FLAC or Ogg file.
    Sample(Sample),
    /// Writes to one card, as from a tracker's VGM file.
    Log(Log),
}

impl Audio {
    /// Reads a file that every device is to play.
    pub(super) fn read(bytes: &[u8], tune: Option<u16>) -> Result<Self> {
        if let Some(audio) = Self::read_portable(bytes, tune) {
            return audio;
        }
        if let Ok(log) = Log::read(bytes, LogOptions::default()) {
            let card = log.hardware().card().name();
            bail!(
                "this log is for {card} alone; give the sound a score or a sample for the other \
                 devices, and this file after `on {card}`"
            );
        }
        bail!("this is not a MIDI, MUS, XMI, WAV, VOC, FLAC or Ogg file")
    }

    fn read_portable(bytes: &[u8], tune: Option<u16>) -> Option<Result<Self>> {
        if Sample::recognises(bytes) {
            return Some(Sample::read(bytes).map(Self::Sample).map_err(Into::into));
        }
        let score = || Score::read_tune(bytes, tune.unwrap_or(1).into());
        Score::recognises(bytes).then(|| Ok(Self::Score(score()?)))
    }

    /// Reads a file that is for one device, which must be able to play it.
    pub(super) fn read_for(device: &str, path: &str, bytes: &[u8]) -> Result<Self> {
        let device = Device::named(device).with_context(|| format!("{device:?} is no device"))?;
        let options = LogOptions::for_extension(&extension_of(path.as_ref()));
        let audio = Self::read_portable(bytes, None)
            .unwrap_or_else(|| Ok(Self::Log(Log::read(bytes, options)?)))?;
        let name = device.name();
        match &audio {
            Self::Score(_) => ensure!(device.plays_notes(), "{name} plays samples, and no notes"),
            Self::Sample(_) => ensure!(device.plays_samples(), "{name} plays no samples"),
            Self::Log(log) => {
                let (card, chips) = (log.hardware().card().name(), log.hardware().chips().count());
                ensure!(card == name, "this log is for {card}, and not for {name}");
                let hardware = device.hardware(&DeviceOptions::default());
                ensure!(log.suits(hardware), "{name} cannot mix this log of {chips} chips");
            }
        }
        Ok(audio)
    }

    pub(super) fn bytes_held(&self) -> usize {
        match self {
            Self::Score(score) => {
                let markers = score.markers().iter().map(|it| size_of_val(it) + it.name.len());
                score.messages().map(|it| size_of_val(&it)).chain(markers).sum()
            }
            Self::Sample(sample) => {
                sample.frames() * usize::from(sample.channels()) * size_of::<i16>()
            }
            Self::Log(log) => size_of_val(log.writes()),
        }
    }

    /// How long it takes to play once.
    pub(crate) fn duration(&self) -> Duration {
        match self {
            Self::Score(score) => score.duration(),
            Self::Sample(sample) => sample.duration(),
            Self::Log(log) => log.duration(),
        }
    }

    /// The silence before a score's first note, which an effect does not wait through.
    pub(crate) fn lead_in(&self) -> Duration {
        if let Self::Score(score) = self { score.first_note() } else { None }.unwrap_or_default()
    }

    pub(super) fn loop_range(&self) -> Option<Range<Duration>> {
        match self {
            Self::Score(score) => score.loop_range(),
            Self::Sample(sample) => sample.loop_range(),
            Self::Log(log) => log.loop_range(),
        }
    }
}
