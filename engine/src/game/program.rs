//! A compiled game, apart from its pictures and sounds.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Cursor, Interface, MenuStyle};
use super::{Colour, Facing, Name, Point, Rect, Value, WalkBox};

/// The world advances this many times a second.
pub const TICKS_PER_SECOND: i32 = 60;

pub fn duration_of(ticks: u64) -> std::time::Duration {
    std::time::Duration::from_secs(ticks) / TICKS_PER_SECOND as u32
}

/// A place in [`Program::routines`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoutineId(pub u16);

/// A place in [`Program::texts`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextId(pub u16);

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub title: String,
    /// What tells its saves from another game's. With none, the title does.
    pub id: Option<String>,
    pub seed: i32,
    pub player: Option<Name>,
    pub first_room: Option<Name>,
    pub first_interface: Option<Name>,
    pub menu: MenuStyle,

    pub variables: BTreeMap<Name, Value>,
    /// The code has their values in it. These are for code that is compiled later.
    pub constants: BTreeMap<Name, Value>,
    pub scripts: BTreeMap<Name, Script>,
    pub rooms: BTreeMap<Name, Room>,
    pub things: BTreeMap<Name, Thing>,
    pub verbs: BTreeMap<Name, Verb>,
    pub costumes: BTreeMap<Name, CostumeSource>,
    pub fonts: BTreeMap<Name, FontSource>,
    pub cursors: BTreeMap<Name, Cursor>,
    pub sounds: BTreeMap<Name, Sound>,
    pub films: BTreeMap<Name, super::FilmSource>,
    pub interfaces: BTreeMap<Name, Interface>,
    pub pictures: Vec<PictureSource>,
    pub listeners: Vec<Listener>,
    /// What all the costumes offer, without their facings.
    pub animations: BTreeSet<Name>,

    pub lua: Option<super::LuaCode>,
    pub routines: Vec<Routine>,
    pub symbols: BTreeMap<RoutineId, super::Symbols>,
    /// The bytecode refers to names, actors and texts by their places in these three.
    pub names: Vec<Name>,
    pub actors: Vec<Name>,
    pub texts: Vec<Text>,
    /// Every colour that the source mentions.
    pub colours: BTreeSet<Colour>,
}

impl Program {
    /// An actor is one byte in the bytecode, and one value stands for none.
    pub const MAX_ACTORS: usize = 255;

    pub fn text(&self, id: TextId) -> &str {
        self.texts.get(usize::from(id.0)).map_or("", |text| &text.text)
    }

    pub fn routine(&self, id: RoutineId) -> Option<&Routine> {
        self.routines.get(usize::from(id.0))
    }
}

/// A string that the player sees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    /// The name of the declaration that holds it, and a digest of its words. It is the same
    /// wherever these move to in the source.
    pub id: String,
    /// In a text with values, `{0}` stands for the first and `{{` for a brace.
    pub text: String,
}

/// Some bytecode: a script, or the body of a handler.
#[derive(Clone, Debug, Default)]
pub struct Routine {
    pub title: String,
    pub file: String,
    /// Its parameters come first among these.
    pub locals: u8,
    pub code: Vec<u8>,
    /// Each offset in the code at which a line of source begins, and that line's number.
    pub lines: Vec<(u16, u32)>,
}

impl Routine {
    pub fn line_at(&self, offset: usize) -> u32 {
        let begun = self.lines.partition_point(|&(start, _)| usize::from(start) <= offset);
        self.lines[..begun].last().map_or(0, |&(_, line)| line)
    }
}

#[derive(Clone, Debug)]
pub struct Script {
    pub routine: RoutineId,
    pub parameters: u8,
    /// The room with which its tasks end.
    pub room: Option<Name>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(from = "super::stored::Event")]
#[strum(serialize_all = "lowercase")]
pub enum Event {
    Start,
    Load,
    Enter,
    Exit,
    Unanswered,
    Unreachable,
    Collide,
    Key,
    Click,
}

