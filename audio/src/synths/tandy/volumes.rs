//! Samples on the Tandy: two tones far above hearing, whose attenuators set the level.

use super::{OFF, Tandy};
use crate::driver::{Bus, Conversion, Converter};
use crate::synths::quantise::{Carry, from_bottom, nearest_step};
use crate::{Gain, PortWrite};

/// The third tone and the noise are left for the melody and the drums.
pub(super) const VOICES: [usize; 2] = [0, 1];
/// 22,372 frames a second, with room between two for both bytes of a note's pitch.
const CYCLES_PER_FRAME: u32 = 160;
const CYCLES_PER_TICK: u32 = 16;
/// The period that a chip has when none has been written.
const LONGEST_PERIOD: u16 = 1024;
/// For each attenuation: 2 dB a step, and then off.
const LEVELS: [i32; 16] =
    [8191, 6506, 5168, 4105, 3261, 2590, 2057, 1634, 1298, 1031, 819, 651, 517, 411, 326, 0];

#[derive(Debug)]
pub(super) struct Volumes {
    attenuations: [usize; 2],
    carry: Carry,
}

impl Converter for Tandy {
    fn conversion(&self) -> Conversion {
        Conversion {
            rest: i16::MIN,
            gain_percent: 700,
            notes_gain: Gain::ratio(1, 3),
            ..Conversion::new(&VOICES, CYCLES_PER_FRAME)
        }
    }

    fn borrow_voices(&mut self, bus: &mut Bus<'_>) {
        let periods = VOICES.map(|voice| self.registers[2 * voice].unwrap_or(LONGEST_PERIOD));
        for voice in VOICES {
            self.set_level(voice, Gain::SILENT, bus);
            // 112 kHz, which is heard as a steady half of the attenuator's level.
            self.set(2 * voice, 1, bus);
        }
        // A tone takes up its new period only at its next edge.
        bus.wait_cycles(CYCLES_PER_TICK * u32::from(periods[0].max(periods[1])));
        self.volumes = Some(Volumes { attenuations: [OFF.into(); 2], carry: Carry::default() });
    }

    /// Moves whichever attenuator brings the sum nearer. Two writes would reach more levels at
    /// once, but the chip is so slow to take them that the level in between is heard.
    fn convert(&mut self, [level, _]: [i16; 2], bus: &mut Bus<'_>) {
        let Some(Volumes { attenuations, carry }) = &mut self.volumes else { return };
        let mut moved = 0;
        carry.aim(from_bottom(level, 2 * LEVELS[0]), |aim| {
            let [first, second] = [0, 1].map(|tone| {
                let other = LEVELS[attenuations[1 - tone]];
                let step = nearest_step(&LEVELS, aim - other);
                let sum = LEVELS[step] + other;
                (sum.abs_diff(aim), tone, step, sum)
            });
            let (_, tone, step, sum) = first.min(second);
            (moved, attenuations[tone]) = (tone, step);
            sum
        });
        let attenuation = attenuations[moved] as u16;
        self.set(2 * VOICES[moved] + 1, attenuation, bus);
    }

    fn give_voices_back(&mut self, bus: &mut Bus<'_>) {
        self.volumes = None;
        for voice in VOICES {
            self.set_level(voice, Gain::SILENT, bus);
        }
    }

    /// The low bits of a tone's period.
    fn is_first_of_two(&self, write: PortWrite) -> bool {
        matches!(write.value >> 4, 0x8 | 0xA | 0xC)
    }
}
