//! A still on a composite monitor.

use super::Artefacts;
use super::solver::{Sight, Solver};
use crate::dither::mix::Mixer;
use crate::dither::still::Source;
use crate::light::Linear;
use crate::monitor::composite::REACH;
use crate::style::Style;
use crate::{Dither, Factor, parallel};

/// The dots for `source`, which has a pixel for each tick.
pub(crate) fn dither(
    source: &Source,
    artefacts: Artefacts,
    dither: Dither,
    strength: Option<Factor>,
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
    let rank =
        if source.style == Style::Drawn { |_, y| [8, 40, 24, 56][y % 4] } else { super::line_rank };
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

/// The pattern that stands for each RGBI colour in the 640-dot mode. Each has one of its own and of
/// about its hue, so shapes that differed still do, except that the two greys look alike.
pub(crate) const PATTERNS_FOR_RGBI: [usize; 16] =
    [0, 2, 1, 3, 4, 6, 8, 5, 10, 7, 9, 11, 12, 14, 13, 15];
