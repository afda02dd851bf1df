//! A still on a composite monitor.

use super::Artefacts;
use super::solver::{Sight, Solver};
use crate::dither::mix::{Mixer, grain};
use crate::dither::still::Source;
use crate::light::{Linear, Oklab};
use crate::monitor::composite::REACH;
use crate::style::Style;
use crate::{Dither, Factor, Rgb, Rgbi, parallel};

/// The dots for `source`, which has a pixel for each tick.
pub(crate) fn dither(
    source: &Source,
    artefacts: Artefacts,
    dither: Dither,
    strength: Option<Factor>,
    style: Style,
) -> Vec<u8> {
    let mixer = Mixer::new(&artefacts.colours()).with_strength(strength);
    let solver = Solver::new(artefacts, Sight::FULL);
    if dither == Dither::Diffusion {
        let (mut dots, mut owed) = (Vec::new(), vec![Linear::default(); source.width]);
        for line in source.goals(&mixer, &source.recipes(&mixer)).chunks(source.width) {
            let wanted: Vec<_> =
                line.iter().zip(owed).map(|(goal, owed)| goal.light + owed).collect();
            let found = solver.solve(&wanted, &[]);
            owed = solver.shortfall(&wanted, &found);
            dots.extend(found);
        }
        return dots;
    }
    // A fill is mixed by whole lines, since each change along a line costs a fringe.
    let rank = if style == Style::Drawn { |_, y| [8, 40, 24, 56][y % 4] } else { super::line_rank };
    let patterns = source.in_pattern(&mixer, dither, rank);
    let line = |patterns: &[u8]| {
        let wanted: Vec<_> = patterns.iter().map(|&pattern| mixer.light_of(pattern)).collect();
        solver.solve(&wanted, &pins(patterns))
    };
    parallel::map(patterns.chunks(source.width), line).concat()
}

/// The bits that lie well inside a run of one pattern, which are that pattern's own. So a fill is
/// solid, and a change to one pixel goes no further than the next fill.
fn pins(patterns: &[u8]) -> Vec<Option<u8>> {
    let pin = |x: usize| {
        let near = &patterns[x.saturating_sub(REACH.1)..patterns.len().min(x + REACH.1 + 1)];
        near.iter().all(|&it| it == patterns[x]).then_some(patterns[x] >> (3 - x % 4) & 1)
    };
    (0..patterns.len()).map(pin).collect()
}

/// An artefact colour for each RGBI colour, by number: a near one, and where it can be, one that no
/// other has, so that shapes which differed still do.
pub(crate) fn solids_for_rgbi(artefacts: &[Rgb]) -> [Rgb; 16] {
    /// Sharing a colour counts as much as a lightness that is this far off.
    const SHARING: i32 = Oklab::ONE * 3 / 10;
    let looks: Vec<Oklab> = artefacts.iter().map(|&it| it.into()).collect();
    let wanted = Rgbi::palette().map(Oklab::from);
    let cost = |choice: &[usize; 16]| -> i32 {
        let of = |at: usize| {
            let is_twin = |other: &&usize| artefacts[**other].matches(artefacts[choice[at]]);
            (grain(wanted[at], looks[choice[at]]) as i32)
                + SHARING.pow(2) * choice[..at].iter().filter(is_twin).count() as i32
        };
        (0..16).map(of).sum()
    };
    let mut choice = wanted.map(|look| look.nearest_in(&looks));
    loop {
        // A colour takes another artefact, and whichever had that may take a third.
        let moved = |(at, taken, third): (usize, usize, usize)| {
            let mut next = choice.map(|it| if it == taken { third } else { it });
            next[at] = taken;
            next
        };
        let candidates = (0..16 * 16 * 16).map(|it| (it / 256, it / 16 % 16, it % 16));
        match candidates.map(moved).min_by_key(cost).filter(|next| cost(next) < cost(&choice)) {
            Some(better) => choice = better,
            None => return choice.map(|artefact| artefacts[artefact]),
        }
    }
}
