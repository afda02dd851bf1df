//! What a gamepad's buttons and left stick do in a game.

use rheum_engine::game::{Facing, Point};
use rheum_engine::session::Request;
use rheum_engine::world::Input;

use super::game_keys::NUDGE_PIXELS;

/// `button` is numbered as in the standard layout of the W3C's Gamepad API.
pub fn request_of_button(button: usize) -> Option<Request> {
    Some(Request::Input(match button {
        // The four on the right: bottom, right, left and top.
        0 => Input::Click,
        1 => Input::RightClick,
        2 => Input::NextPage,
        3 => Input::Skip,
        // The shoulders, and the triggers.
        4 => Input::Cycle(-1),
        5 => Input::Cycle(1),
        6 => Input::Scroll(-1),
        7 => Input::Scroll(1),
        // Select and Start.
        8 => return Some(Request::Pause),
        9 => return Some(Request::Menu),
        // The cross: up, down, left and right.
        12 => Input::Step(Facing::Back),
        13 => Input::Step(Facing::Front),
        14 => Input::Step(Facing::Left),
        15 => Input::Step(Facing::Right),
        _ => return None,
    }))
}

/// What a stick does in one tick, if it leans so far to the right and down, from -1 to 1.
pub fn request_of_stick(lean: [f32; 2]) -> Option<Request> {
    // Squaring the lean gives fine control near the middle.
    let [x, y] = lean.map(|it| (it * it.abs() * NUDGE_PIXELS as f32).round() as i32);
    ([x, y] != [0, 0]).then_some(Request::Input(Input::Nudge(Point::new(x, y))))
}
