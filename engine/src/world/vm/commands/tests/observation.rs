//! A world's state, cut into the parts that commands declare.
//!
//! The structs are taken apart with no `..`, so a new field does not compile until it has a part.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Debug, Write};

use crate::game::{Name, Point, Value};
use crate::world::sim::light::Surface;
use crate::world::sim::story::{Changes, Location, Story};
use crate::world::sim::things::ThingView;
use crate::world::sim::tween::Quantity;
use crate::world::ui::pointer::Controls;
use crate::world::vm::commands::{Attribute, StatePart, Target};
use crate::world::vm::tasks::{Origin, Task};
use crate::world::{Activity, World};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Whole(StatePart),
    Of(Name, Attribute),
    /// What follows from a thing's other attributes. It can be read, but is not written.
    Derived(Name, Attribute),
    Script(Name),
    /// The state that no command may touch.
    Untouchable,
}

/// The value of each part, in words.
pub(super) struct Observation(BTreeMap<Key, String>);

impl Observation {
    pub(super) fn of(world: &World) -> Self {
        let mut seen = Self(BTreeMap::new());
        seen.story(&world.story);
        seen.activity(&world.activity);
        seen.note(Key::Whole(StatePart::Checkpoint), &world.checkpoint.is_some());
        world
            .game
            .program
            .things
            .keys()
            .map(|name| world.thing(name))
            .for_each(|thing| seen.thing(thing));
        for script in world.game.program.scripts.keys() {
            let tasks: Vec<_> = world.activity.tasks.iter().filter(|it| it.runs(script)).collect();
            seen.note(Key::Script(script.clone()), &tasks);
        }
        seen
    }

    pub(super) fn differences(&self, other: &Self) -> BTreeSet<Key> {
        let differing = self.0.iter().filter(|(key, value)| other.0.get(key) != Some(value));
        differing.map(|(key, _)| key.clone()).collect()
    }

    fn note(&mut self, key: Key, value: &dyn Debug) {
        write!(self.0.entry(key).or_default(), "{value:?}").unwrap();
    }

    fn story(&mut self, story: &Story) {
        // The count of pick-ups only orders inventories, and the tests give it one value.
        let Story {
            variables,
            things: _,
            room,
            player,
            camera,
            boxes,
            cycles,
            spent_choices,
            reworded_choices,
            music,
            music_section,
            volumes,
            layers,
            interface,
            cursor,
            pick_ups: _,
            random,
            is_over,
            is_lost,
            room_lights,
            range_lights,
            torch,
            panels,
            captions,
            turns,
        } = story;
        self.note(Key::Untouchable, variables);
        let parts: [(_, &dyn Debug); 16] = [
            (StatePart::Lighting, &(room_lights, range_lights, torch)),
            (StatePart::Panels, panels),
            (StatePart::Captions, captions),
            (StatePart::Turns, turns),
            (StatePart::CurrentRoom, room),
            (StatePart::Player, player),
            (StatePart::Camera, camera),
            (StatePart::Boxes, boxes),
            (StatePart::Cycles, cycles),
            (StatePart::SpentChoices, &(spent_choices, reworded_choices)),
            (StatePart::Music, &(music, music_section)),
            (StatePart::Mix, &(volumes, layers)),
            (StatePart::Interface, interface),
            (StatePart::Cursor, cursor),
            (StatePart::Random, random),
            (StatePart::IsOver, &(is_over, is_lost)),
        ];
        for (part, value) in parts {
            self.note(Key::Whole(part), value);
        }
    }

