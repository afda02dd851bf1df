//! The driver's copy of the YM3812's registers, through which only changes are written.

use super::VOICES;
use crate::arrange::{Pitch, divide_to_nearest};
use crate::bank::Depths;
use crate::driver::Bus;
use crate::{Connection, Operator, Patch, Port};

/// The waits that the YM3812 needs after an address and after data.
const ADDRESS_CYCLES: u32 = 12;
const DATA_CYCLES: u32 = 84;
pub(super) const CYCLES_PER_SAMPLE: u64 = 72;

const MODULATOR_OFFSETS: [u8; VOICES] = [0x00, 0x01, 0x02, 0x08, 0x09, 0x0A, 0x10, 0x11, 0x12];
pub(super) const LEVEL: u8 = 0x40;
pub(crate) const SUSTAIN_RELEASE: u8 = 0x80;
pub(super) const FREQUENCY: u8 = 0xA0;
pub(crate) const KEY_BLOCK: u8 = 0xB0;
const DEPTHS_RHYTHM: u8 = 0xBD;
pub(super) const FEEDBACK_CONNECTION: u8 = 0xC0;

pub(crate) const KEY: u8 = 0x20;
const DEEP_TREMOLO: u8 = 0x80;
const DEEP_VIBRATO: u8 = 0x40;

/// What each register holds, once it has been written.
#[derive(Debug)]
pub(super) struct Registers([Option<u8>; 256]);

impl Registers {
    /// The last program to use a real card may have left anything in it.
    pub(super) fn unknown() -> Self {
        Self([None; 256])
    }

    pub(super) fn reset(&mut self, bus: &mut Bus<'_>) {
        // Waveforms on; no speech mode; no rhythm mode, and the shallow tremolo and vibrato.
        for (register, value) in [(0x01, 0x20), (0x08, 0x00), (DEPTHS_RHYTHM, 0x00)] {
            self.set(register, value, bus);
        }
        for voice in 0..VOICES as u8 {
            self.set(KEY_BLOCK + voice, 0, bus);
        }
    }

    pub(super) fn set_patch(
        &mut self,
        voice: usize,
        patch: &Patch,
        quieter_by: u8,
        bus: &mut Bus<'_>,
    ) {
        let operators =
            [&patch.modulator, &patch.carrier].into_iter().zip(levels(patch, quieter_by));
        for (offset, (operator, level)) in offsets(voice).into_iter().zip(operators) {
            for (row, value) in Operator::ROWS.into_iter().zip(operator.registers()) {
                self.set(row + offset, if row == LEVEL { level } else { value }, bus);
            }
        }
        self.set(FEEDBACK_CONNECTION + voice as u8, patch.channel_register(), bus);
    }

    pub(super) fn set_levels(
        &mut self,
        voice: usize,
        patch: &Patch,
        quieter_by: u8,
        bus: &mut Bus<'_>,
    ) {
        for (offset, level) in offsets(voice).into_iter().zip(levels(patch, quieter_by)) {
            self.set(LEVEL + offset, level, bus);
        }
    }

    /// Sets each depth that `patch` can be heard to use. The other is left to the notes that do.
    pub(super) fn set_depths(&mut self, patch: &Patch, depths: Depths, bus: &mut Bus<'_>) {
        let Patch { modulator, carrier, .. } = patch;
        let mut value = self.get(DEPTHS_RHYTHM);
        for (bit, is_used, is_deep) in [
            (DEEP_TREMOLO, modulator.tremolo || carrier.tremolo, depths.deep_tremolo),
            (DEEP_VIBRATO, modulator.vibrato || carrier.vibrato, depths.deep_vibrato),
        ] {
            if is_used {
                value = if is_deep { value | bit } else { value & !bit };
            }
        }
        self.set(DEPTHS_RHYTHM, value, bus);
    }

    /// The pitch is `number * 2^block * sample rate / 2^20`; the lowest block is the most exact.
    pub(super) fn key_on(&mut self, voice: usize, pitch: Pitch, bus: &mut Bus<'_>) {
        let scaled = (pitch.millihertz() * CYCLES_PER_SAMPLE) << 20;
        let clock_millihertz = u64::from(bus.clock_hz()) * 1000;
        // A number of 1023.5 or more would round to 11 bits.
        let fits = |block: &u8| 2 * scaled < (2047 * clock_millihertz) << block;
        let block = (0..7).find(fits).unwrap_or(7);
        let number = divide_to_nearest(scaled, clock_millihertz << block);
        let [low, high] = (number.min(1023) as u16).to_le_bytes();
        self.set(FREQUENCY + voice as u8, low, bus);
        self.set(KEY_BLOCK + voice as u8, KEY | block << 2 | high, bus);
    }

    /// Lifts the key, with these release rates for the modulator and the carrier.
    pub(super) fn let_go(&mut self, voice: usize, rates: [u8; 2], bus: &mut Bus<'_>) {
        for (offset, rate) in offsets(voice).into_iter().zip(rates) {
            let register = SUSTAIN_RELEASE + offset;
            self.set(register, self.get(register) & 0xF0 | rate.min(15), bus);
        }
        let register = KEY_BLOCK + voice as u8;
        self.set(register, self.get(register) & !KEY, bus);
    }

    fn get(&self, register: u8) -> u8 {
        self.0[usize::from(register)].unwrap_or(0)
    }

    pub(super) fn set(&mut self, register: u8, value: u8, bus: &mut Bus<'_>) {
        if self.0[usize::from(register)].replace(value) != Some(value) {
            bus.write(Port::ADLIB_ADDRESS[0], register);
            bus.wait_cycles(ADDRESS_CYCLES);
            bus.write(Port::ADLIB_DATA[0], value);
            bus.wait_cycles(DATA_CYCLES);
        }
    }
}

/// The register offsets of a voice's modulator and carrier.
pub(crate) fn offsets(voice: usize) -> [u8; 2] {
    [MODULATOR_OFFSETS[voice], MODULATOR_OFFSETS[voice] + 3]
}

/// The level registers of the modulator and the carrier. A modulator that is not heard sets the tone
/// colour, which volume must leave alone.
fn levels(patch: &Patch, quieter_by: u8) -> [u8; 2] {
    let modulator_by = if patch.connection == Connection::Additive { quieter_by } else { 0 };
    [patch.modulator.level_register(modulator_by), patch.carrier.level_register(quieter_by)]
}
