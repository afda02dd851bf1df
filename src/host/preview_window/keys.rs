//! The keys of the preview window: what each asks for, and the lists that F1 shows.

use rheum_frontend::controls::{Key, NamedKey};

use crate::host::decoration::Help;
use crate::preview::AssetKind;
use rheum_frontend::controls::Direction;
use rheum_frontend::controls::KeyPress;
use rheum_frontend::controls::Switch;

/// What a key asks for. `PreviewWindow::execute` carries it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    /// Goes to another costume, font or room of the game.
    Asset(Direction),
    /// The up and down arrows: they change a costume's animation, turn a font's page or scroll a
    /// room.
    Down(Direction),
    /// The left and right arrows: they step a costume's frame, turn a font's page or scroll a room.
    Across(Direction),
    Pause,
    Facing(Direction),
    Scale(Direction),
    DefaultScale,
    Room(Direction),
    Backdrop(Direction),
    /// Edits the cues of a costume's frame, or a font's sample.
    Edit,
    Transitions,
    /// Opens the menu of animations to play after the present ones.
    Chain,
    Undo,
    Save,
    Switch(Switch),
    Help,
    /// Closes the list of keys if it is open, or else leaves full screen, or else quits.
    Escape,
    Quit,
}

/// Makes a list of keys: those for one kind of asset, and then those that every preview has.
macro_rules! help {
    ($($own:expr),*) => {
        &[
            $($own,)*
            ("PgUp PgDn", "another costume, font or room"),
            ("F2, V, 1-9", "video mode"),
            ("F4, D; F6, P", "dither; palette, phosphor or card"),
            ("F3, S; F7, C", "sound device; scan lines"),
            ("Shift", "with a letter: backwards"),
            ("F11, F12", "full screen; screenshot"),
            ("Esc, Q", "quit"),
        ]
    };
}

pub(super) fn help_for(kind: AssetKind) -> Help {
    match kind {
        AssetKind::Costume => help![
            ("↑ ↓", "animation"),
            ("A", "play another after it"),
            ("← →, Space", "frame by frame; pause"),
            ("F", "facing"),
            ("+ - 0", "larger, smaller, usual size"),
            ("R, B", "in a room; colour of the backdrop"),
            ("Enter", "set or clear a cue on this frame"),
            ("T", "set or clear a transition"),
            ("Ctrl+Z, Ctrl+S", "undo; save")
        ],
        AssetKind::Font => {
            help![("↑ ↓", "page"), ("Enter", "type the sample"), ("B", "colour of the backdrop")]
        }
        AssetKind::Room => help![("← → ↑ ↓", "look around"), ("Space", "pause")],
    }
}

/// The key bindings.
pub(super) fn command_of(press: &KeyPress) -> Option<Command> {
    if let Some(switch) = Switch::of_any_key(press) {
        return Some(Command::Switch(switch));
    }
    let direction = press.direction();
    Some(match press.key {
        Key::Named(NamedKey::PageUp) => Command::Asset(Direction::Previous),
        Key::Named(NamedKey::PageDown) => Command::Asset(Direction::Next),
        Key::Named(NamedKey::ArrowUp) => Command::Down(Direction::Previous),
        Key::Named(NamedKey::ArrowDown) => Command::Down(Direction::Next),
        Key::Named(NamedKey::ArrowLeft) => Command::Across(Direction::Previous),
        Key::Named(NamedKey::ArrowRight) => Command::Across(Direction::Next),
        Key::Named(NamedKey::Space) => Command::Pause,
        Key::Named(NamedKey::Enter) => Command::Edit,
        Key::Named(NamedKey::F1) => Command::Help,
        Key::Named(NamedKey::Escape) => Command::Escape,
        Key::Character(_) => match (press.is_control, press.letter()?) {
            (true, 'z') => Command::Undo,
            (true, 's') => Command::Save,
            (true, _) => return None,
            (_, 'f') => Command::Facing(direction),
            (_, '+' | '=') => Command::Scale(Direction::Next),
            (_, '-') => Command::Scale(Direction::Previous),
            (_, '0') => Command::DefaultScale,
            (_, 'r') => Command::Room(direction),
            (_, 'b') => Command::Backdrop(direction),
            (_, 't') => Command::Transitions,
            (_, 'a') => Command::Chain,
            (_, 'h' | '?') => Command::Help,
            (_, 'q') => Command::Quit,
            _ => return None,
        },
        _ => return None,
    })
}
