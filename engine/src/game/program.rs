//! A compiled game, apart from its pictures and sounds.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::layout::{Caption, Cursor, Interface, MenuStyle, Panel};
use super::{ArtKind, Colour, Facing, Name, Point, Rect, Region, Value, WalkBox};

/// The world advances this many times a second.
pub const TICKS_PER_SECOND: i32 = 60;

/// The time that so many ticks take.
pub fn duration_of(ticks: u64) -> std::time::Duration {
    std::time::Duration::from_secs(ticks) / TICKS_PER_SECOND as u32
}

/// An index into [`Program::routines`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoutineId(pub u16);

/// An index into [`Program::texts`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextId(pub u16);

/// Everything that a game's source declares, with its code compiled. It names files, and holds
/// none.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The title that the player sees.
    pub title: String,
    /// The id that tells this game's saves from another's. If there is none, the title serves.
    pub id: Option<String>,
    /// The picture that stands for the game on the desktop.
    pub icon: Option<PictureId>,
    /// The seed of the story's random numbers.
    pub seed: i32,
    /// The actor whom the player controls at the start.
    pub player: Option<Name>,
    /// The room that the source says to start in. See [`Self::starting_room`].
    pub first_room: Option<Name>,
    /// The interface that shows until a script chooses another.
    pub first_interface: Option<Name>,
    /// The look and wording of the menu.
    pub menu: MenuStyle,
    /// The size of the screen, if it is not the usual one. See [`Self::screen`].
    pub screen_size: Option<Point>,
    /// The folders that hold versions of the art, under the usual files' paths.
    pub art_folders: BTreeMap<ArtKind, String>,

    /// The story's variables, with their first values.
    pub variables: BTreeMap<Name, Value>,
    /// The constants, for code that is compiled later, such as a console's. The game's own code has
    /// their values compiled in.
    pub constants: BTreeMap<Name, Value>,
    /// The scripts and dialogues, in either language.
    pub scripts: BTreeMap<Name, Script>,
    /// The rooms, by name.
    pub rooms: BTreeMap<Name, Room>,
    /// The actors and objects, by name.
    pub things: BTreeMap<Name, Thing>,
    /// The verbs, by name.
    pub verbs: BTreeMap<Name, Verb>,
    /// The costumes' declarations, by name.
    pub costumes: BTreeMap<Name, CostumeSource>,
    /// The fonts' declarations, by name.
    pub fonts: BTreeMap<Name, FontSource>,
    /// The cursors, by name.
    pub cursors: BTreeMap<Name, Cursor>,
    /// The declarations of music and effects, by name.
    pub sounds: BTreeMap<Name, super::SoundSource>,
    /// The films' declarations, by name.
    pub films: BTreeMap<Name, super::FilmSource>,
    /// The layouts of the screen, by name.
    pub interfaces: BTreeMap<Name, Interface>,
    /// The panels that scripts can put over the room, by name.
    pub panels: BTreeMap<Name, Panel>,
    /// The texts that stay on the screen, by name.
    pub captions: BTreeMap<Name, Caption>,
    /// Where each picture comes from, indexed by [`PictureId`].
    pub pictures: Vec<PictureSource>,
    /// The code that runs on events, in the order in which it is started.
    pub listeners: Vec<Listener>,
    /// The names of all the costumes' animations, without their facings.
    pub animations: BTreeSet<Name>,

    /// The game's Lua, if it has any.
    pub lua: Option<super::LuaCode>,
    /// All the bytecode, indexed by [`RoutineId`].
    pub routines: Vec<Routine>,
    /// Each routine's debugging information.
    pub symbols: BTreeMap<RoutineId, super::Symbols>,
    /// The names that the bytecode refers to by index.
    pub names: Vec<Name>,
    /// The actors that the bytecode refers to by index.
    pub actors: Vec<Name>,
    /// The strings that the player may see, indexed by [`TextId`].
    pub texts: Vec<Text>,
    /// Every colour that the source mentions.
    pub colours: BTreeSet<Colour>,
}

