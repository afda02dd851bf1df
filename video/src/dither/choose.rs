//! Judging and choosing a set of inks for a scene.

use super::mix::{Mixer, Part, WHOLE};
use crate::cluster::cluster;
use crate::light::{Linear, Oklab};
use crate::{DacColour, Dither, Rgb, Scene, parallel};

/// An ink swings the light by this fraction of its distance from the mean, whatever its share...
const SWING_DIVISOR: i32 = 45;
/// ...unless that is less than this.
const FULL_SWING_SHARE: i32 = WHOLE / 64;
/// Rounds of moving chosen inks outward.
const WIDENING_ROUNDS: usize = 6;

/// How far, summed over its pixels, a scene would look from itself in these inks.
pub(crate) fn scene_error(scene: &Scene, inks: &[Rgb], dither: Option<Dither>) -> u64 {
    let mixer = Mixer::new(inks);
    let error_squared = |colour: Rgb| {
        let from_colour = |look: Oklab| look.distance_squared(colour.into());
        if dither == Some(Dither::None) {
            return from_colour(mixer.look_of(mixer.nearest(colour)));
        }
        let mix = mixer.mix(colour);
        // Blurred by the eye, an ink's dots still swing the light to either side of the mean.
        let swing = |part: &Part| {
            let swing = (mixer.light_of(part.ink) - mix.light) * part.share.min(FULL_SWING_SHARE)
                / (FULL_SWING_SHARE * SWING_DIVISOR);
            Oklab::from(mix.light + swing).distance_squared((mix.light - swing).into()) / 4
        };
        from_colour(mix.light.into()) + mix.parts.iter().map(swing).sum::<i32>()
    };
    let error = |(colour, pixels): (Rgb, u64)| pixels * error_squared(colour).isqrt() as u64;
    parallel::map(scene.colours(), error).into_iter().sum()
}

/// At most `count` DAC colours that show the scene well.
pub(crate) fn choose_inks(scene: &Scene, count: usize, dither: Option<Dither>) -> Vec<Rgb> {
    let mut inks = cluster(scene.colours(), count);
    if dither == Some(Dither::None) || scene.is_held_by(&inks) {
        return inks;
    }
    let mut best = (scene_error(scene, &inks, dither), inks.clone());
    for _ in 0..WIDENING_ROUNDS {
        inks = widen(scene, &inks);
        best = best.min((scene_error(scene, &inks, dither), inks.clone()));
    }
    best.1
}

/// The centres of clusters lie inside a scene's colours, and no mixture reaches beyond its inks.
/// This moves each ink by what the mixtures that use it fall short.
fn widen(scene: &Scene, inks: &[Rgb]) -> Vec<Rgb> {
    let mixer = Mixer::new(inks);
    let mut pulls = vec![([0_i64; 3], 0_i64); inks.len()];
    let mixtures = parallel::map(scene.colours(), |(colour, _)| mixer.mix(colour));
    for ((colour, pixels), mix) in scene.colours().zip(mixtures) {
        let shortfall = Linear::from(colour) - mix.light;
        for part in &mix.parts {
            let (pull, total_weight) = &mut pulls[usize::from(part.ink)];
            let weight = pixels as i64 * i64::from(part.share);
            *total_weight += weight;
            for (pull, short) in pull.iter_mut().zip(shortfall.0) {
                *pull += weight * i64::from(short);
            }
        }
    }
    let moved = |(&ink, (pull, weight)): (&Rgb, ([i64; 3], i64))| {
        let step = Linear(pull.map(|pull| (2 * pull / weight.max(1)) as i32));
        DacColour::nearest((Linear::from(ink) + step).to_rgb()).rgb()
    };
    inks.iter().zip(pulls).map(moved).collect()
}
