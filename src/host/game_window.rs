//! A game in the window.

use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_video::{Backend, Frame, Picture, Settings};
use winit::event::{ElementState, MouseButton};

use super::controls::{Control, Gamepads, HELP, control_of};
use super::overlay::framed;
use super::sound_channel::{SoundSender, seat};
use super::window::{Event, Reply, Show, TICK};
use super::{Loudspeakers, WorkshopOverlay};
use crate::media::export::DisplayStyle;
use crate::media::input::choices_of;
use crate::terminal;
use rheum_engine::game::Point;
use rheum_engine::session::{Projector, Request, Session};
use rheum_engine::sound::{GameDriver, SoundSetup};
use rheum_engine::world::Input;

/// After a longer stall than this, the game goes on from where it was and does not catch up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(500);

pub(crate) struct GameWindow {
    session: Session,
    projector: Projector,
    finish: DisplayStyle,
    backends: Vec<&'static dyn Backend>,
    setup: SoundSetup,
    loudspeakers: Loudspeakers,
    /// With the generation of the world that it follows.
    podium: Option<(SoundSender, u32)>,
    gamepads: Gamepads,
    next_tick: Instant,
    shows_help: bool,
    workbench: Option<WorkshopOverlay>,
}

/// The pixel of the screen that is so far across and down the tube.
pub(super) fn pixel_at([across, down]: [f64; 2]) -> Point {
    Point::new((across * Frame::WIDTH as f64) as i32, (down * Frame::HEIGHT as f64) as i32)
}

impl GameWindow {
    /// The key for the video mode goes through `backends`.
    pub(crate) fn new(
        session: Session,
        projector: Projector,
        finish: DisplayStyle,
        backends: &[&'static dyn Backend],
        setup: SoundSetup,
        loudspeakers: Loudspeakers,
    ) -> Self {
        let (backends, gamepads, next_tick) = (backends.to_vec(), Gamepads::open(), Instant::now());
        Self {
            session,
            projector,
            finish,
            backends,
            setup,
            loudspeakers,
            podium: None,
            gamepads,
            next_tick,
            shows_help: false,
            workbench: None,
        }
    }

    pub(crate) fn with(self, workbench: Option<WorkshopOverlay>) -> Self {
        Self { workbench, ..self }
    }

    /// Says whether there is anything new to draw around the game.
    fn tick(&mut self) -> bool {
        self.gamepads.requests().into_iter().for_each(|request| self.session.request(request));
        let has_news = self.workbench.as_mut().map(|workbench| workbench.tick(&mut self.session));
        if has_news.is_none() {
            self.session.tick().into_iter().for_each(terminal::note);
        }
        self.conduct();
        has_news == Some(true)
    }

    fn control(&mut self, control: Control) -> Result<Reply> {
        let (mut backend, mut settings): (_, Settings) =
            (self.projector.backend, self.projector.settings);
        match control {
            Control::Game(Request::Escape) if self.shows_help => self.shows_help = false,
            Control::Game(request) => {
                self.session.request(request);
                return Ok(Reply::None);
            }
            Control::Mode(step) => {
                let place = self
                    .backends
                    .iter()
                    .position(|it| it.mode().name == backend.mode().name)
                    .unwrap_or(0);
                backend = self.backends[step.position_after(place, self.backends.len())];
            }
            Control::Dither(step) => step.change_dither(&mut settings, &backend.mode()),
            Control::Variant(step) => step.change_variant(&mut settings, &backend.mode()),
            Control::Sound(step) => {
                self.loudspeakers.switch_device(step);
                self.podium = None;
            }
            Control::Crt => self.finish = self.finish.toggled(),
            Control::Help => self.shows_help = !self.shows_help,
        }
        self.projector = Projector::new(backend, settings, &self.session)?;
        self.projector.update(&mut self.session)?;
        Ok(Reply::Redraw)
    }

    fn conduct(&mut self) {
        let (device, generation) = (self.loudspeakers.device(), self.session.generation());
        let Some(player) = self.loudspeakers.player() else { return };
        player.set_volume(if device.is_some() { self.session.volume() } else { 0.0 });
        // The music goes on under the menu, so that the volume can be set by ear. A film's sound
        // would run ahead of its picture.
        let is_held = self.workbench.as_ref().is_some_and(WorkshopOverlay::is_paused)
            || self.session.is_in_menu() && self.session.world().film().is_some();
        player.set_paused(self.session.is_paused() || is_held);
        if is_held {
            // Ticks may be run or taken back in silence, and the music must then find its place.
            self.podium = None;
            return;
        }
        self.podium.take_if(|(_, followed)| *followed != generation);
        if let (None, Some(device)) = (&self.podium, device) {
            let (podium, pit) = seat(GameDriver::new(&device, &self.setup));
            player.play(pit);
            self.podium = Some((podium, generation));
        }
        if let Some((podium, _)) = &mut self.podium {
            podium.follow(self.session.world());
        }
    }
}

impl Show for GameWindow {
    const HAS_CURSOR: bool = true;

