//! The sizes that a game's screen can have.

use rheum_video::Size;

use super::{Point, Program, Rect};

/// The usual size, and then those of the later SCUMM games.
pub const SCREEN_SIZES: [Point; 3] = [Rect::SCREEN.end, Point::new(320, 240), Point::new(640, 480)];

impl Program {
    /// The whole of the game's screen.
    pub fn screen(&self) -> Rect {
        Rect { end: self.screen_size.unwrap_or(Rect::SCREEN.end), ..Rect::SCREEN }
    }

    /// The size of the game's frames.
    pub fn frame_size(&self) -> Size {
        let Point { x, y } = self.screen().end;
        Size::new(x as usize, y as usize)
    }

    /// How many of the screen's pixels are as wide as one of the usual screen's. The engine's own
    /// distances and speeds are multiplied by this.
    pub fn zoom(&self) -> i32 {
        self.screen().end.x / Rect::SCREEN.end.x
    }

    /// The pixel of the game's screen that lies where `point` does on the usual one.
    pub fn stretched(&self, point: Point) -> Point {
        let (size, usual) = (self.screen().end, Rect::SCREEN.end);
        Point::new(point.x * size.x / usual.x, (point.y * size.y + usual.y / 2) / usual.y)
    }
}
