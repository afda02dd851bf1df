//! One game's slots of saves and the player's options, wherever the host keeps them.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::options::Options;
use crate::game::Game;
use crate::world::{Loaded, Save, SaveHeader, World};

const SLOTS: usize = 9;

/// Where a host keeps the files of one game's saves and options, such as a folder. An error names
/// its file.
pub trait SaveStore {
    /// A file's bytes, or `None` if there is no such file.
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>>;

    /// Replaces a file, whole or not at all.
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()>;

    /// Gives a file a name that is free.
    fn rename(&self, from: &str, to: &str) -> Result<()>;

    /// What a message calls a file.
    fn location(&self, name: &str) -> String;
}

pub(super) enum Slot {
    Empty,
    Unreadable,
    Used(SaveHeader),
}

/// A session's saves and options. The default has no store, and holds nothing.
#[derive(Default)]
pub struct Saves(Option<Box<dyn SaveStore>>);

fn file_of(slot: usize) -> String {
    format!("{}.save", slot + 1)
}

impl Saves {
    /// The saves and options that `store` keeps.
    pub fn new(store: impl SaveStore + 'static) -> Self {
        Self(Some(Box::new(store)))
    }

    fn store(&self) -> Result<&dyn SaveStore> {
        self.0.as_deref().context("there is no folder for saves; name one with --saves")
    }

    pub(super) fn options(&self) -> Result<Options> {
        self.0.as_deref().map_or(Ok(Options::default()), Options::read)
    }

    pub(super) fn keep_options(&self, options: Options) -> Result<()> {
        options.write(self.store()?)
    }

    pub(super) fn slots(&self) -> Vec<Slot> {
        let slot = |slot| match self.0.as_ref().map(|store| store.read(&file_of(slot))) {
            None | Some(Ok(None)) => Slot::Empty,
            Some(Ok(Some(file))) => {
                Save::read(&file).map_or(Slot::Unreadable, |save| Slot::Used(save.header))
            }
            Some(Err(_)) => Slot::Unreadable,
        };
        (0..SLOTS).map(slot).collect()
    }

    pub(super) fn save(&self, slot: usize, world: &World) -> Result<()> {
        self.store()?.write(&file_of(slot), &world.save()?)
    }

    pub(super) fn load(&self, slot: usize, game: Arc<Game>) -> Result<Loaded> {
        let (store, name) = (self.store()?, file_of(slot));
        let file = store.read(&name)?.context("this save has gone");
        file.and_then(|file| World::load(game, &Save::read(&file)?)).context(store.location(&name))
    }
}
