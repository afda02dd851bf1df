//! Makes a sound device play what the world says is sounding.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use rheum_audio::{Device, Driver, Hardware, Performance, Playback, PortWrite, Priority};
use rheum_audio::{DeviceOptions, PsgVariant, Repeat, Source};

use crate::game::{Audio, duration_of};
use crate::world::{Serial, World};

/// The user's choices about how music is played.
#[derive(Clone, Debug, Default)]
pub struct SoundSetup {
    /// How the device is set up.
    pub options: DeviceOptions,
    /// How the music is played. Effects take no notice of it.
    pub playback: Playback,
    /// The variant of the Tandy's chip that the user has named, which is used in place of a log's
    /// own.
    pub psg: Option<PsgVariant>,
}

/// A change in what is sounding. It is the same for every device.
#[derive(Clone)]
pub enum SoundEvent {
    /// A sound begins.
    Start {
        /// Identifies this playing of the sound, for [`Self::Stop`].
        serial: Serial,
        /// The notes or samples.
        audio: Audio,
        /// Whether it is music or an effect.
        role: Role,
        /// How far into the sound to begin.
        from: Duration,
    },
    /// A sound that was started ends.
    Stop(Serial),
}

/// How a sound shares the device with others.
#[derive(Clone, Copy)]
pub enum Role {
    /// Loops until it is stopped.
    Music,
    /// Plays once, and claims voices with this priority.
    Effect(Priority),
}

/// Compares what is sounding in a world from one tick to the next.
#[derive(Default)]
pub struct SoundTracker {
    started: BTreeSet<Serial>,
}

impl SoundTracker {
    /// The events since the last call. A sound that began earlier, as after loading or a change of
    /// device, starts as far in as it has got.
    pub fn follow(&mut self, world: &World) -> Vec<SoundEvent> {
        let sounding: BTreeSet<_> = world.sounds().map(|playing| playing.serial).collect();
        let stops = self.started.difference(&sounding).map(|&serial| SoundEvent::Stop(serial));
        let new = world.sounds().filter(|playing| !self.started.contains(&playing.serial));
        let starts = new.filter_map(|playing| {
            let game = world.game();
            let priority = Priority(game.program.sounds.get(&playing.sound)?.priority);
            Some(SoundEvent::Start {
                serial: playing.serial,
                audio: game.media.sounds.get(&playing.sound)?.clone(),
                role: playing.until_tick.map_or(Role::Music, |_| Role::Effect(priority)),
                from: duration_of(playing.ticks_in_at(world.ticks_played())),
            })
        });
        let events = stops.chain(starts).collect();
        self.started = sounding;
        events
    }
}

/// A device's driver that plays [`SoundEvent`]s.
pub struct GameDriver {
    /// The device's driver, from which the port writes are taken.
    pub driver: Driver,
    /// The user's choices for the music.
    music: Playback,
    sources: BTreeMap<Serial, Source>,
}

impl GameDriver {
    /// A silent driver for a device.
    pub fn new(device: &Device, setup: &SoundSetup) -> Self {
        let mut music = setup.playback.clone();
        music.repeat = Repeat::Forever;
        Self { driver: device.driver(&setup.options), music, sources: BTreeMap::new() }
    }

    /// Starts or stops a sound, at the driver's present time.
    pub fn take(&mut self, event: &SoundEvent) {
        match event {
            SoundEvent::Start { serial, audio, role, from } => {
                let mut playback = Playback::default();
                match role {
                    Role::Music => playback.clone_from(&self.music),
                    Role::Effect(priority) => playback.priority = *priority,
                }
                playback.start = *from;
                let source = match audio {
                    Audio::Score(score) => self.driver.play(score, &playback),
                    Audio::Sample(sample) => self.driver.play_sample(sample, &playback),
                };
                self.sources.insert(*serial, source);
            }
            SoundEvent::Stop(serial) => {
                if let Some(source) = self.sources.remove(serial) {
                    self.driver.stop(source);
                }
            }
        }
    }
}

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
        let started = std::mem::take(&mut self.tracker).started;
        self.events
            .extend(started.into_iter().map(|serial| (self.ticks, SoundEvent::Stop(serial))));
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

#[cfg(test)]
mod tests {
    use hound::SampleFormat::Int;
    use hound::{WavSpec, WavWriter};
    use rheum_audio::Port;

