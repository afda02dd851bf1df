//! One sample on its way into the mix: its stream, its shaping if it is speech, and its gain.

use super::speech::{self, Compressor};
use super::stream::Stream;
use crate::arrange::{Gain, Source};
use crate::{Conversion, Hardware, Playback, Role, Sample};

const UNITY: i64 = 1 << 16;
/// A gain may move across its whole range in this part of a second. A step would click.
const SWEEPS_PER_SECOND: u32 = 200;

#[derive(Debug)]
pub(super) struct Input {
    pub(super) stream: Stream,
    /// As it is heard at full gain, on the DAC's scale. Only music and speech are measured.
    pub(super) level: u32,
    /// A muted sample borrows no voices.
    pub(super) is_muted: bool,
    compressor: Option<Compressor>,
    volume_percent: i64,
    /// In 65,536ths. It is `None` until the first frame, which starts at the target.
    gain: Option<i64>,
    target_gain: i64,
    most_gain_change: i64,
}

impl Input {
    pub(super) fn new(
        source: Source,
        sample: &Sample,
        playback: &Playback,
        hardware: Hardware,
        conversion: &Conversion,
        start_cycle: u64,
    ) -> Self {
        let rate_hz = hardware.clock_hz() / conversion.cycles_per_frame;
        let recorded = match playback.role {
            Role::Effect => 0,
            Role::Music => speech::level_of(sample, speech::MUSIC_CORNER_HZ),
            Role::Speech => speech::level_of(sample, speech::SPEECH_CORNER_HZ),
        };
        let compressor = (playback.role == Role::Speech && !hardware.has_dac())
            .then(|| Compressor::new(recorded, rate_hz, conversion.gain_percent));
        // The compressor sets the level of speech.
        let gain_percent = if compressor.is_some() { 100 } else { conversion.gain_percent };
        let scaled = Conversion { gain_percent, ..conversion.clone() };
        let level = compressor.map_or(recorded, |compressor| {
            compressor.level() * 100 / conversion.gain_percent.max(1)
        });
        Self {
            stream: Stream::new(source, sample, playback, hardware, &scaled, start_cycle),
            level: level * u32::from(playback.volume_percent) / 100,
            is_muted: false,
            compressor,
            volume_percent: playback.volume_percent.into(),
            gain: None,
            target_gain: UNITY,
            most_gain_change: UNITY / i64::from((rate_hz / SWEEPS_PER_SECOND).max(1)),
        }
    }

    pub(super) fn set_gain(&mut self, gain: Gain) {
        self.target_gain = gain.of(UNITY as u32).into();
    }

    /// Left and right, or `None` before the start and after the end.
    pub(super) fn frame_at(&mut self, cycle: u64) -> Option<[i64; 2]> {
        let frame = self.stream.frame_at(cycle)?;
        let frame = self.compressor.as_mut().map_or(frame, |it| it.shape(frame));
        let (gain, most) = (self.gain.get_or_insert(self.target_gain), self.most_gain_change);
        *gain += (self.target_gain - *gain).clamp(-most, most);
        Some(frame.map(|level| level * *gain * self.volume_percent / (100 * UNITY)))
    }
}
