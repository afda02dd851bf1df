//! Objects that are only an area of the background. The frame without one has that area painted
//! out.

use rheum_video::{Frame, Marking};

use super::{FramePair, Medium, SampleBuilder, Target};
use crate::check::subject::{Sort, thing_in_words};
use rheum_engine::game::program::Thing;
use rheum_engine::game::{Name, Point, Rect};

/// An area that stands out less than this in the art itself is not checked: it is an exit, say,
/// with nothing to see.
const MIN_DIFFERENCE_IN_ART: f32 = 0.09;

impl SampleBuilder<'_> {
    pub(super) fn painted(&self) -> impl Iterator<Item = FramePair> {
        self.game.program.things.iter().filter_map(|(name, thing)| self.painted_pair(name, thing))
    }

    fn painted_pair(&self, name: &Name, thing: &Thing) -> Option<FramePair> {
        if thing.room.as_ref() != Some(self.room)
            || thing.is_untouchable
            || !self.flow.stays_put(name)
        {
            return None;
        }
        let (with, area) = self.static_room().background_at(name)?;
        let without = painted_out(&with, area, self.game.interface(self.interface()).view);
        let target = Target {
            subject: Sort::Thing.property(name, "area"),
            in_words: thing_in_words(&self.game.program, name),
            medium: Medium::Room,
        };
        let pair = FramePair::new([with, without], [(target, area)]);
        let stands_out =
            pair.targets.iter().all(|it| it.1.difference_in_art >= MIN_DIFFERENCE_IN_ART);
        stands_out.then_some(pair)
    }
}

/// Paints `area` out. Each of its pixels takes the colour of the nearest outside it that is an even
/// number of pixels away, so that a chequered wall goes on as it was.
fn painted_out(frame: &Frame, area: Rect, view: Rect) -> Frame {
    let mut without = frame.clone();
    let even = |distance: i32| distance + distance % 2;
    for pixel @ Point { x, y } in area.points() {
        let around = [
            Point::new(x - even(x - area.start.x + 1), y),
            Point::new(x + even(area.end.x - x), y),
            Point::new(x, y - even(y - area.start.y + 1)),
            Point::new(x, y + even(area.end.y - y)),
        ];
        let in_view = around.into_iter().filter(|&it| view.contains(it));
        let source = in_view.min_by_key(|it| it.distance_squared(pixel)).unwrap_or(pixel);
        let index = frame.indices()[source.y as usize * frame.size().width + source.x as usize];
        without.plot(x, y, index, Marking::Art);
    }
    without
}
