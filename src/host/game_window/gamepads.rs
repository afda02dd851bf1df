//! The computer's gamepads.

use gilrs::{Axis, Button, EventType, Gilrs};
use rheum_engine::session::Request;
use rheum_frontend::controls::{request_of_button, request_of_stick};

/// The buttons in the order of the W3C's standard layout.
#[rustfmt::skip]
const STANDARD_LAYOUT: [Button; 16] = {
    use Button as B;
    [
        B::South, B::East, B::West, B::North,
        B::LeftTrigger, B::RightTrigger, B::LeftTrigger2, B::RightTrigger2,
        B::Select, B::Start, B::LeftThumb, B::RightThumb,
        B::DPadUp, B::DPadDown, B::DPadLeft, B::DPadRight,
    ]
};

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
            let EventType::ButtonPressed(button, _) = event.event else { return None };
            request_of_button(STANDARD_LAYOUT.iter().position(|&it| it == button)?)
        };
        let mut requests: Vec<_> =
            std::iter::from_fn(|| pads.next_event()).filter_map(pressed).collect();
        requests.extend(pads.gamepads().filter_map(|(_, pad)| {
            request_of_stick([pad.value(Axis::LeftStickX), -pad.value(Axis::LeftStickY)])
        }));
        requests
    }
}
