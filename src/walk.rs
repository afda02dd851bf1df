//! Walkthroughs: lists of steps that play a game as a player would, and look and listen on the way.
//!
//! ```text
//! text ─▶ parse ─▶ steps ─▶ Player ─▶ World ─▶ Captures       real play ─▶ WalkRecorder ─▶ text
//!                             └─▶ Tape ─▶ a replay, or the thorough checks
//! ```

mod approach;
mod file;
mod game_source;
mod heard;
mod keyword;
mod legacy;
pub(crate) mod outline;
mod parse;
mod phrase;
mod player;
mod raw;
mod record;
mod runner;
mod step;
mod tape;
mod thorough;
mod words;

pub(crate) use approach::{Controller, is_players_turn};
pub(crate) use file::{EXTENSION, Walk, is_walk};
pub(crate) use game_source::{GameSource, GamesAround, folder_of, heading};
pub(crate) use phrase::{choice, sentence, suggestion, words_for};
pub(crate) use player::{MAX_WAITED_MINUTES, Player};
pub(crate) use record::WalkRecorder;
pub(crate) use runner::{Capture, CaptureKind, Listen, RunResult, Shot};
pub(crate) use step::{Selection, Tolerance};
pub(crate) use thorough::{Divergence, ThoroughCounts, check_thoroughly};
pub(crate) use words::quoted;

#[cfg(test)]
mod random_play;
