//! One game's slots of saves and the player's options, wherever the host keeps them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};

use super::options::Options;
use crate::game::Game;
use crate::world::commands::StatePart;
use crate::world::{HostRequest, Loaded, SLOTS, Save, SaveHeader, SaveSummary, World};

const SLOTS_IN_MENU: usize = 9;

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

/// What has come of a tick's requests.
#[derive(Default)]
pub struct Served {
    /// The world to go on in, if a script has loaded, retried or restarted.
    pub next: Option<Loaded>,
    /// Whether a script has asked to quit.
    pub quits: bool,
    /// Why any request could not be met.
    pub failures: Vec<String>,
}

#[derive(Default)]
struct InMemory(Mutex<BTreeMap<String, Vec<u8>>>);

impl SaveStore for InMemory {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.0.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into(), bytes.into());
        Ok(())
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        let file = self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(from);
        self.write(to, &file.context("there is no such file")?)
    }

    fn location(&self, name: &str) -> String {
        name.into()
    }
}

/// Slots are counted from 0 here, and from 1 by players and scripts.
fn file_of(slot: usize) -> String {
    format!("{}.save", slot + 1)
}

impl Saves {
    /// The saves and options that `store` keeps.
    pub fn new(store: impl SaveStore + 'static) -> Self {
        Self(Some(Box::new(store)))
    }

    /// Saves that last only as long as this value, as a test's do.
    pub fn in_memory() -> Self {
        Self::new(InMemory::default())
    }

    /// Tells a world what the slots hold, if its scripts ask.
    pub fn describe_to(&self, world: &mut World) {
        let summary = |number: u8| match self.slot(usize::from(number) - 1) {
            Slot::Used(SaveHeader { room, ticks_played, .. }) => {
                Some((number, SaveSummary { room, ticks_played }))
            }
            Slot::Empty | Slot::Unreadable => None,
        };
        if world.game().uses(StatePart::Saves) {
            world.set_saves(SLOTS.filter_map(summary).collect());
        }
    }

    /// Does what the scripts of `world` have asked, up to the first request that leaves it.
    pub fn serve(&self, world: &World, requests: &[HostRequest]) -> Served {
        let (mut served, game) = (Served::default(), world.game());
        for request in requests {
            let index = |number: u8| usize::from(number).saturating_sub(1);
            let next = match request {
                HostRequest::Save(number, file) => self
                    .store()
                    .and_then(|it| it.write(&file_of(index(*number)), file))
                    .map(|()| None),
                HostRequest::Load(number) => self.load(index(*number), game.clone()).map(Some),
                HostRequest::Retry(checkpoint) => world.retried(checkpoint).map(Some),
                HostRequest::Restart => {
                    Ok(Some(Loaded { world: World::new(game.clone()), changes: Vec::new() }))
                }
                HostRequest::Quit => return Served { quits: true, ..served },
                HostRequest::Warn(failure) => Err(anyhow::anyhow!("{failure}")),
            };
            match next {
                Ok(None) => {}
                Ok(next) => return Served { next, ..served },
                Err(error) => served.failures.push(format!("{error:#}")),
            }
        }
        served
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

    fn slot(&self, slot: usize) -> Slot {
        match self.0.as_ref().map(|store| store.read(&file_of(slot))) {
            None | Some(Ok(None)) => Slot::Empty,
            Some(Ok(Some(file))) => {
                Save::read(&file).map_or(Slot::Unreadable, |save| Slot::Used(save.header))
            }
            Some(Err(_)) => Slot::Unreadable,
        }
    }

    pub(super) fn slots(&self) -> Vec<Slot> {
        (0..SLOTS_IN_MENU).map(|slot| self.slot(slot)).collect()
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
