//! What walks, the solver, `check`, the debugger and the previews ask of a world.
//!
//! The methods of [`World`](super::World) that only tools call are defined here, beside the types
//! that they give. A game that is merely played needs none of them.

pub(super) mod facts;
mod input_planner;
mod inspect;
mod leap;
mod live_reload;
mod preview;
mod queries;
mod room_plan;
mod rounds;
mod static_room;
mod stroll;
mod task_states;
mod trial;
mod whereabouts;

pub use facts::{Access, Aspect, Fact, FactHash, Piece};
pub use input_planner::Blocked;
pub use inspect::{Answer, CallView, Focus, Home, LuaCall, TaskView};
pub use preview::{Phase, PreviewWorld, Showing, reach_of};
pub use room_plan::{Plan, ThingPlan};
pub use rounds::Rounds;
pub use static_room::{Appearance, StaticRoom};
pub use stroll::{Destination, Stroll};
pub use task_states::{Awaited, TaskState};
pub use trial::{Branch, Reads, SourceLine, Trial};
