//! The YM3812's registers, by their own addresses.

use super::registers::{Adjustment, Card, Fields, RegisterMap, Registers, attenuated, whole};
use crate::{Gain, Port, PortWrite};

const VOICES: usize = 9;
const TEST: usize = 0x01;
const WAVEFORMS_ON: u16 = 0x20;
const NOTE_SELECT: usize = 0x08;
const RHYTHM: usize = 0xBD;
const RHYTHM_ON: u16 = 0x20;
const RHYTHM_VOICES: [usize; 3] = [6, 7, 8];
/// The keys in [`RHYTHM`] of the drums that each of those voices plays.
const DRUM_KEYS: [u16; 3] = [0x10, 0x09, 0x06];
const KEY: u16 = 0x20;
const LEVEL_STEP: Gain = Gain::ratio(9173, 10_000);
/// A note that is left behind falls at least as fast as this, which takes about 160 ms.
const FADE_RATE: u16 = 9;
/// A key that goes off and on again within one sample is missed.
const CYCLES_PER_WRITE: u32 = 72;

/// The patches first, and the keys last.
const REGISTERS: [u8; 120] = {
    let mut all = [0; 120];
    (all[0], all[1], all[119]) = (TEST as u8, NOTE_SELECT as u8, RHYTHM as u8);
    let mut index = 0;
    while index < 90 {
        let (row, operator) = ([0x20, 0x40, 0x60, 0x80, 0xE0][index / 18], (index % 18) as u8);
        all[2 + index] = row + operator / 6 * 8 + operator % 6;
        index += 1;
    }
    while index < 117 {
        all[2 + index] = [0xC0, 0xA0, 0xB0][(index - 90) / 9] + (index % 9) as u8;
        index += 1;
    }
    all
};

#[derive(Debug)]
pub(super) struct AdLib;

/// The voice of a register that belongs to one, and whether it is its carrier's.
fn voice_of(register: usize) -> Option<(usize, bool)> {
    let (group, place) = (register >> 3 & 3, register & 7);
    match register {
        0x20..=0x9F | 0xE0..=0xFF if group < 3 && place < 6 => {
            Some((3 * group + place % 3, place >= 3))
        }
        0xA0..=0xCF if register & 0x0F < VOICES => Some((register & 0x0F, false)),
        _ => None,
    }
}

/// The keys of a voice's drums, if the chip is in rhythm mode and the voice has some.
fn drum_keys(registers: &Registers, voice: usize) -> Option<u16> {
    let rhythm = registers.values[RHYTHM];
    let keys = DRUM_KEYS.get(voice.checked_sub(RHYTHM_VOICES[0])?)?;
    (rhythm & RHYTHM_ON != 0).then_some(rhythm & keys)
}

fn is_keyed(registers: &Registers, voice: usize) -> bool {
    registers.values[0xB0 + voice] & KEY != 0 || drum_keys(registers, voice).unwrap_or(0) != 0
}

/// A voice's registers A0 and B0 for the same pitch on the card's clock.
fn retuned(registers: &Registers, voice: usize, adjustment: &Adjustment) -> [u16; 2] {
    let [low, high] = [0xA0, 0xB0].map(|row| registers.values[row + voice]);
    let mut number = adjustment.multiplier(u32::from(low | (high & 3) << 8));
    let mut block = high >> 2 & 7;
    while number > 1023 && block < 7 {
        (number, block) = (number / 2, block + 1);
    }
    let (number, key) = (number.min(1023) as u16, if adjustment.is_released { 0 } else { KEY });
    [number & 0xFF, high & key | block << 2 | number >> 8]
}

impl RegisterMap for AdLib {
    fn voices(&self) -> usize {
        VOICES
    }

    fn at_power_on(&self) -> Registers {
        Registers::new(vec![0; 256])
    }

    fn registers(&self) -> &'static [u8] {
        &REGISTERS
    }

    fn store(&self, registers: &mut Registers, write: PortWrite) -> Option<usize> {
        if write.port == Port::ADLIB_ADDRESS[0] {
            registers.selected[0] = Some(write.value.into());
        }
        let register = registers.selected[0].filter(|_| write.port == Port::ADLIB_DATA[0])?;
        if register >= 0xE0 && registers.values[TEST] & WAVEFORMS_ON == 0 {
            return None;
        }
        registers.values[register] = write.value.into();
        if register & 0xF0 == 0xB0 {
            for voice in 0..VOICES {
                registers.keyed |= u16::from(is_keyed(registers, voice)) << voice;
            }
        }
        (voice_of(register).is_some() || matches!(register, NOTE_SELECT | RHYTHM))
            .then_some(register)
    }

    /// What the whole chip shares goes with its first voice, and the drums with theirs.
    fn fields(&self, register: usize) -> Fields {
        let mut fields = whole(voice_of(register).map_or(0, |(voice, _)| voice));
        if register == RHYTHM {
            fields[..2].copy_from_slice(&[(0xC0, 0), (0x3F, RHYTHM_VOICES[0])]);
        }
        fields
    }

    fn bears_on_others(&self, register: usize) -> bool {
        matches!(register, 0xA0..=0xCF)
    }

    fn adjusted(
        &self,
        registers: &Registers,
        register: usize,
        adjustment: &Adjustment,
        is_ours: &dyn Fn(usize) -> bool,
    ) -> u16 {
        let value = registers.values[register];
        let Some((voice, is_carrier)) = voice_of(register) else {
            return match register {
                TEST => WAVEFORMS_ON,
                RHYTHM if !RHYTHM_VOICES.into_iter().all(is_ours) => value & 0xC0,
                RHYTHM if adjustment.is_released => value & 0xE0,
                RHYTHM => value,
                _ => value & 0x40,
            };
        };
        let is_heard = is_carrier
            || registers.values[0xC0 + voice] & 1 != 0
            || voice > RHYTHM_VOICES[0] && drum_keys(registers, voice).is_some();
        match register {
            0x40..=0x5F if is_heard => {
                let steps = u16::from(adjustment.gain.attenuation_steps(LEVEL_STEP, 63));
                value & 0xC0 | ((value & 0x3F) + steps).min(63)
            }
            // With a release rate of 0, the last owner's note would never end.
            0x80..=0x9F if adjustment.is_released || registers.keyed & 1 << voice == 0 => {
                value & 0xF0 | (value & 0x0F).max(FADE_RATE)
            }
            0xA0..=0xAF => retuned(registers, voice, adjustment)[0],
            // The chip's lowest level is not silence.
            0xB0..=0xBF if adjustment.gain == Gain::SILENT => {
                retuned(registers, voice, adjustment)[1] & !KEY
            }
            0xB0..=0xBF => retuned(registers, voice, adjustment)[1],
            _ => value,
        }
    }

    fn gain_of(&self, registers: &Registers, voice: usize) -> Gain {
        let level = registers.values[0x43 + voice / 3 * 8 + voice % 3] & 0x3F;
        if is_keyed(registers, voice) { attenuated(LEVEL_STEP, level) } else { Gain::SILENT }
    }

    fn is_in_use(&self, registers: &Registers, voice: usize) -> bool {
        is_keyed(registers, voice) || drum_keys(registers, voice).is_some()
    }

    fn write(&self, card: &mut Card, register: usize, value: u16, cycle: u64) {
        card.put(Port::ADLIB_ADDRESS[0], register as u8, cycle, 0);
        card.put(Port::ADLIB_DATA[0], value as u8, cycle, CYCLES_PER_WRITE);
        (card.registers.selected[0], card.registers.values[register]) = (Some(register), value);
    }
}
