//! The player's editing of a caption, by keys or by a gamepad's arrows.

use crate::font::Coverage;
use crate::game::{Facing, Name};
use crate::world::vm::tasks::Wait;
use crate::world::{Input, MouseButton, World};

/// The characters that the up and down arrows go through.
const WHEEL: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 -";

impl World {
    /// The index of the task that waits for typing, the caption, and the most characters it may have.
    pub(in crate::world) fn typing(&self) -> Option<(usize, &Name, usize)> {
        let mut tasks = self.activity.tasks.iter().enumerate().rev();
        tasks.find_map(|(index, task)| match &task.wait {
            Some(Wait::Typing { caption, most }) if !task.has_ended && !self.story.is_over => {
                Some((index, caption, usize::from(*most)))
            }
            _ => None,
        })
    }

    /// Whether a script is waiting for the player to type a text.
    pub fn is_typing(&self) -> bool {
        self.typing().is_some()
    }

    /// Says whether the input was one for the text that is being typed.
    pub(in crate::world) fn type_in(&mut self, input: Input) -> bool {
        let Some((task, caption, most)) = self.typing() else { return false };
        let (caption, mut text) = (caption.clone(), self.caption_text(caption).to_string());
        let font = self.game.font(self.caption_font(&caption));
        let has_room = text.chars().count() < most;
        match input {
            Input::Click | Input::Hold(MouseButton::Left) | Input::Key('\n') => {
                self.activity.tasks[task].wait = None;
            }
            Input::RightClick | Input::Hold(MouseButton::Right) | Input::Step(Facing::Left) => {
                text.pop();
            }
            Input::Key(key) => {
                let can_show = !key.is_control() && font.coverage_of(key) != Coverage::Missing;
                text.extend((has_room && can_show).then_some(key));
            }
            Input::Step(Facing::Right) => {
                let starts_word = text.is_empty() || text.ends_with(' ');
                text.extend(has_room.then_some(if starts_word { 'A' } else { 'a' }));
            }
            Input::Step(facing) => {
                let by = if facing == Facing::Back { WHEEL.len() - 1 } else { 1 };
                let next = text.pop().and_then(|last| WHEEL.find(last)).map_or(0, |at| at + by);
                text.extend(WHEEL.chars().nth(next % WHEEL.len()));
            }
            _ => return false,
        }
        self.story.change_caption(&caption).text = Some(text.into());
        true
    }
}
