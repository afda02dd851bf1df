//! The Philips SAA1099: six stereo square waves, two noises and two envelopes.
//!
//! ```text
//! register   7      6   5      4      3   2   1      0
//! 00 + ch    --- right amplitude ---  -- left amplitude ---
//! 08 + ch    ----------------- tone offset ----------------
//! 10 + ch/2  .      octave of odd ch  .   octave of even ch
//! 14, 15     .      .   --- tone, noise on, by channel ----
//! 16         .      .   noise 1 rate  .   .   noise 0 rate
//! 18, 19     enable .   extern 3-bit  --- shape ---  mirror    envelope 0, 1
//! 1C         .      .   .      .      .   .   sync   sound on
//! ```
//!
//! The chip is two like halves of three channels. In each, the first tone can clock the noise, the
//! second clocks the envelope, and the envelope shapes the third channel.
//!
//! A native sample is 32 clocks. That is a convention: the generators tick every 2 clocks, and keep exact
//! time between samples.
//!
//! Source: SAASound, whose output this equals on every reference trace. Disputed: libvgm gives a
//! steady level from a channel with neither tone nor noise, and DOSBox Staging applies an envelope
//! to all three channels.
//!
//! Not modelled: the fast pulses by which the real outputs make their levels, and the ports by
//! which programs detect a CMS.

mod envelope;
mod noise;
mod tone;

use std::ops::Range;

use self::envelope::{Clock, Envelope};
use self::noise::Noise;
use self::tone::Tone;
use super::stepped::Stepped;
use super::{Stair, StairChip, bit};
use crate::{Chip, Port};

/// Brings the twelve channels of a CMS near to 16 bits.
const OUTPUT_SCALE: i16 = 5;

#[derive(Clone, Debug, Default)]
struct Channel {
    tone: Tone,
    amplitudes: [u8; 2],
    tone_on: bool,
    noise_on: bool,
}

impl Channel {
    fn plays_noise(&self) -> bool {
        self.noise_on && self.amplitudes != [0, 0]
    }

    /// Left and right, 0 to 480.
    fn output(&self, noise: &Noise, envelope: Option<[u8; 2]>) -> [i16; 2] {
        let (tone, noise) = (i16::from(self.tone.is_high()), i16::from(noise.is_high()));
        let halves = match (self.tone_on, self.noise_on) {
            (false, false) => 0,
            (true, false) => 2 * tone,
            (false, true) => 2 * noise,
            (true, true) => tone * (2 - noise),
        };
        [0, 1].map(|side| match envelope {
            None => 16 * i16::from(self.amplitudes[side]) * halves,
            // The wave is turned over, so with nothing else on the envelope itself is heard.
            Some(levels) => {
                let product = (self.amplitudes[side] / 2 * levels[side]).div_ceil(2);
                4 * i16::from(product) * (2 - halves)
            }
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Saa1099 {
    /// Which of a card's two places the chip is in.
    socket: usize,
    ticks_per_sample: u32,
    address: u8,
    channels: [Channel; 6],
    noises: [Noise; 2],
    envelopes: [Envelope; 2],
    sound_on: bool,
    /// Holds every generator at its start, so that they can be let go in phase.
    sync: bool,
}

impl Saa1099 {
    pub(crate) const CYCLES_PER_TICK: u32 = 2;

    pub(crate) fn new(socket: usize, cycles_per_sample: u32) -> Self {
        Self {
            socket,
            ticks_per_sample: cycles_per_sample / Self::CYCLES_PER_TICK,
            ..Self::default()
        }
    }

    fn select(&mut self, address: u8) {
        self.address = address & 0x1f;
        if let address @ 0x18..=0x19 = usize::from(self.address) {
            self.envelopes[address - 0x18].pulse(Clock::AddressWrite);
        }
    }

    fn write_register(&mut self, value: u8) {
        let (low, high) = (value & 0x0f, value >> 4);
        let index = usize::from(self.address & 7);
        let channels = &mut self.channels;
        match self.address {
            0x00..=0x05 => channels[index].amplitudes = [low, high],
            0x08..=0x0d => channels[index].tone.write_offset(value),
            0x10..=0x12 => {
                channels[2 * index].tone.write_octave(low & 7);
                channels[2 * index + 1].tone.write_octave(high & 7);
            }
            0x14 => (0..).zip(channels).for_each(|(i, channel)| channel.tone_on = bit(value, i)),
            0x15 => (0..).zip(channels).for_each(|(i, channel)| channel.noise_on = bit(value, i)),
            0x16 => {
                self.noises[0].write_rate(low & 3);
                self.noises[1].write_rate(high & 3);
            }
            0x18..=0x19 => self.envelopes[index].write(value),
            0x1c => (self.sync, self.sound_on) = (bit(value, 1), bit(value, 0)),
            _ => {}
        }
        if self.sync {
            self.channels.iter_mut().for_each(|channel| channel.tone.synchronise());
            self.noises.iter_mut().for_each(Noise::synchronise);
        }
    }
}

impl Stepped<2> for Saa1099 {
    fn advance(&mut self, samples: u32) {
        if self.sync {
            return;
        }
        let ticks = samples * self.ticks_per_sample;
        let edges = self.channels.each_mut().map(|channel| channel.tone.advance(ticks));
        for half in 0..2 {
            self.noises[half].advance(ticks, edges[3 * half]);
            if edges[3 * half + 1] {
                self.envelopes[half].pulse(Clock::ToneEdge);
            }
        }
    }

    fn output(&self) -> [i16; 2] {
        let mut sum = [0, 0];
        if self.sound_on && !self.sync {
            for (index, channel) in self.channels.iter().enumerate() {
                let half = index / 3;
                let envelope = if index % 3 == 2 { self.envelopes[half].levels() } else { None };
                let [left, right] = channel.output(&self.noises[half], envelope);
                sum = [sum[0] + left, sum[1] + right];
            }
        }
        sum.map(|side| OUTPUT_SCALE * side)
    }

    fn steady_samples(&self) -> u32 {
        let mut ticks = u32::MAX;
        for (index, channel) in self.channels.iter().enumerate() {
            ticks = ticks.min(channel.tone.ticks_to_edge());
            // A noise shifts far more often than a tone turns over, and is seldom heard.
            if channel.plays_noise() {
                ticks = ticks.min(self.noises[index / 3].ticks_to_shift().unwrap_or(u32::MAX));
            }
        }
        (ticks - 1) / self.ticks_per_sample
    }
}

impl Chip for Saa1099 {
    fn write(&mut self, port: Port, value: u8) {
        if port == Port::CMS_ADDRESS[self.socket] {
            self.select(value);
        } else if port == Port::CMS_DATA[self.socket] {
            self.write_register(value);
        }
    }

    fn render(&mut self, samples: &mut [i16]) {
        self.render_edge_to_edge(samples);
    }
}

impl StairChip for Saa1099 {
    fn run(&mut self, frames: Range<u32>, stairs: &mut Vec<Stair>) {
        self.run_edge_to_edge(frames, stairs);
    }
}
