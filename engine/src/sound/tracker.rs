//! Compares what is sounding in a world from one tick to the next.

use std::collections::BTreeMap;
use std::time::Duration;

use rheum_audio::{Channel, Control, Gain, Mix, Ramp, Repeat, Role};

use super::{Plan, SoundEvent, Start};
use crate::game::Sound;
use crate::world::{ActiveSound, NOTICE, Serial, World};

/// Turns the ticks of a world into [`SoundEvent`]s.
#[derive(Default)]
pub struct SoundTracker {
    started: BTreeMap<Serial, Mix>,
    time: Duration,
}

impl SoundTracker {
    /// The events since the last call. A sound that began earlier, as after loading or a change of
    /// device, starts as far in as it has got.
    pub fn follow(&mut self, world: &World) -> Vec<SoundEvent> {
        let time = world.now();
        // After a skip, the device has yet to learn how far each fade has got.
        let has_leapt = time.abs_diff(self.time) > NOTICE;
        let is_moving = |mix: &Mix| mix.ramps.iter().any(|(_, ramp)| ramp.from != ramp.to);
        let (mut before, mut changes) = (std::mem::take(&mut self.started), Vec::new());
        for (role, playing) in world.sounds() {
            let Some(sound) = world.game().media.sounds.get(&playing.sound) else { continue };
            let mix = mix_of(world, role, &playing, sound);
            let plan = || Plan { time, mix: mix.clone() };
            match before.remove(&playing.serial) {
                Some(known) if known == mix && !(has_leapt && is_moving(&mix)) => {}
                Some(_) => changes.push(SoundEvent::Change(playing.serial, plan())),
                None => changes.push(SoundEvent::Start(Box::new(Start {
                    serial: playing.serial,
                    sound: sound.clone(),
                    role,
                    time: playing.start(),
                    offset: (role == Role::Music || playing.from_tick.is_some())
                        .then(|| playing.offset()),
                    repeat: if playing.course.repeats { Repeat::Forever } else { Repeat::ONCE },
                    loop_range: sound.given_loop(playing.course.section.as_ref()),
                    plan: plan(),
                }))),
            }
            self.started.insert(playing.serial, mix);
        }
        let has_moved = std::mem::replace(&mut self.time, time) != time;
        let clock = (has_moved && world.counts_beats()).then_some(SoundEvent::Time(time));
        before.into_keys().map(SoundEvent::Stop).chain(clock).chain(changes).collect()
    }

    /// The events that end everything which it has started.
    pub(super) fn stop_all(self) -> impl Iterator<Item = SoundEvent> {
        self.started.into_keys().map(SoundEvent::Stop)
    }
}

fn mix_of(world: &World, role: Role, playing: &ActiveSound, sound: &Sound) -> Mix {
    let volumes = world.volumes_of(role, &playing.sound);
    let mut ramps: Vec<_> = volumes.map(|ramp| (Control::Volume, ramp)).collect();
    for (name, layer) in &sound.source.layers {
        let channels = layer.channels.iter().filter_map(|&number| Channel::new(number));
        let ramp = world.layer(name, layer.starts_off);
        ramps.extend(channels.map(|channel| (Control::Channel(channel), ramp)));
    }
    ramps.retain(|(_, ramp)| *ramp != Ramp::steady(Gain::FULL));
    let mut fade = |from, to, start: Duration, end: Duration| {
        let ramp = Ramp { from, to, delay: start, length: end.saturating_sub(start) };
        let is_wanted = start < end && world.now() < end;
        ramps.extend(is_wanted.then_some((Control::Fade, ramp)));
        is_wanted
    };
    fade(Gain::SILENT, Gain::FULL, playing.rise().start, playing.rise().end);
    let exit = playing.exit().zip(playing.end());
    let fades_out = exit.is_some_and(|(exit, end)| fade(Gain::FULL, Gain::SILENT, exit, end));
    // An effect that is played out ends by itself.
    Mix { end: playing.end().filter(|_| fades_out || role == Role::Music), ramps }
}
