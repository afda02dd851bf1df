//! The window of `rheum view`: pictures and films, with music behind them.

mod clock;
mod export;
mod keys;
mod music;
mod open_files;
mod strip;
mod view;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_audio::Repeat;
use rheum_video::Picture;
use winit::event::{ElementState, MouseButton};

use self::clock::Clock;
use self::export::WavExport;
use self::keys::{Command, HELP, command_of};
pub(crate) use self::music::MusicPlayer;
use self::open_files::ArtAndMode;
pub(crate) use self::open_files::OpenFiles;
use self::strip::{Readings, Strip};
pub(crate) use self::view::PictureView;
use super::decoration::{framed, with_fault};
use super::notice::Notice;
use super::window::{Event, Reply, WindowApp};
use crate::media::Playlist;
use crate::watch::Watch;
use crate::{files, terminal};
use rheum_frontend::controls::Direction;
use rheum_frontend::controls::Split;
use rheum_frontend::controls::Switch;
use rheum_frontend::controls::TICK;
use rheum_frontend::input::{Art, Music};
use rheum_frontend::machines::Names;

pub(crate) struct PictureWindow {
    view: PictureView,
    player: MusicPlayer,
    files: OpenFiles,
    /// How often each of the user's tunes is played.
    repeat: Repeat,
    /// What has been dropped since the last picture. Several files come one at a time.
    dropped: Vec<PathBuf>,
    /// Whether the playlists have moved on from the open picture and the open tune. Files are opened
    /// once a picture, so that a held key does not queue up work.
    has_stepped: [bool; 2],
    /// Why the picture and the tune could not be read, if they could not.
    faults: [Option<String>; 2],
    clock: Clock,
    drawing_time: Duration,
    strip: Strip,
    readings: Readings,
    notice: Notice,
    shows_help: bool,
    /// The pointer's position across the tube, from 0 to 1.
    pointer_share: f64,
    is_dragging: bool,
    wav_export: Option<WavExport>,
}

fn fault_of(outcome: Result<()>) -> Option<String> {
    outcome.err().map(|error| format!("{error:#}"))
}

fn step(list: &mut Playlist, direction: Direction) -> bool {
    list.position = direction.index_after(list.position, list.len().max(1));
    list.len() > 1
}

impl PictureWindow {
    /// `faults` says why the first picture and the first tune are not the ones on show, if they are not.
    pub(crate) fn new(
        view: PictureView,
        player: MusicPlayer,
        files: OpenFiles,
        repeat: Repeat,
        faults: [Option<String>; 2],
    ) -> Self {
        Self {
            strip: Strip::new(files.pictures.len() == 0 && files.tunes.len() > 0),
            view,
            player,
            files,
            repeat,
            dropped: Vec::new(),
            has_stepped: [false; 2],
            faults,
            clock: Clock::start(),
            drawing_time: Duration::ZERO,
            readings: Readings::default(),
            notice: Notice::default(),
            shows_help: false,
            pointer_share: 0.0,
            is_dragging: false,
            wav_export: None,
        }
    }

    /// Opens whichever files have been dropped, stepped to or saved, and returns whether there were
    /// any.
    fn open_files(&mut self) -> bool {
        let dropped = std::mem::take(&mut self.dropped);
        let (has_pictures, has_tunes) = self.files.add(&dropped).unwrap_or_else(|error| {
            self.notice.show(terminal::plain(format!("{error:#}")));
            (false, false)
        });
        if self.player.has_ended() {
            self.has_stepped[1] |= step(&mut self.files.tunes, Direction::Next);
        }
        let [picture, tune] = std::mem::take(&mut self.has_stepped);
        let (picture, tune) = (picture || has_pictures, tune || has_tunes);
        if picture {
            let read = self.files.read_picture();
            self.faults[0] = fault_of(read.and_then(|it| it.map_or(Ok(()), |it| self.show(it))));
            if self.faults[0].is_some() {
                // The last picture must not pass for this one.
                self.show((Art::test_card(), None)).unwrap_or_else(terminal::note);
            }
        }
        if tune {
            let mut music = None;
            self.faults[1] = fault_of(self.files.read_tune().map(|it| music = it));
            self.play_from_start(music);
        }
        if picture || tune {
            self.files.watch();
            self.strip.wake();
        }
        self.reload() || picture || tune || !dropped.is_empty()
    }

