//! A key, as a window or a page reports it.

use super::direction::Direction;

/// The keys that type nothing and that something is bound to, by their names in the W3C's UI Events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[rustfmt::skip]
pub enum NamedKey {
    ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Home, End, PageDown, PageUp,
    Backspace, Delete, Enter, Escape, Space, Tab,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key<Text = String> {
    Named(NamedKey),
    Character(Text),
    /// Any other key, or a text that the system has composed.
    Other,
}

impl Key {
    /// The key that has this name in the W3C's UI Events.
    pub fn named(name: &str) -> Self {
        name.parse().map_or(Self::Other, Self::Named)
    }

    /// The same in a form that can be matched against a string.
    pub fn as_ref(&self) -> Key<&str> {
        match self {
            Self::Named(key) => Key::Named(*key),
            Self::Character(text) => Key::Character(text),
            Self::Other => Key::Other,
        }
    }
}

/// A key with its modifiers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyPress {
    /// The key as a shortcut. A letter of another alphabet counts as the Latin one in its place.
    pub key: Key,
    /// What the key types. It is empty with Ctrl, and for a dead key or one such as Enter.
    pub text: String,
    pub is_shifted: bool,
    /// Whether Ctrl is held, or Cmd on a Mac.
    pub is_control: bool,
    pub is_repeat: bool,
}

impl KeyPress {
    /// A text that the system's input method has composed.
    pub fn of_text(text: String) -> Self {
        Self { key: Key::Other, text, is_shifted: false, is_control: false, is_repeat: false }
    }

    /// The shortcut's character, with a letter in lower case.
    pub fn letter(&self) -> Option<char> {
        let Key::Character(text) = &self.key else { return None };
        text.chars().next().map(|it| it.to_ascii_lowercase())
    }

    /// Shift makes a key go backwards through its choices.
    pub fn direction(&self) -> Direction {
        if self.is_shifted { Direction::Previous } else { Direction::Next }
    }
}
