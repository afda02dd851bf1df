//! The seam between a game's window and a tool that is laid over it, such as the workshop.

use anyhow::Result;
use rheum_video::{Picture, TubeSize};

use super::window::Event;
use rheum_engine::session::Session;

/// A tool that sees a game window's events before the game does, runs the session's ticks, and
/// draws on top of the finished picture. Its drawing passes through no card and is in no screenshot.
pub(crate) trait Overlay {
    /// A few words about the overlay's state, for the window's title.
    fn status(&self) -> String;

    /// Whether the overlay has stopped the game. The window keeps the sound silent meanwhile.
    fn is_paused(&self) -> bool;

    /// Whether the desktop's pointer should show, because the game's cursor is not following it.
    fn needs_pointer(&self) -> bool;

    /// Whether keys are typing a text in the overlay.
    fn is_typing(&self) -> bool;

    /// Whether the window may close. An overlay that would lose work can warn the user and refuse.
    fn may_close(&mut self) -> bool;

    /// Runs 60 times a second in place of [`Session::tick`], so the overlay decides whether the game
    /// advances. Returns whether the overlay has anything new to draw.
    fn tick(&mut self, session: &mut Session) -> bool;

    /// Returns whether the overlay has taken the event, which the game then does not get.
    fn handle(&mut self, event: &Event, session: &mut Session) -> bool;

    /// The picture of the whole window. `tube` draws the game at whatever size there is room for.
    fn draw(
        &self,
        size: (usize, usize),
        tube: &dyn Fn(TubeSize) -> Result<Picture>,
        session: &Session,
    ) -> Result<Picture>;
}
