//! The ways to present a monitor's dots.

use anyhow::Result;
use rheum_video::{Picture, Screen, Shown, TubeSize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisplayStyle {
    /// One pixel a dot, whatever the size asked for.
    Raw,
    /// 4:3 with even dots.
    Plain,
    /// 4:3 with scan lines, glow and the border.
    Crt,
}

impl DisplayStyle {
    /// The style after the key that turns the picture tube's look on or off.
    #[must_use]
    pub fn toggled(self) -> Self {
        if self == Self::Crt { Self::Plain } else { Self::Crt }
    }

    /// What `screen` shows, at a size where all its dots are even.
    pub fn screenshot(self, screen: &Screen) -> Result<Picture> {
        let shown = screen.show()?;
        self.apply(&shown, shown.even_size())
    }

    pub fn apply(self, shown: &Shown, size: TubeSize) -> Result<Picture> {
        Ok(match self {
            Self::Raw => shown.picture.clone(),
            Self::Plain => shown.at_size(size)?,
            Self::Crt => shown.on_crt(size)?,
        })
    }
}
