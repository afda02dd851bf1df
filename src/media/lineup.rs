//! What a sheet or a page shows of one picture.

use rheum_video::{Fit, Picture, RgbiMonitor, Shown};

use rheum_frontend::input::ArtDisplay;

/// The name under which a picture is shown as it is.
pub(super) const SOURCE: &str = "source";

pub(crate) struct Lineup {
    pub name: String,
    /// The picture before any card has it. A dump has none.
    pub source: Option<Picture>,
    pub fit: Fit,
    pub cells: Vec<Cell>,
}

/// The picture in one mode, with one choice of palette, dither and monitor.
pub(crate) struct Cell {
    pub display: ArtDisplay,
    pub shown: Shown,
    pub monitor: RgbiMonitor,
    /// What sets it apart from the mode's other cells. It is empty if no list was given.
    pub variant: String,
}

impl Cell {
    pub(crate) fn name(&self) -> String {
        let mode = self.display.screen().mode().name;
        if self.variant.is_empty() { mode.into() } else { format!("{mode}, {}", self.variant) }
    }
}
