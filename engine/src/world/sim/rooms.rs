//! Going from room to room, and the room's light.

use std::sync::Arc;

use rheum_video::{Fade, Palette};

use crate::game::layout::Interface;
use crate::game::program::Event;
use crate::game::{Facing, Name, Point, Scenery, Value};
use crate::world::World;
use crate::world::sim::story::{Changes, Location};
use crate::world::sim::things::ThingView;

/// Where a follower arrives, counted from whoever came in before.
const FOLLOWER_OFFSET: Point = Point::new(-18, 7);

/// A fade in progress, in levels of darkness so that the default is lit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::world) struct Fading {
    pub(in crate::world) from: u8,
    pub(in crate::world) to: u8,
    pub(in crate::world) since_tick: u64,
    pub(in crate::world) until_tick: u64,
}

impl Fading {
    fn darkness_at(self, tick: u64) -> u8 {
        let (part, whole) =
            (tick.saturating_sub(self.since_tick), self.until_tick.saturating_sub(self.since_tick));
        if part >= whole {
            return self.to;
        }
        (i64::from(self.from)
            + (i64::from(self.to) - i64::from(self.from)) * part as i64 / whole as i64)
            as u8
    }

    /// The fade with its starting level forgotten if it is over by `tick`, so that worlds can be
    /// compared.
    pub(in crate::world) fn as_at(self, tick: u64) -> Self {
        if tick < self.until_tick { self } else { Self { from: self.to, ..self } }
    }

    /// Goes straight to the end. Whoever waits for it still waits as long.
    pub(in crate::world) fn finish(&mut self) {
        self.from = self.to;
    }
}

impl World {
    /// The background, palette, masks and floor of the room on show.
    pub fn scenery(&self) -> &Arc<Scenery> {
        self.game.scenery(self.story.room.as_ref())
    }

    /// The room's own interface, or else the one that the story has chosen.
    pub(in crate::world) fn interface(&self) -> &Interface {
        let room = self.story.room.as_ref().and_then(|room| self.game.program.rooms.get(room));
        self.game.interface(
            room.and_then(|room| room.interface.as_ref()).or(self.story.interface.as_ref()),
        )
    }

    pub(in crate::world) fn show_room(&mut self, room: Name) {
        let left = self.story.room.clone();
        if left.as_ref() == Some(&room) {
            return self.reset_camera();
        }
        self.end_room_tasks();
        if left.is_some() {
            self.announce(Event::Exit, &[Value::Name(room.clone())]);
        }
        self.story.room = Some(room);
        self.activity.speeches.clear();
        self.cancel_pending_action();
        self.close_pop_ups();
        self.reset_camera();
        self.announce(Event::Enter, &[left.as_ref().into()]);
    }

    /// Shows the player's room, or else the first, if an edit has removed the room that was on
    /// show.
    pub(in crate::world) fn show_some_room(&mut self) {
        let room =
            self.player().and_then(ThingView::room).or(self.game.program.first_room.as_ref());
        if let Some(room) = room.filter(|_| self.story.room.is_none()).cloned() {
            self.show_room(room);
        }
    }

    /// Takes an actor, and any who follow them, to the floor nearest a point of a room.
    pub(in crate::world) fn travel(
        &mut self,
        actor: &Name,
        room: &Name,
        mut point: Point,
        facing: Option<Facing>,
    ) {
        let left = self.thing(actor).room();
        let follows = |it: &Changes| it.leader.as_ref().is_some_and(|(leader, _)| leader == actor);
        let followers =
            self.things_changed(follows).filter(|it| it.room() == left).map(|it| it.name);
        for name in [actor].into_iter().chain(followers).cloned().collect::<Vec<_>>() {
            let on_floor =
                self.game.scenery(Some(room)).floor.nearest(point, self.open_boxes(Some(room)));
            point = on_floor.map_or(point, |(nearest, _)| nearest);
            self.relocate(&name, Location::Room(room.clone()), Some(point));
            let changes = self.story.change(&name);
            changes.facing = facing.or(changes.facing);
            point = point + FOLLOWER_OFFSET * self.game.program.zoom();
        }
    }

    pub(in crate::world) fn start_fade(&mut self, to: Fade, ticks: i32) {
        let from = self.activity.fading.darkness_at(self.activity.tick);
        let to = Fade::STEPS - to.level();
        self.activity.fading = Fading {
            from,
            to,
            since_tick: self.activity.tick,
            until_tick: self.activity.after(ticks),
        };
    }

    fn fade(&self) -> Fade {
        Fade::at_level(
            Fade::STEPS.saturating_sub(self.activity.fading.darkness_at(self.activity.tick)),
        )
    }

    /// Whether there are words to be read in the dark. They are then lit, and nothing else is drawn.
    pub(in crate::world) fn has_words_in_dark(&self) -> bool {
        self.fade() == Fade::DARK
            && (!self.activity.speeches.is_empty() || self.choosing().is_some())
    }

    /// The colours of the room's entries at this tick, before any lighting.
    pub fn palette(&self) -> Palette {
        let room_palette = &self.shown_scenery().palette;
        let switches = self.story.room.as_ref().and_then(|room| self.story.cycles.get(room));
        let is_on = |name: &Option<Name>| {
            name.as_ref().zip(switches).and_then(|(name, it)| it.get(name)) != Some(&false)
        };
        let cycles = room_palette.palette.cycles.iter().zip(&room_palette.cycle_names);
        Palette {
            base: room_palette.palette.base,
            cycles: cycles.filter(|(_, name)| is_on(name)).map(|(&cycle, _)| cycle).collect(),
            cycle_ticks: self.activity.tick,
            fade: if self.has_words_in_dark() { Fade::LIT } else { self.fade() },
        }
    }
}
