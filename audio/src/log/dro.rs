//! DRO: DOSBox's captures of the OPL chips, timed in milliseconds.
//!
//! Sources: AdPlug, libvgm, and real captures of each of the four variants.

use std::num::NonZeroU32;

use super::bytes::Bytes;
use super::relatives::{self, UpperBank};
use super::timeline::{Event, Timeline};
use super::{Log, LogError, LogFormat, Tags, opl};
use crate::{Chips, Hardware};

pub(super) const SIGNATURE: &[u8] = b"DBRAWOPL";
const TICK_RATE_HZ: NonZeroU32 = NonZeroU32::new(1000).unwrap();

const TAGS_SIGNATURE: &[u8] = b"\xFF\xFF\x1A";

/// The writes, and whether the header says that DOSBox was being an OPL3.
type Capture = (Timeline, bool);

pub(super) fn read(file: &[u8]) -> Result<Log, LogError> {
    let mut bytes = Bytes::new(file, LogFormat::Dro);
    bytes.take(SIGNATURE.len())?;
    let (mut timeline, claims_opl3) = match bytes.array()? {
        [2, 0, 0, 0] => version_2(&mut bytes)?,
        [0, 0, 1, 0] => {
            let length_ms = bytes.u32()?;
            early_version(&mut bytes, length_ms, Early::Version01)?
        }
        [major @ 0..=9, 0, minor @ 0..=9, 0] => {
            return Err(LogError::Unsupported(format!("DRO version {major}.{minor}")));
        }
        length_ms => early_version(&mut bytes, u32::from_le_bytes(length_ms), Early::Unversioned)?,
    };

    // The header names the card that was fitted, not what the game used of it.
    relatives::check_opl3(&timeline.events, UpperBank::OnlyInOwnMode)?;
    let is_dual = timeline.events.iter().any(|it| it.to_second_chip && starts_note(it));
    // The cards with two YM3812s had one on each side.
    let chips = if is_dual { Chips::TwoPanned } else { Chips::One };
    timeline.keep_chips(chips);
    if claims_opl3 {
        relatives::adapt_opl3(&mut timeline);
    }
    timeline.into_log(LogFormat::Dro, Hardware::ADLIB.with_chips(chips)?, TICK_RATE_HZ, tags(bytes))
}

fn version_2(bytes: &mut Bytes) -> Result<Capture, LogError> {
    const OPL3: u8 = 2;
    let (pairs, _length_ms) = (bytes.u32()?, bytes.u32()?);
    let [hardware, layout, compression, short_wait, long_wait, registers] = bytes.array()?;
    if layout != 0 || compression != 0 {
        return Err(LogError::Unsupported("a compressed or rearranged DRO".into()));
    }
    let registers = bytes.take(registers.into())?;
    let (pairs, _) = bytes.take((pairs as usize).saturating_mul(2))?.as_chunks();

    let mut timeline = Timeline::default();
    for &[code, value] in pairs {
        if code == short_wait {
            timeline.wait(u32::from(value) + 1);
        } else if code == long_wait {
            timeline.wait((u32::from(value) + 1) * 256);
        } else if let Some(&register) = registers.get(usize::from(code & 0x7F)) {
            timeline.write(code & 0x80 != 0, register, value);
        } else {
            let problem = format!("code {code:02X} is not in its table of registers");
            return Err(LogError::Damaged(LogFormat::Dro, problem));
        }
    }
    Ok((timeline, hardware == OPL3))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Early {
    /// DOSBox 0.62.
    Unversioned,
    Version01,
}

fn early_version(bytes: &mut Bytes, length_ms: u32, version: Early) -> Result<Capture, LogError> {
    const OPL3: u8 = 1;
    let (length, hardware) = (bytes.u32()? as usize, bytes.u8()?);
    // The hardware field grew from one byte to four with no change of version.
    let ends_the_file = |rest: &[u8]| rest.is_empty() || rest.starts_with(TAGS_SIGNATURE);
    if version == Early::Version01 && !bytes.rest().get(length..).is_some_and(ends_the_file) {
        bytes.skip(&[0; 3]);
    }
    let stream = Bytes::new(bytes.take(length)?, LogFormat::Dro);

    // Nothing says whether low registers are escaped, but only the right reading has the right length.
    let readings = [Stream::unescaped(stream, version), Stream::escaped(stream)];
    let timeline = readings
        .into_iter()
        .flatten()
        .min_by_key(|timeline| timeline.ticks.abs_diff(length_ms.into()))
        .ok_or(LogError::Truncated(LogFormat::Dro))?;
    Ok((timeline, hardware == OPL3))
}

/// The commands of the early versions, which share their codes with registers 00-04.
struct Stream<'a> {
    bytes: Bytes<'a>,
    timeline: Timeline,
    to_second_chip: bool,
}

