//! Plays a world's sound events on one device.

use std::collections::BTreeMap;
use std::time::Duration;

use rheum_audio::{
    Channel, Device, DeviceOptions, Driver, Mix, Performance, Playback, Priority, PsgVariant, Ramp,
    Role, Source,
};

use super::{SoundEvent, Start};
use crate::game::{Audio, Sound};
use crate::world::{NOTICE, Serial};

/// Music that is further than [`NOTICE`] from the world's time is put right after this many ticks,
/// since the world may yet catch up. If it is five times as far, it is put right at once.
const TICKS_ADRIFT: u32 = 30;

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

impl SoundSetup {
    /// How a sound is played in a role. What the sound declares comes before the user's choices.
    pub fn playback_of(&self, sound: &Sound, role: Role) -> Playback {
        let (mut playback, source) = (Playback::default(), &sound.source);
        match role {
            Role::Music => playback.clone_from(&self.playback),
            Role::Effect | Role::Speech => playback.priority = Priority(source.priority),
        }
        playback.role = role;
        playback.volume_percent = source.volume_percent.unwrap_or(100);
        playback.own_options.bank.clone_from(&sound.bank);
        playback.own_options.arpeggio = source.arpeggio;
        for (&number, &priority) in &source.channel_priorities {
            if let Some(channel) = Channel::new(number) {
                playback.set_channel_priority(channel, Priority(priority));
            }
        }
        playback
    }
}

/// A moment that is known in both the world's time and the driver's.
#[derive(Clone, Copy, Default)]
struct Alignment {
    world: Duration,
    driver: Duration,
}

struct Playing {
    start: Start,
    /// `None` for a sound that is silent on this device.
    source: Option<Source>,
    /// When it begins and is planned to end, in the driver's time.
    begins: Duration,
    end: Option<Duration>,
}

/// A device's driver that plays [`SoundEvent`]s.
///
/// An event takes effect as soon as it is taken, however late it comes. But what is planned for a
/// boundary in the music goes by the music's own time, and so falls exactly there.
pub struct GameDriver {
    /// The device's driver, from which the port writes are taken.
    pub driver: Driver,
    setup: SoundSetup,
    playings: BTreeMap<Serial, Playing>,
    /// From when the music was last started.
    music: Alignment,
    /// For how many ticks the music has been off the world's time. `None` until that is told.
    ticks_adrift: Option<u32>,
}

impl GameDriver {
    /// A silent driver for a device.
    pub fn new(device: &Device, setup: &SoundSetup) -> Self {
        Self {
            driver: device.driver(&setup.options),
            setup: setup.clone(),
            playings: BTreeMap::new(),
            music: Alignment::default(),
            ticks_adrift: None,
        }
    }

    /// Acts on an event, at the driver's present time.
    pub fn take(&mut self, event: &SoundEvent) {
        match event {
            SoundEvent::Start(start) => {
                let is_prompt = start.role == Role::Music && start.time <= start.plan.time;
                if is_prompt || !self.has_music() {
                    self.align(self.arrival_time(start));
                }
                let is_on_beat = start.role == Role::Music || start.time > start.plan.time;
                self.start((**start).clone(), self.world_time(start, is_on_beat));
            }
            SoundEvent::Change(serial, plan) => {
                let Some(mut playing) = self.playings.remove(serial) else { return };
                playing.start.plan = plan.clone();
                let now = self.world_time(&playing.start, playing.start.role == Role::Music);
                self.follow_plan(playing, now);
            }
            SoundEvent::Stop(serial) => {
                let Some(Playing { source: Some(source), end, .. }) = self.playings.remove(serial)
                else {
                    return;
                };
                // The event may come a little before a planned end, which must not be brought forward.
                if end.is_none_or(|end| end > self.driver.now() + NOTICE) {
                    self.driver.stop(source);
                }
            }
            SoundEvent::Time(time) => self.keep_time(*time),
        }
    }

