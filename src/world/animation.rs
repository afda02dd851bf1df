//! Which frame of its costume each thing shows, and the cues that frames carry.

use serde::{Deserialize, Serialize};

use super::World;
use super::story::{Manner, Pose};
use super::tasks::Origin;
use super::things::ThingNow;
use crate::game::{Animation, Cel, Name, Point, Rect, STAND, TALK, Value, WALK};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Motion {
    action: Name,
    since_tick: u64,
}

/// A frame of a costume, as it is to be drawn.
pub(super) struct Figure<'a> {
    pub(super) cel: &'a Cel,
    /// In the room.
    pub(super) area: Rect,
    pub(super) is_mirrored: bool,
}

impl World {
    pub(super) fn strike_pose(&mut self, thing: &Name, pose: Pose) {
        self.live.walks.remove(thing);
        self.live.motions.remove(thing);
        self.story.change(thing).pose = Some(pose);
    }

    pub(super) fn animate(&mut self) {
        let wearers = self.things().filter(|thing| thing.costume().is_some());
        let wearers: Vec<_> = wearers
            .filter(|it| it.is_on_show() || it.is_gesturing())
            .map(|it| it.name.clone())
            .collect();
        self.live.motions.retain(|name, _| wearers.contains(name));
        for name in wearers {
            let thing = self.thing(&name);
            if thing.is_gesturing()
                && thing.playing().is_some_and(|(animation, _, tick)| tick >= animation.ticks())
            {
                self.story.change(&name).pose = None;
            }
            let thing = self.thing(&name);
            if thing.motion().is_none() {
                let motion = Motion { action: thing.action().into(), since_tick: self.live.tick };
                self.live.motions.insert(name.clone(), motion);
            }
            let playing = self.thing(&name).playing();
            let cues: Vec<_> = playing
                .into_iter()
                .flat_map(|(animation, _, tick)| animation.cues_at(tick))
                .collect();
            for routine in cues {
                self.start_task(routine, vec![Value::Name(name.clone())], Origin::Event, None);
            }
        }
    }
}

impl<'a> ThingNow<'a> {
    /// Whether it is playing an animation that will end by itself.
    fn is_gesturing(self) -> bool {
        self.changes.pose.as_ref().is_some_and(|pose| pose.manner == Manner::Once)
    }

    /// Whether it is walking, talking, or part of the way through an animation that does not loop.
    pub(super) fn is_busy(self) -> bool {
        let is_settling = || {
            let is_holding =
                self.changes.pose.as_ref().is_some_and(|pose| pose.manner == Manner::Holding);
            is_holding
                && self.is_on_show()
                && self.playing().is_some_and(|(animation, _, tick)| tick < animation.ticks())
        };
        self.world.live.walks.contains_key(self.name)
            || self.is_talking()
            || self.is_gesturing()
            || is_settling()
    }

    fn action(self) -> &'a str {
        match &self.changes.pose {
            _ if self.world.live.walks.contains_key(self.name) => WALK,
            Some(pose) => pose.animation.as_str(),
            None if self.is_talking() => TALK,
            None => STAND,
        }
    }

    /// `None` if its action has only just changed.
    fn motion(self) -> Option<&'a Motion> {
        self.world
            .live
            .motions
            .get(self.name)
            .filter(|motion| motion.action.as_str() == self.action())
    }

    /// Its animation, whether that is mirrored, and how many ticks it is into it.
    fn playing(self) -> Option<(&'a Animation, bool, u64)> {
        let (animation, is_mirrored) = self.costume()?.animation(self.action(), self.facing());
        let elapsed = self
            .motion()
            .map_or(0, |motion| self.world.live.tick.saturating_sub(motion.since_tick));
        let loops = self.changes.pose.as_ref().is_none_or(|pose| pose.manner == Manner::Looping);
        Some((animation, is_mirrored, if loops { elapsed % animation.ticks() } else { elapsed }))
    }

    /// The line of its head when it stands, which does not bob with its frames.
    pub(super) fn top(self) -> i32 {
        let standing =
            self.costume().map(|costume| costume.cel(costume.animation(STAND, self.facing()).0, 0));
        let of_costume =
            standing.map(|cel| self.position().y + cel.bounds.start.y * self.scale_percent() / 100);
        of_costume.or(self.area().map(|area| area.start.y)).unwrap_or(self.position().y)
    }

    pub(super) fn figure(self) -> Option<Figure<'a>> {
        let (animation, is_mirrored, tick) = self.playing()?;
        let cel = self.costume()?.cel(animation, tick);
        let Rect { mut start, mut end } = cel.bounds;
        if is_mirrored {
            (start.x, end.x) = (1 - end.x, 1 - start.x);
        }
        // It grows from the bottom edge of its feet, and never shrinks to nothing.
        let (sole, percent) = (Point::new(0, 1), self.scale_percent());
        let scaled = |it: Point| {
            Point::new((it.x * percent + 50).div_euclid(100), (it.y * percent + 50).div_euclid(100))
        };
        let (start, end) = (scaled(start - sole), scaled(end - sole));
        let area = Rect { start: Point::new(start.x.min(end.x - 1), start.y.min(end.y - 1)), end };
        Some(Figure { cel, area: area.moved(self.position() + sole), is_mirrored })
    }
}
