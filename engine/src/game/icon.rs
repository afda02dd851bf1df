//! The picture that stands for a game on the desktop.

use rheum_video::{Picture, Rgb};

use super::{Game, Point};

impl Game {
    /// The game's icon, if it declares one, centred in a square of `side` pixels. A smaller picture is
    /// enlarged by a whole number, so that its pixels stay even.
    pub fn icon(&self, side: u16) -> Option<Picture> {
        let (bitmap, side) = (self.media.picture(self.program.icon?), i32::from(side));
        let longest = bitmap.size.x.max(bitmap.size.y).max(1);
        let drawn = if longest < side { side / longest * longest } else { side };
        let source = |at: i32, length: i32| {
            let from_middle = 2 * at + 1 - side;
            (from_middle * longest + length * drawn).div_euclid(2 * drawn)
        };
        let pixel = |at: i32| {
            let at = Point::new(source(at % side, bitmap.size.x), source(at / side, bitmap.size.y));
            bitmap.at(at).and_then(|index| bitmap.colours.get(usize::from(index)))
        };
        let colour = |at| pixel(at).map_or((Rgb::BLACK, 0), |&colour| (colour, u8::MAX));
        let (colours, alpha) = (0..side * side).map(colour).unzip();
        Picture::true_colour(side as usize, side as usize, colours).ok()?.with_alpha(alpha).ok()
    }
}
