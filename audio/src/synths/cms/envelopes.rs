//! Samples on the CMS. A channel under an envelope, with neither tone nor noise, gives out the
//! envelope itself. With that held at its top, the channel's amplitude sets a steady level.

use super::{AMPLITUDE, Cms, ENVELOPES, NOISE_ENABLE, TONE_ENABLE, VOICES};
use crate::driver::{Bus, Conversion, Converter};
use crate::synths::quantise::{Carry, from_bottom};
use crate::{Gain, Port, PortWrite};

/// Channels 2 and 5 of both chips, which are the ones that have envelopes.
pub(super) const LENT_VOICES: [usize; 4] = [1, 3, 5, 7];
/// 22,372 frames a second.
const CYCLES_PER_FRAME: u32 = 320;
/// On, and always at its highest level.
const STEADY_ENVELOPE: u8 = 0x82;
/// Under an envelope the lowest bit of an amplitude is lost, which leaves these levels.
const LEVELS: [i32; 8] = [0, 8, 15, 23, 30, 38, 45, 53];
const STEPS_PER_VOICE: i32 = 7;
const STEPS: i32 = STEPS_PER_VOICE * LENT_VOICES.len() as i32;
/// Levels are worked out in these parts of one.
const FINE: i32 = 64;
const TOP: i32 = FINE * LEVELS[7] * LENT_VOICES.len() as i32;

impl Converter for Cms {
    fn conversion(&self) -> Conversion {
        Conversion {
            is_stereo: true,
            rest: i16::MIN,
            gain_percent: 246,
            notes_gain: Gain::ratio(2, 3),
            ..Conversion::new(&LENT_VOICES, CYCLES_PER_FRAME)
        }
    }

    fn borrow_voices(&mut self, bus: &mut Bus<'_>) {
        for (chip, channel) in LENT_VOICES.map(|voice| VOICES[voice]) {
            self.set_bits(chip, AMPLITUDE + channel, 0xFF, 0, bus);
            self.set_bits(chip, TONE_ENABLE, 1 << channel, 0, bus);
            self.set_bits(chip, NOISE_ENABLE, 1 << channel, 0, bus);
            self.write(chip, ENVELOPES[usize::from(channel / 3)], STEADY_ENVELOPE, bus);
        }
        self.carries = Some([Carry::default(); 2]);
    }

    fn convert(&mut self, frame: [i16; 2], bus: &mut Bus<'_>) {
        let Some(carries) = &mut self.carries else { return };
        let mut shares = [[0; LENT_VOICES.len()]; 2];
        for ((carry, level), shares) in carries.iter_mut().zip(frame).zip(&mut shares) {
            carry.aim(from_bottom(level, TOP), |aim| {
                *shares = share_out((aim * STEPS + TOP / 2) / TOP);
                shares.iter().map(|&share| FINE * LEVELS[usize::from(share)]).sum()
            });
        }
        for (place, (chip, channel)) in LENT_VOICES.map(|it| VOICES[it]).into_iter().enumerate() {
            let amplitudes = shares[1][place] << 5 | shares[0][place] << 1;
            self.set_bits(chip, AMPLITUDE + channel, 0xFF, amplitudes, bus);
        }
    }

    fn give_voices_back(&mut self, bus: &mut Bus<'_>) {
        self.carries = None;
        for voice in LENT_VOICES {
            self.waveforms[voice] = None;
        }
        for (chip, channel) in LENT_VOICES.map(|voice| VOICES[voice]) {
            self.set_bits(chip, AMPLITUDE + channel, 0xFF, 0, bus);
            self.write(chip, ENVELOPES[usize::from(channel / 3)], 0, bus);
        }
    }

    fn is_first_of_two(&self, write: PortWrite) -> bool {
        Port::CMS_ADDRESS.contains(&write.port)
    }
}

/// Fills one voice before the next, so that most frames change only one.
fn share_out(steps: i32) -> [u8; LENT_VOICES.len()] {
    std::array::from_fn(|it| (steps - STEPS_PER_VOICE * it as i32).clamp(0, STEPS_PER_VOICE) as u8)
}
