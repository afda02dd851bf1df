//! The window of `rheum view`: a picture or a film, with music behind it.

mod clock;
mod keys;
mod view;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_audio::{Player, Repeat};
use rheum_video::Picture;
use winit::event::MouseButton;

use self::clock::Clock;
use self::keys::{Change, Command, command_of};
pub(crate) use self::view::PictureView;
use super::Loudspeakers;
use super::decoration::with_fault;
use super::ticker::TICK;
use super::window::{Event, Reply, WindowApp};
use crate::media::input::{Art, Music, WatchedFiles};
use crate::watch::Watch;
use rheum_engine::sound::SoundSetup;

/// How often a window with nothing moving wakes to check that the sound output is still there.
const SOUND_CHECK: Duration = Duration::from_millis(500);
/// Music that outlasts a film by no more than this was meant to end with it.
const OVERRUN: Duration = Duration::from_millis(250);

pub(crate) struct PictureWindow {
    view: PictureView,
    music: Option<Arc<Music>>,
    setup: SoundSetup,
    loudspeakers: Loudspeakers,
    /// Whether the music has been started.
    has_played: bool,
    watched_files: Option<WatchedFiles>,
    /// The error that kept the files from being reloaded when they were last saved.
    fault: Option<String>,
    clock: Clock,
    drawing_time: Duration,
    /// The pointer's position across the tube, from 0 to 1.
    pointer_share: f64,
    is_dragging: bool,
}

impl PictureWindow {
    pub(crate) fn new(
        view: PictureView,
        music: Option<Music>,
        setup: SoundSetup,
        loudspeakers: Loudspeakers,
    ) -> Self {
        Self {
            view,
            music: music.map(Arc::new),
            setup,
            loudspeakers,
            has_played: false,
            watched_files: None,
            fault: None,
            clock: Clock::start(),
            drawing_time: Duration::ZERO,
            pointer_share: 0.0,
            is_dragging: false,
        }
    }

    /// Makes the window reload the picture and the music whenever their files are saved.
    pub(crate) fn watching(self, watched_files: Option<WatchedFiles>) -> Self {
        Self { watched_files, ..self }
    }

    /// Reloads whichever files have been saved, and returns whether there were any.
    fn reload(&mut self) -> bool {
        let Some((art, music)) = self.watched_files.as_mut().map(WatchedFiles::reread) else {
            return false;
        };
        let outcomes =
            [art.map(|art| self.replace_art(art?)), music.map(|music| self.replace_music(music?))];
        let has_changed = outcomes.iter().any(Option::is_some);
        if has_changed {
            let error = outcomes.into_iter().flatten().find_map(Result::err);
            self.fault = error.map(|error| format!("{error:#}"));
        }
        has_changed
    }

    /// Shows other art. If the old or the new is a film the music restarts, since the length of a
    /// lap may have changed.
    fn replace_art(&mut self, art: Art) -> Result<()> {
        let was_film = self.view.film_length().is_some();
        self.view.replace_art(art)?;
        if was_film || self.view.film_length().is_some() {
            self.has_played = false;
            self.play();
        }
        Ok(())
    }

    /// Plays other music from its start.
    fn replace_music(&mut self, music: Music) -> Result<()> {
        let is_alike = self.music.as_ref().is_none_or(|old| old.own_device() == music.own_device());
        anyhow::ensure!(is_alike, "{}: this is now for another device", music.path().display());
        self.has_played = false;
        self.music = Some(Arc::new(music));
        self.play();
        Ok(())
    }

    /// How often a film's music restarts: at the first lap of the film that begins after the music
    /// has ended. `None` unless there is a film, and music that ends.
    fn period(&self) -> Option<Duration> {
        let Repeat::Times(times) = self.setup.playback.repeat else { return None };
        Some(whole_laps(self.music.as_ref()?.duration(times), self.view.film_length()?))
    }

    /// Plays the music on the chosen device, from wherever it has got to.
    fn play(&mut self) {
        let (device, period) = (self.loudspeakers.device(), self.period());
        let Some((music, player)) = self.music.clone().zip(self.loudspeakers.player()) else {
            return;
        };
        player.set_paused(self.clock.is_paused());
        player.set_volume(if device.is_some() { 1.0 } else { 0.0 });
        // A log has only one device. It plays on while muted, so there is nothing to restart.
        let Some(device) = device.filter(|_| !self.has_played || music.own_device().is_none())
        else {
            return;
        };
        if !self.has_played && self.view.film_length().is_some() {
            self.clock.rewind();
        }
        let setup = self.setup.clone();
        let from = move |position: Duration| {
            let mut setup = setup.clone();
            setup.playback.start += period.map_or(position, |period| within(position, period));
            music.perform(&device, &setup)
        };
        if std::mem::replace(&mut self.has_played, true) {
            player.hand_over(from.clone());
        } else {
            player.play(from(Duration::ZERO));
        }
        if let Some(period) = period {
            player.repeat_every(period, from);
        }
    }

