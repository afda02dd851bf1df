//! The card that a game is shown on, and the second card of a split screen.

use anyhow::Result;
use rheum_engine::session::{Session, SessionDisplay};
use rheum_video::{Backend, Picture, Settings, Shown, TubeSize};

use super::monitors::Monitor;
use crate::host::direction::Direction;
use crate::host::split::{Split, first_partner};
use crate::media::export::DisplayStyle;
use crate::media::input::describe_conversion;

/// What the cards show at one moment. The left of a split comes second.
pub(super) type Pictures = (Shown, Option<Shown>);

pub(crate) struct Cards {
    /// The card that the keys change. In a split it is on the right.
    pub(super) main: SessionDisplay,
    pub(super) style: DisplayStyle,
    /// The modes that the keys go through.
    backends: Vec<&'static dyn Backend>,
    /// The mode that was shown before this one, which a split puts on the left.
    earlier: &'static dyn Backend,
    left: Option<(SessionDisplay, Split)>,
}

impl Cards {
    pub(crate) fn new(
        main: SessionDisplay,
        style: DisplayStyle,
        backends: &[&'static dyn Backend],
    ) -> Self {
        let names: Vec<_> = backends.iter().map(|it| it.mode().name).collect();
        let current = names.iter().position(|&it| it == main.backend.mode().name).unwrap_or(0);
        let earlier = backends[first_partner(current, &names)];
        Self { main, style, backends: backends.to_vec(), earlier, left: None }
    }

    /// Brings the cards up to date, and returns whether they look different.
    pub(super) fn update(&mut self, session: &mut Session) -> Result<bool> {
        let left = self.left.as_mut().map(|(display, _)| display.update(session)).transpose()?;
        Ok(self.main.update(session)? || left == Some(true))
    }

    pub(super) fn change_mode(
        &mut self,
        direction: Direction,
        session: &mut Session,
    ) -> Result<()> {
        let mut backend = self.main.backend;
        self.earlier = backend;
        direction.change_backend(&mut backend, &self.backends);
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

    pub(super) fn move_split(&mut self, direction: Direction) {
        self.left.iter_mut().for_each(|(_, split)| *split = split.moved(direction));
    }

    pub(super) fn monitor(&self) -> Monitor {
        Monitor::of(&self.main.backend.mode(), &self.main.settings, self.style)
    }

    /// The modes on show, with the colours and dither of the main one.
    pub(super) fn title(&self) -> String {
        let left = self.left.as_ref().map(|(it, _)| format!("{} | ", it.backend.mode().name));
        let (mode, choices) =
            (self.main.backend.mode(), describe_conversion(self.main.converter()));
        format!("{}{} ({choices})", left.unwrap_or_default(), mode.name)
    }

    pub(super) fn show(&self) -> Result<Pictures> {
        let left = self.left.as_ref().map(|(display, _)| display.screen().show()).transpose()?;
        Ok((self.main.screen().show()?, left))
    }

    pub(super) fn tube(&self, (main, left): &Pictures, size: TubeSize) -> Result<Picture> {
        let right = self.style.apply(main, size)?;
        let Some((left, (display, split))) = left.as_ref().zip(self.left.as_ref()) else {
            return Ok(right);
        };
        let left = (self.style.apply(left, size)?, display.backend.mode().name);
        split.draw([left, (right, self.main.backend.mode().name)])
    }
}
