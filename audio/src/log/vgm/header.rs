//! The VGM header, which has grown with every version, and ends wherever the commands begin.

use super::chips::{self, Chip};
use crate::log::bytes::Bytes;
use crate::log::{LogError, LogFormat};

/// Where the fields lie.
pub(super) mod at {
    pub(in super::super) const END_OF_FILE: usize = 0x04;
    pub(in super::super) const VERSION: usize = 0x08;
    pub(in super::super) const TAGS: usize = 0x14;
    pub(in super::super) const TOTAL_TICKS: usize = 0x18;
    pub(in super::super) const LOOP: usize = 0x1C;
    pub(in super::super) const LOOP_TICKS: usize = 0x20;
    pub(in super::super) const FRAME_RATE: usize = 0x24;
    /// The noise taps in 16 bits, the noise register's width, and flags.
    pub(in super::super) const SN76489_VARIANT: usize = 0x28;
    pub(in super::super) const COMMANDS: usize = 0x34;
    /// The volume, a spare byte, and the base and modifier of the number of loops.
    pub(in super::super) const PLAYER_SETTINGS: usize = 0x7C;
    pub(in super::super) const EXTRA_HEADER: usize = 0xBC;
}

/// The size of the first version's header.
const MIN_BYTES: usize = 0x40;

/// A chip's clock field.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub(super) hz: u32,
    pub(super) is_dual: bool,
    /// Two YM3812s are panned apart, and two SN76489s are really one T6W28.
    pub(super) is_special: bool,
}

impl Clock {
    fn from_field(field: u32) -> Self {
        Self {
            hz: field & 0x3FFF_FFFF,
            is_dual: field >> 30 & 1 != 0,
            is_special: field >> 31 != 0,
        }
    }

    pub(super) fn field(self) -> u32 {
        u32::from(self.is_special) << 31 | u32::from(self.is_dual) << 30 | self.hz
    }
}

pub(super) struct Header<'a> {
    file: &'a [u8],
    /// Fields from here on count as 0.
    length: usize,
    version: u32,
    pub(super) commands_at: usize,
    extra_header_at: Option<usize>,
}

impl<'a> Header<'a> {
    pub(super) fn read(file: &'a [u8]) -> Result<Self, LogError> {
        Bytes::new(file, LogFormat::Vgm).take(MIN_BYTES)?;
        let mut header = Self {
            file,
            length: MIN_BYTES,
            version: 0,
            commands_at: MIN_BYTES,
            extra_header_at: None,
        };
        header.version = header.field(at::VERSION);
        if header.version >= 0x150 {
            header.commands_at = header.pointer(at::COMMANDS).unwrap_or(MIN_BYTES);
        }
        if header.commands_at >= file.len() {
            return Err(LogError::Truncated(LogFormat::Vgm));
        }
        header.length = header.commands_at;
        // The extra header may lie where later versions have fields.
        header.extra_header_at =
            header.pointer(at::EXTRA_HEADER).filter(|_| header.version >= 0x170);
        header.length = header.length.min(header.extra_header_at.unwrap_or(usize::MAX));
        Ok(header)
    }

    pub(super) fn field(&self, at: usize) -> u32 {
        u32_at(&self.file[..self.length], at)
    }

    /// The four bytes at [`at::PLAYER_SETTINGS`]. The header may end among them.
    pub(super) fn player_settings(&self) -> [u8; 4] {
        let header = &self.file[..self.length];
        std::array::from_fn(|byte| header.get(at::PLAYER_SETTINGS + byte).copied().unwrap_or(0))
    }

    /// The place in the file that a field points to.
    pub(super) fn pointer(&self, at: usize) -> Option<usize> {
        pointer_at(&self.file[..self.length], at)
    }

    pub(super) fn clock(&self, chip: &Chip) -> Clock {
        // The first versions had one field for all Yamaha's chips.
        let shares_field = self.version < 0x110 && [chips::YM2612, chips::YM2151].contains(chip);
        Clock::from_field(self.field(if shares_field {
            chips::YM2413.clock_at
        } else {
            chip.clock_at
        }))
    }

    /// The chips that it gives a clock.
    pub(super) fn fitted_chips(&self) -> impl Iterator<Item = &'static Chip> {
        chips::ALL.iter().filter(|chip| self.clock(chip).hz != 0)
    }

    /// The clock that the extra header gives to the second chip of a kind, if it gives one.
    pub(super) fn second_clock_hz(&self, chip: &Chip) -> Option<u32> {
        let extra = self.extra_header_at.filter(|&at| u32_at(self.file, at) >= 8)?;
        let (&count, list) = self.file.get(pointer_at(self.file, extra + 4)?..)?.split_first()?;
        let (entries, _) = list.as_chunks::<5>();
        entries.iter().take(count.into()).find_map(|&[number, field @ ..]| {
            (chips::ALL.get(usize::from(number)) == Some(chip))
                .then(|| Clock::from_field(u32::from_le_bytes(field)).hz)
        })
    }

    /// How many bytes follow a command for a chip, unless it is unknown.
    pub(super) fn operand_bytes(&self, command: u8) -> Option<usize> {
        Some(match command {
            0x00 => 0,
            0x40..=0x4E if self.version < 0x160 => 1,
            0x30..=0x3F | 0x4F | 0x50 | 0x94 => 1,
            0x40..=0x4E | 0x51..=0x5F | 0xA0..=0xBF => 2,
            0xC0..=0xDF => 3,
            0x90 | 0x91 | 0x95 | 0xE0..=0xFF => 4,
            0x92 => 5,
            0x93 => 10,
            0x68 => 11,
            _ => return None,
        })
    }
}

fn u32_at(bytes: &[u8], at: usize) -> u32 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |field| u32::from_le_bytes(*field))
}

/// A pointer counts from its own place, and 0 means none.
fn pointer_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32_at(bytes, at) as usize)
        .filter(|&offset| offset != 0)
        .map(|offset| at.saturating_add(offset))
}
