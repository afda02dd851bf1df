//! The SN76489 family: three square waves and a noise, behind one write-only port.
//!
//! ```text
//! 1 c c 0 d d d d    select channel c's period and set its bits 3-0
//! 1 1 1 0 . w r r    noise control: white or periodic; rate (3 follows tone 2)
//! 1 c c 1 a a a a    select and set channel c's attenuation: 2 dB a step, 15 is off
//! 0 . d d d d d d    set bits 9-4 of the selected period, or the whole of any other register
//! ```
//!
//! A sample is one tick of the counters: 16 clocks. Pitch is `clock / (32 * period)`.
//!
//! Sources: MAME's core, as found in DOSBox Staging and libvgm; 86Box for the plain SN76489.
//!
//! Not modelled: the 32 clocks for which a write holds the bus; the inverted output of the NCR and
//! Sega chips, which cannot be heard; the Game Gear's stereo register. The chip starts silent here,
//! though a real one may wake up sounding.

use std::ops::Range;

use super::stepped::Stepped;
use super::{Stair, StairChip, bit};
use crate::{Chip, Port, PsgVariant};

/// A channel's output while high, by attenuation: `round(8191 * 10^(-a / 10))`, then off.
const AMPLITUDES: [i16; 16] =
    [8191, 6506, 5168, 4105, 3261, 2590, 2057, 1634, 1298, 1031, 819, 651, 517, 411, 326, 0];

/// The channel after the three tones.
const NOISE: usize = 3;

/// How one variant's noise register is wired.
#[derive(Clone, Copy, Debug)]
struct NoiseWiring {
    width: u32,
    /// The bit that is always fed back.
    periodic_tap: u32,
    /// The bit that joins it, by exclusive or, for white noise.
    white_tap: u32,
    inverts_white_tap: bool,
}

impl NoiseWiring {
    fn of(variant: PsgVariant) -> Self {
        // All but Sega's are a ring of 15 bits, followed by none, one or two stages of delay.
        let (width, periodic_tap, white_tap) = match variant {
            PsgVariant::Sn76489 => (15, 0, 1),
            PsgVariant::Ncr8496 => (16, 1, 5),
            PsgVariant::Sn76496 => (17, 2, 3),
            PsgVariant::Sega => (16, 0, 3),
        };
        Self { width, periodic_tap, white_tap, inverts_white_tap: variant == PsgVariant::Ncr8496 }
    }

    fn seed(self) -> u32 {
        1 << (self.width - 1)
    }

    fn shift(self, register: u32, white: bool) -> u32 {
        let second = register >> self.white_tap ^ u32::from(self.inverts_white_tap);
        let feedback = register >> self.periodic_tap ^ if white { second } else { 0 };
        register >> 1 | (feedback & 1) << (self.width - 1)
    }
}

/// A down-counter. No write touches it, so a new period begins only when it next runs out.
#[derive(Clone, Copy, Debug, Default)]
struct Counter {
    /// Ticks that will pass before the one on which it runs out.
    spare_ticks: u32,
}

impl Counter {
    /// Says how many times it ran out.
    fn advance(&mut self, ticks: u32, period: u32) -> u32 {
        if ticks <= self.spare_ticks {
            self.spare_ticks -= ticks;
            return 0;
        }
        let since_first = ticks - self.spare_ticks - 1;
        self.spare_ticks = period - 1 - since_first % period;
        1 + since_first / period
    }
}

