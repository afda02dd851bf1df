//! Carries a game's sound events to the sound thread as they happen.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use rheum_audio::{Hardware, Performance, PortWrite};

use rheum_engine::sound::{GameDriver, SoundEvent};

/// Long enough for a driver to take its first step, and shorter than a player's first batch.
const FIRST_MOMENT: Duration = Duration::from_micros(100);

/// The end of the channel that the sound thread plays. It passes each event to its driver.
struct SoundReceiver {
    driver: GameDriver,
    events: Receiver<SoundEvent>,
    /// The writes of the first moment, until they are asked for.
    first_writes: Vec<PortWrite>,
}

/// A channel to a driver that has taken the `first` events, by which it joins a world's sounds. Finding
/// its place in a long tune takes time, which a sound thread does not have.
pub fn sound_channel(
    mut driver: GameDriver,
    first: &[SoundEvent],
) -> (Sender<SoundEvent>, impl Performance + use<>) {
    let (sender, events) = mpsc::channel();
    for event in first {
        driver.take(event);
    }
    let mut first_writes = Vec::new();
    driver.driver.writes_before(driver.driver.hardware().cycle_at(FIRST_MOMENT), &mut first_writes);
    (sender, SoundReceiver { driver, events, first_writes })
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
