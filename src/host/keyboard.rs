//! What a key means, on any layout and any system.
//!
//! Source: winit's documentation of `KeyEvent`. Its logical key heeds every modifier but Ctrl, and
//! only its text holds what a dead key has composed.

use winit::keyboard::{self, KeyCode, ModifiersState, PhysicalKey};

use rheum_frontend::controls::{Key, KeyPress, NamedKey};

/// The last character of Unicode's blocks of Latin letters.
const LAST_LATIN: char = '\u{24F}';

/// The keys that have shortcuts, with what each gives on a US keyboard.
#[rustfmt::skip]
const US_LAYOUT: [(KeyCode, char); 27] = {
    use KeyCode as K;
    [
        (K::KeyA, 'a'), (K::KeyB, 'b'), (K::KeyC, 'c'), (K::KeyD, 'd'), (K::KeyE, 'e'),
        (K::KeyF, 'f'), (K::KeyG, 'g'), (K::KeyH, 'h'), (K::KeyI, 'i'), (K::KeyJ, 'j'),
        (K::KeyK, 'k'), (K::KeyL, 'l'), (K::KeyM, 'm'), (K::KeyN, 'n'), (K::KeyO, 'o'),
        (K::KeyP, 'p'), (K::KeyQ, 'q'), (K::KeyR, 'r'), (K::KeyS, 's'), (K::KeyT, 't'),
        (K::KeyU, 'u'), (K::KeyV, 'v'), (K::KeyW, 'w'), (K::KeyX, 'x'), (K::KeyY, 'y'),
        (K::KeyZ, 'z'), (K::Period, '.'),
    ]
};

/// A system's use of the modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Convention {
    /// Ctrl makes shortcuts, and Alt belongs to the desktop.
    Pc,
    /// Cmd makes shortcuts, and Option makes characters.
    Mac,
}

impl Convention {
    pub(super) const OWN: Self = if cfg!(target_os = "macos") { Self::Mac } else { Self::Pc };

    pub(super) fn holds_control(self, modifiers: ModifiersState) -> bool {
        modifiers.control_key() || self == Self::Mac && modifiers.super_key()
    }
}

/// A key as winit reports it.
pub(super) struct RawKey<'a> {
    pub(super) logical: keyboard::Key,
    pub(super) physical: PhysicalKey,
    pub(super) text: Option<&'a str>,
    pub(super) modifiers: ModifiersState,
    pub(super) is_repeat: bool,
}

/// What a key asks for: something that every window does, or something of its app.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum KeyMeaning {
    FullScreen,
    Screenshot,
    Close,
    ForApp(KeyPress),
}

impl RawKey<'_> {
    /// `None` for a key that belongs to the desktop, such as Alt+Tab.
    pub(super) fn meaning(self, convention: Convention) -> Option<KeyMeaning> {
        let Self { logical, physical, text, modifiers, is_repeat } = self;
        let text = text.filter(|it| !it.contains(char::is_control)).unwrap_or_default();
        let is_third_level = modifiers.alt_key()
            && match convention {
                Convention::Mac => !modifiers.super_key() && !text.is_empty(),
                // winit hides AltGr, but on Windows the left Ctrl and Alt together serve for it too.
                Convention::Pc => {
                    modifiers.control_key() && text.contains(|it: char| !it.is_ascii_alphanumeric())
                }
            };
        let is_control = convention.holds_control(modifiers) && !is_third_level;
        let press = KeyPress {
            key: in_latin(key_of(&logical), physical, modifiers.shift_key()),
            text: if is_control { "" } else { text }.into(),
            is_shifted: modifiers.shift_key(),
            is_control,
            is_repeat,
        };
        let is_command = convention == Convention::Mac && modifiers.super_key();
        let own = match press.key {
            Key::Named(NamedKey::F11) => KeyMeaning::FullScreen,
            Key::Named(NamedKey::Enter) if modifiers.alt_key() => KeyMeaning::FullScreen,
            Key::Named(NamedKey::F12) => KeyMeaning::Screenshot,
            _ if is_command && matches!(press.letter(), Some('q' | 'w')) => KeyMeaning::Close,
            _ if modifiers.alt_key() && !is_third_level => return None,
            _ if modifiers.super_key() && !is_command => return None,
            _ => return Some(KeyMeaning::ForApp(press)),
        };
        (!is_repeat).then_some(own)
    }
}

