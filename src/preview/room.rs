//! A room as the game begins, with its colours cycling and its costumes standing about.

use rheum_video::ColourCycle;

use rheum_engine::game::{Animation, Game, Name, Point, Rect, STAND};
use rheum_engine::world::{PreviewWorld, ScriptMessage, World};

pub(crate) struct RoomPreview {
    rehearsal: PreviewWorld,
}

impl RoomPreview {
    /// `None` if the game has no such room.
    pub(super) fn new(game: &Game, name: &Name) -> Option<Self> {
        let mut rehearsal =
            PreviewWorld::of_room(game, Some(game.program.rooms.get_key_value(name)?.0));
        rehearsal.tick();
        Some(Self { rehearsal })
    }

    pub(super) fn world(&self) -> &World {
        self.rehearsal.world()
    }

    pub(super) fn view(&self) -> Rect {
        self.rehearsal.view()
    }

    /// A room with no background is as large as the view.
    pub(crate) fn size(&self) -> Point {
        Some(self.world().scenery().size).filter(|size| size.x > 0).unwrap_or(self.view().size())
    }

    /// How far the view can move.
    pub(super) fn slack(&self) -> Point {
        let Point { x, y } = self.size() - self.view().size();
        Point::new(x.max(0), y.max(0))
    }

    /// The pixel of the room at the top left of the view.
    pub(crate) fn corner(&self) -> Point {
        self.world().story().camera.corner
    }

    /// Goes as near to `corner` as the room's edges allow.
    pub(crate) fn look_from(&mut self, corner: Point) {
        let along = |wanted: i32, now, slack| if slack > 0 { wanted.clamp(0, slack) } else { now };
        let (now, slack) = (self.corner(), self.slack());
        self.look_past_edges(Point::new(
            along(corner.x, now.x, slack.x),
            along(corner.y, now.y, slack.y),
        ));
    }

    pub(super) fn look_past_edges(&mut self, corner: Point) {
        self.rehearsal.look_from(corner);
    }

    pub(super) fn tick(&mut self) -> Vec<ScriptMessage> {
        self.rehearsal.tick().notes
    }

    /// How long each cycle and each costume takes to come round.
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
