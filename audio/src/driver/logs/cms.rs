//! The registers of two SAA1099s: the first chip's 32, and then the second's. Its voices are the
//! first chip's six channels, and then the second's.

use super::registers::{Adjustment, Card, Fields, RegisterMap, Registers, whole};
use crate::{Gain, Port, PortWrite};

const PER_CHIP: usize = 32;
const CHANNELS: usize = 6;
const OFFSET: usize = 0x08;
const OCTAVES: usize = 0x10;
const TONE_ENABLE: usize = 0x14;
const NOISE_ENABLE: usize = 0x15;
const NOISE_RATES: usize = 0x16;
const ENVELOPES: usize = 0x18;
const CONTROL: usize = 0x1C;
const SOUND_ENABLE: u16 = 0b01;
const SYNC: u16 = 0b10;

/// Each chip's offsets before its octaves, which take them up, and its amplitudes last.
const REGISTERS: [u8; 42] = {
    const ONE_CHIP: [u8; 21] = [
        0x1C, 8, 9, 10, 11, 12, 13, 0x10, 0x11, 0x12, 0x14, 0x15, 0x16, 0x18, 0x19, 0, 1, 2, 3, 4,
        5,
    ];
    let (mut all, mut index) = ([0; 42], 0);
    while index < all.len() {
        all[index] = ONE_CHIP[index % 21] + (index / 21 * PER_CHIP) as u8;
        index += 1;
    }
    all
};

#[derive(Debug)]
pub(super) struct Cms;

/// A channel's offset and octave for the same pitch on the card's clock. The pitch is in
/// proportion to `2^octave / (511 - offset)`.
fn retuned(chip: &[u16], channel: usize, adjustment: &Adjustment) -> [u16; 2] {
    let mut octave = chip[OCTAVES + channel / 2] >> (4 * (channel % 2)) & 7;
    let mut divider = adjustment.divider(511 - u32::from(chip[OFFSET + channel]));
    while divider < 256 && octave < 7 {
        (divider, octave) = (divider * 2, octave + 1);
    }
    while divider > 511 && octave > 0 {
        (divider, octave) = (divider / 2, octave - 1);
    }
    [511 - divider.clamp(256, 511) as u16, octave]
}

impl RegisterMap for Cms {
    fn voices(&self) -> usize {
        2 * CHANNELS
    }

    fn at_power_on(&self) -> Registers {
        Registers::new(vec![0; 2 * PER_CHIP])
    }

    fn registers(&self) -> &'static [u8] {
        &REGISTERS
    }

    fn store(&self, registers: &mut Registers, write: PortWrite) -> Option<usize> {
        if let Some(chip) = Port::CMS_ADDRESS.iter().position(|&port| port == write.port) {
            registers.selected[chip] = Some(chip * PER_CHIP + usize::from(write.value) % PER_CHIP);
        }
        let register =
            registers.selected[Port::CMS_DATA.iter().position(|&it| it == write.port)?]?;
        registers.values[register] = write.value.into();
        REGISTERS.contains(&(register as u8)).then_some(register)
    }

    /// A noise goes with the channel that can clock it, and an envelope with the one that it shapes.
    fn fields(&self, register: usize) -> Fields {
        let (first, address) = (register / PER_CHIP * CHANNELS, register % PER_CHIP);
        let halves = |low: usize, high: usize| {
            let mut fields = Fields::default();
            fields[..2].copy_from_slice(&[(0x0F, first + low), (0xF0, first + high)]);
            fields
        };
        match address {
            0..OCTAVES => whole(first + address % OFFSET),
            OCTAVES..TONE_ENABLE => halves(2 * (address - OCTAVES), 2 * (address - OCTAVES) + 1),
            TONE_ENABLE | NOISE_ENABLE => std::array::from_fn(|it| (1 << it, first + it)),
            NOISE_RATES => halves(0, 3),
            CONTROL => whole(first),
            _ => whole(first + 2 + 3 * (address - ENVELOPES)),
        }
    }

    fn bears_on_others(&self, register: usize) -> bool {
        matches!(register % PER_CHIP, OFFSET..TONE_ENABLE | CONTROL)
    }

    fn adjusted(
        &self,
        registers: &Registers,
        register: usize,
        adjustment: &Adjustment,
        is_ours: &dyn Fn(usize) -> bool,
    ) -> u16 {
        let (number, address) = (register / PER_CHIP, register % PER_CHIP);
        let chip = &registers.values[number * PER_CHIP..];
        let value = chip[address];
        match address {
            0..OFFSET if chip[CONTROL] & SOUND_ENABLE == 0 => 0,
            0..OFFSET => {
                let side = |level: u16| adjustment.gain_or_silence().of(level.into()) as u16;
                side(value >> 4) << 4 | side(value & 0x0F)
            }
            OFFSET..OCTAVES => retuned(chip, address - OFFSET, adjustment)[0],
            OCTAVES..TONE_ENABLE => {
                let octave = |half| retuned(chip, 2 * (address - OCTAVES) + half, adjustment)[1];
                octave(1) << 4 | octave(0)
            }
            // One owner must not switch off or hold up the others' channels.
            CONTROL if (0..CHANNELS).all(|it| is_ours(number * CHANNELS + it)) => {
                SOUND_ENABLE | value & SYNC
            }
            CONTROL => SOUND_ENABLE,
            _ => value,
        }
    }

    fn gain_of(&self, registers: &Registers, voice: usize) -> Gain {
        let amplitudes = registers.values[voice / CHANNELS * PER_CHIP + voice % CHANNELS];
        Gain::ratio(u64::from((amplitudes >> 4) + (amplitudes & 0x0F)), 30)
    }

    fn is_in_use(&self, registers: &Registers, voice: usize) -> bool {
        let (chip, channel) = (&registers.values[voice / CHANNELS * PER_CHIP..], voice % CHANNELS);
        let is_noisy = |other: usize| chip[other] != 0 && chip[NOISE_ENABLE] >> other & 1 != 0;
        // The second channel of three can clock the envelope of the third.
        let has_envelope = chip[ENVELOPES + channel / 3] & 0x80 != 0;
        chip[channel] != 0
            || channel % 3 == 0 && (channel..channel + 3).any(is_noisy)
            || channel % 3 == 1 && has_envelope
    }

    fn write(&self, card: &mut Card, register: usize, value: u16, cycle: u64) {
        let chip = register / PER_CHIP;
        card.put(Port::CMS_ADDRESS[chip], (register % PER_CHIP) as u8, cycle, 0);
        card.put(Port::CMS_DATA[chip], value as u8, cycle, 0);
        (card.registers.selected[chip], card.registers.values[register]) = (Some(register), value);
    }
}
