//! What a gamepad's buttons and left stick do in a game.

use gilrs::{Axis, Button, EventType, Gilrs};

use super::keys::NUDGE_PIXELS;
use rheum_engine::game::{Facing, Point};
use rheum_engine::session::Request;
use rheum_engine::world::Input;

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
        Button::West => Input::NextPage,
        Button::North => Input::Skip,
        Button::Start => return Some(Request::Menu),
        Button::Select => return Some(Request::Pause),
        _ => return None,
    }))
}

/// Every gamepad that is plugged in. Holds `None` on a system where gamepads cannot be listed.
pub(super) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub(super) fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    /// The buttons pressed since the last call, and a nudge for each stick that is leaning. Call
    /// this once a tick.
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
        // Squaring the stick's lean gives fine control near its middle.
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
    use winit::keyboard::{Key, NamedKey};

    use super::*;
    use crate::host::game_window::keys::{Command, command_of};
    use crate::host::keyboard::KeyPress;

    #[test]
    fn a_gamepad_can_ask_for_all_that_the_keys_that_play_a_game_can() {
        use Button::{
            DPadDown, DPadLeft, DPadRight, DPadUp, East, RightTrigger, Select, South, Start,
        };
        use NamedKey::{
            ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, Enter, F5, Space, Tab,
        };
        let game = crate::testing::game("room hall {}");
        let buttons =
            [DPadLeft, DPadRight, DPadUp, DPadDown, RightTrigger, South, East, Start, Select];
        for (button, key) in buttons
            .into_iter()
            .zip([ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Tab, Enter, Backspace, F5, Space])
        {
            assert_eq!(
                Some(Command::Game(request_of(button).unwrap())),
                command_of(
                    &KeyPress { key: Key::Named(key), ..KeyPress::of_text(String::new()) },
                    &game.program
                )
            );
        }
    }
}
