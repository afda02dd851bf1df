//! What is sounding. That follows from ticks alone; the host makes the device agree.

use serde::{Deserialize, Serialize};

use super::{Serial, World};
use crate::game::{Name, TICKS_PER_SECOND};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Playing {
    pub serial: Serial,
    pub sound: Name,
    pub since_tick: u64,
    /// `None` for the music, which loops.
    pub until_tick: Option<u64>,
    /// Begun in a part that was skipped. Scripts that wait for it still wait.
    is_hushed: bool,
}

impl World {
    pub(crate) fn sounds(&self) -> impl Iterator<Item = &Playing> {
        self.live.sounds.iter().filter(|playing| !playing.is_hushed)
    }

    fn play(&mut self, sound: &Name, until_tick: Option<u64>) {
        let (serial, since_tick) = (self.live.next_serial(), self.live.tick);
        self.live.sounds.push(Playing {
            serial,
            sound: sound.clone(),
            since_tick,
            until_tick,
            is_hushed: false,
        });
    }

    /// Starts an effect, afresh if it is sounding.
    pub(super) fn start_sound(&mut self, sound: &Name) {
        let length =
            self.game.media.scores.get(sound).map(rheum_audio::Score::duration).unwrap_or_default();
        let ticks = (length.as_micros() * TICKS_PER_SECOND as u128).div_ceil(1_000_000);
        self.stop_sound(sound);
        self.play(sound, Some(self.live.after(ticks.max(1) as i32)));
    }

    pub(super) fn stop_sound(&mut self, sound: &Name) {
        self.live.sounds.retain(|playing| playing.sound != *sound || playing.until_tick.is_none());
    }

    /// Music that is playing already goes on from where it is.
    pub(super) fn set_music(&mut self, music: Option<Name>) {
        self.live.sounds.retain(|playing| {
            playing.until_tick.is_some() || Some(&playing.sound) == music.as_ref()
        });
        if let Some(music) =
            music.as_ref().filter(|_| self.live.sounds.iter().all(|it| it.until_tick.is_some()))
        {
            self.play(music, None);
        }
        self.story.music = music;
    }

    pub(super) fn is_sounding(&self, sound: &Name) -> bool {
        self.live.sounds.iter().any(|playing| playing.sound == *sound)
    }

    pub(super) fn end_sounds(&mut self) {
        self.live
            .sounds
            .retain(|playing| playing.until_tick.is_none_or(|until| until > self.live.tick));
    }

    pub(super) fn hush_sounds_after(&mut self, last_heard: Serial) {
        for playing in &mut self.live.sounds {
            playing.is_hushed |= playing.serial > last_heard && playing.until_tick.is_some();
        }
    }
}