impl Thing {
    /// Whether it has an icon in any state.
    pub fn has_icon(&self) -> bool {
        self.looks_by_state.values().chain([&self.looks]).any(|it| it.icon.is_some())
    }
}

impl Program {
    /// The label that a thing is declared with, or else the words of any name.
    pub fn label_of(&self, name: &Name) -> Cow<'_, str> {
        match self.things.get(name).and_then(|thing| thing.label) {
            Some(label) => self.text(label).into(),
            None => name.as_str().replace('-', " ").into(),
        }
    }

    /// Whether any code runs on an event.
    pub fn listens_for(&self, event: Event) -> bool {
        self.listeners.iter().any(|listener| listener.event == event)
    }

    /// The buttons of every interface and every panel.
    pub fn buttons(&self) -> impl Iterator<Item = &super::layout::Button> {
        let of_panels = self.panels.values().flat_map(|it| &it.buttons);
        self.interfaces.values().flat_map(|it| &it.buttons).chain(of_panels)
    }

    /// An actor is one byte in the bytecode, and one value stands for none.
    pub const MAX_ACTORS: usize = 255;

    /// The room on show when a new game begins: [`Self::first_room`], or else the player's.
    pub fn starting_room(&self) -> Option<&Name> {
        let of_player = || self.things.get(self.player.as_ref()?)?.room.as_ref();
        self.first_room.as_ref().or_else(of_player)
    }

    /// The words of a text; empty if there is no such text.
    pub fn text(&self, id: TextId) -> &str {
        self.texts.get(usize::from(id.0)).map_or("", |text| &text.text)
    }

    /// The routine with an id, if there is one.
    pub fn routine(&self, id: RoutineId) -> Option<&Routine> {
        self.routines.get(usize::from(id.0))
    }
}

/// A string that the player sees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    /// The name of the declaration that holds the text, and a digest of its words. The id is the
    /// same wherever these move to in the source.
    pub id: String,
    /// The words. In a text with values, `{0}` stands for the first and `{{` for a brace.
    pub text: String,
}

/// Some bytecode: a script, or the body of a handler.
#[derive(Clone, Debug, Default)]
pub struct Routine {
    /// What messages and the debugger call the routine, such as `door: verb open`.
    pub title: String,
    /// The path of the source file that it is in.
    pub file: String,
    /// The number of local variables, of which the parameters come first.
    pub locals: u8,
    /// The encoded instructions.
    pub code: Vec<u8>,
    /// Each offset in the code at which a line of source begins, and that line's number.
    pub lines: Vec<(u16, u32)>,
}

impl Routine {
    /// The line of source that an offset in the code was compiled from, or 0 if that is unknown.
    pub fn line_at(&self, offset: usize) -> u32 {
        let begun = self.lines.partition_point(|&(start, _)| usize::from(start) <= offset);
        self.lines[..begun].last().map_or(0, |&(_, line)| line)
    }
}

/// A routine that can be called or started by name.
#[derive(Clone, Debug)]
pub struct Script {
    /// The script's code.
    pub routine: RoutineId,
    /// The number of arguments that it takes.
    pub parameters: u8,
    /// The room that the script belongs to. Its tasks end when that room is left.
    pub room: Option<Name>,
}

