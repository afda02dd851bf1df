//! `rheum disassemble` and `definitions`.

use std::path::PathBuf;

use anyhow::Result;

use crate::loader;
use crate::terminal;
use rheum_script as script;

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
