//! The ways to present a monitor's dots.

use anyhow::Result;
use rheum_video::{Picture, Shown, TubeSize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DisplayStyle {
    /// One pixel a dot, whatever the size asked for.
    Raw,
    /// 4:3 with even dots.
    Plain,
    /// 4:3 with scan lines, glow and the border.
    Crt,
}

impl DisplayStyle {
    pub(crate) fn toggled(self) -> Self {
        if self == Self::Crt { Self::Plain } else { Self::Crt }
    }

    pub(crate) fn apply(self, shown: &Shown, size: TubeSize) -> Result<Picture> {
        Ok(match self {
            Self::Raw => shown.picture.clone(),
            Self::Plain => shown.at_size(size)?,
            Self::Crt => shown.on_crt(size)?,
        })
    }
}
