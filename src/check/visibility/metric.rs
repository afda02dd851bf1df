//! How different two pictures look from a normal distance, at which a dither's dots run together.

use rheum_video::{Frame, Linear, Oklab, Rgb};

use super::display::ShownFrame;
use rheum_engine::game::{Point, Rect};

/// The weights by which the light of neighbouring pixels mixes, across and down.
/// They cancel every pattern that repeats in two pixels, and keep most of a shape that is wider.
const BLUR: [i32; 3] = [1, 2, 1];
/// A target counts as visible if a quarter of its pixels are, or this many.
const ENOUGH_PIXELS: usize = 150;
const MAX_SAMPLES: usize = 400;
/// The offset at which the background's grain is measured: just out of the blur's reach, and out of
/// step with any dither.
const GRAIN_STEP: Point = Point::new(2, 1);
/// The share of white's light that a screen gives back from the room round it.
const GLARE: f32 = 0.05;
/// Colours are judged under a quarter of that glare, which is one part in so many, so that nothing
/// much is made of what is all but black.
const GLARE_PARTS: i32 = 81;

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
    lights: Vec<Option<Linear>>,
}

impl Probe {
    /// `frames` are the screen with the target and without it, and `area` is where the target lies.
    pub(super) fn new(frames: &[Frame; 2], area: Rect) -> Self {
        let size = frames[0].size();
        let area = area.within(Rect::sized(
            Point::default(),
            Point::new(size.width as i32, size.height as i32),
        ));
        let differs = |pixel: &Point| {
            let at = pixel.y as usize * size.width + pixel.x as usize;
            // The frames of a lit room have palettes of their own.
            let [with, without] =
                frames.each_ref().map(|it| it.palette().base[usize::from(it.indices()[at])]);
            with != without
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
            dots.map(|dot| Linear::from(dot).luminance() as f32 / Linear::FULL as f32 + GLARE)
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
    fn seen_at(&mut self, Point { x, y }: Point) -> Oklab {
        let (start, width, mut sum) = (self.area.start, self.area.size().x, Linear::default());
        for (y, down) in (y - 1..).zip(BLUR) {
            for (x, across) in (x - 1..).zip(BLUR) {
                let known = &mut self.lights[((y - start.y) * width + x - start.x) as usize];
                let light =
                    known.get_or_insert_with(|| mean_light(self.view.dots_at(Point { x, y })));
                sum += *light * (down * across);
            }
        }
        Oklab::under_glare(sum / BLUR.iter().sum::<i32>().pow(2), GLARE_PARTS)
    }
}

/// Black to white is about 0.8.
fn distance(a: Oklab, b: Oklab) -> f32 {
    (a.distance_squared(b) as f32).sqrt() / Oklab::ONE as f32
}

fn mean_light(dots: impl Iterator<Item = Rgb>) -> Linear {
    let add = |(sum, count): (Linear, i32), dot: Rgb| (sum + dot.into(), count + 1);
    let (sum, count) = dots.fold((Linear::default(), 0), add);
    sum / count.max(1)
}
