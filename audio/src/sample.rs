//! Sampled sound: a recording, held at its own rate.

mod adpcm;
mod container;
mod flac;
mod loop_points;
mod looping;
mod ogg;
mod resample;
mod voc;
mod wav;

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::time::Duration;

pub use container::SampleFormat;
use looping::Loop;
pub(crate) use resample::{Position, Resampler};

/// A recording in mono or stereo, for a [`Driver`](crate::Driver) to play. Clones share the sound.
///
/// It keeps its own rate, in 8 bits if it came in 8 and otherwise in 16, and is brought to a
/// device's rate only as it plays.
///
/// ```
/// use rheum_audio::{Device, DeviceOptions, Playback, Renderer, Sample};
///
/// let saw = (0..8000).map(|frame| (frame % 40 - 20) * 1000).collect();
/// let sample = Sample::new(8000, 1, saw)?;
/// let tandy = Device::named("tandy").ok_or("no such device")?;
/// let performance = tandy.perform_sample(&sample, &DeviceOptions::default(), &Playback::default());
///
/// let mut heard = [0; 4800];
/// Renderer::new(performance, 48_000)?.render(&mut heard);
/// assert!(heard[2400..].iter().any(|&level| level > 1000));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    rate_hz: u32,
    is_stereo: bool,
    levels: Arc<Levels>,
    /// The furthest that any level is from 0.
    peak: u16,
    /// `None` if only silence would repeat.
    looped: Option<Loop>,
}

/// Left before right, if there are both.
#[derive(Debug, PartialEq, Eq)]
enum Levels {
    Coarse(Vec<i8>),
    Fine(Vec<i16>),
}

impl Levels {
    /// Holds interleaved levels that came with so many bits.
    fn of(levels: Vec<i16>, channels: u16, bits: u32) -> Self {
        match (channels, bits) {
            (3.., _) => Self::Fine(fold_to_stereo(levels.into_iter(), channels, None)),
            (_, ..=8) => Self::Coarse(levels.iter().map(|it| (it >> 8) as i8).collect()),
            _ => Self::Fine(levels.into_boxed_slice().into()),
        }
    }
}

/// Why something is not a sample.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleError {
    /// The file does not begin as any [`SampleFormat`] does.
    #[error("this is not a WAV, VOC, FLAC or Ogg file")]
    NotASample,
    /// The sound, or what describes it, is missing or makes no sense.
    #[error("this {format} file is damaged: {cause}")]
    Damaged {
        /// The format's name.
        format: &'static str,
        /// What is wrong.
        cause: String,
    },
    /// A VOC, FLAC or Ogg file holds sound of a kind that is not read.
    #[error("this {format} file holds {codec}; save it as 16-bit FLAC or WAV")]
    Codec {
        /// The format's name.
        format: &'static str,
        /// What it holds.
        codec: String,
    },
    /// A VOC, FLAC or Ogg file ends before its sound does.
    #[error("this {format} file is cut short")]
    Unfinished {
        /// The format's name.
        format: &'static str,
    },
    /// The sound would pass [`Sample::MAX_DECODED_LEVELS`].
    #[error(
        "its sound is longer than the limit of {} million frames, or half as many in stereo",
        Sample::MAX_DECODED_LEVELS / 1_000_000
    )]
    TooLong,
    /// A WAV file has a compression that is not read, or levels of an unusual size.
    #[error("this WAV file is in format {code:#06x} with {bits} bits; save it as 16-bit PCM")]
    Encoding {
        /// The file's format code.
        code: u16,
        /// Its bits to a level.
        bits: u16,
    },
    /// A WAV file ends before its sound does.
    #[error("this WAV file is cut short: it has {present} of its {promised} bytes of sound")]
    CutShort {
        /// The bytes that are there.
        present: u64,
        /// The bytes that the header counts.
        promised: u64,
    },
    /// The rate lies outside [`Sample::RATE_LIMITS_HZ`].
    #[error(
        "a sample rate of {0} Hz is outside the limits of {min} to {max} Hz",
        min = Sample::RATE_LIMITS_HZ.start(),
        max = Sample::RATE_LIMITS_HZ.end()
    )]
    Rate(u32),
    /// The number of channels lies outside [`Sample::CHANNEL_LIMITS`].
    #[error(
        "it has {0} channels, which is outside the limits of 1 to {max}",
        max = Sample::CHANNEL_LIMITS.end()
    )]
    Channels(u16),
    /// There is not one whole frame.
    #[error("it holds no sound")]
    Empty,
}

