//! Plays a log, going back to its loop as often as asked.

use super::Log;
use super::looping::Loop;
use crate::{Hardware, Performance, Port, PortWrite, Repeat, Trace, VolumeModifier};

/// A log being played, from [`Log::perform`](crate::Log::perform).
#[derive(Clone, Debug)]
pub struct LogPerformance {
    trace: Trace,
    looped: Option<Loop>,
    volume: VolumeModifier,
    spacing_cycles: u64,
    /// After the header's changes, and no more than once if there is no loop.
    passes: Repeat,
    pass: u64,
    next_write: usize,
    /// The writes at the end of one pass may hold up those at the start of the next until then.
    free_cycle: u64,
}

impl LogPerformance {
    pub(super) fn new(log: &Log, repeat: Repeat) -> Self {
        Self {
            trace: log.trace.clone(),
            looped: log.looped.clone(),
            volume: log.volume,
            spacing_cycles: log.spacing_cycles,
            passes: match &log.looped {
                Some(looped) => looped.count.passes(repeat),
                None if repeat == Repeat::Times(0) => repeat,
                None => Repeat::ONCE,
            },
            pass: 0,
            next_write: 0,
            free_cycle: 0,
        }
    }

    fn has_pass(&self) -> bool {
        match self.passes {
            Repeat::Times(times) => self.pass < times.into(),
            Repeat::Forever => true,
        }
    }

    fn delay_cycles(&self, pass: u64) -> u64 {
        self.looped.as_ref().map_or(0, |looped| looped.length_cycles().saturating_mul(pass))
    }
}

impl Performance for LogPerformance {
    fn hardware(&self) -> Hardware {
        self.trace.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        while self.has_pass() {
            let delay = self.delay_cycles(self.pass);
            for &write in &self.trace.writes()[self.next_write..] {
                let due = write.cycle.saturating_add(delay).max(self.free_cycle);
                if due >= cycle {
                    return;
                }
                writes.push(PortWrite { cycle: due, ..write });
                let is_spaced = Port::ADLIB_DATA.contains(&write.port);
                self.free_cycle = due + if is_spaced { self.spacing_cycles } else { 0 };
                self.next_write += 1;
            }
            let has_writes = |looped: &&Loop| looped.first_write < self.trace.writes().len();
            let Some(looped) = self.looped.as_ref().filter(has_writes) else { return };
            self.next_write = looped.first_write;
            self.pass += 1;
        }
    }

    fn end_cycle(&self) -> Option<u64> {
        match self.passes {
            Repeat::Times(0) => Some(0),
            Repeat::Times(times) => {
                Some(self.trace.end_cycle()?.saturating_add(self.delay_cycles((times - 1).into())))
            }
            Repeat::Forever => None,
        }
    }

    fn volume(&self) -> VolumeModifier {
        self.volume
    }
}
