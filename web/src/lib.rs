//! The WebAssembly module behind the player and the lab.
//!
//! It imports nothing, so each of a page's threads can have an instance. A call is JSON with any
//! number of byte arrays beside it, and so is its answer. `page/calls.ts` has the same calls as types.

mod answer;
mod command_line;
mod exports;
mod game_sound;
mod lab;
mod player;
mod sound_orders;
mod tape;

use anyhow::Result;
use serde::Deserialize;

use self::answer::{Answer, Attachments};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Call {
    Player(player::Call),
    GameSound(game_sound::Call),
    Lab(lab::Call),
    Picture(lab::picture::Call),
    Tune(lab::tune::Call),
    Tape(tape::Call),
}

/// All that an instance remembers from one call to the next.
#[derive(Default)]
struct Instance {
    player: player::State,
    game_sound: game_sound::State,
    picture: lab::picture::State,
    tune: lab::tune::State,
}

impl Instance {
    fn answer(&mut self, call: &[u8], attachments: Attachments) -> Result<Answer> {
        match serde_json::from_slice(call)? {
            Call::Player(call) => self.player.answer(call, attachments),
            Call::GameSound(call) => self.game_sound.answer(call, attachments),
            Call::Lab(call) => {
                // What has been read of a file may now be out of date.
                if call.changes_files() {
                    self.picture = lab::picture::State::default();
                    self.tune.forget_music();
                }
                lab::answer(call, attachments)
            }
            Call::Picture(call) => self.picture.answer(call),
            Call::Tune(call) => self.tune.answer(call),
            Call::Tape(call) => tape::answer(call, attachments),
        }
    }
}