impl Event {
    /// The number of values that come with it.
    pub fn values(self) -> usize {
        match self {
            Self::Start | Self::Load => 0,
            Self::Enter | Self::Exit | Self::Key => 1,
            Self::Collide => 2,
            Self::Unanswered | Self::Unreachable | Self::Click => 3,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Listener {
    pub event: Event,
    /// The only room in which it listens.
    pub room: Option<Name>,
    pub routine: RoutineId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PictureSource {
    File {
        path: String,
        part: Option<Rect>,
        clear: Option<Clear>,
    },
    /// Lines of EGA colours in hexadecimal, with a dot for a clear pixel.
    Pixels(Vec<String>),
}

/// What is transparent in a picture, beside what its file says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Clear {
    Index(u8),
    Colour(Colour),
}

/// A place in [`Program::pictures`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PictureId(pub u16);

#[derive(Clone, Debug, Default)]
pub struct Room {
    pub background: Option<PictureId>,
    pub z_planes: BTreeMap<u8, ZPlane>,
    pub boxes: Vec<WalkBox>,
    pub cycles: Vec<Cycle>,
    pub interface: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct ZPlane {
    pub mask: PictureId,
    /// It hides whoever stands above this line. The default is the mask's lowest.
    pub baseline: Option<i32>,
}

/// Entries of the background's palette whose colours go round.
#[derive(Clone, Debug)]
pub struct Cycle {
    pub name: Name,
    pub first: u8,
    pub last: u8,
    pub ticks_per_step: u16,
    pub is_backwards: bool,
}

/// An actor or an object. Only an actor walks.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a word that the author may write")]
pub struct Thing {
    pub is_actor: bool,
    /// Its place among the declarations. Later things lie over earlier ones.
    pub order: u32,
    pub label: Option<TextId>,
    pub room: Option<Name>,
    pub carried_by: Option<Name>,
    /// The feet of a costume, or the top left of a picture.
    pub at: Option<Point>,
    pub area: Option<Rect>,
    pub facing: Facing,
    pub stand_at: Option<Point>,
    pub stand_facing: Option<Facing>,
    pub is_used_from_afar: bool,
    pub is_untouchable: bool,
    pub ignores_boxes: bool,
    /// The line on which it stands among the actors. With none, it lies flat on the background.
    pub baseline: Option<i32>,
    /// The first is the one that it starts in.
    pub states: Vec<Name>,
    pub looks: Looks,
    pub looks_by_state: BTreeMap<Name, Looks>,
    pub costume: Option<Name>,
    pub talk_colour: Option<Colour>,
    pub font: Option<Name>,
    pub pixels_per_second: Option<i32>,
    pub default_verb: Option<Name>,
    pub handlers: Vec<Handler>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Looks {
    pub picture: Option<PictureId>,
    pub icon: Option<PictureId>,
    /// The top left of a state's picture, if it has a place of its own.
    pub corner: Option<Point>,
}

/// What a thing does for a verb. Its routine is given the thing, the other thing and the verb.
#[derive(Clone, Debug)]
pub struct Handler {
    /// `None` is any verb.
    pub verb: Option<Name>,
    pub partner: Partner,
    pub routine: RoutineId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Partner {
    Alone,
    Named(Name),
    Anything,
}

#[derive(Clone, Debug, Default)]
pub struct Verb {
    pub label: TextId,
    /// The word before a second thing, if it can take one.
    pub link: Option<TextId>,
    pub key: Option<char>,
    pub cursor: Option<Name>,
    pub is_used_from_afar: bool,
    /// For a thing that has no handler. It is given what a handler is.
    pub fallback: Option<RoutineId>,
}

#[derive(Clone, Debug, Default)]
pub struct CostumeSource {
    pub frames: Option<FrameSource>,
    /// The pixel of a frame that stands on the floor. The default is the middle of the lowest line.
    pub feet: Option<Point>,
    pub animations: BTreeMap<Name, AnimationSource>,
    pub cues: Vec<Cue>,
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Debug)]
pub enum FrameSource {
    Aseprite(String),
    Sheet { picture: PictureId, cell: Point },
}

#[derive(Clone, Debug)]
pub struct AnimationSource {
    pub frames: Vec<u16>,
    pub ticks_per_frame: u16,
}

/// Code that runs, and is given the wearer, when an animation comes to one of some frames.
#[derive(Clone, Debug)]
pub struct Cue {
    pub animation: Name,
    /// Counted from 1 within the animation.
    pub frames: Vec<u16>,
    pub routine: RoutineId,
}

/// How one animation leads into another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition {
    pub from: Name,
    pub to: Name,
    /// What plays in between whenever the one gives way to the other. With none, `to` follows
    /// when `from` has been played once.
    pub through: Option<Name>,
}

#[derive(Clone, Debug)]
pub enum FontSource {
    File(String),
    Sheet { picture: PictureId, cell: Point, characters: String, is_proportional: bool },
}

#[derive(Clone, Debug)]
pub struct Sound {
    pub path: String,
    /// Its claim on voices when it is played as an effect. Music has 0.
    pub priority: i8,
}
