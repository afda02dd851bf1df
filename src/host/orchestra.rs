//! Makes the sound device play what the world says is sounding.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use rheum_audio::{
    Driver, Hardware, Performance, Playback, PortWrite, Priority, Repeat, Score, Source,
};

use crate::game::TICKS_PER_SECOND;
use crate::world::{Serial, World};

enum Cue {
    Start(Serial, Score, Playback),
    Stop(Serial),
}

/// The game's end: it watches the world and gives cues.
pub(super) struct Conductor {
    cues: Sender<Cue>,
    started: BTreeSet<Serial>,
    /// The user's choices for the music.
    playback: Playback,
}

/// The sound thread's end: a driver that takes the cues as they come.
pub(super) struct Orchestra {
    driver: Driver,
    cues: Receiver<Cue>,
    sources: BTreeMap<Serial, Source>,
}

pub(super) fn assemble(driver: Driver, playback: Playback) -> (Conductor, Orchestra) {
    let (cues_in, cues) = mpsc::channel();
    (
        Conductor { cues: cues_in, started: BTreeSet::new(), playback },
        Orchestra { driver, cues, sources: BTreeMap::new() },
    )
}

impl Conductor {
    /// A sound that began earlier, as after loading or a change of device, comes in at its place.
    pub(super) fn follow(&mut self, world: &World) {
        let sounding: BTreeSet<_> = world.sounds().map(|playing| playing.serial).collect();
        let stops = self.started.difference(&sounding).map(|&serial| Cue::Stop(serial));
        let starts = world
            .sounds()
            .filter(|playing| !self.started.contains(&playing.serial))
            .filter_map(|playing| {
                let (game, mut playback) = (world.game(), self.playback.clone());
                playback.repeat = Repeat::Forever;
                if playing.until_tick.is_some() {
                    playback = Playback::default();
                    playback.priority = Priority(game.program.sounds.get(&playing.sound)?.priority);
                }
                playback.start =
                    Duration::from_secs(world.ticks_played().saturating_sub(playing.since_tick))
                        / TICKS_PER_SECOND as u32;
                Some(Cue::Start(
                    playing.serial,
                    game.media.scores.get(&playing.sound)?.clone(),
                    playback,
                ))
            });
        for cue in stops.chain(starts) {
            // An orchestra that has gone needs no cues.
            self.cues.send(cue).ok();
        }
        self.started = sounding;
    }
}

impl Performance for Orchestra {
    fn hardware(&self) -> Hardware {
        self.driver.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        for cue in self.cues.try_iter() {
            match cue {
                Cue::Start(serial, score, playback) => {
                    _ = self.sources.insert(serial, self.driver.play(&score, &playback));
                }
                Cue::Stop(serial) => self
                    .sources
                    .remove(&serial)
                    .into_iter()
                    .for_each(|source| self.driver.stop(source)),
            }
        }
        self.driver.writes_before(cycle, writes);
    }

    fn end_cycle(&self) -> Option<u64> {
        None
    }
}

#[cfg(test)]
mod tests {
    use rheum_audio::{Device, DeviceOptions, Port};

    use super::*;
    use crate::script::tests::{game_with_files, midi_note};

    #[test]
    fn an_effect_takes_the_speaker_from_looping_music_and_gives_it_back() {
        let source = r#"sound tune "tune.mid"; sound bell "bell.mid"
            on start { start-music tune; sleep-for 2.5 seconds; start-sound bell; wait-for bell; sleep-for 1 second; stop-music }"#;
        let mut world = World::new(game_with_files(
            source,
            &[("tune.mid", midi_note(81, 2)), ("bell.mid", midi_note(57, 1))],
        ));
        let speaker = Device::named("speaker").unwrap().driver(&DeviceOptions::default());
        let (mut conductor, mut orchestra) = assemble(speaker, Playback::default());
        let (mut count, mut is_on, mut heard) = (0_u16, false, Vec::new());
        for tick in 1..=270 {
            let mut writes = Vec::new();
            world.tick(&[]);
            conductor.follow(&world);
            orchestra.writes_before(tick * 1_193_182 / 60, &mut writes);
            for write in writes {
                match write.port {
                    Port::SPEAKER_COUNT => count = count >> 8 | u16::from(write.value) << 8,
                    Port::SPEAKER_GATE => is_on = write.value & 3 == 3,
                    _ => {}
                }
            }
            if tick % 30 == 15 {
                heard.push(if is_on { (1_193_182.0 / f64::from(count)).round() as u32 } else { 0 });
            }
        }
        assert_eq!(heard, [880, 880, 880, 880, 880, 220, 880, 880, 0]);
    }
}
