//! Writes a performance as VGM 1.71.

use std::io::{self, Write};

use super::header::{Clock, at};
use super::{END, SECOND_SAA1099, SHORT_WAIT, SIGNATURE, TICK_RATE_HZ, WAIT, chips, gd3, psg};
use crate::log::timeline::{Ports, rescale};
use crate::trace::for_each_write;
use crate::{Chips, Performance, SoundCard, TraceError};

const VERSION: u32 = 0x171;
const HEADER_BYTES: usize = 0x100;

/// Why a VGM file could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteVgmError {
    /// The format has no commands for the named card.
    #[error("VGM has no commands for the {0}; it can hold adlib, cms and tandy")]
    NoSuchChip(&'static str),
    /// The performance breaks a rule of traces; for one, an endless one is too long.
    #[error(transparent)]
    Trace(#[from] TraceError),
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Plays a performance to its end and writes it as a VGM file, with each write at the nearest
/// 44,100th of a second.
pub fn write_vgm(
    performance: impl Performance,
    title: Option<&str>,
    author: Option<&str>,
    mut out: impl Write,
) -> Result<(), WriteVgmError> {
    let hardware = performance.hardware();
    let card = hardware.card();
    if hardware.has_dac() {
        return Err(WriteVgmError::NoSuchChip(SoundCard::Dac.name()));
    }
    let ports = Ports::of(card).ok_or(WriteVgmError::NoSuchChip(card.name()))?;
    let (chip, system) = match card {
        SoundCard::Cms => (chips::SAA1099, "IBM PC with Creative Music System"),
        SoundCard::Tandy(_) => (chips::SN76489, "Tandy 1000"),
        _ => (chips::YM3812, "IBM PC with AdLib"),
    };

    let mut file = File { bytes: vec![0; HEADER_BYTES], ticks: 0 };
    let tick_at = |cycle| rescale(cycle, hardware.clock_hz(), TICK_RATE_HZ.get());
    let mut registers = [0; 2];
    let end_cycle = for_each_write(performance, |write| {
        let socket_among = |ports: [_; 2]| ports.iter().position(|&port| port == write.port);
        if let Some(socket) = ports.address.and_then(socket_among) {
            registers[socket] = write.value;
        } else if let Some(socket) = socket_among(ports.data) {
            file.wait_until(tick_at(write.cycle));
            match card {
                SoundCard::Tandy(_) => file.bytes.push(chip.commands[socket]),
                SoundCard::Cms => {
                    let register = registers[socket] & !SECOND_SAA1099;
                    file.bytes.extend([chip.commands[0], [0, SECOND_SAA1099][socket] | register]);
                }
                _ => file.bytes.extend([chip.commands[socket], registers[socket]]),
            }
            file.bytes.push(write.value);
        }
        Ok::<_, TraceError>(())
    })?;
    file.wait_until(tick_at(end_cycle));
    file.bytes.push(END);

    file.point_to_the_end(at::TAGS);
    file.bytes.extend(gd3::write(title.unwrap_or_default(), author.unwrap_or_default(), system));
    file.point_to_the_end(at::END_OF_FILE);
    file.bytes[..SIGNATURE.len()].copy_from_slice(SIGNATURE);
    file.set(at::VERSION, VERSION);
    file.set(at::TOTAL_TICKS, file.ticks as u32);
    file.set(at::COMMANDS, (HEADER_BYTES - at::COMMANDS) as u32);
    // Only two YM3812s can be panned apart.
    let is_special = chip == chips::YM3812 && hardware.chips() == Chips::TwoPanned;
    let is_dual = hardware.chips() != Chips::One;
    file.set(chip.clock_at, Clock { hz: hardware.clock_hz(), is_dual, is_special }.field());
    if let SoundCard::Tandy(variant) = card {
        file.set(at::SN76489_VARIANT, psg::Wiring::of(variant).field());
    }
    Ok(out.write_all(&file.bytes)?)
}

struct File {
    bytes: Vec<u8>,
    ticks: u64,
}

impl File {
    fn wait_until(&mut self, tick: u64) {
        while self.ticks < tick {
            let wait = u16::try_from(tick - self.ticks).unwrap_or(u16::MAX);
            match wait.to_le_bytes() {
                [short @ 1..=16, 0] => self.bytes.push(SHORT_WAIT + short - 1),
                [low, high] => self.bytes.extend([WAIT, low, high]),
            }
            self.ticks += u64::from(wait);
        }
    }

    fn set(&mut self, at: usize, field: u32) {
        self.bytes[at..at + 4].copy_from_slice(&field.to_le_bytes());
    }

    fn point_to_the_end(&mut self, at: usize) {
        self.set(at, (self.bytes.len() - at) as u32);
    }
}
