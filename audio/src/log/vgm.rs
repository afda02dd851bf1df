//! VGM: commands for any of some forty chips, timed in 44,100ths of a second.
//!
//! Sources: the VGM specification 1.71, and libvgm.
//!
//! Not heeded: the Game Gear's stereo register.

mod chips;
mod gd3;
mod header;
mod psg;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use self::chips::Chip;
use self::header::{Header, at};
pub(super) use self::write::{Settings, write};
use super::bytes::Bytes;
use super::looping::LoopCount;
use super::relatives::{self, UpperBank};
use super::timeline::Timeline;
use super::{Log, LogError, LogFormat, Tags, opl};
use crate::{Chips, Hardware, VolumeModifier};

pub(super) const SIGNATURE: &[u8] = b"Vgm ";
pub(super) const TICK_RATE_HZ: NonZeroU32 = NonZeroU32::new(44_100).unwrap();

const WAIT: u8 = 0x61;
const WAIT_NTSC_FRAME: u8 = 0x62;
const WAIT_PAL_FRAME: u8 = 0x63;
const NTSC_FRAME_TICKS: u32 = 735;
const PAL_FRAME_TICKS: u32 = 882;
const END: u8 = 0x66;
const DATA_BLOCK: u8 = 0x67;
/// The first of sixteen commands that wait 1 to 16 ticks.
const SHORT_WAIT: u8 = 0x70;
/// Set in an SAA1099's register number, for the second chip.
const SECOND_SAA1099: u8 = 0x80;

pub(super) fn read(file: &[u8]) -> Result<Log, LogError> {
    let header = Header::read(file)?;
    let (mut timeline, written) = commands(file, &header)?;
    let chip = only_chip(&header, &written)?;
    let hardware = hardware(&header, chip)?;
    if *chip == chips::YMF262 {
        relatives::check_opl3(&timeline.events, UpperBank::Known)?;
        relatives::adapt_opl3(&mut timeline);
    } else if *chip == chips::YM3526 {
        relatives::adapt_ym3526(&mut timeline);
    }
    timeline.keep_chips(hardware.chips());
    // A rest at the very end may be in the header's total alone. A far longer one is a stale field.
    let unwaited = u64::from(header.field(at::TOTAL_TICKS)).saturating_sub(timeline.ticks);
    if unwaited < TICK_RATE_HZ.get().into() {
        timeline.wait(unwaited as u32);
    }
    let tags = match header.pointer(at::TAGS).and_then(|at| file.get(at..)) {
        // Tags that are lost or damaged do not cost the music.
        Some(bytes) => gd3::read(Bytes::new(bytes, LogFormat::Vgm)).unwrap_or_default(),
        None => Tags::default(),
    };
    let mut log = timeline.into_log(LogFormat::Vgm, hardware, TICK_RATE_HZ, tags)?;
    let [volume, _, base, modifier] = header.player_settings();
    log.volume = VolumeModifier::from_field(volume);
    if let Some(looped) = log.looped.as_mut().filter(|_| header.pointer(at::LOOP).is_some()) {
        looped.count = LoopCount { base: base as i8, modifier };
    }
    Ok(log)
}

