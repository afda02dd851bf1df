//! The card that a game is shown on, and the second card of a split screen.

use anyhow::Result;
use rheum_engine::game::Game;
use rheum_engine::session::{Session, SessionDisplay};
use rheum_video::{Backend, Picture, RgbiMonitor, Settings, Shown, TubeSize};

use super::direction::Direction;
use super::monitors::Monitor;
use super::split::{Split, first_partner};
use crate::Plugs;
use crate::export::DisplayStyle;
use crate::flags::{VideoFlags, chosen_backend};
use crate::input::describe_conversion;

/// What the cards show at one moment. The left of a split comes second.
pub type Pictures = (Shown, Option<Shown>);

pub struct Cards {
    /// The card that the keys change. In a split it is on the right.
    pub main: SessionDisplay,
    pub style: DisplayStyle,
    /// The modes that the keys go through.
    backends: Vec<&'static dyn Backend>,
    /// The mode that was shown before this one, which a split puts on the left.
    earlier: &'static dyn Backend,
    left: Option<(SessionDisplay, Split)>,
}

impl Cards {
    /// The card and monitor that `--video` and the flags name, or else those that the player last
    /// chose.
    pub fn new(
        video: Option<&str>,
        flags: &VideoFlags,
        session: &mut Session,
        plugs: &Plugs,
    ) -> Result<Self> {
        let last = session.hardware_options().clone();
        let mode = video
            .or(last.video.as_deref().filter(|it| plugs.backend(it).is_some()))
            .or_else(|| exact_mode(session.world().game(), plugs));
        let mut settings = flags.look()?.settings;
        let monitor = RgbiMonitor::NAMED.iter().find(|it| last.monitor.as_deref() == Some(it.0));
        settings.monitor = settings.monitor.or(monitor.map(|it| it.1));
        settings.phosphor = settings.phosphor.or(last.phosphor.and_then(|it| it.parse().ok()));
        let style = if last.crt == Some(true) { DisplayStyle::Crt } else { flags.display_style() };
        let mut main = SessionDisplay::new(chosen_backend(mode, plugs)?, settings, session)?;
        main.update(session)?;

        let backends = plugs.backends();
        let names: Vec<_> = backends.iter().map(|it| it.mode().name).collect();
        let current = names.iter().position(|&it| it == main.backend.mode().name).unwrap_or(0);
        let earlier = backends[first_partner(current, &names)];
        Ok(Self { main, style, backends: backends.to_vec(), earlier, left: None })
    }

    /// Brings the cards up to date, and returns whether they look different.
    pub fn update(&mut self, session: &mut Session) -> Result<bool> {
        let left = self.left.as_mut().map(|(display, _)| display.update(session)).transpose()?;
        Ok(self.main.update(session)? || left == Some(true))
    }

    /// The mode that a key leads to.
    pub(super) fn neighbour(&self, direction: Direction) -> &'static dyn Backend {
        let mut backend = self.main.backend;
        direction.change_backend(&mut backend, &self.backends);
        backend
    }

    pub(super) fn change_mode(
        &mut self,
        backend: &'static dyn Backend,
        session: &mut Session,
    ) -> Result<()> {
        self.earlier = self.main.backend;
        self.main = SessionDisplay::new(backend, self.main.settings, session)?;
        self.update(session).map(drop)
    }

    pub(super) fn change_settings(
        &mut self,
        session: &mut Session,
        change: impl FnOnce(&mut Settings, &mut DisplayStyle),
    ) -> Result<()> {
        let mut settings = self.main.settings;
        change(&mut settings, &mut self.style);
        self.main = SessionDisplay::new(self.main.backend, settings, session)?;
        if let Some((left, _)) = &mut self.left {
            *left = SessionDisplay::new(left.backend, settings, session)?.beside_another();
        }
        self.update(session).map(drop)
    }

    pub(super) fn toggle_split(&mut self, session: &mut Session) -> Result<()> {
        if self.left.take().is_none() {
            let left = SessionDisplay::new(self.earlier, self.main.settings, session)?;
            self.left = Some((left.beside_another(), Split::MIDDLE));
        }
        self.update(session).map(drop)
    }

    pub fn move_split(&mut self, direction: Direction) {
        self.left.iter_mut().for_each(|(_, split)| *split = split.moved(direction));
    }

    pub(super) fn monitor(&self) -> Monitor {
        Monitor::of(&self.main.backend.mode(), &self.main.settings, self.style)
    }

    /// The modes on show, with the colours and dither of the main one.
    pub fn title(&self) -> String {
        let left = self.left.as_ref().map(|(it, _)| format!("{} | ", it.backend.mode().name));
        let (mode, choices) =
            (self.main.backend.mode(), describe_conversion(self.main.converter()));
        format!("{}{} ({choices})", left.unwrap_or_default(), mode.name)
    }

    pub fn show(&self) -> Result<Pictures> {
        let left = self.left.as_ref().map(|(display, _)| display.screen().show()).transpose()?;
        Ok((self.main.screen().show()?, left))
    }

    pub fn tube(&self, (main, left): &Pictures, size: TubeSize) -> Result<Picture> {
        let right = self.style.apply(main, size)?;
        let Some((left, (display, split))) = left.as_ref().zip(self.left.as_ref()) else {
            return Ok(right);
        };
        let left = (self.style.apply(left, size)?, display.backend.mode().name);
        split.draw([left, (right, self.main.backend.mode().name)])
    }
}

/// The mode that has every pixel and colour of a larger screen, which is the default for such a game.
pub fn exact_mode(game: &Game, plugs: &Plugs) -> Option<&'static str> {
    let mut modes = plugs.backends().iter().map(|it| it.mode());
    game.program.screen_size?;
    Some(modes.find(|it| it.size() == game.program.frame_size() && it.inks() == 256)?.name)
}
