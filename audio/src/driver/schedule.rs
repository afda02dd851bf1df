//! Shares the bus between a sample's frames, which must be on time, and the music, which can wait.

use std::collections::VecDeque;

use super::{Bus, bus};
use crate::arrange::Micros;
use crate::{Hardware, PortWrite};

/// A write that has found no room after so many frames goes all the same, and delays the next.
const MAX_FRAMES_WAITED: u32 = 32;

#[derive(Debug)]
pub(super) struct Schedule {
    hardware: Hardware,
    /// Writes that have been made but not yet asked for.
    pending: VecDeque<PortWrite>,
    free_cycle: u64,
    /// The music's writes that wait for gaps between frames, timed as if there were no frames.
    waiting: VecDeque<PortWrite>,
    /// When the bus would be free after those.
    waiting_end_cycle: u64,
    frames_waited: u32,
}

impl Schedule {
    pub(super) fn new(hardware: Hardware) -> Self {
        Self {
            hardware,
            pending: VecDeque::new(),
            free_cycle: 0,
            waiting: VecDeque::new(),
            waiting_end_cycle: 0,
            frames_waited: 0,
        }
    }

    pub(super) fn free_cycle(&self) -> u64 {
        self.free_cycle
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    pub(super) fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Makes writes from `now` on, as soon as the bus is free.
    pub(super) fn write(&mut self, now: Micros, write: impl FnOnce(&mut Bus<'_>)) {
        let mut bus = Bus::new(self.hardware, now, self.free_cycle, &mut self.pending);
        write(&mut bus);
        self.free_cycle = bus.free_cycle();
    }

    /// Makes writes that are to go between the frames to come.
    pub(super) fn write_between_frames(&mut self, now: Micros, write: impl FnOnce(&mut Bus<'_>)) {
        let mut bus = Bus::new(self.hardware, now, self.waiting_end_cycle, &mut self.waiting);
        write(&mut bus);
        self.waiting_end_cycle = bus.free_cycle();
    }

    /// Makes the writes of a frame that is due at `cycle`.
    pub(super) fn write_frame(&mut self, cycle: u64, write: impl FnOnce(&mut Bus<'_>)) {
        self.free_cycle = self.free_cycle.max(cycle);
        // The last moment that is sure not to fall after that cycle.
        self.write((bus::micros_at(self.hardware, cycle) - 1).max(0), write);
    }

    /// Makes as many of the waiting writes as are over by `next_frame_cycle`.
    pub(super) fn fill_gap(
        &mut self,
        next_frame_cycle: u64,
        is_first_of_two: impl Fn(PortWrite) -> bool,
    ) {
        while let Some(&first) = self.waiting.front() {
            let count = if is_first_of_two(first) { self.waiting.len().min(2) } else { 1 };
            let end = self.waiting.get(count).map_or(self.waiting_end_cycle, |next| next.cycle);
            let (start, cycles) = (self.free_cycle, end - first.cycle);
            if start + cycles > next_frame_cycle && self.frames_waited < MAX_FRAMES_WAITED {
                self.frames_waited += 1;
                return;
            }
            let moved = |it: PortWrite| PortWrite { cycle: start + (it.cycle - first.cycle), ..it };
            self.pending.extend(self.waiting.drain(..count).map(moved));
            (self.free_cycle, self.frames_waited) = (start + cycles, 0);
        }
    }

    /// Gives up the writes that come before `cycle`.
    pub(super) fn take_before(&mut self, cycle: u64) -> impl Iterator<Item = PortWrite> {
        let count = self.pending.partition_point(|write| write.cycle < cycle);
        self.pending.drain(..count)
    }
}
