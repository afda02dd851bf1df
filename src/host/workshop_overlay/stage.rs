//! The part of the window that shows the game, above any dock.

use anyhow::Result;
use rheum_video::{Picture, Rgb, TubeSize};

use rheum_engine::game::{Point, Rect};
use rheum_frontend::export::RgbCanvas;

/// A tube on which each pixel of the usual screen is a whole block, so that it stays sharp when it is
/// magnified.
const SHARP_TUBE: (usize, usize) = (1600, 1200);

/// Where the game's screen lies in the window.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    /// In pixels of the window.
    pub(super) area: Rect,
    tube: TubeSize,
    /// How many times the tube is enlarged.
    magnification: i32,
    /// The pixel of the window at the screen's top left, which may be far outside.
    origin: Point,
    screen_size: Point,
    /// The part of the screen that is shown.
    shown: Rect,
}

impl Stage {
    /// Fits a part of the screen into `area`, and then zooms about its middle.
    pub(super) fn new(area: Rect, screen_size: Point, shown: Rect, zoom_percent: i32) -> Self {
        let whole_height =
            i64::from(area.size().y) * i64::from(screen_size.y) / i64::from(shown.size().y.max(1));
        let tube = TubeSize::within(area.size().x.max(0) as usize, whole_height.max(0) as usize);
        let tube =
            TubeSize::within(tube.width() * zoom_percent.min(100) as usize / 100, tube.height());
        let magnification = (zoom_percent / 100).max(1);
        let mut stage =
            Self { area, tube, magnification, origin: Point::default(), screen_size, shown };
        let placed = stage.rect_in_window(shown);
        let spare = area.size() - placed.size();
        stage.origin = area.start + Point::new(spare.x / 2, spare.y / 2) - placed.start;
        stage
    }

    /// The size of the whole screen in pixels of the window.
    fn size(&self) -> Point {
        Point::new(self.tube.width() as i32, self.tube.height() as i32) * self.magnification
    }

    /// Converts a position in half pixels of the screen to a pixel of the window.
    fn to_window(self, halves: Point) -> Point {
        let along = |halves: i32, size: i32, screen: i32| {
            (i64::from(halves) * i64::from(size)).div_euclid(2 * i64::from(screen)) as i32
        };
        let size = self.size();
        self.origin
            + Point::new(
                along(halves.x, size.x, self.screen_size.x),
                along(halves.y, size.y, self.screen_size.y),
            )
    }

    pub(super) fn middle_of(&self, pixel: Point) -> Point {
        self.to_window(pixel * 2 + Point::new(1, 1))
    }

    pub(super) fn rect_in_window(&self, Rect { start, end }: Rect) -> Rect {
        Rect { start: self.to_window(start * 2), end: self.to_window(end * 2) }
    }

    /// The pixel of the screen under a pixel of the window.
    pub(super) fn pixel_at(&self, point: Point) -> Point {
        let along = |at: i32, size: i32, screen: i32| {
            (i64::from(2 * at + 1) * i64::from(screen)).div_euclid(2 * i64::from(size)) as i32
        };
        let (at, size) = (point - self.origin, self.size());
        Point::new(along(at.x, size.x, self.screen_size.x), along(at.y, size.y, self.screen_size.y))
    }

    /// How many pixels of the screen, across, make up so many of the window. It is at least one.
    pub(super) fn pixels_in(&self, length: i32) -> i32 {
        (length * self.screen_size.x / self.size().x).max(1)
    }

    /// What the stage spans, in pixels of the screen and beyond its edges.
    pub(super) fn visible(&self) -> Rect {
        let (first, last) = self.area.corners();
        Rect::spanning(self.pixel_at(first), self.pixel_at(last))
    }

    /// A canvas for the whole window, with the game on it. `beyond` gives the colour of a pixel
    /// outside the part of the screen that is shown.
    pub(super) fn canvas(
        &self,
        (width, height): (usize, usize),
        tube: &dyn Fn(TubeSize) -> Result<Picture>,
        beyond: impl Fn(Point) -> Rgb,
    ) -> Result<RgbCanvas> {
        let size = if self.magnification > 1 {
            TubeSize::within(SHARP_TUBE.0, SHARP_TUBE.1)
        } else {
            self.tube
        };
        let (tube, whole, mut pixels) =
            (tube(size)?, self.size(), vec![Rgb::BLACK; width * height]);
        let window = Rect::sized(Point::default(), Point::new(width as i32, height as i32));
        let shown = self.rect_in_window(self.shown);
        for point in self.area.within(window).points() {
            let Point { x, y } = point - self.origin;
            let along = |at: i32, whole: i32, length: usize| {
                (at.max(0) as usize * length / whole as usize).min(length - 1)
            };
            pixels[point.y as usize * width + point.x as usize] = if shown.contains(point) {
                tube.rgb_at(along(x, whole.x, tube.width()), along(y, whole.y, tube.height()))
            } else {
                beyond(self.pixel_at(point))
            };
        }
        Ok(RgbCanvas::of(&Picture::true_colour(width, height, pixels)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_of_a_pixel_is_on_that_pixel_at_any_zoom() {
        let (area, view) = (
            Rect::sized(Point::new(0, 0), Point::new(950, 470)),
            Rect::sized(Point::new(0, 8), Point::new(320, 144)),
        );
        for zoom in [50, 100, 200, 800] {
            let stage = Stage::new(area, Point::new(320, 200), view, zoom);
            assert!(view.points().step_by(7).all(|it| stage.pixel_at(stage.middle_of(it)) == it));
            assert_eq!(stage.visible().within(view) == view, zoom <= 100);
            assert!(stage.visible().centre().distance(view.centre()) <= 1);
        }
    }
}
