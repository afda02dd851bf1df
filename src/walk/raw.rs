//! The steps that stand for a player's bare inputs.

use super::words::quoted;
use rheum_engine::game::{Facing, Rect};
use rheum_engine::world::{Input, MouseButton};

/// The names that `key` takes, besides characters.
pub(super) const KEYS: [(&str, Input); 12] = [
    ("enter", Input::Click),
    ("backspace", Input::RightClick),
    ("tab", Input::Cycle(1)),
    ("shift-tab", Input::Cycle(-1)),
    ("left", Input::Step(Facing::Left)),
    ("right", Input::Step(Facing::Right)),
    ("up", Input::Step(Facing::Back)),
    ("down", Input::Step(Facing::Front)),
    ("page-up", Input::Scroll(-1)),
    ("page-down", Input::Scroll(1)),
    ("escape", Input::Skip),
    (".", Input::SkipLine),
];

/// The step that gives all of a tick's inputs, on a screen.
pub(super) fn words_for(inputs: &[Input], screen: Rect) -> String {
    let is_overtaken =
        |at: usize| matches!(inputs[at..], [Input::PointAt(_), Input::PointAt(_), ..]);
    let side = |button| if button == MouseButton::Right { " right" } else { "" };
    let words = (0..inputs.len()).filter(|&at| !is_overtaken(at)).map(|at| match inputs[at] {
        Input::PointAt(point) => format!("point {}", screen.nearest(point)),
        Input::Nudge(by) => format!("nudge {by}"),
        Input::Click => "click".into(),
        Input::RightClick => "right-click".into(),
        Input::Hold(button) => format!("button-down{}", side(button)),
        Input::Release(button) => format!("button-up{}", side(button)),
        Input::Scroll(rows) => format!("scroll {rows}"),
        Input::Key(key) => format!("type-text {}", quoted(&key.to_string())),
        Input::Choose(index) => format!("choose {}", index + 1),
        Input::NextPage => "next-page".into(),
        Input::TextSpeed(speed) => format!("text-speed {}", i32::from(speed)),
        input @ (Input::Step(_) | Input::Cycle(_) | Input::Skip | Input::SkipLine) => {
            let named = KEYS.iter().find(|(_, it)| *it == input);
            format!("key {}", named.map_or("tab", |(name, _)| name))
        }
    });
    words.collect::<Vec<_>>().join(" and ")
}
