//! The SN76489's registers: for each voice its period or noise control, then its attenuation.

use super::registers::{Adjustment, Card, Fields, RegisterMap, Registers, attenuated, whole};
use crate::{Gain, Port, PortWrite};

const THIRD_TONE: usize = 2;
const NOISE_CONTROL: usize = 6;
const RATE_OF_THIRD_TONE: u16 = 0b11;
const TWO_DECIBELS: Gain = Gain::ratio(7943, 10_000);
const OFF: u16 = 15;

#[derive(Debug)]
pub(super) struct Tandy;

fn is_period(register: usize) -> bool {
    matches!(register, 0 | 2 | 4)
}

impl RegisterMap for Tandy {
    fn voices(&self) -> usize {
        4
    }

    fn at_power_on(&self) -> Registers {
        Registers::new([0, OFF].repeat(4))
    }

    fn registers(&self) -> &'static [u8] {
        &[0, 2, 4, 6, 1, 3, 5, 7]
    }

    fn store(&self, registers: &mut Registers, write: PortWrite) -> Option<usize> {
        let (value, selects) = (u16::from(write.value), write.value & 0x80 != 0);
        if write.port != Port::TANDY[0] {
            return None;
        }
        if selects {
            registers.selected[0] = Some(usize::from(write.value >> 4 & 7));
        }
        let register = registers.selected[0]?;
        let held = &mut registers.values[register];
        *held = match (is_period(register), selects) {
            (true, true) => *held & 0x3F0 | value & 0x0F,
            (true, false) => *held & 0x00F | (value & 0x3F) << 4,
            (false, _) => value & 0x0F,
        };
        Some(register)
    }

    fn fields(&self, register: usize) -> Fields {
        whole(register / 2)
    }

    fn bears_on_others(&self, _register: usize) -> bool {
        false
    }

    fn adjusted(
        &self,
        registers: &Registers,
        register: usize,
        adjustment: &Adjustment,
        is_ours: &dyn Fn(usize) -> bool,
    ) -> u16 {
        let value = registers.values[register];
        match register {
            // Noise whose clock is another owner's tone makes do with the slowest fixed rate.
            NOISE_CONTROL if value & 3 == RATE_OF_THIRD_TONE && !is_ours(THIRD_TONE) => value - 1,
            NOISE_CONTROL => value,
            _ if is_period(register) => adjustment.divider(value.into()).min(1023) as u16,
            _ => {
                let steps = adjustment.gain_or_silence().attenuation_steps(TWO_DECIBELS, OFF as u8);
                (value + u16::from(steps)).min(OFF)
            }
        }
    }

    fn gain_of(&self, registers: &Registers, voice: usize) -> Gain {
        match registers.values[2 * voice + 1] {
            OFF => Gain::SILENT,
            steps => attenuated(TWO_DECIBELS, steps),
        }
    }

    fn is_in_use(&self, registers: &Registers, voice: usize) -> bool {
        let is_on = |voice: usize| registers.values[2 * voice + 1] != OFF;
        let clocks_noise = registers.values[NOISE_CONTROL] & 3 == RATE_OF_THIRD_TONE;
        is_on(voice) || voice == THIRD_TONE && clocks_noise && is_on(NOISE_CONTROL / 2)
    }

    fn write(&self, card: &mut Card, register: usize, value: u16, cycle: u64) {
        let held = std::mem::replace(&mut card.registers.values[register], value);
        let was_selected = card.registers.selected[0].replace(register) == Some(register);
        let has_new_high_bits = is_period(register) && (held ^ value) >> 4 != 0;
        if !(has_new_high_bits && was_selected && (held ^ value).trailing_zeros() >= 4) {
            card.put(Port::TANDY[0], 0x80 | (register as u8) << 4 | value as u8 & 0x0F, cycle, 0);
        }
        if has_new_high_bits {
            card.put(Port::TANDY[0], (value >> 4) as u8, cycle, 0);
        }
    }
}
