//! The player's options, and the file that keeps them.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{HardwareOptions, SaveStore};
use crate::text::text_of;
use crate::translation::Code;
use crate::world::TextSpeed;

const FILE: &str = "options.json";
const MAX_KEPT_ASIDE: u32 = 99;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Options {
    /// `None` until the player has chosen.
    pub(super) text_speed: Option<TextSpeed>,
    pub(super) volume: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) language: Option<Code>,
}

impl Default for Options {
    fn default() -> Self {
        Self { text_speed: None, volume: Self::LOUDEST, language: None }
    }
}

/// The options, with any keys that a later rheum has added, which are kept as they are.
#[derive(Default, Serialize, Deserialize)]
struct OptionsFile {
    #[serde(flatten)]
    options: Options,
    #[serde(flatten)]
    hardware: HardwareOptions,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl OptionsFile {
    /// A file that cannot be read is renamed, so that it is never written over, and is an error.
    fn read(store: &dyn SaveStore) -> Result<Self> {
        let parse = |file: Vec<u8>| anyhow::Ok(serde_json::from_str(&text_of(&file)?)?);
        let parsed = |file| parse(file).context(store.location(FILE));
        store.read(FILE).and_then(|file| file.map_or(Ok(Self::default()), parsed)).or_else(
            |cause| {
                let mut names =
                    (1..=MAX_KEPT_ASIDE).map(|it| format!("options.unreadable-{it}.json"));
                let Some(aside) = names.find(|name| matches!(store.read(name), Ok(None))) else {
                    return Err(cause);
                };
                store.rename(FILE, &aside)?;
                bail!("{cause:#}; it is kept as {aside}")
            },
        )
    }
}

impl Options {
    pub(super) const LOUDEST: i32 = 10;

    pub(super) fn read(store: &dyn SaveStore) -> Result<(Self, HardwareOptions)> {
        let OptionsFile { options, hardware, .. } = OptionsFile::read(store)?;
        Ok((Self { volume: options.volume.clamp(0, Self::LOUDEST), ..options }, hardware))
    }

    pub(super) fn write(self, store: &dyn SaveStore) -> Result<()> {
        let file = OptionsFile { options: self, ..OptionsFile::read(store)? };
        store.write(FILE, &serde_json::to_vec(&file)?)
    }
}

impl HardwareOptions {
    pub(super) fn write(&self, store: &dyn SaveStore) -> Result<()> {
        let file = OptionsFile { hardware: self.clone(), ..OptionsFile::read(store)? };
        store.write(FILE, &serde_json::to_vec(&file)?)
    }
}
