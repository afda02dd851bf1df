//! A save that the user brings.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::files::{self, InFile};
use crate::game::Game;
use crate::terminal;
use crate::world::{Loaded, Save, World};

pub(crate) fn read_save(path: &Path, game: Arc<Game>) -> Result<Loaded> {
    Save::read(&files::read(path)?).and_then(|save| World::load(game, &save)).in_file(path)
}

/// Tells on the terminal whatever could not be kept.
pub(crate) fn load_save(path: &Path, game: Arc<Game>) -> Result<World> {
    let Loaded { world, changes } = read_save(path, game)?;
    for change in changes {
        terminal::note(format_args!("{}: {change}", path.display()));
    }
    Ok(world)
}
