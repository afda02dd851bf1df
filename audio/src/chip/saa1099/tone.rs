//! One of the six tone generators.

/// Pitch is `clock * 2^octave / (512 * (511 - offset))`.
#[derive(Clone, Copy, Debug, Default)]
struct Pitch {
    offset: u8,
    octave: u8,
}

/// A square wave. Pitch writes are held until its next edge, so it never glitches.
#[derive(Clone, Debug, Default)]
pub(super) struct Tone {
    pitch: Pitch,
    held: Pitch,
    /// An offset written alone lets one edge go by, in case its octave is still to come.
    /// This is SAASound's rule; other cores differ from it by half a cycle.
    offset_waits: bool,
    counter: u32,
    low: bool,
}

impl Tone {
    pub(super) fn write_offset(&mut self, offset: u8) {
        self.held.offset = offset;
        self.offset_waits |= self.held.octave == self.pitch.octave;
    }

    pub(super) fn write_octave(&mut self, octave: u8) {
        self.held.octave = octave;
        self.offset_waits = false;
    }

    /// Goes to the start of a cycle, at the pitch last written.
    pub(super) fn synchronise(&mut self) {
        *self = Self { pitch: self.held, held: self.held, ..Self::default() };
    }

    pub(super) fn is_high(&self) -> bool {
        !self.low
    }

    fn half_cycle(&self) -> u32 {
        128 * (511 - u32::from(self.pitch.offset))
    }

    pub(super) fn ticks_to_edge(&self) -> u32 {
        (self.half_cycle() - self.counter).div_ceil(1 << self.pitch.octave)
    }

    /// Runs for a time that holds at most one edge, and says whether it did.
    pub(super) fn advance(&mut self, ticks: u32) -> bool {
        let to_edge = self.ticks_to_edge();
        if ticks < to_edge {
            self.counter += ticks << self.pitch.octave;
            return false;
        }
        let overshoot = self.counter + (to_edge << self.pitch.octave) - self.half_cycle();
        self.low = !self.low;
        self.pitch.octave = self.held.octave;
        if !std::mem::take(&mut self.offset_waits) {
            self.pitch.offset = self.held.offset;
        }
        self.counter = overshoot + ((ticks - to_edge) << self.pitch.octave);
        true
    }
}
