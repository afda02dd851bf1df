//! Telling drawn art from paintings and photos.

use std::collections::HashMap;

use crate::{Picture, Rgb};

/// About this many pixels are looked at along each side.
const SAMPLES: usize = 160;
/// Two colours whose levels differ by no more than this are shades of one.
const SHADE: u8 = 20;

/// How a picture was made, which decides how it is best converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// Few colours, flat fills or hard edges, which grain would spoil.
    Drawn,
    /// Smooth shading within 256 colours, so a card may be able to show each pixel as it is.
    Painting,
    /// Smooth shading in more colours than that.
    Photo,
}

impl Style {
    /// Every test is of shares of the picture, so a few odd pixels change nothing.
    pub(crate) fn of(picture: &Picture) -> Self {
        let (width, height) = (picture.width(), picture.height());
        // An even distance takes an artist's chequerboard for flat, and one that grows with the
        // picture sees past the copies in an enlargement.
        let distance = 2 * (width / 320).max(1);
        // Odd steps do not keep to one phase of a pattern.
        let along = |length: usize| (0..length).step_by((length / SAMPLES) | 1);
        let mut counts = HashMap::<Rgb, Counts>::new();
        for (x, y) in along(height).flat_map(|y| along(width).map(move |x| (x, y))) {
            let colour = picture.rgb_at(x, y);
            let near = [((x + distance).min(width - 1), y), (x, (y + distance).min(height - 1))];
            let [right, below] = near.map(|(x, y)| colour.difference(picture.rgb_at(x, y)));
            let counts = counts.entry(colour).or_default();
            counts.all += 1;
            counts.flat += usize::from(right == 0 && below == 0);
            counts.ruled += usize::from(right == 0 || below == 0);
            counts.stepped += usize::from(right > 0);
            counts.shaded += usize::from((1..=SHADE).contains(&right));
        }
        let ground = counts.iter().map(|(&colour, counts)| (counts.all, colour)).max();
        // Diffusion leaves no grain in black or white, which every card has.
        let has_plain_ground =
            ground.is_some_and(|(_, it)| it.matches(Rgb::BLACK) || it.matches(Rgb::WHITE));
        let mut colours: Vec<Counts> = counts.into_values().collect();
        colours.sort_unstable_by(|one, other| other.cmp(one));
        let (whole, figure) = (Counts::sum(&colours), Counts::sum(&colours[1..]));
        let has_at_most =
            |count| 500 * Counts::sum(&colours[colours.len().min(count)..]).all <= whole.all;

        // A short palette makes runs of one colour even in smooth shading, so there they show less.
        let is_flat = if has_at_most(256) {
            5 * figure.flat >= 3 * figure.all
        } else {
            2 * figure.flat >= figure.all || 4 * figure.ruled >= 3 * figure.all
        };
        let is_mostly_one_fill = 2 * whole.flat >= whole.all && !has_plain_ground;
        let has_hard_edges = 8 * whole.shaded <= whole.stepped && 16 * whole.shaded <= whole.all;
        if has_at_most(16) || is_flat || is_mostly_one_fill || (has_at_most(256) && has_hard_edges)
        {
            Self::Drawn
        } else if has_at_most(256) {
            Self::Painting
        } else {
            Self::Photo
        }
    }
}

/// Some of the pixels that were looked at.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Counts {
    all: usize,
    /// Those that are like the pixels near them.
    flat: usize,
    /// Those that are so in one direction at least, as in a gradient that a program drew.
    ruled: usize,
    /// Those that differ from the pixel to their right.
    stepped: usize,
    /// Those that differ from it only by a shade.
    shaded: usize,
}

impl Counts {
    fn sum(counts: &[Self]) -> Self {
        counts.iter().fold(Self::default(), |sum, one| Self {
            all: sum.all + one.all,
            flat: sum.flat + one.flat,
            ruled: sum.ruled + one.ruled,
            stepped: sum.stepped + one.stepped,
            shaded: sum.shaded + one.shaded,
        })
    }
}
