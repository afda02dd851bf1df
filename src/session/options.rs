//! The player's options, and the file that keeps them.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::files::{self, InFile};
use crate::translation::Code;
use crate::world::TextSpeed;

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

/// With the keys of a later rheum, which are kept as they are.
#[derive(Default, Serialize, Deserialize)]
struct OptionsFile {
    #[serde(flatten)]
    options: Options,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl OptionsFile {
    /// A file that cannot be read is renamed, so that it is never written over, and is an error.
    fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let read =
            || anyhow::Ok(serde_json::from_str(&files::text_of(&files::read_unnamed(path)?)?)?);
        read().in_file(path).or_else(|cause| {
            let aside =
                (1..=u32::MAX).map(|it| path.with_extension(format!("unreadable-{it}.json")));
            let aside = aside.into_iter().find(|it| !it.exists()).unwrap_or_default();
            std::fs::rename(path, &aside).in_file(path)?;
            anyhow::bail!("{cause:#}; it is kept as {}", files::name_of(&aside))
        })
    }
}

impl Options {
    pub(super) const LOUDEST: i32 = 10;

    pub(super) fn read(path: &Path) -> Result<Self> {
        let options = OptionsFile::read(path)?.options;
        Ok(Self { volume: options.volume.clamp(0, Self::LOUDEST), ..options })
    }

    pub(super) fn write(self, path: &Path) -> Result<()> {
        let file = OptionsFile { options: self, ..OptionsFile::read(path)? };
        files::write_with_folders(path, &serde_json::to_vec(&file)?)
    }
}
