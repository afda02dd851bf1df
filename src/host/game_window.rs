//! The window of `rheum run`: a session, shown on a card and heard on a chip as it is played.

mod gamepads;
mod held_pictures;

use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_video::Picture;
use winit::event::{ElementState, MouseButton};

use self::gamepads::Gamepads;
use self::held_pictures::HeldPictures;
use super::decoration::framed;
use super::game_sound::GameSound;
use super::notice::Notice;
use super::window::{Event, Reply, WindowApp};
use super::{Loudspeakers, Overlay};
use crate::terminal;
use rheum_engine::session::{Request, Session};
use rheum_engine::sound::SoundSetup;
use rheum_engine::world::{self, Input};
use rheum_frontend::controls::{
    Cards, GAME_CATCH_UP, GAME_HELP, GameCommand, GameHardware, KeyPress, Pictures, Ticker,
    command_of, typed_by,
};

pub(crate) struct GameWindow {
    session: Session,
    cards: Cards,
    held_pictures: HeldPictures<Pictures>,
    loudspeakers: Loudspeakers,
    sound: GameSound,
    /// The session's generation when the sound was last updated. A new one means another world.
    sound_generation: u32,
    gamepads: Gamepads,
    ticker: Ticker,
    drawing_time: Duration,
    shows_help: bool,
    notice: Notice,
    /// Whether the player has been told that the game cannot be saved before it closes.
    is_warned: bool,
    overlay: Option<Box<dyn Overlay>>,
}

impl GameWindow {
    pub(crate) fn new(
        session: Session,
        cards: Cards,
        setup: SoundSetup,
        loudspeakers: Loudspeakers,
        overlay: Option<Box<dyn Overlay>>,
    ) -> Self {
        let mut window = Self {
            sound_generation: session.generation(),
            session,
            cards,
            held_pictures: HeldPictures::new(),
            loudspeakers: loudspeakers.with_low_latency(),
            sound: GameSound::new(setup),
            gamepads: Gamepads::open(),
            ticker: Ticker::new(GAME_CATCH_UP, Instant::now()),
            drawing_time: Duration::ZERO,
            shows_help: false,
            notice: Notice::default(),
            is_warned: false,
            overlay,
        };
        window.hardware().label_menu();
        window
    }

    /// Runs one tick, and returns whether the overlay has anything new to draw.
    fn tick(&mut self) -> bool {
        self.gamepads.requests().into_iter().for_each(|request| self.session.request(request));
        let has_changed = if let Some(overlay) = &mut self.overlay {
            overlay.tick(&mut self.session)
        } else {
            self.session.tick().into_iter().for_each(terminal::note);
            false
        };
        self.update_sound();
        has_changed
    }

    /// Carries out what a key or the mouse has asked for.
    fn execute(&mut self, command: GameCommand) -> Result<Reply> {
        match command {
            GameCommand::Game(Request::Escape) if self.shows_help => self.shows_help = false,
            GameCommand::Game(request) => {
                let only_points =
                    matches!(request, Request::Input(Input::PointAt(_) | Input::Release(_)));
                self.session.request(request);
                if only_points {
                    return Ok(Reply::None);
                }
                // Whatever this sets off is heard without waiting for the next tick or picture.
                self.ticker.hurry();
                return Ok(self.advance()?.0);
            }
            GameCommand::Switch(switch) => self.change_hardware(|it| it.switch(switch))?,
            GameCommand::MoveSplit(direction) => self.cards.move_split(direction),
            GameCommand::Help => self.shows_help = !self.shows_help,
        }
        Ok(Reply::Redraw)
    }

    fn hardware(&mut self) -> GameHardware<'_> {
        let Self { session, cards, loudspeakers, .. } = self;
        GameHardware { session, cards, devices: &mut loudspeakers.devices }
    }

    fn change_hardware(
        &mut self,
        change: impl FnOnce(&mut GameHardware) -> Result<Option<String>>,
    ) -> Result<()> {
        let device = self.loudspeakers.devices.name();
        if let Some(notice) = change(&mut self.hardware())? {
            self.notice.show(notice);
        }
        if self.loudspeakers.devices.name() != device {
            self.sound.restart();
        }
        self.held_pictures = HeldPictures::new();
        self.cards.update(&mut self.session).map(drop)
    }

    fn press(&mut self, press: &KeyPress) -> Result<Reply> {
        let typed = if self.is_typing() { typed_by(press) } else { Vec::new() };
        if typed.is_empty() {
            let command = command_of(press, &self.session.world().game().program);
            return command.map_or(Ok(Reply::None), |command| self.execute(command));
        }
        for input in typed {
            self.execute(GameCommand::Game(Request::Input(input)))?;
        }
        Ok(Reply::Redraw)
    }

    /// Brings the card up to date after some ticks, and returns whether the window must be drawn.
    fn update_display(&mut self) -> Result<bool> {
        let player = self.loudspeakers.player().filter(|_| !is_at_rest(&self.session));
        let Some(heard_at) = player.and_then(|player| self.sound.when_film_is_heard(player)) else {
            let has_changed = self.cards.update(&mut self.session)?;
            return Ok(self.held_pictures.advance(Instant::now(), false) || has_changed);
        };
        if self.held_pictures.shown().is_none() {
            self.held_pictures.begin_with(self.cards.show()?);
        }
        if self.cards.update(&mut self.session)? {
            let due = heard_at.checked_sub(self.drawing_time).unwrap_or(heard_at);
            self.held_pictures.add(due, self.cards.show()?);
        }
        Ok(false)
    }

    /// Brings the volume, the pause and the sounds that are playing into line with the session.
    fn update_sound(&mut self) {
        let (device, generation) = (self.loudspeakers.devices.device(), self.session.generation());
        let Some(player) = self.loudspeakers.player() else { return };
        player.set_volume(if device.is_some() { self.session.volume() } else { 0.0 });
        // The music goes on under the menu, so that the volume can be set by ear. A film's sound
        // would run ahead of its picture.
        let is_held = self.overlay.as_ref().is_some_and(|it| it.is_paused())
            || self.session.is_in_menu() && self.session.world().film().is_some();
        player.set_paused(self.session.is_paused() || is_held);
        if is_held {
            // Ticks may be run or rewound in silence, so the music must be restarted afterwards.
            self.sound.restart();
            return;
        }
        if std::mem::replace(&mut self.sound_generation, generation) != generation {
            self.sound.restart();
        }
        self.sound.update(player, device, self.session.world());
    }
}