impl SampleError {
    fn damaged(format: &'static str, cause: impl Display) -> Self {
        Self::Damaged { format, cause: cause.to_string() }
    }
}

impl Sample {
    /// The rates that a sample may have.
    pub const RATE_LIMITS_HZ: RangeInclusive<u32> = 1000..=384_000;
    /// The channels that a sample may come with. More than two are folded into two.
    pub const CHANNEL_LIMITS: RangeInclusive<u16> = 1..=32;
    /// The most levels, over all its channels, that a compressed file or a counted loop may give.
    pub const MAX_DECODED_LEVELS: u64 = 128_000_000;

    /// A sample of interleaved 16-bit levels. Channels are taken to be in a WAV file's usual order.
    pub fn new(rate_hz: u32, channels: u16, levels: Vec<i16>) -> Result<Self, SampleError> {
        Self::check_format(rate_hz, channels)?;
        Self::of(rate_hz, channels, Levels::of(levels, channels, 16))
    }

    fn check_decoded(levels: u64) -> Result<usize, SampleError> {
        if levels > Self::MAX_DECODED_LEVELS {
            Err(SampleError::TooLong)
        } else {
            Ok(levels as usize)
        }
    }

    fn check_format(rate_hz: u32, channels: u16) -> Result<(), SampleError> {
        if !Self::RATE_LIMITS_HZ.contains(&rate_hz) {
            return Err(SampleError::Rate(rate_hz));
        }
        if !Self::CHANNEL_LIMITS.contains(&channels) {
            return Err(SampleError::Channels(channels));
        }
        Ok(())
    }

    fn of(rate_hz: u32, channels: u16, levels: Levels) -> Result<Self, SampleError> {
        let peak = match &levels {
            Levels::Coarse(levels) => {
                levels.iter().map(|it| u16::from(it.unsigned_abs()) << 8).max()
            }
            Levels::Fine(levels) => levels.iter().map(|it| it.unsigned_abs()).max(),
        };
        let (levels, peak) = (Arc::new(levels), peak.unwrap_or(0));
        let sample = Self { rate_hz, is_stereo: channels > 1, levels, peak, looped: None };
        match sample.frames() as u64 {
            0 => Err(SampleError::Empty),
            frames => Ok(sample.with_loop(Loop::forward(0..frames))),
        }
    }

    fn with_loop(self, looped: Loop) -> Self {
        let has_sound = looped.frames.clone().any(|frame| self.frame(frame as usize) != [0; 2]);
        Self { looped: has_sound.then_some(looped), ..self }
    }

    /// Frames a second.
    pub fn rate_hz(&self) -> u32 {
        self.rate_hz
    }

    /// 1 for mono, 2 for stereo.
    pub fn channels(&self) -> u16 {
        1 + u16::from(self.is_stereo)
    }

    /// How many frames it has, which is at least 1.
    pub fn frames(&self) -> usize {
        let levels = match &*self.levels {
            Levels::Coarse(levels) => levels.len(),
            Levels::Fine(levels) => levels.len(),
        };
        levels / usize::from(self.channels())
    }

    /// How long it lasts when it is played once, with any counted loops written out.
    pub fn duration(&self) -> Duration {
        self.time_of(self.frames() as u64)
    }

    /// What repeats: the part that the file marks, or else all of it. It is `None` if that part is
    /// silent.
    ///
    /// The times are those at which it is heard. So a loop that goes to and fro takes both ways,
    /// and one that goes backward starts once the sound has been played forward to the loop's end.
    pub fn loop_range(&self) -> Option<Range<Duration>> {
        let looped = self.looped.as_ref()?;
        let start = looped.periodic_from();
        Some(self.time_of(start)..self.time_of(start + looped.period()))
    }

