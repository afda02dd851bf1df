//! Keeps a world's ticks in step with the driver that plays its sounds.
//!
//! The driver goes by the sound card's crystal and falls behind in an underrun, while ticks go by
//! the wall clock. Left alone, the two would part by a frame every few minutes. Sound cannot be
//! stretched unheard, so it is the ticks that are moved.

use std::time::Duration;

use rheum_engine::world::World;

use super::ticker::{Moment, TICK, Ticker};

/// Sound is made in bursts, so each look at it corrects only this share of the drift that it finds.
const GAIN: f64 = 1.0 / 16.0;
/// A sound that leads by more seconds than this has played on through a menu or a long stall.
/// Racing after it would show.
const LONGEST_LEAD: f64 = 0.15;
/// A sound that lags by more seconds than this is not waited for.
const LONGEST_LAG: f64 = 1.0;

/// How the driver stands to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    /// The ticks are following it.
    InStep,
    /// It has leapt ahead. The ticks will keep their new distance from it.
    Ahead,
    /// It is too far behind to wait for.
    Behind,
}

/// Times are in seconds on the driver's clock.
#[derive(Default)]
pub struct Drift {
    /// The moment that the world's last tick stands for.
    last_tick: f64,
    /// How long after the moment of its tick the film's sound track began.
    track_lateness: f64,
    ticks_played: u64,
    /// Whether the world has run a tick since the ticks were last corrected.
    has_ticked: bool,
    film_since_tick: Option<u64>,
}

impl Drift {
    /// For a driver that starts at this tick of `world`.
    pub fn new(world: &World) -> Self {
        let (ticks_played, film_since_tick) = (world.ticks_played(), world.film_since_tick());
        Self { ticks_played, film_since_tick, ..Self::default() }
    }

    /// Call this after every tick, with how much sound the driver has `made`.
    pub fn follow(&mut self, world: &World, made: Duration) {
        let (ticks_played, film_since_tick) = (world.ticks_played(), world.film_since_tick());
        // A skip plays many of the world's ticks in the time of one.
        if std::mem::replace(&mut self.ticks_played, ticks_played) != ticks_played {
            self.count_tick();
            self.has_ticked = true;
        }
        if std::mem::replace(&mut self.film_since_tick, film_since_tick) != film_since_tick {
            self.begin_track(made);
        }
    }

    /// Moves the ticks to come so that they keep in step with the sound. Call this after each run of
    /// due ticks. It returns false if that cannot be done, and a new driver must be started.
    pub fn keep_in_step<T: Moment>(
        &mut self,
        ticker: &mut Ticker<T>,
        made: Duration,
        now: T,
    ) -> bool {
        !std::mem::take(&mut self.has_ticked)
            || match self.correct(ticker, made, now) {
                Standing::InStep => true,
                // Music that has played on is left to do so, but a film's must come back.
                Standing::Ahead => self.film_since_tick.is_none(),
                Standing::Behind => false,
            }
    }

    /// While a film is on show, the place in the driver's sound that goes with its latest picture.
    pub fn place_of_film(&self) -> Option<Duration> {
        self.film_since_tick.map(|_| self.place_of_picture())
    }

    fn count_tick(&mut self) {
        self.last_tick += TICK.as_secs_f64();
    }

    /// Notes that the last tick began a film's sound track, when the driver had `made` so much.
    fn begin_track(&mut self, made: Duration) {
        self.track_lateness = made.as_secs_f64() - self.last_tick;
    }

    /// The place in the driver's sound that goes with the film's picture at the last tick.
    fn place_of_picture(&self) -> Duration {
        Duration::from_secs_f64((self.last_tick + self.track_lateness).max(0.0))
    }

    /// Moves the ticks to come towards a driver that has `made` so much by `now`. The world must
    /// have run every tick that `ticker` has given.
    fn correct<T: Moment>(&mut self, ticker: &mut Ticker<T>, made: Duration, now: T) -> Standing {
        let due = ticker.last_tick();
        let since_tick = now.since(due).as_secs_f64() - due.since(now).as_secs_f64();
        let lead = made.as_secs_f64() - (self.last_tick + since_tick);
        if lead > LONGEST_LEAD {
            self.last_tick += lead;
            return Standing::Ahead;
        }
        ticker.put_off(-GAIN * lead.max(-LONGEST_LEAD));
        if lead < -LONGEST_LAG { Standing::Behind } else { Standing::InStep }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    /// A window, and a sound card that takes 10 ms at a time by its own crystal.
    struct Simulation {
        ticker: Ticker,
        drift: Drift,
        now: Instant,
        card_speed: f64,
        card_seconds: f64,
    }

    impl Simulation {
        fn new(card_speed: f64) -> Self {
            let now = Instant::now();
            let ticker = Ticker::new(Duration::from_millis(500), now + TICK);
            Self { ticker, drift: Drift::default(), now, card_speed, card_seconds: 0.0 }
        }

        fn stall(&mut self, millis: u32) {
            self.now += Duration::from_millis(millis.into());
            self.card_seconds += self.card_speed * f64::from(millis) / 1000.0;
        }

        /// Gives each standing but `InStep`, and the furthest in milliseconds that a tick was from
        /// its place in the sound.
        fn run(&mut self, seconds: u32) -> (Vec<Standing>, u128) {
            let (mut standings, mut furthest) = (Vec::new(), 0);
            for _ in 0..seconds * 1000 {
                self.stall(1);
                let made = Duration::from_millis(10) * (self.card_seconds / 0.01) as u32;
                if let count @ 1.. = self.ticker.take_due(self.now) {
                    (0..count).for_each(|_| self.drift.count_tick());
                    standings.push(self.drift.correct(&mut self.ticker, made, self.now));
                    furthest =
                        furthest.max(self.drift.place_of_picture().abs_diff(made).as_millis());
                }
            }
            standings.retain(|&standing| standing != Standing::InStep);
            (standings, furthest)
        }
    }

    #[test]
    fn ticks_follow_a_fast_or_slow_card_for_an_hour() {
        for card_speed in [0.998, 1.002] {
            let (standings, furthest) = Simulation::new(card_speed).run(3600);
            assert!(standings.is_empty() && furthest <= 10, "{standings:?}, {furthest} ms");
        }
    }

    #[test]
    fn ticks_are_back_in_step_soon_after_a_stall_or_an_underrun() {
        for (stall, underrun, expected) in [
            (400, 0.0, None),
            (0, 0.4, None),
            (400, 0.4, None),
            (3000, 0.0, Some(Standing::Ahead)),
            (0, 1.005, Some(Standing::Behind)),
        ] {
            let mut simulation = Simulation::new(1.0);
            simulation.run(5);
            simulation.stall(stall);
            simulation.card_seconds -= underrun;
            assert_eq!(simulation.run(4).0.first().copied(), expected);
            let (standings, furthest) = simulation.run(5);
            assert!(standings.is_empty() && furthest <= 10, "{standings:?}, {furthest} ms");
        }
    }

    #[test]
    fn a_track_that_began_late_takes_its_picture_with_it() {
        let mut drift = Drift::default();
        (0..60).for_each(|_| drift.count_tick());
        drift.begin_track(Duration::from_millis(1200));
        (0..31).for_each(|_| drift.count_tick());
        assert_eq!(drift.place_of_picture().as_millis(), 1716);
    }
}
