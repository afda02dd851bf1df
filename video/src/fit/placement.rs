//! Which pixels of a picture go to which dots of a screen.

use std::ops::Range;

use super::Fit;
use crate::resample::{Taps, resample, under_centre};
use crate::{Area, Frame, Picture, Rgb, Size};

/// The sizes of the PC's screens. Each filled a 4:3 tube, whatever its own proportions.
pub(super) const SCREEN_SIZES: [Size; 11] = [
    Size::new(640, 480),
    Size::new(640, 400),
    Size::new(720, 350),
    Size::new(720, 348),
    Size::new(640, 350),
    Size::new(640, 200),
    Size::new(320, 400),
    Size::new(320, 240),
    Size::new(320, 200),
    Size::new(160, 200),
    Size::new(160, 100),
];

/// The proportions of the tube.
pub(super) const TUBE: Size = Size::new(4, 3);

/// The proportions of a picture of this size. Its pixels are taken to be square, unless its size
/// shows that it was drawn for a PC's screen.
pub(super) fn shape_of(size: Size) -> Size {
    if SCREEN_SIZES.contains(&size) {
        TUBE
    } else if size.width == Frame::WIDTH && size.height <= Frame::HEIGHT {
        Size::new(size.width * 5, size.height * 6)
    } else {
        size
    }
}

/// The middle `part` of `whole`, or all of it.
pub(super) fn centred(whole: usize, part: usize) -> Range<usize> {
    let part = part.clamp(1, whole);
    (whole - part) / 2..(whole - part) / 2 + part
}

/// The part of a picture of `size` and `shape` that is shown, and the dots of `screen` that show it.
pub(super) fn areas(size: Size, shape: Size, screen: Size, fit: Fit) -> (Area, Area) {
    // The picture's shape over the tube's, as a fraction: above 1 if it is the wider.
    let (wide, tall) = (shape.width * TUBE.height, shape.height * TUBE.width);
    let part = |whole: usize, over: usize, under: usize| (whole * over + under / 2) / under;
    let within = |whole: Size, width, height| Area {
        columns: centred(whole.width, width),
        lines: centred(whole.height, height),
    };
    let scaled = |whole: Size, over, under| {
        within(whole, part(whole.width, over, under), part(whole.height, under, over))
    };
    match fit {
        Fit::Contain => (size.area(), scaled(screen, wide, tall)),
        Fit::Cover => (scaled(size, tall, wide), screen.area()),
        Fit::Stretch => (size.area(), screen.area()),
        Fit::None => {
            (within(size, screen.width, screen.height), within(screen, size.width, size.height))
        }
    }
}

/// One direction of a [`Placement`].
#[derive(Clone)]
pub(super) struct Axis {
    /// The first dot that shows the picture.
    start: usize,
    /// For each dot from there on, the pixel under its centre.
    pixels: Vec<usize>,
    /// The pixels that are averaged over those dots, where picking one for each would not do.
    averaged: Option<Range<usize>>,
}

impl Axis {
    /// Each of `dots` shows one of `pixels`, which are no more than they.
    pub(super) fn picking(pixels: &[usize], dots: &Range<usize>) -> Self {
        let pick = |dot| pixels[under_centre(&(0..pixels.len()), dots.len(), dot)];
        Self { start: dots.start, pixels: (0..dots.len()).map(pick).collect(), averaged: None }
    }

    pub(super) fn averaging(pixels: Range<usize>, dots: &Range<usize>) -> Self {
        Self { averaged: Some(pixels.clone()), ..Self::picking(&pixels.collect::<Vec<_>>(), dots) }
    }

    /// Pixels repeat to enlarge, and areas are averaged to shrink.
    fn new(pixels: Range<usize>, dots: &Range<usize>) -> Self {
        if pixels.len() > dots.len() {
            Self::averaging(pixels, dots)
        } else {
            Self::picking(&pixels.collect::<Vec<_>>(), dots)
        }
    }

    fn dots(&self) -> Range<usize> {
        self.start..self.start + self.pixels.len()
    }

    fn pixel_at(&self, dot: usize) -> Option<usize> {
        self.pixels.get(dot.wrapping_sub(self.start)).copied()
    }

    fn taps(&self) -> Taps {
        match &self.averaged {
            Some(pixels) => Taps::averaging(pixels, self.pixels.len()),
            None => Taps::picking(&self.pixels),
        }
    }
}

