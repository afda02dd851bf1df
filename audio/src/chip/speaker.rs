//! The PC speaker: channel 2 of the Intel 8253 timer, and an AND gate.
//!
//! ```text
//! port   7   6    5   4    3   2   1    0
//! 42     ------------- count -------------    in the byte order that the control word chose
//! 43     channel  access   -- mode ---  BCD   access: 0 latch, 1 low, 2 high, 3 low then high
//! 61     .   .    .   .    .   .   on   gate  the speaker is driven while OUT and `on` are high
//! ```
//!
//! A sample is one clock. Mode 3 makes square waves of `clock / count` Hz, and mode 0 makes the
//! pulses of sampled sound. The cycle of a write is the clock that loads the count.
//!
//! Sources: MartyPC's timer, DOSBox Staging's speaker, HelpPC. UNVERIFIED: modes 1, 4 and 5 and
//! decimal counting, which music has no use for and no reference trace covers.
//!
//! Not modelled: reading the counter, and the timer's other two channels.

use std::ops::Range;

use super::stepped::Stepped;
use super::{Stair, StairChip, bit};
use crate::{Chip, Port};

/// The output while the speaker is driven.
const HIGH: i16 = 16384;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Mode {
    /// 0: low from the write until the count runs out.
    TerminalCount,
    /// 1: low from the gate's rise until the count runs out.
    OneShot,
    /// 2: low for the last clock of every period.
    RateGenerator,
    /// 3: low for the second half of every period. The BIOS leaves the channel in this mode.
    #[default]
    SquareWave,
    /// 4: low for one clock, a count after the write.
    SoftwareStrobe,
    /// 5: low for one clock, a count after the gate's rise.
    HardwareStrobe,
}

impl Mode {
    fn repeats(self) -> bool {
        matches!(self, Self::RateGenerator | Self::SquareWave)
    }

    /// Whether writing a count starts it. Then the gate only pauses; otherwise its rise restarts.
    fn starts_on_write(self) -> bool {
        matches!(self, Self::TerminalCount | Self::SoftwareStrobe)
    }

    /// Whether OUT is high for the first stretch after loading.
    fn starts_high(self) -> bool {
        !matches!(self, Self::TerminalCount | Self::OneShot)
    }

    /// The length of a high or low stretch of OUT.
    fn stretch_clocks(self, high: bool, count: u32) -> u32 {
        match (self, high) {
            // A count of 1 is not allowed in modes 2 and 3. Mode 3 follows MartyPC; 2 is a guess.
            (Self::SquareWave, false) if count == 1 => 32768,
            (Self::SquareWave, false) => count / 2,
            (Self::SquareWave, true) => count.div_ceil(2),
            (Self::RateGenerator, true) => (count - 1).max(1),
            (Self::RateGenerator | Self::SoftwareStrobe | Self::HardwareStrobe, false) => 1,
            _ => count,
        }
    }
}

