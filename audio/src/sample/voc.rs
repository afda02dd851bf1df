//! Reads a sample from a Creative Voice file, which is a list of blocks for a Sound Blaster to play.
//!
//! Sources: the PC Game Programmer's Encyclopedia, and the page on the format at the Multimedia Wiki.

mod codec;

use self::codec::{Codec, Decoder};
use super::looping::{Loop, StatedLoop};
use super::{Levels, Position, Resampler, Sample, SampleError};

pub(super) const MAGIC: &[u8] = b"Creative Voice File\x1A";
const FORMAT: &str = "VOC";

const END: u8 = 0;
const SOUND: u8 = 1;
const MORE_SOUND: u8 = 2;
const SILENCE: u8 = 3;
const REPEAT_START: u8 = 6;
const REPEAT_END: u8 = 7;
const NEXT_FORMAT: u8 = 8;
const NEW_SOUND: u8 = 9;

/// The version that brought [`NEW_SOUND`].
const VERSION_1_20: u16 = 0x0114;
/// SoX writes such a block under an earlier version, and leaves this much of it out of its length.
const UNCOUNTED_BYTES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Format {
    rate_hz: u32,
    channels: u16,
}

/// Sound of one format, or silence.
enum Part {
    Sound(Format, Vec<i16>),
    Silence { micros: u64 },
}

#[derive(Default)]
struct Reading {
    parts: Vec<Part>,
    /// Whether the last part may grow. A repeat starts and ends between parts.
    is_part_open: bool,
    levels: u64,
    bits: u32,
    /// What a block of more sound continues.
    playing: Option<(Format, Decoder)>,
    /// Takes the place of what the next block of sound says.
    next_format: Option<(Format, u16)>,
    /// A repeat that has started. Loops count parts until they are joined.
    repeat: Option<StatedLoop>,
    loops: Vec<StatedLoop>,
}

pub(super) fn read(file: &[u8]) -> Result<Sample, SampleError> {
    let unfinished = || SampleError::Unfinished { format: FORMAT };
    let &[a, b, c, d] = file[MAGIC.len()..].first_chunk().ok_or_else(unfinished)?;
    let [offset, version] = [[a, b], [c, d]].map(u16::from_le_bytes);
    let mut rest = file.get(usize::from(offset)..).ok_or_else(unfinished)?;
    let mut reading = Reading::default();
    while let Some((&[kind, a, b, c], after)) = rest.split_first_chunk()
        && kind != END
    {
        let length = match u32::from_le_bytes([a, b, c, 0]) as usize {
            // A program that writes to a pipe cannot go back to fill in the length.
            0 if matches!(kind, SOUND | NEW_SOUND) => after.len(),
            length
                if kind == NEW_SOUND
                    && version < VERSION_1_20
                    && length + UNCOUNTED_BYTES + 1 == after.len() =>
            {
                length + UNCOUNTED_BYTES
            }
            length if length <= after.len() + 1 => length.min(after.len()),
            // Junk after a file that has no end block.
            _ if kind > NEW_SOUND => break,
            _ => return Err(unfinished()),
        };
        let body;
        (body, rest) = after.split_at(length);
        reading.take(kind, body)?;
    }
    reading.join()
}

