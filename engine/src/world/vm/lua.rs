//! Lua in a world.
//!
//! A Lua function is a routine whose bytecode only starts a coroutine and resumes it, so tasks,
//! waits and handlers are the same in both languages. The engine sends the runtime a `Message`,
//! and the runtime works until it has a `Reply`. It never calls back, so between two messages its
//! state is whole. `kernel.lua` is the other end.

mod calling;
#[cfg_attr(not(feature = "lua"), path = "lua/absent.rs")]
mod machine;
mod protocol;
mod state;

pub use calling::{fit, lua_name};
pub(in crate::world) use protocol::{
    Coroutine, Datum, Fields, LuaGame, Message, Reloaded, Reply, Request,
};
pub use protocol::{Declared, Failure, Function, Place, Role};
pub(in crate::world) use state::State;
pub use state::survey;
