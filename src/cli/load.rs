//! `--load`, which names a save by its file or by its slot.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rheum_engine::game::Game;
use rheum_engine::session::SlotId;
use rheum_engine::world::{Loaded, World};

use crate::media::load_save;
use crate::{save_folder, terminal};

pub(super) const LOAD_HELP: &str = "Start from a save: a file, the number of a slot, or auto";

/// The world to start in, and the slot that it comes from. A file's name comes before a slot's.
pub(super) fn starting_world(
    load: Option<&Path>,
    saves: Option<PathBuf>,
    game: &Arc<Game>,
) -> Result<(World, Option<SlotId>)> {
    let Some(path) = load else { return Ok((World::new(game.clone()), None)) };
    let slot = path.to_str().filter(|_| !path.is_file()).and_then(|name| match name {
        "auto" => Some(SlotId::Automatic),
        _ => name.parse().ok().map(SlotId::Numbered),
    });
    let Some(slot) = slot else { return Ok((load_save(path, game.clone())?, None)) };
    let Loaded { world, changes } = save_folder::saves_in(saves, game).load(slot, game.clone())?;
    for change in changes {
        terminal::note(format_args!("slot {}: {change}", path.display()));
    }
    Ok((world, Some(slot)))
}
