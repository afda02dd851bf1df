//! Plays a log, going back to its loop as often as asked.

use std::time::Duration;

use super::timeline::Mark;
use crate::{Hardware, Performance, PortWrite, Repeat, Trace};

/// A loop with next to no length must not repeat without end within one call.
const SHORTEST_LOOP: Duration = Duration::from_millis(10);

/// A log being played, from [`Log::perform`](crate::Log::perform).
#[derive(Clone, Debug)]
pub struct LogPerformance {
    trace: Trace,
    loop_start: Mark,
    loop_cycles: u64,
    repeat: Repeat,
    pass: u64,
    next_write: usize,
}

impl LogPerformance {
    pub(super) fn new(trace: Trace, loop_start: Mark, repeat: Repeat) -> Self {
        let looped = trace.end_cycle().unwrap_or_default() - loop_start.time;
        let loop_cycles = looped.max(trace.hardware().cycle_at(SHORTEST_LOOP));
        Self { trace, loop_start, loop_cycles, repeat, pass: 0, next_write: 0 }
    }

    fn has_pass(&self) -> bool {
        match self.repeat {
            Repeat::Times(times) => self.pass < times.into(),
            Repeat::Forever => true,
        }
    }
}

impl Performance for LogPerformance {
    fn hardware(&self) -> Hardware {
        self.trace.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        while self.has_pass() {
            let (unplayed, delay) =
                (&self.trace.writes()[self.next_write..], self.pass * self.loop_cycles);
            let due = unplayed.partition_point(|write| write.cycle + delay < cycle);
            writes.extend(
                unplayed[..due].iter().map(|&it| PortWrite { cycle: it.cycle + delay, ..it }),
            );
            self.next_write += due;
            if due < unplayed.len() || self.loop_start.time + self.loop_cycles + delay >= cycle {
                return;
            }
            self.pass += 1;
            self.next_write = self.loop_start.writes_before;
        }
    }

    fn end_cycle(&self) -> Option<u64> {
        match self.repeat {
            Repeat::Times(0) => Some(0),
            Repeat::Times(times) => {
                let later_passes = self.loop_cycles.saturating_mul((times - 1).into());
                Some(self.trace.end_cycle()?.saturating_add(later_passes))
            }
            Repeat::Forever => None,
        }
    }
}
