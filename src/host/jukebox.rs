//! The music behind a window, on whichever device the user has switched to.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use rheum_audio::{Device, Performance, Player, PlayerError};

use super::keys::Step;
use crate::assets::{Music, SoundSetup};
use crate::plugs::NO_SOUND;
use crate::terminal;

/// Plays to the loudspeakers, and returns when all has been heard.
pub(crate) fn play_to_the_end(performance: Box<dyn Performance>) -> Result<()> {
    let player =
        Player::open().map_err(|error| anyhow!("{error}; write a file with -o out.wav"))?;
    player.play(performance);
    Ok(player.wait()?)
}

enum Loudspeakers {
    /// Silence needs no sound device, so none is opened until there is something to hear.
    Unopened,
    Open(Player),
    /// The user has been warned.
    Missing,
}

pub(crate) struct Jukebox {
    music: Option<Arc<Music>>,
    setup: SoundSetup,
    /// The devices that can play the music, and last `None` for silence.
    choices: Vec<Option<Device>>,
    chosen: usize,
    is_paused: bool,
    loudspeakers: Loudspeakers,
}

impl Jukebox {
    /// Will start on `first`, with the key going through those of `devices` that suit the music.
    pub(crate) fn new(
        music: Option<Music>,
        setup: SoundSetup,
        first: Option<Device>,
        devices: &[Device],
    ) -> Self {
        let playable = music.iter().flat_map(|music| music.playable_on(devices));
        let choices: Vec<_> = playable.map(Some).chain([None]).collect();
        let name = |choice: &Option<Device>| choice.map(|device| device.name());
        let chosen = choices.iter().position(|choice| name(choice) == name(&first)).unwrap_or(0);
        Self {
            music: music.map(Arc::new),
            setup,
            choices,
            chosen,
            is_paused: false,
            loudspeakers: Loudspeakers::Unopened,
        }
    }

    pub(super) fn device_name(&self) -> &'static str {
        self.choices[self.chosen].map_or(NO_SOUND, |device| device.name())
    }

    /// Plays on the chosen device, from wherever the music has got to.
    pub(super) fn play(&mut self) {
        let Some(music) = self.music.clone() else { return };
        match (&self.loudspeakers, self.choices[self.chosen]) {
            (Loudspeakers::Unopened, Some(device)) => match Player::open() {
                Ok(player) => {
                    player.set_paused(self.is_paused);
                    player.play(music.perform(&device, &self.setup));
                    self.loudspeakers = Loudspeakers::Open(player);
                }
                Err(error) => self.go_on_in_silence(&error),
            },
            (Loudspeakers::Open(player), choice) => {
                // A log has only one device, on which it has run on unheard.
                if let Some(device) = choice.filter(|_| music.own_device().is_none()) {
                    let mut setup = self.setup.clone();
                    player.hand_over(move |position| {
                        setup.playback.start = position;
                        music.perform(&device, &setup)
                    });
                }
                player.set_muted(choice.is_none());
            }
            _ => {}
        }
    }

    pub(super) fn switch_device(&mut self, step: Step) {
        self.chosen = step.position_after(self.chosen, self.choices.len());
        self.play();
    }

    pub(super) fn set_paused(&mut self, paused: bool) {
        self.is_paused = paused;
        if let Loudspeakers::Open(player) = &self.loudspeakers {
            player.set_paused(paused);
        }
    }

    /// Notices a sound device that has gone.
    pub(super) fn check_device(&mut self) {
        if let Loudspeakers::Open(player) = &self.loudspeakers
            && let Err(error) = player.check()
        {
            self.go_on_in_silence(&error);
        }
    }

    fn go_on_in_silence(&mut self, error: &PlayerError) {
        terminal::note(format_args!("{error}; going on without sound"));
        self.loudspeakers = Loudspeakers::Missing;
    }
}