    /// A file that is saved with a fault leaves its last good form on show.
    fn reload(&mut self) -> bool {
        let (art, music) = self.files.reread();
        let has_changed = art.is_some() || music.is_some();
        if let Some(art) = art {
            self.faults[0] = fault_of(art.and_then(|it| self.show(it)));
        }
        if let Some(music) = music {
            self.faults[1] = fault_of(music.map(|it| self.play_from_start(Some(it))));
        }
        has_changed
    }

    /// Shows other art. If the old or the new is a film the music restarts, since the length of a
    /// lap may have changed.
    fn show(&mut self, art: ArtAndMode) -> Result<()> {
        let was_film = self.view.film_length().is_some();
        self.view.replace_art(art)?;
        if was_film || self.view.film_length().is_some() {
            self.clock.rewind();
            self.player.rewind();
            self.play();
        }
        Ok(())
    }

    fn play_from_start(&mut self, music: Option<Music>) {
        self.player.set_repeat(self.repeat);
        self.player.load(music);
        self.play();
    }

    fn play(&mut self) {
        if self.player.play(self.view.film_length()) && self.view.film_length().is_some() {
            self.clock.rewind();
        }
    }

    fn switch(&mut self, switch: Switch) -> Result<()> {
        self.view.switch(switch)?;
        match switch {
            Switch::Mode(_) | Switch::ModeAt(_) => {
                self.notice.show(Names::of_mode(&self.view.mode()).with_year);
            }
            Switch::Sound(direction) => {
                self.player.switch_device(direction);
                self.play();
                self.notice.show(Names::of_device(self.player.device()).with_year);
            }
            Switch::Dither(_) | Switch::Variant(_) => {
                let choices = self.view.display().choices();
                if !choices.is_empty() {
                    self.notice.show(choices);
                }
            }
            Switch::Crt | Switch::Split => {}
        }
        Ok(())
    }

    /// Tells which files an export has written, or why it has not.
    fn report(&mut self, written: Result<String>) {
        let text = match written {
            Ok(names) => {
                terminal::print(&names).unwrap_or_else(terminal::note);
                format!("Wrote {names}")
            }
            Err(error) => format!("{error:#}"),
        };
        self.notice.show(terminal::plain(text));
    }

    /// Carries out what a key or a click has asked for.
    fn execute(&mut self, command: Command) -> Result<Reply> {
        match command {
            Command::Switch(switch) => self.switch(switch)?,
            Command::Background(direction) => self.view.change_background(direction)?,
            Command::SwapSides => self.view.swap_sides()?,
            Command::MoveSplit(direction) => self.view.move_split(|it| it.moved(direction)),
            Command::StepPicture(to) => self.has_stepped[0] |= step(&mut self.files.pictures, to),
            Command::StepTune(to) => self.has_stepped[1] |= step(&mut self.files.tunes, to),
            Command::Seek(share) => {
                self.player.seek(share).unwrap_or_else(|error| self.notice.show(error.to_string()));
            }
            Command::ExportPicture => self.report(export::write_picture(&self.view)),
            Command::ExportTune if self.wav_export.is_some() => {}
            Command::ExportTune => match WavExport::start(&self.player) {
                Ok(export) => {
                    self.wav_export = Some(export);
                    self.notice.show("Writing a WAV file...");
                }
                Err(error) => self.report(Err(error)),
            },
            Command::PinStrip => self.strip.is_pinned = !self.strip.is_pinned,
            Command::Pause => {
                self.clock.toggle_pause();
                self.player.toggle_pause();
            }
            Command::Help => self.shows_help = !self.shows_help,
            Command::Escape if self.shows_help => self.shows_help = false,
            Command::Escape => return Ok(Reply::Leave),
            Command::FullScreen => return Ok(Reply::FullScreen),
            Command::Quit => return Ok(Reply::Quit),
        }
        Ok(Reply::Redraw)
    }

