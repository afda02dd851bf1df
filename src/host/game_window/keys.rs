//! The keys of the game window: what each asks for, and the list that F1 shows.

use winit::keyboard::{Key, ModifiersState, NamedKey};

use crate::host::decoration::Help;
use crate::host::direction::Direction;
use rheum_engine::game::{Facing, Point};
use rheum_engine::session::Request;
use rheum_engine::world::Input;

/// How far Shift with an arrow moves the pointer, and the most that a stick moves it in a tick.
pub(super) const NUDGE_PIXELS: i32 = 4;

pub(super) const HELP: Help = &[
    ("Arrows, Tab", "point at the next thing"),
    ("Shift, arrows", "move the pointer freely"),
    ("Enter", "click"),
    ("Backspace", "right click"),
    ("Letters, 1-9", "verbs, and things to say"),
    ("PgUp, PgDn", "scroll"),
    (".", "skip a line"),
    ("Esc", "skip a scene, or the menu"),
    ("Space", "pause"),
    ("F5", "save, load, text speed, volume"),
    ("F2, F3", "video mode, sound device"),
    ("F4, F6, F7", "dither, palette, picture tube"),
    ("F11, F12", "full screen, screenshot"),
    ("F1", "show or hide these keys"),
];

/// What a key asks for. `GameWindow::execute` carries it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    /// A request that the session itself answers.
    Game(Request),
    Mode(Direction),
    Sound(Direction),
    Dither(Direction),
    /// The palette, phosphor or composite card, whichever the mode has.
    Variant(Direction),
    Crt,
    Help,
}

/// What a key does to a text that is being typed, where that is not what it usually does.
pub(super) fn typed_by(key: &Key) -> Option<Input> {
    match key {
        Key::Character(text) => text.chars().next().map(Input::Key),
        Key::Named(NamedKey::Space) => Some(Input::Key(' ')),
        Key::Named(NamedKey::Backspace) => Some(Input::RightClick),
        _ => None,
    }
}

/// The key bindings. Only the keys that move or scroll repeat when they are held.
pub(super) fn command_of(key: &Key, modifiers: ModifiersState, is_repeat: bool) -> Option<Command> {
    let is_shifted = modifiers.shift_key();
    let direction = if is_shifted { Direction::Previous } else { Direction::Next };
    let arrow = |facing, x, y| {
        if is_shifted {
            Input::Nudge(Point::new(x * NUDGE_PIXELS, y * NUDGE_PIXELS))
        } else {
            Input::Step(facing)
        }
    };
    let input = match key {
        Key::Named(NamedKey::ArrowLeft) => arrow(Facing::Left, -1, 0),
        Key::Named(NamedKey::ArrowRight) => arrow(Facing::Right, 1, 0),
        Key::Named(NamedKey::ArrowUp) => arrow(Facing::Back, 0, -1),
        Key::Named(NamedKey::ArrowDown) => arrow(Facing::Front, 0, 1),
        Key::Named(NamedKey::Tab) => Input::Cycle(if is_shifted { -1 } else { 1 }),
        Key::Named(NamedKey::PageUp) => Input::Scroll(-1),
        Key::Named(NamedKey::PageDown) => Input::Scroll(1),
        _ if is_repeat => return None,
        Key::Named(NamedKey::Enter) => Input::Click,
        Key::Named(NamedKey::Backspace) => Input::RightClick,
        Key::Character(text) if text == "." => Input::NextPage,
        Key::Character(text) if is_shifted => Input::Key(text.chars().next()?),
        // Caps Lock must not keep a game from knowing its keys.
        Key::Character(text) => Input::Key(text.to_lowercase().chars().next()?),
        Key::Named(NamedKey::Escape) => return Some(Command::Game(Request::Escape)),
        Key::Named(NamedKey::Space) => return Some(Command::Game(Request::Pause)),
        Key::Named(NamedKey::F1) => return Some(Command::Help),
        Key::Named(NamedKey::F2) => return Some(Command::Mode(direction)),
        Key::Named(NamedKey::F3) => return Some(Command::Sound(direction)),
        Key::Named(NamedKey::F4) => return Some(Command::Dither(direction)),
        Key::Named(NamedKey::F5) => return Some(Command::Game(Request::Menu)),
        Key::Named(NamedKey::F6) => return Some(Command::Variant(direction)),
        Key::Named(NamedKey::F7) => return Some(Command::Crt),
        _ => return None,
    };
    Some(Command::Game(Request::Input(input)))
}
