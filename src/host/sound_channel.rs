//! Carries a game's cues to the sound thread as they come.

use std::sync::mpsc::{self, Receiver, Sender};

use rheum_audio::{Hardware, Performance, PortWrite};

use rheum_engine::sound::{GameDriver, SoundEvent, SoundTracker};
use rheum_engine::world::World;

/// The game's end.
pub(super) struct SoundSender {
    tracker: SoundTracker,
    cues: Sender<SoundEvent>,
}

/// The sound thread's end.
pub(super) struct SoundReceiver {
    driver: GameDriver,
    cues: Receiver<SoundEvent>,
}

pub(super) fn seat(driver: GameDriver) -> (SoundSender, SoundReceiver) {
    let (cues_in, cues) = mpsc::channel();
    (
        SoundSender { tracker: SoundTracker::default(), cues: cues_in },
        SoundReceiver { driver, cues },
    )
}

impl SoundSender {
    pub(super) fn follow(&mut self, world: &World) {
        for cue in self.tracker.follow(world) {
            // An driver that has gone needs no cues.
            self.cues.send(cue).ok();
        }
    }
}

impl Performance for SoundReceiver {
    fn hardware(&self) -> Hardware {
        self.driver.driver.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        self.cues.try_iter().for_each(|cue| self.driver.take(&cue));
        self.driver.driver.writes_before(cycle, writes);
    }

    fn end_cycle(&self) -> Option<u64> {
        None
    }
}
