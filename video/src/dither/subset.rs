//! Choosing the few of a card's fixed colours that its palette registers are to hold.

use super::mix::{Mixer, Part, WHOLE};
use crate::cluster::cluster;
use crate::light::{Linear, Oklab};
use crate::nearest::NearestFinder;
use crate::{Dither, Rgb};

/// A scene with more colours is judged by this many that stand for them.
const SAMPLES: usize = 64;
/// Dots that differ from a colour count for this fraction of a flat error of the same size.
const GRAIN_DIVISOR: i64 = 6;

/// How one colour is best shown in the inks that are left.
struct Rendering {
    inks: Vec<Rgb>,
    /// Summed over the colour's pixels.
    error: u64,
}

/// At most `count` of `offered`, darkest first, that show `colours` well. Each of those comes with
/// its number of pixels.
///
/// This starts from every ink that would be used if all were allowed, and drops the one that is
/// missed least until few enough are left. If there are no more colours than `count`, each keeps its
/// nearest ink, since a fill that is mixed from far ones is full of specks.
pub(crate) fn choose_among(
    offered: &[Rgb],
    colours: &[(Rgb, u64)],
    count: usize,
    dither: Option<Dither>,
) -> Vec<Rgb> {
    let samples = samples(colours);
    let mut renderings: Vec<_> = samples.iter().map(|&it| render(it, offered, dither)).collect();
    let mixer = Mixer::new(offered);
    let nearest = colours.iter().map(|it| offered[usize::from(mixer.nearest(it.0))]);
    let fixed: Vec<Rgb> = if colours.len() <= count { nearest.collect() } else { Vec::new() };
    let first_cost = |&ink: &Rgb| {
        let is_used = renderings.iter().any(|it| it.inks.contains(&ink));
        if fixed.contains(&ink) { Some((u64::MAX, ink)) } else { is_used.then_some((0, ink)) }
    };
    // Each ink has its cost as last worked out. Costs mostly rise as other inks go, so only the
    // cheapest needs working out again.
    let mut kept: Vec<(u64, Rgb)> = offered.iter().filter_map(first_cost).collect();
    while kept.len() > count.max(1) {
        kept.sort_unstable();
        let (_, cheapest) = kept.remove(0);
        let others: Vec<Rgb> = kept.iter().map(|&(_, ink)| ink).collect();
        let affected = (0..samples.len()).filter(|&at| renderings[at].inks.contains(&cheapest));
        let without: Vec<_> =
            affected.map(|at| (at, render(samples[at], &others, dither))).collect();
        let cost = without.iter().map(|(at, new)| new.error.saturating_sub(renderings[*at].error));
        let cost: u64 = cost.sum();
        if cost > kept[0].0 {
            kept.push((cost, cheapest));
            continue;
        }
        for (at, rendering) in without {
            renderings[at] = rendering;
        }
    }
    let mut inks: Vec<Rgb> = kept.into_iter().map(|(_, ink)| ink).collect();
    inks.sort_by_key(|&ink| (Linear::from(ink).luminance(), ink));
    inks
}

fn samples(colours: &[(Rgb, u64)]) -> Vec<(Rgb, u64)> {
    if colours.len() <= SAMPLES {
        return colours.to_vec();
    }
    let centres = cluster(colours.iter().copied(), SAMPLES);
    let finder = NearestFinder::new(&centres);
    let mut samples: Vec<_> = centres.into_iter().map(|centre| (centre, 0)).collect();
    for &(colour, pixels) in colours {
        samples[usize::from(finder.nearest(colour.into()))].1 += pixels;
    }
    samples
}

fn render((colour, pixels): (Rgb, u64), inks: &[Rgb], dither: Option<Dither>) -> Rendering {
    let mixer = Mixer::new(inks);
    let mix = match dither {
        Some(Dither::None) => mixer.pure(mixer.nearest(colour)),
        _ => mixer.mix(colour),
    };
    let look = Oklab::from(mix.light);
    let grain = |part: &Part| {
        i64::from(look.distance_squared(mixer.look_of(part.ink))) * i64::from(part.share)
    };
    let grain = mix.parts.iter().map(grain).sum::<i64>() / i64::from(WHOLE) / GRAIN_DIVISOR.pow(2);
    let error = (i64::from(look.distance_squared(colour.into())) + grain).unsigned_abs().isqrt();
    Rendering {
        inks: mix.parts.iter().map(|part| inks[usize::from(part.ink)]).collect(),
        error: error * pixels,
    }
}
