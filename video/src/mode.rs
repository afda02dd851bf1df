//! The plain facts of a video mode.

use crate::{Dither, Layout, Setting, Size};

/// How much say a program has over a mode's colours, which decides the form that a fade takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColourControl {
    /// Too little for a fade: the picture dissolves to its darkest colour instead.
    Fixed,
    /// Palette registers, which fade by stepping down through the RGBI colours.
    Registers,
    /// Palette registers that each hold any of an EGA's 64 colours, and fade by stepping down
    /// through those. A dump of such a mode needs its colours beside it.
    SixBitRegisters,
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

impl Mode {
    /// The number of dots across and down.
    pub fn size(&self) -> Size {
        Size::new(self.layout.width, self.layout.height)
    }

    /// The number of values that a dot can have.
    pub fn inks(&self) -> usize {
        1 << self.layout.bits_per_dot()
    }

    /// Whether the colours are chosen for each picture, so that a dump needs them beside it.
    pub fn has_own_palette(&self) -> bool {
        matches!(self.colour_control, ColourControl::SixBitRegisters | ColourControl::Dac)
    }

    /// Whether the mode can be dithered in this way.
    pub fn has_dither(&self, dither: Dither) -> bool {
        !dither.is_period() || self.period_dithers.contains(&dither)
    }
}
