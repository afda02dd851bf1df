//! The sound chips, at the level of their ports.

mod dac;
mod pair;
mod saa1099;
mod sn76489;
mod speaker;
mod stepped;
mod ym3812;

pub(crate) use self::dac::Dac;
use self::dac::WithDac;
use self::pair::{Mix, Pair};
use self::saa1099::Saa1099;
use self::sn76489::Sn76489;
use self::speaker::Speaker;
use self::ym3812::Ym3812;
use crate::{Chips, Hardware, Port, SoundCard};

/// Sound hardware as a program sees it: bytes go in at ports and samples come out.
///
/// A chip keeps no wall time. It advances only by rendering, one native sample at a time, and a
/// write takes effect from the next sample rendered.
pub trait Chip: Send {
    /// Writes a byte to a port. A port that is not the chip's is ignored.
    fn write(&mut self, port: Port, value: u8);

    /// Reads a port, or gives `None` where the chip does not answer.
    fn read(&self, _port: Port) -> Option<u8> {
        None
    }

    /// Advances until `samples` is filled with unfiltered output, left before right if stereo.
    ///
    /// How a stretch of time is cut into calls makes no difference to the samples.
    fn render(&mut self, samples: &mut [i16]);
}

impl Hardware {
    /// Builds the hardware, just reset. Two chips answer as one, and so do a card and a DAC.
    pub fn new_chip(self) -> Box<dyn Chip> {
        if let Some(card) = self.card_alone().filter(|_| self.has_dac()) {
            return Box::new(WithDac::new(card.new_chip(), card.channels()));
        }
        let chips = self.chips();
        match self.card() {
            SoundCard::Speaker => Box::new(Speaker::default()),
            SoundCard::Cms => self.new_cms(self.cycles_per_sample()),
            SoundCard::AdLib => fit(chips, Mix::Average, Ym3812::new),
            SoundCard::Tandy(psg) => fit(chips, Mix::Average, |socket| Sn76489::new(socket, psg)),
            SoundCard::Dac => Box::new(Dac::default()),
            SoundCard::Custom(card) => (card.new_chip)(),
        }
    }

    /// Builds a card with samples so short that every edge falls between two of them, and
    /// says how many cycles they last. Only the SAA1099 has edges within its native samples, where
    /// rounding them would put aliases as little as 30 dB below a high note.
    pub(crate) fn new_finest_chip(self) -> (Box<dyn Chip>, u32) {
        match self.card() {
            SoundCard::Cms => (self.new_cms(Saa1099::CYCLES_PER_TICK), Saa1099::CYCLES_PER_TICK),
            _ => (self.new_chip(), self.cycles_per_sample()),
        }
    }

    fn new_cms(self, cycles_per_sample: u32) -> Box<dyn Chip> {
        fit(self.chips(), Mix::Sum, |socket| Saa1099::new(socket, cycles_per_sample))
    }
}

fn fit<C: Chip + 'static>(chips: Chips, mix: Mix, new: impl Fn(usize) -> C) -> Box<dyn Chip> {
    match chips {
        Chips::One => Box::new(new(0)),
        Chips::Two => Box::new(Pair::new([0, 1].map(new), mix)),
        Chips::TwoPanned => Box::new(Pair::new([0, 1].map(new), Mix::Panned)),
    }
}

/// Whether bit `index` of a register is set.
pub(crate) fn bit(value: u8, index: u8) -> bool {
    value >> index & 1 == 1
}
