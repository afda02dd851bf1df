//! `rheum new`.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::bundled::{STARTER, STARTER_IN_LUA};
use crate::files::{self, InFile};
use crate::terminal;
use rheum_engine::game::Name;
use rheum_script::{self as script, Sources};

#[derive(clap::Args)]
pub(super) struct New {
    /// A folder that is empty or not there yet. The game is named after it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write its logic in Lua
    #[arg(long)]
    lua: bool,
}

impl New {
    pub(super) fn run(&self) -> Result<()> {
        let folder = &self.folder;
        ensure_empty(folder)?;
        let whole_path = folder.canonicalize().or_else(|_| std::path::absolute(folder));
        let title = files::name_of(&whole_path.in_file(folder)?);
        let start: String = Name::from_label(&title).as_str().chars().take(20).collect();
        let id = format!("{start}-{:012x}", fastrand::u64(..1 << 48));
        let title = title
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('{', "\\{")
            .replace(char::is_control, " ");
        let mut game = BTreeMap::new();
        for &(path, bytes) in STARTER.iter().chain(STARTER_IN_LUA.iter().filter(|_| self.lua)) {
            let named = format!("\"{title}\" {{ id \"{}\" }}", id.trim_start_matches('-'));
            let titled = str::from_utf8(bytes).map(|text| text.replace("\"TITLE\"", &named));
            game.insert(path, titled.map_or_else(|_| bytes.into(), String::into_bytes));
        }
        if self.lua {
            game.insert("rheum.d.lua", definitions_of(&game)?.into());
        }
        files::fill_folder(folder, game.iter().map(|(&path, bytes)| (path, &bytes[..])))?;
        let quote = if folder.to_string_lossy().contains(' ') { "\"" } else { "" };
        terminal::print(format_args!(
            "Made a game of two rooms. Play it with: rheum run {quote}{}{quote}",
            folder.display()
        ))
    }
}

fn ensure_empty(folder: &Path) -> Result<()> {
    let entries = match folder.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.in_file(folder)?,
    };
    // A hidden entry, such as a new repository's, is in nobody's way.
    let is_hidden = |it: std::fs::DirEntry| it.file_name().as_encoded_bytes().starts_with(b".");
    ensure!(entries.flatten().all(is_hidden), "{}: this folder is not empty", folder.display());
    Ok(())
}

/// The definitions for the Lua language server, made from a game's files, which are keyed by path.
fn definitions_of(game: &BTreeMap<&str, Vec<u8>>) -> Result<String> {
    let mut sources = Sources::default();
    for (path, bytes) in game.iter().filter(|(path, _)| script::is_source(path.as_ref())) {
        sources.add(path, bytes)?;
    }
    let game = script::compile(&sources, game.clone().into_iter().collect(), "")?;
    Ok(script::lua::definitions(&game.program) + "\n")
}
