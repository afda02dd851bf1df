//! What is sounding. That follows from ticks alone; the host makes the device agree.

use std::ops::Range;

use crate::game::{Audio, Name, TICKS_PER_SECOND};
use crate::world::{Serial, World};

/// One playing of a sound.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ActiveSound {
    /// Tells this playing from every other.
    pub(crate) serial: Serial,
    /// The sound's name.
    pub sound: Name,
    /// The world's tick at which it began.
    pub since_tick: u64,
    /// The world's tick at which it ends. `None` for the music, which loops.
    pub(crate) until_tick: Option<u64>,
    /// How far into the sound it began.
    pub(crate) from_tick: Option<u64>,
    /// Whether it is silent because it began in a part that was skipped. Scripts that wait for it
    /// still wait.
    pub(in crate::world) is_muted: bool,
}

impl ActiveSound {
    /// How far into the sound it has got by the world's `tick`.
    pub(crate) fn ticks_in_at(&self, tick: u64) -> u64 {
        tick.saturating_sub(self.since_tick).saturating_add(self.from_tick.unwrap_or(0))
    }
}

impl World {
    /// The music, the effects, and the recordings of the lines that are being said.
    pub fn sounds(&self) -> impl Iterator<Item = ActiveSound> {
        let spoken = self.activity.speeches.iter().filter_map(|speech| {
            Some(ActiveSound {
                serial: speech.serial,
                sound: speech.recording.clone()?,
                since_tick: speech.since_tick,
                until_tick: Some(speech.until_tick),
                from_tick: None,
                is_muted: false,
            })
        });
        self.activity.sounds.iter().filter(|playing| !playing.is_muted).cloned().chain(spoken)
    }

    /// How long one playing lasts, which is at least a tick.
    pub(in crate::world) fn ticks_of(&self, sound: &Name) -> i32 {
        let length = self.game.media.sounds.get(sound).map(Audio::duration).unwrap_or_default();
        let ticks = (length.as_micros() * TICKS_PER_SECOND as u128).div_ceil(1_000_000);
        ticks.max(1) as i32
    }

    fn play(&mut self, sound: &Name, from_tick: Option<u64>, until_tick: Option<u64>) {
        let (serial, since_tick) = (self.activity.next_serial(), self.activity.tick);
        self.activity.sounds.push(ActiveSound {
            serial,
            sound: sound.clone(),
            since_tick,
            until_tick,
            from_tick,
            is_muted: false,
        });
    }

    /// Starts an effect, afresh if it is sounding.
    pub(in crate::world) fn start_sound(&mut self, sound: &Name) {
        self.stop_sound(sound);
        self.play(sound, None, Some(self.activity.after(self.ticks_of(sound))));
    }

    /// Starts the part of an effect between two of its own ticks, afresh if it is sounding.
    pub(in crate::world) fn start_excerpt(&mut self, sound: &Name, ticks: Range<u64>) {
        self.stop_sound(sound);
        let length = ticks.end.min(self.ticks_of(sound) as u64).saturating_sub(ticks.start);
        if length > 0 {
            self.play(sound, Some(ticks.start), Some(self.activity.tick + length));
        }
    }

    /// Stops an effect or a recording. A line whose recording is stopped stays for its time.
    pub(in crate::world) fn stop_sound(&mut self, sound: &Name) {
        self.activity
            .sounds
            .retain(|playing| playing.sound != *sound || playing.until_tick.is_none());
        for speech in &mut self.activity.speeches {
            speech.recording.take_if(|recording| recording == sound);
        }
    }

    /// Changes the music. Music that is playing already goes on from where it is.
    pub(in crate::world) fn set_music(&mut self, music: Option<Name>) {
        self.activity.sounds.retain(|playing| {
            playing.until_tick.is_some() || Some(&playing.sound) == music.as_ref()
        });
        if let Some(music) =
            music.as_ref().filter(|_| self.activity.sounds.iter().all(|it| it.until_tick.is_some()))
        {
            self.play(music, None, None);
        }
        self.story.music = music;
    }

    pub(in crate::world) fn is_sounding(&self, sound: &Name) -> bool {
        self.activity.sounds.iter().any(|playing| playing.sound == *sound)
            || self.activity.speeches.iter().any(|speech| speech.recording.as_ref() == Some(sound))
    }

    pub(in crate::world) fn end_sounds(&mut self) {
        self.activity
            .sounds
            .retain(|playing| playing.until_tick.is_none_or(|until| until > self.activity.tick));
    }

    pub(in crate::world) fn mute_sounds_after(&mut self, last_heard: Serial) {
        for playing in &mut self.activity.sounds {
            playing.is_muted |= playing.serial > last_heard && playing.until_tick.is_some();
        }
    }
}
