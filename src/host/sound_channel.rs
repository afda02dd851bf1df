//! Carries a game's sound events to the sound thread as they happen.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use rheum_audio::{Hardware, Performance, PortWrite};

use rheum_engine::sound::{GameDriver, SoundEvent, SoundTracker};
use rheum_engine::world::World;

/// Long enough for a driver to take its first step, and shorter than a player's first batch.
const FIRST_MOMENT: Duration = Duration::from_micros(100);

/// The end of the channel that the window holds.
pub(super) struct SoundSender {
    tracker: SoundTracker,
    events: Sender<SoundEvent>,
}

/// The end of the channel that the sound thread plays. It passes each event to its driver.
pub(super) struct SoundReceiver {
    driver: GameDriver,
    events: Receiver<SoundEvent>,
    /// The writes of the first moment, until they are asked for.
    first_writes: Vec<PortWrite>,
}

/// A channel to a driver that has joined each of the world's sounds. Finding its place in a long tune
/// takes time, which the sound thread does not have.
pub(super) fn channel(mut driver: GameDriver, world: &World) -> (SoundSender, SoundReceiver) {
    let ((sender, events), mut tracker) = (mpsc::channel(), SoundTracker::default());
    tracker.follow(world).iter().for_each(|event| driver.take(event));
    let mut first_writes = Vec::new();
    driver.driver.writes_before(driver.driver.hardware().cycle_at(FIRST_MOMENT), &mut first_writes);
    (SoundSender { tracker, events: sender }, SoundReceiver { driver, events, first_writes })
}

impl SoundSender {
    /// Sends whatever has changed in the world's sounds since the last call.
    pub(super) fn follow(&mut self, world: &World) {
        for event in self.tracker.follow(world) {
            // Sending fails only if the player has dropped the driver, which then needs no events.
            self.events.send(event).ok();
        }
    }
}

impl Performance for SoundReceiver {
    fn hardware(&self) -> Hardware {
        self.driver.driver.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        writes.append(&mut self.first_writes);
        self.events.try_iter().for_each(|event| self.driver.take(&event));
        self.driver.driver.writes_before(cycle, writes);
    }

    fn end_cycle(&self) -> Option<u64> {
        None
    }
}
