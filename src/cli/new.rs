//! `rheum new`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::bundled::{STARTER, STARTER_IN_LUA};
use crate::files::{self, InFile};
use crate::{script, terminal};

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
        std::fs::create_dir_all(folder).in_file(folder)?;
        // A hidden entry, such as a new repository's, is in nobody's way.
        let is_shown =
            |entry: std::fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let has_files = folder.read_dir().in_file(folder)?.flatten().any(is_shown);
        ensure!(!has_files, "{}: this folder is not empty", folder.display());

        let title = files::name_of(&folder.canonicalize().in_file(folder)?);
        let title = title
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('{', "\\{")
            .replace(char::is_control, " ");
        for &(path, bytes) in STARTER.iter().chain(STARTER_IN_LUA.iter().filter(|_| self.lua)) {
            let titled = str::from_utf8(bytes).map(|text| text.replace("TITLE", &title));
            files::write_with_folders(
                &folder.join(path),
                titled.as_ref().map_or(bytes, String::as_bytes),
            )?;
        }
        if self.lua {
            let definitions = script::lua::definitions(&script::open(folder)?.0.program);
            files::write(&folder.join("rheum.d.lua"), (definitions + "\n").as_bytes())?;
        }
        let quote = if folder.to_string_lossy().contains(' ') { "\"" } else { "" };
        terminal::print(format_args!(
            "Made a game of two rooms. Play it with: rheum run {quote}{}{quote}",
            folder.display()
        ))
    }
}