    use super::*;
    use crate::testing::{game_with_files, midi_note};
    use crate::world::{Input, Save};

    #[test]
    fn an_effect_takes_the_speaker_from_looping_music_and_gives_it_back() {
        let source = r#"sound tune "tune.mid"; sound bell "bell.mid"
            on start { start-music tune; sleep-for 2.5 seconds; start-sound bell; wait-for bell; sleep-for 1 second; stop-music }"#;
        let mut world = World::new(game_with_files(
            source,
            &[("tune.mid", midi_note(81, 2)), ("bell.mid", midi_note(57, 1))],
        ));
        let mut sheet = SoundRecording::default();
        for _ in 0..270 {
            world.tick(&[]);
            sheet.add_tick(&world);
        }
        let mut speaker = sheet.perform(Device::named("speaker").unwrap(), &SoundSetup::default());
        let (mut count, mut is_on, mut heard) = (0_u16, false, Vec::new());
        for tick in 1..=270 {
            let mut writes = Vec::new();
            speaker.writes_before(tick * 1_193_182 / 60, &mut writes);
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

    /// A world whose sound `hello` is a WAV file that lasts for 30.3 ticks.
    fn speaking(script: &str) -> World {
        let spec =
            WavSpec { channels: 1, sample_rate: 1000, bits_per_sample: 8, sample_format: Int };
        let mut file = std::io::Cursor::new(Vec::new());
        let mut wav = WavWriter::new(&mut file, spec).unwrap();
        (0..505).for_each(|_| wav.write_sample(1_i8).unwrap());
        wav.finalize().unwrap();
        let source =
            format!(r#"sound hello "a.wav"; actor wren "Wren" {{}}; on start {{ {script} }}"#);
        World::new(game_with_files(&source, &[("a.wav", file.into_inner())]))
    }

    /// The cues and logs of 100 ticks, with the inputs of the tenth.
    fn story_of(script: &str, inputs: &[Input]) -> String {
        let (mut world, mut tracker, mut story) =
            (speaking(script), SoundTracker::default(), vec![]);
        for tick in 0..100 {
            let notes = world.tick(if tick == 10 { inputs } else { &[] }).messages;
            let events = tracker.follow(&world).into_iter();
            let events =
                events.map(|event| if let SoundEvent::Stop(_) = event { "stop" } else { "start" });
            let events = events.chain(notes.iter().map(|note| &*note.text));
            story.extend(events.map(|event| format!("{tick} {event}")));
        }
        story.join(", ")
    }

    #[test]
    fn a_recording_times_its_line_and_stops_with_it() {
        let (whole, cut) = ("0 start, 31 stop, 31 done", "0 start, 10 stop, 10 done");
        let (line, ten) =
            (r#"say wren "A line that would take long to read." with hello"#, "sleep-for 10 ticks");
        for (script, inputs, story) in [
            (line.to_owned(), &[][..], whole),
            (r#"narrate "Hi." at 9,9 with hello"#.into(), &[], whole),
            (r#"say "Hi." with hello"#.into(), &[], whole),
            ("start-sound hello; wait-for hello".into(), &[], whole),
            (format!("meanwhile {line}; wait-for hello"), &[], whole),
            (line.into(), &[Input::SkipLine], cut),
            (format!("cut-scene {{ {line}; {line} }}"), &[Input::Skip], cut),
            (format!(r#"meanwhile {line}; {ten}; meanwhile say wren "No.""#), &[], cut),
            (
                format!("meanwhile {line}; {ten}; stop-sound hello; wait-for message"),
                &[],
                "0 start, 10 stop, 31 done",
            ),
        ] {
            assert_eq!(story_of(&format!(r#"{script}; log "done""#), inputs), story, "{script}");
        }
    }

    #[test]
    fn a_line_that_was_saved_goes_on_from_its_place() {
        let mut world = speaking(r#"say wren "Hi." with hello"#);
        (0..13).for_each(|_| drop(world.tick(&[])));
        let file = world.save().unwrap();
        let world = World::load(world.game().clone(), &Save::read(&file).unwrap()).unwrap().world;
        let events = SoundTracker::default().follow(&world);
        assert!(matches!(events[..], [SoundEvent::Start { from, .. }] if from == duration_of(12)));
    }
}
