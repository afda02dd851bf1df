//! The state of the story: all that a save keeps by name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::captions::CaptionChanges;
use super::light::Torch;
use super::mix::GROUPS;
use crate::game::{Colour, Facing, Light, Name, Point, Program, Value};
use crate::world::Change;

/// The state that outlasts any scene. It refers to the game only by names, so it survives edits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Story {
    /// The value of each variable.
    pub variables: BTreeMap<Name, Value>,
    /// How play has changed each thing. Things that are as declared are left out.
    pub things: BTreeMap<Name, Changes>,
    /// The room on show.
    pub room: Option<Name>,
    /// The actor whom the player controls.
    pub player: Option<Name>,
    /// Which part of the room is in view.
    pub camera: Camera,
    /// By room, whether each walk box that a script has switched is on.
    pub(crate) boxes: BTreeMap<Name, BTreeMap<Name, bool>>,
    /// By room, whether each colour cycle that a script has switched is running.
    pub(crate) cycles: BTreeMap<Name, BTreeMap<Name, bool>>,
    /// The ids of the once-only choices that have been made.
    pub(crate) spent_choices: BTreeSet<Name>,
    /// The id that a choice has now, by the one under which Lua from before an edit offers it.
    pub(crate) reworded_choices: BTreeMap<Name, Name>,
    /// The music that is playing, or is planned to.
    pub(crate) music: Option<Name>,
    /// Its section, unless it is played whole.
    pub(crate) music_section: Option<Name>,
    /// As a percentage, each volume of a sound or a group that is not full.
    pub(crate) volumes: BTreeMap<Name, u8>,
    /// Whether each layer of music that a script has switched is on.
    pub(crate) layers: BTreeMap<Name, bool>,
    /// The interface that shows in any room that has none of its own.
    pub(crate) interface: Option<Name>,
    /// The cursor that a script has chosen, over those of verbs and interfaces.
    pub(crate) cursor: Option<Name>,
    pub(crate) pick_ups: u32,
    /// The state of the random number generator.
    pub(crate) random: u64,
    /// Whether the game has ended.
    pub is_over: bool,
    /// Whether it has ended in a loss.
    pub is_lost: bool,
    /// The light of each room that a script has lit.
    pub(crate) room_lights: BTreeMap<Name, Light>,
    /// The light of each range of colours that has its own.
    pub(crate) range_lights: BTreeMap<Name, Light>,
    pub(crate) torch: Option<Torch>,
    /// The panels on show from the bottom up, each with how far it is from where it is declared.
    pub(crate) panels: Vec<(Name, Point)>,
    pub(crate) captions: BTreeMap<Name, CaptionChanges>,
    /// By a digest of its items, the index of the next item of each list that is taken in turn.
    pub(crate) turns: BTreeMap<Name, u32>,
}

/// How a thing differs from its declaration. What is `None` follows the source, edits included.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Changes {
    pub(crate) location: Option<Location>,
    pub(crate) position: Option<Point>,
    pub(crate) facing: Option<Facing>,
    pub(crate) state: Option<Name>,
    pub(crate) label: Option<Arc<str>>,
    pub(crate) is_touchable: Option<bool>,
    pub(crate) costume: Option<Name>,
    pub(crate) pose: Option<Pose>,
    /// Each colour of the costume that is shown as another.
    pub(crate) recolours: Vec<(Colour, Colour)>,
    pub(crate) talk_colour: Option<Colour>,
    pub(crate) pixels_per_second: Option<i32>,
    pub(crate) scale_percent: Option<i32>,
    pub(crate) ignores_boxes: Option<bool>,
    /// Whom the thing follows, and at what distance.
    pub(crate) leader: Option<(Name, i32)>,
    pub(crate) light: Option<Light>,
    /// How many pixels above its position the thing is drawn.
    pub(crate) elevation: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Nowhere,
    Room(Name),
    /// In an actor's inventory, which is sorted by `turn`.
    Carried {
        by: Name,
        turn: u32,
    },
}

/// An animation that a script has asked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pose {
    pub(crate) animation: Name,
    pub(crate) manner: Manner,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Manner {
    #[default]
    Once,
    Looping,
    /// Once, and then stay on the last frame.
    Holding,
}

/// The view's position in the room, and what moves it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Camera {
    /// The pixel of the room at the top left of the view.
    pub corner: Point,
    pub(crate) follows: Option<Name>,
    /// The point that a pan is bringing to the middle of the view.
    pub(crate) heading_for: Option<Point>,
}