impl Reading {
    fn take(&mut self, kind: u8, body: &[u8]) -> Result<(), SampleError> {
        let word = |low, high| u16::from_le_bytes([low, high]);
        let nearest = |hz: u32, divisor: u32| (hz + divisor / 2) / divisor;
        match (kind, body) {
            (SOUND, &[divisor, codec, ref sound @ ..]) => {
                let own =
                    Format { rate_hz: nearest(1_000_000, 256 - u32::from(divisor)), channels: 1 };
                let (format, codec) = self.next_format.take().unwrap_or((own, codec.into()));
                self.start(format, codec)?;
                self.add_sound(sound)?;
            }
            (NEW_SOUND, &[a, b, c, d, bits, channels, low, high, _, _, _, _, ref sound @ ..]) => {
                let format =
                    Format { rate_hz: u32::from_le_bytes([a, b, c, d]), channels: channels.into() };
                // Some programs give plain sound the code 0 whatever its bits.
                self.start(
                    format,
                    if (word(low, high), bits) == (0, 16) { 4 } else { word(low, high) },
                )?;
                self.add_sound(sound)?;
            }
            (MORE_SOUND, sound) => self.add_sound(sound)?,
            (SILENCE, &[low, high, divisor, ..]) => {
                let micros = (u64::from(word(low, high)) + 1) * (256 - u64::from(divisor));
                self.parts.push(Part::Silence { micros });
            }
            (NEXT_FORMAT, &[low, high, codec, more_channels, ..]) => {
                let channels = u16::from(more_channels) + 1;
                let divisor = u32::from(channels) * (0x1_0000 - u32::from(word(low, high)));
                let format = Format { rate_hz: nearest(256_000_000, divisor), channels };
                self.next_format = Some((format, codec.into()));
            }
            (REPEAT_START, &[low, high, ..]) => {
                // The count is of the passes after the first.
                let passes = word(low, high).checked_add(1).map(u32::from);
                let start = self.parts.len() as u64;
                self.repeat = Some(StatedLoop { looped: Loop::forward(start..start), passes });
                self.is_part_open = false;
            }
            (REPEAT_END, _) => {
                if let Some(mut repeat) = self.repeat.take() {
                    repeat.looped.frames.end = self.parts.len() as u64;
                    self.loops.push(repeat);
                    self.is_part_open = false;
                }
            }
            // Markers, text and what a later version may add.
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, format: Format, code: u16) -> Result<(), SampleError> {
        Sample::check_format(format.rate_hz, format.channels)?;
        let codec = Codec::of(code)
            .ok_or_else(|| SampleError::Codec { format: FORMAT, codec: format!("codec {code}") })?;
        self.bits = self.bits.max(codec.bits());
        self.playing = Some((format, Decoder::new(codec, format.channels)));
        Ok(())
    }

    fn add_sound(&mut self, bytes: &[u8]) -> Result<(), SampleError> {
        let Some((format, decoder)) = &mut self.playing else {
            return Err(SampleError::damaged(FORMAT, "it continues a sound that has not started"));
        };
        self.levels += decoder.codec.levels_in(bytes.len());
        Sample::check_decoded(self.levels)?;
        match self.parts.last_mut() {
            Some(Part::Sound(own, levels)) if self.is_part_open && own == format => {
                decoder.decode(bytes, levels);
            }
            _ => {
                let mut levels = Vec::new();
                decoder.decode(bytes, &mut levels);
                self.parts.push(Part::Sound(*format, levels));
                self.is_part_open = true;
            }
        }
        Ok(())
    }

    /// Brings every part to the highest rate, and to stereo if any is not mono.
    fn join(mut self) -> Result<Sample, SampleError> {
        let formats = self.parts.iter().filter_map(|part| match part {
            Part::Sound(format, _) => Some(format),
            Part::Silence { .. } => None,
        });
        let rate_hz = formats.clone().map(|it| it.rate_hz).max().ok_or(SampleError::Empty)?;
        let channels = formats.map(|it| it.channels.min(2)).max().unwrap_or(1);
        let mut starts = vec![0];
        for part in &self.parts {
            starts.push(starts[starts.len() - 1] + part.frames_at(rate_hz));
            Sample::check_decoded(starts[starts.len() - 1] * u64::from(channels))?;
        }

        let mut joined = Vec::new();
        for (part, &end) in self.parts.into_iter().zip(&starts[1..]) {
            let frames = part.frames_at(rate_hz);
            match part {
                Part::Sound(format, levels) if format == (Format { rate_hz, channels }) => {
                    joined.extend(levels);
                }
                Part::Sound(format, levels) if frames > 0 => {
                    let sample = Sample::new(format.rate_hz, format.channels, levels)?;
                    let resampler = Resampler::new(&sample, 1, rate_hz);
                    let sides = |frame| resampler.at(Position::after(&sample, frame, rate_hz));
                    let levels =
                        (0..frames).flat_map(|it| sides(it).into_iter().take(channels.into()));
                    joined
                        .extend(levels.map(|it| it.clamp(i16::MIN.into(), i16::MAX.into()) as i16));
                    self.bits = 16;
                }
                _ => {}
            }
            joined.resize(end as usize * usize::from(channels), 0);
        }
        for StatedLoop { looped: Loop { frames, .. }, .. } in &mut self.loops {
            *frames = starts[frames.start as usize]..starts[frames.end as usize];
        }
        let levels = Levels::of(joined, channels, self.bits);
        Ok(Sample::of(rate_hz, channels, levels)?.with_stated_loops(self.loops))
    }
}

impl Part {
    fn frames_at(&self, rate_hz: u32) -> u64 {
        match self {
            Self::Sound(format, levels) => {
                let frames = (levels.len() / usize::from(format.channels)) as u64;
                frames * u64::from(rate_hz) / u64::from(format.rate_hz)
            }
            Self::Silence { micros } => (micros * u64::from(rate_hz) + 500_000) / 1_000_000,
        }
    }
}
