//! One of the nine channels: a modulator with feedback, and a carrier.

use super::envelope::EnvelopeClock;
use super::operator::Operator;

#[derive(Clone, Debug, Default)]
pub(super) struct Channel {
    pub(super) modulator: Operator,
    pub(super) carrier: Operator,
    /// The modulator's last two outputs.
    history: [i32; 2],
    /// How much of the history bends the modulator's phase, in 512ths.
    feedback_gain: i32,
    additive: bool,
}

/// What each operator of a channel gives the mix in one sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heard {
    pub(super) modulator: i32,
    pub(super) carrier: i32,
}

impl Channel {
    pub(super) fn connect(&mut self, feedback: u8, additive: bool) {
        self.feedback_gain = if feedback == 0 { 0 } else { 1 << feedback };
        self.additive = additive;
    }

    /// Runs one sample.
    #[inline]
    pub(super) fn step(&mut self, clock: &EnvelopeClock) -> Heard {
        let (modulator, carrier) = (self.modulator.step(clock), self.carrier.step(clock));
        let feedback = ((self.history[0] + self.history[1]) * self.feedback_gain) >> 9;
        let modulator_phase = modulator.phase + feedback;
        // Even a muted modulator runs: its negative half is -1, which bends the phases it feeds.
        let modulation = modulator.output_at(modulator_phase);
        self.history = [modulation, self.history[0]];
        if self.additive {
            Heard {
                modulator: modulator.heard_at(modulator_phase),
                carrier: carrier.heard_at(carrier.phase),
            }
        } else {
            Heard { modulator: 0, carrier: carrier.heard_at(carrier.phase + modulation) }
        }
    }
}
