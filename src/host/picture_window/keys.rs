//! The keys of the picture window: what each asks for, and the list that F1 shows.

use rheum_frontend::controls::{Key, NamedKey};

use crate::host::decoration::Help;
use rheum_frontend::controls::Direction;
use rheum_frontend::controls::KeyPress;
use rheum_frontend::controls::Switch;

/// What a key or a click asks for. `PictureWindow::execute` carries it out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    Switch(Switch),
    Background(Direction),
    SwapSides,
    MoveSplit(Direction),
    StepPicture(Direction),
    StepTune(Direction),
    /// Goes to this share of the tune's length.
    Seek(f64),
    ExportPicture,
    ExportTune,
    PinStrip,
    Pause,
    Help,
    FullScreen,
    /// Closes the list of keys if it is open, or else leaves full screen, or else quits.
    Escape,
    Quit,
}

pub(super) const HELP: Help = &[
    ("F2, V, 1-9", "video mode"),
    ("F3, S", "sound device"),
    ("F4, D", "dither"),
    ("F6, P", "palette, phosphor or composite card"),
    ("B", "CGA background"),
    ("Shift", "with any of those: backwards"),
    ("F7, C", "scan lines, glow and border"),
    ("F8, Tab, X", "split the screen; swap its sides"),
    ("← →", "other pictures, or move the split"),
    ("PgUp PgDn", "other pictures"),
    ("↑ ↓", "other tunes"),
    ("E, W", "export the picture; the tune"),
    ("F5", "keep the controls in sight"),
    ("Space", "pause"),
    ("F11, F", "full screen"),
    ("F12", "save a screenshot"),
    ("F1, H", "show or hide these keys"),
    ("Esc, Q", "quit"),
];

/// The key bindings.
pub(super) fn command_of(press: &KeyPress, is_split: bool) -> Option<Command> {
    let sideways = if is_split { Command::MoveSplit } else { Command::StepPicture };
    let command = match press.key {
        Key::Named(NamedKey::Tab) => Command::Switch(Switch::Split),
        Key::Named(NamedKey::ArrowLeft) => sideways(Direction::Previous),
        Key::Named(NamedKey::ArrowRight) => sideways(Direction::Next),
        Key::Named(NamedKey::PageUp) => Command::StepPicture(Direction::Previous),
        Key::Named(NamedKey::PageDown) => Command::StepPicture(Direction::Next),
        Key::Named(NamedKey::ArrowUp) => Command::StepTune(Direction::Previous),
        Key::Named(NamedKey::ArrowDown) => Command::StepTune(Direction::Next),
        Key::Named(NamedKey::F1) => Command::Help,
        Key::Named(NamedKey::F5) => Command::PinStrip,
        Key::Named(NamedKey::Space) => Command::Pause,
        Key::Named(NamedKey::Escape) => Command::Escape,
        _ => match press.letter() {
            Some('b') => Command::Background(press.direction()),
            Some('x') => Command::SwapSides,
            Some('e') => Command::ExportPicture,
            Some('w') => Command::ExportTune,
            Some('h' | '?') => Command::Help,
            Some('f') => Command::FullScreen,
            Some('q') => Command::Quit,
            _ => Command::Switch(Switch::of_any_key(press)?),
        },
    };
    let repeats = matches!(command, Command::MoveSplit(_) | Command::StepPicture(_));
    (repeats || !press.is_repeat).then_some(command)
}
