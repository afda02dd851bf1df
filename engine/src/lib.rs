//! An adventure game as data and in play.

pub mod container;
pub mod font;
pub mod game;
mod name;
pub mod session;
pub mod sound;
mod stored;
#[cfg(test)]
mod testing;
pub mod text;
pub mod translation;
pub mod world;