/// Something that happens in play, for which a game can have listeners.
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
#[strum(serialize_all = "kebab-case")]
pub enum Event {
    /// A new game begins.
    Start,
    /// A save from before a patch has been loaded.
    Load,
    /// A room comes on show. The value is the room that was left.
    Enter,
    /// A room goes off show. The value is the room that is coming.
    Exit,
    /// A sentence has no handler. The values are its thing, its other thing and its verb.
    Unanswered,
    /// The player cannot walk to a sentence's thing. The values are as for `Unanswered`.
    Unreachable,
    /// Two actors, which are the values, have come together.
    Collide,
    /// A key that no button or verb has is pressed. The value is its character.
    Key,
    /// A click in the room begins no sentence. The values are the point, any thing there, and
    /// whether it was a right click.
    Click,
    /// The pointer has come onto something else. The values are any thing and any button there.
    Hover,
    /// A button of the mouse has gone down. The values are as for `Click`.
    Press,
    /// A button of the mouse has come up. The values are as for `Click`.
    Release,
    /// An actor has moved into a region. The values are the actor and the region.
    StepIn,
    /// An actor has moved out of a region. The values are as for `StepIn`.
    StepOut,
}

impl Event {
    /// The number of values that come with the event.
    pub fn values(self) -> usize {
        match self {
            Self::Start | Self::Load => 0,
            Self::Enter | Self::Exit | Self::Key => 1,
            Self::Collide | Self::Hover | Self::StepIn | Self::StepOut => 2,
            Self::Unanswered | Self::Unreachable | Self::Click | Self::Press | Self::Release => 3,
        }
    }
}

/// Code that starts as a task whenever an event happens.
#[derive(Clone, Debug)]
pub struct Listener {
    /// The event that it listens for.
    pub event: Event,
    /// The only room in which the listener is active.
    pub room: Option<Name>,
    /// The region whose `enter` or `exit` this is. It then listens for the player alone.
    pub region: Option<Name>,
    /// The code, which is given the event's values.
    pub routine: RoutineId,
}

/// Where a picture's pixels come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PictureSource {
    /// A picture file, or a part of one.
    File {
        /// The file, within the game.
        path: String,
        /// The rectangle to cut out. The default is the whole picture.
        part: Option<Rect>,
        /// Which pixels to make transparent.
        clear: Option<Clear>,
    },
    /// Lines of EGA colours in hexadecimal, with a dot for a clear pixel.
    Pixels(Vec<String>),
}

/// What is transparent in a picture, beside what its file says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Clear {
    /// The pixels with this index in the file's palette.
    Index(u8),
    /// The pixels of this colour.
    Colour(Colour),
}

/// An index into [`Program::pictures`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PictureId(pub u16);

/// A `room` declaration. The things in a room name it themselves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Room {
    /// What the list of saves calls the room.
    pub label: Option<TextId>,
    /// The picture, which also gives the room its size.
    pub background: Option<PictureId>,
    /// The masks that hide actors, by their numbers.
    pub z_planes: BTreeMap<u8, ZPlane>,
    /// The floor. In a room with no boxes, actors walk anywhere.
    pub boxes: Vec<WalkBox>,
    /// The colour cycles. If there are none, those in the background's file are used.
    pub cycles: Vec<Cycle>,
    /// The interface that this room always has, whatever scripts choose.
    pub interface: Option<Name>,
    /// Whether the room is lightened on a card with few colours, if it is dark: `tone auto`.
    pub has_auto_tone: bool,
    /// The pictures that scroll at other speeds than the background, from the back to the front.
    pub parallax: Vec<Parallax>,
    /// The parts of the floor that tell scripts who steps in and out.
    pub regions: Vec<Region>,
    /// Named ranges of the background's palette, which can have a light of their own.
    pub colour_ranges: BTreeMap<Name, RangeInclusive<u16>>,
}

/// A picture that seems further off than the room, or nearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parallax {
    /// The picture.
    pub picture: PictureId,
    /// Where its top left is in the view while the camera is at the room's.
    pub corner: Point,
    /// How far it moves beside the background.
    pub speed_percent: i32,
}

impl Parallax {
    /// Whether the picture lies behind the background, and not in front of everything.
    pub fn is_behind(self) -> bool {
        self.speed_percent < 100
    }
}

/// A part of a background that actors can go behind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ZPlane {
    /// A picture as large as the background, which is inked wherever it hides.
    pub mask: PictureId,
    /// The mask hides whoever stands above this line. The default is the mask's lowest.
    pub baseline: Option<i32>,
}

