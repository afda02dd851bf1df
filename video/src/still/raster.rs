//! A still's colours at the size of its dots, before any card has a say.

use std::collections::{BTreeMap, BTreeSet};

use super::choices::Strays;
use crate::fit::Placement;
use crate::tally::Tally;
use crate::{Picture, Pixels, Rgb, Size};

/// The most colours that are counted singly: a palette's worth, and room for strays and soft edges.
const EXACT_COLOURS: u16 = 1024;

/// The indices that a file gave its pixels.
pub(super) struct OwnIndices {
    pub indices: Vec<u8>,
    pub palette: Vec<Rgb>,
}

/// The pixels that are clear, and what stands for them in the file.
pub(super) struct Key {
    pub is_clear: Vec<bool>,
    pub colour: Rgb,
    /// Their palette entry, if no other pixel has it.
    pub entry: Option<u8>,
}

pub(super) struct Raster {
    pub size: Size,
    /// With transparency laid over black.
    pub pixels: Vec<Rgb>,
    pub tally: Tally,
    pub is_exact: bool,
    pub own: Option<OwnIndices>,
    /// `None` if no pixel is clear, or clear pixels are to be black like any other.
    pub key: Option<Key>,
    /// Whether each pixel across is another of the art's own, which has not been averaged.
    pub has_a_pixel_a_dot: bool,
    /// Whether the art's own pixels are as many as the screen's.
    pub is_native: bool,
    /// What each colour has been taken to stand for, if the art is in the EGA's.
    pub ega_colours: Option<BTreeMap<Rgb, Rgb>>,
    /// The pixels whose colours have been passed over.
    strays: Vec<usize>,
}

impl Raster {
    pub(super) fn placed(picture: &Picture, placement: &Placement, keeps_clear: bool) -> Self {
        let pixels = placement.colours_within(picture);
        let mut raster = Self::new(placement.dots().size(), pixels);
        raster.has_a_pixel_a_dot = placement.has_a_pixel_a_dot();
        let is_indexed = matches!(picture.pixels(), Pixels::Indexed { .. });
        if is_indexed || picture.alpha().is_some() {
            let offsets: Vec<_> = placement.offsets_within().collect();
            raster.take_indices_and_key(picture, &offsets, placement.shrinks());
        }
        if !keeps_clear && raster.key.take().is_some() {
            raster.own = None;
        }
        raster
    }

    fn new(size: Size, pixels: Vec<Rgb>) -> Self {
        let (tally, is_exact) = tally_of(&pixels);
        let (own, key, ega_colours, strays) = Default::default();
        let (has_a_pixel_a_dot, is_native) = (true, false);
        Self {
            size,
            pixels,
            tally,
            is_exact,
            own,
            key,
            has_a_pixel_a_dot,
            is_native,
            ega_colours,
            strays,
        }
    }

    /// `offsets` has the pixel of `picture` under the centre of each of ours.
    fn take_indices_and_key(&mut self, picture: &Picture, offsets: &[usize], is_averaged: bool) {
        let opacity = |at: usize| picture.alpha().map_or(u8::MAX, |alpha| alpha[at]);
        if let Pixels::Indexed { indices, palette } = picture.pixels()
            && !is_averaged
            && offsets.iter().all(|&at| matches!(opacity(at), 0 | u8::MAX))
        {
            let indices = offsets.iter().map(|&at| indices[at]).collect();
            self.own = Some(OwnIndices { indices, palette: palette.clone() });
        }
        let is_clear = |(&at, &pixel): (&usize, &Rgb)| opacity(at) == 0 && pixel == Rgb::BLACK;
        let is_clear: Vec<bool> = offsets.iter().zip(&self.pixels).map(is_clear).collect();
        let Some(first) = is_clear.iter().position(|&it| it) else { return };
        let entry = self.own.as_ref().map(|own| own.indices[first]).filter(|&entry| {
            let indices = self.own.iter().flat_map(|own| &own.indices);
            indices.zip(&is_clear).all(|(&index, &is_clear)| is_clear || index != entry)
        });
        self.key = Some(Key { is_clear, colour: picture.rgb_at_offset(offsets[first]), entry });
    }

