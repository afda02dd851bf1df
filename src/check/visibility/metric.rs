//! How different two pictures look from a normal distance, at which a dither's dots run together.

use std::sync::LazyLock;

use rheum_video::{Frame, Rgb};

use super::display::ShownFrame;
use rheum_engine::game::{Point, Rect};

/// The weights by which the light of neighbouring pixels mixes, across and down.
/// They cancel every pattern that repeats in two pixels, and keep most of a shape that is wider.
const BLUR: [f32; 3] = [0.25, 0.5, 0.25];
/// A target counts as visible if a quarter of its pixels are, or this many.
const ENOUGH_PIXELS: usize = 150;
const MAX_SAMPLES: usize = 400;
/// The offset at which the background's grain is measured: just out of the blur's reach, and out of
/// step with any dither.
const GRAIN_STEP: Point = Point::new(2, 1);
/// The share of white's light that a screen gives back from the room round it.
const GLARE: f32 = 0.05;

/// Red, green and blue in proportion to their light. White is 1.
#[derive(Clone, Copy, Default)]
struct Light([f32; 3]);

/// Where to look for the difference that a target makes to the screen.
pub(super) struct Probe {
    area: Rect,
    /// An even sample of the frame's pixels that the target changes.
    pixels: Vec<Point>,
    /// How many of `pixels` have to be visible.
    enough: usize,
    /// The background's grain in the frames' own colours, which is not held against a dither.
    grain_of_art: f32,
    /// What [`Probe::difference`] comes to in the frames' own colours.
    pub difference_in_art: f32,
}

/// One area of a shown frame, with each pixel's light cached once it has been worked out.
struct Field<'a> {
    view: &'a ShownFrame,
    area: Rect,
    lights: Vec<Option<Light>>,
}

impl Probe {
    /// `frames` are the screen with the target and without it, and `area` is where the target lies.
    pub(super) fn new(frames: &[Frame; 2], area: Rect) -> Self {
        let area = area.within(Rect::SCREEN);
        let [with, without] = frames.each_ref().map(Frame::indices);
        let differs = |pixel: &Point| {
            let at = pixel.y as usize * Frame::WIDTH + pixel.x as usize;
            with[at] != without[at]
        };
        let changed: Vec<_> = area.points().filter(differs).collect();
        // An odd step meets every phase of a dither.
        let step = changed.len().div_ceil(MAX_SAMPLES) | 1;
        let enough = (changed.len() / 4).min(ENOUGH_PIXELS) / step;
        let pixels = changed.into_iter().step_by(step).collect();
        let mut probe = Self { area, pixels, enough, grain_of_art: 0.0, difference_in_art: 0.0 };
        if let [Some(with), Some(without)] = frames.each_ref().map(ShownFrame::of_art) {
            (probe.difference_in_art, probe.grain_of_art) =
                probe.distance_and_grain(&[with, without]);
        }
        probe
    }

    /// The distance in Oklab that enough of the pixels reach, less what the dither's specks hide.
    pub(super) fn difference(&self, views: &[ShownFrame; 2]) -> f32 {
        let (distance, grain) = self.distance_and_grain(views);
        distance - (grain - self.grain_of_art).max(0.0)
    }

    /// The distance in Oklab that enough of the pixels reach, and the grain: the mean distance from
    /// one pixel of the background to another near it.
    fn distance_and_grain(&self, views: &[ShownFrame; 2]) -> (f32, f32) {
        let [mut with, mut without] = views.each_ref().map(|view| Field::new(view, self.area));
        let (mut distances, mut grain) = (Vec::new(), 0.0);
        for &pixel in &self.pixels {
            let background = without.seen_at(pixel);
            distances.push(distance(background, with.seen_at(pixel)));
            grain += distance(background, without.seen_at(self.area.nearest(pixel + GRAIN_STEP)));
        }
        distances.sort_by(|a, b| b.total_cmp(a));
        (distances.get(self.enough).copied().unwrap_or(0.0), grain / distances.len().max(1) as f32)
    }

    /// The ratio of the lighter to the darker, as WCAG 2 defines it, that two thirds of the dots
    /// reach. There is no blur, because a dither in a stroke so thin breaks up the letter.
    pub(super) fn contrast(&self, views: &[ShownFrame; 2]) -> f32 {
        let [with, without] = views.each_ref().map(|view| {
            let dots = self.pixels.iter().flat_map(|&pixel| view.dots_at(pixel));
            dots.map(|dot| Light::of(dot).luminance() + GLARE)
        });
        let mut ratios: Vec<_> = with.zip(without).map(|(a, b)| a.max(b) / a.min(b)).collect();
        ratios.sort_by(f32::total_cmp);
        ratios.get(ratios.len() / 3).copied().unwrap_or(1.0)
    }
}

impl<'a> Field<'a> {
    fn new(view: &'a ShownFrame, area: Rect) -> Self {
        let margin = Point::new(1, 1);
        let area = Rect { start: area.start - margin, end: area.end + margin };
        Self { view, area, lights: vec![None; (area.size().x * area.size().y).max(0) as usize] }
    }

    /// The colour in Oklab of a pixel's light, mixed with that of its neighbours.
    fn seen_at(&mut self, Point { x, y }: Point) -> [f32; 3] {
        let (start, width, mut sum) = (self.area.start, self.area.size().x, Light::default());
        for (y, down) in (y - 1..).zip(BLUR) {
            for (x, across) in (x - 1..).zip(BLUR) {
                let known = &mut self.lights[((y - start.y) * width + x - start.x) as usize];
                let light =
                    known.get_or_insert_with(|| Light::mean(self.view.dots_at(Point { x, y })));
                sum = sum.plus(*light, down * across);
            }
        }
        sum.oklab()
    }
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}

impl Light {
    fn of(colour: Rgb) -> Self {
        static BY_LEVEL: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|level| match level as f32 / 255.0 {
                dark @ ..=0.04045 => dark / 12.92,
                encoded => ((encoded + 0.055) / 1.055).powf(2.4),
            })
        });
        let ([red, green, blue], light) = (colour.0, &*BY_LEVEL);
        Self([light[usize::from(red)], light[usize::from(green)], light[usize::from(blue)]])
    }

    fn plus(self, Self([red, green, blue]): Self, weight: f32) -> Self {
        Self([self.0[0] + weight * red, self.0[1] + weight * green, self.0[2] + weight * blue])
    }

    fn mean(dots: impl Iterator<Item = Rgb>) -> Self {
        let add = |(sum, count): (Self, u32), dot| (sum.plus(Self::of(dot), 1.0), count + 1);
        let (sum, count) = dots.fold((Self::default(), 0), add);
        Self::default().plus(sum, 1.0 / count.max(1) as f32)
    }

    /// By the Rec. 709 weights.
    fn luminance(self) -> f32 {
        weighed(self.0, [0.2126, 0.7152, 0.0722])
    }

    /// Björn Ottosson's (2020). The glare keeps it from making much of what is all but black.
    fn oklab(self) -> [f32; 3] {
        let cone = |weights| (weighed(self.0, weights) + GLARE / 4.0).cbrt();
        let cones = [
            cone([0.4122, 0.5363, 0.0514]),
            cone([0.2119, 0.6807, 0.1074]),
            cone([0.0883, 0.2817, 0.6300]),
        ];
        [
            weighed(cones, [0.2105, 0.7936, -0.0041]),
            weighed(cones, [1.9780, -2.4286, 0.4506]),
            weighed(cones, [0.0259, 0.7828, -0.8087]),
        ]
    }
}

fn weighed(values: [f32; 3], weights: [f32; 3]) -> f32 {
    values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2]
}
