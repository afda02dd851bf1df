//! Lines, dots and labels over a room, at the window's own resolution.

use rheum_video::{Rgb, TubeSize};

use crate::host::decoration::tube_corner;
use rheum_engine::game::{Point, Rect};
use rheum_frontend::export::RgbCanvas;

/// Draws on a window's canvas, taking positions in pixels of the room.
pub(super) struct DebugDraw<'a> {
    canvas: &'a mut RgbCanvas,
    offset: Point,
    /// Where the game's picture lies, in pixels of the window.
    tube: Rect,
    screen: Rect,
    scale: usize,
    /// The labels drawn so far, which later ones keep clear of.
    label_areas: Vec<Rect>,
}

impl<'a> DebugDraw<'a> {
    /// Adding `offset` to a pixel of the room gives a pixel of the screen.
    pub(super) fn new(canvas: &'a mut RgbCanvas, offset: Point, screen: Rect) -> Self {
        let size = canvas.size();
        let (tube, (left, top)) = (TubeSize::within(size.0, size.1), tube_corner(size));
        let tube = Rect::sized(
            Point::new(left as i32, top as i32),
            Point::new(tube.width() as i32, tube.height() as i32),
        );
        Self { canvas, offset, screen, tube, scale: (size.1 / 500).max(1), label_areas: Vec::new() }
    }

    /// The part of the room that is on the screen.
    pub(super) fn visible_area(&self) -> Rect {
        self.screen.moved(Point::default() - self.offset)
    }

    /// Converts a position in half pixels of the room to a pixel of the window.
    fn to_window(&self, halves: Point) -> Point {
        let along = |halves: i32, offset: i32, tube: i32, screen: i32| {
            (i64::from(halves + 2 * offset) * i64::from(tube) / (2 * i64::from(screen))) as i32
        };
        let size = self.tube.size();
        let (x, y) = (
            along(halves.x, self.offset.x, size.x, self.screen.end.x),
            along(halves.y, self.offset.y, size.y, self.screen.end.y),
        );
        self.tube.start + Point::new(x, y)
    }

    fn middle_of(&self, pixel: Point) -> Point {
        self.to_window(pixel + pixel + Point::new(1, 1))
    }

    fn shade(&mut self, area: Rect, colour: Rgb, percent: u16) {
        let Rect { start, end } = area.within(self.tube);
        if start.x < end.x && start.y < end.y {
            self.canvas.tint(
                start.x as usize..end.x as usize,
                start.y as usize..end.y as usize,
                colour,
                percent,
            );
        }
    }

    pub(super) fn tint(&mut self, Rect { start, end }: Rect, colour: Rgb, percent: u16) {
        self.shade(
            Rect { start: self.to_window(start + start), end: self.to_window(end + end) },
            colour,
            percent,
        );
    }

    fn square(&mut self, middle: Point, side: i32, colour: Rgb) {
        self.shade(
            Rect::sized(middle - Point::new(side / 2, side / 2), Point::new(side, side)),
            colour,
            100,
        );
    }

    pub(super) fn dot(&mut self, pixel: Point, colour: Rgb, radius: i32) {
        let (middle, side) = (self.middle_of(pixel), 2 * radius * self.scale as i32 + 1);
        self.square(middle, side + 2, Rgb::BLACK);
        self.square(middle, side, colour);
    }

    /// The window's pixels along the line from one pixel of the room to another.
    fn between(&self, from: Point, to: Point) -> impl Iterator<Item = Point> + use<> {
        let (from, to) = (self.middle_of(from), self.middle_of(to));
        let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
        (0..=steps).map(move |step| from.towards(to, step.into(), steps.into()))
    }

    pub(super) fn line(&mut self, from: Point, to: Point, colour: Rgb, weight: i32) {
        self.between(from, to)
            .for_each(|point| self.square(point, weight * self.scale as i32, colour));
    }

    pub(super) fn dotted(&mut self, from: Point, to: Point, colour: Rgb) {
        self.between(from, to)
            .step_by(4)
            .for_each(|point| self.square(point, self.scale as i32, colour));
    }

    pub(super) fn outline(&mut self, corners: &[Point], colour: Rgb, weight: i32) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.line(from, to, colour, weight);
        }
    }

    /// Writes a label in the middle of whatever part of `area` is in view.
    pub(super) fn label_within(&mut self, text: &str, area: Rect, colour: Rgb) {
        let visible_area = area.within(self.visible_area());
        if !visible_area.is_empty() {
            self.label(text, visible_area.centre(), colour);
        }
    }

    /// Writes a label above a pixel, or as little lower as keeps it clear of other labels.
    pub(super) fn label(&mut self, text: &str, pixel: Point, colour: Rgb) {
        let (width, height) = RgbCanvas::measure(text, self.scale);
        let size = Point::new(width as i32 + 2, height as i32);
        let corners = Rect { end: self.tube.end - size, ..self.tube };
        let wanted = corners.nearest(self.middle_of(pixel) - Point::new(size.x / 2, size.y + 1));
        let mut tries = (0..4).map(|row| Rect::sized(wanted + Point::new(0, row * size.y), size));
        let free = tries.find(|area| self.label_areas.iter().all(|it| it.within(*area).is_empty()));
        let area = free.unwrap_or(Rect::sized(wanted, size));
        self.shade(area, Rgb::BLACK, 75);
        self.canvas.write(
            text,
            (area.start.x as usize + 1, area.start.y as usize),
            self.scale,
            colour,
        );
        self.label_areas.push(area);
    }
}
