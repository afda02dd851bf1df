//! What the mixer of logs must know of a card's registers.

use std::collections::VecDeque;
use std::fmt::Debug;

use crate::{Gain, Port, PortWrite};

/// A copy of a card's registers, numbered as its [`RegisterMap`] likes.
#[derive(Clone, Debug)]
pub(super) struct Registers {
    pub(super) values: Vec<u16>,
    /// For each chip, the register that its next data is for, once that is known.
    pub(super) selected: [Option<usize>; 2],
    /// A bit for each voice that has ever been keyed on, on a chip that has keys.
    pub(super) keyed: u16,
}

impl Registers {
    pub(super) fn new(values: Vec<u16>) -> Self {
        Self { values, selected: [None; 2], keyed: 0 }
    }
}

/// How a log's registers are changed on their way to the card.
#[derive(Clone, Copy, Debug)]
pub(super) struct Adjustment {
    pub(super) gain: Gain,
    /// The clock that the log was made for, and the card's.
    pub(super) clocks_hz: [u32; 2],
    /// Whether the log has ended, so that its notes must die away.
    pub(super) is_released: bool,
}

impl Adjustment {
    pub(super) const NONE: Self = Self { gain: Gain::FULL, clocks_hz: [1; 2], is_released: false };

    /// The gain of a chip whose notes have no release.
    pub(super) fn gain_or_silence(&self) -> Gain {
        if self.is_released { Gain::SILENT } else { self.gain }
    }

    /// The divider that gives the same pitch on the card's clock.
    pub(super) fn divider(&self, divider: u32) -> u32 {
        let [theirs, ours] = self.clocks_hz.map(u64::from);
        ((u64::from(divider) * ours + theirs / 2) / theirs) as u32
    }

    /// The multiplier that gives the same pitch on the card's clock.
    pub(super) fn multiplier(&self, multiplier: u32) -> u32 {
        let [theirs, ours] = self.clocks_hz;
        Self { clocks_hz: [ours, theirs], ..*self }.divider(multiplier)
    }
}

/// The real card: what it holds, and the writes that are on their way to it.
#[derive(Debug)]
pub(super) struct Card {
    pub(super) registers: Registers,
    pub(super) pending: VecDeque<PortWrite>,
    free_cycle: u64,
}

impl Card {
    pub(super) fn new(registers: Registers) -> Self {
        Self { registers, pending: VecDeque::new(), free_cycle: 0 }
    }

    /// Writes a byte at `cycle` or as soon after as the card is free, and keeps it busy for a time.
    pub(super) fn put(&mut self, port: Port, value: u8, cycle: u64, busy_cycles: u32) {
        let cycle = cycle.max(self.free_cycle);
        self.pending.push_back(PortWrite::new(cycle, port, value));
        self.free_cycle = cycle + u64::from(busy_cycles);
    }
}

/// The bits of a register that belong to each voice. A mask of 0 stands for none.
pub(super) type Fields = [(u16, usize); 6];

/// The fields of a register that belongs wholly to one voice.
pub(super) fn whole(voice: usize) -> Fields {
    let mut fields = Fields::default();
    fields[0] = (u16::MAX, voice);
    fields
}

/// The layout of one kind of card.
pub(super) trait RegisterMap: Debug + Sync {
    fn voices(&self) -> usize;

    fn at_power_on(&self) -> Registers;

    /// Every register that bears on the sound, in an order in which it is safe to write them all.
    fn registers(&self) -> &'static [u8];

    /// Takes a write, and tells which register it has set, if any.
    fn store(&self, registers: &mut Registers, write: PortWrite) -> Option<usize>;

    fn fields(&self, register: usize) -> Fields;

    /// Whether the adjusted values of other registers may depend on this one.
    fn bears_on_others(&self, register: usize) -> bool;

    /// What the card should hold for an owner with these `registers`, which has the voices that
    /// pass `is_ours`.
    fn adjusted(
        &self,
        registers: &Registers,
        register: usize,
        adjustment: &Adjustment,
        is_ours: &dyn Fn(usize) -> bool,
    ) -> u16;

    /// How loud a voice is set to be.
    fn gain_of(&self, registers: &Registers, voice: usize) -> Gain;

    /// Whether a voice is sounding, or is needed by one that is.
    fn is_in_use(&self, registers: &Registers, voice: usize) -> bool;

    /// Sets a register of the real card.
    fn write(&self, card: &mut Card, register: usize, value: u16, cycle: u64);
}

/// The gain of an attenuator that is turned down by so many steps, each of which multiplies by `step`.
pub(super) fn attenuated(step: Gain, steps: u16) -> Gain {
    (0..steps).fold(Gain::FULL, |gain, _| gain * step)
}
