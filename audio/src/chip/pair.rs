//! Two chips on one card.

use crate::{Chip, Port};

/// How two outputs become one.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mix {
    /// For chips whose sum fits in 16 bits.
    Sum,
    /// For chips that each fill 16 bits.
    Average,
    /// Two mono chips as left and right.
    Panned,
}

pub(super) struct Pair<C> {
    chips: [C; 2],
    mix: Mix,
    outputs: [Vec<i16>; 2],
}

impl<C> Pair<C> {
    pub(super) fn new(chips: [C; 2], mix: Mix) -> Self {
        Self { chips, mix, outputs: Default::default() }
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
