//! The keys that change the hardware, which are the same in every window.

use super::direction::Direction;
use super::key::{Key, KeyPress, NamedKey};

/// A change to the card, the monitor or the sound device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Mode(Direction),
    /// The mode at this index in the list of back-ends.
    ModeAt(usize),
    Sound(Direction),
    Dither(Direction),
    /// The palette, phosphor or composite card, whichever the mode has.
    Variant(Direction),
    Crt,
    /// Divides the screen between two modes, or stops doing so.
    Split,
}

impl Switch {
    /// The function keys, which are all that a game leaves free.
    pub(super) fn of_function_key(press: &KeyPress) -> Option<Self> {
        Some(match press.key {
            Key::Named(NamedKey::F2) => Self::Mode(press.direction()),
            Key::Named(NamedKey::F3) => Self::Sound(press.direction()),
            Key::Named(NamedKey::F4) => Self::Dither(press.direction()),
            Key::Named(NamedKey::F6) => Self::Variant(press.direction()),
            Key::Named(NamedKey::F7) => Self::Crt,
            Key::Named(NamedKey::F8) => Self::Split,
            _ => return None,
        })
    }

    /// The function keys, and the letters that do the same where no game needs them.
    pub fn of_any_key(press: &KeyPress) -> Option<Self> {
        let Some(letter) = press.letter() else { return Self::of_function_key(press) };
        Some(match letter {
            _ if press.is_control => return None,
            'v' => Self::Mode(press.direction()),
            '1'..='9' => Self::ModeAt(letter as usize - '1' as usize),
            's' => Self::Sound(press.direction()),
            'd' => Self::Dither(press.direction()),
            'p' => Self::Variant(press.direction()),
            'c' => Self::Crt,
            _ => return None,
        })
    }
}
