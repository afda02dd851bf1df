//! One playing of a sound, and the world's time in it.
//!
//! Beats do not fall on ticks, so times here are durations since the game began.

use std::ops::Range;
use std::time::Duration;

use crate::game::{Boundary, Name, Sound, TICKS_PER_SECOND};
use crate::world::Serial;

const MICROS_PER_SECOND: u128 = 1_000_000;

/// The world's time at a tick, in whole microseconds.
pub(crate) fn time_at(tick: u64) -> Duration {
    let micros = u128::from(tick) * MICROS_PER_SECOND / TICKS_PER_SECOND as u128;
    Duration::from_micros(micros.try_into().unwrap_or(u64::MAX))
}

/// The first tick that is not before a time.
pub(in crate::world) fn tick_from(time: Duration) -> u64 {
    (time.as_micros() * TICKS_PER_SECOND as u128).div_ceil(MICROS_PER_SECOND) as u64
}

/// The first tick that is not before a time, and the microseconds from that time to the tick.
fn split(time: Duration) -> (u64, u16) {
    let tick = tick_from(time);
    (tick, time_at(tick).saturating_sub(time).as_micros() as u16)
}

/// One playing of a sound. It may be planned for a beat that has yet to come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ActiveSound {
    /// Tells this playing from every other.
    pub(crate) serial: Serial,
    /// The sound's name.
    pub sound: Name,
    /// The world's first tick in it.
    pub since_tick: u64,
    /// The world's first tick after it. `None` while it is to loop until it is stopped.
    pub(crate) until_tick: Option<u64>,
    /// How far into a film's track it began.
    pub(crate) from_tick: Option<u64>,
    /// Whether it is silent because it began in a part that was skipped. Scripts that wait for it
    /// still wait.
    pub(in crate::world) is_muted: bool,
    /// How long before `since_tick` it begins, and before `until_tick` it ends.
    pub(in crate::world) early_micros: [u16; 2],
    /// How long it takes to fade in from silence, and to fade out before its end.
    pub(in crate::world) fade_ticks: [u32; 2],
    /// When it has faded in, which for one that was fading out is long after its start.
    pub(in crate::world) full_micros: u64,
    pub(crate) course: Course,
}

/// Which part of its sound a playing takes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Course {
    pub(crate) section: Option<Name>,
    /// How far into the sound it begins: at its section, or after silent bars.
    pub(crate) from_micros: u64,
    /// Whether it goes round its loop.
    pub(crate) repeats: bool,
}

impl ActiveSound {
    pub(crate) fn start(&self) -> Duration {
        time_at(self.since_tick).saturating_sub(Duration::from_micros(self.early_micros[0].into()))
    }

    pub(crate) fn end(&self) -> Option<Duration> {
        let early = Duration::from_micros(self.early_micros[1].into());
        Some(time_at(self.until_tick?).saturating_sub(early))
    }

    pub(in crate::world) fn set_start(&mut self, time: Duration, fade_ticks: u32) {
        (self.since_tick, self.early_micros[0]) = split(time);
        self.fade_ticks[0] = fade_ticks;
        self.full_micros = (time + time_at(fade_ticks.into())).as_micros() as u64;
    }

    /// Makes it start to fade out at `time`, or if there is none, go on until it is stopped.
    pub(in crate::world) fn set_exit(&mut self, time: Option<Duration>, fade_ticks: u32) {
        let end = time.map(|time| split(time + time_at(fade_ticks.into())));
        (self.until_tick, self.early_micros[1]) = (end.map(|it| it.0), end.map_or(0, |it| it.1));
        self.fade_ticks[1] = fade_ticks;
    }

    /// When it starts to fade out, or ends.
    pub(crate) fn exit(&self) -> Option<Duration> {
        Some(self.end()?.saturating_sub(time_at(self.fade_ticks[1].into())))
    }

    pub(in crate::world) fn has_left_by(&self, time: Duration) -> bool {
        self.exit().is_some_and(|exit| exit <= time)
    }

    /// When it fades in.
    pub(crate) fn rise(&self) -> Range<Duration> {
        let full = Duration::from_micros(self.full_micros);
        full.saturating_sub(time_at(self.fade_ticks[0].into()))..full
    }

