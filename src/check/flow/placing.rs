//! Where each thing may be set down: by its declaration, by `put` and by `come-out`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Datum, Flow};
use rheum_engine::game::{Game, Name, Point};
use rheum_engine::world::commands::Effect;
use rheum_engine::world::tools::StaticRoom;

/// One place where a thing may be set down.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::check) struct Placing {
    pub room: Name,
    pub spot: Spot,
    /// False if the code might mean another thing or another room.
    pub is_certain: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::check) enum Spot {
    Declared,
    At(Point),
    /// Where another thing is used from.
    By(Name),
    Unknown,
}

impl Flow<'_> {
    pub(super) fn find_placings(&self) -> BTreeMap<Name, BTreeSet<Placing>> {
        let mut found: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        let mut add = |thing: &Name, room: &Name, spot: &Spot, is_certain| {
            let placing = Placing { room: room.clone(), spot: spot.clone(), is_certain };
            found.entry(thing.clone()).or_default().insert(placing);
        };
        for (name, thing) in self.program.things.iter().filter(|it| it.1.carried_by.is_none()) {
            thing.room.iter().for_each(|room| add(name, room, &Spot::Declared, true));
        }
        for put in self.uses_with(Effect::Put) {
            for place in put.argument(1).data() {
                let spot = match place {
                    &Datum::Point(point) => Spot::At(point),
                    Datum::Name(other) | Datum::Met(other) => Spot::By(other.clone()),
                    Datum::AnyPoint => Spot::Unknown,
                    _ => continue,
                };
                let rooms = self.facts.destinations(put, place);
                let is_certain = rooms.len() == 1 && put.argument(0).is_certain();
                for thing in put.argument(0).names() {
                    for room in &rooms {
                        add(thing, room, &spot, is_certain);
                    }
                }
            }
        }
        let followers = self.uses_with(Effect::Follow).flat_map(|it| it.argument(0).names());
        let travellers: BTreeSet<_> = self.players().iter().chain(followers).collect();
        for door in self.uses_with(Effect::ComeOut).flat_map(|it| it.argument(0).names()) {
            for room in &self.facts.rooms_of([door]) {
                for &actor in &travellers {
                    add(actor, room, &Spot::By(door.clone()), self.players().contains(actor));
                }
            }
        }
        found
    }

    /// A thing's placings in the rooms that are ever entered.
    pub(in crate::check) fn placings_of(&self, thing: &Name) -> impl Iterator<Item = &Placing> {
        self.placings
            .get(thing)
            .into_iter()
            .flatten()
            .filter(|it| self.entered().contains(&it.room))
    }

    /// Whether a thing only ever stands where it is declared.
    pub(in crate::check) fn stays_put(&self, thing: &Name) -> bool {
        !self.wanders(thing) && self.placings_of(thing).all(|it| it.spot == Spot::Declared)
    }

    /// Whether a thing may walk about.
    pub(in crate::check) fn wanders(&self, thing: &Name) -> bool {
        let mut walks = self
            .uses_of(thing)
            .filter(|it| matches!(it.command.effect(), Effect::Walk | Effect::Follow));
        self.players().contains(thing) || walks.any(|it| it.argument(0).has(thing))
    }

    /// Where a placing stands its thing, if that can be known.
    pub(in crate::check) fn point_of(
        &self,
        game: &Arc<Game>,
        thing: &Name,
        placing: &Placing,
    ) -> Option<Point> {
        let room = || StaticRoom::new(game, &placing.room, None);
        match &placing.spot {
            Spot::Declared => Some(room().position_of(thing)),
            &Spot::At(point) => Some(point),
            Spot::By(other) if self.stays_put(other) => Some(room().stand_points_of(other)[0]),
            Spot::By(_) | Spot::Unknown => None,
        }
    }
}
