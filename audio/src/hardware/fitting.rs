//! Builds the chips that some hardware has.

use crate::chip::{Dac, Mix, Pair, Saa1099, Sampled, Sn76489, Speaker, StairChip, WithDac, Ym3812};
use crate::{Chip, Chips, Hardware, SoundCard};

impl Hardware {
    /// Builds the hardware, just reset. Two chips answer as one, and so do a card and a DAC.
    pub fn new_chip(self) -> Box<dyn Chip> {
        if let Some(card) = self.card_alone().filter(|_| self.has_dac()) {
            return Box::new(WithDac::new(card.new_chip(), card.channels()));
        }
        self.new_card(self.cycles_per_sample())
    }

    /// Builds a card with samples so short that every edge falls between two of them, and
    /// says how many cycles they last. Only the SAA1099 has edges within its native samples, where
    /// rounding them would put aliases as little as 30 dB below a high note.
    pub(crate) fn new_finest_chip(self) -> (Box<dyn StairChip>, u32) {
        let cycles_per_sample = match self.card() {
            SoundCard::Cms => Saa1099::CYCLES_PER_TICK,
            _ => self.cycles_per_sample(),
        };
        (self.new_card(cycles_per_sample), cycles_per_sample)
    }

    fn new_card(self, cycles_per_sample: u32) -> Box<dyn StairChip> {
        let chips = self.chips();
        match self.card() {
            SoundCard::Speaker => Box::new(Speaker::default()),
            SoundCard::Cms => {
                fit(chips, Mix::Sum, |socket| Saa1099::new(socket, cycles_per_sample))
            }
            SoundCard::AdLib => {
                fit(chips, Mix::Average, |socket| Sampled::new(Box::new(Ym3812::new(socket)), 1))
            }
            SoundCard::Tandy(psg) => fit(chips, Mix::Average, |socket| Sn76489::new(socket, psg)),
            SoundCard::Dac => Box::new(Dac::default()),
            SoundCard::Custom(card) => Box::new(Sampled::new((card.new_chip)(), card.channels)),
        }
    }
}

fn fit<C: StairChip + 'static>(
    chips: Chips,
    mix: Mix,
    new: impl Fn(usize) -> C,
) -> Box<dyn StairChip> {
    match chips {
        Chips::One => Box::new(new(0)),
        Chips::Two => Box::new(Pair::new([0, 1].map(new), mix)),
        Chips::TwoPanned => Box::new(Pair::new([0, 1].map(new), Mix::Panned)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Port;

    #[test]
    fn every_cards_stairs_equal_its_samples() {
        let stock =
            [Hardware::SPEAKER, Hardware::CMS, Hardware::ADLIB, Hardware::TANDY, Hardware::DAC];
        let fittings = [Chips::One, Chips::Two, Chips::TwoPanned];
        let all = stock.iter().flat_map(|card| fittings.map(|chips| card.with_chips(chips)));
        let mut random = fastrand::Rng::with_seed(5);
        for hardware in all.flatten() {
            let ports: Vec<_> = (0..0x400).map(Port).filter(|&it| hardware.has_port(it)).collect();
            let [mut by_stairs, mut by_samples] = [0; 2].map(|_| hardware.new_finest_chip().0);
            let (channels, mut changes) = (usize::from(hardware.channels()), 0);
            for _ in 0..1500 {
                for _ in 0..8 {
                    let (port, value) = (ports[random.usize(..ports.len())], random.u8(..));
                    by_stairs.write(port, value);
                    by_samples.write(port, value);
                }
                let (start, frames) = (random.u32(..9), random.u32(1..600));
                let (mut stairs, mut samples) = (Vec::new(), vec![0; frames as usize * channels]);
                by_stairs.run(start..start + frames, &mut stairs);
                by_samples.render(&mut samples);
                for (frame, sides) in (start..).zip(samples.chunks(channels)) {
                    let stair = stairs[stairs.partition_point(|it| it.start <= frame) - 1];
                    assert_eq!(stair.levels, [sides[0], sides[channels - 1]], "{hardware:?}");
                }
                changes += stairs.windows(2).filter(|it| it[0].levels != it[1].levels).count();
            }
            assert!(changes > 50 || hardware == Hardware::DAC, "{hardware:?}: {changes}");
        }
    }
}
