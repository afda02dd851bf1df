//! The choices that a user makes about a video mode.

use strum::VariantArray;

use crate::{CardRevision, CgaPalette, Factor, Phosphor, Rgb, Rgbi, RgbiMonitor, Tone};

/// A way to show colours that a mode lacks.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Dither {
    /// Period: the CGA table of Loom and Indiana Jones and the Last Crusade.
    LucasV3,
    /// Period: the CGA and Hercules tables of The Secret of Monkey Island, and the rule by which
    /// the 256-colour games showed on EGA.
    LucasV4,
    /// Ours: a pattern fixed to the screen, so that nothing crawls when the picture moves.
    Ordered,
    /// Ours: error diffusion, the best for a photo or a painting.
    Diffusion,
    /// The nearest colour.
    None,
}

impl Dither {
    /// Whether this is what a game of the time did, and not rheum's own.
    pub fn is_period(self) -> bool {
        matches!(self, Self::LucasV3 | Self::LucasV4)
    }
}

/// How the CGA's palette is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PaletteChoice {
    /// This one.
    Fixed(CgaPalette),
    /// Whichever suits the scene best, on the best background unless one is given.
    Auto,
}

/// Names one field of [`Settings`] that only some modes heed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Setting {
    /// [`Settings::palette`].
    Palette,
    /// [`Settings::background`].
    Background,
    /// [`Settings::phosphor`].
    Phosphor,
    /// [`Settings::card`].
    Card,
    /// [`Settings::entries`].
    #[strum(to_string = "palette FILE")]
    Entries,
    /// [`Settings::monitor`].
    Monitor,
}

/// Choices for a conversion; `None` takes the default. A mode passes over those that are not its
/// own, so one value can serve many modes. [`Mode`](crate::Mode) lists each one's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The dither.
    pub dither: Option<Dither>,
    /// The CGA's palette.
    pub palette: Option<PaletteChoice>,
    /// The CGA's background.
    pub background: Option<Rgbi>,
    /// A monochrome monitor's colour.
    pub phosphor: Option<Phosphor>,
    /// The CGA behind a composite monitor.
    pub card: Option<CardRevision>,
    /// The colour of each dot value, where a mode would otherwise choose its own. A mode takes as
    /// many as it has values.
    pub entries: Option<&'static [Rgb]>,
    /// The colours that an RGBI monitor shows.
    pub monitor: Option<RgbiMonitor>,
    /// Whether a dark picture is lightened on a card with few colours.
    pub tone: Option<Tone>,
    /// What every level of the source is multiplied by.
    pub brightness: Option<Factor>,
    /// What each level's distance from middle grey is multiplied by.
    pub contrast: Option<Factor>,
    /// Above 1 lightens the middle tones, and below 1 darkens them.
    pub gamma: Option<Factor>,
    /// What each colour's distance from its own grey is multiplied by.
    pub saturation: Option<Factor>,
    /// How much of a colour's distance from the nearest ink our dithers make up, from 0 to 1.
    pub strength: Option<Factor>,
}

impl Settings {
    /// These settings with another dither.
    #[must_use]
    pub fn with_dither(self, dither: Dither) -> Self {
        Self { dither: Some(dither), ..self }
    }

    /// Whether a value has been chosen for `setting`.
    pub fn has(&self, setting: Setting) -> bool {
        match setting {
            Setting::Palette => self.palette.is_some(),
            Setting::Background => self.background.is_some(),
            Setting::Phosphor => self.phosphor.is_some(),
            Setting::Card => self.card.is_some(),
            Setting::Entries => self.entries.is_some(),
            Setting::Monitor => self.monitor.is_some(),
        }
    }
}
