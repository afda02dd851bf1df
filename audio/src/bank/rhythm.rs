//! Drums that were made for the chip's rhythm mode, as ordinary voices.

use super::{Operator, Patch};

/// A modulator that gives white noise for as long as any drum lasts.
const NOISE: [u8; 5] = [0x2F, 0x00, 0xF0, 0x02, 0x00];

/// One of the five drums of rhythm mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RhythmDrum {
    Bass,
    Snare,
    Tom,
    Cymbal,
    HiHat,
}

impl RhythmDrum {
    /// The drum with this number, in a format that gives the bass drum the number `first`.
    pub(super) fn numbered(number: u8, first: u8) -> Option<Self> {
        let drums = [Self::Bass, Self::Snare, Self::Tom, Self::Cymbal, Self::HiHat];
        drums.get(usize::from(number.checked_sub(first)?)).copied()
    }

    /// The nearest thing outside rhythm mode. Every drum but the bass drum is one operator, `lone`,
    /// and formats differ on which of the `stored` two that is.
    pub(super) fn ordinary_patch(self, stored: Patch, lone: Operator) -> Patch {
        let tone = Patch { carrier: lone, ..Patch::default() };
        match self {
            Self::Bass => stored,
            Self::Tom => tone,
            Self::Snare | Self::Cymbal | Self::HiHat => {
                Patch { modulator: Operator::from_registers(NOISE), feedback: 7, ..tone }
            }
        }
    }
}
