//! Which frame of its costume each thing shows, and the cues that frames carry.

use crate::game::{Animation, Costume, Name, STAND, TALK, Value, WALK};
use crate::world::World;
use crate::world::sim::story::{Changes, Manner, Pose};
use crate::world::sim::things::ThingView;
use crate::world::sim::tween::Quantity;
use crate::world::vm::tasks::Origin;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) struct Motion {
    pub(in crate::world) action: Name,
    pub(in crate::world) since_tick: u64,
    /// The in-between that is playing first.
    pub(in crate::world) through: Option<Name>,
    /// The last tick of a cut-scene or a dialogue, in which nobody idles. It is 0 for a costume that
    /// never does.
    pub(in crate::world) rested_since_tick: u64,
}

impl Changes {
    fn is_gesturing(&self) -> bool {
        self.pose.as_ref().is_some_and(|pose| pose.manner == Manner::Once)
    }
}

impl World {
    pub(in crate::world) fn set_pose(&mut self, thing: &Name, pose: Pose) {
        self.activity.walks.remove(thing);
        self.story.change(thing).pose = Some(pose);
        // The animation starts afresh in either case, but an in-between needs the earlier motion
        // kept.
        if self.thing(thing).in_between().is_none() {
            self.activity.motions.remove(thing);
        }
    }

    pub(in crate::world) fn animate(&mut self) {
        let elsewhere = self.things_changed(Changes::is_gesturing).filter(|it| !it.is_on_show());
        let wearers = self.things_in_room().chain(elsewhere).filter(|it| it.costume().is_some());
        let mut wearers: Vec<_> = wearers.map(|it| it.name.clone()).collect();
        wearers.sort();
        self.activity.motions.retain(|name, _| wearers.binary_search(name).is_ok());
        let is_held = self.is_control_held();
        for name in wearers {
            self.end_what_has_played(&name);
            self.follow_action(&name);
            if is_held && self.thing(&name).costume().is_some_and(Costume::has_idles) {
                let (motions, tick) = (&mut self.activity.motions, self.activity.tick);
                motions.entry(name.clone()).and_modify(|motion| motion.rested_since_tick = tick);
            }
            let thing = self.thing(&name);
            let source = thing.costume_name().and_then(|it| self.game.program.costumes.get(it));
            let playing = source.filter(|it| !it.cues.is_empty()).and_then(|_| thing.playing());
            let cues: Vec<_> = playing
                .into_iter()
                .flat_map(|(animation, _, tick)| animation.cues_at(tick))
                .collect();
            for routine in cues {
                self.start_task(routine, vec![Value::Name(name.clone())], Origin::Event, None);
            }
        }
    }

    /// Ends an in-between or a gesture that has had its time.
    fn end_what_has_played(&mut self, name: &Name) {
        let thing = self.thing(name);
        let may_end = thing.is_gesturing() || thing.in_between().is_some();
        if !may_end || thing.playing().is_none_or(|(animation, _, tick)| tick < animation.ticks()) {
            return;
        }
        if thing.in_between().is_some() {
            if let Some(motion) = self.activity.motions.get_mut(name) {
                (motion.through, motion.since_tick) = (None, self.activity.tick);
            }
        } else if thing.is_gesturing() {
            let sequel = thing.costume().zip(thing.changes.pose.as_ref()).and_then(|(it, pose)| {
                let sequel = it.transitions.sequel_of(&pose.animation)?;
                (sequel.as_str() != STAND).then(|| Pose::leading_on(sequel, it))
            });
            self.story.change(name).pose = sequel;
        }
    }

    /// Begins another motion if the action has changed. An in-between is first played to its end.
    fn follow_action(&mut self, name: &Name) {
        let thing = self.thing(name);
        let is_under_way = self.activity.motions.get(name).is_some_and(|it| it.through.is_some());
        if !is_under_way && thing.motion().is_none() {
            let through = thing.in_between().map(|(through, _)| through.clone());
            let motion = Motion {
                action: thing.action().into(),
                since_tick: self.activity.tick,
                through,
                rested_since_tick: 0,
            };
            self.activity.motions.insert(name.clone(), motion);
        }
    }
}

