//! A point-and-click adventure game, as data and in play.
//!
//! The engine has no file, clock, thread or window. Its host hands it bytes and inputs, and takes
//! frames and sound events from it. The same inputs always give the same game, on every system.
//!
//! # Playing a game
//!
//! A [`Game`](game::Game) never changes. It comes from the compiler, `rheum-script`, or from the
//! file that `rheum build` writes. A [`World`](world::World) is one game in play, and advances in
//! ticks of 1/60 s.
//!
//! ```
//! use std::sync::Arc;
//!
//! use rheum_engine::game::{Game, Point, Value};
//! use rheum_engine::world::{Input, Save, World};
//!
//! # fn main() -> anyhow::Result<()> {
//! let source = r#"
//!     variable knocks is 0
//!     room hall {
//!         on click { knocks is knocks + 1 }
//!     }
//!     game "Knock" { room hall }
//! "#;
//! # let mut sources = rheum_script::Sources::default();
//! # sources.add("game.rheum", source.as_bytes())?;
//! # let built = rheum_script::compile(&sources, Default::default(), "")?.package(&[])?.bytes;
//! // `built` has the bytes that `rheum build` makes of that source.
//! let game = Arc::new(Game::from_package(&built)?);
//!
//! let mut world = World::new(game.clone());
//! world.tick(&[]);
//! world.tick(&[Input::PointAt(Point::new(160, 100)), Input::Click]);
//! assert_eq!(world.story().variables["knocks"], Value::Number(1));
//!
//! // `rheum-video` shows a frame as any card would.
//! let frame = world.frame();
//! assert_eq!(frame.indices().len(), 320 * 200);
//!
//! // A save is bytes, which the host keeps where it likes.
//! let file = world.save()?;
//! let loaded = World::load(game, &Save::read(&file)?)?;
//! assert_eq!(loaded.world.story(), world.story());
//! # Ok(())
//! # }
//! ```
//!
//! # Writing a host
//!
//! A [`Session`](session::Session) puts the pause, the menu, the saves and the options around a
//! world. A host passes it the player's [`Request`](session::Request)s, ticks it 60 times a second,
//! and shows the frame that it draws. For sound, a [`SoundTracker`](sound::SoundTracker) turns each
//! tick of the world into events, which a [`GameDriver`](sound::GameDriver) plays on any device.
//!
//! Two traits reach the outside: [`AssetSource`](game::AssetSource) supplies a game's files while
//! it is compiled, and [`SaveStore`](session::SaveStore) keeps saves and options.
//!
//! Test runners, solvers, debuggers and previews will find what they need in [`world::tools`].
//!
//! # Features
//!
//! `lua`, which is on by default, runs games whose logic is written in Lua.

#![cfg_attr(
    test,
    allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::disallowed_macros)
)]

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
