//! What the tests, the solver, the debugger and the previews ask of a world. Play uses none of it.

pub(crate) mod facts;
pub(crate) mod hurry;
pub(crate) mod input_planner;
pub(crate) mod inspect;
pub(crate) mod preview;
pub(crate) mod room_plan;
pub(crate) mod static_room;
pub(crate) mod stroll;
