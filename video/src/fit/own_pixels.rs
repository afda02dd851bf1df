//! Placing a still so that its own pixels come through: an enlargement is undone, and art that
//! fits is repeated by whole factors.

use super::Fit;
use super::placement::{Axis, Placement, SCREEN_SIZES, TUBE, areas, centred, shape_of};
use super::repeats::Repeats;
use crate::style::Style;
use crate::{Area, Frame, Picture, Rgb, Size};

/// The sizes that a picture went through on its way to the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sizing {
    pub file: Size,
    /// Its own pixels, which are fewer than the file's if it had been enlarged.
    pub own: Size,
    pub dots: Size,
    pub is_averaged: bool,
}

/// Where a copy of each of a picture's own pixels is in its file.
struct OwnPixels {
    columns: Vec<usize>,
    lines: Vec<usize>,
}

impl OwnPixels {
    fn all(Size { width, height }: Size) -> Self {
        Self { columns: (0..width).collect(), lines: (0..height).collect() }
    }

    fn size(&self) -> Size {
        Size::new(self.columns.len(), self.lines.len())
    }

    /// The picture is made no smaller than `screen` needs, since flat art looks like an enlargement
    /// of a very few pixels until one of them is edited.
    fn find(picture: &Picture, screen: Size, fit: Fit) -> Self {
        let file = picture.size();
        // Screenshots of a Hercules card often have the 350 lines of its text mode.
        if file.width == screen.width && (screen.height..=screen.height + 2).contains(&file.height)
        {
            return Self::all(screen);
        }
        let is_well_shaped =
            |size: &Size| shape_of(*size) != *size || square_factors(*size, screen).is_some();
        if file.fits_in(screen) && is_well_shaped(&file) {
            return Self::all(file);
        }

        let is_screen = shape_of(file) == TUBE || has_proportions(file, TUBE);
        let screens = || [screen].into_iter().chain(SCREEN_SIZES).filter(|_| is_screen);
        let divided = |across: usize, down: usize| {
            (file.width.is_multiple_of(across) && file.height.is_multiple_of(down))
                .then(|| Size::new(file.width / across, file.height / down))
        };
        let is_whole = |size: &Size| divided(size.width, size.height).is_some();
        // Pixels of 5 by 6 are those of a 320x200 screen, with their shape corrected.
        let by_factor: Vec<_> = (1..=file.width.min(file.height))
            .flat_map(|factor| [divided(factor, factor), divided(5 * factor, 6 * factor)])
            .flatten()
            .collect();

        let repeats = Repeats::of(picture);
        let is_busy =
            |size: &Size| repeats[0].is_busy(size.width) && repeats[1].is_busy(size.height);
        let is_frame =
            |size: &Size| is_whole(size) || has_proportions(file, *size) && is_busy(size);
        let sizes: Vec<_> = (screens().filter(is_whole))
            .chain(by_factor.iter().copied().rev().filter(is_busy))
            .chain(screens())
            .chain(Some(Frame::SIZE).filter(is_frame))
            .chain(by_factor.iter().copied())
            .filter(|size| size.fits_in(screen))
            .collect();
        let undo = |&size: &Size| Self::undone(&repeats, size, size == screen);
        (sizes.iter().filter(|it| is_well_shaped(it)).find_map(undo))
            .or_else(|| sizes.iter().find_map(undo))
            .or_else(|| {
                (fit == Fit::Contain).then(|| Self::between_bars(picture, &repeats, screen))?
            })
            .unwrap_or_else(|| Self::all(file))
    }

    fn undone([columns, lines]: &[Repeats; 2], size: Size, is_expected: bool) -> Option<Self> {
        Some(Self {
            columns: columns.undo(size.width, is_expected)?,
            lines: lines.undo(size.height, is_expected)?,
        })
    }

