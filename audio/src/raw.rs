//! Plays a performance on its chips, at their own rate and with nothing added.

use crate::deck::Deck;
use crate::{Chip, Hardware, Performance};

/// The most frames whose writes are fetched at once, which bounds the memory that they take.
const BATCH_FRAMES: usize = 8192;

/// Streams a performance as the chips' own samples: exact, unfiltered, and the same everywhere.
///
/// With `D` cycles to a sample, a write at cycle `t` is made just before sample `ceil(t / D)`, and
/// the whole lasts `ceil(end / D)` samples.
pub struct RawRenderer {
    performance: Box<dyn Performance>,
    hardware: Hardware,
    deck: Deck<dyn Chip>,
    fetched_to_cycle: u64,
}

impl RawRenderer {
    /// Starts a performance on hardware that has just been reset.
    pub fn new(performance: impl Performance + 'static) -> Self {
        let hardware = performance.hardware();
        Self {
            performance: Box::new(performance),
            hardware,
            deck: Deck::new(hardware.new_chip(), hardware.cycles_per_sample()),
            fetched_to_cycle: 0,
        }
    }

    /// The rate for a WAV header: the native rate, rounded.
    pub fn rate_hz(&self) -> u32 {
        self.hardware.native_rate_hz()
    }

    /// 1 for mono, 2 for stereo.
    pub fn channels(&self) -> u16 {
        self.hardware.channels()
    }

    /// Fills `samples` with whole interleaved frames, and says how many samples that made.
    /// It falls short only at the end of the performance; after that it gives 0.
    pub fn render(&mut self, samples: &mut [i16]) -> usize {
        let channels = usize::from(self.channels());
        let mut filled = 0;
        for batch in samples.chunks_mut(BATCH_FRAMES * channels) {
            let wanted = batch.len() / channels;
            self.fetch(wanted);
            let frames = self.frames_left().min(wanted as u64) as usize;
            self.deck.play(frames as u32, |chip, span| {
                chip.render(
                    &mut batch[span.start as usize * channels..span.end as usize * channels],
                );
            });
            filled += frames * channels;
            if frames < wanted {
                break;
            }
        }
        filled
    }

    fn frames_left(&self) -> u64 {
        let end = self.performance.end_cycle().unwrap_or(u64::MAX);
        end.div_ceil(self.deck.cycles_per_frame).saturating_sub(self.deck.next_frame)
    }

    fn fetch(&mut self, frames: usize) {
        let cycle = (self.deck.next_frame + frames as u64) * self.deck.cycles_per_frame;
        if cycle > self.fetched_to_cycle {
            self.fetched_to_cycle = cycle;
            self.performance.writes_before(cycle, &mut self.deck.writes);
        }
    }
}
