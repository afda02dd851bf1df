//! The workshop in a game's window: its keys, and what it draws over the picture.

mod debug_draw;
mod editor_overlay;
mod keys;
mod prompt;

use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_video::{Picture, Rgb};
use winit::event::{ElementState, MouseButton};

use self::editor_overlay::EditorOverlay;
use self::keys::{EDITOR_HELP, HELP};
use self::prompt::{MessageKind, Prompt};
use super::Overlay;
use super::decoration::{FAULT, draw_band, draw_help};
use super::window::{Event, pixel_at};
use crate::terminal::{self, counted};
use crate::workshop::editor::{Edit, Editor};
use crate::workshop::{Message, Remote, Workshop};
use rheum_engine::game::Point;
use rheum_engine::session::Session;
use rheum_frontend::export::PANEL;
use rheum_frontend::export::RgbCanvas;
use rheum_script::{self as script, SourceErrors};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const PAN_PIXELS: i32 = 32;
/// How far past its edges a room can be scrolled, to get at corners that lie outside it.
const PAN_MARGIN: i32 = 64;
const PAUSED: Rgb = Rgb::from_hex(0x18_3060);

/// The workshop's console, room editor and pause, as an [`Overlay`].
pub(crate) struct WorkshopOverlay {
    workshop: Workshop,
    remote: Option<Box<dyn Remote>>,
    prompt: Prompt,
    shows_console: bool,
    /// The room editor and its drawing, while it is open.
    editing: Option<(Editor, EditorOverlay)>,
    shows_help: bool,
    /// The pointer's position, in pixels of the screen.
    pointer: Point,
    /// The latest message and when it came. It shows for a while if the console is closed.
    notice: Option<(String, MessageKind, Instant)>,
    /// Whether the user has been told that leaving would lose changes.
    is_warned: bool,
}

impl WorkshopOverlay {
    pub(crate) fn new(workshop: Workshop, remote: Option<Box<dyn Remote>>) -> Self {
        Self {
            workshop,
            remote,
            prompt: Prompt::new(),
            shows_console: false,
            editing: None,
            shows_help: false,
            pointer: Point::default(),
            notice: Some((
                "F8 is the console, and F9 the room editor".into(),
                MessageKind::Plain,
                Instant::now(),
            )),
            is_warned: false,
        }
    }

    /// Adds a message to the console, and shows it as the notice.
    fn notify(&mut self, text: String, kind: MessageKind) {
        self.prompt.add(&text, kind);
        self.notice = Some((text, kind, Instant::now()));
    }

    /// Shows the workshop's messages in the console and the terminal, and returns whether there
    /// were any.
    fn show_messages(&mut self, session: &mut Session) -> bool {
        let was_paused = self.is_paused();
        let messages = match &mut self.remote {
            Some(remote) => remote.exchange(&mut self.workshop, session),
            None => self.workshop.take_messages(),
        };
        let has_changed = !messages.is_empty() || self.is_paused() != was_paused;
        for message in messages {
            match message {
                Message::Said(_) => {}
                Message::Answer(text) | Message::Location(text) => {
                    terminal::note(&text);
                    self.notify(text, MessageKind::Plain);
                }
                Message::Fault(text) => {
                    terminal::note(&text);
                    self.notify(text, MessageKind::Fault);
                }
                Message::Broken(error) if error.is::<SourceErrors>() => terminal::report(error),
                Message::Broken(error) => terminal::note(error),
            }
        }
        has_changed
    }

