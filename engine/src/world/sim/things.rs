//! Actors and objects as they now are: their declarations, with the story's changes laid over.

use std::sync::{Arc, LazyLock};

use crate::game::program::{Looks, Thing};
use crate::game::{Bitmap, Costume, Facing, Key, Name, PictureId, Point, Rect, Value};
use crate::world::World;
use crate::world::sim::story::{Changes, Location};
use crate::world::sim::tween::Quantity;

static UNCHANGED: LazyLock<Changes> = LazyLock::new(Changes::default);
static UNDECLARED: LazyLock<Thing> = LazyLock::new(Thing::default);

/// How far apart two actors stand to talk, at full size.
const TALKING_DISTANCE: i32 = 30;

#[derive(Clone, Copy)]
pub(in crate::world) struct ThingView<'a> {
    pub(in crate::world) world: &'a World,
    pub(in crate::world) name: &'a Name,
    pub(in crate::world) declared: &'a Thing,
    pub(in crate::world) changes: &'a Changes,
}

impl World {
    pub(in crate::world) fn thing<'a>(&'a self, name: &'a Name) -> ThingView<'a> {
        let declared = self.game.program.things.get(name).unwrap_or(&UNDECLARED);
        let changes = self.story.things.get(name).unwrap_or(&UNCHANGED);
        ThingView { world: self, name, declared, changes }
    }

    /// The declared things that play has changed in a certain way, in the order of their names.
    pub(in crate::world) fn things_changed(
        &self,
        is_wanted: impl Fn(&Changes) -> bool,
    ) -> impl Iterator<Item = ThingView<'_>> {
        let changed = self.story.things.iter().filter(move |(_, changes)| is_wanted(changes));
        changed.filter_map(|(name, changes)| {
            Some(ThingView {
                world: self,
                name,
                declared: self.game.program.things.get(name)?,
                changes,
            })
        })
    }

    /// What is in a room, or what an actor carries, in the order of their names.
    fn things_with<'a>(&'a self, holder: &Name) -> Vec<ThingView<'a>> {
        let declared = self.game.index.contents(holder).iter().map(|name| self.thing(name));
        let mut things: Vec<_> = declared.filter(|it| it.changes.location.is_none()).collect();
        things.extend(self.things_changed(|it| {
            matches!(&it.location, Some(Location::Room(at) | Location::Carried { by: at, .. }) if at == holder)
        }));
        things.sort_by_key(|thing| thing.name);
        things
    }

    /// What is in the room on show, in the order of their names.
    pub(in crate::world) fn things_in_room(&self) -> impl Iterator<Item = ThingView<'_>> {
        let things = self.story.room.iter().flat_map(|room| self.things_with(room));
        things.filter(|thing| thing.is_on_show())
    }

    pub(in crate::world) fn player(&self) -> Option<ThingView<'_>> {
        self.story.player.as_ref().map(|player| self.thing(player))
    }

    /// What is in the room on show, from the back to the front.
    pub(in crate::world) fn things_on_show(&self) -> Vec<ThingView<'_>> {
        let mut things: Vec<_> = self.things_in_room().collect();
        things.sort_by_cached_key(|thing| (thing.baseline(), thing.declared.order));
        things
    }

    pub(in crate::world) fn inventory_of(&self, actor: &Name) -> Vec<ThingView<'_>> {
        let mut things = self.things_with(actor);
        things.retain(|thing| thing.carrier() == Some(actor));
        things.sort_by_key(|thing| match thing.changes.location {
            Some(Location::Carried { turn, .. }) => (turn, 0),
            _ => (0, thing.declared.order),
        });
        things
    }

    /// Puts a thing somewhere else at once.
    pub(in crate::world) fn relocate(
        &mut self,
        thing: &Name,
        location: Location,
        position: Option<Point>,
    ) {
        self.activity.walks.remove(thing);
        self.end_tween(&Quantity::Position(thing.clone()));
        let changes = self.story.change(thing);
        changes.location = Some(location);
        changes.position = position.or(changes.position);
    }

    pub(in crate::world) fn hand_over(&mut self, thing: &Name, to: &Name) {
        if self.thing(thing).carrier() != Some(to) {
            self.story.pick_ups = self.story.pick_ups.saturating_add(1);
            self.relocate(
                thing,
                Location::Carried { by: to.clone(), turn: self.story.pick_ups },
                None,
            );
        }
    }

    /// A value as the player reads it.
    pub(in crate::world) fn in_words(&self, value: &Value) -> String {
        match value {
            Value::Text(text) => text.to_string(),
            Value::Name(name) => self.thing(name).label().to_string(),
            Value::List(items) => {
                items.iter().map(|item| self.in_words(item)).collect::<Vec<_>>().join(", ")
            }
            Value::Map(entries) => {
                let entry = |(key, value): (&Key, _)| {
                    format!("{}: {}", self.in_words(&key.into()), self.in_words(value))
                };
                entries.iter().map(entry).collect::<Vec<_>>().join(", ")
            }
            other => other.to_string(),
        }
    }
}

