//! The keys of a game: what each asks for, and the list that F1 shows.

use super::direction::Direction;
use super::key::{Key, KeyPress, NamedKey};
use super::switches::Switch;
use rheum_engine::game::{Facing, Point, Program};
use rheum_engine::session::Request;
use rheum_engine::world::Input;

/// How far Shift with an arrow moves the pointer, and the most that a stick moves it in a tick.
pub(super) const NUDGE_PIXELS: i32 = 4;

/// Some keys, and what they do.
pub const GAME_HELP: &[(&str, &str)] = &[
    ("Ctrl, held", "show all that can be clicked"),
    ("Arrows, Tab", "point at the next thing"),
    ("Shift, arrows", "move the pointer freely"),
    ("Enter", "click"),
    ("Backspace", "right click"),
    ("Letters, 1-9", "verbs, and things to say"),
    ("PgUp, PgDn", "scroll"),
    (".", "skip a line"),
    ("Esc", "skip a scene, or the menu"),
    ("Space", "pause"),
    ("F5", "the menu: save, load, options"),
    ("F2, F3", "video mode, sound device"),
    ("F4, F6, F7", "dither, palette, picture tube"),
    ("F8, Ctrl+← →", "split the screen, move the split"),
    ("F11, F12", "full screen, screenshot"),
    ("F1", "show or hide these keys"),
];

/// What a key asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameCommand {
    /// A request that the session itself answers.
    Game(Request),
    Switch(Switch),
    MoveSplit(Direction),
    Help,
}

/// What a key does to a text that is being typed. It is nothing for a key that does as usual.
pub fn typed_by(press: &KeyPress) -> Vec<Input> {
    match press.key {
        Key::Named(NamedKey::Backspace) => vec![Input::RightClick],
        _ => press.text.chars().map(Input::Key).collect(),
    }
}

/// The key that a game is told of. On a layout that is not Latin, that is the key's own letter only
/// if the game looks for it.
fn key_for(program: &Program, press: &KeyPress, shortcut: &str) -> Option<char> {
    // Caps Lock must not keep a game from knowing its keys.
    let first = |text: &str| {
        let first = text.chars().next()?;
        if press.is_shifted { Some(first) } else { first.to_lowercase().next() }
    };
    first(&press.text).filter(|&own| program.looks_for_key(own)).or(first(shortcut))
}

/// The key bindings. Only the keys that move or scroll repeat when they are held.
pub fn command_of(press: &KeyPress, program: &Program) -> Option<GameCommand> {
    let KeyPress { ref key, is_shifted, is_control, is_repeat, .. } = *press;
    let arrow = |facing, x, y| {
        if is_shifted {
            Input::Nudge(Point::new(x * NUDGE_PIXELS, y * NUDGE_PIXELS))
        } else {
            Input::Step(facing)
        }
    };
    let input = match key {
        Key::Named(NamedKey::ArrowLeft) if is_control => {
            return Some(GameCommand::MoveSplit(Direction::Previous));
        }
        Key::Named(NamedKey::ArrowRight) if is_control => {
            return Some(GameCommand::MoveSplit(Direction::Next));
        }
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
        Key::Character(shortcut) => match key_for(program, press, shortcut)? {
            '.' => Input::NextPage,
            key => Input::Key(key),
        },
        Key::Named(NamedKey::Escape) => return Some(GameCommand::Game(Request::Escape)),
        Key::Named(NamedKey::Space) => return Some(GameCommand::Game(Request::Pause)),
        Key::Named(NamedKey::F1) => return Some(GameCommand::Help),
        Key::Named(NamedKey::F5) => return Some(GameCommand::Game(Request::Menu)),
        _ => return Switch::of_function_key(press).map(GameCommand::Switch),
    };
    Some(GameCommand::Game(Request::Input(input)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controls::request_of_button;

    fn game(source: &str) -> rheum_engine::game::Game {
        rheum_script::compile_bundle(&[("game.rheum", source.as_bytes())]).unwrap().0
    }

    #[test]
    fn a_cyrillic_key_is_a_latin_shortcut_unless_the_game_looks_for_it() {
        let source = "verb look \"Look\" { key \"о\" }\nroom hall {}\n\
                      on key which { if which is \"ж\" { log which } }";
        let game = game(source);
        for (latin, own, expected) in [("j", "о", 'о'), ("x", "ж", 'ж'), ("t", "е", 't')] {
            let press =
                KeyPress { key: Key::Character(latin.into()), ..KeyPress::of_text(own.into()) };
            let expected = GameCommand::Game(Request::Input(Input::Key(expected)));
            assert_eq!(command_of(&press, &game.program), Some(expected));
        }
    }

    #[test]
    fn a_gamepad_can_ask_for_all_that_the_keys_that_play_a_game_can() {
        let game = game("room hall {}");
        let keys = "ArrowLeft ArrowRight ArrowUp ArrowDown Tab Enter Backspace F5 Space";
        for (button, key) in [14, 15, 12, 13, 5, 0, 1, 9, 8].into_iter().zip(keys.split(' ')) {
            let press = KeyPress { key: Key::named(key), ..KeyPress::of_text(String::new()) };
            let expected = GameCommand::Game(request_of_button(button).unwrap());
            assert_eq!(command_of(&press, &game.program), Some(expected));
        }
    }
}