/// What the next byte at the count port is.
#[derive(Clone, Copy, Debug, Default)]
enum NextByte {
    LowAlone,
    HighAlone,
    #[default]
    LowOfTwo,
    HighAfter(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Counter {
    #[default]
    Stopped,
    /// The next clock loads the count.
    Loading,
    /// OUT keeps its level for this many more clocks.
    Counting(u32),
}

#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a wire or a bit of a register")]
pub(crate) struct Speaker {
    mode: Mode,
    decimal: bool,
    next_byte: NextByte,
    /// The last whole count written since the control word.
    count: Option<u32>,
    counter: Counter,
    out_low: bool,
    gate: bool,
    connected: bool,
}

impl Speaker {
    fn write_control(&mut self, value: u8) {
        self.next_byte = match value >> 4 {
            0b10_01 => NextByte::LowAlone,
            0b10_10 => NextByte::HighAlone,
            0b10_11 => NextByte::LowOfTwo,
            // Another channel, or a latch for reading.
            _ => return,
        };
        self.mode = match value >> 1 & 7 {
            0 => Mode::TerminalCount,
            1 => Mode::OneShot,
            2 | 6 => Mode::RateGenerator,
            3 | 7 => Mode::SquareWave,
            4 => Mode::SoftwareStrobe,
            _ => Mode::HardwareStrobe,
        };
        self.decimal = bit(value, 0);
        self.count = None;
        self.counter = Counter::Stopped;
        self.out_low = self.mode == Mode::TerminalCount;
    }

    fn write_count(&mut self, value: u8) {
        if self.mode == Mode::TerminalCount {
            (self.counter, self.out_low) = (Counter::Stopped, true);
        }
        let [low, high] = match self.next_byte {
            NextByte::LowAlone => [value, 0],
            NextByte::HighAlone => [0, value],
            NextByte::LowOfTwo => {
                self.next_byte = NextByte::HighAfter(value);
                return;
            }
            NextByte::HighAfter(low) => {
                self.next_byte = NextByte::LowOfTwo;
                [low, value]
            }
        };
        let base: u32 = if self.decimal { 10 } else { 16 };
        let digits = [high >> 4, high & 0x0f, low >> 4, low & 0x0f];
        let count = digits.into_iter().fold(0, |count, digit| count * base + u32::from(digit));
        self.count = Some(if count == 0 { base.pow(4) } else { count });

        // A wave that is already running takes the new count at its next edge, keeping its phase.
        let wave_begins = self.mode.repeats() && self.gate && self.counter == Counter::Stopped;
        if wave_begins || self.mode.starts_on_write() {
            self.counter = Counter::Loading;
        }
    }

    fn write_gate(&mut self, value: u8) {
        let gate = bit(value, 0);
        if gate && !self.gate && !self.mode.starts_on_write() && self.count.is_some() {
            self.counter = Counter::Loading;
        } else if !gate && self.mode.repeats() {
            (self.counter, self.out_low) = (Counter::Stopped, false);
        }
        (self.gate, self.connected) = (gate, bit(value, 1));
    }

    fn is_paused(&self) -> bool {
        !self.gate && self.mode.starts_on_write()
    }

    /// Runs the first clock of a high or low stretch.
    fn begin_stretch(&mut self, high: bool, count: u32) {
        self.out_low = !high;
        self.counter = Counter::Counting(self.mode.stretch_clocks(high, count) - 1);
    }

    /// Runs the clock after a stretch has ended.
    fn turn_over(&mut self, count: u32) {
        if !self.out_low {
            self.begin_stretch(false, count);
        } else if self.mode.repeats() {
            self.begin_stretch(true, count);
        } else {
            (self.counter, self.out_low) = (Counter::Stopped, false);
        }
    }
}

impl Stepped<1> for Speaker {
    fn advance(&mut self, clocks: u32) {
        let Some(count) = self.count else { return };
        match self.counter {
            Counter::Loading => self.begin_stretch(self.mode.starts_high(), count),
            Counter::Counting(0) if !self.is_paused() => self.turn_over(count),
            Counter::Counting(left) if !self.is_paused() => {
                self.counter = Counter::Counting(left - clocks);
            }
            _ => {}
        }
    }

    fn output(&self) -> [i16; 1] {
        [if self.connected && !self.out_low { HIGH } else { 0 }]
    }

    fn steady_samples(&self) -> u32 {
        match self.counter {
            Counter::Loading => 0,
            Counter::Counting(left) if !self.is_paused() => left,
            _ => u32::MAX,
        }
    }
}

impl Chip for Speaker {
    fn write(&mut self, port: Port, value: u8) {
        match port {
            Port::SPEAKER_COUNT => self.write_count(value),
            Port::SPEAKER_CONTROL => self.write_control(value),
            Port::SPEAKER_GATE => self.write_gate(value),
            _ => {}
        }
    }

    fn render(&mut self, samples: &mut [i16]) {
        self.render_edge_to_edge(samples);
    }
}

impl StairChip for Speaker {
    fn run(&mut self, frames: Range<u32>, stairs: &mut Vec<Stair>) {
        self.run_edge_to_edge(frames, stairs);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes the writes, then draws the next twelve clocks.
    fn draw(speaker: &mut Speaker, writes: &[(u16, u8)]) -> String {
        for &(port, value) in writes {
            speaker.write(Port(port), value);
        }
        let mut samples = [0; 12];
        speaker.render(&mut samples);
        samples.iter().map(|&sample| if sample == HIGH { '#' } else { '.' }).collect()
    }

    #[test]
    fn each_mode_draws_its_wave() {
        for (control, wave) in [
            (0x90, ".....#######"),
            (0x92, ".....#######"),
            (0x94, "####.####.##"),
            (0x96, "###..###..##"),
            (0x98, "#####.######"),
            (0x9a, "#####.######"),
            (0x9c, "####.####.##"),
            (0x9e, "###..###..##"),
        ] {
            let writes = [(0x43, control), (0x42, 5), (0x61, 3)];
            assert_eq!(draw(&mut Speaker::default(), &writes), wave, "{control:x}");
        }
    }

    #[test]
    fn a_decimal_count_is_read_by_digits() {
        let writes = [(0x43, 0x91), (0x61, 3), (0x42, 0x10)];
        assert_eq!(draw(&mut Speaker::default(), &writes), "..........##");
    }

    #[test]
    fn the_gate_pauses_a_pulse() {
        let speaker = &mut Speaker::default();
        assert_eq!(draw(speaker, &[(0x43, 0x90), (0x61, 3), (0x42, 15)]), "............");
        assert_eq!(draw(speaker, &[(0x61, 2)]), "............");
        assert_eq!(draw(speaker, &[(0x61, 3)]), "...#########");
    }

    #[test]
    fn latches_and_other_channels_leave_the_wave_alone() {
        let speaker = &mut Speaker::default();
        assert_eq!(draw(speaker, &[(0x43, 0x96), (0x61, 3), (0x42, 8)]), "####....####");
        assert_eq!(draw(speaker, &[(0x43, 0x80), (0x43, 0x36)]), "....####....");
    }
}
