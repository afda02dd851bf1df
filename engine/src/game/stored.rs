//! A program as a built game stores it, in every version. Version 2 adds the key `id`, version 3
//! `has_auto_tone`, version 4 maps and all of a sound's keys but `path` and `priority`, and version 5
//! screens, versions of the art, panels, captions, lights, regions, parallax, and costumes in pieces.
//!
//! A build's identity is a digest of this form, so a key that is added must be left out while it is
//! unused, and the order of the keys must stay.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{layout, program, sound_source};
use crate::game;
use crate::stored::{StoredForm, Text, stored_as, stored_types};

pub(crate) type Point = [i32; 2];
pub(crate) type Colour = [u8; 3];
/// Each item becomes a [`Value`] only as it is written, since many values may share one long list.
type Values = Arc<[game::Value]>;
type Entries = Vec<(Key, game::Value)>;

stored_as! {
    Arc<BTreeMap<game::Key, game::Value>> as Entries:
        |it| it.iter().map(|(key, value)| (Key::store(key), value.clone())).collect(),
        |it| Arc::new(it.into_iter().map(|(key, value)| (key.restore(), value)).collect());
    Values as Values: Arc::clone, |it| it;
    game::Point as Point: |&it| it.into(), game::Point::from;
    game::Colour as Colour: |it| it.0, game::Colour;
    game::RoutineId as u16: |it| it.0, game::RoutineId;
    game::TextId as u16: |it| it.0, game::TextId;
    game::PictureId as u16: |it| it.0, game::PictureId;
}

