//! Finding the lines and letters of drawn art that are too thin to hold a pattern.

use crate::Rgb;

/// Colours whose levels differ by this much are a stroke and its ground.
const CONTRAST: u8 = 48;
/// The most pixels across a stroke.
const THICKNESS: isize = 2;
/// A stroke that repeats so many times at its own distance is part of an artist's pattern.
const REPEATS: isize = 3;

pub(super) struct Strokes<'a> {
    pub pixels: &'a [Rgb],
    pub width: usize,
}

impl Strokes<'_> {
    /// The ground of pixel number `at`, if that is part of a stroke with one colour on both sides.
    pub(super) fn ground_of(&self, at: usize) -> Option<Rgb> {
        let (x, y) = (at % self.width, at / self.width);
        let across = |steps: isize| {
            let x = x.checked_add_signed(steps).filter(|&x| x < self.width)?;
            Some(self.pixels[y * self.width + x])
        };
        let down =
            |steps: isize| self.pixels.get(y.checked_add_signed(steps)? * self.width + x).copied();
        ground_along(self.pixels[at], across).or_else(|| ground_along(self.pixels[at], down))
    }
}

/// `pixel` gives the colours at each distance from one of `colour`, in one direction.
fn ground_along(colour: Rgb, pixel: impl Fn(isize) -> Option<Rgb>) -> Option<Rgb> {
    let edge = |side: isize| {
        let mut near = (1..=THICKNESS).filter_map(|steps| Some((steps, pixel(side * steps)?)));
        near.find(|(_, other)| *other != colour)
            .filter(|(_, other)| other.difference(colour) >= CONTRAST)
    };
    let ((before, one), (after, other)) = (edge(-1)?, edge(1)?);
    let thickness = before + after - 1;
    let repeats = |period: isize| {
        let is_same = |steps: isize| pixel(steps * period) == Some(colour);
        let run = |side: isize| (1..=REPEATS).take_while(|steps| is_same(side * steps)).count();
        run(-1) + run(1) >= REPEATS as usize
    };
    let is_stroke = thickness <= THICKNESS && !repeats(2 * thickness);
    let is_plain = one.difference(other) < CONTRAST / 2;
    (is_stroke && is_plain).then_some(one)
}
