//! One of the nine channels: a modulator with feedback, and a carrier.

use super::operator::Operator;

#[derive(Clone, Debug, Default)]
pub(super) struct Channel {
    pub(super) modulator: Operator,
    pub(super) carrier: Operator,
    /// The modulator's last two outputs.
    pub(super) history: [i32; 2],
    /// How much of the history bends the modulator's phase, in 512ths.
    feedback_gain: i32,
    additive: bool,
}

/// What each operator of a channel gives the mix in one sample.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Heard {
    pub(super) modulator: i32,
    pub(super) carrier: i32,
}

impl Channel {
    pub(super) fn connect(&mut self, feedback: u8, additive: bool) {
        self.feedback_gain = if feedback == 0 { 0 } else { 1 << feedback };
        self.additive = additive;
    }

    /// Runs the phases and waves for so many samples at once, if none would be heard. Says whether
    /// it did.
    pub(super) fn skip_if_at_rest(&mut self, samples: u32) -> bool {
        // A silent modulator gives 0 or -1, so two samples on, feedback bends it by a step at most.
        if samples < 4 || !self.modulator.is_at_rest() || !self.carrier.is_at_rest() {
            return false;
        }
        let phases = [1, 2].map(|back| self.modulator.phase_after(samples - back));
        let outputs = |bend: i32| phases.map(|phase| self.modulator.output_at(phase + bend));
        if self.feedback_gain != 0 && outputs(-1) != outputs(0) {
            return false;
        }
        self.history = outputs(0);
        self.modulator.skip_phase(samples);
        self.carrier.skip_phase(samples);
        true
    }

    /// Runs the phases and waves for one sample.
    pub(super) fn step(&mut self) -> Heard {
        let Self { modulator, carrier, history, .. } = self;
        let feedback = ((history[0] + history[1]) * self.feedback_gain) >> 9;
        // Even a muted modulator runs: its negative half is -1, which bends the phases it feeds.
        let phase = modulator.step_phase() + feedback;
        let output = modulator.output_at(phase);
        *history = [output, history[0]];
        let (added, modulation) =
            if self.additive { (modulator.heard(output), 0) } else { (0, output) };
        let phase = carrier.step_phase() + modulation;
        Heard { modulator: added, carrier: carrier.heard(carrier.output_at(phase)) }
    }
}
