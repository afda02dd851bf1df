//! The workshop in a game's window: its keys, and what it draws over the picture.

mod debug_draw;
mod dock;
mod editing;
mod editor_overlay;
mod keys;
mod pen;
mod prompt;
mod stage;
mod text_line;
mod viewport;

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_video::{Picture, Rgb, TubeSize};

use self::dock::{Action, Grid};
use self::editing::{Editing, Layout};
use self::keys::{EDITOR_HELP, HELP};
use self::prompt::{MessageKind, Prompt, SOURCE_RADIUS};
use self::stage::Stage;
use super::Overlay;
use super::decoration::{FAULT, draw_band, draw_help};
use super::window::Event;
use crate::terminal::{self, counted};
use crate::workshop::{ConsoleCommand, Message, Remote, Workshop};
use rheum_engine::game::{Point, Rect};
use rheum_engine::session::{Request, Session};
use rheum_engine::world::Input;
use rheum_frontend::export::{PANEL, RgbCanvas};
use rheum_script::{self as script, SourceErrors};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const PAUSED: Rgb = Rgb::from_hex(0x18_3060);

#[derive(Clone, Copy, PartialEq, Eq)]
enum HelpList {
    Keys,
    Commands,
}

/// The workshop's console, room editor and pause, as an [`Overlay`].
pub(crate) struct WorkshopOverlay {
    workshop: Workshop,
    remote: Option<Box<dyn Remote>>,
    prompt: Prompt,
    shows_console: bool,
    /// The room editor, while it is open.
    editing: Option<Editing>,
    help: Option<HelpList>,
    /// The window's size when it was last drawn.
    size: Cell<(usize, usize)>,
    /// The pointer's position, in pixels of the window.
    pointer: Point,
    is_control_held: bool,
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
            help: None,
            size: Cell::new((960, 720)),
            is_control_held: false,
            pointer: Point::default(),
            notice: Some((
                "F8 is the console, and F9 the room editor".into(),
                MessageKind::Plain,
                Instant::now(),
            )),
            is_warned: false,
        }
    }

    /// Adds a message to the console, and shows it as the notice. News does not replace a fault that
    /// has only just come.
    fn notify(&mut self, text: String, kind: MessageKind) {
        self.prompt.add(&text, kind);
        let is_fresh_fault = |it: &(_, MessageKind, Instant)| {
            it.1 == MessageKind::Fault && it.2.elapsed() < NOTICE_TIME / 4
        };
        if kind == MessageKind::Fault || !self.notice.as_ref().is_some_and(is_fresh_fault) {
            self.notice = Some((text, kind, Instant::now()));
        }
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
                // The console shows the place in its heading and its lines of source.
                Message::Location(text) => {
                    terminal::note(&text);
                    self.notice = Some((text, MessageKind::Plain, Instant::now()));
                }
                Message::Answer(text) => {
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

    /// The console's dock takes the place of the editor's.
    fn layout(&self) -> Layout {
        let size = self.size.get();
        let dock = if self.shows_console { Prompt::area(size) } else { Grid::new(size).area };
        let above = Rect { start: Point::default(), end: Point::new(dock.end.x, dock.start.y) };
        Layout { size, above, has_dock: !self.shows_console, pointer: self.pointer }
    }

    /// The whole screen, above the console if that is open.
    fn plain_stage(&self, session: &Session) -> Stage {
        let (Layout { size, above, .. }, screen) =
            (self.layout(), session.world().game().program.screen());
        let whole = Rect { end: Point::new(size.0 as i32, size.1 as i32), ..above };
        Stage::new(
            if self.shows_console && !session.is_in_menu() { above } else { whole },
            screen.end,
            screen,
            100,
        )
    }

    /// Returns whether the event was for the workshop.
    fn try_handle(&mut self, event: &Event, session: &mut Session) -> Result<bool> {
        let has_dock = self.shows_console || self.editing.is_some();
        match event {
            Event::Pointer(pointer) => self.pointer = pointer.in_window(),
            Event::Control(is_held) => self.is_control_held = *is_held,
            _ => {}
        }
        self.follow(session);
        let layout = self.layout();
        let is_on_dock = !layout.above.contains(self.pointer);
        match (event, &mut self.editing) {
            _ if session.is_in_menu() => return Ok(false),
            (Event::Key(press), _) => return self.press(press, session),
            (Event::Control(is_held), _) => return Ok(*is_held && has_dock),
            _ if !has_dock => return Ok(false),
            (Event::Wheel(notches), editing)
                if self.shows_console && (is_on_dock || editing.is_none()) =>
            {
                self.prompt.scroll(-isize::from(*notches));
            }
            (Event::Pointer(_), None) => {
                let screen = session.world().game().program.screen();
                let pixel = screen.nearest(self.plain_stage(session).pixel_at(self.pointer));
                session.request(Request::Input(Input::PointAt(pixel)));
            }
            (Event::Button(_, state), None) => return Ok(is_on_dock && state.is_pressed()),
            (Event::Button(button, state), Some(editing)) => {
                self.is_warned = false;
                editing.click(
                    (*button, state.is_pressed()),
                    layout,
                    &mut self.workshop,
                    session,
                )?;
            }
            (Event::Wheel(notches), Some(editing)) if is_on_dock => {
                editing.dock.scroll((*notches).into());
            }
            (Event::Wheel(0), _) => {}
            (Event::Wheel(notches), _) if self.is_control_held => {
                self.act(Action::Zoom(-i32::from(notches.signum())), session)?;
            }
            (Event::Wheel(notches), _) => {
                self.act(Action::Wheel(*notches), session)?;
            }
            _ => {}
        }
        Ok(true)
    }

    /// Saving works with the editor closed too.
    fn act(&mut self, action: Action, session: &mut Session) -> Result<()> {
        let (layout, mut closed) = (self.layout(), Editing::new());
        self.is_warned = false;
        self.editing.as_mut().unwrap_or(&mut closed).act(
            action,
            layout,
            &mut self.workshop,
            session,
        )
    }

    fn follow(&mut self, session: &mut Session) {
        let layout = self.layout();
        self.editing.iter_mut().for_each(|it| it.follow(layout, &self.workshop, session));
    }

    fn pause_text(&self, session: &Session) -> Option<String> {
        let within = if session.world().is_halted() { "within" } else { "at" };
        self.is_paused().then(|| format!("Paused {within} tick {}", session.world().ticks_played()))
    }

    fn draw_console(&self, canvas: &mut RgbCanvas, session: &Session) {
        let world = session.world();
        let call = self.workshop.focus.and_then(|it| Some((it.task.0, world.call_view(it)?)));
        let call = call.map(|(task, it)| format!(": task {task} in {}, {}", it.title, it.file));
        let heading =
            self.pause_text(session).unwrap_or("Running".into()) + &call.unwrap_or_default();
        self.prompt.draw(
            canvas,
            &heading,
            &self.workshop.lines_around(world, SOURCE_RADIUS),
            self.prompt_text(),
        );
    }
}

impl Overlay for WorkshopOverlay {
    fn is_paused(&self) -> bool {
        self.workshop.is_paused()
    }

    fn needs_pointer(&self) -> bool {
        self.editing.is_some() || self.shows_console || self.is_paused()
    }

    fn is_typing(&self) -> bool {
        self.shows_console || self.editing.as_ref().is_some_and(|it| it.editor.question.is_some())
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
        self.follow(session);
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
        self.follow(session);
        self.show_messages(session);
        is_taken
    }

    fn draw(
        &self,
        size: (usize, usize),
        tube: &dyn Fn(TubeSize) -> Result<Picture>,
        session: &Session,
    ) -> Result<Picture> {
        self.size.set(size);
        let editing = self.editing.as_ref().filter(|_| !session.is_in_menu());
        let pause = self.pause_text(session);
        let notice = self.notice.as_ref().map(|(text, kind, _)| {
            (&**text, if *kind == MessageKind::Fault { FAULT } else { PANEL })
        });
        // The editor has a line for news, so that only a fault need cover the room.
        let (news, bands): (Vec<_>, Vec<_>) =
            (pause.as_deref().map(|it| (it, PAUSED)).into_iter().chain(notice))
                .partition(|(_, paper)| editing.is_some() && *paper != FAULT);
        let news: Vec<_> = news.into_iter().map(|(text, _)| text).collect();
        let mut canvas = match editing {
            Some(editing) => editing.draw(self.layout(), tube, &news, &self.workshop, session)?,
            None => self.plain_stage(session).canvas(size, tube, |_| Rgb::BLACK)?,
        };
        let top = self.workshop.fault().map_or(0, |fault| draw_band(&mut canvas, 0, fault, FAULT));
        if self.shows_console && !session.is_in_menu() {
            self.draw_console(&mut canvas, session);
        } else {
            bands
                .into_iter()
                .fold(top, |top, (text, paper)| draw_band(&mut canvas, top, text, paper));
        }
        match self.help {
            Some(HelpList::Keys) => draw_help(
                &mut canvas,
                if self.editing.is_some() { EDITOR_HELP } else { HELP },
                size,
            ),
            Some(HelpList::Commands) => {
                draw_help(&mut canvas, &ConsoleCommand::help().collect::<Vec<_>>(), size);
            }
            None => {}
        }
        canvas.into_picture()
    }
}