/// The writes, and the chips that they are for. As in other players, a chip to which the header
/// gives no clock is not there, and writes to it are dropped.
fn commands(file: &[u8], header: &Header) -> Result<(Timeline, BTreeSet<&'static Chip>), LogError> {
    let fitted: BTreeMap<u8, &Chip> = (header.fitted_chips())
        .flat_map(|chip| chip.commands.iter().map(move |&command| (command, chip)))
        .collect();
    let (mut timeline, mut written) = (Timeline::default(), BTreeSet::new());
    let mut bytes = Bytes::new(&file[header.commands_at..], LogFormat::Vgm);
    let loop_at = header.pointer(at::LOOP);
    loop {
        let position = file.len() - bytes.rest().len();
        if loop_at == Some(position) {
            timeline.start_loop();
        }
        match bytes.u8()? {
            END => return Ok((timeline, written)),
            WAIT => timeline.wait(bytes.u16()?.into()),
            WAIT_NTSC_FRAME => timeline.wait(NTSC_FRAME_TICKS),
            WAIT_PAL_FRAME => timeline.wait(PAL_FRAME_TICKS),
            command @ SHORT_WAIT..=0x7F => timeline.wait(u32::from(command - SHORT_WAIT) + 1),
            sample_and_wait @ 0x80..=0x8F => {
                written.extend(fitted.get(&chips::YM2612.commands[0]));
                timeline.wait((sample_and_wait & 0x0F).into());
            }
            DATA_BLOCK => {
                // The top bit of the length says which of two chips the data is for.
                let (_kind, length) = (bytes.take(2)?, bytes.u32()? & 0x7FFF_FFFF);
                bytes.take(length as usize)?;
            }
            command => {
                let operands = bytes.take(header.operand_bytes(command).ok_or_else(|| {
                    let problem = format!("{command:02X} at byte {position} is not a command");
                    LogError::Damaged(LogFormat::Vgm, problem)
                })?)?;
                let Some(&chip) = fitted.get(&command) else { continue };
                written.insert(chip);
                // A YMF262's first two commands are for its two banks, and the rest for a second chip.
                if chips::YMF262.commands[2..].contains(&command) {
                    if header.clock(chip).is_dual && opl::keys(operands[0], operands[1]) != 0 {
                        return Err(LogError::Unsupported("two YMF262s at once".into()));
                    }
                    continue;
                }
                let to_second_chip = command != chip.commands[0];
                match *operands {
                    [value] => timeline.write(to_second_chip, 0, value),
                    [register, value] if *chip == chips::SAA1099 => {
                        timeline.write(
                            register >= SECOND_SAA1099,
                            register & !SECOND_SAA1099,
                            value,
                        );
                    }
                    [register, value] => timeline.write(to_second_chip, register, value),
                    _ => {}
                }
            }
        }
    }
}

/// Files often declare a machine's every chip and use one, so it is the writes that count.
fn only_chip(
    header: &Header,
    written: &BTreeSet<&'static Chip>,
) -> Result<&'static Chip, LogError> {
    let used: Vec<_> = if written.is_empty() {
        header.fitted_chips().collect()
    } else {
        written.iter().copied().collect()
    };
    let names = |chips: &[&Chip]| chips.iter().map(|it| it.name).collect::<Vec<_>>().join(" and ");
    let missing: Vec<_> = used.iter().copied().filter(|&it| !chips::PLAYED.contains(it)).collect();
    match used[..] {
        _ if !missing.is_empty() => Err(LogError::MissingChip(names(&missing))),
        [chip] => Ok(chip),
        [] => Err(LogError::Damaged(LogFormat::Vgm, "its header names no chip".into())),
        _ => Err(LogError::Unsupported(format!("the {} at once", names(&used)))),
    }
}

fn hardware(header: &Header, chip: &Chip) -> Result<Hardware, LogError> {
    let clock = header.clock(chip);
    if clock.is_dual && header.second_clock_hz(chip).is_some_and(|hz| hz != clock.hz) {
        return Err(LogError::Unsupported(format!("two {}s with different clocks", chip.name)));
    }
    let count = if clock.is_dual { Chips::Two } else { Chips::One };
    let (card, clock_hz, count) = match *chip {
        chips::SN76489 if clock.is_special => return Err(LogError::MissingChip("T6W28".into())),
        chips::SN76489 => {
            let wiring = psg::Wiring::from_field(header.field(at::SN76489_VARIANT));
            (Hardware::TANDY.with_psg(wiring.variant()), wiring.undivided_clock_hz(clock.hz), count)
        }
        chips::YMF262 => (Hardware::ADLIB, clock.hz / relatives::OPL3_CLOCK_RATIO, Chips::One),
        chips::SAA1099 => (Hardware::CMS, clock.hz, count),
        _ if clock.is_dual && clock.is_special => (Hardware::ADLIB, clock.hz, Chips::TwoPanned),
        _ => (Hardware::ADLIB, clock.hz, count),
    };
    Ok(card.with_clock_hz(clock_hz)?.with_chips(count)?)
}