    fn needs_pointer(&self) -> bool {
        self.workbench.as_ref().is_some_and(WorkshopOverlay::needs_pointer)
    }

    fn may_close(&mut self) -> bool {
        self.workbench.as_mut().is_none_or(WorkshopOverlay::may_close)
    }

    fn title(&self) -> String {
        let status =
            self.workbench.as_ref().map(|it| format!(" - {}", it.status())).unwrap_or_default();
        let (game, mode) =
            (&self.session.world().game().program.title, self.projector.backend.mode().name);
        format!(
            "{game} - {mode} ({}) - sound {}{status}",
            choices_of(self.projector.converter(), self.projector.converter().dither()),
            self.loudspeakers.device_name()
        )
    }

    fn begin(&mut self) {
        self.conduct();
        self.next_tick = Instant::now();
    }

    fn handle(&mut self, event: Event) -> Result<Reply> {
        // The game's own list of keys is closed first.
        let workbench = self.workbench.as_mut().filter(|_| !self.shows_help);
        if workbench.is_some_and(|workbench| workbench.handle(&event, &mut self.session)) {
            return Ok(Reply::Redraw);
        }
        let input = match event {
            Event::Key { key, modifiers, is_repeat } => {
                return control_of(&key, modifiers, is_repeat)
                    .map_or(Ok(Reply::None), |control| self.control(control));
            }
            Event::Pointer(shares) => Input::PointAt(pixel_at(shares)),
            Event::Button(MouseButton::Left, ElementState::Pressed) => Input::Click,
            Event::Button(MouseButton::Right, ElementState::Pressed) => Input::RightClick,
            Event::Button(MouseButton::Middle, ElementState::Pressed) => Input::Skip,
            Event::Wheel(notches) => Input::Scroll(notches),
            Event::Button(..) => return Ok(Reply::None),
        };
        self.control(Control::Game(Request::Input(input)))
    }

    fn advance(&mut self) -> Result<(Reply, Duration)> {
        let (now, mut has_changed) = (Instant::now(), false);
        if now.saturating_duration_since(self.next_tick) > LONGEST_CATCH_UP {
            self.next_tick = now;
            // The sound has gone on meanwhile, and a film's must come back to its picture.
            self.podium.take_if(|_| self.session.world().film().is_some());
        }
        if self.next_tick <= now {
            while self.next_tick <= now {
                has_changed |= self.tick();
                self.next_tick += TICK;
            }
            has_changed |= self.projector.update(&mut self.session)?;
        }
        let reply = match self.session.take_quit() {
            true if self.may_close() => Reply::Quit,
            false if !has_changed => Reply::None,
            _ => Reply::Redraw,
        };
        Ok((reply, self.next_tick.saturating_duration_since(Instant::now())))
    }

    fn render(&self, size: (usize, usize)) -> Result<Picture> {
        let window = framed(size, self.shows_help.then_some(HELP), |tube| {
            self.finish.apply(&self.projector.screen().show()?, tube)
        })?;
        match &self.workbench {
            Some(workbench) => workbench.draw_over(&window, &self.session),
            None => Ok(window),
        }
    }

    fn screenshot(&self) -> Result<(Picture, &'static str)> {
        let shown = self.projector.screen().show()?;
        Ok((self.finish.apply(&shown, shown.even_size())?, self.projector.backend.mode().name))
    }
}
