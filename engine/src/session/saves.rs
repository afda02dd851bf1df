//! One game's slots of saves and the player's options, wherever the host keeps them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};

use super::HardwareOptions;
use super::options::Options;
use crate::container::digest;
use crate::game::Game;
use crate::world::commands::StatePart;
use crate::world::{HostRequest, Loaded, SLOTS, Save, SaveHeader, SaveSummary, World};

const SLOTS_IN_MENU: u8 = 9;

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

    /// When a file was written, as the player is to read it, if that is known.
    fn date(&self, _name: &str) -> Option<String> {
        None
    }
}

/// A place for one save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SlotId {
    /// The save that the game makes by itself.
    Automatic,
    /// The automatic save of an earlier play, which a new game would otherwise have replaced. These
    /// are counted from 2.
    EarlierAutomatic(u8),
    /// A slot of the menu or of scripts, counted from 1.
    Numbered(u8),
}

impl SlotId {
    pub(super) const EARLIER_AUTOMATIC: [Self; 3] =
        [Self::EarlierAutomatic(2), Self::EarlierAutomatic(3), Self::EarlierAutomatic(4)];

    fn file(self) -> String {
        match self {
            Self::Automatic => "auto.save".into(),
            Self::EarlierAutomatic(number) => format!("auto-{number}.save"),
            Self::Numbered(number) => format!("{number}.save"),
        }
    }
}

pub(super) enum Slot {
    Empty,
    Unreadable,
    Used { header: SaveHeader, date: Option<String> },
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
        let summary = |number: u8| match self.slot(SlotId::Numbered(number)) {
            Slot::Used { header: SaveHeader { room, ticks_played, .. }, .. } => {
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
            let next = match request {
                HostRequest::Save(number, file) => self
                    .store()
                    .and_then(|it| it.write(&SlotId::Numbered(*number).file(), file))
                    .map(|()| None),
                HostRequest::Load(number) => {
                    self.load(SlotId::Numbered(*number), game.clone()).map(Some)
                }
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

    pub(super) fn options(&self) -> Result<(Options, HardwareOptions)> {
        self.0.as_deref().map_or_else(|| Ok(Default::default()), Options::read)
    }

    pub(super) fn keep_options(&self, options: Options) -> Result<()> {
        options.write(self.store()?)
    }

    pub(super) fn keep_hardware(&self, hardware: &HardwareOptions) -> Result<()> {
        hardware.write(self.store()?)
    }

    pub(super) fn slot(&self, slot: SlotId) -> Slot {
        let (Some(store), name) = (&self.0, slot.file()) else { return Slot::Empty };
        let used = |save: Save| Slot::Used { header: save.header, date: store.date(&name) };
        match store.read(&name) {
            Ok(None) => Slot::Empty,
            Ok(Some(file)) => Save::read(&file).map_or(Slot::Unreadable, used),
            Err(_) => Slot::Unreadable,
        }
    }

    /// The slots of the menu, after any automatic saves.
    pub(super) fn slots(&self) -> Vec<(SlotId, Slot)> {
        let automatic = [SlotId::Automatic].into_iter().chain(SlotId::EARLIER_AUTOMATIC);
        let all = automatic.chain((1..=SLOTS_IN_MENU).map(SlotId::Numbered));
        let is_listed = |it: &_| matches!(it, (SlotId::Numbered(_), _) | (_, Slot::Used { .. }));
        all.map(|id| (id, self.slot(id))).filter(is_listed).collect()
    }

    pub(super) fn save(&self, slot: SlotId, world: &World) -> Result<()> {
        self.store()?.write(&slot.file(), &world.save()?)
    }

    /// What tells the file in a slot from any other, if there is one. One that cannot be read counts as
    /// empty.
    pub(super) fn digest(&self, slot: SlotId) -> Option<String> {
        self.0.as_ref()?.read(&slot.file()).unwrap_or(Some(Vec::new())).map(digest)
    }

    /// Copies a save, if there is one.
    pub(super) fn copy(&self, from: SlotId, to: SlotId) -> Result<()> {
        let store = self.store()?;
        store.read(&from.file())?.map_or(Ok(()), |file| store.write(&to.file(), &file))
    }

    /// Loads the save in a slot. An error names its file.
    pub fn load(&self, slot: SlotId, game: Arc<Game>) -> Result<Loaded> {
        let (store, name) = (self.store()?, slot.file());
        let file = store.read(&name)?.context("there is no save in this slot");
        file.and_then(|file| World::load(game, &Save::read(&file)?)).context(store.location(&name))
    }
}