    /// The same sound with another loop, to the nearest frames. Its ends were not chosen to match, so
    /// its seam is blended. A range that holds none of the sound changes nothing.
    pub(crate) fn looping_over(&self, range: Range<Duration>) -> Self {
        let frame_at = |time: Duration| {
            let frame = (time.as_nanos() * u128::from(self.rate_hz) + 500_000_000) / 1_000_000_000;
            frame.min(self.frames() as u128) as u64
        };
        let frames = Some(frame_at(range.start)..frame_at(range.end)).filter(|it| !it.is_empty());
        Self {
            looped: frames
                .map(|it| Loop::blended(it, (self.rate_hz / 250).into()))
                .or(self.looped.clone()),
            ..self.clone()
        }
    }

    /// The time for the intro, then the loop `times` times, and then whatever follows the loop.
    /// A sample with no loop is played once, and 0 times is no time at all.
    pub fn duration_of(&self, times: u32) -> Duration {
        self.time_of(self.frames_heard(times.into()))
    }

    fn time_of(&self, frames: u64) -> Duration {
        Duration::from_secs(frames) / self.rate_hz
    }

    /// The frames that are heard when the loop is played so many times.
    fn frames_heard(&self, times: u64) -> u64 {
        let Some(repeats) = times.checked_sub(1) else { return 0 };
        let added = self.looped.as_ref().map_or(0, |it| it.period().saturating_mul(repeats));
        added.saturating_add(self.frames() as u64)
    }

    pub(crate) fn peak(&self) -> u16 {
        self.peak
    }

    /// Left and right in one frame, which are alike in mono. Past the end is silence.
    pub fn frame(&self, index: usize) -> [i16; 2] {
        let left = index.saturating_mul(self.channels().into());
        [left, left.saturating_add(self.is_stereo.into())].map(|at| match &*self.levels {
            Levels::Coarse(levels) => levels.get(at).map_or(0, |&level| i16::from(level) << 8),
            Levels::Fine(levels) => levels.get(at).copied().unwrap_or(0),
        })
    }
}

/// Scaling by a power of two and rounding are exact, and so the same on every machine.
fn level_of_float(level: f64) -> i16 {
    (level * 32768.0).round() as i16
}

/// Mixes each loudspeaker into its own side, and those in the middle into both.
/// `mask` has a bit for each loudspeaker that there is a channel for, as in a WAV file.
fn fold_to_stereo(levels: impl Iterator<Item = i16>, channels: u16, mask: Option<u32>) -> Vec<i16> {
    const LEFT: u32 = 0b00_1001_0010_0101_0001;
    const RIGHT: u32 = 0b10_0100_0100_1010_0010;
    // Where FLAC and Vorbis put the loudspeakers. Other counts take them in the order of the bits.
    let usual = match channels {
        4 => 0b11_0011,
        5 => 0b11_0111,
        7 => 0b111_0000_1111,
        _ => u32::MAX,
    };
    let mask = mask.filter(|mask| mask.count_ones() >= channels.into()).unwrap_or(usual);
    let places = (0..u32::BITS).map(|bit| 1 << bit).filter(|place| mask & place != 0);
    // The middle is 3 dB down on each side, so that it keeps its power.
    let weights_of = |place: u32| match (place & LEFT, place & RIGHT) {
        (0, 0) => [7, 7],
        (_, 0) => [10, 0],
        _ => [0, 10],
    };
    let weights: Vec<[i32; 2]> = places.take(channels.into()).map(weights_of).collect();
    let totals = [0, 1].map(|side| weights.iter().map(|it| it[side]).sum::<i32>().max(1));

    let (mut folded, mut sums) = (Vec::new(), [0; 2]);
    for (level, (channel, weight)) in levels.zip(weights.iter().enumerate().cycle()) {
        sums = [0, 1].map(|side| sums[side] + weight[side] * i32::from(level));
        if channel + 1 == weights.len() {
            folded.extend([0, 1].map(|side| (sums[side] / totals[side]) as i16));
            sums = [0; 2];
        }
    }
    folded
}
