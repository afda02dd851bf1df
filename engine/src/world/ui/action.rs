//! What a player's input comes to.

use crate::game::{Name, Point, Value};
use crate::world::Sentence;

/// Something that a player does, in the story's terms and not as clicks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayerAction {
    /// Uses a verb on one thing or two.
    Sentence(Sentence),
    /// Walks to a pixel of the room.
    Stroll(Point),
    /// Takes a choice, by its index among those on offer.
    Choose(usize),
    /// Presses the button that starts this script, with any value.
    Press(Name, Option<Value>),
    /// Clicks on a pixel of the screen, for a script that listens for it.
    Click {
        /// The pixel of the screen.
        pixel: Point,
        /// Whether it is the right button.
        is_right: bool,
    },
}