impl<'a> ThingView<'a> {
    pub(in crate::world) fn room(self) -> Option<&'a Name> {
        match &self.changes.location {
            Some(Location::Room(room)) => Some(room),
            Some(_) => None,
            None => self.declared.room.as_ref().filter(|_| self.declared.carried_by.is_none()),
        }
    }

    pub(in crate::world) fn carrier(self) -> Option<&'a Name> {
        match &self.changes.location {
            Some(Location::Carried { by, .. }) => Some(by),
            Some(_) => None,
            None => self.declared.carried_by.as_ref(),
        }
    }

    pub(in crate::world) fn is_on_show(self) -> bool {
        self.room().is_some() && self.room() == self.world.story.room.as_ref()
    }

    pub(in crate::world) fn is_touchable(self) -> bool {
        self.changes.is_touchable.unwrap_or(!self.declared.is_untouchable)
    }

    pub(in crate::world) fn label(self) -> Arc<str> {
        let declared = || self.world.game.program.label_of(self.name).into();
        self.changes.label.clone().unwrap_or_else(declared)
    }

    pub(in crate::world) fn state(self) -> Option<&'a Name> {
        self.changes.state.as_ref().or(self.declared.states.first())
    }

    pub(in crate::world) fn facing(self) -> Facing {
        self.changes.facing.unwrap_or(self.declared.facing)
    }

    /// The way that the thing looks along `step`: one of eight if its costume has them, or of four.
    pub(in crate::world) fn facing_along(self, step: Point) -> Option<Facing> {
        let has_eight = self.costume().is_some_and(Costume::has_diagonals);
        if has_eight { Facing::along_any(step) } else { Facing::along(step) }
    }

    pub(in crate::world) fn costume_name(self) -> Option<&'a Name> {
        self.changes.costume.as_ref().or(self.declared.costume.as_ref())
    }

    pub(in crate::world) fn costume(self) -> Option<&'a Costume> {
        self.world.game.media.costumes.get(self.costume_name()?)
    }

    fn look(self, pick: fn(&Looks) -> Option<PictureId>) -> Option<PictureId> {
        let in_state = self.state().and_then(|state| self.declared.looks_by_state.get(state));
        in_state.and_then(pick).or(pick(&self.declared.looks))
    }

    pub(in crate::world) fn picture_id(self) -> Option<PictureId> {
        self.look(|looks| looks.picture)
    }

    pub(in crate::world) fn picture(self) -> Option<&'a Arc<Bitmap>> {
        self.picture_id().map(|id| self.world.game.media.picture(id))
    }

    /// The icon, as it is to be drawn.
    pub(in crate::world) fn icon(self) -> Option<&'a Arc<Bitmap>> {
        self.look(|looks| looks.icon).map(|id| self.world.shown_media().picture(id))
    }

    pub(in crate::world) fn elevation(self) -> i32 {
        self.changes.elevation.unwrap_or(0).clamp(-Point::LIMIT, Point::LIMIT)
    }

    /// What to take from a point of the thing to get where that is drawn.
    pub(in crate::world) fn lift(self) -> Point {
        Point::new(0, self.elevation())
    }

    /// The top left of the thing's picture, before it is moved.
    fn home_corner(self) -> Point {
        let in_state =
            self.state().and_then(|state| self.declared.looks_by_state.get(state)?.corner);
        in_state
            .or(self.declared.at)
            .or(self.declared.area.map(|area| area.start))
            .unwrap_or_default()
    }

    fn home_position(self) -> Point {
        match (self.declared.at, self.declared.area) {
            (Some(feet), _) if self.declared.is_actor || self.declared.costume.is_some() => feet,
            (_, Some(area)) => area.foot(),
            _ => Rect::sized(
                self.home_corner(),
                self.picture().map_or(Point::new(1, 1), |it| it.size),
            )
            .foot(),
        }
    }

    /// Where the thing stands: its feet, or the middle of its lowest line.
    pub(in crate::world) fn position(self) -> Point {
        self.changes.position.unwrap_or_else(|| self.home_position())
    }

    fn displacement(self) -> Point {
        self.position() - self.home_position()
    }

    pub(in crate::world) fn picture_area(self) -> Option<Rect> {
        Some(Rect::sized(
            self.home_corner() + self.displacement() - self.lift(),
            self.picture()?.size,
        ))
    }

    /// Where the thing can be clicked, in the room.
    pub(in crate::world) fn area(self) -> Option<Rect> {
        let declared = self.declared.area.map(|area| area.moved(self.displacement() - self.lift()));
        declared.or_else(|| self.figure_area()).or_else(|| self.picture_area())
    }

    /// The line by which the thing is ordered in depth; `None` if it lies flat on the background.
    pub(in crate::world) fn baseline(self) -> Option<i32> {
        let declared =
            self.declared.baseline.map(|line| line.saturating_add(self.displacement().y));
        declared.or_else(|| self.costume().map(|_| self.position().y))
    }

    /// Where someone who comes from `from` stands to use the thing, and which way they face.
    pub(in crate::world) fn stand_point(self, from: Point) -> (Point, Option<Facing>) {
        let (position, facing) = (self.position(), self.declared.stand_facing);
        match self.declared.stand_at {
            Some(point) => (point + self.displacement(), facing),
            None if self.declared.is_actor => {
                let side = if from.x <= position.x { -1 } else { 1 };
                (
                    position
                        + Point::new(
                            side * TALKING_DISTANCE
                                * self.world.game.program.zoom()
                                * self.scale_percent().min(200)
                                / 100,
                            0,
                        ),
                    facing,
                )
            }
            None => (position, facing),
        }
    }

    /// The point that an actor turns to in order to face the thing.
    pub(in crate::world) fn focus(self) -> Point {
        self.area().filter(|_| !self.declared.is_actor).map_or(self.position(), Rect::centre)
    }
}