fn key_of(logical: &keyboard::Key) -> Key {
    match logical {
        keyboard::Key::Character(text) => Key::Character(text.to_string()),
        // winit's variants have the W3C's names.
        keyboard::Key::Named(key) => Key::named(&format!("{key:?}")),
        _ => Key::Other,
    }
}

fn in_latin(key: Key, physical: PhysicalKey, is_shifted: bool) -> Key {
    let is_foreign = matches!(&key, Key::Character(text) if text.starts_with(|it| it > LAST_LATIN));
    match US_LAYOUT.iter().find(|(code, _)| is_foreign && physical == *code) {
        Some((_, latin)) if is_shifted => Key::Character(latin.to_uppercase().to_string()),
        Some((_, latin)) => Key::Character(latin.to_string()),
        None => key,
    }
}

#[cfg(test)]
mod tests {
    use super::Convention::{Mac, Pc};
    use super::*;

    const NONE: ModifiersState = ModifiersState::empty();
    const CTRL: ModifiersState = ModifiersState::CONTROL;
    const ALT: ModifiersState = ModifiersState::ALT;
    const CMD: ModifiersState = ModifiersState::SUPER;

    fn meaning(
        convention: Convention,
        modifiers: ModifiersState,
        code: KeyCode,
        [logical, text]: [&str; 2],
    ) -> Option<KeyMeaning> {
        let (logical, physical) = (keyboard::Key::Character(logical.into()), code.into());
        RawKey { logical, physical, text: Some(text), modifiers, is_repeat: false }
            .meaning(convention)
    }

    #[test]
    fn a_key_has_its_shortcut_and_its_text_on_every_layout() {
        for (what, convention, modifiers, code, given, expected) in [
            ("Russian", Pc, NONE, KeyCode::KeyV, ["м", "м"], ('v', "м", false)),
            ("Russian full stop", Pc, NONE, KeyCode::Period, ["ю", "ю"], ('.', "ю", false)),
            ("Greek with Ctrl", Pc, CTRL, KeyCode::KeyS, ["σ", "σ"], ('s', "", true)),
            ("AZERTY", Pc, NONE, KeyCode::KeyW, ["z", "z"], ('z', "z", false)),
            ("after a dead key", Pc, NONE, KeyCode::KeyE, ["e", "é"], ('e', "é", false)),
            ("a dead key that fails", Pc, NONE, KeyCode::KeyX, ["x", "^x"], ('x', "^x", false)),
            ("Ctrl+Alt as AltGr", Pc, CTRL | ALT, KeyCode::Digit7, ["{", "{"], ('{', "{", false)),
            ("Option", Mac, ALT, KeyCode::Digit8, ["{", "{"], ('{', "{", false)),
            ("Cmd", Mac, CMD, KeyCode::KeyZ, ["z", "z"], ('z', "", true)),
        ] {
            let Some(KeyMeaning::ForApp(press)) = meaning(convention, modifiers, code, given)
            else {
                panic!("{what}")
            };
            assert_eq!(
                (press.letter().unwrap(), &*press.text, press.is_control),
                expected,
                "{what}"
            );
        }
    }

    #[test]
    fn named_keys_keep_their_names() {
        for (given, expected) in [
            (keyboard::NamedKey::Space, Key::Named(NamedKey::Space)),
            (keyboard::NamedKey::PageUp, Key::Named(NamedKey::PageUp)),
            (keyboard::NamedKey::Shift, Key::Other),
        ] {
            assert_eq!(key_of(&given.into()), expected);
        }
    }

    #[test]
    fn cmd_q_closes_on_a_mac_and_the_desktop_keeps_its_keys_elsewhere() {
        for letter in ["q", "й"] {
            assert_eq!(meaning(Mac, CMD, KeyCode::KeyQ, [letter; 2]), Some(KeyMeaning::Close));
        }
        for modifiers in [CMD, ALT, CTRL | ALT] {
            assert_eq!(meaning(Pc, modifiers, KeyCode::KeyQ, ["q"; 2]), None);
        }
    }
}
