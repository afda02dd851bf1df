//! Changing a picture's tones before it is dithered: by the user's controls, and to keep a dark
//! picture readable.

use std::array::from_fn;

use crate::light::Linear;
use crate::{Factor, Rgb, Settings};

/// What becomes of a dark picture on a card with at most four colours, where a faithful copy would
/// be a few lone dots on black.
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
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Tone {
    /// It is lightened until it can be made out.
    Auto,
    /// It keeps its light.
    Exact,
}

/// The user's brightness, contrast, gamma and saturation, applied in that order to sRGB levels.
#[derive(Clone)]
pub(crate) struct Adjustment {
    levels: [u8; 256],
    saturation: Factor,
}

impl Adjustment {
    /// `None` if the settings change no colour.
    pub(crate) fn of(settings: &Settings) -> Option<Self> {
        let factors = [settings.brightness, settings.contrast, settings.gamma, settings.saturation]
            .map(Option::unwrap_or_default);
        let [brightness, contrast, gamma, saturation] = factors;
        let level = |level: usize| {
            // In halves of a level, so that middle grey is a whole number.
            let from_middle = 2 * brightness.times(level as i32).min(255) - 255;
            with_gamma(contrast.times(from_middle).midpoint(256).clamp(0, 255) as u8, gamma)
        };
        (factors != [Factor::ONE; 4]).then(|| Self { levels: from_fn(level), saturation })
    }

    pub(crate) fn apply(&self, colour: Rgb) -> Rgb {
        let colour = Rgb(colour.0.map(|level| self.levels[usize::from(level)]));
        let grey = i32::from(Linear::from(colour).to_grey().to_rgb().0[0]);
        let spread = |level: u8| grey + self.saturation.times(i32::from(level) - grey);
        Rgb(colour.0.map(|level| spread(level).clamp(0, 255) as u8))
    }
}

/// `level`, as a share of 255, to the power of 1 / `gamma`. Square roots give the fraction of the
/// power bit by bit, where a platform's own `powf` might round in its own way.
fn with_gamma(level: u8, gamma: Factor) -> u8 {
    const ONE: u64 = 1 << 30;
    const FRACTION_BITS: u32 = 12;
    let power = (100 << FRACTION_BITS) / u64::from(gamma.percent().max(1));
    let mut root = u64::from(level) * ONE / 255;
    let mut result = (0..power >> FRACTION_BITS).fold(ONE, |result, _| result * root / ONE);
    for bit in (0..FRACTION_BITS).rev() {
        root = (root * ONE).isqrt();
        if power >> bit & 1 == 1 {
            result = result * root / ONE;
        }
    }
    ((result * 255 + ONE / 2) / ONE) as u8
}

/// A curve that multiplies the light of shadows, and eases off so that white stays white.
#[derive(Clone)]
pub(crate) struct Lift {
    gain: u8,
    levels: [u8; 256],
}

impl Lift {
    /// The most inks that a card with few colours has.
    pub(crate) const FEW_INKS: usize = 4;
    /// The gains are few, so that a small edit seldom changes the one that a picture gets.
    const GAINS: [u8; 7] = [2, 3, 4, 6, 8, 12, 16];
    /// The middle of a picture's tones is brought to this many hundredths of the lightest ink, at most.
    const READABLE_PERCENT: i32 = 30;
    /// A picture whose middle tone has more hundredths than this is left alone.
    const DARK_PERCENT: i32 = 17;
    /// A tone with fewer hundredths than this gets no dots at all.
    const LOST_PERCENT: i32 = 3;
    /// Less light than this is taken for black, which no gain helps.
    const BLACK: i32 = Linear::FULL / 500;

