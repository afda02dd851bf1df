//! Playing a world's music and sounds live, for the game and preview windows.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use rheum_audio::{Device, Player};

use rheum_engine::sound::{GameDriver, SoundEvent, SoundSetup, SoundTracker};
use rheum_engine::world::World;
use rheum_frontend::controls::Ticker;
use rheum_frontend::controls::{Drift, sound_channel};

/// A driver on the sound thread, and what it was last told of.
struct Running {
    tracker: SoundTracker,
    sender: Sender<SoundEvent>,
    drift: Drift,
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
        if let Some(running) = &mut self.running {
            for event in running.tracker.follow(world) {
                // Sending fails only if the player has dropped the driver, which then needs no events.
                running.sender.send(event).ok();
            }
            running.drift.follow(world, player.progress().map_or(Duration::ZERO, |it| it.made));
        } else if let Some(device) = device {
            let (driver, mut tracker) =
                (GameDriver::new(&device, &self.setup), SoundTracker::default());
            let (sender, receiver) = sound_channel(driver, &tracker.follow(world));
            player.play(receiver);
            self.running = Some(Running { tracker, sender, drift: Drift::new(world) });
        }
    }

    /// Moves the ticks to come so that they keep in step with the sound. Call this after each run
    /// of due ticks.
    pub(super) fn keep_in_step(&mut self, player: &Player, ticker: &mut Ticker) {
        let Some((running, progress)) = self.running.as_mut().zip(player.progress()) else {
            return;
        };
        if !running.drift.keep_in_step(ticker, progress.made, Instant::now()) {
            self.restart();
        }
    }

    /// While a film is on show, when the sound that goes with its latest picture will be heard.
    pub(super) fn when_film_is_heard(&self, player: &Player) -> Option<Instant> {
        let place = self.running.as_ref()?.drift.place_of_film()?;
        Some(player.progress()?.when_heard(place))
    }
}