    fn has_music(&self) -> bool {
        self.playings.values().any(|playing| playing.start.role == Role::Music)
    }

    fn align(&mut self, world: Duration) {
        self.music = Alignment { world, driver: self.driver.now() };
    }

    /// The world's time that the music has got to.
    fn music_time(&self) -> Duration {
        self.music.world + self.driver.now().saturating_sub(self.music.driver)
    }

    /// How much later than it is told to a sound can be heard.
    fn lead_of(&self, start: &Start) -> Duration {
        let is_sample =
            matches!(start.sound.audio_on(self.driver.hardware()), Some(Audio::Sample(_)));
        if is_sample { Driver::SAMPLE_LEAD } else { Duration::ZERO }
    }

    /// The world's time that the driver's present moment stands for, if a sound's latest plan is to
    /// take effect as soon as it can.
    fn arrival_time(&self, start: &Start) -> Duration {
        start.plan.time.saturating_sub(self.lead_of(start))
    }

    /// The same, unless the sound `is_on_beat` in a game that goes by the music's time.
    fn world_time(&self, start: &Start, is_on_beat: bool) -> Duration {
        let goes_by_music = is_on_beat && self.ticks_adrift.is_some();
        if goes_by_music { self.music_time() } else { self.arrival_time(start) }
    }

    /// Starts the music again at the world's time, with what is planned by it, if it has run on through
    /// a skip or a pause.
    fn keep_time(&mut self, time: Duration) {
        let drift = self.music_time().abs_diff(time);
        let ticks = if drift > NOTICE { self.ticks_adrift.unwrap_or(TICKS_ADRIFT) + 1 } else { 0 };
        self.ticks_adrift = Some(ticks);
        if ticks <= TICKS_ADRIFT && drift <= 5 * NOTICE {
            return;
        }
        self.align(time);
        self.ticks_adrift = Some(0);
        for (serial, playing) in std::mem::take(&mut self.playings) {
            if playing.start.role == Role::Music || playing.begins > self.driver.now() {
                if let Some(source) = playing.source {
                    self.driver.stop(source);
                }
                self.start(playing.start, time);
            } else {
                self.playings.insert(serial, playing);
            }
        }
    }

    fn start(&mut self, start: Start, now: Duration) {
        let heard_from = start.time.max(now + self.lead_of(&start));
        let delay = heard_from.saturating_sub(now);
        let source = start.sound.audio_on(self.driver.hardware()).map(|audio| {
            let mut playback = self.setup.playback_of(&start.sound, start.role);
            let offset = start.offset.unwrap_or_else(|| audio.lead_in());
            playback.start = offset + heard_from.saturating_sub(start.time);
            playback.delay = delay;
            playback.repeat = start.repeat;
            playback.loop_range.clone_from(&start.loop_range);
            match audio {
                Audio::Score(score) => self.driver.play(score, &playback),
                Audio::Sample(sample) => self.driver.play_sample(sample, &playback),
                Audio::Log(log) => self.driver.play_log(log, &playback),
            }
        });
        let begins = self.driver.now() + delay;
        self.follow_plan(Playing { start, source, begins, end: None }, now);
    }

    fn follow_plan(&mut self, mut playing: Playing, now: Duration) {
        let Mix { end, ramps } = &playing.start.plan.mix;
        let from_now = |ramp: &Ramp| Ramp {
            from: ramp.at(now),
            to: ramp.to,
            delay: ramp.delay.saturating_sub(now),
            length: ramp.length.saturating_sub(now.saturating_sub(ramp.delay)),
        };
        let ramps = ramps.iter().map(|(control, ramp)| (*control, from_now(ramp))).collect();
        let end = end.map(|end| end.saturating_sub(now));
        playing.end = end.map(|end| self.driver.now() + end);
        if let Some(source) = playing.source {
            self.driver.set_mix(source, Mix { end, ramps });
        }
        self.playings.insert(playing.start.serial, playing);
    }
}
