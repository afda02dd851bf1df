//! The kinds of argument that commands take.

use strum::VariantNames;

use crate::game::{Boundary, Facing, Name, Program, Value};
use crate::world::MouseButton;
use crate::world::sim::mix::GROUPS;
use crate::world::sim::story::Manner;
use crate::world::sim::wipe::WipeStyle;

pub(in crate::world) const ON: &str = "on";
pub(in crate::world) const OFF: &str = "off";
/// The subject of `wait-for` that stands for all speech.
pub const MESSAGE: &str = "message";
/// The subject of `wait-for` that stands for a pan.
pub const CAMERA: &str = "camera";
/// The subject of `wait-for` that stands for a fade.
pub const FADE: &str = "fade";
pub(super) const LOST: &str = "lost";

/// The values that an argument may have. A command's syntax spells each kind in capitals.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Kind {
    /// Any value.
    Value,
    /// The values on the rest of the line, as one list.
    Values,
    /// A whole number.
    Number,
    /// A number of ticks.
    Duration,
    /// A text in quotes, or one that is made in play.
    Text,
    /// A colour, by its name or its digits.
    Colour,
    /// A list of any values.
    List,
    /// A list, a map or a text.
    Collection,
    /// Values by their keys.
    Map,
    /// A pair of coordinates.
    Point,
    /// A point, or the name of a thing.
    Place,
    /// The name of an actor or an object.
    Thing,
    /// The name of an actor.
    Actor,
    /// The name of a room.
    Room,
    /// The name of a script.
    Script,
    /// The name of a tune, an effect or a recording.
    Sound,
    /// The name of a film.
    Film,
    /// The name of a costume.
    Costume,
    /// The name of a cursor.
    Cursor,
    /// The name of an interface.
    Interface,
    /// The name of a verb.
    Verb,
    /// The name of a font.
    Font,
    /// The name of one of a thing's states.
    State,
    /// The name of one of a costume's animations.
    Animation,
    /// The name of one of a room's walk boxes.
    Box,
    /// The name of one of a room's colour cycles.
    Cycle,
    /// The name of a part of a film.
    Part,
    /// The name of a section of a tune.
    Section,
    /// The name of a layer of a tune.
    Layer,
    /// A sound, or a section of one.
    Bridge,
    /// `beat`, `bar`, `marker`, `end`, or the name of a marker.
    Boundary,
    /// `music`, `effects`, `speech`, or the name of a sound.
    Volume,
    /// `front`, `back`, `left`, `right`, or a diagonal such as `front-left`.
    Facing,
    /// `once`, `looping` or `holding`.
    Manner,
    /// `on` or `off`.
    Switch,
    /// Something to wait for: a thing, a sound, a film, a script, `message`, `camera` or `fade`.
    Subject,
    /// The name of a panel.
    Panel,
    /// The name of a caption.
    Caption,
    /// The name of a region of a room's floor.
    Region,
    /// The name of a thing, or of a range of a room's colours.
    Surface,
    /// The name of a thing, or `pointer`.
    Bearer,
    /// `iris`, `dissolve`, or a wipe or a scroll with its direction.
    Wipe,
    /// `won` or `lost`.
    Ending,
    /// `left` or `right`, as a button of the mouse.
    Button,
}

