//! Writes a timeline as VGM 1.71.

use std::num::NonZeroU32;

use super::header::{Clock, at};
use super::{END, NTSC_FRAME_TICKS, PAL_FRAME_TICKS, SECOND_SAA1099, SHORT_WAIT, SIGNATURE};
use super::{TICK_RATE_HZ, WAIT, WAIT_NTSC_FRAME, WAIT_PAL_FRAME, chips, gd3, psg};
use crate::log::Tags;
use crate::log::looping::LoopCount;
use crate::log::timeline::{Event, Timeline, rescale};
use crate::{Chips, Hardware, SoundCard, VolumeModifier};

const VERSION: u32 = 0x171;
const HEADER_BYTES: usize = 0x100;

/// All that a file holds but its writes.
pub(in crate::log) struct Settings<'a> {
    /// An AdLib, a CMS or a Tandy.
    pub(in crate::log) hardware: Hardware,
    /// The rate of the timeline's ticks, if they are frames and not the format's own.
    pub(in crate::log) frame_rate_hz: Option<NonZeroU32>,
    pub(in crate::log) tags: &'a Tags,
    pub(in crate::log) volume: VolumeModifier,
    pub(in crate::log) loop_count: LoopCount,
}

pub(in crate::log) fn write(settings: &Settings, timeline: &Timeline) -> Vec<u8> {
    let Settings { hardware, frame_rate_hz, tags, volume, loop_count } = *settings;
    let card = hardware.card();
    let (chip, system) = match card {
        SoundCard::Cms => (chips::SAA1099, "IBM PC with Creative Music System"),
        SoundCard::Tandy(_) => (chips::SN76489, "Tandy 1000"),
        _ => (chips::YM3812, "IBM PC with AdLib"),
    };

    let rate_hz = frame_rate_hz.unwrap_or(TICK_RATE_HZ).get();
    let mut file = File { bytes: vec![0; HEADER_BYTES], rate_hz, frame: 0 };
    for (part, (events, frames)) in timeline.parts().enumerate() {
        if part > 0 {
            file.point_to_the_end(at::LOOP);
            file.set(at::LOOP_TICKS, file.tick_at(frames.end) - file.tick_at(frames.start));
        }
        for &Event { tick, to_second_chip, register, value } in events {
            file.wait_until(tick);
            let socket = usize::from(to_second_chip);
            match card {
                SoundCard::Tandy(_) => file.bytes.push(chip.commands[socket]),
                SoundCard::Cms => {
                    file.bytes.extend([chip.commands[0], [0, SECOND_SAA1099][socket] | register]);
                }
                _ => file.bytes.extend([chip.commands[socket], register]),
            }
            file.bytes.push(value);
        }
        file.wait_until(frames.end);
    }
    file.bytes.push(END);

    file.point_to_the_end(at::TAGS);
    file.bytes.extend(gd3::write(&tags.title, &tags.author, system));
    file.point_to_the_end(at::END_OF_FILE);
    file.bytes[..SIGNATURE.len()].copy_from_slice(SIGNATURE);
    file.set(at::VERSION, VERSION);
    file.set(at::TOTAL_TICKS, file.tick_at(timeline.ticks));
    file.set(at::FRAME_RATE, frame_rate_hz.map_or(0, NonZeroU32::get));
    file.set(at::COMMANDS, (HEADER_BYTES - at::COMMANDS) as u32);
    let player_settings = [volume.field(), 0, loop_count.base as u8, loop_count.modifier];
    file.set(at::PLAYER_SETTINGS, u32::from_le_bytes(player_settings));
    // Only two YM3812s can be panned apart.
    let is_special = chip == chips::YM3812 && hardware.chips() == Chips::TwoPanned;
    let is_dual = hardware.chips() != Chips::One;
    file.set(chip.clock_at, Clock { hz: hardware.clock_hz(), is_dual, is_special }.field());
    if let SoundCard::Tandy(variant) = card {
        file.set(at::SN76489_VARIANT, psg::Wiring::of(variant).field());
    }
    file.bytes
}

struct File {
    bytes: Vec<u8>,
    /// Frames a second. With no frame clock, a frame is one of the format's ticks.
    rate_hz: u32,
    frame: u64,
}

impl File {
    fn tick_at(&self, frame: u64) -> u32 {
        rescale(frame, self.rate_hz, TICK_RATE_HZ.get()) as u32
    }

    /// Every wait is of whole frames, so that an engine can count them.
    fn wait_until(&mut self, frame: u64) {
        let most_frames =
            u64::from(u16::MAX - 1) * u64::from(self.rate_hz) / u64::from(TICK_RATE_HZ.get());
        while self.frame < frame {
            let next = frame.min(self.frame + most_frames);
            self.wait(self.tick_at(next) - self.tick_at(self.frame));
            self.frame = next;
        }
    }

    fn wait(&mut self, ticks: u32) {
        let one_byte = |ticks| match ticks {
            1..=16 => Some(SHORT_WAIT + ticks as u8 - 1),
            NTSC_FRAME_TICKS => Some(WAIT_NTSC_FRAME),
            PAL_FRAME_TICKS => Some(WAIT_PAL_FRAME),
            _ => None,
        };
        let is_whole_frames = |&ticks: &u32| {
            (u64::from(ticks) * u64::from(self.rate_hz)).is_multiple_of(TICK_RATE_HZ.get().into())
        };
        let two_bytes = [NTSC_FRAME_TICKS, PAL_FRAME_TICKS, 16]
            .into_iter()
            .filter(is_whole_frames)
            .find_map(|first| Some([one_byte(first)?, one_byte(ticks.checked_sub(first)?)?]));
        if let Some(command) = one_byte(ticks) {
            self.bytes.push(command);
        } else if let Some(commands) = two_bytes {
            self.bytes.extend(commands);
        } else {
            self.bytes.push(WAIT);
            self.bytes.extend((ticks as u16).to_le_bytes());
        }
    }

    fn set(&mut self, at: usize, field: u32) {
        self.bytes[at..at + 4].copy_from_slice(&field.to_le_bytes());
    }

    fn point_to_the_end(&mut self, at: usize) {
        self.set(at, (self.bytes.len() - at) as u32);
    }
}
