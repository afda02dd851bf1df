//! A save that the user brings.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::files::{self, InFile};
use crate::game::Game;
use crate::world::{Save, World};

pub(crate) fn load_save(path: &Path, game: Arc<Game>) -> Result<World> {
    Save::read(&files::read(path)?).and_then(|save| World::load(game, &save)).in_file(path)
}
