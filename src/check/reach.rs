//! Things that the player cannot click, or cannot walk to.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::finding::{Fault, Finding};
use super::floor::Ground;
use super::flow::{Datum, Flow, Placing, Spot, Use};
use super::subject::{Sort, thing_in_words};
use rheum_engine::game::program::Thing;
use rheum_engine::game::{BoxSet, Game, Name, Point, Rect};
use rheum_engine::world::commands::{Attribute, Effect};
use rheum_engine::world::tools::{Appearance, StaticRoom};

enum Obstacle {
    NothingToClick,
    OutOfView,
    CoveredBy(Name),
    /// The player cannot walk to this point of the floor, from which the thing is used.
    NoWay(Point),
}

struct Reach<'a> {
    game: &'a Arc<Game>,
    flow: &'a Flow<'a>,
    /// The rooms in which the player keeps to boxes, and the boxes that they can get to.
    walked: BTreeMap<&'a Name, (Ground<'a>, BoxSet)>,
}

pub(super) fn check(game: &Arc<Game>, flow: &Flow) -> Vec<Finding> {
    let things = &game.program.things;
    let is_free = flow.players().iter().any(|it| things.get(it).is_some_and(|it| it.ignores_boxes));
    let walked = flow.entered().iter().filter(|_| !is_free).filter_map(|room| {
        let ground = Ground::of(game, flow, room);
        let trodden = ground.trodden_by(flow.players().iter())?;
        Some((room, (ground, trodden)))
    });
    let reach = Reach { game, flow, walked: walked.collect() };
    things.iter().filter_map(|(name, thing)| reach.finding(name, thing)).collect()
}

impl Reach<'_> {
    fn finding(&self, name: &Name, thing: &Thing) -> Option<Finding> {
        let is_touchable = !thing.is_untouchable
            || self.flow.writes(Attribute::Touchable, name).any(Use::switches_on);
        if !is_touchable || self.flow.wanders(name) || self.comes_to_hand(name, thing) {
            return None;
        }
        // One placing within reach is enough: the thing may be meant to be out of reach until then.
        let obstacles =
            self.flow.placings_of(name).map(|it| Some((it, self.obstacle(name, thing, it)?)));
        let (Placing { room, .. }, obstacle) = obstacles.collect::<Option<Vec<_>>>()?.pop()?;
        let (keyword, why, help) = match obstacle {
            Obstacle::NothingToClick => {
                ("at", "has nothing to click".into(), "give it an `area`, a picture or a costume")
            }
            Obstacle::OutOfView => (
                "area",
                format!("lies outside all that can be seen of `{room}`"),
                "move it into the room",
            ),
            Obstacle::CoveredBy(other) => (
                "area",
                format!("cannot be clicked, because `{other}` covers it"),
                "declare it after what covers it, or make that smaller",
            ),
            Obstacle::NoWay(point) => (
                "stand-at",
                format!("is used from {point} in `{room}`, where the player can never walk"),
                "join the boxes, give it another `stand-at`, or mark it `from-afar`",
            ),
        };
        let message = format!("{} {why}", thing_in_words(&self.game.program, name));
        Some(Finding::new(Fault::Unreachable, Sort::Thing.property(name, keyword), message, help))
    }

    /// Whether the player can come to carry a thing without going to it first.
    fn comes_to_hand(&self, name: &Name, thing: &Thing) -> bool {
        let unmet = Datum::Name(name.clone());
        let mut handings = self.flow.uses_of(name).filter(|it| it.command.effect() == Effect::Give);
        thing.carried_by.is_some()
            || handings.any(|it| it.argument(0).data().any(|it| *it == unmet))
    }

    fn obstacle(&self, name: &Name, thing: &Thing, placing: &Placing) -> Option<Obstacle> {
        let point = self.flow.point_of(self.game, name, placing)?;
        let at = (placing.spot != Spot::Declared).then_some(point);
        let interface = self.flow.interfaces_in(&placing.room).pop().flatten();
        let room = StaticRoom::new(self.game, &placing.room, interface);
        let states = self.flow.states_of(name).into_iter().cloned().map(Some);
        let obstacles = states.chain([None]).map(|state| {
            let scene = room.clone().with(name, at, &Appearance { state, ..Appearance::default() });
            match scene.area_of(name) {
                // A thing that has no handlers is a marker for scripts, or a voice.
                None if thing.handlers.is_empty() => None,
                None if self.flow.writes(Attribute::Costume, name).next().is_some() => None,
                None => Some(Obstacle::NothingToClick),
                Some(area) => {
                    let unclickable = self.obstacle_to_click(name, &scene, area);
                    let unclickable = unclickable.filter(|_| !thing.handlers.is_empty());
                    unclickable
                        .or_else(|| self.obstacle_to_walk(name, thing, &scene, &placing.room))
                }
            }
        });
        let obstacles = obstacles.collect::<Option<Vec<_>>>()?;
        obstacles.into_iter().min_by_key(|it| matches!(it, Obstacle::NothingToClick))
    }

    fn obstacle_to_click(&self, name: &Name, scene: &StaticRoom, area: Rect) -> Option<Obstacle> {
        if !scene.can_show(area) {
            return Some(Obstacle::OutOfView);
        }
        let covers = |other: &Name| {
            scene.area_of(other).is_some_and(|it| area.within(it) == area) && self.is_fixture(other)
        };
        scene.things_in_front_of(name).into_iter().find(covers).map(Obstacle::CoveredBy)
    }

    /// Whether a thing takes the clicks on the same area all through the game.
    fn is_fixture(&self, name: &Name) -> bool {
        let changes = [Attribute::Room, Attribute::Touchable, Attribute::Costume, Attribute::Scale];
        let keeps_area = |it: &Thing| it.area.is_some() || self.flow.states_of(name).len() < 2;
        self.game.program.things.get(name).is_some_and(|it| !it.is_untouchable && keeps_area(it))
            && self.flow.stays_put(name)
            && changes.iter().all(|&it| self.flow.writes(it, name).next().is_none())
    }

    fn obstacle_to_walk(
        &self,
        name: &Name,
        thing: &Thing,
        scene: &StaticRoom,
        room: &Name,
    ) -> Option<Obstacle> {
        let is_from_afar = |verb: &Option<Name>| {
            let verb = verb.as_ref().and_then(|verb| self.game.program.verbs.get(verb));
            verb.is_some_and(|verb| verb.is_used_from_afar)
        };
        let needs_no_walk = thing.is_used_from_afar
            || !thing.handlers.is_empty() && thing.handlers.iter().all(|it| is_from_afar(&it.verb));
        let (Ground { floor, .. }, trodden) = self.walked.get(room).filter(|_| !needs_no_walk)?;
        let out_of_reach = |goal: Point| {
            let (wanted, _) = floor.nearest(goal, BoxSet::ALL)?;
            let (nearest, _) = floor.nearest(goal, *trodden)?;
            (nearest.distance(wanted) > StaticRoom::NEAR_ENOUGH).then_some(wanted)
        };
        let [left, right] = scene.stand_points_of(name).map(out_of_reach);
        right.and(left).map(Obstacle::NoWay)
    }
}
