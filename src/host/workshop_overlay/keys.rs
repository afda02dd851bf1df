//! The keys of the workshop and its room editor: what each does, and the lists that F1 shows.

use anyhow::Result;
use rheum_frontend::controls::{Key, NamedKey};

use super::dock::Action;
use super::editor_overlay::Layer;
use super::prompt::MessageKind;
use super::{Editing, HelpList, WorkshopOverlay};
use crate::host::decoration::Help;
use crate::workshop::ConsoleCommand;
use crate::workshop::editor::Edit;
use rheum_engine::game::{Point, TICKS_PER_SECOND};
use rheum_engine::session::Session;
use rheum_frontend::controls::KeyPress;

pub(super) const HELP: Help = &[
    ("F8, `", "console"),
    ("Shift+F8", "split the screen"),
    ("F9", "room editor"),
    ("Space", "pause, or go on"),
    ("F10, Shift+F10", "a tick on, a tick back"),
    ("Ctrl+F10", "a second back"),
    ("F1", "the game's own keys"),
];

pub(super) const EDITOR_HELP: Help = &[
    ("Drag", "a corner, a point, or what is selected"),
    ("Tab", "select the next under the pointer"),
    ("Arrows", "nudge"),
    ("B, C", "add a box, or a corner to one"),
    ("O, A, S", "add an object, its area, its stand point"),
    ("Delete", "remove"),
    ("Ctrl+Z, Ctrl+S", "undo, save"),
    ("Enter; Esc", "end an outline; drop the tool"),
    ("Right click", "walk there"),
    ("Wheel, Shift+arrows", "scroll; Home follows the camera"),
    ("Middle drag", "scroll"),
    ("Ctrl+wheel, + -", "zoom"),
    ("1-5", "boxes, things, z-planes, paths, strips"),
    ("F9, Esc", "back to the game"),
];

impl WorkshopOverlay {
    /// Handles a key, and returns whether it was the workshop's. The game gets the others.
    pub(super) fn press(&mut self, press: &KeyPress, session: &mut Session) -> Result<bool> {
        let KeyPress { is_control, is_shifted, is_repeat, .. } = *press;
        // The list of commands covers the console, so it goes with the next key.
        let had_list = self.help.take_if(|it| *it == HelpList::Commands).is_some();
        let is_asked = !self.shows_console
            && self.editing.as_ref().is_some_and(|it| it.editor.question.is_some());
        match press.key.as_ref() {
            Key::Named(NamedKey::Escape) if had_list => {}
            _ if is_asked && !press.text.is_empty() => self.answer_key(press, session)?,
            Key::Named(NamedKey::F8) if is_shifted => return Ok(false),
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
                // A second press is passed on, and opens the game's own list of keys.
                self.help = self.help.xor(Some(HelpList::Keys));
                return Ok(self.help.is_some() || self.editing.is_some());
            }
            Key::Named(NamedKey::Escape) if self.help.is_some() => self.help = None,
            Key::Named(NamedKey::Escape) if self.shows_console => {
                self.shows_console = false;
                self.workshop.abandon_entry();
            }
            Key::Named(NamedKey::Escape)
                if self.editing.as_ref().is_some_and(|it| it.editor.is_busy()) =>
            {
                self.act(Action::Edit(Edit::Cancel), session)?;
            }
            Key::Named(NamedKey::Escape) if self.editing.is_some() => self.toggle_editor(session),
            Key::Character("s" | "S") if is_control => {
                self.act(Action::Edit(Edit::Save), session)?;
            }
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
                return self.type_key(press, session).map(|()| true);
            }
            _ if is_asked => self.answer_key(press, session)?,
            Key::Named(NamedKey::Space) if !is_repeat => self.workshop.toggle_pause(),
            Key::Named(NamedKey::Space) => {}
            _ if self.editing.is_some() => self.press_in_editor(press, session)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn toggle_editor(&mut self, session: &mut Session) {
        self.editing = self.editing.take().xor(Some(Editing::new()));
        session.viewpoint = None;
    }

    fn type_key(&mut self, press: &KeyPress, session: &mut Session) -> Result<()> {
        let vocabulary = || self.workshop.vocabulary(session.world());
        let Some(line) = self.prompt.press(press, vocabulary) else { return Ok(()) };
        self.prompt.add(&format!("{}{line}", self.prompt_text()), MessageKind::Typed);
        if ConsoleCommand::of(line.trim()) == Some((ConsoleCommand::Help, ""))
            && !self.workshop.is_mid_entry()
        {
            self.help = Some(HelpList::Commands);
            return Ok(());
        }
        self.workshop.enter(session, &line)
    }

    /// Takes a key for the editor's question.
    fn answer_key(&mut self, press: &KeyPress, session: &mut Session) -> Result<()> {
        let Some(Editing { dock, .. }) = &mut self.editing else { return Ok(()) };
        match press.key.as_ref() {
            Key::Named(NamedKey::Enter) if press.is_repeat => {}
            Key::Named(NamedKey::Enter) => {
                let reply = Edit::Reply(dock.line.text());
                return self.act(Action::Edit(reply), session);
            }
            Key::Named(NamedKey::PageUp | NamedKey::ArrowUp) => dock.turn(-1),
            Key::Named(NamedKey::PageDown | NamedKey::ArrowDown) => dock.turn(1),
            _ => dock.line.press(press),
        }
        Ok(())
    }

    /// What stands before the line being typed, which shows whether it continues an entry.
    pub(super) fn prompt_text(&self) -> &'static str {
        if self.workshop.is_mid_entry() { "| " } else { "> " }
    }

    fn press_in_editor(&mut self, press: &KeyPress, session: &mut Session) -> Result<()> {
        let (KeyPress { key, is_shifted, is_control, is_repeat, .. }, letter) =
            (press, press.letter());
        let edit = match (key, letter) {
            (Key::Named(NamedKey::ArrowLeft), _) => Edit::Nudge(Point::new(-1, 0)),
            (Key::Named(NamedKey::ArrowRight), _) => Edit::Nudge(Point::new(1, 0)),
            (Key::Named(NamedKey::ArrowUp), _) => Edit::Nudge(Point::new(0, -1)),
            (Key::Named(NamedKey::ArrowDown), _) => Edit::Nudge(Point::new(0, 1)),
            _ if *is_repeat => return Ok(()),
            (Key::Named(NamedKey::Tab), _) => Edit::Cycle,
            (Key::Named(NamedKey::Home), _) => return self.act(Action::Home, session),
            (Key::Named(NamedKey::Enter), _) => Edit::Finish,
            (Key::Named(NamedKey::Delete | NamedKey::Backspace), _) => Edit::Delete,
            (_, Some('+' | '=')) => return self.act(Action::Zoom(1), session),
            (_, Some('-')) => return self.act(Action::Zoom(-1), session),
            (_, Some('z')) if *is_control => Edit::Undo,
            _ if *is_control => return Ok(()),
            (_, Some('b')) => Edit::AddBox,
            (_, Some('c')) => Edit::AddCorner,
            (_, Some('o')) => Edit::AddObject,
            (_, Some('a')) => Edit::AddArea,
            (_, Some('s')) => Edit::AddStandPoint,
            _ => {
                let layer = letter.and_then(|it| Layer::from_repr(it.to_digit(10)? as u8));
                return layer.map_or(Ok(()), |it| self.act(Action::Toggle(it), session));
            }
        };
        match edit {
            Edit::Nudge(way) if *is_shifted => self.act(Action::Scroll(way), session),
            _ => self.act(Action::Edit(edit), session),
        }
    }
}
