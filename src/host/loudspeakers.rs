//! The computer's own sound output, and which emulated device the user has chosen to hear on it.

use anyhow::{Result, anyhow};
use rheum_audio::{Device, Performance, Player, PlayerError};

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
    Open(Player),
    /// The output would not open or has gone, and the user has been told so.
    Missing,
}

pub(crate) struct Loudspeakers {
    /// The devices that the sound key cycles through. The last is `None`, for silence.
    choices: Vec<Option<Device>>,
    /// An index into `choices`.
    chosen: usize,
    output: Output,
}

impl Loudspeakers {
    pub(crate) fn new(devices: &[Device], first: Option<Device>) -> Self {
        let unlisted = first.filter(|first| devices.iter().all(|it| it.name() != first.name()));
        let choices: Vec<_> =
            devices.iter().copied().chain(unlisted).map(Some).chain([None]).collect();
        let name = |choice: &Option<Device>| choice.map(|device| device.name());
        let chosen = choices.iter().position(|choice| name(choice) == name(&first)).unwrap_or(0);
        Self { choices, chosen, output: Output::Unopened }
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

    /// The player, which is opened when it is first needed. If the output fails, this warns once
    /// and gives `None` from then on.
    pub(super) fn player(&mut self) -> Option<&Player> {
        let outcome = match &self.output {
            Output::Unopened if self.device().is_some() => {
                Player::open().map(|player| self.output = Output::Open(player))
            }
            Output::Open(player) => player.check(),
            _ => Ok::<_, PlayerError>(()),
        };
        if let Err(error) = outcome {
            terminal::note(format_args!("{error}; going on without sound"));
            self.output = Output::Missing;
        }
        if let Output::Open(player) = &self.output { Some(player) } else { None }
    }
}
