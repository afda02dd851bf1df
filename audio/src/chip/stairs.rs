//! A chip's output as a list of the levels that it holds. A square wave holds each for thousands of
//! samples, so the output stage takes this list and never sees the samples.

use std::ops::Range;

use crate::{Chip, Port};

/// A level that is held until the next stair begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stair {
    /// The number of its first native frame.
    pub(crate) start: u32,
    /// Left and right. A mono chip has the same on both.
    pub(crate) levels: [i16; 2],
}

/// A chip that can give its output as stairs.
pub(crate) trait StairChip: Chip {
    /// Advances as [`render`](Chip::render) would for these frames, and appends their stairs. The
    /// first stair starts with the first frame, and two in a row may have the same levels.
    fn run(&mut self, frames: Range<u32>, stairs: &mut Vec<Stair>);
}

/// Makes stairs from the samples of a chip that cannot say when its output will change.
pub(crate) struct Sampled {
    chip: Box<dyn Chip>,
    channels: usize,
    samples: Vec<i16>,
}

impl Sampled {
    pub(crate) fn new(chip: Box<dyn Chip>, channels: u16) -> Self {
        Self { chip, channels: channels.into(), samples: Vec::new() }
    }
}

impl Chip for Sampled {
    fn write(&mut self, port: Port, value: u8) {
        self.chip.write(port, value);
    }

    fn read(&self, port: Port) -> Option<u8> {
        self.chip.read(port)
    }

    fn render(&mut self, samples: &mut [i16]) {
        self.chip.render(samples);
    }
}

impl StairChip for Sampled {
    fn run(&mut self, frames: Range<u32>, stairs: &mut Vec<Stair>) {
        self.samples.resize(frames.len() * self.channels, 0);
        self.chip.render(&mut self.samples);
        if self.channels == 1 {
            let stair = |(start, &level)| Stair { start, levels: [level; 2] };
            stairs.extend(frames.zip(&self.samples).map(stair));
        } else {
            let stair = |(start, &levels)| Stair { start, levels };
            stairs.extend(frames.zip(self.samples.as_chunks().0).map(stair));
        }
    }
}
