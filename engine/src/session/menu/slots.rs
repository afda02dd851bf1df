//! How the menu shows a save: its row, and its picture and date.

use std::sync::Arc;

use rheum_video::{Picture, Rgb};

use super::word;
use crate::game::layout::MenuWord;
use crate::game::{Bitmap, Point, Rect, TICKS_PER_SECOND};
use crate::session::saves::{Slot, SlotId};
use crate::translation::Role;
use crate::world::World;

/// The width of a save's picture, on the usual screen.
pub(super) const PICTURE_WIDTH: i32 = 106;

/// The room and the time played.
pub(super) fn summary(slot: &Slot, world: &World) -> String {
    let header = match slot {
        Slot::Empty => return word(world, MenuWord::Empty),
        Slot::Unreadable => return word(world, MenuWord::Unreadable),
        Slot::Used { header, .. } => header,
    };
    let label = world.game().program.label_of_room(&header.room.clone().unwrap_or_default());
    let seconds = header.ticks_played / TICKS_PER_SECOND as u64;
    let (room, minutes) = (world.translate(&label, &Role::Menu), seconds / 60);
    match minutes / 60 {
        0 => format!("{room}, {minutes}:{:02}", seconds % 60),
        hours => format!("{room}, {hours}:{:02}:{:02}", minutes % 60, seconds % 60),
    }
}

pub(super) fn row(id: SlotId, slot: &Slot, world: &World) -> String {
    let (automatic, summary) = (word(world, MenuWord::Automatic), summary(slot, world));
    match id {
        SlotId::Automatic => format!("{automatic}: {summary}"),
        SlotId::EarlierAutomatic(number) => format!("{automatic} {number}: {summary}"),
        SlotId::Numbered(number) => format!("{number}. {summary}"),
    }
}

/// The room as a saved world shows it, at a third of the size. It is drawn from the save itself, so
/// a save of any version has one.
pub(in crate::session) fn picture_of(saved: &World) -> Option<Arc<Bitmap>> {
    const STEP: i32 = 3;
    let (frame, view) = (saved.frame(), saved.view().0);
    let (width, colours) = (frame.size().width, &frame.palette().base);
    let colour_at =
        |at: Point| colours[usize::from(frame.indices()[at.y as usize * width + at.x as usize])];
    let mean = |pixel: Point| {
        let block = Rect::sized(view.start + pixel * STEP, Point::new(STEP, STEP));
        let level = |channel: usize| {
            block.points().map(|it| i32::from(colour_at(it).0[channel])).sum::<i32>()
        };
        Rgb([0, 1, 2].map(|channel| (level(channel) / (STEP * STEP)) as u8))
    };
    let size = Point::new(view.size().x / STEP, view.size().y / STEP);
    let pixels = Rect::sized(Point::default(), size).points().map(mean).collect();
    let picture = Picture::true_colour(size.x as usize, size.y as usize, pixels).ok()?;
    Some(Bitmap::from_picture(&picture, None).into())
}
