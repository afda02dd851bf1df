//! The workshop in a game's window: its keys, and what it draws over the picture.

mod editor_overlay;
mod keys;
mod pen;
mod prompt;

use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_video::{Frame, Picture, Rgb};
use winit::event::{ElementState, MouseButton};

use self::editor_overlay::EditorOverlay;
use self::keys::{EDITOR_HELP, HELP};
use self::prompt::{Prompt, Tone};
use super::overlay::{FAULT, PANEL, draw_band, draw_help};
use super::window::Event;
use crate::media::export::RgbCanvas;
use crate::terminal::{self, counted};
use crate::workshop::editor::{Edit, Editor};
use crate::workshop::{Message, Workshop};
use rheum_engine::game::Point;
use rheum_engine::session::Session;
use rheum_script::{self as script, SourceErrors};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const PAN_PIXELS: i32 = 32;
/// How far past its edges a room can be scrolled, to get at corners that lie outside it.
const PAN_MARGIN: i32 = 64;
const PAUSED: Rgb = Rgb::from_hex(0x18_3060);

pub(crate) struct WorkshopOverlay {
    workshop: Workshop,
    prompt: Prompt,
    shows_console: bool,
    editing: Option<(Editor, EditorOverlay)>,
    shows_help: bool,
    /// On the screen.
    pointer: Point,
    /// The latest message, for those who have no console open.
    notice: Option<(String, Tone, Instant)>,
    /// Whether the user has been told that leaving would lose changes.
    is_warned: bool,
}

impl WorkshopOverlay {
    pub(crate) fn new(workshop: Workshop) -> Self {
        Self {
            workshop,
            prompt: Prompt::new(),
            shows_console: false,
            editing: None,
            shows_help: false,
            pointer: Point::default(),
            notice: Some((
                "F8 is the console, and F9 the room editor".into(),
                Tone::Plain,
                Instant::now(),
            )),
            is_warned: false,
        }
    }

    pub(super) fn is_paused(&self) -> bool {
        self.workshop.is_paused()
    }

    /// Whether the game's own cursor has stopped following the mouse.
    pub(super) fn needs_pointer(&self) -> bool {
        self.editing.is_some() || self.is_paused()
    }

