//! A save that the user brings.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::files::{self, InFile};
use crate::terminal;
use rheum_engine::game::Game;
use rheum_engine::world::{Loaded, Save, World};

/// Loads a save into `game`, and reports on the terminal whatever of it could not be kept.
pub(crate) fn load_save(path: &Path, game: Arc<Game>) -> Result<World> {
    let Loaded { world, changes } =
        Save::read(&files::read(path)?).and_then(|save| World::load(game, &save)).in_file(path)?;
    for change in changes {
        terminal::note(format_args!("{}: {change}", path.display()));
    }
    Ok(world)
}
