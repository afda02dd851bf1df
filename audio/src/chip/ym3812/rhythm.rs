//! Rhythm mode, in which the four operators of channels 7 and 8 are four drums.

use super::channel::{Channel, Heard};
use super::operator::Operator;

#[derive(Clone, Debug)]
pub(super) struct Rhythm {
    /// A shift register of 23 bits. Reset leaves it alone; starting at 1 is a convention.
    noise: u32,
    /// The cymbal's phase when it last ran. The hi-hat runs first, and so sees an old one.
    cymbal_phase: i32,
}

impl Default for Rhythm {
    fn default() -> Self {
        Self { noise: 1, cymbal_phase: 0 }
    }
}

impl Rhythm {
    /// Runs channels 7 and 8 as drums for one sample. Their feedback histories stand still.
    pub(super) fn step(&mut self, [seventh, eighth]: [&mut Channel; 2]) -> [Heard; 2] {
        let drums = [
            &mut seventh.modulator,
            &mut seventh.carrier,
            &mut eighth.modulator,
            &mut eighth.carrier,
        ];
        let [hi_hat, _, tom, cymbal] = drums.map(Operator::step_phase);
        // The noise shifts once a slot, and these two drums are slots 13 and 16.
        let [hi_hat_noise, snare_noise] = [13, 16].map(|slot| (self.noise >> slot & 1) as i32);

        let ring = metallic_ring(hi_hat, self.cymbal_phase);
        let hi_hat_phase = ring << 9 | if ring == hi_hat_noise { 0x34 } else { 0xd0 };
        let snare_tone = hi_hat >> 8 & 1;
        let snare_phase = snare_tone << 9 | (snare_tone ^ snare_noise) << 8;
        let cymbal_phase = metallic_ring(hi_hat, cymbal) << 9 | 0x100;
        self.cymbal_phase = cymbal;

        let heard = |drum: &Operator, phase| drum.heard(drum.output_at(phase));
        [(seventh, hi_hat_phase, snare_phase), (eighth, tom, cymbal_phase)].map(
            |(channel, modulator_phase, carrier_phase)| Heard {
                modulator: heard(&channel.modulator, modulator_phase),
                carrier: heard(&channel.carrier, carrier_phase),
            },
        )
    }

    /// Shifts the noise through one sample's 18 slots, which it does in either mode.
    pub(super) fn advance_noise(&mut self) {
        // The taps are bits 0 and 14, so nine new bits can be made at once.
        for _ in 0..2 {
            self.noise = self.noise >> 9 | ((self.noise ^ self.noise >> 14) & 0x1ff) << 14;
        }
    }
}

/// One bit mixed from two phases: a square wave full of unrelated partials.
fn metallic_ring(hi_hat: i32, cymbal: i32) -> i32 {
    ((hi_hat >> 2 ^ hi_hat >> 7) | (hi_hat >> 3 ^ cymbal >> 5) | (cymbal >> 3 ^ cymbal >> 5)) & 1
}
