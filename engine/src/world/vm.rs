//! The virtual machine: bytecode, the table of commands, Lua, and the tasks that run them.

pub mod bytecode;
pub mod commands;
pub(crate) mod interpreter;
pub mod lua;
pub(crate) mod observer;
pub(crate) mod tasks;
