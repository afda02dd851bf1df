//! The way from one chip to the listener. A card and a DAC each have their own.

use super::OutputCircuit;
use super::resampler::Resampler;
use crate::raw::Deck;
use crate::{Hardware, PortWrite};

pub(super) struct Path {
    channels: usize,
    deck: Deck,
    resampler: Resampler,
    native: Vec<i16>,
    output: Vec<f32>,
}

impl Path {
    /// The paths of some hardware. A batch must be a whole number of its native samples.
    pub(super) fn all_of(hardware: Hardware, batch_cycles: u32, rate_hz: u32) -> Vec<Self> {
        let card = hardware.card_alone().map(|card| (card, card.new_finest_chip()));
        let dac = hardware
            .has_dac()
            .then(|| (Hardware::DAC, (Hardware::DAC.new_chip(), hardware.cycles_per_sample())));
        let path = |(part, (chip, cycles_per_sample)): (Hardware, _)| {
            let (circuit, channels, clock_hz) =
                (OutputCircuit::of(part), part.channels(), hardware.clock_hz());
            Self {
                channels: channels.into(),
                deck: Deck::new(chip, channels, cycles_per_sample),
                resampler: Resampler::new(circuit, channels, clock_hz, cycles_per_sample, rate_hz),
                native: vec![
                    0;
                    (batch_cycles / cycles_per_sample) as usize * usize::from(channels)
                ],
                output: Vec::new(),
            }
        };
        card.into_iter().chain(dac).map(path).collect()
    }

    /// Plays one batch, and adds it to `mix`, which has so many channels.
    pub(super) fn add_batch(&mut self, writes: &[PortWrite], mix: &mut Vec<f32>, channels: usize) {
        self.deck.writes.extend_from_slice(writes);
        self.deck.play(&mut self.native);
        self.resampler.run(&self.native, &mut self.output);
        mix.resize(self.output.len() / self.channels * channels, 0.0);
        if self.channels == channels {
            mix.iter_mut().zip(&self.output).for_each(|(mixed, own)| *mixed += own);
        } else {
            // A mono card beside a DAC is heard on both sides.
            for (frame, own) in mix.as_chunks_mut::<2>().0.iter_mut().zip(&self.output) {
                *frame = frame.map(|mixed| mixed + own);
            }
        }
    }
}
