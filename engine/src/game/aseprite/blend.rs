//! Aseprite's blend modes.
//!
//! The colours are those of the W3C's "Compositing and Blending Level 1", rounded where Aseprite
//! rounds. The floating point here is only what IEEE 754 defines exactly, so it is portable.

use std::array;

use super::Rgba;

const FULL: i32 = 255;

/// The blend modes, in the order of their numbers in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u16)]
pub(super) enum BlendMode {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColourDodge,
    ColourBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Colour,
    Luminosity,
    Addition,
    Subtract,
    Divide,
}

/// The channels of a pixel, wide enough to calculate with.
type Wide = [i32; 4];
/// Red, green and blue from 0 to 1.
type Unit = [f64; 3];

impl BlendMode {
    /// The mode that Aseprite uses instead of this one in a greyscale sprite.
    pub(super) fn for_greys(self) -> Self {
        match self {
            Self::Hue | Self::Saturation | Self::Colour | Self::Luminosity => Self::Normal,
            // This looks like a slip in Aseprite, but it is what the artist sees.
            Self::Addition => Self::Exclusion,
            _ => self,
        }
    }

    pub(super) fn blend(self, back: Rgba, front: Rgba, opacity: u8) -> Rgba {
        if front[3] == 0 {
            return back;
        }
        if self == Self::Normal && front[3] == u8::MAX && opacity == u8::MAX {
            return front;
        }
        let (back, mut front) = (back.map(i32::from), front.map(i32::from));
        front[3] = scale(front[3], opacity.into());
        let mut result = over(back, front);
        if self != Self::Normal && back[3] > 0 {
            // A mode has effect only as far as the backdrop is opaque. Aseprite moves towards it
            // twice.
            let [red, green, blue] = self.mixed(back, front);
            let in_mode = over(back, [red, green, blue, front[3]]);
            for share in [back[3], scale(back[3], front[3])] {
                result = array::from_fn(|at| result[at] + scale(in_mode[at] - result[at], share));
            }
        }
        result.map(|channel| channel as u8)
    }

    /// The colour where both pixels are opaque.
    fn mixed(self, back: Wide, front: Wide) -> [i32; 3] {
        let each = |mix: fn(i32, i32) -> i32| array::from_fn(|at| mix(back[at], front[at]));
        let whole = |mix: fn(Unit, Unit) -> Unit| {
            let unit = |pixel: Wide| array::from_fn(|at| f64::from(pixel[at]) / 255.0);
            mix(unit(back), unit(front)).map(|channel| ((255.0 * channel) as i32).clamp(0, FULL))
        };
        match self {
            Self::Normal => each(|_, front| front),
            Self::Multiply => each(scale),
            Self::Screen => each(screen),
            Self::Overlay => each(|back, front| hard_light(front, back)),
            Self::Darken => each(i32::min),
            Self::Lighten => each(i32::max),
            Self::ColourDodge => each(|back, front| divide(back, FULL - front)),
            Self::ColourBurn => each(|back, front| FULL - divide(FULL - back, front)),
            Self::HardLight => each(hard_light),
            Self::SoftLight => each(soft_light),
            Self::Difference => each(|back, front| (back - front).abs()),
            Self::Exclusion => each(|back, front| back + front - 2 * scale(back, front)),
            Self::Hue => whole(|back, front| lit_as(saturated_as(front, back), back)),
            Self::Saturation => whole(|back, front| lit_as(saturated_as(back, front), back)),
            Self::Colour => whole(|back, front| lit_as(front, back)),
            Self::Luminosity => whole(lit_as),
            Self::Addition => each(|back, front| (back + front).min(FULL)),
            Self::Subtract => each(|back, front| (back - front).max(0)),
            Self::Divide => each(divide),
        }
    }
}

/// `value * share / 255`. Shifts do the rounding, which is not symmetrical about zero.
pub(super) fn scale(value: i32, share: i32) -> i32 {
    let product = value * share + 128;
    (product + (product >> 8)) >> 8
}

fn over(back: Wide, front: Wide) -> Wide {
    if back[3] == 0 {
        return front;
    }
    let alpha = back[3] + front[3] - scale(back[3], front[3]);
    let channel = |at: usize| back[at] + (front[at] - back[at]) * front[3] / alpha;
    [channel(0), channel(1), channel(2), alpha]
}

fn screen(back: i32, front: i32) -> i32 {
    back + front - scale(back, front)
}

fn hard_light(back: i32, front: i32) -> i32 {
    if front <= FULL / 2 { scale(back, 2 * front) } else { screen(back, 2 * front - FULL) }
}

/// `255 * dividend / divisor`, at most 255. Zero divided by zero is zero.
fn divide(dividend: i32, divisor: i32) -> i32 {
    match dividend {
        0 => 0,
        _ if dividend >= divisor => FULL,
        _ => (dividend * FULL + divisor / 2) / divisor,
    }
}

fn soft_light(back: i32, front: i32) -> i32 {
    let [back, front] = [back, front].map(|it| f64::from(it) / 255.0);
    let strength = 2.0 * front - 1.0;
    let change = if strength <= 0.0 {
        strength * back * (1.0 - back)
    } else if back <= 0.25 {
        strength * (((16.0 * back - 12.0) * back + 4.0) * back - back)
    } else {
        strength * (back.sqrt() - back)
    };
    ((back + change) * 255.0 + 0.5) as i32
}

fn luminosity([red, green, blue]: Unit) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

/// The least channel and the greatest.
fn extremes([red, green, blue]: Unit) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

/// `colour` with the saturation of `model`.
fn saturated_as(colour: Unit, model: Unit) -> Unit {
    let ((least, most), (model_least, model_most)) = (extremes(colour), extremes(model));
    if most > least {
        colour.map(|it| (it - least) * (model_most - model_least) / (most - least))
    } else {
        Unit::default()
    }
}

/// `colour` with the luminosity of `model`. If a channel then overflows, it is made greyer.
fn lit_as(colour: Unit, model: Unit) -> Unit {
    let change = luminosity(model) - luminosity(colour);
    let mut colour = colour.map(|it| it + change);
    let (grey, (least, most)) = (luminosity(colour), extremes(colour));
    if least < 0.0 {
        colour = colour.map(|it| grey + (it - grey) * grey / (grey - least));
    }
    if most > 1.0 {
        colour = colour.map(|it| grey + (it - grey) * (1.0 - grey) / (most - grey));
    }
    colour
}