#[derive(Clone, Copy, Debug)]
enum Register {
    Period(usize),
    NoiseControl,
    Attenuation(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Sn76489 {
    port: Port,
    variant: PsgVariant,
    wiring: NoiseWiring,
    selected: Register,
    periods: [u16; 3],
    amplitudes: [i16; 4],
    white_noise: bool,
    noise_rate: u8,
    counters: [Counter; 4],
    /// The noise's output is latched as it shifts, so reseeding is not heard until the next shift.
    outputs_high: [bool; 4],
    noise: u32,
}

impl Sn76489 {
    pub(crate) fn new(socket: usize, variant: PsgVariant) -> Self {
        let wiring = NoiseWiring::of(variant);
        Self {
            port: Port::TANDY[socket],
            variant,
            wiring,
            selected: Register::Period(0),
            periods: [0; 3],
            amplitudes: [0; 4],
            white_noise: false,
            noise_rate: 0,
            counters: Default::default(),
            outputs_high: [false; 4],
            noise: wiring.seed(),
        }
    }

    fn write_noise_control(&mut self, value: u8) {
        let white = bit(value, 2);
        if self.variant != PsgVariant::Ncr8496 || white != self.white_noise {
            self.noise = self.wiring.seed();
        }
        (self.white_noise, self.noise_rate) = (white, value & 3);
    }

    fn tone_period_ticks(&self, channel: usize) -> u32 {
        match self.periods[channel] {
            0 if self.variant == PsgVariant::Sega => 1,
            0 => 1024,
            period => period.into(),
        }
    }

    fn noise_period_ticks(&self) -> u32 {
        if self.noise_rate == 3 { 2 * self.tone_period_ticks(2) } else { 32 << self.noise_rate }
    }
}

impl Stepped<1> for Sn76489 {
    fn advance(&mut self, ticks: u32) {
        for channel in 0..NOISE {
            let period = self.tone_period_ticks(channel);
            self.outputs_high[channel] ^= self.counters[channel].advance(ticks, period) % 2 == 1;
        }
        let period = self.noise_period_ticks();
        for _ in 0..self.counters[NOISE].advance(ticks, period) {
            self.noise = self.wiring.shift(self.noise, self.white_noise);
            self.outputs_high[NOISE] = self.noise & 1 == 1;
        }
    }

    fn output(&self) -> [i16; 1] {
        let levels = self.outputs_high.into_iter().zip(self.amplitudes);
        [levels.map(|(high, amplitude)| i16::from(high) * amplitude).sum()]
    }

    fn steady_samples(&self) -> u32 {
        let audible = self.counters.iter().zip(self.amplitudes).filter(|&(_, level)| level > 0);
        audible.map(|(counter, _)| counter.spare_ticks).min().unwrap_or(u32::MAX)
    }
}

impl Chip for Sn76489 {
    fn write(&mut self, port: Port, value: u8) {
        if port != self.port {
            return;
        }
        let selects = bit(value, 7);
        if selects {
            self.selected = match usize::from(value >> 5 & 3) {
                channel if bit(value, 4) => Register::Attenuation(channel),
                NOISE => Register::NoiseControl,
                channel => Register::Period(channel),
            };
        }
        match self.selected {
            Register::Period(channel) => {
                let (period, value) = (&mut self.periods[channel], u16::from(value));
                *period = if selects {
                    *period & 0x3f0 | value & 0x0f
                } else {
                    *period & 0x00f | (value & 0x3f) << 4
                };
            }
            // UNVERIFIED: DOSBox Staging has the NCR ignore these bytes, and marks it unconfirmed.
            _ if !selects && self.variant == PsgVariant::Ncr8496 => {}
            Register::NoiseControl => self.write_noise_control(value),
            Register::Attenuation(channel) => {
                self.amplitudes[channel] = AMPLITUDES[usize::from(value & 0x0f)];
            }
        }
    }

    fn render(&mut self, samples: &mut [i16]) {
        self.render_edge_to_edge(samples);
    }
}

impl StairChip for Sn76489 {
    fn run(&mut self, frames: Range<u32>, stairs: &mut Vec<Stair>) {
        self.run_edge_to_edge(frames, stairs);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(variant: PsgVariant, bytes: &[u8]) -> [i16; 6] {
        let mut chip = Sn76489::new(0, variant);
        for &byte in bytes {
            chip.write(Port::TANDY[0], byte);
        }
        let mut samples = [0; 6];
        chip.render(&mut samples);
        samples
    }

    #[test]
    fn each_variant_has_its_known_noise_periods() {
        for (variant, periods) in [
            (PsgVariant::Ncr8496, [32767, 15]),
            (PsgVariant::Sn76496, [32767, 15]),
            (PsgVariant::Sn76489, [32767, 15]),
            (PsgVariant::Sega, [57337, 16]),
        ] {
            let wiring = NoiseWiring::of(variant);
            let measured = [true, false].map(|white| {
                let states = std::iter::successors(Some(wiring.seed()), |&register| {
                    Some(wiring.shift(register, white))
                });
                let mut settled = states.skip(20).take(70_000);
                let first = settled.next().unwrap();
                1 + settled.position(|register| register == first).unwrap()
            });
            assert_eq!(measured, periods, "{variant}");
        }
    }

    #[test]
    fn period_zero_is_shortest_on_a_sega_and_longest_elsewhere() {
        assert_eq!(play(PsgVariant::Sega, &[0x90]), [8191, 0, 8191, 0, 8191, 0]);
        assert_eq!(play(PsgVariant::Sn76489, &[0x90]), [8191; 6]);
    }

    #[test]
    fn only_the_ncr_ignores_a_second_attenuation_byte() {
        assert_eq!(play(PsgVariant::Sn76496, &[0x90, 0x03]), [4105; 6]);
        assert_eq!(play(PsgVariant::Ncr8496, &[0x90, 0x03]), [8191; 6]);
    }
}