impl<'a> Stream<'a> {
    const SHORT_WAIT: u8 = 0;
    const LONG_WAIT: u8 = 1;
    const FIRST_CHIP: u8 = 2;
    const SECOND_CHIP: u8 = 3;
    const ESCAPE: u8 = 4;

    fn new(bytes: Bytes<'a>) -> Self {
        Self { bytes, timeline: Timeline::default(), to_second_chip: false }
    }

    /// Reads a stream that keeps to the format.
    fn escaped(bytes: Bytes<'a>) -> Result<Timeline, LogError> {
        let mut stream = Self::new(bytes);
        while !stream.bytes.rest().is_empty() {
            stream.command()?;
        }
        Ok(stream.timeline)
    }

    /// Reads a stream as DOSBox really wrote it, with writes to low registers passing for commands.
    fn unescaped(bytes: Bytes<'a>, version: Early) -> Result<Timeline, LogError> {
        let mut stream = Self::new(bytes);
        stream.opening_dump(version)?;
        loop {
            match *stream.bytes.rest() {
                [] => return Ok(stream.timeline),
                [Self::LONG_WAIT, 0 | opl::WAVEFORMS_ON, 0x08 | 0x20..=0xFF, ..]
                | [Self::ESCAPE, 0x08..=0xFF, ..] => stream.write()?,
                _ => stream.command()?,
            }
        }
    }

    /// A capture opens with the registers' values in rising order, and no commands among them.
    fn opening_dump(&mut self, version: Early) -> Result<(), LogError> {
        let mut previous = None;
        while let [register, value, ..] = *self.bytes.rest() {
            let is_command = match register {
                Self::SHORT_WAIT | Self::FIRST_CHIP | Self::SECOND_CHIP => {
                    version == Early::Version01
                }
                Self::ESCAPE => previous.is_none() && value <= Self::ESCAPE,
                _ => false,
            };
            if is_command || previous.replace(register) >= Some(register) {
                break;
            }
            self.write()?;
        }
        Ok(())
    }

    fn command(&mut self) -> Result<(), LogError> {
        if self.bytes.rest().first() > Some(&Self::ESCAPE) {
            return self.write();
        }
        match self.bytes.u8()? {
            Self::SHORT_WAIT => self.timeline.wait(u32::from(self.bytes.u8()?) + 1),
            Self::LONG_WAIT => self.timeline.wait(u32::from(self.bytes.u16()?) + 1),
            Self::ESCAPE => self.write()?,
            chip => self.to_second_chip = chip == Self::SECOND_CHIP,
        }
        Ok(())
    }

    fn write(&mut self) -> Result<(), LogError> {
        let [register, value] = self.bytes.array()?;
        self.timeline.write(self.to_second_chip, register, value);
        Ok(())
    }
}

fn starts_note(event: &Event) -> bool {
    opl::keys(event.register, event.value) != 0
}

fn tags(mut bytes: Bytes) -> Tags {
    let mut text_after = |marker| if bytes.skip(marker) { bytes.text() } else { String::new() };
    Tags { title: text_after(TAGS_SIGNATURE), author: text_after(b"\x1B") }
}
