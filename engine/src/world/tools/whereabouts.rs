//! Where things and the view are, for a search that has to know what can be clicked.

use crate::game::{BoxSet, Name, Point, Rect, RoutineId};
use crate::world::sim::tween::Quantity;
use crate::world::{Sentence, World};

impl World {
    /// A thing's room, and the point at its feet.
    pub fn place_of(&self, name: &Name) -> Option<(&Name, Point)> {
        let (name, _) = self.game.program.things.get_key_value(name)?;
        let thing = self.thing(name);
        Some((thing.room()?, thing.position()))
    }

    /// The area of its room in which a thing takes clicks.
    pub fn click_area_of(&self, name: &Name) -> Option<Rect> {
        let thing = self.thing(name);
        thing.area().filter(|_| thing.room().is_some() && thing.is_touchable())
    }

    /// Whether an actor follows another.
    pub fn is_follower(&self, name: &Name) -> bool {
        self.thing(name).changes.leader.is_some()
    }

    /// The things that are walking or gliding.
    pub fn things_in_motion(&self) -> impl Iterator<Item = &Name> {
        let gliding = self.activity.tweens.iter().filter_map(|tween| match &tween.quantity {
            Quantity::Position(thing) | Quantity::Elevation(thing) => Some(thing),
            _ => None,
        });
        self.activity.walks.keys().chain(gliding)
    }

    /// The view on the screen, and what to add to a pixel of the room to get its place there.
    pub fn view(&self) -> (Rect, Point) {
        (self.interface().view, self.interface().view.start - self.story.camera.corner)
    }

    /// Whether the room on show is larger than the view.
    pub fn can_scroll(&self) -> bool {
        let (room, view) = (self.scenery().size, self.interface().view.size());
        room.x > view.x || room.y > view.y
    }

    /// The corner at which the camera comes to rest, if it could move and does not follow the player.
    pub fn held_view(&self) -> Option<Point> {
        let camera = &self.story.camera;
        let follows_player = self.followed().is_some() && camera.follows == self.story.player;
        let corner = camera.heading_for.map_or(camera.corner, |middle| self.corner_for(middle));
        (self.can_scroll() && !follows_player).then_some(corner)
    }

    /// Whether the floor that an actor could reach in an `earlier` world has come apart since, so that
    /// it matters just where on it they stood.
    pub fn has_split_floor_of(&self, actor: &Name, earlier: &Self) -> bool {
        let before = earlier.thing(actor);
        let Some(floor) = before.floor().filter(|_| before.room() == self.thing(actor).room())
        else {
            return false;
        };
        let open = self.open_boxes(before.room());
        let reached = floor.region_of(before.position(), earlier.open_boxes(before.room()));
        let places = floor.middles(reached).chain(floor.extremes(reached));
        let parts: Vec<BoxSet> = places.map(|it| floor.region_of(it, open)).collect();
        parts.iter().any(|part| *part != parts[0])
    }

    /// The indices of a room's boxes that are closed.
    pub fn closed_boxes(&self, room: &Name) -> impl Iterator<Item = usize> + use<> {
        let count = self.game.program.rooms.get(room).map_or(0, |it| it.boxes.len());
        let open = self.open_boxes(Some(room));
        (0..count).filter(move |&index| !open.has(index))
    }

    /// The routine that would answer a sentence. `None` if it would go unanswered.
    pub fn answer_to(&self, sentence: &Sentence) -> Option<RoutineId> {
        self.find_answer(sentence).map(|(routine, _)| routine)
    }

    /// The text that the player is editing.
    pub fn typed_text(&self) -> Option<std::sync::Arc<str>> {
        self.typing().map(|(_, caption, _)| self.caption_text(caption))
    }
}
