//! Plays a performance on its chips, at their own rate and with nothing added.

use crate::{Chip, Hardware, Performance, PortWrite};

/// The most frames whose writes are fetched at once, which bounds the memory that they take.
const BATCH_FRAMES: usize = 8192;

/// Streams a performance as the chips' own samples: exact, unfiltered, and the same everywhere.
///
/// With `D` cycles to a sample, a write at cycle `t` is made just before sample `ceil(t / D)`, and
/// the whole lasts `ceil(end / D)` samples.
pub struct RawRenderer {
    performance: Box<dyn Performance>,
    hardware: Hardware,
    deck: Deck,
    fetched_to_cycle: u64,
}

impl RawRenderer {
    /// Starts a performance on hardware that has just been reset.
    pub fn new(performance: impl Performance + 'static) -> Self {
        let hardware = performance.hardware();
        Self {
            performance: Box::new(performance),
            hardware,
            deck: Deck::new(hardware.new_chip(), hardware.channels(), hardware.cycles_per_sample()),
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
            self.deck.play(&mut batch[..frames * channels]);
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

/// A chip, and the writes that are on their way to it.
pub(crate) struct Deck {
    chip: Box<dyn Chip>,
    channels: usize,
    cycles_per_frame: u64,
    /// Fetched, and not yet due.
    pub(crate) writes: Vec<PortWrite>,
    next_frame: u64,
}

impl Deck {
    pub(crate) fn new(chip: Box<dyn Chip>, channels: u16, cycles_per_frame: u32) -> Self {
        let (channels, cycles_per_frame) = (channels.into(), cycles_per_frame.into());
        Self { chip, channels, cycles_per_frame, writes: Vec::new(), next_frame: 0 }
    }

    /// Renders the span up to each fetched write that is due, and then makes the write.
    pub(crate) fn play(&mut self, samples: &mut [i16]) {
        let channels = self.channels;
        let frames = (samples.len() / channels) as u64;
        let (mut filled, mut made) = (0, 0);
        for write in &self.writes {
            let frame = write.cycle.div_ceil(self.cycles_per_frame).saturating_sub(self.next_frame);
            if frame >= frames {
                break;
            }
            let due_at = frame as usize * channels;
            if due_at > filled {
                self.chip.render(&mut samples[filled..due_at]);
                filled = due_at;
            }
            self.chip.write(write.port, write.value);
            made += 1;
        }
        self.chip.render(&mut samples[filled..]);
        self.writes.drain(..made);
        self.next_frame += frames;
    }
}
