//! What the keyboard and a gamepad do in a game.

use gilrs::{Axis, Button, EventType, Gilrs};
use winit::keyboard::{Key, ModifiersState, NamedKey};

use super::keys::Step;
use super::overlay::Help;
use rheum_engine::game::{Facing, Point};
use rheum_engine::session::Request;
use rheum_engine::world::Input;

/// How far Shift and an arrow move the pointer, and how far a stick does in a tick at most.
const NUDGE_PIXELS: i32 = 4;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Control {
    Game(Request),
    Mode(Step),
    Sound(Step),
    Dither(Step),
    Variant(Step),
    Crt,
    Help,
}

pub(super) fn control_of(key: &Key, modifiers: ModifiersState, is_repeat: bool) -> Option<Control> {
    let is_shifted = modifiers.shift_key();
    let step = if is_shifted { Step::Previous } else { Step::Next };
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
        Key::Character(text) if text == "." => Input::SkipLine,
        Key::Character(text) => Input::Key(text.to_lowercase().chars().next()?),
        Key::Named(NamedKey::Escape) => return Some(Control::Game(Request::Escape)),
        Key::Named(NamedKey::Space) => return Some(Control::Game(Request::Pause)),
        Key::Named(NamedKey::F1) => return Some(Control::Help),
        Key::Named(NamedKey::F2) => return Some(Control::Mode(step)),
        Key::Named(NamedKey::F3) => return Some(Control::Sound(step)),
        Key::Named(NamedKey::F4) => return Some(Control::Dither(step)),
        Key::Named(NamedKey::F5) => return Some(Control::Game(Request::Menu)),
        Key::Named(NamedKey::F6) => return Some(Control::Variant(step)),
        Key::Named(NamedKey::F7) => return Some(Control::Crt),
        _ => return None,
    };
    Some(Control::Game(Request::Input(input)))
}

fn request_of(button: Button) -> Option<Request> {
    Some(Request::Input(match button {
        Button::DPadLeft => Input::Step(Facing::Left),
        Button::DPadRight => Input::Step(Facing::Right),
        Button::DPadUp => Input::Step(Facing::Back),
        Button::DPadDown => Input::Step(Facing::Front),
        Button::LeftTrigger => Input::Cycle(-1),
        Button::RightTrigger => Input::Cycle(1),
        Button::LeftTrigger2 => Input::Scroll(-1),
        Button::RightTrigger2 => Input::Scroll(1),
        Button::South => Input::Click,
        Button::East => Input::RightClick,
        Button::West => Input::SkipLine,
        Button::North => Input::Skip,
        Button::Start => return Some(Request::Menu),
        Button::Select => return Some(Request::Pause),
        _ => return None,
    }))
}

/// Every gamepad that is plugged in, if the system has any way to tell.
pub(super) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub(super) fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    /// What they have asked for in one tick.
    pub(super) fn requests(&mut self) -> Vec<Request> {
        let Some(pads) = &mut self.0 else { return Vec::new() };
        let pressed = |event: gilrs::Event| {
            if let EventType::ButtonPressed(button, _) = event.event {
                request_of(button)
            } else {
                None
            }
        };
        let mut requests: Vec<_> =
            std::iter::from_fn(|| pads.next_event()).filter_map(pressed).collect();
        // Squaring gives fine control near the middle.
        let pixels = |lean: f32| (lean * lean.abs() * NUDGE_PIXELS as f32).round() as i32;
        let nudges = pads.gamepads().map(|(_, pad)| {
            Point::new(pixels(pad.value(Axis::LeftStickX)), -pixels(pad.value(Axis::LeftStickY)))
        });
        requests.extend(
            nudges.filter(|&by| by != Point::default()).map(|by| Request::Input(Input::Nudge(by))),
        );
        requests
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gamepad_can_ask_for_all_that_the_keys_that_play_a_game_can() {
        use Button::{
            DPadDown, DPadLeft, DPadRight, DPadUp, East, RightTrigger, Select, South, Start,
        };
        use NamedKey::{
            ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, Enter, F5, Space, Tab,
        };
        let buttons =
            [DPadLeft, DPadRight, DPadUp, DPadDown, RightTrigger, South, East, Start, Select];
        for (button, key) in buttons
            .into_iter()
            .zip([ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Tab, Enter, Backspace, F5, Space])
        {
            assert_eq!(
                Some(Control::Game(request_of(button).unwrap())),
                control_of(&Key::Named(key), ModifiersState::empty(), false)
            );
        }
    }
}
