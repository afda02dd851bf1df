//! A picture in the window, with music behind it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_video::Picture;
use winit::event::MouseButton;

use super::keys::{Action, Change, action_of};
use super::overlay::with_fault;
use super::window::{Event, Reply, Show, TICK};
use super::{Loudspeakers, Viewer};
use crate::assets::{Music, Originals, SoundSetup};
use crate::watch::Watch;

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
    originals: Option<Originals>,
    /// Why the files, as they were last saved, are not what is on show.
    fault: Option<String>,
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
            originals: None,
            fault: None,
            clock,
            pointer_share: 0.0,
            is_dragging: false,
        }
    }

    /// Shows and plays the files afresh whenever they are saved.
    pub(crate) fn following(self, originals: Option<Originals>) -> Self {
        Self { originals, ..self }
    }

    /// Says whether there was anything to read again.
    fn reload(&mut self) -> bool {
        let Some((art, music)) = self.originals.as_mut().map(Originals::reread) else {
            return false;
        };
        let outcomes = [
            art.map(|art| self.viewer.replace_art(art?)),
            music.map(|music| self.replace_music(music?)),
        ];
        let has_news = outcomes.iter().any(Option::is_some);
        if has_news {
            let error = outcomes.into_iter().flatten().find_map(Result::err);
            self.fault = error.map(|error| format!("{error:#}"));
        }
        has_news
    }

    /// It plays from its start.
    fn replace_music(&mut self, music: Music) -> Result<()> {
        let is_alike = self.music.as_ref().is_none_or(|old| old.own_device() == music.own_device());
        anyhow::ensure!(is_alike, "{}: this is now for another device", music.path().display());
        self.has_music_begun = false;
        self.music = Some(Arc::new(music));
        self.play();
        Ok(())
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
        let mut has_changed = self.reload();
        let reply = |has_changed| if has_changed { Reply::Redraw } else { Reply::None };
        if !self.viewer.is_moving() || self.clock.is_paused() {
            let wait = if self.originals.is_some() { Watch::INTERVAL } else { SOUND_CHECK };
            return Ok((reply(has_changed), wait));
        }
        let tick = (self.clock.elapsed().as_nanos() / TICK.as_nanos()) as u32;
        has_changed |= self.viewer.advance_to(tick.into())?;
        Ok((reply(has_changed), (TICK * (tick + 1)).saturating_sub(self.clock.elapsed())))
    }

    fn render(&self, size: (usize, usize)) -> Result<Picture> {
        with_fault(self.viewer.render(size)?, self.fault.as_deref())
    }

    fn screenshot(&self) -> Result<(Picture, &'static str)> {
        Ok((self.viewer.screenshot()?, self.viewer.mode_name()))
    }
}
