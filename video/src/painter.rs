//! What a converter asks of a dither.

use std::ops::{Range, RangeInclusive};

use crate::{Area, Frame, Palette};

/// How far a change to some pixels spreads among the dots.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spread {
    /// No further than these dots.
    Area(Area),
    /// Along these whole lines of the screen.
    Lines(Range<usize>),
    /// Over everything. Lines are then painted whole, in order from the top.
    Screen,
}

/// A dither at work on one scene in one mode.
pub trait Painter: Send + Sync {
    /// Takes the frame's colours, before each picture. Returns whether any dot may have to change
    /// because of them. The fade is not the painter's concern.
    fn recolour(&mut self, palette: &Palette) -> bool;

    /// The palette entries whose pixels may have to change, if the last
    /// [`recolour`](Self::recolour) said that any may. `None` stands for the whole screen.
    fn recoloured_entries(&self) -> Option<RangeInclusive<u8>> {
        None
    }

    /// The dots that a change to `pixels` can affect.
    fn spread(&self, pixels: &Area) -> Spread;

    /// Works out the values of `dots`, which start at `x` in line `y` of the screen.
    fn paint(&mut self, frame: &Frame, x: usize, y: usize, dots: &mut [u8]);
}
