//! Which emulated sound device the user has chosen to hear.

use rheum_audio::Device;

use super::direction::Direction;
use crate::NO_SOUND;

pub struct DeviceChoice {
    /// The devices that the sound key cycles through. The last is `None`, for silence.
    choices: Vec<Option<Device>>,
    /// An index into `choices`.
    chosen: usize,
}

impl DeviceChoice {
    pub fn new(devices: &[Device], first: Option<Device>) -> Self {
        let unlisted = first.filter(|first| devices.iter().all(|it| it.name() != first.name()));
        let choices: Vec<_> =
            devices.iter().copied().chain(unlisted).map(Some).chain([None]).collect();
        let name = |choice: &Option<Device>| choice.map(|device| device.name());
        Self {
            chosen: choices.iter().position(|it| name(it) == name(&first)).unwrap_or(0),
            choices,
        }
    }

    /// `None` is silence.
    pub fn device(&self) -> Option<Device> {
        self.choices[self.chosen]
    }

    pub fn name(&self) -> &'static str {
        self.device().map_or(NO_SOUND, |device| device.name())
    }

    pub fn switch(&mut self, direction: Direction) {
        self.chosen = direction.index_after(self.chosen, self.choices.len());
    }
}
