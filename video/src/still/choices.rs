//! What was chosen for a still, and the words that tell a user of it.

use std::fmt;

use crate::fit::Sizing;
use crate::style::Style;
use crate::{CgaColours, Converter, Dither, Rgb};

/// Why a still has its dither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(super) enum Reason {
    #[strum(to_string = "the mode holds every colour")]
    Held,
    #[strum(to_string = "it has the mode's size and number of colours, if not its levels")]
    NearestLevels,
    #[strum(to_string = "it is the card's own dots")]
    Dots,
    #[strum(to_string = "it was asked for")]
    Named,
    #[strum(to_string = "it is EGA art")]
    EgaArt,
    #[strum(to_string = "it is drawn art")]
    Drawn,
    #[strum(to_string = "it is a photo or a painting")]
    Shaded,
}

impl Reason {
    pub(super) fn of(style: Style) -> Self {
        if style == Style::Drawn { Self::Drawn } else { Self::Shaded }
    }
}

/// The few pixels whose colours were passed over in choosing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Strays {
    pub count: usize,
    /// The first of them, as the file has it.
    pub colour: Rgb,
    pub x: usize,
    pub y: usize,
}

/// What was chosen for a [`Still`](super::Still). It displays as one line that also says why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choices {
    pub(super) dither: Dither,
    pub(super) reason: Reason,
    pub(super) inks: Vec<Rgb>,
    pub(super) cga_colours: Option<CgaColours>,
    /// What the light of the shadows was multiplied by.
    pub(super) gain: Option<u8>,
    pub(super) strays: Option<Strays>,
    sizing: Option<Sizing>,
}

impl Choices {
    pub(super) fn new(reason: Reason) -> Self {
        let (inks, cga_colours, gain, strays, sizing) = Default::default();
        Self { dither: Dither::None, reason, inks, cga_colours, gain, strays, sizing }
    }

    pub(super) fn sized(self, sizing: Sizing) -> Self {
        Self { sizing: Some(sizing), ..self }
    }

    pub(super) fn take_from(&mut self, converter: &Converter) {
        self.dither = converter.dither();
        self.inks = converter.inks().to_vec();
        self.cga_colours = converter.cga_colours();
    }

    /// The dither.
    pub fn dither(&self) -> Dither {
        self.dither
    }

    /// The card's colours. On a composite monitor they are the 16 that patterns of dots make.
    pub fn inks(&self) -> &[Rgb] {
        &self.inks
    }

    /// The palette and background, in a mode that has a choice of them.
    pub fn cga_colours(&self) -> Option<CgaColours> {
        self.cga_colours
    }
}

impl fmt::Display for Choices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("chose ")?;
        if let Some(CgaColours { palette, background }) = self.cga_colours {
            write!(f, "--palette {palette} --background {background} ")?;
        }
        write!(f, "--dither {}, as {}", self.dither, self.reason)?;
        if let Some(Sizing { file, own, dots, is_averaged }) = self.sizing {
            if own.width == file.width && (1..=2).contains(&(file.height - own.height)) {
                write!(f, "; cut {file} to {own} at the bottom")?;
            } else if own != file {
                write!(f, "; took {file} back to its own {own} pixels")?;
            }
            match (is_averaged, dots == own) {
                (true, _) => write!(f, "; resampled {own} to {dots}")?,
                (false, false) if own.fits_in(dots) => write!(f, "; enlarged {own} to {dots}")?,
                (false, false) => write!(f, "; cut {own} to {dots}")?,
                (false, true) => {}
            }
        }
        if let Some(gain) = self.gain {
            write!(f, "; made its shadows {gain} times as light, which --tone exact turns off")?;
        }
        match self.strays {
            Some(Strays { count: 1, colour, x, y }) => {
                write!(f, "; the stray pixel at {x},{y} ({colour}) took the nearest colour")
            }
            Some(Strays { count, colour, x, y }) => {
                write!(
                    f,
                    "; {count} stray pixels took the nearest colour, the first at {x},{y} ({colour})"
                )
            }
            None => Ok(()),
        }
    }
}
