//! The part of a log that repeats.

use std::ops::Range;
use std::time::Duration;

use crate::{Hardware, Repeat};

/// A loop with next to no length is stretched to this, so that it cannot swamp its player.
const SHORTEST_LOOP: Duration = Duration::from_millis(10);

/// A loop that is not empty. It runs to the log's last write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Loop {
    pub(super) first_write: usize,
    pub(super) cycles: Range<u64>,
    pub(super) count: LoopCount,
}

impl Loop {
    /// `None` if no time passes in it. Its writes hold the bus for `busy_cycles` in all.
    pub(super) fn new(
        hardware: Hardware,
        first_write: usize,
        Range { start, end }: Range<u64>,
        busy_cycles: u64,
    ) -> Option<Self> {
        let shortest = hardware.cycle_at(SHORTEST_LOOP).max(busy_cycles);
        let cycles = start..end.max(start.saturating_add(shortest));
        (start < end).then_some(Self { first_write, cycles, count: LoopCount::default() })
    }

    pub(super) fn length_cycles(&self) -> u64 {
        self.cycles.end - self.cycles.start
    }
}

/// How a VGM header changes the number of passes, so that short loops and long ones last alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct LoopCount {
    /// Taken from the passes.
    pub(super) base: i8,
    /// Multiplies them first, in 16ths. 0 stands for 16.
    pub(super) modifier: u8,
}

impl LoopCount {
    /// The passes to make of those asked for. A log that is asked for once is not looped at all.
    pub(super) fn passes(self, asked: Repeat) -> Repeat {
        let Repeat::Times(times @ 2..) = asked else { return asked };
        let sixteenths = if self.modifier == 0 { 16 } else { i64::from(self.modifier) };
        let passes = (i64::from(times) * sixteenths + 8) / 16 - i64::from(self.base);
        Repeat::Times(passes.clamp(1, u32::MAX.into()) as u32)
    }
}
