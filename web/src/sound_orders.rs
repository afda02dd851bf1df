//! A game's sound events as JSON, on their way from the page's own thread to the one that makes sound.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rheum_audio::{Channel, Control, Gain, Mix, Ramp, Repeat, Role};
use rheum_engine::game::{Game, Name};
use rheum_engine::sound::{Plan, SoundEvent, Start};
use rheum_engine::world::Serial;
use serde::{Deserialize, Serialize};

/// A gain has this many steps, so none is lost.
const GAIN_STEPS: u32 = 1 << 16;
const ROLES: [Role; 3] = [Role::Effect, Role::Music, Role::Speech];

#[derive(Serialize, Deserialize)]
pub(crate) enum SoundOrder {
    /// Starts a driver in place of any other. `run` tells it from those.
    Begin {
        run: u32,
        device: String,
        events: Vec<Event>,
    },
    Play(Vec<Event>),
    End,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Event {
    Start(Box<SentStart>),
    Change(u64, SentPlan),
    Stop(u64),
    Time(Duration),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SentStart {
    serial: u64,
    sound: Name,
    /// An index into [`ROLES`].
    role: usize,
    time: Duration,
    offset: Option<Duration>,
    /// `None` is for ever.
    times: Option<u32>,
    loop_range: Option<Range<Duration>>,
    plan: SentPlan,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SentPlan {
    time: Duration,
    end: Option<Duration>,
    ramps: Vec<SentRamp>,
}

#[derive(Serialize, Deserialize)]
struct SentRamp {
    control: SentControl,
    gains: [u32; 2],
    delay: Duration,
    length: Duration,
}

#[derive(Serialize, Deserialize)]
enum SentControl {
    Volume,
    Fade,
    Channel(u8),
}

impl Event {
    pub(crate) fn all_of(events: &[SoundEvent], game: &Game) -> Vec<Self> {
        events.iter().filter_map(|event| Self::of(event, game)).collect()
    }

    fn of(event: &SoundEvent, game: &Game) -> Option<Self> {
        Some(match event {
            SoundEvent::Start(start) => {
                let mut sounds = game.media.sounds.iter();
                Self::Start(Box::new(SentStart {
                    serial: start.serial.0,
                    sound: sounds.find(|it| Arc::ptr_eq(it.1, &start.sound))?.0.clone(),
                    role: ROLES.iter().position(|&it| it == start.role)?,
                    time: start.time,
                    offset: start.offset,
                    times: if let Repeat::Times(times) = start.repeat { Some(times) } else { None },
                    loop_range: start.loop_range.clone(),
                    plan: SentPlan::of(&start.plan),
                }))
            }
            SoundEvent::Change(serial, plan) => Self::Change(serial.0, SentPlan::of(plan)),
            SoundEvent::Stop(serial) => Self::Stop(serial.0),
            SoundEvent::Time(time) => Self::Time(*time),
        })
    }

    /// The event again, for another copy of the same game.
    pub(crate) fn restore(self, game: &Game) -> Option<SoundEvent> {
        Some(match self {
            Self::Start(start) => SoundEvent::Start(Box::new(Start {
                serial: Serial(start.serial),
                sound: game.media.sounds.get(&start.sound)?.clone(),
                role: *ROLES.get(start.role)?,
                time: start.time,
                offset: start.offset,
                repeat: start.times.map_or(Repeat::Forever, Repeat::Times),
                loop_range: start.loop_range,
                plan: start.plan.restore()?,
            })),
            Self::Change(serial, plan) => SoundEvent::Change(Serial(serial), plan.restore()?),
            Self::Stop(serial) => SoundEvent::Stop(Serial(serial)),
            Self::Time(time) => SoundEvent::Time(time),
        })
    }
}

impl SentPlan {
    fn of(Plan { time, mix }: &Plan) -> Self {
        let sent = |&(control, Ramp { from, to, delay, length })| {
            let control = match control {
                Control::Volume => SentControl::Volume,
                Control::Fade => SentControl::Fade,
                Control::Channel(channel) => SentControl::Channel(channel.number()),
            };
            SentRamp { control, gains: [from, to].map(|it| it.of(GAIN_STEPS)), delay, length }
        };
        Self { time: *time, end: mix.end, ramps: mix.ramps.iter().map(sent).collect() }
    }

    fn restore(self) -> Option<Plan> {
        let restored = |SentRamp { control, gains, delay, length }| {
            let control = match control {
                SentControl::Volume => Control::Volume,
                SentControl::Fade => Control::Fade,
                SentControl::Channel(number) => Control::Channel(Channel::new(number)?),
            };
            let [from, to] = gains.map(|it| Gain::ratio(it.into(), GAIN_STEPS.into()));
            Some((control, Ramp { from, to, delay, length }))
        };
        let ramps = self.ramps.into_iter().map(restored).collect::<Option<_>>()?;
        Some(Plan { time: self.time, mix: Mix { end: self.end, ramps } })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_comes_through_unchanged() {
        let ramp = |part| Ramp {
            from: Gain::ratio(part, 7),
            to: Gain::ratio(1, part),
            delay: Duration::from_nanos(part),
            length: Duration::from_secs(part),
        };
        let controls =
            [Control::Volume, Control::Fade, Control::Channel(Channel::new(16).unwrap())];
        let ramps = controls.into_iter().zip([1, 3, 6].map(ramp)).collect();
        let plan = Plan {
            time: Duration::from_nanos(7),
            mix: Mix { end: Some(Duration::MAX / 9999), ramps },
        };
        let sent = serde_json::to_string(&SentPlan::of(&plan)).unwrap();
        assert_eq!(serde_json::from_str::<SentPlan>(&sent).unwrap().restore(), Some(plan));
    }
}
