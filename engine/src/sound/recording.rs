//! A stretch of a game's sound, kept so that any device can perform it.

use std::collections::VecDeque;
use std::time::Duration;

use rheum_audio::{Device, Hardware, Performance, PortWrite};

use super::{GameDriver, SoundEvent, SoundSetup, SoundTracker};
use crate::game::duration_of;
use crate::world::World;

/// The sound events of a stretch of play, from which any device can perform it.
#[derive(Default)]
pub struct SoundRecording {
    tracker: SoundTracker,
    /// The events, each with its tick.
    events: Vec<(u64, SoundEvent)>,
    ticks: u64,
}

impl SoundRecording {
    /// Adds one tick, with what is sounding in `world`.
    pub fn add_tick(&mut self, world: &World) {
        self.events.extend(self.tracker.follow(world).into_iter().map(|event| (self.ticks, event)));
        self.ticks += 1;
    }

    /// Stops everything, for another world is to follow.
    pub fn cut(&mut self) {
        let stops = std::mem::take(&mut self.tracker).stop_all();
        self.events.extend(stops.map(|event| (self.ticks, event)));
    }

    /// The length of the recording.
    pub fn duration(&self) -> Duration {
        duration_of(self.ticks)
    }

    /// The port writes with which a device would play the recording.
    pub fn perform(&self, device: &Device, setup: &SoundSetup) -> Box<dyn Performance> {
        let driver = GameDriver::new(device, setup);
        let cycle_at = |tick| driver.driver.hardware().cycle_at(duration_of(tick));
        let events =
            self.events.iter().map(|(tick, event)| (cycle_at(*tick), event.clone())).collect();
        Box::new(RecordedPerformance { end_cycle: cycle_at(self.ticks), driver, events })
    }
}

struct RecordedPerformance {
    driver: GameDriver,
    /// The events to come, each with its clock cycle.
    events: VecDeque<(u64, SoundEvent)>,
    end_cycle: u64,
}

impl Performance for RecordedPerformance {
    fn hardware(&self) -> Hardware {
        self.driver.driver.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        let cycle = cycle.min(self.end_cycle);
        while let Some((due, event)) = self.events.front().filter(|(due, _)| *due < cycle) {
            self.driver.driver.writes_before(*due, writes);
            self.driver.take(event);
            self.events.pop_front();
        }
        self.driver.driver.writes_before(cycle, writes);
    }

    fn end_cycle(&self) -> Option<u64> {
        Some(self.end_cycle)
    }
}
