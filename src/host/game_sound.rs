//! Playing a world's music and sounds live, for the game and preview windows.

use rheum_audio::{Device, Player};

use super::sound_channel::{SoundSender, channel};
use rheum_engine::sound::{GameDriver, SoundSetup};
use rheum_engine::world::World;

/// Starts a driver on the sound thread when one is needed, and keeps it in step with a world.
pub(super) struct GameSound {
    setup: SoundSetup,
    /// The channel to the running driver. `None` until the next update starts one.
    sender: Option<SoundSender>,
}

impl GameSound {
    pub(super) fn new(setup: SoundSetup) -> Self {
        Self { setup, sender: None }
    }

    /// Makes the next update start a new driver, which joins each sound where the world has got to.
    /// Call this when the device changes, or the world jumps in time.
    pub(super) fn restart(&mut self) {
        self.sender = None;
    }

    /// Sends the driver whatever has started or stopped in `world`. No driver is started while the
    /// user has chosen silence, which is a `device` of `None`.
    pub(super) fn update(&mut self, player: &Player, device: Option<Device>, world: &World) {
        if let (None, Some(device)) = (&self.sender, device) {
            let (sender, receiver) = channel(GameDriver::new(&device, &self.setup));
            player.play(receiver);
            self.sender = Some(sender);
        }
        if let Some(sender) = &mut self.sender {
            sender.follow(world);
        }
    }
}