/// Entries of the background's palette whose colours go round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The name by which scripts switch the cycle on and off.
    pub name: Name,
    /// The index of the first entry.
    pub first: u8,
    /// The index of the last entry.
    pub last: u8,
    /// The ticks between one shift of the colours and the next.
    pub ticks_per_step: u16,
    /// Whether the colours move towards lower indices.
    pub is_backwards: bool,
}

/// An actor or an object. Only an actor walks.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a word that the author may write")]
pub struct Thing {
    /// Whether the thing was declared as an actor.
    pub is_actor: bool,
    /// The thing's index among the declarations. Later things lie over earlier ones.
    pub order: u32,
    /// What the player sees it called. The default is its name, with spaces for hyphens.
    pub label: Option<TextId>,
    /// The room that it is declared in, where it starts unless it is carried.
    pub room: Option<Name>,
    /// The actor who carries it at the start.
    pub carried_by: Option<Name>,
    /// The feet of a costume, or the top left of a picture.
    pub at: Option<Point>,
    /// Where it can be clicked. The default is wherever its costume or picture lies.
    pub area: Option<Rect>,
    /// The way that it faces at the start.
    pub facing: Facing,
    /// Where an actor stands to use it.
    pub stand_at: Option<Point>,
    /// The way that an actor faces to use it. The default is towards it.
    pub stand_facing: Option<Facing>,
    /// Whether the player uses it without walking to it.
    pub is_used_from_afar: bool,
    /// Whether the pointer ignores it at the start.
    pub is_untouchable: bool,
    /// Whether it walks in straight lines, off the floor if need be.
    pub ignores_boxes: bool,
    /// The line by which the thing is ordered in depth among the actors. A picture without one lies
    /// flat on the background.
    pub baseline: Option<i32>,
    /// The thing's states. It starts in the first.
    pub states: Vec<Name>,
    /// Its picture and icon, in any state that has none of its own.
    pub looks: Looks,
    /// The pictures and icons of its states.
    pub looks_by_state: BTreeMap<Name, Looks>,
    /// The costume that it wears at the start.
    pub costume: Option<Name>,
    /// The colour of its speech. The default is white.
    pub talk_colour: Option<Colour>,
    /// The font of its speech. The default is the interface's.
    pub font: Option<Name>,
    /// Its walking speed at full size.
    pub pixels_per_second: Option<i32>,
    /// The verb of a plain click on it, in an interface that prefers that.
    pub default_verb: Option<Name>,
    /// What it does for each verb.
    pub handlers: Vec<Handler>,
}

/// How a thing is drawn, in general or in one state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Looks {
    /// The picture in the room.
    pub picture: Option<PictureId>,
    /// The picture in the inventory.
    pub icon: Option<PictureId>,
    /// The top left of a state's picture, if it has a place of its own.
    pub corner: Option<Point>,
}

/// What a thing does for a verb. Its routine is given the thing, the other thing and the verb.
#[derive(Clone, Debug)]
pub struct Handler {
    /// The verb that is answered, or `None` for any verb.
    pub verb: Option<Name>,
    /// Which other thing the sentence must have.
    pub partner: Partner,
    /// The handler's code.
    pub routine: RoutineId,
}

/// The second thing of the sentences that a handler answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Partner {
    /// The sentence has no second thing.
    Alone,
    /// The second thing is this one.
    Named(Name),
    /// Any second thing will do.
    Anything,
}

/// A `verb` declaration.
#[derive(Clone, Debug, Default)]
pub struct Verb {
    /// The verb's words in a sentence.
    pub label: TextId,
    /// The word before a second thing, if the verb can take one.
    pub link: Option<TextId>,
    /// The key that chooses the verb.
    pub key: Option<char>,
    /// The cursor that shows while the verb is chosen.
    pub cursor: Option<Name>,
    /// Whether the player does it without walking to the thing.
    pub is_used_from_afar: bool,
    /// The routine that answers for a thing with no handler. It takes the same arguments as a
    /// handler.
    pub fallback: Option<RoutineId>,
}

