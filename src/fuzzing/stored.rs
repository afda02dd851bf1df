//! Built games and saves, beneath their checksums and packing.

use std::io::{Cursor, Write};
use std::sync::Arc;

use anyhow::{Context, Result};
use flate2::{Compression, write::ZlibEncoder};
use sha2::{Digest, Sha256};

use super::games::{GAME, INPUTS, advance, play};
use crate::standalone::{RUNTIME_MARK, Runtime, game_in};
use rheum_engine::container::{Container, UnpackBudget};
use rheum_engine::game::Game;
use rheum_engine::world::{Save, World};

const BUILT: Container = Container { kind: "game", version: Game::FORMAT_VERSION };
const SAVED: Container = Container { kind: "save", version: 4 };

fn parts_of(container: &Container, file: &[u8]) -> Vec<Vec<u8>> {
    let parts = container.open(file).unwrap().parts;
    parts.iter().map(|part| UnpackBudget::of(64).unpack(part).unwrap()).collect()
}

pub(super) fn sealed(container: &Container, parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let store = |part: &[u8]| {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::none());
        encoder.write_all(part).and_then(|()| encoder.finish()).unwrap()
    };
    container.write(&parts.iter().map(|part| store(part.as_ref())).collect::<Vec<_>>())
}

/// Seeds that hold all of a built game after its checksum.
pub(super) fn packages() -> Vec<Vec<u8>> {
    let heading_bytes = BUILT.write(&[""; 0]).len();
    vec![GAME.package(&[]).unwrap().bytes.split_off(heading_bytes)]
}

pub(super) fn package(body: &[u8]) -> Result<()> {
    let empty = BUILT.write(&[""; 0]);
    let checksum = Sha256::digest(body);
    let file = [&empty[..empty.len() - checksum.len()], &checksum, body].concat();
    GAME.package(&file)?;
    play(World::new(Game::from_package(&file)?.into()), body)
}

/// A standalone game with next to no runtime.
pub(super) fn standalones() -> Vec<Vec<u8>> {
    let runtime = Runtime::read(RUNTIME_MARK.into()).unwrap();
    vec![runtime.with_game(&GAME, &GAME.package(&[]).unwrap().bytes).unwrap()]
}

/// Takes the file first as a runtime, and then as a standalone game.
pub(super) fn standalone(file: &[u8]) -> Result<()> {
    Runtime::read(file.into()).and_then(|it| it.with_game(&GAME, b"")).ok();
    let package = game_in(Cursor::new(file))?.context("it holds no game")?;
    Game::from_package(&package).map(drop)
}

/// A built game's program, as JSON.
pub(super) fn programs() -> Vec<Vec<u8>> {
    vec![parts_of(&BUILT, &GAME.package(&[]).unwrap().bytes).swap_remove(1)]
}

pub(super) fn program(json: &[u8]) -> Result<()> {
    static PARTS: std::sync::LazyLock<Vec<Vec<u8>>> =
        std::sync::LazyLock::new(|| parts_of(&BUILT, &GAME.package(&[]).unwrap().bytes));
    let mut parts = PARTS.clone();
    parts[1] = json.into();
    let game = Game::from_package(&sealed(&BUILT, &parts))?;
    rheum_script::disassemble(&game.program, &rheum_script::Sources::default());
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

/// Seeds for saves, with a line of JSON for each part. The first of every two also comes as a copy
/// that claims to be from another build.
pub(super) fn saves() -> Vec<Vec<u8>> {
    let saves = saves_of(&GAME).map(|parts| String::from_utf8(parts.join(&b'\n')).unwrap());
    let edited = saves.iter().step_by(2).map(|save| save.replace(&GAME.build, "another"));
    saves.iter().cloned().chain(edited).map(String::into_bytes).collect()
}

pub(super) fn save(lines: &[u8]) -> Result<()> {
    load(&SAVED, lines)
}

/// Seeds for saves in format version 1, which has a recovery point before the state and no excerpt
/// after it.
pub(super) fn saves_of_version_1() -> Vec<Vec<u8>> {
    saves_of(&GAME).iter().map(|parts| [&parts[0], &b"null"[..], &parts[1]].join(&b'\n')).collect()
}

pub(super) fn save_of_version_1(lines: &[u8]) -> Result<()> {
    load(&Container { version: 1, ..SAVED }, lines)
}

fn load(container: &Container, lines: &[u8]) -> Result<()> {
    let file = sealed(container, &lines.splitn(3, |&byte| byte == b'\n').collect::<Vec<_>>());
    play(World::load(GAME.clone(), &Save::read(&file)?)?.world, lines)
}

#[cfg(feature = "lua")]
pub(super) mod lua {
    //! The runtime's snapshot in a save, without the CRC-32 that ends it; and what stands in for one.

    use std::sync::LazyLock;

    use super::{Arc, Game, Result, SAVED, Save, World, play, saves_of, sealed};
    use crate::fuzzing::{crc, games::build, seeds};
    use rheum_script::lua::SYSTEM_FILE;

    static GAME: LazyLock<Arc<Game>> =
        LazyLock::new(|| build(&[(SYSTEM_FILE, &seeds(&["lua"])[0])]).unwrap().0);
    static PARTS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| saves_of(&GAME)[2].clone());

    pub(in crate::fuzzing) fn snapshots() -> Vec<Vec<u8>> {
        vec![PARTS[4][..PARTS[4].len() - 4].to_vec()]
    }

    pub(in crate::fuzzing) fn snapshot(body: &[u8]) -> Result<()> {
        let mut parts = PARTS.clone();
        parts[4] = [body, &crc(body).to_le_bytes()].concat();
        let loaded = World::load(GAME.clone(), &Save::read(&sealed(&SAVED, &parts))?)?;
        anyhow::ensure!(loaded.changes.is_empty(), "the snapshot is refused");
        play(loaded.world, body)
    }

    pub(in crate::fuzzing) fn recoveries() -> Vec<Vec<u8>> {
        let with_fields = br#"{"fields":{"tables":[[[{"text":"a"},{"table":2}]],
            [[{"integer":1},{"float":"0x1p-1"}],[{"bytes":[255]},{"table":2}]]]}}"#;
        vec![PARTS[3].clone(), with_fields.into()]
    }

    pub(in crate::fuzzing) fn recovery(json: &[u8]) -> Result<()> {
        let mut parts = PARTS.clone();
        (parts[3], parts[4]) = (json.into(), Vec::new());
        play(World::load(GAME.clone(), &Save::read(&sealed(&SAVED, &parts))?)?.world, json)
    }
}
