//! Going from one room to the next by an iris, a dissolve, a wipe or a scroll.

use std::sync::Arc;

use crate::world::vm::tasks::Wait;
use crate::world::{Story, World};

/// How one room's picture gives way to the next. A direction is the one in which the edge between
/// them moves.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum WipeStyle {
    /// A circle closes on the player, and opens on them again.
    Iris,
    #[default]
    Dissolve,
    WipeLeft,
    WipeRight,
    WipeUp,
    WipeDown,
    ScrollLeft,
    ScrollRight,
    ScrollUp,
    ScrollDown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) struct Wipe {
    pub(in crate::world) style: WipeStyle,
    /// The story from just before the room was left, which is only drawn.
    pub(in crate::world) earlier: Arc<Story>,
    pub(in crate::world) since_tick: u64,
    pub(in crate::world) until_tick: u64,
}

impl World {
    /// A wipe from the picture as it is now. The room is to be changed next.
    pub(in crate::world) fn wipe_from_here(&self, style: WipeStyle, ticks: i32) -> Wipe {
        let (variables, spent_choices, turns) = Default::default();
        // A game that is over is drawn with no panel.
        let earlier =
            Story { variables, spent_choices, turns, is_over: true, ..self.story.clone() };
        let (since_tick, until_tick) = (self.activity.tick, self.activity.after(ticks));
        Wipe { style, earlier: earlier.into(), since_tick, until_tick }
    }

    pub(in crate::world) fn start_wipe(&mut self, wipe: Wipe) -> Wait {
        let wait = Wait::Tick(wipe.until_tick);
        self.activity.wipe = Some(wipe);
        self.end_wipe();
        wait
    }

    pub(in crate::world) fn end_wipe(&mut self) {
        self.activity.wipe.take_if(|wipe| wipe.until_tick <= self.activity.tick);
    }
}
