//! Carries a game's cues to the sound thread as they come.

use std::sync::mpsc::{self, Receiver, Sender};

use rheum_audio::{Hardware, Performance, PortWrite};

use crate::orchestra::{Conductor, Cue, Orchestra};
use crate::world::World;

/// The game's end.
pub(super) struct Podium {
    conductor: Conductor,
    cues: Sender<Cue>,
}

/// The sound thread's end.
pub(super) struct Pit {
    orchestra: Orchestra,
    cues: Receiver<Cue>,
}

pub(super) fn seat(orchestra: Orchestra) -> (Podium, Pit) {
    let (cues_in, cues) = mpsc::channel();
    (Podium { conductor: Conductor::default(), cues: cues_in }, Pit { orchestra, cues })
}

impl Podium {
    pub(super) fn follow(&mut self, world: &World) {
        for cue in self.conductor.follow(world) {
            // An orchestra that has gone needs no cues.
            self.cues.send(cue).ok();
        }
    }
}

impl Performance for Pit {
    fn hardware(&self) -> Hardware {
        self.orchestra.driver.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        self.cues.try_iter().for_each(|cue| self.orchestra.take(&cue));
        self.orchestra.driver.writes_before(cycle, writes);
    }

    fn end_cycle(&self) -> Option<u64> {
        None
    }
}
