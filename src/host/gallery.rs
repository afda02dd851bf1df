//! A picture in the window, with music behind it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_video::Picture;
use winit::event::MouseButton;

use super::keys::{Action, Change, action_of};
use super::window::{Event, Reply, Show, TICK};
use super::{Loudspeakers, Viewer};
use crate::assets::{Music, SoundSetup};

/// How often a still window wakes to see whether the sound device is still there.
const SOUND_CHECK: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
enum Clock {
    Running { since: Instant, before: Duration },
    Paused(Duration),
}

impl Clock {
    fn elapsed(self) -> Duration {
        match self {
            Self::Running { since, before } => before + since.elapsed(),
            Self::Paused(elapsed) => elapsed,
        }
    }

    fn is_paused(self) -> bool {
        matches!(self, Self::Paused(_))
    }

    fn toggled(self) -> Self {
        match self {
            Self::Running { .. } => Self::Paused(self.elapsed()),
            Self::Paused(before) => Self::Running { since: Instant::now(), before },
        }
    }
}

pub(crate) struct Gallery {
    viewer: Viewer,
    music: Option<Arc<Music>>,
    setup: SoundSetup,
    loudspeakers: Loudspeakers,
    has_music_begun: bool,
    clock: Clock,
    /// Across the tube, from 0 to 1.
    pointer_share: f64,
    is_dragging: bool,
}

impl Gallery {
    pub(crate) fn new(
        viewer: Viewer,
        music: Option<Music>,
        setup: SoundSetup,
        loudspeakers: Loudspeakers,
    ) -> Self {
        let clock = Clock::Running { since: Instant::now(), before: Duration::ZERO };
        Self {
            viewer,
            music: music.map(Arc::new),
            setup,
            loudspeakers,
            has_music_begun: false,
            clock,
            pointer_share: 0.0,
            is_dragging: false,
        }
    }

    /// Plays on the chosen device, from wherever the music has got to.
    fn play(&mut self) {
        let (device, mut setup) = (self.loudspeakers.device(), self.setup.clone());
        let Some((music, player)) = self.music.clone().zip(self.loudspeakers.player()) else {
            return;
        };
        player.set_paused(self.clock.is_paused());
        match device {
            Some(device) if !std::mem::replace(&mut self.has_music_begun, true) => {
                player.play(music.perform(&device, &setup));
            }
            // A log has only one device, on which it has run on unheard.
            Some(device) if music.own_device().is_none() => player.hand_over(move |position| {
                setup.playback.start = position;
                music.perform(&device, &setup)
            }),
            _ => {}
        }
        player.set_volume(if device.is_some() { 1.0 } else { 0.0 });
    }

    fn act(&mut self, action: Action) -> Result<Reply> {
        match action {
            Action::Change(change) => self.viewer.apply(change)?,
            Action::Sound(step) => {
                self.loudspeakers.switch_device(step);
                self.play();
            }
            Action::Pause => {
                self.clock = self.clock.toggled();
                self.loudspeakers
                    .player()
                    .inspect(|player| player.set_paused(self.clock.is_paused()));
            }
            Action::Escape if self.viewer.shows_help() => self.viewer.apply(Change::Help)?,
            Action::Escape => return Ok(Reply::Leave),
            Action::FullScreen => return Ok(Reply::FullScreen),
            Action::Quit => return Ok(Reply::Quit),
        }
        Ok(Reply::Redraw)
    }
}

impl Show for Gallery {
    fn title(&self) -> String {
        let paused = if self.clock.is_paused() { ", paused" } else { "" };
        format!("{} - sound {}{paused}", self.viewer.title(), self.loudspeakers.device_name())
    }

    fn begin(&mut self) {
        self.play();
    }

    fn handle(&mut self, event: Event) -> Result<Reply> {
        match event {
            Event::Key { key, modifiers, is_repeat } => {
                let action = action_of(&key, modifiers)
                    .filter(|it| !is_repeat || matches!(it, Action::Change(Change::MoveSplit(_))));
                return action.map_or(Ok(Reply::None), |action| self.act(action));
            }
            Event::Pointer([across, _]) => self.pointer_share = across,
            Event::Button(MouseButton::Left, state) => self.is_dragging = state.is_pressed(),
            _ => {}
        }
        Ok(if self.is_dragging && self.viewer.drag_split(self.pointer_share) {
            Reply::Redraw
        } else {
            Reply::None
        })
    }

    fn advance(&mut self) -> Result<(Reply, Duration)> {
        self.loudspeakers.player();
        if !self.viewer.is_moving() || self.clock.is_paused() {
            return Ok((Reply::None, SOUND_CHECK));
        }
        let tick = (self.clock.elapsed().as_nanos() / TICK.as_nanos()) as u32;
        let reply = if self.viewer.advance_to(tick.into())? { Reply::Redraw } else { Reply::None };
        Ok((reply, (TICK * (tick + 1)).saturating_sub(self.clock.elapsed())))
    }

    fn render(&self, size: (usize, usize)) -> Result<Picture> {
        self.viewer.render(size)
    }

    fn screenshot(&self) -> Result<(Picture, &'static str)> {
        Ok((self.viewer.screenshot()?, self.viewer.mode_name()))
    }
}
