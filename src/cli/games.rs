//! `rheum build`, `disassemble` and `definitions`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::game::Game;
use crate::{files, script, terminal};

/// Refuses to write over any part of the game at `path`, or among its source as if it were more.
pub(super) fn ensure_apart(output: &Path, path: &Path, game: &Game) -> Result<()> {
    let is_within = std::path::absolute(output)?.starts_with(std::path::absolute(path)?);
    let is_source = path.is_dir() && is_within && script::is_source(output);
    ensure!(
        !is_source,
        "{}: .{} is for source; choose another name",
        output.display(),
        files::extension_of(output)
    );
    let parts: Vec<_> = game.paths().map(|part| path.join(part)).chain([path.into()]).collect();
    files::ensure_not_an_input(output, &parts)
}

#[derive(clap::Args)]
pub(super) struct Build {
    /// A game's folder
    game: PathBuf,
    /// The file to write, such as my.game. What has not changed since it was last built is kept
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Build {
    pub(super) fn run(&self) -> Result<()> {
        let Self { game: folder, output } = self;
        let (game, _) = script::open(folder)?;
        ensure_apart(output, folder, &game)?;
        let package = game.package(&files::read(output).unwrap_or_default())?;
        files::write(output, &package.bytes)?;
        let (packed, all) = (package.packed.len(), game.paths().count());
        terminal::print(format_args!(
            "{}: {} bytes; {packed} of {all} files packed, {} kept",
            output.display(),
            package.bytes.len(),
            all - packed
        ))
    }
}

#[derive(clap::Args)]
pub(super) struct Disassemble {
    /// A game's folder, or a built game
    game: PathBuf,
}

impl Disassemble {
    pub(super) fn run(&self) -> Result<()> {
        let (game, sources) = script::open(&self.game)?;
        terminal::print(script::disassemble(&game.program, &sources))
    }
}

#[derive(clap::Args)]
pub(super) struct Definitions {
    /// A game's folder, or a built game
    #[arg(default_value = ".")]
    game: PathBuf,
}

impl Definitions {
    pub(super) fn run(&self) -> Result<()> {
        terminal::print(script::lua::definitions(&script::open(&self.game)?.0.program))
    }
}