/// Which part of a picture goes to which part of a frame or a screen.
#[derive(Clone)]
pub(crate) struct Placement {
    pub(super) picture_width: usize,
    pub(super) screen: Size,
    pub(super) columns: Axis,
    pub(super) lines: Axis,
}

impl Placement {
    /// As large in the usual frame as `fit` allows, going by the picture's size alone.
    pub(crate) fn in_frame(size: Size, is_enlarged_frame: bool, fit: Fit) -> Self {
        let shape = if is_enlarged_frame { TUBE } else { shape_of(size) };
        let (pixels, dots) = areas(size, shape, Frame::SIZE, fit);
        Self {
            picture_width: size.width,
            screen: Frame::SIZE,
            columns: Axis::new(pixels.columns, &dots.columns),
            lines: Axis::new(pixels.lines, &dots.lines),
        }
    }

    /// Over a `screen` of square pixels, each of which is the mean of what it covers.
    pub(crate) fn smooth(picture: &Picture, screen: Size, fit: Fit) -> Self {
        let shape = if super::is_enlarged_frame(picture) { TUBE } else { shape_of(picture.size()) };
        let (pixels, dots) = areas(picture.size(), shape, screen, fit);
        Self {
            picture_width: picture.width(),
            screen,
            columns: Axis::averaging(pixels.columns, &dots.columns),
            lines: Axis::averaging(pixels.lines, &dots.lines),
        }
    }

    /// Every pixel of a picture of `size`, over the whole of a `screen` that is no smaller.
    pub(crate) fn stretched(size: Size, screen: Size) -> Self {
        Self {
            picture_width: size.width,
            screen,
            columns: Axis::new(0..size.width, &(0..screen.width)),
            lines: Axis::new(0..size.height, &(0..screen.height)),
        }
    }

    /// This placement, moved left until it starts at a multiple of `step`.
    pub(crate) fn aligned(mut self, step: usize) -> Self {
        self.columns.start -= self.columns.start % step;
        self
    }

    pub(crate) fn screen(&self) -> Size {
        self.screen
    }

    /// The dots that show the picture. The rest are bars.
    pub(crate) fn dots(&self) -> Area {
        Area { columns: self.columns.dots(), lines: self.lines.dots() }
    }

    /// Whether pixels are averaged, which makes new colours.
    pub(crate) fn shrinks(&self) -> bool {
        self.columns.averaged.is_some() || self.lines.averaged.is_some()
    }

    /// Whether no two dots of a line show the same pixel.
    pub(crate) fn has_a_pixel_a_dot(&self) -> bool {
        !self.shrinks() && self.columns.pixels.is_sorted_by(|one, next| one < next)
    }

    /// The picture's pixel under the centre of a dot, if there is one.
    pub(crate) fn sample(&self, x: usize, y: usize) -> Option<(usize, usize)> {
        self.columns.pixel_at(x).zip(self.lines.pixel_at(y))
    }

    /// For each dot of the screen, where that pixel comes among all the picture's.
    pub(crate) fn offsets(&self) -> impl Iterator<Item = Option<usize>> {
        let Size { width, height } = self.screen;
        let samples = (0..height).flat_map(move |y| (0..width).map(move |x| self.sample(x, y)));
        samples.map(|sample| sample.map(|(x, y)| y * self.picture_width + x))
    }

    /// The same for [`Self::dots`] alone.
    pub(crate) fn offsets_within(&self) -> impl Iterator<Item = usize> {
        let line =
            move |&y: &usize| self.columns.pixels.iter().map(move |x| y * self.picture_width + x);
        self.lines.pixels.iter().flat_map(line)
    }

    /// The colour of each of [`Self::dots`], with transparency laid over black.
    pub(crate) fn colours_within(&self, picture: &Picture) -> Vec<Rgb> {
        resample(picture, &self.columns.taps(), &self.lines.taps())
    }

    /// The colour of each dot of the screen, with black bars.
    pub(crate) fn colours(&self, picture: &Picture) -> Vec<Rgb> {
        self.between_bars(&self.colours_within(picture), Rgb::BLACK)
    }

    /// A value for each dot of the screen, given one for each of [`Self::dots`].
    pub(crate) fn between_bars<T: Copy>(&self, within: &[T], bar: T) -> Vec<T> {
        let Area { columns, lines } = self.dots();
        let mut values = vec![bar; self.screen.count()];
        for (line, y) in within.chunks(columns.len()).zip(lines) {
            values[y * self.screen.width..][columns.clone()].copy_from_slice(line);
        }
        values
    }
}
