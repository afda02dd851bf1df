//! The player's choice of card, sound device and monitor. The session shows and keeps it, and the
//! host acts on it.

use serde::{Deserialize, Serialize};

use crate::game::layout::MenuWord;

/// A part of the machine for which the menu has a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HardwarePart {
    /// The video card and its mode.
    Video,
    /// The sound device.
    Sound,
    /// The monitor.
    Monitor,
}

impl HardwarePart {
    pub(super) const ALL: [Self; 3] = [Self::Video, Self::Sound, Self::Monitor];

    pub(super) fn word(self) -> MenuWord {
        match self {
            Self::Video => MenuWord::Video,
            Self::Sound => MenuWord::Sound,
            Self::Monitor => MenuWord::Monitor,
        }
    }
}

/// The player's wish for another choice in a row of the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HardwareRequest {
    /// The row.
    pub part: HardwarePart,
    /// Whether the next choice is wanted, or else the one before.
    pub is_forward: bool,
}

/// What the player last chose, each as the value of the flag that has its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HardwareOptions {
    /// The video mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub video: Option<String>,
    /// The sound device.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sound: Option<String>,
    /// The colours of an RGBI monitor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monitor: Option<String>,
    /// The colour of a Hercules monitor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phosphor: Option<String>,
    /// Whether the picture has scan lines and glow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crt: Option<bool>,
}
