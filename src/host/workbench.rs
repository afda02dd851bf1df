//! The workshop in a game's window: its keys, and what it draws over the picture.

mod blueprint;
mod prompt;

use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_video::{Frame, Picture, Rgb};
use winit::event::{ElementState, MouseButton};
use winit::keyboard::{Key, ModifiersState, NamedKey};

use self::blueprint::{Blueprint, Layer};
use self::prompt::{Prompt, Tone};
use super::overlay::{FAULT, Help, PANEL, draw_band, draw_help};
use super::window::Event;
use crate::game::{Point, TICKS_PER_SECOND};
use crate::harness::Canvas;
use crate::script::{self, SourceErrors};
use crate::session::Session;
use crate::terminal::{self, counted};
use crate::workshop::editor::{Edit, Editor};
use crate::workshop::{Message, Workshop};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const PAN_PIXELS: i32 = 32;
/// How far past its edges a room can be scrolled, to get at corners that lie outside it.
const PAN_MARGIN: i32 = 64;
const PAUSED: Rgb = Rgb::from_hex(0x18_3060);

const HELP: Help = &[
    ("F8, `", "console"),
    ("F9", "room editor"),
    ("Space", "pause, or go on"),
    ("F10, Shift+F10", "a tick on, a tick back"),
    ("Ctrl+F10", "a second back"),
    ("F1", "the game's own keys"),
];

const EDITOR_HELP: Help = &[
    ("Drag", "a corner, a point, or what is selected"),
    ("Tab", "select the next under the pointer"),
    ("Arrows", "nudge"),
    ("B, C", "add a box, or a corner to one"),
    ("O, A, S", "add an object, its area, its stand point"),
    ("Delete", "remove"),
    ("Ctrl+Z, Ctrl+S", "undo, save"),
    ("Right click", "walk there"),
    ("Wheel, Shift+arrows", "scroll; Home follows the camera"),
    ("1-5", "boxes, things, z-planes, paths, strips"),
    ("F9, Esc", "back to the game"),
];

pub(crate) struct Workbench {
    workshop: Workshop,
    prompt: Prompt,
    shows_console: bool,
    editing: Option<(Editor, Blueprint)>,
    shows_help: bool,
    /// On the screen.
    pointer: Point,
    /// The latest message, for those who have no console open.
    notice: Option<(String, Tone, Instant)>,
    /// Whether the user has been told that leaving would lose changes.
    is_warned: bool,
}

impl Workbench {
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

    /// Lets so many ticks go by, and says whether there is anything new to draw.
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
            self.pointer = super::theatre::pixel_at(shares);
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

    fn press(
        &mut self,
        key: &Key,
        modifiers: ModifiersState,
        is_repeat: bool,
        session: &mut Session,
    ) -> Result<bool> {
        let (is_control, is_shifted) = (modifiers.control_key(), modifiers.shift_key());
        match key.as_ref() {
            Key::Named(NamedKey::F8 | NamedKey::F9) | Key::Character("`") if is_repeat => {}
            Key::Named(NamedKey::F8) | Key::Character("`") => {
                self.shows_console = !self.shows_console;
            }
            Key::Named(NamedKey::F9) => self.toggle_editor(session),
            Key::Named(NamedKey::F10) if is_control => {
                self.workshop.rewind(session, TICKS_PER_SECOND as usize)?;
            }
            Key::Named(NamedKey::F10) if is_shifted => self.workshop.rewind(session, 1)?,
            Key::Named(NamedKey::F10) => self.workshop.run_ticks(session, 1),
            Key::Named(NamedKey::F1) => {
                // A second press goes on to the game's own keys.
                self.shows_help = !self.shows_help;
                return Ok(self.shows_help || self.editing.is_some());
            }
            Key::Named(NamedKey::Escape) if self.shows_help => self.shows_help = false,
            Key::Named(NamedKey::Escape) if self.shows_console => {
                self.shows_console = false;
                self.workshop.abandon_entry();
            }
            Key::Named(NamedKey::Escape) if self.editing.is_some() => self.toggle_editor(session),
            Key::Character("s" | "S") if is_control => return self.edit(Edit::Save, session),
            Key::Named(
                NamedKey::F2
                | NamedKey::F3
                | NamedKey::F4
                | NamedKey::F5
                | NamedKey::F6
                | NamedKey::F7,
            ) => {
                return Ok(false);
            }
            _ if self.shows_console => {
                return self.type_key(key, is_control, session).map(|()| true);
            }
            Key::Named(NamedKey::Space) if !is_repeat => self.workshop.toggle_pause(),
            Key::Named(NamedKey::Space) => {}
            _ if self.editing.is_some() => {
                return self.press_in_editor(key, modifiers, is_repeat, session);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn toggle_editor(&mut self, session: &mut Session) {
        self.editing = self.editing.take().xor(Some(Default::default()));
        self.editing.iter_mut().for_each(|(editor, _)| _ = editor.follow(session.world()));
        session.viewpoint = None;
    }

    fn type_key(&mut self, key: &Key, is_control: bool, session: &mut Session) -> Result<()> {
        let vocabulary = || self.workshop.vocabulary(session.world());
        let Some(line) = self.prompt.press(key, is_control, vocabulary) else { return Ok(()) };
        self.prompt.add(&format!("{}{line}", self.lead()), Tone::Typed);
        self.workshop.enter(session, &line)
    }

    fn lead(&self) -> &'static str {
        if self.workshop.is_mid_entry() { "| " } else { "> " }
    }

    fn press_in_editor(
        &mut self,
        key: &Key,
        modifiers: ModifiersState,
        is_repeat: bool,
        session: &mut Session,
    ) -> Result<bool> {
        let letter =
            key.to_text().and_then(|text| text.chars().next()).map(|it| it.to_ascii_lowercase());
        let edit = match (key, letter) {
            (Key::Named(NamedKey::ArrowLeft), _) => Edit::Nudge(Point::new(-1, 0)),
            (Key::Named(NamedKey::ArrowRight), _) => Edit::Nudge(Point::new(1, 0)),
            (Key::Named(NamedKey::ArrowUp), _) => Edit::Nudge(Point::new(0, -1)),
            (Key::Named(NamedKey::ArrowDown), _) => Edit::Nudge(Point::new(0, 1)),
            _ if is_repeat => return Ok(true),
            (Key::Named(NamedKey::Tab), _) => Edit::Cycle,
            (Key::Named(NamedKey::Delete | NamedKey::Backspace), _) => Edit::Delete,
            (_, Some('z')) if modifiers.control_key() => Edit::Undo,
            _ if modifiers.control_key() => return Ok(true),
            (_, Some('b')) => Edit::AddBox,
            (_, Some('c')) => Edit::AddCorner,
            (_, Some('o')) => Edit::AddObject,
            (_, Some('a')) => Edit::AddArea,
            (_, Some('s')) => Edit::AddStandPoint,
            _ => {
                session.viewpoint.take_if(|_| *key == Key::Named(NamedKey::Home));
                let layer = letter.and_then(|it| Layer::from_repr(it.to_digit(10)? as u8));
                self.editing
                    .iter_mut()
                    .zip(layer)
                    .for_each(|((_, blueprint), layer)| blueprint.toggle(layer));
                return Ok(true);
            }
        };
        match edit {
            Edit::Nudge(way) if modifiers.shift_key() => Ok(pan(session, way)),
            _ => self.edit(edit, session),
        }
    }

    pub(super) fn draw_over(&self, window: &Picture, session: &Session) -> Result<Picture> {
        let mut canvas = Canvas::of(window);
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