impl Kind {
    /// The kind as an error message names it, such as "an actor".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Value | Self::Values => "a value",
            Self::Number => "a number",
            Self::Duration => "a duration",
            Self::Text => "a text",
            Self::Colour => "a colour",
            Self::List => "a list",
            Self::Collection => "a list, a map or a text",
            Self::Map => "a map",
            Self::Point => "a point",
            Self::Place => "a point, an actor or an object",
            Self::Thing => "an actor or an object",
            Self::Actor => "an actor",
            Self::Room => "a room",
            Self::Script => "a script",
            Self::Sound => "a sound",
            Self::Film => "a film",
            Self::Part => "a part of a film",
            Self::Section => "a section",
            Self::Layer => "a layer",
            Self::Bridge => "a sound or a section",
            Self::Boundary => "beat, bar, marker, end or a marker's name",
            Self::Volume => "music, effects, speech or a sound",
            Self::Costume => "a costume",
            Self::Cursor => "a cursor",
            Self::Interface => "an interface",
            Self::Verb => "a verb",
            Self::Font => "a font",
            Self::State => "a state",
            Self::Animation => "an animation",
            Self::Box => "a box",
            Self::Cycle => "a cycle",
            Self::Facing => "front, back, left or right",
            Self::Manner => "once, looping or holding",
            Self::Switch => "on or off",
            Self::Subject => "a thing, a sound, a film, a script, message, camera or fade",
            Self::Panel => "a panel",
            Self::Caption => "a caption",
            Self::Region => "a region",
            Self::Surface => "an actor, an object or a range of colours",
            Self::Bearer => "an actor, an object or pointer",
            Self::Wipe => "iris, dissolve, or a wipe or a scroll such as wipe-left",
            Self::Ending => "won or lost",
            Self::Button => "left or right",
        }
    }

    /// The names of this kind that the engine itself has.
    pub fn words(self) -> &'static [&'static str] {
        match self {
            Self::Facing => Facing::VARIANTS,
            Self::Manner => Manner::VARIANTS,
            Self::Switch => &[ON, OFF],
            Self::Boundary => &Boundary::WORDS,
            Self::Volume => &GROUPS,
            Self::Subject => &[MESSAGE, CAMERA, FADE],
            Self::Bearer => &["pointer"],
            Self::Wipe => WipeStyle::VARIANTS,
            Self::Ending => &["won", LOST],
            Self::Button => MouseButton::VARIANTS,
            _ => &[],
        }
    }

    /// Every name of this kind.
    pub fn names(self, program: &Program) -> Vec<Name> {
        let sounds = || program.sounds.values();
        let declared: Vec<&Name> = match self {
            Self::Place | Self::Thing | Self::Bearer => program.things.keys().collect(),
            Self::Actor => program.actors.iter().collect(),
            Self::Room => program.rooms.keys().collect(),
            Self::Script => program.scripts.keys().collect(),
            Self::Sound | Self::Volume => program.sounds.keys().collect(),
            Self::Section => sounds().flat_map(|it| it.sections.keys()).collect(),
            Self::Layer => sounds().flat_map(|it| it.layers.keys()).collect(),
            Self::Boundary => sounds().flat_map(|it| it.markers.keys()).collect(),
            Self::Bridge => {
                program.sounds.keys().chain(sounds().flat_map(|it| it.sections.keys())).collect()
            }
            Self::Film => program.films.keys().collect(),
            Self::Part => program.films.values().flat_map(|film| film.parts.keys()).collect(),
            Self::Costume => program.costumes.keys().collect(),
            Self::Cursor => program.cursors.keys().collect(),
            Self::Interface => program.interfaces.keys().collect(),
            Self::Verb => program.verbs.keys().collect(),
            Self::Font => program.fonts.keys().collect(),
            Self::Panel => program.panels.keys().collect(),
            Self::Caption => program.captions.keys().collect(),
            Self::Region => {
                program.rooms.values().flat_map(|room| &room.regions).map(|it| &it.name).collect()
            }
            Self::Surface => {
                let ranges = program.rooms.values().flat_map(|room| room.colour_ranges.keys());
                program.things.keys().chain(ranges).collect()
            }
            Self::State => program.things.values().flat_map(|thing| &thing.states).collect(),
            Self::Animation => program.animations.iter().collect(),
            Self::Box => {
                program.rooms.values().flat_map(|room| &room.boxes).map(|it| &it.name).collect()
            }
            Self::Cycle => {
                program.rooms.values().flat_map(|room| &room.cycles).map(|it| &it.name).collect()
            }
            Self::Subject => program
                .things
                .keys()
                .chain(program.sounds.keys())
                .chain(program.films.keys())
                .chain(program.scripts.keys())
                .collect(),
            _ => Vec::new(),
        };
        declared.into_iter().cloned().chain(self.words().iter().map(|&word| word.into())).collect()
    }

    /// Whether a value is of this kind in this game.
    pub fn admits(self, program: &Program, value: &Value) -> bool {
        match (self, value) {
            (Self::Value, _)
            | (Self::Values | Self::List | Self::Collection, Value::List(_))
            | (Self::Map | Self::Collection, Value::Map(_))
            | (Self::Number | Self::Duration, Value::Number(_))
            | (Self::Text | Self::Collection, Value::Text(_))
            | (Self::Colour, Value::Colour(_))
            | (Self::Point | Self::Place, Value::Point(_)) => true,
            (_, Value::Name(name)) => {
                self.words().contains(&name.as_str()) || self.is_declared(program, name)
            }
            _ => false,
        }
    }

    fn is_declared(self, program: &Program, name: &Name) -> bool {
        match self {
            Self::Place | Self::Thing | Self::Bearer => program.things.contains_key(name),
            Self::Actor => program.things.get(name).is_some_and(|thing| thing.is_actor),
            Self::Room => program.rooms.contains_key(name),
            Self::Script => program.scripts.contains_key(name),
            Self::Sound | Self::Volume => program.sounds.contains_key(name),
            Self::Section => program.sounds.values().any(|it| it.sections.contains_key(name)),
            Self::Layer => program.sounds.values().any(|it| it.layers.contains_key(name)),
            Self::Boundary => program.sounds.values().any(|it| it.markers.contains_key(name)),
            Self::Bridge => {
                [Self::Sound, Self::Section].iter().any(|it| it.is_declared(program, name))
            }
            Self::Film => program.films.contains_key(name),
            Self::Costume => program.costumes.contains_key(name),
            Self::Cursor => program.cursors.contains_key(name),
            Self::Interface => program.interfaces.contains_key(name),
            Self::Verb => program.verbs.contains_key(name),
            Self::Font => program.fonts.contains_key(name),
            Self::Panel => program.panels.contains_key(name),
            Self::Caption => program.captions.contains_key(name),
            Self::Region => {
                program.rooms.values().flat_map(|room| &room.regions).any(|it| it.name == *name)
            }
            Self::Surface => {
                program.things.contains_key(name)
                    || program.rooms.values().any(|room| room.colour_ranges.contains_key(name))
            }
            Self::Subject => [Self::Thing, Self::Sound, Self::Film, Self::Script]
                .iter()
                .any(|it| it.is_declared(program, name)),
            // A name of these kinds belongs to a thing, a room or a film, where the command
            // will look for it.
            Self::State | Self::Animation | Self::Box | Self::Cycle | Self::Part => true,
            _ => false,
        }
    }
}
