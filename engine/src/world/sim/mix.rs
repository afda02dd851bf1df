//! The volumes and the layers that scripts have set, and their moves from one level to the next.

use std::collections::BTreeMap;
use std::time::Duration;

use rheum_audio::Role;

use super::music::Timing;
use super::playing::time_at;
use crate::game::Name;
use crate::world::World;

pub(crate) const FULL_PERCENT: u8 = 100;
/// What scripts call the volumes of all music, all effects and all speech.
pub(in crate::world) const GROUPS: [&str; 3] = ["music", "effects", "speech"];

/// What is under way in the mix. The levels that it is heading for are in the story.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::world) struct Mix {
    pub(in crate::world) volumes: BTreeMap<Name, Glide>,
    pub(in crate::world) layers: BTreeMap<Name, Glide>,
    /// Whether any script has gone by the music's time. From then on the host must keep the music
    /// to the world's time, even across a skip or a pause.
    pub(in crate::world) counts_beats: bool,
}

/// A move from one level, in the world's time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Glide {
    pub(crate) from_percent: u8,
    pub(crate) start_micros: u64,
    pub(crate) ticks: u32,
}

/// A level, and the move to it if that is not over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level {
    pub(crate) percent: u8,
    pub(crate) glide: Option<Glide>,
}

impl Glide {
    pub(crate) fn start(self) -> Duration {
        Duration::from_micros(self.start_micros)
    }

    pub(crate) fn end(self) -> Duration {
        self.start() + time_at(self.ticks.into())
    }
}

impl Level {
    fn percent_at(self, time: Duration) -> u8 {
        let Some(glide) = self.glide.filter(|glide| time < glide.end()) else {
            return self.percent;
        };
        let [done, left] = [time.saturating_sub(glide.start()), glide.end().saturating_sub(time)];
        let [done, left] = [done, left].map(|part| part.as_micros());
        let sum = u128::from(glide.from_percent) * left + u128::from(self.percent) * done;
        ((sum + u128::midpoint(done, left)) / (done + left)) as u8
    }
}

impl World {
    /// The volume of a sound, or of one of the [`GROUPS`].
    fn volume(&self, name: &Name) -> Level {
        let percent = self.story.volumes.get(name).copied().unwrap_or(FULL_PERCENT);
        Level { percent, glide: self.activity.mix.volumes.get(name).copied() }
    }

    /// The volumes by which a sound is multiplied: its group's and its own.
    pub(crate) fn volumes_of(&self, role: Role, sound: &Name) -> impl Iterator<Item = Level> {
        let [music, effects, speech] = GROUPS;
        let group = Name::from(match role {
            Role::Music => music,
            Role::Effect => effects,
            Role::Speech => speech,
        });
        let own = (!GROUPS.contains(&sound.as_str())).then(|| self.volume(sound));
        [self.volume(&group)].into_iter().chain(own)
    }

    /// The level of a layer in a sound that declares whether it `starts_off`.
    pub(crate) fn layer(&self, name: &Name, starts_off: bool) -> Level {
        let is_on = self.story.layers.get(name).copied().unwrap_or(!starts_off);
        let percent = if is_on { FULL_PERCENT } else { 0 };
        Level { percent, glide: self.activity.mix.layers.get(name).copied() }
    }

    pub(crate) fn counts_beats(&self) -> bool {
        self.activity.mix.counts_beats
    }

    /// The move from where a level has got to, or `None` if the change is made at once.
    fn glide_from(&mut self, level: Level, timing: &Timing) -> Option<Glide> {
        let glide = Glide {
            from_percent: level.percent_at(self.now()),
            start_micros: self.time_for(timing).as_micros() as u64,
            ticks: timing.fade_ticks,
        };
        (glide.end() > self.now()).then_some(glide)
    }

    pub(in crate::world) fn set_volume(&mut self, name: Name, percent: u8, timing: &Timing) {
        match self.glide_from(self.volume(&name), timing) {
            Some(glide) => self.activity.mix.volumes.insert(name.clone(), glide),
            None => self.activity.mix.volumes.remove(&name),
        };
        self.story.volumes.insert(name, percent);
        self.story.volumes.retain(|_, percent| *percent != FULL_PERCENT);
    }

    pub(in crate::world) fn set_layer(&mut self, name: Name, is_on: bool, timing: &Timing) {
        let sounds = &self.game.program.sounds;
        let playing = self.story.music.iter().filter_map(|music| sounds.get(music));
        let declared = playing.chain(sounds.values()).find_map(|sound| sound.layers.get(&name));
        let level = self.layer(&name, declared.is_some_and(|layer| layer.starts_off));
        let is_sudden = timing.boundary.is_none() && timing.fade_ticks == 0;
        if is_sudden {
            self.activity.mix.layers.remove(&name);
        } else if (level.percent > 0) != is_on {
            let glide = self.glide_from(level, timing);
            self.activity.mix.layers.remove(&name);
            self.activity.mix.layers.extend(glide.map(|glide| (name.clone(), glide)));
        }
        self.story.layers.insert(name, is_on);
    }

    /// A glide is kept a little past its end, as the host may be that far behind.
    pub(super) fn end_glides(&mut self) {
        let (now, mix) = (self.now(), &mut self.activity.mix);
        for glides in [&mut mix.volumes, &mut mix.layers] {
            glides.retain(|_, glide| now < glide.end() + super::music::NOTICE);
        }
    }
}
