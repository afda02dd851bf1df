//! Playing a world's music and sounds live, for the game and preview windows.

use std::time::{Duration, Instant};

use rheum_audio::{Device, Player};

use super::drift::{Drift, Standing};
use super::sound_channel::{SoundSender, channel};
use super::ticker::Ticker;
use rheum_engine::sound::{GameDriver, SoundSetup};
use rheum_engine::world::World;

/// A driver on the sound thread, and what it was last told of.
struct Running {
    sender: SoundSender,
    drift: Drift,
    ticks_played: u64,
    /// Whether the world has run a tick since the ticks were last corrected.
    has_ticked: bool,
    film_since_tick: Option<u64>,
}

/// Starts a driver on the sound thread when one is needed, and keeps it in step with a world.
pub(super) struct GameSound {
    setup: SoundSetup,
    /// `None` until the next update starts a driver.
    running: Option<Running>,
}

impl GameSound {
    pub(super) fn new(setup: SoundSetup) -> Self {
        Self { setup, running: None }
    }

    /// Makes the next update start a new driver, which joins each sound where the world has got to.
    /// Call this when the device changes, or the world jumps in time.
    pub(super) fn restart(&mut self) {
        self.running = None;
    }

    /// Sends the driver whatever has started or stopped in `world`. Call this after every tick. No
    /// driver is started while the user has chosen silence, which is a `device` of `None`.
    pub(super) fn update(&mut self, player: &Player, device: Option<Device>, world: &World) {
        let (ticks_played, film_since_tick) = (world.ticks_played(), world.film_since_tick());
        if let Some(running) = &mut self.running {
            running.sender.follow(world);
            // A skip plays many of the world's ticks in the time of one.
            if std::mem::replace(&mut running.ticks_played, ticks_played) != ticks_played {
                running.drift.count_tick();
                running.has_ticked = true;
            }
            if std::mem::replace(&mut running.film_since_tick, film_since_tick) != film_since_tick {
                running.drift.begin_track(player.progress().map_or(Duration::ZERO, |it| it.made));
            }
        } else if let Some(device) = device {
            let (sender, receiver) = channel(GameDriver::new(&device, &self.setup), world);
            player.play(receiver);
            let drift = Drift::default();
            self.running =
                Some(Running { sender, drift, ticks_played, has_ticked: false, film_since_tick });
        }
    }

    /// Moves the ticks to come so that they keep in step with the sound. Call this after each run
    /// of due ticks.
    pub(super) fn keep_in_step(&mut self, player: &Player, ticker: &mut Ticker) {
        let Some((running, progress)) = self.running.as_mut().zip(player.progress()) else {
            return;
        };
        if std::mem::take(&mut running.has_ticked) {
            match running.drift.correct(ticker, progress.made, Instant::now()) {
                Standing::InStep => {}
                // Music that has played on is left to do so, but a film's must come back.
                Standing::Ahead if running.film_since_tick.is_none() => {}
                Standing::Ahead | Standing::Behind => self.restart(),
            }
        }
    }

    /// While a film is on show, when the sound that goes with its latest picture will be heard.
    pub(super) fn when_film_is_heard(&self, player: &Player) -> Option<Instant> {
        let running = self.running.as_ref().filter(|it| it.film_since_tick.is_some())?;
        Some(player.progress()?.when_heard(running.drift.place_of_picture()))
    }
}
