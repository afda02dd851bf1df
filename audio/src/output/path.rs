//! The way from one chip to the listener. A card and a DAC each have their own.

use super::resampler::Resampler;
use crate::chip::{Stair, StairChip};
use crate::deck::Deck;
use crate::{Hardware, PortWrite};

pub(super) struct Path {
    /// The card or the DAC.
    part: Hardware,
    deck: Deck<dyn StairChip>,
    /// The chip's own frames in one batch.
    batch_frames: u32,
    resampler: Resampler,
    stairs: Vec<Stair>,
    output: Vec<f32>,
}

impl Path {
    /// The paths of some hardware. A batch must be a whole number of its native samples.
    pub(super) fn all_of(hardware: Hardware, batch_cycles: u32, rate_hz: u32) -> Vec<Self> {
        let card = hardware.card_alone().map(|card| (card, card.new_finest_chip()));
        let dac = hardware.has_dac().then(|| {
            (Hardware::DAC, (Hardware::DAC.new_finest_chip().0, hardware.cycles_per_sample()))
        });
        let path = |(part, (chip, cycles_per_sample)): (Hardware, _)| Self {
            part,
            deck: Deck::new(chip, cycles_per_sample),
            batch_frames: batch_cycles / cycles_per_sample,
            resampler: Resampler::new(part, hardware.clock_hz(), cycles_per_sample, rate_hz),
            stairs: Vec::new(),
            output: Vec::new(),
        };
        card.into_iter().chain(dac).map(path).collect()
    }

    #[cfg(feature = "playback")]
    pub(super) fn set_rate(&mut self, clock_hz: u32, rate_hz: u32) {
        let cycles_per_sample = self.deck.cycles_per_frame as u32;
        self.resampler = Resampler::new(self.part, clock_hz, cycles_per_sample, rate_hz);
    }

    /// Plays one batch, and adds it to `mix`, which has so many channels.
    pub(super) fn add_batch(&mut self, writes: &[PortWrite], mix: &mut Vec<f32>, channels: usize) {
        self.deck.writes.extend_from_slice(writes);
        self.stairs.clear();
        self.deck.play(self.batch_frames, |chip, frames| chip.run(frames, &mut self.stairs));
        self.resampler.run(&self.stairs, self.batch_frames, &mut self.output);
        let own_channels = usize::from(self.part.channels());
        mix.resize(self.output.len() / own_channels * channels, 0.0);
        if own_channels == channels {
            mix.iter_mut().zip(&self.output).for_each(|(mixed, own)| *mixed += own);
        } else {
            // A mono card beside a DAC is heard on both sides.
            for (frame, own) in mix.as_chunks_mut::<2>().0.iter_mut().zip(&self.output) {
                *frame = frame.map(|mixed| mixed + own);
            }
        }
    }
}
