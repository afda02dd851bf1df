//! Built games and saves, beneath their checksums and packing.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use flate2::{Compression, write::ZlibEncoder};
use sha2::{Digest, Sha256};

use super::games::{GAME, INPUTS, advance, play};
use crate::envelope::{Allowance, Envelope};
use crate::game::Game;
use crate::world::{Save, World};

const BUILT: Envelope = Envelope { kind: "game", version: 1 };
const SAVED: Envelope = Envelope { kind: "save", version: 1 };

fn parts_of(envelope: &Envelope, file: &[u8]) -> Vec<Vec<u8>> {
    let parts = envelope.open(file).unwrap();
    parts.iter().map(|part| Allowance::of(64).unpack(part).unwrap()).collect()
}

pub(super) fn sealed(envelope: &Envelope, parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let store = |part: &[u8]| {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::none());
        encoder.write_all(part).and_then(|()| encoder.finish()).unwrap()
    };
    envelope.seal(&parts.iter().map(|part| store(part.as_ref())).collect::<Vec<_>>())
}

/// All of a built game that follows its checksum.
pub(super) fn packages() -> Vec<Vec<u8>> {
    let heading_bytes = BUILT.seal(&[""; 0]).len();
    vec![GAME.package(&[]).unwrap().bytes.split_off(heading_bytes)]
}

pub(super) fn package(body: &[u8]) -> Result<()> {
    let empty = BUILT.seal(&[""; 0]);
    let checksum = Sha256::digest(body);
    let file = [&empty[..empty.len() - checksum.len()], &checksum, body].concat();
    GAME.package(&file)?;
    play(World::new(Game::from_package(&file)?.into()), body)
}

/// A built game's program, as JSON.
pub(super) fn programs() -> Vec<Vec<u8>> {
    vec![serde_json::to_vec(&GAME.program).unwrap()]
}

pub(super) fn program(json: &[u8]) -> Result<()> {
    static PARTS: std::sync::LazyLock<Vec<Vec<u8>>> =
        std::sync::LazyLock::new(|| parts_of(&BUILT, &GAME.package(&[]).unwrap().bytes));
    let mut parts = PARTS.clone();
    parts[1] = json.into();
    let game = Game::from_package(&sealed(&BUILT, &parts))?;
    crate::script::disassemble(&game.program, &crate::script::Sources::default());
    play(World::new(game.into()), json)
}

/// The parts of a save from each step of the game's play.
fn saves_of(game: &Arc<Game>) -> [Vec<Vec<u8>>; INPUTS.len()] {
    let mut world = World::new(game.clone());
    INPUTS.map(|inputs| {
        advance(&mut world, inputs);
        parts_of(&SAVED, &world.save().unwrap())
    })
}

/// Each has a line of JSON for each part. Without the last, the story layer is used.
pub(super) fn saves() -> Vec<Vec<u8>> {
    let saves = saves_of(&GAME);
    let exact = saves.iter().map(|parts| [&parts[0], &b"null"[..], &parts[2]].join(&b'\n'));
    let by_story =
        saves.iter().step_by(3).map(|parts| [&parts[0], &parts[1], &b""[..]].join(&b'\n'));
    exact.chain(by_story).collect()
}

pub(super) fn save(lines: &[u8]) -> Result<()> {
    let file = sealed(&SAVED, &lines.splitn(3, |&byte| byte == b'\n').collect::<Vec<_>>());
    play(World::load(GAME.clone(), &Save::read(&file)?)?, lines)
}

#[cfg(feature = "lua")]
pub(super) mod lua {
    //! The runtime's snapshot in a save, without the CRC-32 that ends it.

    use std::sync::LazyLock;

    use super::{Arc, Game, Result, SAVED, Save, World, play, saves_of, sealed};
    use crate::fuzzing::{crc, games::build, seeds};
    use crate::script::lua::SYSTEM_FILE;

    static GAME: LazyLock<Arc<Game>> =
        LazyLock::new(|| build(&[(SYSTEM_FILE, &seeds(&["lua"])[0])]).unwrap().0);
    static PARTS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| saves_of(&GAME)[2].clone());

    pub(in crate::fuzzing) fn snapshots() -> Vec<Vec<u8>> {
        vec![PARTS[3][..PARTS[3].len() - 4].to_vec()]
    }

    pub(in crate::fuzzing) fn snapshot(body: &[u8]) -> Result<()> {
        let mut parts = PARTS.clone();
        // With no story layer, a snapshot that is refused gives a new game.
        (parts[1], parts[3]) = (b"null".into(), [body, &crc(body).to_le_bytes()].concat());
        let world = World::load(GAME.clone(), &Save::read(&sealed(&SAVED, &parts))?)?;
        anyhow::ensure!(world.ticks_played() > 0, "the snapshot is refused");
        play(world, body)
    }
}