    /// Brings what the strip says up to date, and returns whether that shows.
    fn update_readings(&mut self) -> bool {
        let numbered = |list: &Playlist, name: String| {
            let name = list.current().map_or(name, files::name_of);
            list.number().map_or(name.clone(), |number| format!("{number} {name}"))
        };
        let music = self.player.music();
        let name = music.map(|it| files::name_of(it.path())).unwrap_or_default();
        let title = music.and_then(|it| it.title()).map(|it| format!(": {it}")).unwrap_or_default();
        let readings = Readings {
            picture: numbered(&self.files.pictures, self.view.art_name()),
            mode: Names::of_mode(&self.view.mode()).short,
            tune: numbered(&self.files.tunes, name) + &title,
            place: self.player.place().map(|(place, length)| (place.as_secs(), length.as_secs())),
            device: Names::of_device(self.player.device()).short,
            is_paused: self.clock.is_paused(),
        };
        std::mem::replace(&mut self.readings, readings.clone()) != readings && self.strip.is_shown()
    }
}

impl WindowApp for PictureWindow {
    fn title(&self) -> String {
        let paused = if self.clock.is_paused() { ", paused" } else { "" };
        format!("{} - sound {}{paused}", self.view.title(), self.player.device_name())
    }

    fn begin(&mut self) {
        self.files.watch();
        // A window can take seconds to open, and a film should not lose them.
        self.clock.rewind();
        self.strip.wake();
        self.play();
    }

    fn end(&mut self) {
        if let Some(export) = self.wav_export.take() {
            export.finish().and_then(terminal::print).unwrap_or_else(terminal::note);
        }
    }

    fn handle(&mut self, event: Event) -> Result<Reply> {
        let mut has_changed = false;
        let command = match event {
            Event::Key(press) => command_of(&press, self.view.is_split()),
            Event::Wheel(1..) => Some(Command::StepPicture(Direction::Next)),
            Event::Wheel(..=-1) => Some(Command::StepPicture(Direction::Previous)),
            Event::Drop(path) => {
                self.dropped.push(path);
                None
            }
            Event::Pointer(pointer) => {
                let pointer = pointer.shares();
                (self.pointer_share, has_changed) = (pointer[0], self.strip.point_at(pointer));
                None
            }
            Event::Button(MouseButton::Left, state) => {
                let command = self.strip.command(Direction::Next).filter(|_| state.is_pressed());
                self.is_dragging = state.is_pressed() && command.is_none();
                command
            }
            Event::Button(MouseButton::Right, ElementState::Pressed) => {
                self.strip.command(Direction::Previous)
            }
            _ => None,
        };
        if self.is_dragging && self.view.is_split() {
            self.view.move_split(|_| Split::at(self.pointer_share));
            has_changed = true;
        }
        let reply = if has_changed { Reply::Redraw } else { Reply::None };
        command.map_or(Ok(reply), |command| self.execute(command))
    }

    fn advance(&mut self) -> Result<(Reply, Duration)> {
        let mut has_changed = self.open_files() | self.notice.expire() | self.strip.expire();
        if let Some(export) = self.wav_export.take_if(|it| it.is_finished()) {
            self.report(export.finish());
            has_changed = true;
        }
        has_changed |= self.update_readings();
        let heard = self.player.heard_at(Instant::now() + self.drawing_time);
        let reply = |has_changed| if has_changed { Reply::Redraw } else { Reply::None };
        if !self.view.is_moving() || self.clock.is_paused() {
            return Ok((reply(has_changed), Watch::INTERVAL));
        }
        if let Some(heard) = heard.filter(|_| self.view.film_length().is_some()) {
            self.clock.follow(heard);
        }
        let tick = (self.clock.elapsed().as_nanos() / TICK.as_nanos()) as u32;
        has_changed |= self.view.advance_to(tick.into())?;
        Ok((reply(has_changed), (TICK * (tick + 1)).saturating_sub(self.clock.elapsed())))
    }

    fn render(&self, size: (usize, usize)) -> Result<Picture> {
        let window = framed(size, self.shows_help.then_some(HELP), |tube| self.view.tube(tube))?;
        let window = self.strip.draw_over(window, &self.readings)?;
        let fault = self.faults.iter().find_map(Option::as_deref);
        self.notice.draw_over(with_fault(window, fault)?)
    }

    fn set_drawing_time(&mut self, time: Duration) {
        self.drawing_time = time;
    }

    fn screenshot(&self) -> Result<(Picture, &'static str)> {
        Ok((self.view.screenshot()?, self.view.mode().name))
    }
}
