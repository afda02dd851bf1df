//! The computer's own sound output, and which emulated device the user has chosen to hear on it.

use anyhow::{Result, anyhow};
use rheum_audio::{Device, Latency, Performance, Player};

use crate::terminal;
use rheum_frontend::controls::DeviceChoice;

/// Plays to the loudspeakers, and returns when all has been heard.
pub(crate) fn play_to_the_end(performance: Box<dyn Performance>) -> Result<()> {
    let player =
        Player::open().map_err(|error| anyhow!("{error}; write a file with -o out.wav"))?;
    player.play(performance);
    Ok(player.wait()?)
}

enum Output {
    /// Silence needs no sound output, so none is opened until there is something to hear.
    Unopened,
    Open {
        player: Player,
        /// Whether the user was last told that the device has gone. The player keeps looking for it.
        is_lost: bool,
    },
    /// The output would not open, and the user has been told so.
    Missing,
}

pub(crate) struct Loudspeakers {
    pub(super) devices: DeviceChoice,
    latency: Latency,
    output: Output,
}

impl Loudspeakers {
    pub(crate) fn new(devices: &[Device], first: Option<Device>) -> Self {
        let devices = DeviceChoice::new(devices, first);
        Self { devices, latency: Latency::Relaxed, output: Output::Unopened }
    }

    /// The same, for sounds that must follow the player's keys at once.
    pub(super) fn with_low_latency(self) -> Self {
        Self { latency: Latency::Low, ..self }
    }

    /// The player, which is opened when it is first needed. If it will not open, this warns once and
    /// gives `None` from then on. It also tells the user when the device goes and comes back.
    pub(super) fn player(&mut self) -> Option<&Player> {
        let warn = |error| terminal::note(format_args!("{error}; going on without sound"));
        if matches!(self.output, Output::Unopened) && self.devices.device().is_some() {
            self.output = (Player::open_with(self.latency).map_err(warn))
                .map_or(Output::Missing, |player| Output::Open { player, is_lost: false });
        }
        let Output::Open { player, is_lost } = &mut self.output else { return None };
        let outcome = player.check();
        if std::mem::replace(is_lost, outcome.is_err()) != outcome.is_err() {
            outcome.map_or_else(warn, |()| terminal::note("the sound device is back"));
        }
        Some(player)
    }
}
