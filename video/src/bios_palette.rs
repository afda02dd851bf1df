//! The colours that a VGA's BIOS gives mode 13h.

use crate::{DacColour, Rgb, Rgbi};

const GREYS: [u8; 16] = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];
/// The five levels of each ring of 24 hues: three saturations at each of three brightnesses.
const RINGS: [[u8; 5]; 9] = [
    [0, 16, 31, 47, 63],
    [31, 39, 47, 55, 63],
    [45, 49, 54, 58, 63],
    [0, 7, 14, 21, 28],
    [14, 17, 21, 24, 28],
    [20, 22, 24, 26, 28],
    [0, 4, 8, 12, 16],
    [8, 10, 12, 14, 16],
    [11, 12, 13, 15, 16],
];
/// Which level red has around a ring, from blue by way of red and green.
const RED_STEPS: [usize; 24] =
    [0, 1, 2, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0];

impl DacColour {
    /// The 256 colours that the BIOS gives mode 13h: the 16 RGBI colours, 16 greys, nine rings of
    /// hues, and eight blacks. A test holds them to DOSBox's.
    pub fn bios_palette() -> Vec<Rgb> {
        let greys = GREYS.map(|level| [level; 3]);
        let hues = RINGS.iter().flat_map(|ring| {
            (0..24).map(|hue| [0, 16, 8].map(|ahead| ring[RED_STEPS[(hue + ahead) % 24]]))
        });
        let levels = greys.into_iter().chain(hues).chain([[0; 3]; 8]);
        Rgbi::palette().into_iter().chain(levels.map(|it| Self::from_levels(it).rgb())).collect()
    }
}
