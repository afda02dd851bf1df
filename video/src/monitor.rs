//! The monitors, which turn a card's signal into light.

pub(crate) mod composite;

pub use composite::CardRevision;

use self::composite::Decoder;
use crate::card::{Signal, Wiring};
use crate::{Picture, Rgb, Rgbi};

/// The coating of a monochrome tube.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Phosphor {
    /// P1, or the P39 of IBM's 5151 without its slow fading.
    #[default]
    Green,
    /// P3.
    Amber,
    /// P4.
    White,
}

impl Phosphor {
    /// A lit dot. Graphics use the normal level, not the bright one.
    /// No colour is agreed; the green and amber are 86Box's, and the white is DOSBox's.
    pub fn lit(self) -> Rgb {
        Rgb::from_hex(match self {
            Self::Green => 0x08_C72C,
            Self::Amber => 0xEF_7900,
            Self::White => 0xAA_AAAA,
        })
    }
}

/// The colours that a monitor gives the 16 RGBI numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RgbiMonitor {
    /// The colours that the EGA and VGA copy, with dark yellow turned to brown.
    #[default]
    Standard,
    /// As measured on IBM's own monitor.
    Ibm5153,
    /// The standard colours, but with dark yellow left as it is, as on many clones.
    NoBrown,
    /// These, by number.
    Own([Rgb; 16]),
}

impl RgbiMonitor {
    /// Each built-in monitor, with the name by which users choose it.
    pub const NAMED: [(&str, Self); 3] =
        [("standard", Self::Standard), ("5153", Self::Ibm5153), ("no-brown", Self::NoBrown)];

    /// All 16, by number.
    pub fn colours(self) -> [Rgb; 16] {
        /// Source: "The IBM 5153's True CGA Palette and Color Output", int10h.org, 2022.
        #[rustfmt::skip]
        const IBM_5153: [u32; 16] = [
            0x00_0000, 0x00_00C4, 0x00_C400, 0x00_C4C4, 0xC4_0000, 0xC4_00C4, 0xC4_7E00, 0xC4_C4C4,
            0x4E_4E4E, 0x4E_4EDC, 0x4E_DC4E, 0x4E_F3F3, 0xDC_4E4E, 0xF3_4EF3, 0xF3_F34E, 0xFF_FFFF,
        ];
        match self {
            Self::Standard => Rgbi::palette(),
            Self::Ibm5153 => IBM_5153.map(Rgb::from_hex),
            Self::NoBrown => {
                let mut colours = Rgbi::palette();
                colours[usize::from(Rgbi::Brown.bits())] = Rgb::from_hex(0xAA_AA00);
                colours
            }
            Self::Own(colours) => colours,
        }
    }
}

/// The monitor that suits a card's connector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Monitor {
    /// The tube, where the signal is monochrome.
    pub phosphor: Phosphor,
    /// Where the signal is RGBI: take it from this card's composite output, not the digital one.
    pub composite: Option<CardRevision>,
    /// The colours, where the signal is digital RGBI.
    pub rgbi: RgbiMonitor,
}

/// What a monitor shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    /// One pixel for each dot. On the tube it is stretched to 4:3.
    pub picture: Picture,
    /// The colour around it.
    pub border: Rgb,
    /// Whether the beam draws each line twice, as a VGA's does at 200 lines.
    pub(crate) double_scanned: bool,
}

impl Monitor {
    /// Decodes one picture; `None` if its dots do not make whole lines.
    pub fn show(&self, signal: Signal) -> Option<Shown> {
        let Signal { width, dots, border, wiring } = signal;
        let height = dots.len().checked_div(width)?;
        // A VGA's monitor draws up to 480 lines, and the others at least 200.
        let double_scanned =
            height <= if matches!(wiring, Wiring::Analogue(_)) { 240 } else { 100 };
        let colours = match (wiring, self.composite) {
            (Wiring::Rgbi { clocks_per_dot, colour_burst }, Some(card)) => {
                let decoder = Decoder::new(card, colour_burst);
                let mut pixels = Vec::with_capacity(dots.len() * clocks_per_dot);
                for line in dots.chunks(width) {
                    let ticks = Decoder::ticks_of(line, clocks_per_dot, border);
                    decoder.decode_line(&ticks, &mut pixels);
                }
                let picture = Picture::true_colour(width * clocks_per_dot, height, pixels).ok()?;
                let border = decoder.decode_dot(&Decoder::ticks_of(&[border], 1, border), 0);
                return Some(Shown { picture, border, double_scanned });
            }
            (Wiring::Rgbi { .. }, None) => self.rgbi.colours().to_vec(),
            (Wiring::Monochrome, _) => vec![Rgb::BLACK, self.phosphor.lit()],
            (Wiring::Ega { negative_sync: true }, _) => (0..64).map(ega_at_350_lines).collect(),
            (Wiring::Ega { negative_sync: false }, _) => {
                let colours = self.rgbi.colours();
                (0..64).map(|lines| colours[usize::from(ega_at_200_lines(lines).bits())]).collect()
            }
            (Wiring::Analogue(colours), _) => colours.iter().map(|colour| colour.rgb()).collect(),
        };
        let border = *colours.get(usize::from(border).checked_rem(colours.len())?)?;
        Some(Shown {
            picture: Picture::indexed(width, height, dots, colours).ok()?,
            border,
            double_scanned,
        })
    }
}

/// Each capital line is worth AA and each small one 55.
fn ega_at_350_lines(lines: u8) -> Rgb {
    Rgb([2, 1, 0].map(|bit| 0xAA * (lines >> bit & 1) + 0x55 * (lines >> (bit + 3) & 1)))
}

/// At 200 lines the monitor acts as a CGA's: it reads the `g` line as intensity and ignores `r`
/// and `b`. That is why these modes have 16 colours and not 64.
fn ega_at_200_lines(lines: u8) -> Rgbi {
    Rgbi::from_bits(lines & 7 | lines >> 1 & 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(monitor: Monitor, value: u8, wiring: Wiring) -> Rgb {
        let signal = Signal { width: 1, dots: vec![value], border: 0, wiring };
        monitor.show(signal).unwrap().picture.rgb_at(0, 0)
    }

    #[test]
    fn an_ega_monitor_has_16_colours_at_200_lines_and_64_at_350() {
        let ega =
            |value, negative_sync| shown(Monitor::default(), value, Wiring::Ega { negative_sync });
        assert_eq!(ega(0x06, false), Rgb::from_hex(0xAA_5500));
        assert_eq!(ega(0x2E, false), Rgb::from_hex(0xAA_5500));
        assert_eq!(ega(0x14, false), Rgb::from_hex(0xFF_5555));
        assert_eq!(ega(0x06, true), Rgb::from_hex(0xAA_AA00));
        assert_eq!(ega(0x14, true), Rgb::from_hex(0xAA_5500));
    }

    #[test]
    fn a_lit_dot_has_the_colour_of_the_phosphor() {
        let amber = Monitor { phosphor: Phosphor::Amber, ..Monitor::default() };
        assert_eq!(shown(amber, 1, Wiring::Monochrome), Rgb::from_hex(0xEF_7900));
        assert_eq!(shown(amber, 0, Wiring::Monochrome), Rgb::BLACK);
    }
}
