//! One way to number the registers of all four cards, so that a write always sets one register to
//! one value, whatever came before it.

use std::ops::Index;

use crate::log::timeline::{Event, Timeline};
use crate::log::{ExportError, opl};
use crate::{Hardware, Port, PsgVariant, SoundCard};

/// The Tandy's registers. 0 to 7 are the chip's own, and hold four bits: for each voice the low
/// bits of its period or its noise control, and then its attenuation.
pub(super) mod tandy {
    pub(in super::super) const NOISE_CONTROL: u8 = 6;
    /// Added to the register of a period's low bits, for its upper six.
    pub(in super::super) const UPPER_BITS: u8 = 8;
    /// Marks a byte that names its register.
    pub(super) const LATCH: u8 = 0x80;
}

/// The SAA1099's registers, which keep their own numbers.
pub(super) mod cms {
    pub(in super::super) const AMPLITUDE: u8 = 0x00;
    pub(in super::super) const OFFSET: u8 = 0x08;
    pub(in super::super) const OCTAVES: u8 = 0x10;
    pub(in super::super) const TONE_ENABLE: u8 = 0x14;
    pub(in super::super) const NOISE_ENABLE: u8 = 0x15;
}

/// The speaker's registers, in the order that starts a tone.
pub(super) mod speaker {
    pub(in super::super) const CONTROL: u8 = 0;
    pub(in super::super) const COUNT_LOW: u8 = 1;
    pub(in super::super) const COUNT_HIGH: u8 = 2;
    pub(in super::super) const GATE: u8 = 3;
}

/// The cards whose music can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Card {
    Speaker,
    Cms,
    AdLib,
    Tandy(PsgVariant),
}

impl Card {
    pub(super) fn of(hardware: Hardware) -> Result<Self, ExportError> {
        match hardware.card() {
            _ if hardware.has_dac() => Err(ExportError::Dac),
            SoundCard::Speaker => Ok(Self::Speaker),
            SoundCard::Cms => Ok(Self::Cms),
            SoundCard::AdLib => Ok(Self::AdLib),
            SoundCard::Tandy(variant) => Ok(Self::Tandy(variant)),
            SoundCard::Dac => Err(ExportError::Dac),
            SoundCard::Custom(card) => Err(ExportError::CustomCard(card.name)),
        }
    }

    /// Gives each write its register's number, and drops those that reach no register.
    pub(super) fn numbered(self, mut timeline: Timeline) -> Timeline {
        let (mut waveforms_on, mut selected, mut is_high_byte) = ([false; 2], [0; 2], false);
        timeline.filter_map(|event| {
            let Event { register, value, .. } = event;
            let chip = usize::from(event.to_second_chip);
            let (register, value) = match self {
                Self::AdLib => (number_fm(register, value, &mut waveforms_on[chip])?, value),
                Self::Cms => (number_cms(register)?, value),
                Self::Tandy(variant) => number_tandy(value, variant, &mut selected[chip])?,
                Self::Speaker => number_speaker(Port(register.into()), value, &mut is_high_byte)?,
            };
            Some(Event { register, value, ..event })
        });
        timeline
    }

    /// The reverse of [`numbered`](Self::numbered).
    pub(super) fn unnumbered(self, timeline: &Timeline) -> Timeline {
        let mut registers = Registers::default();
        timeline.rebuilt(|events, _| {
            let (mut bytes, mut selected) = (Vec::new(), [None; 2]);
            for &event in events {
                registers.write(event);
                match self {
                    Self::AdLib | Self::Cms => bytes.push(event),
                    Self::Speaker => {
                        let port = match event.register {
                            speaker::CONTROL => Port::SPEAKER_CONTROL,
                            speaker::GATE => Port::SPEAKER_GATE,
                            _ => Port::SPEAKER_COUNT,
                        };
                        bytes.push(Event { register: port.0 as u8, ..event });
                    }
                    Self::Tandy(_) => {
                        let register = event.register % tandy::UPPER_BITS;
                        let is_upper = register != event.register;
                        let former = selected[usize::from(event.to_second_chip)].replace(register);
                        // The upper bits go to whichever period was named last.
                        if !is_upper || former != Some(register) {
                            let low = registers[Address::of(Event { register, ..event })];
                            let value = tandy::LATCH | register << 4 | low.unwrap_or(0);
                            bytes.push(Event { register: 0, value, ..event });
                        }
                        bytes.extend(is_upper.then_some(Event { register: 0, ..event }));
                    }
                }
            }
            bytes
        })
    }
}

