//! One of the six tone generators.

/// Pitch is `clock * 2^octave / (512 * (511 - offset))`.
#[derive(Clone, Copy, Debug, Default)]
struct Pitch {
    offset: u8,
    octave: u8,
}

/// A square wave. Pitch writes are held until its next edge, so it never glitches.
#[derive(Clone, Debug)]
pub(super) struct Tone {
    pitch: Pitch,
    held: Pitch,
    /// An offset written alone lets one edge go by, in case its octave is still to come.
    /// This is SAASound's rule; other cores differ from it by half a cycle.
    offset_waits: bool,
    ticks_to_edge: u32,
    /// How far the counter will have run past its mark by that edge. It counts towards the next.
    overshoot: u32,
    low: bool,
}

impl Default for Tone {
    fn default() -> Self {
        Self::starting_at(Pitch::default())
    }
}

impl Tone {
    fn starting_at(pitch: Pitch) -> Self {
        let mut tone = Self {
            pitch,
            held: pitch,
            offset_waits: false,
            ticks_to_edge: 0,
            overshoot: 0,
            low: false,
        };
        tone.begin_half_cycle();
        tone
    }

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
        *self = Self::starting_at(self.held);
    }

    pub(super) fn is_high(&self) -> bool {
        !self.low
    }

    pub(super) fn ticks_to_edge(&self) -> u32 {
        self.ticks_to_edge
    }

    /// Runs for a time that holds at most one edge, and says whether it did.
    pub(super) fn advance(&mut self, ticks: u32) -> bool {
        let has_edge = ticks >= self.ticks_to_edge;
        if has_edge {
            self.low = !self.low;
            self.pitch.octave = self.held.octave;
            if !std::mem::take(&mut self.offset_waits) {
                self.pitch.offset = self.held.offset;
            }
            self.begin_half_cycle();
        }
        self.ticks_to_edge -= ticks;
        has_edge
    }

    /// Puts off the edge until the counter, which gains `2^octave` a tick, next reaches its mark.
    fn begin_half_cycle(&mut self) {
        let to_mark = 128 * (511 - u32::from(self.pitch.offset)) - self.overshoot;
        let ticks = to_mark.div_ceil(1 << self.pitch.octave);
        self.ticks_to_edge += ticks;
        self.overshoot = (ticks << self.pitch.octave) - to_mark;
    }
}