impl Pose {
    /// An animation played once if another is to follow it, and otherwise again and again.
    pub(in crate::world) fn leading_on(animation: &Name, costume: &Costume) -> Self {
        let has_sequel = costume.transitions.sequel_of(animation).is_some();
        Self {
            animation: animation.clone(),
            manner: if has_sequel { Manner::Once } else { Manner::Looping },
        }
    }
}

impl<'a> ThingView<'a> {
    /// Whether the thing is playing an animation that will end by itself.
    pub(in crate::world) fn is_gesturing(self) -> bool {
        self.changes.is_gesturing()
    }

    /// Whether the thing is walking, talking, or part of the way through an animation that does not
    /// loop.
    pub(in crate::world) fn is_busy(self) -> bool {
        let is_settling = || {
            let is_holding =
                self.changes.pose.as_ref().is_some_and(|pose| pose.manner == Manner::Holding);
            is_holding
                && self.is_on_show()
                && self.playing().is_some_and(|(animation, _, tick)| tick < animation.ticks())
        };
        self.world.activity.walks.contains_key(self.name)
            || [Quantity::Position, Quantity::Elevation]
                .iter()
                .any(|it| self.world.is_changing(&it(self.name.clone())))
            || self.is_talking()
            || self.is_gesturing()
            || self.in_between().is_some()
            || is_settling()
    }

    pub(in crate::world) fn action(self) -> &'a str {
        // A walk to where one stands is no reason to get going and to halt again.
        let is_walking = self.world.activity.walks.get(self.name).is_some_and(|walk| {
            !(walk.goes_nowhere()
                && self.costume().is_some_and(|it| it.transitions.has_in_betweens()))
        });
        match &self.changes.pose {
            _ if is_walking => WALK,
            Some(pose) => pose.animation.as_str(),
            None if self.is_talking() => TALK,
            None => STAND,
        }
    }

    /// The thing's motion, or `None` if its action has only just changed.
    fn motion(self) -> Option<&'a Motion> {
        self.world
            .activity
            .motions
            .get(self.name)
            .filter(|motion| motion.action.as_str() == self.action())
    }

    /// The in-between that the thing is playing or is just about to, and how many ticks it is into
    /// it.
    pub(in crate::world) fn in_between(self) -> Option<(&'a Name, u64)> {
        let motion = self.world.activity.motions.get(self.name)?;
        if let Some(through) = &motion.through {
            return Some((through, self.world.activity.tick.saturating_sub(motion.since_tick)));
        }
        Some((self.costume()?.transitions.between(motion.action.as_str(), self.action())?, 0))
    }

    fn idling(self, costume: &'a Costume) -> Option<(&'a Animation, bool, u64)> {
        let motion = self
            .motion()
            .filter(|it| it.action.as_str() == STAND && self.changes.pose.is_none())?;
        let since = motion.since_tick.max(motion.rested_since_tick);
        costume.idle_after(self.world.activity.tick.saturating_sub(since), self.facing())
    }

    /// The thing's animation, whether that is mirrored, and how many ticks it is into it.
    pub(in crate::world) fn playing(self) -> Option<(&'a Animation, bool, u64)> {
        if let Some((through, tick)) = self.in_between() {
            let (animation, is_mirrored) =
                self.costume()?.animation(through.as_str(), self.facing());
            return Some((animation, is_mirrored, tick));
        }
        let costume = self.costume()?;
        if let Some(idle) = costume.has_idles().then(|| self.idling(costume)).flatten() {
            return Some(idle);
        }
        let (animation, is_mirrored) = costume.animation(self.action(), self.facing());
        let elapsed = self
            .motion()
            .map_or(0, |motion| self.world.activity.tick.saturating_sub(motion.since_tick));
        let loops = self.changes.pose.as_ref().is_none_or(|pose| pose.manner == Manner::Looping);
        Some((animation, is_mirrored, if loops { elapsed % animation.ticks() } else { elapsed }))
    }
}