    pub(super) fn status(&self) -> String {
        let states = [
            (self.workshop.fault().is_some(), "does not build"),
            (self.is_paused(), "paused"),
            (self.shows_console, "console"),
            (self.editing.is_some(), "editing"),
            (self.workshop.unsaved_changes() > 0, "unsaved"),
        ];
        let words = states.into_iter().filter(|(is_so, _)| *is_so).map(|(_, word)| word);
        ["workshop"].into_iter().chain(words).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn may_close(&mut self) -> bool {
        let unsaved = self.workshop.unsaved_changes();
        if unsaved == 0 || std::mem::replace(&mut self.is_warned, true) {
            return true;
        }
        let warning = format!(
            "{} to rooms would be lost: Ctrl+S saves, or leave again",
            counted(unsaved, "change")
        );
        self.tell(warning, Tone::Fault);
        false
    }

    fn tell(&mut self, text: String, tone: Tone) {
        self.prompt.add(&text, tone);
        self.notice = Some((text, tone, Instant::now()));
    }

    /// Passes on what the workshop has to say, and says whether there was anything.
    fn listen(&mut self) -> bool {
        let messages = self.workshop.take_messages();
        let has_news = !messages.is_empty();
        for message in messages {
            match message {
                Message::Said(_) => {}
                Message::Answer(text) => {
                    terminal::note(&text);
                    self.tell(text, Tone::Plain);
                }
                Message::Fault(text) => {
                    terminal::note(&text);
                    self.tell(text, Tone::Fault);
                }
                Message::Broken(error) if error.is::<SourceErrors>() => terminal::report(error),
                Message::Broken(error) => terminal::note(error),
            }
        }
        has_news
    }

    /// Lets a tick go by, and says whether there is anything new to draw.
    pub(super) fn tick(&mut self, session: &mut Session) -> bool {
        let has_reloaded = self.workshop.reload_if_changed(session);
        self.workshop.tick(session);
        if let Some((editor, _)) = &mut self.editing {
            if editor.follow(session.world()) {
                session.viewpoint = None;
            }
            editor.pointer = self.pointer - session.as_drawn().plan().offset;
        }
        let has_expired =
            self.notice.take_if(|(.., since)| since.elapsed() > NOTICE_TIME).is_some();
        self.listen() || has_reloaded || has_expired || self.editing.is_some() && !self.is_paused()
    }

    /// Says whether the event was for the workshop.
    pub(super) fn handle(&mut self, event: &Event, session: &mut Session) -> bool {
        let is_taken = self.take(event, session).unwrap_or_else(|error| {
            self.tell(script::in_brief(&error), Tone::Fault);
            true
        });
        self.listen();
        is_taken
    }

    fn take(&mut self, event: &Event, session: &mut Session) -> Result<bool> {
        if let Event::Pointer(shares) = *event {
            self.pointer = super::game_window::pixel_at(shares);
        }
        if let Some((editor, _)) = &mut self.editing {
            editor.pointer = self.pointer - session.as_drawn().plan().offset;
        }
        match event {
            _ if session.is_in_menu() => Ok(false),
            Event::Key { key, modifiers, is_repeat } => {
                self.press(key, *modifiers, *is_repeat, session)
            }
            Event::Wheel(notches) if self.shows_console => {
                self.prompt.scroll(-isize::from(*notches));
                Ok(true)
            }
            _ if self.editing.is_none() => Ok(false),
            Event::Button(MouseButton::Left, state) => {
                self.edit(if state.is_pressed() { Edit::Press } else { Edit::Release }, session)
            }
            Event::Button(MouseButton::Right, ElementState::Pressed) => {
                let goal = self.pointer - session.as_drawn().plan().offset;
                session.world_mut().stroll_to(goal);
                Ok(true)
            }
            Event::Wheel(notches) => Ok(pan(session, Point::new(i32::from(*notches), 0))),
            _ => Ok(true),
        }
    }

    fn edit(&mut self, edit: Edit, session: &mut Session) -> Result<bool> {
        self.is_warned = false;
        let mut closed = Editor::default();
        let editor = self.editing.as_mut().map_or(&mut closed, |(editor, _)| editor);
        editor.edit(edit, &mut self.workshop, session).map(|()| true)
    }

    pub(super) fn draw_over(&self, window: &Picture, session: &Session) -> Result<Picture> {
        let mut canvas = RgbCanvas::of(window);
        if let Some((editor, blueprint)) = self.editing.as_ref().filter(|_| !session.is_in_menu()) {
            blueprint.draw(&mut canvas, editor, session, self.workshop.unsaved_changes());
        }
        let mut top =
            self.workshop.fault().map_or(0, |fault| draw_band(&mut canvas, 0, fault, FAULT));
        if self.is_paused() {
            let tick = session.world().ticks_played();
            let within = if session.world().is_halted() { "within" } else { "at" };
            top = draw_band(&mut canvas, top, &format!("Paused {within} tick {tick}"), PAUSED);
        }
        if self.shows_console && !session.is_in_menu() {
            self.prompt.draw(&mut canvas, top, self.lead());
        } else if let Some((text, tone, _)) = &self.notice {
            draw_band(&mut canvas, top, text, if *tone == Tone::Fault { FAULT } else { PANEL });
        }
        if self.shows_help {
            let size = canvas.size();
            draw_help(&mut canvas, if self.editing.is_some() { EDITOR_HELP } else { HELP }, size);
        }
        canvas.into_picture()
    }
}

/// Scrolls the room a step, away from the game's own camera.
fn pan(session: &mut Session, way: Point) -> bool {
    let (from, size) = (session.as_drawn().story().camera.corner, session.world().scenery().size);
    let along = |from: i32, way: i32, room: i32, screen: usize| {
        (from + way * PAN_PIXELS).clamp(-PAN_MARGIN, (room - screen as i32 / 2).max(PAN_MARGIN))
    };
    session.viewpoint = Some(Point::new(
        along(from.x, way.x, size.x, Frame::WIDTH),
        along(from.y, way.y, size.y, Frame::HEIGHT),
    ));
    true
}
