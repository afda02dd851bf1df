//! The test card: the 16 colours, ramps, gratings, and a circle that is round on a 4:3 tube.

use std::ops::Range;

use rheum_video::{Frame, Marking, Palette, Rgb, Rgbi};

use rheum_engine::font::Font;

/// Runs of palette entries after the 16 RGBI colours, each shading through some colours.
struct Ramp {
    entries: Range<i32>,
    through: &'static [u32],
}

const GREYS: Ramp = Ramp { entries: 16..48, through: &[0x00_0000, 0xFF_FFFF] };
const HUES: Ramp = Ramp {
    entries: 48..128,
    through: &[0xFF_5555, 0xFF_FF55, 0x55_FF55, 0x55_FFFF, 0x55_55FF, 0xFF_55FF, 0xFF_5555],
};
const SKY: Ramp =
    Ramp { entries: 128..192, through: &[0x18_1868, 0x60_3898, 0xD0_5880, 0xFF_A858] };
const SUN: Ramp = Ramp { entries: 192..208, through: &[0xFF_FFE0, 0xFF_D860] };
const SEA: Ramp = Ramp { entries: 208..256, through: &[0x50_90C0, 0x18_5090, 0x08_1848] };

impl Ramp {
    /// The entry `part` of the way to `whole` along the ramp.
    fn at(&self, part: i32, whole: i32) -> u8 {
        (self.entries.start + part.clamp(0, whole - 1) * self.entries.len() as i32 / whole) as u8
    }

    fn colours(&self) -> impl Iterator<Item = Rgb> {
        let (steps, legs) = (self.entries.len() - 1, self.through.len() - 1);
        (0..=steps).map(move |step| {
            let leg = (step * legs / steps).min(legs - 1);
            let along = step * legs - leg * steps;
            let [from, to] =
                [leg, leg + 1].map(|stop| Rgb::from_hex(self.through[stop]).0.map(usize::from));
            Rgb([0, 1, 2].map(|at| ((from[at] * (steps - along) + to[at] * along) / steps) as u8))
        })
    }
}

const CENTRE: (i32, i32) = (160, 100);
const HORIZON: i32 = 108;

/// The square of the distance on the tube, where a pixel is 5 wide and 6 high.
fn distance_squared((x, y): (i32, i32), from: (i32, i32)) -> i32 {
    (5 * (x - from.0) + 2).pow(2) + (6 * (y - from.1) + 3).pow(2)
}

pub(super) fn draw() -> Frame {
    let ramps = [GREYS, HUES, SKY, SUN, SEA];
    let colours: Vec<_> =
        Rgbi::palette().into_iter().chain(ramps.iter().flat_map(Ramp::colours)).collect();
    let mut frame = Frame::from_fn(Palette::new(&colours), |x, y| pixel(x as i32, y as i32));
    write_centred(&mut frame, "rheum", (CENTRE.0, 50), 2);
    write_centred(&mut frame, "test card", (52, 45), 1);
    write_centred(&mut frame, "320 × 200", (268, 45), 1);
    write_centred(&mut frame, "F1 shows", (52, 134), 1);
    write_centred(&mut frame, "the keys", (52, 145), 1);
    write_centred(&mut frame, "V: video", (268, 134), 1);
    write_centred(&mut frame, "S: sound", (268, 145), 1);
    frame
}

fn pixel(x: i32, y: i32) -> u8 {
    let [black, white] = [Rgbi::Black, Rgbi::White].map(Rgbi::bits);
    let from_centre = distance_squared((x, y), CENTRE).isqrt();
    let lit_if = |lit: bool| if lit { white } else { black };
    match (x, y) {
        (0 | 319, _) | (_, 0 | 199) => white,
        (_, ..30) => (x / 20) as u8,
        (_, 170..185) => HUES.at(x, 320),
        (_, 185..) => GREYS.at(x, 320),
        _ if from_centre < 360 => seascape(x, y),
        _ if from_centre < 376 => lit_if(from_centre >= 368),
        (15..75, 70..125) => lit_if((x - 15) / (1 + (x - 15) / 20) % 2 == 0),
        (245..305, 70..125) => lit_if((y - 70) / (1 + (x - 245) / 20) % 2 == 0),
        _ if x % 20 == 0 || y % 20 == 10 => Rgbi::DarkGrey.bits(),
        _ => black,
    }
}

fn seascape(x: i32, y: i32) -> u8 {
    let sun = (178, HORIZON - 6);
    let from_sun = distance_squared((x, y), sun).isqrt();
    let headland = HORIZON - 20 + (x - 104).pow(2) / 90 + (x * 7 % 11) / 5;
    let depth = y - HORIZON;
    // Each line of the sun's reflection has a width and a place of its own.
    let ripple = (y * y * 7 + y * 3) % 13;
    match depth {
        ..3 if y >= headland => Rgbi::Black.bits(),
        ..0 if from_sun < 95 => SUN.at(from_sun, 95),
        ..0 => SKY.at(y - 40, HORIZON - 40),
        _ if y % 2 == 0 && (x - sun.0 + ripple - 6).abs() < 10 + ripple - depth / 3 => {
            SUN.at(depth, 30)
        }
        _ => SEA.at(depth + ripple / 3, 56),
    }
}

/// White text with a black outline, its pixels `scale` times as large.
fn write_centred(frame: &mut Frame, text: &str, (centre, top): (i32, i32), scale: i32) {
    let font = Font::builtin();
    let left = centre - font.width_of(text) * scale / 2;
    for (colour, spread) in [(Rgbi::Black, 1), (Rgbi::White, 0)] {
        for (x, y) in font.ink(text) {
            for down in -spread..scale + spread {
                for across in -spread..scale + spread {
                    frame.plot(
                        left + x * scale + across,
                        top + y * scale + down,
                        colour.bits(),
                        Marking::Solid,
                    );
                }
            }
        }
    }
}