    /// The lift that a picture needs in these inks, if it is dark. Each of its `colours` comes with
    /// its number of pixels.
    ///
    /// The commonest colour has no say, since it is the ground: white text on a dark ground is
    /// easier to read if the ground stays dark.
    pub(crate) fn for_colours(colours: &[(Rgb, u64)], inks: &[Rgb]) -> Option<Self> {
        let ground = colours.iter().copied().max_by_key(|&(_, pixels)| pixels)?;
        let mut tones: Vec<_> = (colours.iter().copied().filter(|&it| it != ground))
            .map(|(colour, pixels)| (Linear::from(colour).luminance(), pixels))
            .filter(|&(light, _)| light > Self::BLACK)
            .collect();
        tones.sort_unstable();
        let percent = inks.iter().map(|&ink| Linear::from(ink).luminance()).max()? / 100;
        // A black scene is no easier to make out for having a light panel beside it.
        let lost = &tones[..tones.partition_point(|tone| tone.0 < Self::LOST_PERCENT * percent)];
        let pixels = |tones: &[(i32, u64)]| tones.iter().map(|tone| tone.1).sum::<u64>();
        let has_lost_scene = Linear::from(ground.0).luminance() < Self::LOST_PERCENT * percent
            && 5 * pixels(lost) >= pixels(&tones);
        let (middle, aim) = match middle_of(&tones)? {
            middle if middle < Self::DARK_PERCENT * percent => (middle, Self::READABLE_PERCENT),
            _ => (middle_of(lost).filter(|_| has_lost_scene)?, Self::READABLE_PERCENT / 3),
        };
        let gain = Self::GAINS.into_iter().rfind(|&gain| lifted(middle, gain) <= aim * percent)?;
        let level = |level: usize| {
            let light = Linear::from(Rgb([level as u8; 3])).0;
            Linear(light.map(|channel| lifted(channel, gain))).to_rgb().0[0]
        };
        Some(Self { gain, levels: from_fn(level) })
    }

    /// What the light of the deepest shadows is multiplied by.
    pub(crate) fn gain(&self) -> u8 {
        self.gain
    }

    pub(crate) fn apply(&self, colour: Rgb) -> Rgb {
        Rgb(colour.0.map(|level| self.levels[usize::from(level)]))
    }

    /// The same, except that a colour which one of `inks` shows stays as it is.
    pub(crate) fn apply_unless_held(&self, colour: Rgb, inks: &[Rgb]) -> Rgb {
        if inks.iter().any(|ink| ink.matches(colour)) { colour } else { self.apply(colour) }
    }
}

/// The light of the middle pixel of `tones`, which are in order and each have their pixels.
fn middle_of(tones: &[(i32, u64)]) -> Option<i32> {
    let mut to_middle = (tones.iter().map(|tone| tone.1).sum::<u64>() / 2) as i64;
    let is_past = |&&(_, pixels): &&(i32, u64)| {
        to_middle -= pixels as i64;
        to_middle < 0
    };
    tones.iter().find(is_past).map(|tone| tone.0)
}

/// Reinhard's curve, gx / (1 + (g - 1)x).
fn lifted(light: i32, gain: u8) -> i32 {
    let (light, gain, full) = (i64::from(light), i64::from(gain), i64::from(Linear::FULL));
    (gain * light * full / (full + (gain - 1) * light)) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gamma_follows_the_power_curve() {
        for percent in [10, 45, 100, 180, 220, 1000] {
            for level in 0..=255 {
                let exact = 255.0 * (f64::from(level) / 255.0).powf(100.0 / f64::from(percent));
                let ours = with_gamma(level, Factor::from_percent(percent));
                assert!((f64::from(ours) - exact).abs() < 0.7, "{percent}% of {level}: {ours}");
            }
        }
    }

    #[test]
    fn each_control_does_its_own_job() {
        type Control = fn(&mut Settings) -> &mut Option<Factor>;
        let cases: [(Control, u16, [u8; 3]); 5] = [
            (|it| &mut it.brightness, 150, [255, 150, 75]),
            (|it| &mut it.contrast, 0, [128; 3]),
            (|it| &mut it.contrast, 200, [255, 73, 0]),
            (|it| &mut it.gamma, 200, [226, 160, 113]),
            (|it| &mut it.saturation, 0, [128; 3]),
        ];
        for (control, percent, expected) in cases {
            let mut settings = Settings::default();
            *control(&mut settings) = Some(Factor::ONE);
            assert!(Adjustment::of(&settings).is_none());
            *control(&mut settings) = Some(Factor::from_percent(percent));
            assert_eq!(Adjustment::of(&settings).unwrap().apply(Rgb([200, 100, 50])).0, expected);
        }
    }
}