    /// Makes it fade out from `time`, unless it is to leave sooner. One that is fading out already
    /// goes on from the level that it has got to, and is hurried if it would end later.
    pub(in crate::world) fn leave(&mut self, now: Duration, time: Duration, fade_ticks: u32) {
        let end = time + time_at(fade_ticks.into());
        if !self.has_left_by(time) {
            self.set_exit(Some(time), fade_ticks);
        } else if let Some(old_end) = self.end().filter(|&old| self.has_left_by(now) && end < old) {
            let [left, was_left] = [end, old_end].map(|it| it.saturating_sub(now).as_micros());
            let ticks = (u128::from(self.fade_ticks[1]) * left).div_ceil(was_left) as u32;
            self.set_exit(Some(end), 0);
            self.fade_ticks[1] = ticks;
        }
    }

    /// Makes one that is fading out come back, from the level that it has got to.
    pub(in crate::world) fn revive(&mut self, now: Duration, fade_ticks: u32) {
        let share = |span: Range<Duration>| {
            let [done, left] = [now.saturating_sub(span.start), span.end.saturating_sub(now)];
            (1000 * left.as_micros() / (done + left).as_micros().max(1)) as u32
        };
        let falling = self.exit().zip(self.end()).map_or(1000, |(exit, end)| share(exit..end));
        let level = (1000 - share(self.rise())) * falling / 1000;
        self.set_exit(None, 0);
        self.fade_ticks[0] = fade_ticks;
        self.full_micros =
            (now + time_at(fade_ticks.into()) * (1000 - level) / 1000).as_micros() as u64;
    }

    /// How far into the sound it begins.
    pub(crate) fn offset(&self) -> Duration {
        time_at(self.from_tick.unwrap_or(0)) + Duration::from_micros(self.course.from_micros)
    }

    /// How far into the sound it has got by a time, counting through its repeats.
    pub(in crate::world) fn position_at(&self, time: Duration) -> Duration {
        self.offset() + time.saturating_sub(self.start())
    }

    /// When it comes to its end by itself, unless it repeats.
    pub(in crate::world) fn natural_end(&self, sound: &Sound) -> Option<Duration> {
        let section = self.course.section.as_ref().and_then(|name| sound.section(name));
        let end = section.map_or_else(|| sound.end(), |section| section.end);
        (!self.course.repeats).then(|| self.start() + end.saturating_sub(self.offset()))
    }

    /// The first such boundary that it reaches at `time` or later. The jump back in a loop is a
    /// boundary of every kind but a named marker.
    pub(in crate::world) fn boundary_from(
        &self,
        sound: &Sound,
        boundary: &Boundary,
        time: Duration,
    ) -> Option<Duration> {
        let (time, position) = (time.max(self.start()), self.position_at(time));
        let looped = sound.loop_range(self.course.section.as_ref()).filter(|_| self.course.repeats);
        let is_named = matches!(boundary, Boundary::Named(_));
        let Some(Range { start, end }) = looped else {
            let last = Some(sound.end().max(position)).filter(|_| !is_named);
            let next = sound.boundary_from(boundary, position).or(last)?;
            return Some(time + next.saturating_sub(position));
        };
        let into_loop =
            position.saturating_sub(start).as_nanos() % end.saturating_sub(start).as_nanos();
        let place = position.min(start) + Duration::from_nanos(into_loop as u64);
        let seam = time + end.saturating_sub(place);
        let from = |place| sound.boundary_from(boundary, place).filter(|&next| next <= end);
        match from(place) {
            Some(next) => Some(time + next.saturating_sub(place)),
            None if is_named => Some(seam + from(start)?.saturating_sub(start)),
            None => Some(seam),
        }
    }

    /// Whether play could have led to it, given the highest tick that there can be.
    pub(in crate::world) fn is_valid(&self, most_ticks: u64) -> bool {
        let ticks = [Some(self.since_tick), self.until_tick, self.from_tick];
        ticks.into_iter().flatten().all(|tick| tick <= most_ticks)
            && Duration::from_micros(self.course.from_micros.max(self.full_micros))
                <= time_at(most_ticks)
    }
}
