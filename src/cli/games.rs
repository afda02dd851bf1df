//! `rheum build`, `disassemble` and `definitions`.

use std::path::PathBuf;

use anyhow::Result;

use super::outputs::{Kind, ensure_apart};
use crate::files::{self, InFile, Inputs};
use crate::loader;
use crate::terminal;
use rheum_script as script;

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
        let (game, _) = loader::open(folder)?;
        ensure_apart(output, folder, &game)?;
        let file = Kind::Game.at(output, &Inputs::default())?;
        let package = game.package(&files::read(output).unwrap_or_default())?;
        // A file past the limit on inputs could never be opened again.
        files::ensure_readable_length(package.bytes.len() as u64).in_file(output)?;
        file.write(&package.bytes)?;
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
        let (game, sources) = loader::open(&self.game)?;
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
        terminal::print(script::lua::definitions(&loader::open(&self.game)?.0.program))
    }
}
