//! Finds where the debugger would last have stopped, by playing the history again, and goes there.

use super::{Debugger, Line, Stepping, Stop};
use rheum_engine::session::Session;
use rheum_engine::world::{Input, Observer, Spot, World};

/// A point within the history.
#[derive(Clone, Copy)]
struct Moment {
    /// 1 is the latest tick.
    ticks_ago: usize,
    /// How many times the tick has called its observer, or [`END_OF_TICK`].
    chances: usize,
}

const END_OF_TICK: usize = usize::MAX;

/// Halts a tick at the last of so many calls to its observer.
struct Countdown(usize);

impl Countdown {
    fn count(&mut self) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.0 == 0
    }
}

impl Observer for Countdown {
    fn is_active(&self) -> bool {
        true
    }

    fn halts_before(&mut self, _: Spot) -> bool {
        self.count()
    }

    fn halts_after_change(&mut self, _: &World, _: Option<Spot>) -> bool {
        self.count()
    }
}

impl Debugger {
    /// Goes back to the last line that a step would have stopped at.
    pub(in crate::workshop) fn step_back(
        &mut self,
        stepping: Stepping,
        session: &mut Session,
    ) -> Option<Stop> {
        let probe = Self { stepping: Some(stepping), ..Self::default() };
        let mut had_task = true;
        let is_searched = |world: &World| {
            std::mem::replace(&mut had_task, stepping.task.is_none_or(|it| world.has_task(it)))
        };
        let found = self.search(probe, usize::MAX, session, is_searched, &|_| true)?;
        Some(self.go_back(found, session))
    }

    /// Goes back to the last breakpoint or change of a watch, if that is within `ticks` and in a world
    /// that `is_searched`.
    pub(in crate::workshop) fn continue_back(
        &mut self,
        ticks: usize,
        session: &mut Session,
        is_searched: impl FnMut(&World) -> bool,
    ) -> Option<Stop> {
        let probe = Some(Self { stepping: None, ..self.clone() }).filter(Self::is_active)?;
        let found = self.search(probe, ticks, session, is_searched, &|_| true)?;
        Some(self.go_back(found, session))
    }

    /// Goes back to the start of a line at which a task has failed, if that was in the latest tick.
    pub(in crate::workshop) fn go_to_fault(
        &mut self,
        line: Line,
        session: &mut Session,
    ) -> Option<Stop> {
        let mut probe = Self::default();
        probe.add_breakpoint(line, None);
        let has_ended = |stop: &Stop| stop.task.is_some_and(|it| !session.world().has_task(it));
        let found = self.search(probe, 1, session, |_| true, &has_ended)?;
        Some(self.go_back(found, session))
    }

    /// The last stop of `probe` before now that `is_wanted`, if that is within `most_ticks`.
    fn search(
        &self,
        mut probe: Self,
        most_ticks: usize,
        session: &Session,
        mut is_searched: impl FnMut(&World) -> bool,
        is_wanted: &dyn Fn(&Stop) -> bool,
    ) -> Option<(Moment, Stop)> {
        let (now, mut ticks_ago) = (self.chances_in(session.world()), 0);
        for (world, ticks) in session.history() {
            if ticks_ago >= most_ticks || !is_searched(world) {
                break;
            }
            ticks_ago += ticks.len();
            if let Some(found) = probe.last_stop(world.clone(), ticks, (ticks_ago, now), is_wanted)
            {
                return Some(found).filter(|(moment, _)| moment.ticks_ago <= most_ticks);
            }
        }
        None
    }

    fn go_back(&mut self, (moment, stop): (Moment, Stop), session: &mut Session) -> Stop {
        session.rewind_into(moment.ticks_ago, &mut Countdown(moment.chances));
        self.chances = moment.chances;
        self.hits.clear();
        stop
    }

    fn chances_in(&self, world: &World) -> usize {
        if world.is_halted() { self.chances } else { END_OF_TICK }
    }

    /// The last stop in some ticks, of which the first was `ticks_ago`. In the latest tick, only
    /// those before `now` count.
    fn last_stop(
        &mut self,
        mut world: World,
        ticks: &[Vec<Input>],
        (ticks_ago, now): (usize, usize),
        is_wanted: &dyn Fn(&Stop) -> bool,
    ) -> Option<(Moment, Stop)> {
        let (stepping, mut last) = (self.stepping, None);
        self.hits.clear();
        self.read_watches(&world);
        for (inputs, ticks_ago) in ticks.iter().zip((1..=ticks_ago).rev()) {
            self.begin_tick(&world);
            world.tick_observed(inputs, self);
            loop {
                let chances = self.chances_in(&world);
                if ticks_ago == 1 && chances >= now {
                    return last;
                }
                self.notice_late_changes(&world);
                last = self
                    .take_stop(&world)
                    .filter(is_wanted)
                    .map(|it| (Moment { ticks_ago, chances }, it))
                    .or(last);
                self.stepping = stepping;
                if !world.is_halted() {
                    break;
                }
                world.tick_observed(&[], self);
            }
        }
        last
    }
}
