//! The I/O bus, which carries one write at a time.

use std::collections::VecDeque;

use crate::arrange::Micros;
use crate::{Hardware, Port, PortWrite};

const MICROS_PER_SECOND: u128 = 1_000_000;
/// About what an 8088 at 4.77 MHz takes to load a byte and write it to a port.
const WRITE_MICROS: Micros = 4;

/// Where a [`Synth`](crate::Synth) makes its writes. Each is timed to follow the last.
#[derive(Debug)]
pub struct Bus<'a> {
    hardware: Hardware,
    now: Micros,
    free_cycle: u64,
    writes: &'a mut VecDeque<PortWrite>,
}

impl<'a> Bus<'a> {
    pub(super) fn new(
        hardware: Hardware,
        now: Micros,
        free_cycle: u64,
        writes: &'a mut VecDeque<PortWrite>,
    ) -> Self {
        Self { hardware, now, free_cycle: free_cycle.max(cycle_at(hardware, now)), writes }
    }

    /// Writes a byte as soon as the bus is free, and holds the bus for 4 microseconds.
    pub fn write(&mut self, port: Port, value: u8) {
        self.writes.push_back(PortWrite::new(self.free_cycle, port, value));
        self.free_cycle += cycle_at(self.hardware, WRITE_MICROS) + 1;
    }

    /// Holds the bus for longer, for a chip that is slow to take a write.
    pub fn wait_cycles(&mut self, cycles: u32) {
        self.free_cycle += u64::from(cycles);
    }

    /// The time of this step, since the driver began.
    pub fn now_micros(&self) -> u64 {
        self.now as u64
    }

    /// The chip's master clock.
    pub fn clock_hz(&self) -> u32 {
        self.hardware.clock_hz()
    }

    /// Takes the writes that `write` makes off the bus again. Their time stays spent.
    pub(crate) fn intercept(&mut self, write: impl FnOnce(&mut Self)) -> VecDeque<PortWrite> {
        let first = self.writes.len();
        write(self);
        self.writes.split_off(first)
    }

    /// Puts writes on the bus in place of those that were intercepted.
    pub(crate) fn pass_on(&mut self, writes: Vec<PortWrite>) {
        self.writes.extend(writes);
    }

    pub(crate) fn free_cycle(&self) -> u64 {
        self.free_cycle
    }
}

/// The cycle in which a moment falls.
pub(super) fn cycle_at(hardware: Hardware, time: Micros) -> u64 {
    (time as u128 * u128::from(hardware.clock_hz()) / MICROS_PER_SECOND) as u64
}

/// The first moment that falls in `cycle` or after it.
pub(super) fn micros_at(hardware: Hardware, cycle: u64) -> Micros {
    let micros = (u128::from(cycle) * MICROS_PER_SECOND).div_ceil(hardware.clock_hz().into());
    micros.min(Micros::MAX as u128 / 2) as Micros
}
