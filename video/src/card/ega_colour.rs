//! The 64 colours of an EGA at 350 lines. Source: 86Box's `vid_ega.c`.

use crate::{Fade, Rgb};

/// The step between two of a channel's four levels.
const STEP: u8 = 0x55;

/// A palette register's value: `r g b R G B` from bit 5 down. A capital is worth two steps of its
/// channel, and a small letter one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EgaColour(u8);

impl EgaColour {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..64).map(Self)
    }

    pub(crate) fn from_bits(bits: u8) -> Self {
        Self(bits & 63)
    }

    /// The colour that has the nearest level in each channel.
    pub(crate) fn nearest(colour: Rgb) -> Self {
        let steps = colour.0.map(|channel| channel.saturating_add(STEP / 2) / STEP);
        Self(steps.into_iter().fold(0, |bits, steps| bits << 1 | steps >> 1 | (steps & 1) << 3))
    }

    /// The step that the colour has reached in a fade. Its strongest channel steps down, and the
    /// others keep their proportion to it, rounded so that brown goes by dark red and not by olive.
    pub(crate) fn faded(self, fade: Fade) -> Self {
        let steps = |colour: Rgb| colour.0.map(|channel| channel / STEP);
        let strongest = |colour: Self| steps(colour.rgb()).into_iter().max().unwrap_or(0);
        let (lit, now) = (strongest(self).max(1), strongest(Self::nearest(fade.dim(self.rgb()))));
        Self::nearest(Rgb(steps(self.rgb()).map(|it| (it * now + (lit - 1) / 2) / lit * STEP)))
    }

    pub(crate) fn bits(self) -> u8 {
        self.0
    }

    pub(crate) fn rgb(self) -> Rgb {
        Rgb([2, 1, 0].map(|bit| STEP * (2 * (self.0 >> bit & 1) + (self.0 >> (bit + 3) & 1))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_colour_is_its_own_nearest() {
        assert!(EgaColour::all().all(|colour| EgaColour::nearest(colour.rgb()) == colour));
        assert!(EgaColour::all().all(|colour| colour.faded(Fade::LIT) == colour));
        assert_eq!(EgaColour::nearest(Rgb::from_hex(0xA0_602A)).bits(), 0x14);
    }
}
