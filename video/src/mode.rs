//! The plain facts of a video mode.

use strum::VariantArray;

use crate::{Dither, Layout, Setting, Settings};

/// How much say a program has over a mode's colours, which decides the form that a fade takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColourControl {
    /// Too little for a fade: the picture dissolves to its darkest colour instead.
    Fixed,
    /// Palette registers, which fade by stepping down through the RGBI colours.
    Registers,
    /// A DAC, which fades smoothly. A dump of such a mode needs its colours beside it.
    Dac,
}

/// What a [`Backend`](crate::Backend) says about itself.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    /// The name by which users choose it, such as `cga-mono`.
    pub name: &'static str,
    /// The card and mode in a few words.
    pub title: &'static str,
    /// The colours in a few words.
    pub colours: &'static str,
    /// The dots and their place in memory.
    pub layout: Layout,
    /// The say that a program has over the colours.
    pub colour_control: ColourControl,
    /// The settings that it heeds, beside the dither.
    pub settings: &'static [Setting],
    /// The period dithers that it has. Every mode has ours.
    pub period_dithers: &'static [Dither],
}

/// A setting was chosen that means nothing to a mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum SettingsError {
    #[error("{mode} has no {setting} to choose")]
    NoSuchSetting { mode: &'static str, setting: Setting },
    #[error("there is no {dither} dither for {mode}")]
    NoSuchDither { mode: &'static str, dither: Dither },
}

impl Mode {
    /// Whether the mode can be dithered in this way.
    pub fn has_dither(&self, dither: Dither) -> bool {
        !dither.is_period() || self.period_dithers.contains(&dither)
    }

    /// Fails on the first of `settings` that the mode would pass over.
    pub fn check(&self, settings: &Settings) -> Result<(), SettingsError> {
        let mode = self.name;
        let is_foreign =
            |setting: &Setting| settings.has(*setting) && !self.settings.contains(setting);
        if let Some(setting) = Setting::VARIANTS.iter().copied().find(is_foreign) {
            return Err(SettingsError::NoSuchSetting { mode, setting });
        }
        match settings.dither {
            Some(dither) if !self.has_dither(dither) => {
                Err(SettingsError::NoSuchDither { mode, dither })
            }
            _ => Ok(()),
        }
    }
}
