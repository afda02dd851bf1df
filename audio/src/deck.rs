//! Makes each timed write to a chip just before the sample that it is due for.

use std::ops::Range;

use crate::{Chip, PortWrite};

/// A chip, and the writes that are on their way to it.
pub(crate) struct Deck<C: ?Sized> {
    chip: Box<C>,
    pub(crate) cycles_per_frame: u64,
    /// Fetched, and not yet due.
    pub(crate) writes: Vec<PortWrite>,
    pub(crate) next_frame: u64,
}

impl<C: Chip + ?Sized> Deck<C> {
    pub(crate) fn new(chip: Box<C>, cycles_per_frame: u32) -> Self {
        Self { chip, cycles_per_frame: cycles_per_frame.into(), writes: Vec::new(), next_frame: 0 }
    }

    /// Plays the next `frames`. `run` must advance the chip through each span between the writes.
    pub(crate) fn play(&mut self, frames: u32, mut run: impl FnMut(&mut C, Range<u32>)) {
        let (mut reached, mut made) = (0, 0);
        for write in &self.writes {
            let frame = write.cycle.div_ceil(self.cycles_per_frame).saturating_sub(self.next_frame);
            if frame >= frames.into() {
                break;
            }
            if frame as u32 > reached {
                run(&mut self.chip, reached..frame as u32);
                reached = frame as u32;
            }
            self.chip.write(write.port, write.value);
            made += 1;
        }
        run(&mut self.chip, reached..frames);
        self.writes.drain(..made);
        self.next_frame += u64::from(frames);
    }
}
