//! Rendering for chips whose output stands still between the edges of square waves.

/// A chip that can say when its output will next change, and jump there.
pub(super) trait Stepped<const CHANNELS: usize> {
    /// Runs for one sample, or for any number up to [`steady_samples`](Self::steady_samples).
    fn advance(&mut self, samples: u32);

    /// The present output.
    fn output(&self) -> [i16; CHANNELS];

    /// How many further samples are sure to leave the output as it is.
    fn steady_samples(&self) -> u32;

    /// Fills `samples`, at a cost that follows the number of edges.
    fn render_edge_to_edge(&mut self, samples: &mut [i16]) {
        let (mut frames, _) = samples.as_chunks_mut::<CHANNELS>();
        while !frames.is_empty() {
            self.advance(1);
            let repeats = (self.steady_samples() as usize).min(frames.len() - 1);
            let run;
            (run, frames) = frames.split_at_mut(1 + repeats);
            run.fill(self.output());
            if repeats > 0 {
                self.advance(repeats as u32);
            }
        }
    }
}
