//! What stands for the Lua runtime in a rheum that is built without it.

use anyhow::{Result, bail};

use super::protocol::{Message, Reply};

pub(super) enum Machine {}

impl Machine {
    pub(super) fn new() -> Result<Self> {
        bail!("this game uses Lua, and this rheum was built without the feature `lua`")
    }

    pub(super) fn restore(_: &[u8]) -> Result<Self> {
        Self::new()
    }

    pub(super) fn snapshot(&self) -> Result<Vec<u8>> {
        match *self {}
    }

    pub(super) fn send(&mut self, _: &Message) -> Result<(Reply, u64)> {
        match *self {}
    }
}
