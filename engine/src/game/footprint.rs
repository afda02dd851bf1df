//! The memory that a game takes once it is loaded. A short source can name a large file many times.

use anyhow::{Result, ensure};

const MAX_MEGABYTES: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Footprint {
    bytes: usize,
}

/// Fails if so many bytes are more than a whole game may take.
pub fn ensure_within_limit(bytes: usize) -> Result<()> {
    Footprint::default().add(bytes)
}

impl Footprint {
    /// The footprint of a game which has been refused.
    pub(super) const OVER_LIMIT: Self = Self { bytes: usize::MAX };

    /// Once the limit has been passed, nothing more is loaded.
    pub(super) fn is_over_limit(&self) -> bool {
        self.bytes > MAX_MEGABYTES << 20
    }

    pub(super) fn bytes_left(&self) -> usize {
        (MAX_MEGABYTES << 20).saturating_sub(self.bytes)
    }

    pub(super) fn add(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        ensure!(!self.is_over_limit(), "a game may take {MAX_MEGABYTES} MB once it is loaded");
        Ok(())
    }
}