stored_types! {
    struct Program for program::Program {
        "title" => title: Text,
        #[serde(skip_serializing_if = "Option::is_none")]
        "id" => id: Option<Text>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        "icon" => icon: Option<u16>,
        "seed" => seed: i32,
        "player" => player: Option<Text>,
        "first_room" => first_room: Option<Text>,
        "first_interface" => first_interface: Option<Text>,
        "menu" => menu: Menu,
        "variables" => variables: BTreeMap<Text, Value>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "constants" => constants: BTreeMap<Text, Value>,
        "scripts" => scripts: BTreeMap<Text, Script>,
        "rooms" => rooms: BTreeMap<Text, Room>,
        "things" => things: BTreeMap<Text, Thing>,
        "verbs" => verbs: BTreeMap<Text, Verb>,
        "costumes" => costumes: BTreeMap<Text, Costume>,
        "fonts" => fonts: BTreeMap<Text, Font>,
        "cursors" => cursors: BTreeMap<Text, Cursor>,
        "sounds" => sounds: BTreeMap<Text, Sound>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "films" => films: BTreeMap<Text, Film>,
        "interfaces" => interfaces: BTreeMap<Text, Interface>,
        "pictures" => pictures: Vec<Picture>,
        "listeners" => listeners: Vec<Listener>,
        "animations" => animations: Vec<Text>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "lua" => lua: Option<Lua>,
        "routines" => routines: Vec<Routine>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "symbols" => symbols: BTreeMap<u16, Symbols>,
        "names" => names: Vec<Text>,
        "actors" => actors: Vec<Text>,
        "texts" => texts: Vec<ShownText>,
        "colours" => colours: Vec<Colour>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "screen_size" => screen_size: Option<Point>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "art_folders" => art_folders: BTreeMap<ArtKind, Text>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "panels" => panels: BTreeMap<Text, Panel>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "captions" => captions: BTreeMap<Text, Caption>,
    }

    enum Value for game::Value {
        "nothing" => Nothing,
        "truth" => Truth(truth: bool),
        "number" => Number(number: i32),
        "text" => Text(text: Text),
        "name" => Name(name: Text),
        "point" => Point(point: Point),
        "colour" => Colour(colour: Colour),
        "list" => List(items: Values),
        "map" => Map(entries: Entries),
    }

    enum Key for game::Key {
        "name" => Name(name: Text),
        "text" => Text(text: Text),
    }

    enum Facing for game::Facing {
        "front" => Front,
        "back" => Back,
        "left" => Left,
        "right" => Right,
        "front-left" => FrontLeft,
        "front-right" => FrontRight,
        "back-left" => BackLeft,
        "back-right" => BackRight,
    }

    struct Rect for game::Rect {
        "start" => start: Point,
        "end" => end: Point,
    }

    struct ShownText for program::Text {
        "id" => id: Text,
        "text" => text: Text,
    }

    struct Routine for program::Routine {
        "title" => title: Text,
        "file" => file: Text,
        "locals" => locals: u8,
        "code" => code: Vec<u8>,
        "lines" => lines: Vec<(u16, u32)>,
    }

    struct Symbols for game::Symbols {
        "stops" => stops: Vec<u16>,
        "scopes" => scopes: Vec<(u16, Vec<Text>)>,
    }

    struct Script for program::Script {
        "routine" => routine: u16,
        "parameters" => parameters: u8,
        "room" => room: Option<Text>,
    }

    struct Listener for program::Listener {
        "event" => event: Event,
        "room" => room: Option<Text>,
        "routine" => routine: u16,
        #[serde(skip_serializing_if = "Option::is_none")]
        "region" => region: Option<Text>,
    }

    enum Event for program::Event {
        "start" => Start,
        "load" => Load,
        "enter" => Enter,
        "exit" => Exit,
        "unanswered" => Unanswered,
        "unreachable" => Unreachable,
        "collide" => Collide,
        "key" => Key,
        "click" => Click,
        "hover" => Hover,
        "press" => Press,
        "release" => Release,
        "step-in" => StepIn,
        "step-out" => StepOut,
    }

    struct Lua for game::LuaCode {
        "files" => files: BTreeMap<Text, Text>,
        "entries" => entries: Vec<Text>,
        "functions" => functions: BTreeMap<u16, [u32; 2]>,
        "closure" => closure: Option<u16>,
        "reserved" => reserved: Vec<Text>,
    }

    enum Picture for program::PictureSource {
        "file" => File {
            "path" => path: Text,
            "part" => part: Option<Rect>,
            "clear" => clear: Option<Clear>,
        },
        "pixels" => Pixels(lines: Vec<Text>),
    }

    enum Clear for program::Clear {
        "index" => Index(index: u8),
        "colour" => Colour(colour: Colour),
    }

    struct Room for program::Room {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        "label" => label: Option<u16>,
        "background" => background: Option<u16>,
        "z_planes" => z_planes: BTreeMap<u8, ZPlane>,
        "boxes" => boxes: Vec<WalkBox>,
        "cycles" => cycles: Vec<Cycle>,
        "interface" => interface: Option<Text>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        "has_auto_tone" => has_auto_tone: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        "parallax" => parallax: Vec<Parallax>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        "regions" => regions: Vec<Region>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "colour_ranges" => colour_ranges: BTreeMap<Text, RangeInclusive<u16>>,
    }

    struct ZPlane for program::ZPlane {
        "mask" => mask: u16,
        "baseline" => baseline: Option<i32>,
    }

    struct WalkBox for game::WalkBox {
        "name" => name: Text,
        "corners" => corners: Vec<Point>,
        "scale_percent" => scale_percent: Option<[i32; 2]>,
        "behind" => behind: Option<Vec<u8>>,
        "footstep" => footstep: Option<Text>,
        "starts_off" => starts_off: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        "light" => light: Option<Light>,
    }

    struct Light for game::Light {
        "tint" => tint: Colour,
        "percent" => percent: u16,
    }

    struct Region for game::Region {
        "name" => name: Text,
        "corners" => corners: Vec<Point>,
    }

    struct Parallax for program::Parallax {
        "picture" => picture: u16,
        "corner" => corner: Point,
        "speed_percent" => speed_percent: i32,
    }

    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum ArtKind for game::ArtKind {
        "vga" => Vga,
        "cga" => Cga,
        "hercules" => Hercules,
    }

    struct Cycle for program::Cycle {
        "name" => name: Text,
        "first" => first: u8,
        "last" => last: u8,
        "ticks_per_step" => ticks_per_step: u16,
        "is_backwards" => is_backwards: bool,
    }

    struct Thing for program::Thing {
        "is_actor" => is_actor: bool,
        "order" => order: u32,
        "label" => label: Option<u16>,
        "room" => room: Option<Text>,
        "carried_by" => carried_by: Option<Text>,
        "at" => at: Option<Point>,
        "area" => area: Option<Rect>,
        "facing" => facing: Facing,
        "stand_at" => stand_at: Option<Point>,
        "stand_facing" => stand_facing: Option<Facing>,
        "is_used_from_afar" => is_used_from_afar: bool,
        "is_untouchable" => is_untouchable: bool,
        "ignores_boxes" => ignores_boxes: bool,
        "baseline" => baseline: Option<i32>,
        "states" => states: Vec<Text>,
        "looks" => looks: Looks,
        "looks_by_state" => looks_by_state: BTreeMap<Text, Looks>,
        "costume" => costume: Option<Text>,
        "talk_colour" => talk_colour: Option<Colour>,
        "font" => font: Option<Text>,
        "pixels_per_second" => pixels_per_second: Option<i32>,
        "default_verb" => default_verb: Option<Text>,
        "handlers" => handlers: Vec<Handler>,
    }

    struct Looks for program::Looks {
        "picture" => picture: Option<u16>,
        "icon" => icon: Option<u16>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "corner" => corner: Option<Point>,
    }

    struct Handler for program::Handler {
        "verb" => verb: Option<Text>,
        "partner" => partner: Partner,
        "routine" => routine: u16,
    }

    enum Partner for program::Partner {
        "alone" => Alone,
        "named" => Named(name: Text),
        "anything" => Anything,
    }

    struct Verb for program::Verb {
        "label" => label: u16,
        "link" => link: Option<u16>,
        "key" => key: Option<char>,
        "cursor" => cursor: Option<Text>,
        "is_used_from_afar" => is_used_from_afar: bool,
        "fallback" => fallback: Option<u16>,
    }

    struct Costume for program::CostumeSource {
        "frames" => frames: Option<Frames>,
        "feet" => feet: Option<Point>,
        "animations" => animations: BTreeMap<Text, Animation>,
        "cues" => cues: Vec<Cue>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        "transitions" => transitions: Vec<Transition>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "feet_by_frame" => feet_by_frame: BTreeMap<u16, Point>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "head" => head: Option<Text>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "neck" => neck: Option<Point>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "necks_by_frame" => necks_by_frame: BTreeMap<u16, Option<Point>>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        "idles" => idles: Vec<(Text, u16)>,
    }

    enum Frames for program::FrameSource {
        "aseprite" => Aseprite(path: Text),
        "sheet" => Sheet { "picture" => picture: u16, "cell" => cell: Point },
        "pieces" => Pieces(pieces: Vec<Piece>),
    }

    struct Piece for program::Piece {
        "picture" => picture: u16,
        "cell" => cell: Option<Point>,
        "feet" => feet: Option<Point>,
        "neck" => neck: Option<Point>,
    }

    struct Animation for program::AnimationSource {
        "frames" => frames: Vec<u16>,
        "ticks_per_frame" => ticks_per_frame: u16,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        "has_lip_sync" => has_lip_sync: bool,
    }

    struct Cue for program::Cue {
        "animation" => animation: Text,
        "frames" => frames: Vec<u16>,
        "routine" => routine: u16,
    }

    struct Transition for program::Transition {
        "from" => from: Text,
        "to" => to: Text,
        "through" => through: Option<Text>,
    }

    enum Font for program::FontSource {
        "file" => File(path: Text),
        "sheet" => Sheet {
            "picture" => picture: u16,
            "cell" => cell: Point,
            "characters" => characters: Text,
            "is_proportional" => is_proportional: bool,
        },
    }

    struct Sound for game::SoundSource {
        "path" => path: Text,
        "priority" => priority: i8,
        #[serde(skip_serializing_if = "Option::is_none")]
        "tune" => tune: Option<u16>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "volume_percent" => volume_percent: Option<u16>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "looping" => looping: Option<Looping>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "bank" => bank: Option<Text>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        "arpeggio" => arpeggio: bool,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "channel_priorities" => channel_priorities: BTreeMap<u8, i8>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "variants" => variants: BTreeMap<Text, Option<Text>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "tempo" => tempo: Option<Tempo>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "markers" => markers: BTreeMap<Text, Position>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "sections" => sections: BTreeMap<Text, Passage>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "layers" => layers: BTreeMap<Text, Layer>,
    }

    enum Looping for sound_source::Looping {
        "off" => Off,
        "on" => On,
        "passage" => Passage(passage: Passage),
    }

    struct Tempo for sound_source::Tempo {
        "millibeats_per_minute" => millibeats_per_minute: u32,
        "beats_per_bar" => beats_per_bar: u8,
    }

    enum Position for sound_source::Position {
        "marker" => Marker(text: Text),
        "bar" => Bar(number: u16),
        "micros" => Micros(micros: u64),
    }

    struct Passage for sound_source::Passage {
        "start" => start: Position,
        "end" => end: Option<Position>,
    }

    struct Layer for sound_source::Layer {
        "channels" => channels: Vec<u8>,
        "starts_off" => starts_off: bool,
    }

    struct Film for game::FilmSource {
        "path" => path: Text,
        "sound" => sound: Option<Text>,
        "parts" => parts: BTreeMap<Text, RangeInclusive<u16>>,
    }

    struct Interface for layout::Interface {
        "view" => view: Rect,
        "backdrop" => backdrop: Option<(u16, Point)>,
        "font" => font: Option<Text>,
        "cursor" => cursor: Option<Text>,
        "colours" => colours: Colours,
        "sentence_line" => sentence_line: Option<Rect>,
        "choices" => choices: Rect,
        "inventory" => inventory: Option<Inventory>,
        "buttons" => buttons: Vec<Button>,
        "click" => click: ClickVerb,
        "right_click" => right_click: ClickVerb,
        "item_click" => item_click: ClickVerb,
    }

    struct Colours for layout::Colours {
        "paper" => paper: Colour,
        "text" => text: Colour,
        "highlight" => highlight: Colour,
        "sentence" => sentence: Colour,
    }

    struct ClickVerb for layout::ClickVerb {
        "prefers_default" => prefers_default: bool,
        "verb" => verb: Option<Text>,
    }

    struct Inventory for layout::Inventory {
        "area" => area: Rect,
        "columns" => columns: u8,
        "rows" => rows: u8,
    }

    struct Button for layout::Button {
        "area" => area: Rect,
        "action" => action: ButtonAction,
        "label" => label: Option<u16>,
        "picture" => picture: Option<u16>,
        "key" => key: Option<char>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "value" => value: Option<Value>,
    }

    struct Panel for layout::Panel {
        "area" => area: Rect,
        "picture" => picture: Option<u16>,
        "font" => font: Option<Text>,
        "colours" => colours: Colours,
        "inventory" => inventory: Option<Inventory>,
        "buttons" => buttons: Vec<Button>,
        "stays" => stays: bool,
    }

    struct Caption for layout::Caption {
        "text" => text: Option<u16>,
        "at" => at: Point,
        "alignment" => alignment: Alignment,
        "width" => width: Option<i32>,
        "font" => font: Option<Text>,
        "colour" => colour: Option<Colour>,
        "room" => room: Option<Text>,
        "panel" => panel: Option<Text>,
    }

    enum Alignment for layout::Alignment {
        "left" => Left,
        "center" => Center,
        "right" => Right,
    }

    enum ButtonAction for layout::ButtonAction {
        "verb" => Verb(verb: Text),
        "script" => Script(script: Text),
        "scroll" => Scroll(rows: i8),
        "menu" => Menu,
    }

    struct Cursor for layout::Cursor {
        "picture" => picture: Option<u16>,
        "hot_spot" => hot_spot: Option<Point>,
    }

    struct Menu for layout::MenuStyle {
        "font" => font: Option<Text>,
        "colours" => colours: Colours,
        "words" => words: BTreeMap<MenuWord, u16>,
    }

    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum MenuWord for layout::MenuWord {
        "paused" => Paused,
        "resume" => Resume,
        "save" => Save,
        "load" => Load,
        "text-speed" => TextSpeed,
        "volume" => Volume,
        "language" => Language,
        "restart" => Restart,
        "quit" => Quit,
        "back" => Back,
        "empty" => Empty,
        "unreadable" => Unreadable,
        "not-saved" => NotSaved,
        "not-loaded" => NotLoaded,
        "are-you-sure" => AreYouSure,
        "continue" => Continue,
        "new-game" => NewGame,
        "automatic" => Automatic,
        "saved" => Saved,
        "video" => Video,
        "sound" => Sound,
        "monitor" => Monitor,
    }
}

/// The Lua kernel, which a save holds, takes values in this form too.
impl From<game::Value> for Value {
    fn from(value: game::Value) -> Self {
        Self::store(&value)
    }
}

impl From<Value> for game::Value {
    fn from(value: Value) -> Self {
        value.restore()
    }
}

/// The Lua kernel names events in this form too.
impl From<Event> for program::Event {
    fn from(event: Event) -> Self {
        event.restore()
    }
}
