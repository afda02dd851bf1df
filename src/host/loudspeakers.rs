//! The computer's own sound output, and which emulated device the user has chosen to hear on it.

use anyhow::{Result, anyhow};
use rheum_audio::{Device, Latency, Performance, Player};

use super::direction::Direction;
use crate::plugs::NO_SOUND;
use crate::terminal;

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
    /// The devices that the sound key cycles through. The last is `None`, for silence.
    choices: Vec<Option<Device>>,
    /// An index into `choices`.
    chosen: usize,
    latency: Latency,
    output: Output,
}

impl Loudspeakers {
    pub(crate) fn new(devices: &[Device], first: Option<Device>) -> Self {
        let (latency, output) = (Latency::Relaxed, Output::Unopened);
        let mut loudspeakers = Self { choices: Vec::new(), chosen: 0, latency, output };
        loudspeakers.offer(devices, first);
        loudspeakers
    }

    /// Gives the sound key other devices to go through, and chooses `first`.
    pub(super) fn offer(&mut self, devices: &[Device], first: Option<Device>) {
        let unlisted = first.filter(|first| devices.iter().all(|it| it.name() != first.name()));
        self.choices = devices.iter().copied().chain(unlisted).map(Some).chain([None]).collect();
        let name = |choice: &Option<Device>| choice.map(|device| device.name());
        self.chosen = self.choices.iter().position(|it| name(it) == name(&first)).unwrap_or(0);
    }

    /// The same, for sounds that must follow the player's keys at once.
    pub(super) fn with_low_latency(self) -> Self {
        Self { latency: Latency::Low, ..self }
    }

    pub(super) fn device(&self) -> Option<Device> {
        self.choices[self.chosen]
    }

    pub(super) fn device_name(&self) -> &'static str {
        self.device().map_or(NO_SOUND, |device| device.name())
    }

    pub(super) fn switch_device(&mut self, direction: Direction) {
        self.chosen = direction.index_after(self.chosen, self.choices.len());
    }

    /// The player, which is opened when it is first needed. If it will not open, this warns once and
    /// gives `None` from then on. It also tells the user when the device goes and comes back.
    pub(super) fn player(&mut self) -> Option<&Player> {
        let warn = |error| terminal::note(format_args!("{error}; going on without sound"));
        if matches!(self.output, Output::Unopened) && self.device().is_some() {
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