    /// Returns whether the event was for the workshop.
    fn try_handle(&mut self, event: &Event, session: &mut Session) -> Result<bool> {
        if let Event::Pointer(shares) = *event {
            self.pointer = pixel_at(shares, session.frame());
        }
        if let Some((editor, _)) = &mut self.editing {
            editor.pointer = self.pointer - session.as_drawn().plan().offset;
        }
        match event {
            _ if session.is_in_menu() => Ok(false),
            Event::Key(press) => self.press(press, session),
            Event::Control(is_held) => {
                Ok(*is_held && (self.shows_console || self.editing.is_some()))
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
}

impl Overlay for WorkshopOverlay {
    fn is_paused(&self) -> bool {
        self.workshop.is_paused()
    }

    fn needs_pointer(&self) -> bool {
        self.editing.is_some() || self.is_paused()
    }

    fn is_typing(&self) -> bool {
        self.shows_console
    }

    fn status(&self) -> String {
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

    fn may_close(&mut self) -> bool {
        let unsaved = self.workshop.unsaved_changes();
        if unsaved == 0 || std::mem::replace(&mut self.is_warned, true) {
            return true;
        }
        let warning = format!(
            "{} to rooms would be lost: Ctrl+S saves, or leave again",
            counted(unsaved, "change")
        );
        self.notify(warning, MessageKind::Fault);
        false
    }

    fn tick(&mut self, session: &mut Session) -> bool {
        // A remote must have its say before the first tick too.
        let has_reloaded = self.workshop.reload_if_changed(session) | self.show_messages(session);
        self.workshop.tick(session);
        if let Some((editor, _)) = &mut self.editing {
            if editor.follow(session.world()) {
                session.viewpoint = None;
            }
            editor.pointer = self.pointer - session.as_drawn().plan().offset;
        }
        let has_expired =
            self.notice.take_if(|(.., since)| since.elapsed() > NOTICE_TIME).is_some();
        self.show_messages(session)
            || has_reloaded
            || has_expired
            || self.editing.is_some() && !self.is_paused()
    }

    fn handle(&mut self, event: &Event, session: &mut Session) -> bool {
        let is_taken = self.try_handle(event, session).unwrap_or_else(|error| {
            self.notify(script::in_brief(&error), MessageKind::Fault);
            true
        });
        self.show_messages(session);
        is_taken
    }

    fn draw_over(&self, window: &Picture, session: &Session) -> Result<Picture> {
        let mut canvas = RgbCanvas::of(window);
        if let Some((editor, editor_overlay)) =
            self.editing.as_ref().filter(|_| !session.is_in_menu())
        {
            editor_overlay.draw(&mut canvas, editor, session, self.workshop.unsaved_changes());
        }
        let mut top =
            self.workshop.fault().map_or(0, |fault| draw_band(&mut canvas, 0, fault, FAULT));
        if self.is_paused() {
            let tick = session.world().ticks_played();
            let within = if session.world().is_halted() { "within" } else { "at" };
            top = draw_band(&mut canvas, top, &format!("Paused {within} tick {tick}"), PAUSED);
        }
        if self.shows_console && !session.is_in_menu() {
            self.prompt.draw(&mut canvas, top, self.prompt_text());
        } else if let Some((text, kind, _)) = &self.notice {
            draw_band(
                &mut canvas,
                top,
                text,
                if *kind == MessageKind::Fault { FAULT } else { PANEL },
            );
        }
        if self.shows_help {
            let size = canvas.size();
            draw_help(&mut canvas, if self.editing.is_some() { EDITOR_HELP } else { HELP }, size);
        }
        canvas.into_picture()
    }
}

/// Scrolls the room one step, apart from the game's own camera. Returns `true`, as the event is
/// taken.
fn pan(session: &mut Session, way: Point) -> bool {
    let (from, size) = (session.as_drawn().story().camera.corner, session.world().scenery().size);
    let along = |from: i32, way: i32, room: i32, screen: usize| {
        (from + way * PAN_PIXELS).clamp(-PAN_MARGIN, (room - screen as i32 / 2).max(PAN_MARGIN))
    };
    session.viewpoint = Some(Point::new(
        along(from.x, way.x, size.x, session.frame().size().width),
        along(from.y, way.y, size.y, session.frame().size().height),
    ));
    true
}