fn is_at_rest(session: &Session) -> bool {
    session.is_paused() || session.is_in_menu()
}

impl WindowApp for GameWindow {
    const HAS_CURSOR: bool = true;

    fn needs_pointer(&self) -> bool {
        self.overlay.as_ref().is_some_and(|it| it.needs_pointer())
    }

    fn is_typing(&self) -> bool {
        self.overlay.as_ref().is_some_and(|it| it.is_typing())
            || self.session.world().is_typing() && !is_at_rest(&self.session)
    }

    /// If the game cannot be saved, the first request to close only raises a warning.
    fn may_close(&mut self) -> bool {
        if self.overlay.as_mut().is_some_and(|it| !it.may_close()) {
            return false;
        }
        if self.is_warned {
            return true;
        }
        let Err(error) = self.session.autosave() else { return true };
        self.notice.show(format!("Not saved: {}. Close again to leave.", terminal::plain(error)));
        self.is_warned = true;
        false
    }

    fn end(&mut self) {
        self.session.autosave().unwrap_or_else(terminal::note);
    }

    fn title(&self) -> String {
        let status =
            self.overlay.as_ref().map(|it| format!(" - {}", it.status())).unwrap_or_default();
        let (game, cards) = (&self.session.world().game().program.title, self.cards.title());
        format!("{game} - {cards} - sound {}{status}", self.loudspeakers.devices.name())
    }

    fn begin(&mut self) {
        self.update_sound();
        self.ticker.restart(Instant::now());
    }

    fn handle(&mut self, event: Event) -> Result<Reply> {
        // While the game's list of keys is open the overlay gets no events, so that Esc closes the
        // list.
        let overlay = self.overlay.as_mut().filter(|_| !self.shows_help);
        if overlay.is_some_and(|overlay| overlay.handle(&event, &mut self.session)) {
            return Ok(Reply::Redraw);
        }
        let input = match event {
            Event::Key(press) => return self.press(&press),
            Event::Control(is_held) => {
                self.session.request(Request::ShowHotSpots(is_held));
                return Ok(Reply::None);
            }
            Event::Pointer(pointer) => Input::PointAt(pointer.in_frame(self.session.frame())),
            Event::Button(button @ (MouseButton::Left | MouseButton::Right), state) => {
                let button = if button == MouseButton::Left {
                    world::MouseButton::Left
                } else {
                    world::MouseButton::Right
                };
                if state.is_pressed() { Input::Hold(button) } else { Input::Release(button) }
            }
            Event::Button(MouseButton::Middle, ElementState::Pressed) => Input::Skip,
            Event::Wheel(notches) => Input::Scroll(notches),
            Event::Button(..) | Event::Drop(_) => return Ok(Reply::None),
        };
        self.execute(GameCommand::Game(Request::Input(input)))
    }

    fn advance(&mut self) -> Result<(Reply, Duration)> {
        let (count, mut has_changed) = (self.ticker.take_due(Instant::now()), false);
        for _ in 0..count {
            has_changed |= self.tick();
        }
        for request in self.session.take_hardware_requests() {
            self.change_hardware(|it| it.serve(request))?;
            has_changed = true;
        }
        has_changed |= self.notice.expire();
        if count > 0 {
            if let Some(player) = self.loudspeakers.player() {
                self.sound.keep_in_step(player, &mut self.ticker);
            }
            has_changed |= self.update_display()?;
        }
        has_changed |= self.held_pictures.advance(Instant::now(), true);
        let reply = match self.session.take_quit() {
            true if self.may_close() => Reply::Quit,
            false if !has_changed => Reply::None,
            _ => Reply::Redraw,
        };
        let next =
            self.held_pictures.next_due().into_iter().fold(self.ticker.due_at(), Instant::min);
        Ok((reply, next - Instant::now()))
    }

    fn render(&self, size: (usize, usize)) -> Result<Picture> {
        let tube = |size| match self.held_pictures.shown() {
            Some(pictures) => self.cards.tube(pictures, size),
            None => self.cards.tube(&self.cards.show()?, size),
        };
        self.notice.draw_over(match self.overlay.as_ref().filter(|_| !self.shows_help) {
            Some(overlay) => overlay.draw(size, &tube, &self.session)?,
            None => framed(size, self.shows_help.then_some(GAME_HELP), tube)?,
        })
    }

    fn set_drawing_time(&mut self, time: Duration) {
        self.drawing_time = time;
    }

    fn screenshot(&self) -> Result<(Picture, &'static str)> {
        let pictures = self.cards.show()?;
        let tube = self.cards.tube(&pictures, pictures.0.even_size())?;
        Ok((tube, self.cards.main.backend.mode().name))
    }
}
