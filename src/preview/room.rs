//! A room as the game begins, with its colours cycling and its costumes standing about.

use rheum_video::ColourCycle;

use rheum_engine::game::{Animation, Game, Name, Point, Rect, STAND};
use rheum_engine::world::tools::PreviewWorld;
use rheum_engine::world::{ScriptMessage, World};

pub(crate) struct RoomPreview {
    preview_world: PreviewWorld,
}

impl RoomPreview {
    /// The preview after its first tick, or `None` if the game has no such room.
    pub(super) fn new(game: &Game, name: &Name) -> Option<Self> {
        let mut preview_world =
            PreviewWorld::of_room(game, Some(game.program.rooms.get_key_value(name)?.0));
        preview_world.tick();
        Some(Self { preview_world })
    }

    pub(super) fn world(&self) -> &World {
        self.preview_world.world()
    }

    pub(super) fn view(&self) -> Rect {
        self.preview_world.view()
    }

    /// The room's size in pixels. A room with no background is as large as the view.
    pub(crate) fn size(&self) -> Point {
        Some(self.world().scenery().size).filter(|size| size.x > 0).unwrap_or(self.view().size())
    }

    /// How far the view can scroll, across and down.
    pub(super) fn scroll_range(&self) -> Point {
        let Point { x, y } = self.size() - self.view().size();
        Point::new(x.max(0), y.max(0))
    }

    /// The pixel of the room at the top left of the view.
    pub(crate) fn corner(&self) -> Point {
        self.world().story().camera.corner
    }

    /// Scrolls as near to `corner` as the room's edges allow.
    pub(crate) fn look_from(&mut self, corner: Point) {
        let along = |wanted: i32, now, scroll_range| {
            if scroll_range > 0 { wanted.clamp(0, scroll_range) } else { now }
        };
        let (now, scroll_range) = (self.corner(), self.scroll_range());
        self.look_past_edges(Point::new(
            along(corner.x, now.x, scroll_range.x),
            along(corner.y, now.y, scroll_range.y),
        ));
    }

    pub(super) fn look_past_edges(&mut self, corner: Point) {
        self.preview_world.look_from(corner);
    }

    pub(super) fn tick(&mut self) -> Vec<ScriptMessage> {
        self.preview_world.tick().messages
    }

    /// How long each colour cycle and each standing costume takes to come round.
    pub(super) fn periods_ticks(&self) -> Vec<u64> {
        let (game, room) = (self.world().game(), &self.world().story().room);
        let standing =
            game.program.things.values().filter(|it| it.room == *room).filter_map(|it| {
                let costume = game.media.costumes.get(it.costume.as_ref()?)?;
                Some(costume.animation(STAND, it.facing).0).filter(|it| it.step_ticks().len() > 1)
            });
        let cycles = self.world().palette().cycles.into_iter().map(ColourCycle::lap_ticks);
        cycles.chain(standing.map(Animation::ticks)).collect()
    }
}
