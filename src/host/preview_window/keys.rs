//! What each key does in a preview, and the lists that tell the user.

use winit::keyboard::{Key, ModifiersState, NamedKey};

use crate::host::keys::Step;
use crate::host::overlay::Help;
use crate::preview::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Subject(Step),
    /// The animation, the page of a font, or up and down a room.
    Down(Step),
    /// The frame, the page of a font, or along a room.
    Across(Step),
    Pause,
    Facing(Step),
    Scale(Step),
    UsualScale,
    Room(Step),
    Backdrop(Step),
    /// The cues of a frame, or the sample of a font.
    Edit,
    Transitions,
    Chain,
    Undo,
    Save,
    Mode(Step),
    ModeAt(usize),
    Dither(Step),
    Variant(Step),
    Sound(Step),
    Crt,
    Help,
    /// Leaves the list of keys, or full screen, or else the program.
    Escape,
    Quit,
}

/// A list of keys: a subject's own, and then those that all have.
macro_rules! help {
    ($($own:expr),*) => {
        &[
            $($own,)*
            ("PgUp PgDn", "another costume, font or room"),
            ("V, 1-9", "video mode"),
            ("D, P", "dither; palette, phosphor or card"),
            ("S, C", "sound device; scan lines"),
            ("Shift", "with a letter: backwards"),
            ("F11, F12", "full screen; screenshot"),
            ("Esc, Q", "quit"),
        ]
    };
}

pub(super) fn help_for(kind: Kind) -> Help {
    match kind {
        Kind::Costume => help![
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
        Kind::Font => {
            help![("↑ ↓", "page"), ("Enter", "type the sample"), ("B", "colour of the backdrop")]
        }
        Kind::Room => help![("← → ↑ ↓", "look around"), ("Space", "pause")],
    }
}

pub(super) fn command_of(key: &Key, modifiers: ModifiersState) -> Option<Command> {
    let step = if modifiers.shift_key() { Step::Previous } else { Step::Next };
    Some(match key {
        Key::Named(NamedKey::PageUp) => Command::Subject(Step::Previous),
        Key::Named(NamedKey::PageDown) => Command::Subject(Step::Next),
        Key::Named(NamedKey::ArrowUp) => Command::Down(Step::Previous),
        Key::Named(NamedKey::ArrowDown) => Command::Down(Step::Next),
        Key::Named(NamedKey::ArrowLeft) => Command::Across(Step::Previous),
        Key::Named(NamedKey::ArrowRight) => Command::Across(Step::Next),
        Key::Named(NamedKey::Space) => Command::Pause,
        Key::Named(NamedKey::Enter) => Command::Edit,
        Key::Named(NamedKey::F1) => Command::Help,
        Key::Named(NamedKey::Escape) => Command::Escape,
        Key::Character(text) => {
            match (modifiers.control_key(), text.chars().next()?.to_ascii_lowercase()) {
                (true, 'z') => Command::Undo,
                (true, 's') => Command::Save,
                (true, _) => return None,
                (_, 'f') => Command::Facing(step),
                (_, '+' | '=') => Command::Scale(Step::Next),
                (_, '-') => Command::Scale(Step::Previous),
                (_, '0') => Command::UsualScale,
                (_, 'r') => Command::Room(step),
                (_, 'b') => Command::Backdrop(step),
                (_, 't') => Command::Transitions,
                (_, 'a') => Command::Chain,
                (_, 'v') => Command::Mode(step),
                (_, digit @ '1'..='9') => Command::ModeAt(digit as usize - '1' as usize),
                (_, 'd') => Command::Dither(step),
                (_, 'p') => Command::Variant(step),
                (_, 's') => Command::Sound(step),
                (_, 'c') => Command::Crt,
                (_, 'h' | '?') => Command::Help,
                (_, 'q') => Command::Quit,
                _ => return None,
            }
        }
        _ => return None,
    })
}
