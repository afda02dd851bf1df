//! The keys of the picture window: what each asks for, and the list that F1 shows.

use winit::keyboard::{Key, ModifiersState, NamedKey};

use crate::host::decoration::Help;
use crate::host::direction::Direction;

/// A change to what is shown. `PictureView::apply` carries it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Mode(Direction),
    /// The mode at this index in the list of back-ends.
    ModeAt(usize),
    Dither(Direction),
    /// The palette, phosphor or composite card, whichever the mode has.
    Variant(Direction),
    Background(Direction),
    Split,
    SwapSides,
    MoveSplit(Direction),
    Crt,
    Help,
}

/// What a key asks for. `PictureWindow::execute` carries it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Change(Change),
    Sound(Direction),
    Pause,
    FullScreen,
    /// Closes the list of keys if it is open, or else leaves full screen, or else quits.
    Escape,
    Quit,
}

pub(super) const HELP: Help = &[
    ("V, 1-9", "video mode"),
    ("S", "sound device"),
    ("D", "dither"),
    ("P", "palette, phosphor or composite card"),
    ("B", "CGA background"),
    ("Shift", "with any of those: backwards"),
    ("Tab", "split the screen between two modes"),
    ("X", "swap the two sides"),
    ("← →", "move the split, or drag it"),
    ("C", "scan lines, glow and border"),
    ("Space", "pause"),
    ("F11, F", "full screen"),
    ("F12", "save a screenshot"),
    ("F1, H", "show or hide these keys"),
    ("Esc, Q", "quit"),
];

/// The key bindings.
pub(super) fn command_of(key: &Key, modifiers: ModifiersState) -> Option<Command> {
    let direction = if modifiers.shift_key() { Direction::Previous } else { Direction::Next };
    let change = |change| Some(Command::Change(change));
    match key {
        Key::Named(NamedKey::Tab) => change(Change::Split),
        Key::Named(NamedKey::ArrowLeft) => change(Change::MoveSplit(Direction::Previous)),
        Key::Named(NamedKey::ArrowRight) => change(Change::MoveSplit(Direction::Next)),
        Key::Named(NamedKey::F1) => change(Change::Help),
        Key::Named(NamedKey::Space) => Some(Command::Pause),
        Key::Named(NamedKey::Escape) => Some(Command::Escape),
        Key::Character(text) => match text.chars().next()?.to_ascii_lowercase() {
            'v' => change(Change::Mode(direction)),
            digit @ '1'..='9' => change(Change::ModeAt(digit as usize - '1' as usize)),
            'd' => change(Change::Dither(direction)),
            'p' => change(Change::Variant(direction)),
            'b' => change(Change::Background(direction)),
            'x' => change(Change::SwapSides),
            'c' => change(Change::Crt),
            'h' | '?' => change(Change::Help),
            's' => Some(Command::Sound(direction)),
            'f' => Some(Command::FullScreen),
            'q' => Some(Command::Quit),
            _ => None,
        },
        _ => None,
    }
}
