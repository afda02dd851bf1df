//! One of the two noise generators.

/// The polynomial of the 18-bit register, which Jepael found from recordings.
const TAPS: u32 = 0x2_0400;
/// The count at which the register shifts.
const FULL_COUNT: u32 = 512;

#[derive(Clone, Debug)]
pub(super) struct Noise {
    /// What a tick adds to the counter, or `None` while a tone's edges do the shifting.
    increment: Option<u32>,
    counter: u32,
    register: u32,
}

impl Default for Noise {
    fn default() -> Self {
        Self { increment: Some(4), counter: 0, register: 0x3_ffff }
    }
}

impl Noise {
    /// Rates 0, 1 and 2 shift every 256, 512 and 1024 clocks. Disputed: SAASound and MAME say so,
    /// while libvgm, DOSBox Staging and 86Box run twice as fast.
    pub(super) fn write_rate(&mut self, rate: u8) {
        self.increment = (rate < 3).then(|| 4 >> rate);
    }

    pub(super) fn synchronise(&mut self) {
        self.counter = 0;
    }

    pub(super) fn is_high(&self) -> bool {
        self.register & 1 == 1
    }

    pub(super) fn ticks_to_shift(&self) -> Option<u32> {
        self.increment.map(|increment| (FULL_COUNT - self.counter).div_ceil(increment))
    }

    /// Runs for a time that holds at most one edge of the tone.
    pub(super) fn advance(&mut self, ticks: u32, tone_had_edge: bool) {
        self.counter += ticks * self.increment.unwrap_or(0);
        let shifts = match self.increment {
            Some(_) => self.counter / FULL_COUNT,
            None => tone_had_edge.into(),
        };
        self.counter %= FULL_COUNT;
        for _ in 0..shifts {
            self.register = self.register >> 1 ^ if self.is_high() { TAPS } else { 0 };
        }
    }
}