    fn activity(&mut self, activity: &Activity) {
        // Walks and motions are noted with their things. The last serial only makes ids, and the
        // tests give it one value.
        let Activity {
            tick,
            last_serial: _,
            tasks,
            answering,
            answering_idle_ticks,
            walks: _,
            motions: _,
            touching,
            speeches,
            text_speed,
            sounds,
            music,
            mix,
            playback,
            fading,
            shakes_until_tick,
            controls,
            tweens,
            wipe,
            saves,
        } = activity;
        let Controls { pointer, verb, first, pending_action, inventory_row, choice_row, mouse } =
            controls;
        self.note(Key::Untouchable, touching);
        for tween in tweens {
            let key = match tween.quantity.clone() {
                Quantity::Position(thing) => Key::Of(thing, Attribute::Walk),
                Quantity::Elevation(thing) => Key::Of(thing, Attribute::Elevation),
                Quantity::Caption(_) => Key::Whole(StatePart::Captions),
                Quantity::Tint(Surface::Thing(thing))
                | Quantity::Brightness(Surface::Thing(thing)) => Key::Of(thing, Attribute::Colours),
                Quantity::Tint(_) | Quantity::Brightness(_) => Key::Whole(StatePart::Lighting),
            };
            self.note(key, tween);
        }
        // A wipe's copy of the story is only drawn.
        let wipe = wipe.as_ref().map(|it| (it.style, it.since_tick, it.until_tick));
        let is_script = |task: &&Task| matches!(task.origin, Origin::Script { .. });
        let others: Vec<_> = tasks[1..].iter().filter(|it| !is_script(it)).collect();
        let parts: [(_, &dyn Debug); 16] = [
            (StatePart::Answering, &(answering, answering_idle_ticks)),
            (StatePart::Pointer, &(pointer, mouse)),
            (StatePart::Wipe, &wipe),
            (StatePart::Saves, saves),
            (StatePart::Clock, tick),
            (StatePart::OwnTask, &tasks[0]),
            (StatePart::Tasks, &others),
            (StatePart::Speech, &(speeches, text_speed)),
            (StatePart::Music, music),
            (StatePart::Effects, sounds),
            (StatePart::Mix, mix),
            (StatePart::Film, playback),
            (StatePart::Light, fading),
            (StatePart::Shake, shakes_until_tick),
            (StatePart::Sentence, &(verb, first, pending_action)),
            (StatePart::Scroll, &(inventory_row, choice_row)),
        ];
        for (part, value) in parts {
            self.note(Key::Whole(part), value);
        }
    }

    fn thing(&mut self, thing: ThingView) {
        let Changes {
            location,
            position,
            facing,
            state,
            label,
            is_touchable,
            costume,
            pose,
            recolours,
            talk_colour,
            pixels_per_second,
            scale_percent,
            ignores_boxes,
            leader,
            light,
            elevation,
        } = thing.changes;
        let (name, activity) = (thing.name, &thing.world.activity);
        let turn = match location {
            Some(Location::Carried { turn, .. }) => Some(turn),
            _ => None,
        };
        let attributes: [(_, &dyn Debug); 17] = [
            (Attribute::Elevation, elevation),
            (Attribute::Room, &thing.room()),
            (Attribute::Owner, &(thing.carrier(), turn)),
            (Attribute::Position, position),
            (Attribute::Facing, facing),
            (Attribute::State, state),
            (Attribute::Label, label),
            (Attribute::Touchable, is_touchable),
            (Attribute::Costume, costume),
            (Attribute::Animation, &(pose, activity.motions.get(name))),
            (Attribute::Colours, &(recolours, light)),
            (Attribute::TalkColour, talk_colour),
            (Attribute::Speed, pixels_per_second),
            (Attribute::Scale, scale_percent),
            (Attribute::IgnoresBoxes, ignores_boxes),
            (Attribute::Leader, leader),
            (Attribute::Walk, &activity.walks.get(name)),
        ];
        for (attribute, value) in attributes {
            self.note(Key::Of(name.clone(), attribute), value);
        }
        let stand_points = [-9000, 9000].map(|x| thing.stand_point(Point::new(x, 0)));
        self.note(Key::Derived(name.clone(), Attribute::Position), &thing.position());
        self.note(Key::Derived(name.clone(), Attribute::Geometry), &(thing.focus(), stand_points));
    }
}

fn mentions(value: &Value, name: &Name) -> bool {
    match value {
        Value::List(items) => items.iter().any(|it| mentions(it, name)),
        _ => value.as_name() == Some(name),
    }
}

impl Key {
    /// Whether this is within a part that a command declares, when that is run with `arguments`.
    pub(super) fn is_in(&self, part: StatePart, arguments: &[Value], world: &World) -> bool {
        match (self, part) {
            (Self::Of(name, it) | Self::Derived(name, it), StatePart::Of(target, attributes)) => {
                let leader = world.thing(name).changes.leader.as_ref().map(|it| &it.0);
                let is_target = match target {
                    Target::Argument(index) => mentions(&arguments[index], name),
                    Target::Player => world.story.player.as_ref() == Some(name),
                    Target::Followers => leader == world.story.player.as_ref(),
                    Target::InCamera => world.story.camera.follows.as_ref() == Some(name),
                    Target::Every => true,
                };
                is_target && attributes.contains(it)
            }
            (Self::Script(name), StatePart::Script(index)) => mentions(&arguments[index], name),
            (Self::Script(_) | Self::Whole(StatePart::OwnTask), StatePart::Tasks) => true,
            _ => *self == Self::Whole(part),
        }
    }
}