/// A `costume` declaration.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CostumeSource {
    /// Where the frames come from. A costume cannot be loaded without them.
    pub frames: Option<FrameSource>,
    /// The pixel of a frame that stands on the floor. The default is the middle of the lowest line.
    pub feet: Option<Point>,
    /// The animations that the source lists, which replace the file's of the same name.
    pub animations: BTreeMap<Name, AnimationSource>,
    /// The code that runs on certain frames.
    pub cues: Vec<Cue>,
    /// How the animations lead into one another.
    pub transitions: Vec<Transition>,
    /// The feet of particular frames, by their numbers.
    pub feet_by_frame: BTreeMap<u16, Point>,
    /// The costume that is drawn as its head.
    pub head: Option<Name>,
    /// The pixel of a frame at which the head's own feet go. A frame with none has no head.
    pub neck: Option<Point>,
    /// The necks of particular frames, by their numbers.
    pub necks_by_frame: BTreeMap<u16, Option<Point>>,
    /// The animations that take turns while the wearer stands, each after so many ticks of that.
    pub idles: Vec<(Name, u16)>,
}

/// Where a costume's frames come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FrameSource {
    /// The path of an Aseprite file, whose tags are animations.
    Aseprite(String),
    /// A picture that is cut into equal cells, across and then down.
    Sheet {
        /// The sheet.
        picture: PictureId,
        /// The size of one frame.
        cell: Point,
    },
    /// Sheets and loose frames, whose frames are numbered on from one to the next.
    Pieces(Vec<Piece>),
}

impl FrameSource {
    /// The pictures that the frames are cut from.
    pub fn pictures(&self) -> Vec<PictureId> {
        match self {
            Self::Aseprite(_) => Vec::new(),
            Self::Sheet { picture, .. } => vec![*picture],
            Self::Pieces(pieces) => pieces.iter().map(|piece| piece.picture).collect(),
        }
    }
}

/// One sheet or one loose frame of a costume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The picture.
    pub picture: PictureId,
    /// The size of a sheet's frames.
    pub cell: Option<Point>,
    /// The feet of its frames, in place of the costume's.
    pub feet: Option<Point>,
    /// The neck of its frames, in place of the costume's.
    pub neck: Option<Point>,
}

/// An animation that is listed in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnimationSource {
    /// The costume's frames in the order shown, counted from 1.
    pub frames: Vec<u16>,
    /// How long each frame shows.
    pub ticks_per_frame: u16,
    /// Whether the frames are a mouth from shut to wide open, which follows a recorded line.
    pub has_lip_sync: bool,
}

/// Code that runs, and is given the wearer, when an animation comes to one of some frames.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cue {
    /// The animation's name. A name with no facing stands for every facing.
    pub animation: Name,
    /// The frames on which the cue runs, counted from 1 within the animation.
    pub frames: Vec<u16>,
    /// The cue's code.
    pub routine: RoutineId,
}

/// How one animation leads into another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition {
    /// The animation that is left.
    pub from: Name,
    /// The animation that follows.
    pub to: Name,
    /// The animation that plays in between whenever `from` gives way to `to`. If there is none,
    /// `to` follows when `from` has been played once.
    pub through: Option<Name>,
}

/// Where a font's glyphs come from.
#[derive(Clone, Debug)]
pub enum FontSource {
    /// The path of a BDF or PSF file.
    File(String),
    /// A picture that is cut into equal cells, across and then down.
    Sheet {
        /// The sheet.
        picture: PictureId,
        /// The size of one glyph's cell.
        cell: Point,
        /// The character in each cell, in order.
        characters: String,
        /// Whether each glyph is trimmed to its ink.
        is_proportional: bool,
    },
}
