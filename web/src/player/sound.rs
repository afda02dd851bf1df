//! Turns a session's ticks into orders for the thread that makes its sound.

use std::time::Duration;

use rheum_audio::Device;
use rheum_engine::session::Session;
use rheum_engine::sound::SoundTracker;
use rheum_frontend::controls::{Drift, Ticker};
use serde::Deserialize;

use crate::sound_orders::{Event, SoundOrder};

/// How many seconds of sound a driver has made, as its thread last told.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Progress {
    run: u32,
    made: f64,
}

struct Running {
    /// The device, and the generation of the session's world.
    subject: (&'static str, u32),
    tracker: SoundTracker,
    drift: Drift,
}

#[derive(Default)]
pub(super) struct SoundFollower {
    running: Option<Running>,
    /// How many drivers have been begun.
    run: u32,
    orders: Vec<SoundOrder>,
}

impl SoundFollower {
    /// Whether the menu has stopped a film, whose sound would run ahead of its picture.
    pub(super) fn is_held(session: &Session) -> bool {
        session.is_in_menu() && session.world().film().is_some()
    }

    /// Makes the next tick begin a driver, which joins each sound where the world has got to.
    pub(super) fn restart(&mut self) {
        self.orders.extend(self.running.take().map(|_| SoundOrder::End));
    }

    /// Call this after every tick. `device` is `None` while nothing is to be heard.
    pub(super) fn follow(
        &mut self,
        session: &Session,
        device: Option<Device>,
        heard: Option<Progress>,
    ) {
        let Some(device) = device.filter(|_| !Self::is_held(session)) else {
            return self.restart();
        };
        let (world, subject) = (session.world(), (device.name(), session.generation()));
        let made = self.made(heard).unwrap_or_default();
        if let Some(running) = self.running.as_mut().filter(|it| it.subject == subject) {
            let events = Event::all_of(&running.tracker.follow(world), world.game());
            self.orders.extend((!events.is_empty()).then_some(SoundOrder::Play(events)));
            running.drift.follow(world, made);
            return;
        }
        let mut tracker = SoundTracker::default();
        let events = Event::all_of(&tracker.follow(world), world.game());
        self.run += 1;
        self.orders.push(SoundOrder::Begin { run: self.run, device: device.name().into(), events });
        self.running = Some(Running { subject, tracker, drift: Drift::new(world) });
    }

    /// Moves the ticks to come so that they keep in step with the sound.
    pub(super) fn keep_in_step(
        &mut self,
        ticker: &mut Ticker<Duration>,
        heard: Option<Progress>,
        now: Duration,
    ) {
        if let Some((made, running)) = self.made(heard).zip(self.running.as_mut())
            && !running.drift.keep_in_step(ticker, made, now)
        {
            self.restart();
        }
    }

    /// `None` until the latest driver has been heard from.
    fn made(&self, heard: Option<Progress>) -> Option<Duration> {
        Duration::try_from_secs_f64(heard.filter(|it| it.run == self.run)?.made).ok()
    }

    pub(super) fn place_of_film(&self) -> Option<Duration> {
        self.running.as_ref()?.drift.place_of_film()
    }

    pub(super) fn take_orders(&mut self) -> Option<Vec<SoundOrder>> {
        Some(std::mem::take(&mut self.orders)).filter(|it| !it.is_empty())
    }
}
