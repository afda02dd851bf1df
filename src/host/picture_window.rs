//! A picture or a film in the window, with music behind it.

mod clock;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rheum_audio::Repeat;
use rheum_video::Picture;
use winit::event::MouseButton;

use self::clock::{Clock, Progress};
use super::keys::{Action, Change, action_of};
use super::overlay::with_fault;
use super::window::{Event, Reply, Show, TICK};
use super::{Loudspeakers, Viewer};
use crate::media::input::{Art, Music, Originals};
use crate::watch::Watch;
use rheum_engine::sound::SoundSetup;

/// How often a still window wakes to see whether the sound device is still there.
const SOUND_CHECK: Duration = Duration::from_millis(500);
/// Music that outlasts a film by no more than this was meant to end with it.
const OVERRUN: Duration = Duration::from_millis(250);

pub(crate) struct PictureWindow {
    viewer: Viewer,
    music: Option<Arc<Music>>,
    setup: SoundSetup,
    loudspeakers: Loudspeakers,
    /// Whether the music has been started.
    has_played: bool,
    progress: Progress,
    originals: Option<Originals>,
    /// Why the files, as they were last saved, are not what is on show.
    fault: Option<String>,
    clock: Clock,
    /// Across the tube, from 0 to 1.
    pointer_share: f64,
    is_dragging: bool,
}

impl PictureWindow {
    pub(crate) fn new(
        viewer: Viewer,
        music: Option<Music>,
        setup: SoundSetup,
        loudspeakers: Loudspeakers,
    ) -> Self {
        Self {
            viewer,
            music: music.map(Arc::new),
            setup,
            loudspeakers,
            has_played: false,
            progress: Progress::default(),
            originals: None,
            fault: None,
            clock: Clock::start(),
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
        let outcomes =
            [art.map(|art| self.replace_art(art?)), music.map(|music| self.replace_music(music?))];
        let has_news = outcomes.iter().any(Option::is_some);
        if has_news {
            let error = outcomes.into_iter().flatten().find_map(Result::err);
            self.fault = error.map(|error| format!("{error:#}"));
        }
        has_news
    }

    /// A film with music starts again, since its laps may now be of another length.
    fn replace_art(&mut self, art: Art) -> Result<()> {
        let was_film = self.viewer.film_length().is_some();
        self.viewer.replace_art(art)?;
        if was_film || self.viewer.film_length().is_some() {
            self.has_played = false;
            self.play();
        }
        Ok(())
    }

    /// It plays from its start.
    fn replace_music(&mut self, music: Music) -> Result<()> {
        let is_alike = self.music.as_ref().is_none_or(|old| old.own_device() == music.own_device());
        anyhow::ensure!(is_alike, "{}: this is now for another device", music.path().display());
        self.has_played = false;
        self.music = Some(Arc::new(music));
        self.play();
        Ok(())
    }

    /// The time after which a film's music starts again: with the first lap that finds it over.
    fn round(&self) -> Option<Duration> {
        let Repeat::Times(times) = self.setup.playback.repeat else { return None };
        Some(whole_laps(self.music.as_ref()?.duration(times), self.viewer.film_length()?))
    }

    /// Plays on the chosen device, from wherever the music has got to.
    fn play(&mut self) {
        let (device, round) = (self.loudspeakers.device(), self.round());
        let Some((music, player)) = self.music.clone().zip(self.loudspeakers.player()) else {
            return;
        };
        player.set_paused(self.clock.is_paused());
        player.set_volume(if device.is_some() { 1.0 } else { 0.0 });
        // A log has only one device, on which it has run on unheard.
        let Some(device) = device.filter(|_| !self.has_played || music.own_device().is_none())
        else {
            return;
        };
        if !self.has_played && self.viewer.film_length().is_some() {
            self.clock.rewind();
            self.progress = Progress::default();
        }
        let (setup, progress) = (self.setup.clone(), self.progress.clone());
        let from = move |position: Duration| {
            let mut setup = setup.clone();
            setup.playback.start += round.map_or(position, |round| within(position, round));
            progress.watch(music.perform(&device, &setup), position)
        };
        if std::mem::replace(&mut self.has_played, true) {
            player.hand_over(from.clone());
        } else {
            player.play(from(Duration::ZERO));
        }
        if let Some(round) = round {
            player.repeat_every(round, from);
        }
    }

    /// Sets a film's clock by its music.
    fn keep_in_step(&mut self) {
        let player = self.loudspeakers.player().filter(|_| self.viewer.film_length().is_some());
        if let Some(heard) = player.and_then(|player| self.progress.take_heard(player.delay())) {
            self.clock.follow(heard);
        }
    }

    fn act(&mut self, action: Action) -> Result<Reply> {
        match action {
            Action::Change(change) => self.viewer.apply(change)?,
            Action::Sound(step) => {
                self.loudspeakers.switch_device(step);
                self.play();
            }
            Action::Pause => {
                self.clock.toggle_pause();
                // What was reported before a pause says nothing of the time after it.
                self.progress.take_heard(Duration::ZERO);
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

/// The length of the fewest laps of a film that hold some music.
fn whole_laps(music: Duration, lap: Duration) -> Duration {
    let laps = music.saturating_sub(OVERRUN).as_nanos().div_ceil(lap.as_nanos().max(1));
    lap.saturating_mul(laps.clamp(1, u32::MAX.into()) as u32)
}

/// How far into its round a time is.
fn within(time: Duration, round: Duration) -> Duration {
    Duration::from_nanos((time.as_nanos() % round.as_nanos().max(1)) as u64)
}

impl Show for PictureWindow {
    fn title(&self) -> String {
        let paused = if self.clock.is_paused() { ", paused" } else { "" };
        format!("{} - sound {}{paused}", self.viewer.title(), self.loudspeakers.device_name())
    }

    fn begin(&mut self) {
        // A window can take seconds to open.
        self.clock.rewind();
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
        self.keep_in_step();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn music_gets_as_many_laps_of_the_film_as_it_needs() {
        let millis = Duration::from_millis;
        for (music, round) in [(0, 2000), (1500, 2000), (2200, 2000), (2300, 4000), (9000, 10_000)]
        {
            assert_eq!(whole_laps(millis(music), millis(2000)), millis(round));
        }
    }
}