fn number_fm(address: u8, value: u8, waveforms_on: &mut bool) -> Option<u8> {
    const CLEAR_FLAGS: u8 = 0x80;
    match address {
        opl::WAVEFORM_SWITCH => *waveforms_on = value & opl::WAVEFORMS_ON != 0,
        // This only changes the status, which no player reads.
        opl::TIMER_CONTROL if value & CLEAR_FLAGS != 0 => return None,
        opl::WAVEFORM.. if !*waveforms_on => return None,
        _ => {}
    }
    Some(opl::unmirrored(address)).filter(|&register| opl::is_register(register))
}

fn number_cms(address: u8) -> Option<u8> {
    Some(address & 0x1F).filter(
        |it| matches!(it, 0x00..=0x05 | 0x08..=0x0D | 0x10..=0x12 | 0x14..=0x16 | 0x18 | 0x19 | 0x1C),
    )
}

fn number_tandy(byte: u8, variant: PsgVariant, selected: &mut u8) -> Option<(u8, u8)> {
    if byte & tandy::LATCH != 0 {
        *selected = byte >> 4 & 7;
    } else if matches!(selected, 0 | 2 | 4) {
        return Some((*selected + tandy::UPPER_BITS, byte & 0x3F));
    } else if variant == PsgVariant::Ncr8496 {
        return None;
    }
    Some((*selected, byte & 0x0F))
}

fn number_speaker(port: Port, value: u8, is_high_byte: &mut bool) -> Option<(u8, u8)> {
    match port {
        Port::SPEAKER_GATE => Some((speaker::GATE, value & 3)),
        Port::SPEAKER_CONTROL => {
            // The timer's other channels keep the time and refresh the memory of a real machine.
            let sets_channel_2 = matches!(value >> 4, 0b10_01..=0b10_11);
            *is_high_byte &= !sets_channel_2;
            sets_channel_2.then_some((speaker::CONTROL, value))
        }
        _ => {
            let is_high = std::mem::replace(is_high_byte, !*is_high_byte);
            Some((if is_high { speaker::COUNT_HIGH } else { speaker::COUNT_LOW }, value))
        }
    }
}

/// A register of one of a card's two chips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Address {
    pub(super) on_second_chip: bool,
    pub(super) register: u8,
}

impl Address {
    pub(super) const COUNT: usize = 512;

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(|index| Self { on_second_chip: index > 0xFF, register: index as u8 })
    }

    pub(super) fn of(event: Event) -> Self {
        Self { on_second_chip: event.to_second_chip, register: event.register }
    }

    pub(super) fn index(self) -> usize {
        usize::from(self.on_second_chip) << 8 | usize::from(self.register)
    }

    pub(super) fn set_to(self, value: u8, tick: u64) -> Event {
        Event { tick, to_second_chip: self.on_second_chip, register: self.register, value }
    }
}

/// What each register holds, where that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Registers([Option<u8>; Address::COUNT]);

impl Default for Registers {
    fn default() -> Self {
        Self([None; Address::COUNT])
    }
}

impl Registers {
    /// Makes a write, and tells whether the register may have held something else.
    pub(super) fn write(&mut self, event: Event) -> bool {
        self.0[Address::of(event).index()].replace(event.value) != Some(event.value)
    }

    /// Forgets each register in which `other` differs.
    pub(super) fn keep_common(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            own.take_if(|own| Some(*own) != other);
        }
    }
}

impl Index<Address> for Registers {
    type Output = Option<u8>;

    fn index(&self, address: Address) -> &Option<u8> {
        &self.0[address.index()]
    }
}
