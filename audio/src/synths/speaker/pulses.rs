//! Samples on the speaker: a pulse for each frame, whose width is the level.

use super::{GATE_OPEN, Speaker};
use crate::Port;
use crate::driver::{Bus, Conversion, Converter};
use crate::synths::quantise::{Carry, from_bottom};

/// Channel 2, low byte only, mode 0: each count drives the speaker low for that many clocks.
const ONE_PULSE: u8 = 0x90;
/// 22,096 frames a second. A longer period would give more levels, and a carrier that whines.
const PERIOD_CLOCKS: i32 = 54;
/// Widths are worked out in these parts of a clock.
const FINE: i32 = 256;

#[derive(Debug, Default)]
pub(super) struct Pulses {
    /// The width that the last frame asked for.
    last_width: i32,
    carry: Carry,
}

impl Converter for Speaker {
    fn conversion(&self) -> Conversion {
        // All the notes of an arpeggio, which any score may ask for.
        let voices = &[0, 1, 2, 3];
        Conversion {
            rest: i16::MIN,
            gain_percent: 830,
            ..Conversion::new(voices, PERIOD_CLOCKS as u32)
        }
    }

    fn borrow_voices(&mut self, bus: &mut Bus<'_>) {
        self.pulses = Pulses { last_width: (PERIOD_CLOCKS - 1) * FINE, ..Pulses::default() };
        bus.write(Port::SPEAKER_CONTROL, ONE_PULSE);
        bus.write(Port::SPEAKER_GATE, GATE_OPEN);
    }

    fn convert(&mut self, [level, _]: [i16; 2], bus: &mut Bus<'_>) {
        const PERIOD: i32 = PERIOD_CLOCKS * FINE;
        let next = PERIOD - FINE - from_bottom(level, PERIOD - 2 * FINE);
        let last = std::mem::replace(&mut self.pulses.last_width, next);
        // A pulse ends between two frames, and must have the width that belongs to that moment.
        // Taking the width from its start would add a second harmonic only 23 dB down at 1 kHz.
        let width = last * PERIOD / (PERIOD + last - next);
        self.pulses.carry.aim(width, |aim| {
            let clocks = ((aim + FINE / 2) / FINE).clamp(1, PERIOD_CLOCKS - 1);
            bus.write(Port::SPEAKER_COUNT, clocks as u8);
            clocks * FINE
        });
    }

    fn give_voices_back(&mut self, bus: &mut Bus<'_>) {
        bus.write(Port::SPEAKER_GATE, 0);
    }
}