    /// Corrects a film's clock by how far its music has been heard.
    fn sync_clock(&mut self) {
        let player = self.loudspeakers.player().filter(|_| self.view.film_length().is_some());
        if let Some(progress) = player.and_then(Player::progress).filter(|_| self.has_played) {
            self.clock.follow(progress.heard(Instant::now() + self.drawing_time));
        }
    }

    /// Carries out what a key has asked for.
    fn execute(&mut self, command: Command) -> Result<Reply> {
        match command {
            Command::Change(change) => self.view.apply(change)?,
            Command::Sound(direction) => {
                self.loudspeakers.switch_device(direction);
                self.play();
            }
            Command::Pause => {
                self.clock.toggle_pause();
                self.loudspeakers
                    .player()
                    .inspect(|player| player.set_paused(self.clock.is_paused()));
            }
            Command::Escape if self.view.shows_help() => self.view.apply(Change::Help)?,
            Command::Escape => return Ok(Reply::Leave),
            Command::FullScreen => return Ok(Reply::FullScreen),
            Command::Quit => return Ok(Reply::Quit),
        }
        Ok(Reply::Redraw)
    }
}

/// The length of the fewest whole laps of a film that the music fits into.
fn whole_laps(music: Duration, lap: Duration) -> Duration {
    let laps = music.saturating_sub(OVERRUN).as_nanos().div_ceil(lap.as_nanos().max(1));
    lap.saturating_mul(laps.clamp(1, u32::MAX.into()) as u32)
}

/// `time` modulo `period`.
fn within(time: Duration, period: Duration) -> Duration {
    Duration::from_nanos((time.as_nanos() % period.as_nanos().max(1)) as u64)
}

impl WindowApp for PictureWindow {
    fn title(&self) -> String {
        let paused = if self.clock.is_paused() { ", paused" } else { "" };
        format!("{} - sound {}{paused}", self.view.title(), self.loudspeakers.device_name())
    }

    fn begin(&mut self) {
        // A window can take seconds to open, and a film should not lose them.
        self.clock.rewind();
        self.play();
    }

    fn handle(&mut self, event: Event) -> Result<Reply> {
        match event {
            Event::Key { key, modifiers, is_repeat } => {
                let command = command_of(&key, modifiers)
                    .filter(|it| !is_repeat || matches!(it, Command::Change(Change::MoveSplit(_))));
                return command.map_or(Ok(Reply::None), |command| self.execute(command));
            }
            Event::Pointer([across, _]) => self.pointer_share = across,
            Event::Button(MouseButton::Left, state) => self.is_dragging = state.is_pressed(),
            _ => {}
        }
        Ok(if self.is_dragging && self.view.drag_split(self.pointer_share) {
            Reply::Redraw
        } else {
            Reply::None
        })
    }

    fn advance(&mut self) -> Result<(Reply, Duration)> {
        self.loudspeakers.player();
        let mut has_changed = self.reload();
        let reply = |has_changed| if has_changed { Reply::Redraw } else { Reply::None };
        if !self.view.is_moving() || self.clock.is_paused() {
            let wait = if self.watched_files.is_some() { Watch::INTERVAL } else { SOUND_CHECK };
            return Ok((reply(has_changed), wait));
        }
        self.sync_clock();
        let tick = (self.clock.elapsed().as_nanos() / TICK.as_nanos()) as u32;
        has_changed |= self.view.advance_to(tick.into())?;
        Ok((reply(has_changed), (TICK * (tick + 1)).saturating_sub(self.clock.elapsed())))
    }

    fn render(&self, size: (usize, usize)) -> Result<Picture> {
        with_fault(self.view.render(size)?, self.fault.as_deref())
    }

    fn set_drawing_time(&mut self, time: Duration) {
        self.drawing_time = time;
    }

    fn screenshot(&self) -> Result<(Picture, &'static str)> {
        Ok((self.view.screenshot()?, self.view.mode_name()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn music_gets_as_many_laps_of_the_film_as_it_needs() {
        let millis = Duration::from_millis;
        for (music, period) in [(0, 2000), (1500, 2000), (2200, 2000), (2300, 4000), (9000, 10_000)]
        {
            assert_eq!(whole_laps(millis(music), millis(2000)), millis(period));
        }
    }
}
