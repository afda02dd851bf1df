//! Rendering for chips whose output stands still between the edges of square waves.

use std::ops::Range;

use super::Stair;

/// A chip that can say when its output will next change, and jump there.
pub(super) trait Stepped<const CHANNELS: usize> {
    /// Runs for one sample, or for any number up to [`steady_samples`](Self::steady_samples).
    fn advance(&mut self, samples: u32);

    /// The present output.
    fn output(&self) -> [i16; CHANNELS];

    /// How many further samples are sure to leave the output as it is.
    fn steady_samples(&self) -> u32;

    /// Runs for as many of `frames` as have one output. Gives that output, and their number.
    fn run_to_edge(&mut self, frames: usize) -> ([i16; CHANNELS], usize) {
        self.advance(1);
        let (output, repeats) = (self.output(), (self.steady_samples() as usize).min(frames - 1));
        if repeats > 0 {
            self.advance(repeats as u32);
        }
        (output, 1 + repeats)
    }

    /// Fills `samples` a stair at a time.
    fn render_edge_to_edge(&mut self, samples: &mut [i16]) {
        let (mut frames, _) = samples.as_chunks_mut::<CHANNELS>();
        while !frames.is_empty() {
            let (output, length) = self.run_to_edge(frames.len());
            let run;
            (run, frames) = frames.split_at_mut(length);
            run.fill(output);
        }
    }

    /// Appends the stairs of `frames`, at a cost that follows the number of edges.
    fn run_edge_to_edge(&mut self, mut frames: Range<u32>, stairs: &mut Vec<Stair>) {
        while !frames.is_empty() {
            let (output, length) = self.run_to_edge(frames.len());
            stairs.push(Stair { start: frames.start, levels: [output[0], output[CHANNELS - 1]] });
            frames.start += length as u32;
        }
    }
}
