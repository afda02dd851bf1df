//! A 16-bit stereo DAC with no memory but its latches.
//!
//! ```text
//! port
//! 300    the low byte of the next level, which is kept until it is written again
//! 301    the high byte: sets both sides
//! 302    the high byte: sets the left
//! 303    the high byte: sets the right
//! ```
//!
//! Levels are in two's complement. It stands for the sound cards of the 1990s and copies none of
//! them: they fetched their bytes by DMA, which a list of port writes cannot show. The ports are
//! those that IBM set aside for prototype cards.

use std::ops::Range;

use super::{Stair, StairChip};
use crate::{Chip, Port};

#[derive(Clone, Debug, Default)]
pub(crate) struct Dac {
    low_byte: u8,
    levels: [i16; 2],
}

impl Dac {
    pub(crate) fn levels(&self) -> [i16; 2] {
        self.levels
    }

    /// Comes to `levels` by the fewest writes, each of which is also given to `write`.
    pub(crate) fn set(&mut self, levels: [i16; 2], mut write: impl FnMut(Port, u8)) {
        let is_mono = levels[0] == levels[1];
        for (side, own_port) in Port::DAC_SIDES.into_iter().enumerate() {
            let [low, high] = levels[side].to_le_bytes();
            if self.levels[side] != levels[side] {
                let latch = (low != self.low_byte).then_some((Port::DAC_LOW_BYTE, low));
                let port = if is_mono { Port::DAC_BOTH_SIDES } else { own_port };
                for (port, value) in latch.into_iter().chain([(port, high)]) {
                    self.write(port, value);
                    write(port, value);
                }
            }
        }
    }
}

impl Chip for Dac {
    fn write(&mut self, port: Port, value: u8) {
        if port == Port::DAC_LOW_BYTE {
            self.low_byte = value;
        }
        for (level, own_port) in self.levels.iter_mut().zip(Port::DAC_SIDES) {
            if port == own_port || port == Port::DAC_BOTH_SIDES {
                *level = i16::from_le_bytes([self.low_byte, value]);
            }
        }
    }

    fn render(&mut self, samples: &mut [i16]) {
        samples.as_chunks_mut().0.fill(self.levels);
    }
}

impl StairChip for Dac {
    fn run(&mut self, frames: Range<u32>, stairs: &mut Vec<Stair>) {
        stairs.extend(frames.take(1).map(|start| Stair { start, levels: self.levels }));
    }
}

/// A card and a DAC as one stereo chip. Each fills 16 bits, so they are averaged.
pub(crate) struct WithDac {
    card: Box<dyn Chip>,
    card_channels: usize,
    card_output: Vec<i16>,
    dac: Dac,
}

impl WithDac {
    pub(crate) fn new(card: Box<dyn Chip>, channels: u16) -> Self {
        Self { card, card_channels: channels.into(), card_output: Vec::new(), dac: Dac::default() }
    }
}

impl Chip for WithDac {
    fn write(&mut self, port: Port, value: u8) {
        self.card.write(port, value);
        self.dac.write(port, value);
    }

    fn read(&self, port: Port) -> Option<u8> {
        self.card.read(port)
    }

    fn render(&mut self, samples: &mut [i16]) {
        let (frames, _) = samples.as_chunks_mut();
        self.card_output.resize(frames.len() * self.card_channels, 0);
        self.card.render(&mut self.card_output);
        let [left, right] = self.dac.levels;
        for (frame, card) in frames.iter_mut().zip(self.card_output.chunks(self.card_channels)) {
            *frame = [card[0].midpoint(left), card[card.len() - 1].midpoint(right)];
        }
    }
}