impl Story {
    pub(in crate::world) fn new(program: &Program) -> Self {
        let mut story = Self {
            variables: program.variables.clone(),
            player: program.player.clone(),
            camera: Camera { follows: program.player.clone(), ..Camera::default() },
            interface: program.first_interface.clone(),
            random: program.seed as u64,
            ..Self::default()
        };
        // Authors move the player's starting place as they work, which must not move it in a save.
        if let Some((name, player)) =
            program.player.as_ref().and_then(|it| program.things.get_key_value(it))
        {
            let location = player.room.clone().map(Location::Room);
            story.things.insert(
                name.clone(),
                Changes { location, position: player.at, ..Changes::default() },
            );
        }
        story
    }

    pub(in crate::world) fn change(&mut self, thing: &Name) -> &mut Changes {
        self.things.entry(thing.clone()).or_default()
    }

    /// A number from `low` to `high`, by Vigna's `SplitMix64`.
    pub(in crate::world) fn random(&mut self, low: i32, high: i32) -> i32 {
        self.random = self.random.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mix = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
        let bits =
            mix(mix(mix(self.random, 30, 0xBF58_476D_1CE4_E5B9), 27, 0x94D0_49BB_1331_11EB), 31, 1);
        low.min(high).wrapping_add((bits % (u64::from(low.abs_diff(high)) + 1)) as i32)
    }

    /// Makes a story from another build fit `program`: what is new gets its first value, and what
    /// has gone is forgotten.
    pub(in crate::world) fn adapt_to(&mut self, program: &Program) -> Vec<Change> {
        let mut lost = Vec::new();
        for (name, value) in std::mem::replace(&mut self.variables, program.variables.clone()) {
            match self.variables.get_mut(&name) {
                Some(variable) => *variable = value,
                None => lost.push(Change::VariableGone(name)),
            }
        }

        let is_actor = |name: &Name| program.things.get(name).is_some_and(|thing| thing.is_actor);
        self.things.retain(|name, changes| {
            let Some(declared) = program.things.get(name) else {
                lost.push(Change::ThingGone(name.clone()));
                return false;
            };
            let thing = || name.clone();
            let gone_place = match &changes.location {
                Some(Location::Room(room)) if !program.rooms.contains_key(room) => Some(room),
                Some(Location::Carried { by, .. }) if !is_actor(by) => Some(by),
                _ => None,
            };
            if let Some(place) = gone_place.cloned() {
                (changes.location, changes.position) = (None, None);
                lost.push(Change::PlaceGone { thing: thing(), place });
            }
            let state = changes.state.take_if(|state| !declared.states.contains(state));
            lost.extend(state.map(|state| Change::StateGone { thing: thing(), state }));
            let costume = changes.costume.take_if(|it| !program.costumes.contains_key(it));
            lost.extend(costume.map(|costume| Change::CostumeGone { thing: thing(), costume }));
            changes.leader.take_if(|(leader, _)| !is_actor(leader));
            true
        });
        if let Some(player) = self.player.take_if(|player| !is_actor(player)) {
            self.player.clone_from(&program.player);
            lost.push(Change::PlayerGone(player));
        }
        if self.camera.follows.take_if(|actor| !is_actor(actor)).is_some() {
            self.camera.follows.clone_from(&self.player);
        }
        if self.interface.take_if(|it| !program.interfaces.contains_key(it)).is_some() {
            self.interface.clone_from(&program.first_interface);
        }
        lost.extend(self.room.take_if(|it| !program.rooms.contains_key(it)).map(Change::RoomGone));
        self.music.take_if(|music| !program.sounds.contains_key(music));
        let music = self.music.as_ref().and_then(|music| program.sounds.get(music));
        self.music_section.take_if(|it| music.is_none_or(|music| !music.sections.contains_key(it)));
        self.volumes
            .retain(|it, _| program.sounds.contains_key(it) || GROUPS.contains(&it.as_str()));
        self.layers
            .retain(|it, _| program.sounds.values().any(|sound| sound.layers.contains_key(it)));
        self.cursor.take_if(|cursor| !program.cursors.contains_key(cursor));
        self.room_lights.retain(|room, _| program.rooms.contains_key(room));
        self.torch
            .take_if(|it| it.bearer.as_ref().is_some_and(|it| !program.things.contains_key(it)));
        self.panels.retain(|(panel, _)| program.panels.contains_key(panel));
        self.captions.retain(|caption, _| program.captions.contains_key(caption));
        lost
    }
}