    /// The pixels of an emulator's screen in the middle of a larger black one.
    fn between_bars(
        picture: &Picture,
        [columns, lines]: &[Repeats; 2],
        screen: Size,
    ) -> Option<Self> {
        let file = picture.size();
        let largest = |unit: Size| {
            let factor = (file.width / unit.width).min(file.height / unit.height);
            Size::new(unit.width * factor, unit.height * factor)
        };
        let find = |(own, unit): (Size, Size)| {
            let shown = Some(largest(unit))
                .filter(|&it| own.fits_in(it) && own.fits_in(screen) && it != file)?;
            let (across, down) =
                (centred(file.width, shown.width), centred(file.height, shown.height));
            let is_left_black =
                across.start == 0 || (0..file.height).all(|y| picture.rgb_at(0, y) == Rgb::BLACK);
            let is_top_black =
                down.start == 0 || (0..file.width).all(|x| picture.rgb_at(x, 0) == Rgb::BLACK);
            let repeats = [columns.within(&across)?, lines.within(&down)?];
            (is_left_black && is_top_black && repeats[0].is_busy(own.width)).then_some(())?;
            let mut pixels = Self::undone(&repeats, own, false)?;
            pixels.columns.iter_mut().for_each(|x| *x += across.start);
            pixels.lines.iter_mut().for_each(|y| *y += down.start);
            Some(pixels)
        };
        // It was enlarged by a whole factor, or to 4:3, or to 4:3 by whole factors.
        let units = |own: Size| [own, TUBE, Size::new(1600, 1200)].map(|unit| (own, unit));
        [screen, Frame::SIZE].into_iter().flat_map(units).find_map(find)
    }
}

/// Whether `size` has the proportions of `shape`, to within a pixel.
fn has_proportions(size: Size, shape: Size) -> bool {
    (size.width * shape.height).abs_diff(size.height * shape.width) <= shape.width
}

/// The largest whole factors at which art with square pixels fits and keeps its shape. Pixels may
/// be as tall as those of 320x200, for which so much art is drawn square.
fn square_factors(size: Size, screen: Size) -> Option<Size> {
    // A dot is `tall` high to `wide` wide.
    let (tall, wide) = (screen.width * TUBE.height, screen.height * TUBE.width);
    let (tall, wide) = if 5 * tall >= 6 * wide { (5 * tall, 6 * wide) } else { (tall, wide) };
    (1..=screen.height / size.height).rev().find_map(|down| {
        let across = (down * tall + wide / 2) / wide;
        let is_in_shape = 5 * (across * wide).abs_diff(down * tall) <= down * tall;
        (is_in_shape && across * size.width <= screen.width).then_some(Size::new(across, down))
    })
}

/// The dots that show art of `own` size in whole blocks, where `ideal` would keep its shape
/// exactly. `None` if blocks would make it much too small or misshapen.
fn whole_blocks(own: Size, ideal: Size, screen: Size, style: Style) -> Option<Area> {
    // A few pixels in the screen's own shape should fill it, and a dot more in so many is not seen.
    if ideal == screen && 16 * own.height <= screen.height {
        return None;
    }
    let is_square = shape_of(own) == own;
    let square = square_factors(own, screen).filter(|_| is_square);
    let factors = square.unwrap_or(Size::new(ideal.width / own.width, ideal.height / own.height));
    let dots = Size::new(own.width * factors.width.max(1), own.height * factors.height.max(1));
    let is_large = 10 * dots.width >= 7 * ideal.width && 10 * dots.height >= 7 * ideal.height;
    // Uneven repeats would keep every pixel, but shrinking would not.
    let is_needed = style == Style::Drawn && (square.is_some() || !own.fits_in(ideal));
    (dots.fits_in(screen) && (is_large || is_needed)).then(|| Area {
        columns: centred(screen.width, dots.width),
        lines: centred(screen.height, dots.height),
    })
}

impl Placement {
    /// Places a still on a screen of any size.
    pub(crate) fn of_own_pixels(
        picture: &Picture,
        screen: Size,
        fit: Fit,
        style: Style,
    ) -> (Self, Sizing) {
        let file = picture.size();
        let own = if fit == Fit::None {
            OwnPixels::all(file)
        } else {
            OwnPixels::find(picture, screen, fit)
        };
        let shape = if own.size() == screen { TUBE } else { shape_of(own.size()) };
        let (pixels, mut dots) = areas(own.size(), shape, screen, fit);
        if fit == Fit::Contain && style != Style::Photo {
            dots = whole_blocks(own.size(), dots.size(), screen, style).unwrap_or(dots);
        }
        let axis = |own: &[usize], dots: &std::ops::Range<usize>| {
            let is_uneven_photo = style == Style::Photo && !dots.len().is_multiple_of(own.len());
            let span = own[0]..own[own.len() - 1] + 1;
            if own.len() > dots.len() || (is_uneven_photo && span.len() == own.len()) {
                Axis::averaging(span, dots)
            } else {
                Axis::picking(own, dots)
            }
        };
        let placement = Self {
            picture_width: file.width,
            screen,
            columns: axis(&own.columns[pixels.columns], &dots.columns),
            lines: axis(&own.lines[pixels.lines], &dots.lines),
        };
        let sizing =
            Sizing { file, own: own.size(), dots: dots.size(), is_averaged: placement.shrinks() };
        (placement, sizing)
    }
}
