//! Lines, dots and labels over a room, at the window's own resolution. Each is edged with or set on
//! black, so that it can be read on any art.

use rheum_video::Rgb;

use super::pen::{Pen, fill, tint};
use super::stage::Stage;
use rheum_engine::game::{Point, Rect};
use rheum_frontend::export::RgbCanvas;

/// Draws on a window's canvas, taking positions in pixels of the room.
pub(super) struct DebugDraw<'a> {
    canvas: &'a mut RgbCanvas,
    stage: Stage,
    offset: Point,
    scale: i32,
    /// The labels to be written over all else, of which the first gets the best place.
    labels: Vec<Label>,
    /// The dots so far, in pixels of the window, which labels keep off if they can.
    dots: Vec<Rect>,
}

struct Label {
    text: String,
    /// The pixel of the window that it is to stand above.
    foot: Point,
    colour: Rgb,
    pen: Pen,
}

impl<'a> DebugDraw<'a> {
    /// Adding `offset` to a pixel of the room gives a pixel of the screen.
    pub(super) fn new(canvas: &'a mut RgbCanvas, stage: Stage, offset: Point) -> Self {
        let scale = (canvas.size().1 as i32 / 500).max(1);
        Self { canvas, stage, offset, scale, labels: Vec::new(), dots: Vec::new() }
    }

    /// The part of the room that can be seen.
    pub(super) fn visible_area(&self) -> Rect {
        self.stage.visible().moved(Point::default() - self.offset)
    }

    fn middle_of(&self, pixel: Point) -> Point {
        self.stage.middle_of(pixel + self.offset)
    }

    pub(super) fn tint(&mut self, area: Rect, colour: Rgb, percent: u16) {
        let area = self.stage.rect_in_window(area.moved(self.offset));
        tint(self.canvas, area.within(self.stage.area), colour, percent);
    }

    fn square(&mut self, middle: Point, side: i32, colour: Rgb) {
        let area = Rect::sized(middle - Point::new(side / 2, side / 2), Point::new(side, side))
            .within(self.stage.area);
        if !area.is_empty() {
            fill(self.canvas, area, colour);
        }
    }

    pub(super) fn dot(&mut self, pixel: Point, colour: Rgb, radius: i32) {
        let (middle, side) = (self.middle_of(pixel), 2 * radius * self.scale + 1);
        self.square(middle, side + 2 * self.scale, Rgb::BLACK);
        self.square(middle, side, colour);
        self.dots
            .push(Rect::sized(middle - Point::new(side / 2, side / 2), Point::new(side, side)));
    }

    pub(super) fn dots(&mut self, pixels: &[Point], colour: Rgb, radius: i32) {
        for &pixel in pixels {
            self.dot(pixel, colour, radius);
        }
    }

    /// Draws every `spacing`th pixel of the window along lines through some pixels of the room.
    fn stroke(&mut self, points: &[Point], colour: Rgb, weight: i32, spacing: usize) {
        for (colour, side) in [(Rgb::BLACK, weight + 2), (colour, weight)] {
            for pair in points.windows(2) {
                let (from, to) = (self.middle_of(pair[0]), self.middle_of(pair[1]));
                let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
                for step in (0..=steps).step_by(spacing) {
                    self.square(
                        from.towards(to, step.into(), steps.into()),
                        side * self.scale,
                        colour,
                    );
                }
            }
        }
    }

    pub(super) fn line(&mut self, points: &[Point], colour: Rgb, weight: i32) {
        self.stroke(points, colour, weight, 1);
    }

    pub(super) fn dotted(&mut self, points: &[Point], colour: Rgb) {
        self.stroke(points, colour, 2, 7 * self.scale as usize);
    }

    pub(super) fn outline(&mut self, corners: &[Point], colour: Rgb, weight: i32) {
        self.line(&[corners, corners.get(..1).unwrap_or_default()].concat(), colour, weight);
    }

    fn label_for(&self, text: &str, area: Rect, colour: Rgb, pen: Pen) -> Option<Label> {
        let visible = Some(area.within(self.visible_area())).filter(|it| !it.is_empty())?;
        Some(Label { text: text.into(), foot: self.middle_of(visible.centre()), colour, pen })
    }

    /// Labels the middle of whatever part of `area` is in view.
    pub(super) fn label(&mut self, text: &str, area: Rect, colour: Rgb) {
        self.labels.extend(self.label_for(text, area, colour, Pen { scale: self.scale }));
    }

    /// Likewise, but large, and with the first choice of place.
    pub(super) fn large_label(&mut self, text: &str, area: Rect, colour: Rgb) {
        self.labels
            .splice(..0, self.label_for(text, area, colour, Pen::for_window(self.canvas.size())));
    }

    /// Writes the labels, each as near to its place as keeps it clear of the others. One that finds no
    /// room is left out, since it would spoil two.
    pub(super) fn finish(self) {
        let mut taken: Vec<Rect> = Vec::new();
        for Label { text, foot, colour, pen } in self.labels {
            let size = Point::new(pen.width_of(&text) + 3 * pen.scale, pen.line_height());
            let corners = Rect { end: self.stage.area.end - size, ..self.stage.area };
            let wanted = foot - Point::new(size.x / 2, size.y + 4 * self.scale);
            let tries = [0, 1, -1, 2, -2, 3].map(|row| {
                Rect::sized(corners.nearest(wanted + Point::new(0, row * (size.y + 1))), size)
            });
            let meets =
                |area: &Rect, others: &[Rect]| others.iter().any(|it| !it.within(*area).is_empty());
            let free = tries.into_iter().filter(|it| !meets(it, &taken));
            if let Some(area) = free.min_by_key(|it| meets(it, &self.dots)) {
                fill(self.canvas, area, Rgb::BLACK);
                pen.write(
                    self.canvas,
                    &text,
                    area.start + Point::new(2 * pen.scale, 0),
                    size.x,
                    colour,
                );
                taken.push(area);
            }
        }
    }
}
