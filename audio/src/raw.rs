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
    chip: Box<dyn Chip>,
    cycles_per_frame: u64,
    /// Fetched, and not yet due.
    writes: Vec<PortWrite>,
    fetched_to_cycle: u64,
    next_frame: u64,
}

impl RawRenderer {
    /// Starts a performance on hardware that has just been reset.
    pub fn new(performance: impl Performance + 'static) -> Self {
        let hardware = performance.hardware();
        Self::on_chip(Box::new(performance), hardware.new_chip(), hardware.cycles_per_sample())
    }

    pub(crate) fn on_chip(
        performance: Box<dyn Performance>,
        chip: Box<dyn Chip>,
        cycles_per_sample: u32,
    ) -> Self {
        Self {
            hardware: performance.hardware(),
            performance,
            chip,
            cycles_per_frame: cycles_per_sample.into(),
            writes: Vec::new(),
            fetched_to_cycle: 0,
            next_frame: 0,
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
            self.play(&mut batch[..frames * channels]);
            filled += frames * channels;
            if frames < wanted {
                break;
            }
        }
        filled
    }

    /// Fills all of `samples`: past the end, the chips run on with nothing more written to them.
    pub(crate) fn render_regardless_of_end(&mut self, samples: &mut [i16]) {
        self.fetch(samples.len() / usize::from(self.channels()));
        self.play(samples);
    }

    pub(crate) fn end_cycle(&self) -> Option<u64> {
        self.performance.end_cycle()
    }

    fn frames_left(&self) -> u64 {
        let end = self.end_cycle().unwrap_or(u64::MAX);
        end.div_ceil(self.cycles_per_frame).saturating_sub(self.next_frame)
    }

    fn fetch(&mut self, frames: usize) {
        let cycle = (self.next_frame + frames as u64) * self.cycles_per_frame;
        if cycle > self.fetched_to_cycle {
            self.fetched_to_cycle = cycle;
            self.performance.writes_before(cycle, &mut self.writes);
        }
    }

    /// Renders the span up to each fetched write that is due, and then makes the write.
    fn play(&mut self, samples: &mut [i16]) {
        let channels = usize::from(self.channels());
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