    pub(super) fn is_clear(&self, at: usize) -> bool {
        self.key.as_ref().is_some_and(|key| key.is_clear[at])
    }

    /// Each colour of the tally that is not only under clear pixels, with its number of pixels.
    /// The commonest is first.
    pub(super) fn colours(&self) -> Vec<(Rgb, u64)> {
        let mut counts = self.tally.counts();
        if let Some(key) = &self.key {
            let clear = self.tally.places.iter().zip(&key.is_clear).filter(|it| *it.1);
            clear.for_each(|(&place, _)| counts[usize::from(place)] -= 1);
        }
        let mut colours: Vec<_> =
            self.tally.colours.iter().copied().zip(counts).filter(|it| it.1 > 0).collect();
        colours.sort_by_key(|&(colour, pixels)| (std::cmp::Reverse(pixels), colour));
        colours
    }

    /// The most pixels that can be called strays: a thousandth of the picture, and much less than
    /// whatever is drawn on its ground.
    pub(super) fn stray_limit(&self) -> u64 {
        let colours = self.colours();
        let figure: u64 = colours.iter().skip(1).map(|it| it.1).sum();
        (self.pixels.len() as u64 / 1000).min(figure / 50)
    }

    /// Changes every colour.
    pub(super) fn recolour(&mut self, change: impl Fn(Rgb) -> Rgb) {
        if self.is_exact {
            let changed: Vec<_> = self.tally.colours.iter().map(|&it| change(it)).collect();
            self.pixels = self.tally.for_pixels(&changed).copied().collect();
        } else {
            self.pixels.iter_mut().for_each(|pixel| *pixel = change(*pixel));
        }
        let palette = self.own.iter_mut().flat_map(|own| &mut own.palette);
        palette.for_each(|colour| *colour = change(*colour));
        (self.tally, self.is_exact) = tally_of(&self.pixels);
    }

    /// Notes the pixels whose colours are not `usual`.
    pub(super) fn note_strays(&mut self, is_usual: impl Fn(Rgb) -> bool) {
        let usual: Vec<bool> = self.tally.colours.iter().map(|&it| is_usual(it)).collect();
        let odd = self
            .tally
            .for_pixels(&usual)
            .enumerate()
            .filter(|(at, it)| !**it && !self.is_clear(*at));
        let odd: Vec<_> = odd.map(|(at, _)| at).collect();
        self.strays.extend(odd);
    }

    /// The noted strays, as pixels of the picture that this raster was placed from.
    pub(super) fn strays_in(&self, picture: &Picture, placement: &Placement) -> Option<Strays> {
        let dots = placement.dots();
        let pixel = |at: &usize| {
            let (x, y) = (at % self.size.width, at / self.size.width);
            placement.sample(dots.columns.start + x, dots.lines.start + y).map(|(x, y)| (y, x))
        };
        let pixels: BTreeSet<_> = self.strays.iter().filter_map(pixel).collect();
        let &(y, x) = pixels.first()?;
        Some(Strays { count: pixels.len(), colour: picture.rgb_at(x, y), x, y })
    }

    /// These pixels, with their colours taken as `other` has taken the same picture's.
    pub(super) fn read_as(self, other: &Self) -> Vec<Rgb> {
        let read = |colour| other.ega_colours.as_ref().and_then(|it| it.get(&colour).copied());
        self.pixels.into_iter().map(|colour| read(colour).unwrap_or(colour)).collect()
    }
}

fn tally_of(pixels: &[Rgb]) -> (Tally, bool) {
    Tally::exact(pixels, EXACT_COLOURS)
        .map_or_else(|| (Tally::coarse(pixels), false), |it| (it, true))
}
