//! What is sounding. That follows from ticks alone; the host makes the device agree.

use std::ops::Range;
use std::time::Duration;

use rheum_audio::Role;

use super::music::Timing;
use super::playing::{ActiveSound, Course, tick_from, time_at};
use crate::game::sound_source::Looping;
use crate::game::{Name, Sound};
use crate::world::{Serial, World};

impl World {
    /// The music, the effects, and the recordings of the lines that are being said.
    pub fn sounds(&self) -> impl Iterator<Item = (Role, ActiveSound)> {
        let spoken = self.activity.speeches.iter().filter_map(|speech| {
            Some(ActiveSound {
                serial: speech.serial,
                sound: speech.recording.clone()?,
                since_tick: speech.since_tick,
                until_tick: Some(speech.until_tick),
                ..ActiveSound::default()
            })
        });
        let effects = self.activity.sounds.iter().filter(|playing| !playing.is_muted);
        (self.activity.music.iter().map(|playing| (Role::Music, playing.clone())))
            .chain(effects.map(|playing| (Role::Effect, playing.clone())))
            .chain(spoken.map(|playing| (Role::Speech, playing)))
    }

    /// The time since the game began.
    pub(crate) fn now(&self) -> Duration {
        time_at(self.activity.tick)
    }

    fn ticks_by(&self, sound: &Name, length: fn(&Sound) -> Duration) -> u64 {
        tick_from(self.game.media.sounds.get(sound).map(|it| length(it)).unwrap_or_default()).max(1)
    }

    /// How long an effect or a recording lasts, which is at least a tick.
    pub(in crate::world) fn ticks_of(&self, sound: &Name) -> i32 {
        self.ticks_by(sound, Sound::effect_duration) as i32
    }

    /// A playing of a sound that starts now, and has no end yet.
    pub(super) fn new_playing(&mut self, sound: &Name, course: Course) -> ActiveSound {
        let (serial, since_tick) = (self.activity.next_serial(), self.activity.tick);
        ActiveSound { serial, sound: sound.clone(), since_tick, course, ..ActiveSound::default() }
    }

    /// Starts an effect. If it is sounding then, it starts afresh, but one that loops goes on from
    /// where it is.
    pub(in crate::world) fn start_sound(&mut self, sound: &Name, timing: &Timing) {
        let (now, time, repeats) = (self.now(), self.time_for(timing), self.loops_as_effect(sound));
        let mut own = self.activity.sounds.iter_mut().filter(|it| it.sound == *sound);
        if let Some(playing) = own
            .find(|it| it.course.repeats && it.start() <= time || time > now && it.start() == time)
        {
            if playing.course.repeats && playing.until_tick.is_some() {
                playing.revive(now, timing.fade_ticks);
            }
            return;
        }
        if time == now {
            self.stop_sound(sound, 0);
        }
        self.activity.sounds.retain(|it| it.sound != *sound || it.start() < time);
        for earlier in self.activity.sounds.iter_mut().filter(|it| it.sound == *sound) {
            earlier.leave(now, time, 0);
        }
        self.add_effect(sound, repeats, time, timing.fade_ticks);
    }

    pub(super) fn loops_as_effect(&self, sound: &Name) -> bool {
        let looping = self.game.program.sounds.get(sound).and_then(|it| it.looping.as_ref());
        looping.is_some_and(|looping| *looping != Looping::Off)
    }

    fn add_effect(&mut self, sound: &Name, repeats: bool, start: Duration, fade_ticks: u32) {
        let mut playing = self.new_playing(sound, Course { repeats, ..Course::default() });
        playing.set_start(start, fade_ticks);
        playing.until_tick = (!repeats).then(|| playing.since_tick + self.ticks_of(sound) as u64);
        self.activity.sounds.push(playing);
    }

    /// Makes the effects that were planned for later than `time` start then, each only once.
    pub(super) fn bring_effects_forward(&mut self, time: Duration) {
        let later: Vec<_> = self.activity.sounds.extract_if(.., |it| it.start() > time).collect();
        for ActiveSound { sound, course, fade_ticks, .. } in later {
            if !self.activity.sounds.iter().any(|it| it.sound == sound && it.start() == time) {
                self.add_effect(&sound, course.repeats, time, fade_ticks[0]);
            }
        }
    }

    /// Starts the part of a film's track between two of its own ticks, afresh if it is sounding.
    pub(in crate::world) fn start_excerpt(&mut self, sound: &Name, ticks: Range<u64>) {
        self.stop_sound(sound, 0);
        let length =
            ticks.end.min(self.ticks_by(sound, Sound::duration)).saturating_sub(ticks.start);
        if length > 0 {
            let (from_tick, until_tick) = (Some(ticks.start), Some(self.activity.tick + length));
            let playing = self.new_playing(sound, Course::default());
            self.activity.sounds.push(ActiveSound { until_tick, from_tick, ..playing });
        }
    }

    /// Stops an effect or a recording. A line whose recording is stopped stays for its time.
    pub(in crate::world) fn stop_sound(&mut self, sound: &Name, fade_ticks: u32) {
        let now = self.now();
        self.activity.sounds.retain_mut(|playing| {
            let end = now + time_at(fade_ticks.into());
            if playing.sound == *sound && playing.end().is_none_or(|own| own > end) {
                playing.leave(now, now, fade_ticks);
            }
            playing.sound != *sound || fade_ticks > 0 && playing.start() <= now
        });
        for speech in &mut self.activity.speeches {
            speech.recording.take_if(|recording| recording == sound);
        }
    }

    pub(in crate::world) fn is_sounding(&self, sound: &Name) -> bool {
        self.activity.music.iter().chain(&self.activity.sounds).any(|it| it.sound == *sound)
            || self.activity.speeches.iter().any(|speech| speech.recording.as_ref() == Some(sound))
    }

    pub(in crate::world) fn end_sounds(&mut self) {
        let tick = self.activity.tick;
        self.activity.sounds.retain(|playing| playing.until_tick.is_none_or(|until| until > tick));
        self.end_music();
        self.end_glides();
    }

    pub(in crate::world) fn mute_sounds_after(&mut self, last_heard: Serial) {
        for playing in &mut self.activity.sounds {
            let has_begun = playing.since_tick <= self.activity.tick;
            playing.is_muted |= playing.serial > last_heard && has_begun && !playing.course.repeats;
        }
    }
}
