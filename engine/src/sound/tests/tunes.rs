//! Tunes whose every beat has a key of its own, and the notes that the speaker makes of them.

use std::sync::Arc;

use rheum_audio::{Device, Performance, Port, PortWrite};

use crate::game::Game;
use crate::sound::{GameDriver, SoundSetup, SoundTracker};
use crate::testing::game_with_files;
use crate::world::{Input, World};

/// No beat of the first eight bars falls on a tick.
pub(super) const BEAT_MILLIS: u64 = 437;

/// A MIDI file in 4/4 with a note of three quarters of a beat for each key, and a rest for each 0.
/// Each marker is on a beat, counted from 0. Channel 2 doubles the notes two octaves down.
pub(super) fn tune(keys: impl IntoIterator<Item = u8>, markers: &[(usize, &str)]) -> Vec<u8> {
    let tempo = (1000 * BEAT_MILLIS as u32).to_be_bytes();
    let mut track = vec![0, 0xFF, 0x51, 3, tempo[1], tempo[2], tempo[3]];
    for (beat, key) in keys.into_iter().enumerate() {
        for (_, text) in markers.iter().filter(|(at, _)| *at == beat) {
            track.extend([&[0, 0xFF, 6, text.len() as u8], text.as_bytes()].concat());
        }
        let (low, velocity) = (key.saturating_sub(24), if key == 0 { 0 } else { 100 });
        track.extend([0, 0x90, key, velocity, 0, 0x91, low, velocity / 2]);
        track.extend([3, 0x80, key, 0, 0, 0x81, low, 0, 1, 0xB0, 91, 0]);
    }
    track.extend([0, 0xFF, 0x2F, 0]);
    let length = (track.len() as u32).to_be_bytes();
    [&b"MThd\0\0\0\x06\0\0\0\x01\0\x04MTrk"[..], &length, &track].concat()
}

/// `calm` has keys 60 to 67, `storm` 70 to 77 after a silent bar, `link` 80 to 83, and `hit` 90.
pub(super) fn game_of(declarations: &str, script: &str) -> Arc<Game> {
    let files = [
        ("calm.mid", tune(60..68, &[(2, "Turn"), (4, "B"), (7, "last")])),
        ("storm.mid", tune([0; 4].into_iter().chain(70..78), &[(4, "loopStart")])),
        ("link.mid", tune(80..84, &[])),
        ("twin.mid", tune(80..86, &[])),
        ("hit.mid", tune([0, 90], &[])),
    ];
    let source = format!(
        r#"sound calm "calm.mid" {{
          marker turn; section first bar 1 to "B"; section other "B"; layer top channel 1
          {declarations}
        }}
        sound storm "storm.mid"; sound link "link.mid"; sound hit "hit.mid"
        on start {{ {script} }}"#
    );
    game_with_files(&source, &files)
}

/// Plays a world on the speaker, as a window would.
pub(super) struct Audience {
    pub(super) world: World,
    tracker: SoundTracker,
    driver: GameDriver,
    /// The time that has passed for the sound, in ticks.
    pub(super) ticks: u64,
    count: u16,
    /// The start of each note in microseconds, and its key.
    notes: Vec<(u64, u8)>,
    pub(super) logged: Vec<(u64, String)>,
}

impl Audience {
    pub(super) fn new(world: World) -> Self {
        let driver = GameDriver::new(Device::named("speaker").unwrap(), &SoundSetup::default());
        let (tracker, notes, logged) = Default::default();
        Self { world, tracker, driver, ticks: 0, count: 0, notes, logged }
    }

    pub(super) fn tick(&mut self, inputs: &[Input]) {
        let messages = self.world.tick(inputs).messages;
        self.logged.extend(messages.into_iter().map(|message| (self.ticks, message.text)));
        for event in self.tracker.follow(&self.world) {
            self.driver.take(&event);
        }
        self.hear(1);
    }

    pub(super) fn play(mut self, ticks: u64) -> Self {
        (0..ticks).for_each(|_| self.tick(&[]));
        self
    }

    /// Lets the sound go on while the world stands still.
    pub(super) fn hear(&mut self, ticks: u64) {
        self.ticks += ticks;
        let (hardware, mut writes) = (self.driver.driver.hardware(), Vec::new());
        self.driver
            .driver
            .writes_before(self.ticks * u64::from(hardware.clock_hz()) / 60, &mut writes);
        for PortWrite { cycle, port, value } in writes {
            if port == Port::SPEAKER_COUNT {
                self.count = self.count >> 8 | u16::from(value) << 8;
            } else if port == Port::SPEAKER_GATE && value == 3 {
                let hz = f64::from(hardware.clock_hz()) / f64::from(self.count);
                let distance =
                    |key: &u8| (KEY_0_HZ * SEMITONE.powi((*key).into()) - hz).abs() as u32;
                let micros = hardware.time_at(cycle).as_micros() as u64;
                self.notes.extend((0..128).min_by_key(distance).map(|key| (micros, key)));
            }
        }
    }

    /// The key that starts on each beat from `first_micros` on, or 0. Every note must be on a beat.
    #[track_caller]
    pub(super) fn keys_from(&self, first_micros: u64) -> Vec<u8> {
        let mut keys = Vec::new();
        for &(micros, key) in self.notes.iter().filter(|note| note.0 + 100 >= first_micros) {
            let (time, beat_micros) = (micros + 100 - first_micros, 1000 * BEAT_MILLIS);
            assert!(time % beat_micros < 300, "{key} is off the beat: {:?}", self.notes);
            keys.resize((time / beat_micros) as usize, 0);
            keys.push(key);
        }
        keys
    }
}

const KEY_0_HZ: f64 = 8.1758;
const SEMITONE: f64 = 1.059_463;

/// The keys of the first twelve beats.
#[track_caller]
pub(super) fn keys_of(declarations: &str, script: &str) -> Vec<u8> {
    Audience::new(World::new(game_of(declarations, script))).play(310).keys_from(0)
}
