//! Two chips on one card.

use std::ops::Range;

use super::{Stair, StairChip};
use crate::{Chip, Port};

/// How two outputs become one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mix {
    /// For chips whose sum fits in 16 bits.
    Sum,
    /// For chips that each fill 16 bits.
    Average,
    /// Two mono chips as left and right.
    Panned,
}

pub(crate) struct Pair<C> {
    chips: [C; 2],
    mix: Mix,
    outputs: [Vec<i16>; 2],
    stairs: [Vec<Stair>; 2],
}

impl<C> Pair<C> {
    pub(crate) fn new(chips: [C; 2], mix: Mix) -> Self {
        Self { chips, mix, outputs: Default::default(), stairs: Default::default() }
    }
}

impl<C: Chip> Chip for Pair<C> {
    fn write(&mut self, port: Port, value: u8) {
        self.chips.iter_mut().for_each(|chip| chip.write(port, value));
    }

    fn read(&self, port: Port) -> Option<u8> {
        self.chips.iter().find_map(|chip| chip.read(port))
    }

    fn render(&mut self, samples: &mut [i16]) {
        let length =
            if matches!(self.mix, Mix::Panned) { samples.len() / 2 } else { samples.len() };
        for (chip, output) in self.chips.iter_mut().zip(&mut self.outputs) {
            output.resize(length, 0);
            chip.render(output);
        }
        let both = self.outputs[0].iter().zip(&self.outputs[1]);
        match self.mix {
            Mix::Sum => samples.iter_mut().zip(both).for_each(|(mixed, (a, b))| *mixed = a + b),
            Mix::Average => {
                samples.iter_mut().zip(both).for_each(|(mixed, (&a, &b))| *mixed = a.midpoint(b));
            }
            Mix::Panned => {
                let (frames, _) = samples.as_chunks_mut();
                frames.iter_mut().zip(both).for_each(|(frame, (&a, &b))| *frame = [a, b]);
            }
        }
    }
}

impl<C: StairChip> StairChip for Pair<C> {
    fn run(&mut self, frames: Range<u32>, stairs: &mut Vec<Stair>) {
        for (chip, own) in self.chips.iter_mut().zip(&mut self.stairs) {
            own.clear();
            chip.run(frames.clone(), own);
            // The last stair ends where this one starts.
            own.push(Stair { start: frames.end, levels: [0; 2] });
        }
        let (mut start, [mut first, mut second]) = (frames.start, [0; 2]);
        while start < frames.end {
            let (a, b) = (self.stairs[0][first].levels, self.stairs[1][second].levels);
            let levels = match self.mix {
                Mix::Sum => [a[0] + b[0], a[1] + b[1]],
                Mix::Average => [a[0].midpoint(b[0]), a[1].midpoint(b[1])],
                Mix::Panned => [a[0], b[0]],
            };
            stairs.push(Stair { start, levels });
            let ends = [self.stairs[0][first + 1].start, self.stairs[1][second + 1].start];
            start = ends[0].min(ends[1]);
            first += usize::from(ends[0] == start);
            second += usize::from(ends[1] == start);
        }
    }
}
