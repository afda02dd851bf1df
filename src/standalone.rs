//! A game that is a program of its own: a copy of rheum, called the runtime, with the built game
//! after it.
//!
//! ```text
//! the runtime
//! the built game
//! 8 bytes     the built game's length, least first
//! 16 bytes    END_MARK
//! ```

mod windows;

use std::fs::File;
use std::hint::black_box;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use memchr::memmem;
use rheum_engine::game::Game;

/// The licences of rheum and of the libraries in it, which must go with every copy.
pub(crate) const LICENCES: &str = include_str!("../assets/licences.txt");

const END_MARK: &[u8; 16] = b"\0rheum-game-end\0";
/// How far from the end of the file the mark is looked for. A signature for Windows comes after it.
const TAIL_BYTES: u64 = 64 << 10;
const HEADER_BYTES: u64 = 32;

/// Every runtime holds this: a tag, the newest format of game that it reads, and whether it has Lua.
pub(crate) static RUNTIME_MARK: [u8; TAG_BYTES + 2] = {
    let mut mark = *b"\0rheum-runtime\0..";
    mark[TAG_BYTES] = Game::FORMAT_VERSION as u8;
    mark[TAG_BYTES + 1] = cfg!(feature = "lua") as u8;
    mark
};
const TAG_BYTES: usize = 15;

/// The built game at the end of a program, if there is one.
pub(crate) fn game_in(mut program: impl Read + Seek) -> Result<Option<Vec<u8>>> {
    let tail_start = program.seek(SeekFrom::End(0))?.saturating_sub(TAIL_BYTES);
    let mut read = |start: u64, length: u64| {
        let mut bytes = Vec::new();
        program.seek(SeekFrom::Start(start))?;
        program.by_ref().take(length).read_to_end(&mut bytes).map(|_| bytes)
    };
    let tail = read(tail_start, TAIL_BYTES)?;
    for mark in memmem::rfind_iter(&tail, END_MARK) {
        let Some((before, length)) = tail[..mark].split_last_chunk() else { continue };
        let length = u64::from_le_bytes(*length);
        let Some(start) = (tail_start + before.len() as u64).checked_sub(length) else { continue };
        if Game::recognises(&read(start, HEADER_BYTES.min(length))?) {
            return Ok(Some(read(start, length)?));
        }
    }
    Ok(None)
}

pub(crate) fn game_in_file(path: &Path) -> Option<Vec<u8>> {
    game_in(File::open(Some(path).filter(|it| it.is_file())?).ok()?).ok()?
}

/// A rheum program, for any system.
pub(crate) struct Runtime {
    program: Vec<u8>,
    has_lua: bool,
}

impl Runtime {
    pub(crate) fn read(program: Vec<u8>) -> Result<Self> {
        // `black_box` keeps the whole mark in this program, where only its tag is used.
        let tag = &black_box(&RUNTIME_MARK)[..TAG_BYTES];
        let facts = memmem::find(&program, tag).and_then(|at| program.get(at + TAG_BYTES..));
        let &[version, has_lua] = (facts.and_then(<[u8]>::first_chunk))
            .context("this is not a rheum program that can carry a game")?;
        ensure!(
            u32::from(version) >= Game::FORMAT_VERSION,
            "this rheum is too old for games of format {}; use one of version {}",
            Game::FORMAT_VERSION,
            env!("CARGO_PKG_VERSION")
        );
        let is_bare = game_in(Cursor::new(&program))?.is_none();
        ensure!(is_bare, "this is a standalone game already; use a plain rheum");
        Ok(Self { program, has_lua: has_lua == 1 })
    }

    pub(crate) fn is_for_windows(&self) -> bool {
        self.program.starts_with(b"MZ")
    }

    /// The program that plays `game`, of which `package` is the built form.
    pub(crate) fn with_game(self, game: &Game, package: &[u8]) -> Result<Vec<u8>> {
        ensure!(self.has_lua || game.program.lua.is_none(), "this rheum was built without Lua");
        let mut program = if self.is_for_windows() {
            windows::rebranded(&self.program, game)?
        } else {
            self.program
        };
        program.extend([package, &(package.len() as u64).to_le_bytes(), END_MARK].concat());
        Ok(program)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::game;

    fn runtime(version: u32) -> Vec<u8> {
        [b"\x7fELF", &RUNTIME_MARK[..TAG_BYTES], &[version as u8, 1], b"code"].concat()
    }

    #[test]
    fn the_game_is_found_behind_its_runtime_and_before_a_signature() {
        let game = game("room hall {}");
        let package = game.package(&[]).unwrap().bytes;
        let bare = runtime(Game::FORMAT_VERSION);
        assert_eq!(game_in(Cursor::new(&bare)).unwrap(), None);
        let program = Runtime::read(bare).unwrap().with_game(&game, &package).unwrap();
        for signature in [&[][..], &[7; 9000], END_MARK] {
            let signed = Cursor::new([&program, signature].concat());
            assert_eq!(game_in(signed).unwrap().as_ref(), Some(&package));
        }
        let refusal = |program| Runtime::read(program).err().unwrap().to_string();
        assert!(refusal(program).contains("standalone game already"));
        assert!(refusal(runtime(Game::FORMAT_VERSION - 1)).contains("too old"));
        assert!(refusal(b"MZ".into()).contains("not a rheum program"));
    }
}
