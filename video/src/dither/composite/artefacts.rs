//! What a composite monitor makes of the bits of a CGA's memory.
//!
//! One bit leaves the card on each tick of its clock, whether a dot has one bit or two. So a line
//! is 640 bits in either mode, and four of them span one cycle of the colour carrier.

use std::array::from_fn;

use crate::card::CgaMode;
use crate::monitor::composite::{Decoder, REACH};
use crate::{CardRevision, CgaColours, Rgb, Rgbi};

/// A CGA's dot colours, and the monitor that they go to.
pub(crate) struct Artefacts {
    decoder: Decoder,
    /// The RGBI number of each of the two or four dot values.
    numbers: Vec<u8>,
}

impl Artefacts {
    /// `None` unless there are two or four `dot_colours`, all of them RGBI.
    pub(crate) fn new(card: CardRevision, dot_colours: &[Rgb]) -> Option<Self> {
        let numbers = dot_colours.iter().map(|&colour| Some(Rgbi::recognise(colour)?.bits()));
        let numbers = numbers.collect::<Option<Vec<_>>>().filter(|it| matches!(it.len(), 2 | 4))?;
        let is_burst_off = CgaColours::showing(dot_colours)
            .is_some_and(|colours| colours.registers().0.contains(CgaMode::BURST_OFF));
        Some(Self { decoder: Decoder::new(card, !is_burst_off), numbers })
    }

    pub(crate) fn bits_per_dot(&self) -> usize {
        self.numbers.len() / 2
    }

    /// The colour inside an area filled with each pattern of four bits.
    pub(crate) fn colours(&self) -> Vec<Rgb> {
        let flat = |pattern: usize| self.decode(0, |at| pattern >> (3 - at.rem_euclid(4)) & 1 == 1);
        (0..16).map(flat).collect()
    }

    /// The colour of a tick at `phase`, given which bits are set at each offset from it.
    pub(super) fn decode(&self, phase: usize, is_set: impl Fn(isize) -> bool) -> Rgb {
        let bits = self.bits_per_dot() as isize;
        let number = |at: usize| {
            let offset = at as isize - REACH.0 as isize;
            let first = offset - ((phase as isize + offset) & (bits - 1));
            self.numbers
                [(first..first + bits).fold(0, |value, at| value << 1 | usize::from(is_set(at)))]
        };
        self.decoder.decode_dot(&from_fn::<_, { REACH.0 + 1 + REACH.1 }, _>(number), phase)
    }

    /// The colour of each tick of a line of dots.
    pub(super) fn decode_line(&self, dots: &[u8]) -> Vec<Rgb> {
        let line: Vec<u8> = dots.iter().map(|&dot| self.numbers[usize::from(dot)]).collect();
        let mut shown = Vec::new();
        let ticks = Decoder::ticks_of(&line, self.bits_per_dot(), self.numbers[0]);
        self.decoder.decode_line(&ticks, &mut shown);
        shown
    }

    pub(super) fn dots_of(&self, bits: &[u8]) -> Vec<u8> {
        let dot = |bits: &[u8]| {
            (0..self.bits_per_dot()).fold(0, |value, at| value << 1 | bits.get(at).unwrap_or(&0))
        };
        bits.chunks(self.bits_per_dot()).map(dot).collect()
    }

    /// The dots that decode to exactly `colours`, which have `width` to a line, if any do.
    pub(crate) fn undo(&self, colours: &[Rgb], width: usize) -> Option<Vec<u8>> {
        let (mut dots, mut latest) = (Vec::new(), (&[][..], Vec::new()));
        for line in colours.chunks(width) {
            if line != latest.0 {
                latest = (line, self.dots_of(&self.undo_line(line)?));
            }
            dots.extend(&latest.1);
        }
        Some(dots)
    }

    /// Goes along the line with every run of bits that has given the right colours so far.
    fn undo_line(&self, line: &[Rgb]) -> Option<Vec<u8>> {
        // A dot of two bits can reach one further than a tick does.
        const AHEAD: usize = REACH.1 + 1;
        const WINDOW: u16 = (1 << (REACH.0 + 2 + AHEAD)) - 1;
        // For each bit: the windows that can end in it, each with its place in the list before.
        let mut steps: Vec<Vec<(u16, usize)>> = vec![vec![(0, 0)]];
        for newest in 0..line.len() + AHEAD {
            let is_right = |&(window, _): &(u16, usize)| {
                newest.checked_sub(AHEAD).is_none_or(|x| {
                    self.decode(x % 4, |offset| window >> (AHEAD as isize - offset) & 1 == 1)
                        == line[x]
                })
            };
            let longer = |(place, &(window, _)): (usize, &(u16, usize))| {
                (0..=u16::from(newest < line.len()))
                    .map(move |bit| ((window << 1 | bit) & WINDOW, place))
            };
            let mut windows: Vec<_> =
                steps[newest].iter().enumerate().flat_map(longer).filter(is_right).collect();
            windows.sort_unstable();
            windows.dedup_by_key(|&mut (window, _)| window);
            steps.push(Some(windows).filter(|it| !it.is_empty())?);
        }
        let (mut bits, mut place) = (vec![0; line.len() + AHEAD], 0);
        for (bit, windows) in bits.iter_mut().zip(&steps[1..]).rev() {
            (*bit, place) = (windows[place].0 as u8 & 1, windows[place].1);
        }
        bits.truncate(line.len());
        Some(bits)
    }
}
