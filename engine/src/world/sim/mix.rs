//! The volumes and the layers that scripts have set, and their moves from one level to the next.

use std::collections::BTreeMap;
use std::time::Duration;

use rheum_audio::{Gain, Ramp, Role};

use super::music::Timing;
use super::playing::time_at;
use crate::game::Name;
use crate::world::World;

pub(in crate::world) const FULL_PERCENT: u8 = 100;
/// The steps from silence to the full level, in which a move remembers where it began.
const STEPS: u16 = 50_000;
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

/// A move to the level that the story has, in the world's time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::world) struct Glide {
    /// In [`STEPS`]. `None` is from the level at which each sound declares a layer.
    pub(in crate::world) from: Option<u16>,
    pub(in crate::world) start_micros: u64,
    pub(in crate::world) ticks: u32,
}

impl Glide {
    fn start(self) -> Duration {
        Duration::from_micros(self.start_micros)
    }

    fn end(self) -> Duration {
        self.start() + time_at(self.ticks.into())
    }
}

/// The course of a level that has been set to `to`, and is `unset` until a script says otherwise.
fn ramp(glide: Option<&Glide>, unset: Gain, to: Gain) -> Ramp {
    glide.map_or(Ramp::steady(to), |glide| Ramp {
        from: glide.from.map_or(unset, |from| Gain::ratio(from.into(), STEPS.into())),
        to,
        delay: glide.start(),
        length: time_at(glide.ticks.into()),
    })
}

fn gain_of_switch(is_on: bool) -> Gain {
    if is_on { Gain::FULL } else { Gain::SILENT }
}

/// Starts a move to a level. To ask again for the same level counts only if that is sooner.
fn move_level(
    glides: &mut BTreeMap<Name, Glide>,
    name: &Name,
    glide: Glide,
    is_same: bool,
    now: Duration,
) {
    if is_same && glides.get(name).is_none_or(|earlier| earlier.end() <= glide.end()) {
        return;
    }
    glides.remove(name);
    glides.extend((glide.end() > now).then(|| (name.clone(), glide)));
}

impl World {
    /// The volume of a sound, or of one of the [`GROUPS`].
    fn volume(&self, name: &Name) -> Ramp {
        let percent = self.story.volumes.get(name).copied().unwrap_or(FULL_PERCENT);
        let to = Gain::ratio(percent.into(), FULL_PERCENT.into());
        ramp(self.activity.mix.volumes.get(name), Gain::FULL, to)
    }

    /// The volumes by which a sound is multiplied, in the world's time: its group's and its own.
    pub(crate) fn volumes_of(&self, role: Role, sound: &Name) -> impl Iterator<Item = Ramp> {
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
    pub(crate) fn layer(&self, name: &Name, starts_off: bool) -> Ramp {
        let is_on = self.story.layers.get(name).copied().unwrap_or(!starts_off);
        ramp(self.activity.mix.layers.get(name), gain_of_switch(!starts_off), gain_of_switch(is_on))
    }

    pub(crate) fn counts_beats(&self) -> bool {
        self.activity.mix.counts_beats
    }

    fn glide_from(&mut self, from: Option<Ramp>, timing: &Timing) -> Glide {
        Glide {
            from: from.map(|ramp| ramp.at(self.now()).of(STEPS.into()) as u16),
            start_micros: self.time_for(timing).as_micros() as u64,
            ticks: timing.fade_ticks,
        }
    }

    pub(in crate::world) fn set_volume(&mut self, name: &Name, percent: u8, timing: &Timing) {
        let (glide, now) = (self.glide_from(Some(self.volume(name)), timing), self.now());
        let before = self.story.volumes.insert(name.clone(), percent).unwrap_or(FULL_PERCENT);
        self.story.volumes.retain(|_, percent| *percent != FULL_PERCENT);
        move_level(&mut self.activity.mix.volumes, name, glide, before == percent, now);
    }

    pub(in crate::world) fn set_layer(&mut self, name: &Name, is_on: bool, timing: &Timing) {
        // Until a layer has been set, or while its first move is to come, each sound has its own level.
        let [from_full, from_silence] =
            [false, true].map(|starts_off| self.layer(name, starts_off));
        let now = self.now();
        let has_own_levels = self.activity.mix.layers.get(name).is_none_or(|it| now <= it.start())
            && from_full.at(now) != from_silence.at(now);
        let mut present =
            self.activity.music.iter().filter_map(|it| self.game.program.sounds.get(&it.sound));
        let starts_off =
            present.find_map(|sound| sound.layers.get(name)).is_some_and(|it| it.starts_off);
        let glide = self.glide_from(
            (!has_own_levels).then_some(if starts_off { from_silence } else { from_full }),
            timing,
        );
        let is_same = self.story.layers.insert(name.clone(), is_on) == Some(is_on);
        move_level(&mut self.activity.mix.layers, name, glide, is_same, now);
    }

    /// Makes the layers that were to move later than `time` move then.
    pub(super) fn bring_glides_forward(&mut self, time: Duration) {
        for glide in self.activity.mix.layers.values_mut() {
            glide.start_micros = glide.start_micros.min(time.as_micros() as u64);
        }
    }

    /// A glide is kept a little past its end, as the host may be that far behind.
    pub(super) fn end_glides(&mut self) {
        let (now, mix) = (self.now(), &mut self.activity.mix);
        for glides in [&mut mix.volumes, &mut mix.layers] {
            glides.retain(|_, glide| now < glide.end() + super::music::NOTICE);
        }
    }
}
