//! The parts of a save as they are stored. Every version shares the story and what is under way, to
//! which version 3 adds keys for music and mixing, and version 4 for light, motion, panels, captions,
//! the pointer and the game's own saves.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{recovery, requests};
use crate::game::stored::{
    Colour, Facing, Film, Light, Point, Routine, Script, Symbols, Value, WalkBox,
};
use crate::stored::{Text, stored_as, stored_types};
use crate::world::{
    self, reload, sim::animation, sim::captions, sim::film, sim::light, sim::mix, sim::playing,
    sim::rooms, sim::speech, sim::story, sim::tween, sim::walking, sim::wipe, ui::mouse,
    ui::pointer, ui::sentence, vm::interpreter, vm::lua, vm::tasks,
};

stored_as! {
    Arc<story::Story> as Story: |it| Story::store(&**it), |it| Arc::new(it.restore());
    world::Serial as u64: |it| it.0, world::Serial;
    world::TextSpeed as i32: |&it| it.into(), world::TextSpeed::from;
}

stored_types! {
    struct Header for super::SaveHeader {
        "title" => title: Text,
        #[serde(skip_serializing_if = "Option::is_none")]
        "id" => id: Option<Text>,
        "build" => build: Text,
        "room" => room: Option<Text>,
        "ticks_played" => ticks_played: u64,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        "has_checkpoint" => has_checkpoint: bool,
    }

    struct Story for story::Story {
        "variables" => variables: BTreeMap<Text, Value>,
        "things" => things: BTreeMap<Text, Changes>,
        "room" => room: Option<Text>,
        "player" => player: Option<Text>,
        "camera" => camera: Camera,
        "boxes" => boxes: BTreeMap<Text, BTreeMap<Text, bool>>,
        "cycles" => cycles: BTreeMap<Text, BTreeMap<Text, bool>>,
        "spent_choices" => spent_choices: Vec<Text>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "reworded_choices" => reworded_choices: BTreeMap<Text, Text>,
        "music" => music: Option<Text>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "music_section" => music_section: Option<Text>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "volumes" => volumes: BTreeMap<Text, u8>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "layers" => layers: BTreeMap<Text, bool>,
        "interface" => interface: Option<Text>,
        "cursor" => cursor: Option<Text>,
        "pick_ups" => pick_ups: u32,
        "random" => random: u64,
        "is_over" => is_over: bool,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        "is_lost" => is_lost: bool,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "room_lights" => room_lights: BTreeMap<Text, Light>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "range_lights" => range_lights: BTreeMap<Text, Light>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "torch" => torch: Option<Torch>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        "panels" => panels: Vec<(Text, Point)>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "captions" => captions: BTreeMap<Text, CaptionChanges>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "turns" => turns: BTreeMap<Text, u32>,
    }

    struct Changes for story::Changes {
        "whereabouts" => location: Option<Whereabouts>,
        "position" => position: Option<Point>,
        "facing" => facing: Option<Facing>,
        "state" => state: Option<Text>,
        "label" => label: Option<Text>,
        "is_touchable" => is_touchable: Option<bool>,
        "costume" => costume: Option<Text>,
        "pose" => pose: Option<Pose>,
        "recolours" => recolours: Vec<(Colour, Colour)>,
        "talk_colour" => talk_colour: Option<Colour>,
        "pixels_per_second" => pixels_per_second: Option<i32>,
        "scale_percent" => scale_percent: Option<i32>,
        "ignores_boxes" => ignores_boxes: Option<bool>,
        "leader" => leader: Option<(Text, i32)>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "light" => light: Option<Light>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "elevation" => elevation: Option<i32>,
    }

    struct Torch for light::Torch {
        "bearer" => bearer: Option<Text>,
        "radius" => radius: i32,
    }

    struct CaptionChanges for captions::CaptionChanges {
        "text" => text: Option<Text>,
        "position" => position: Option<Point>,
        "colour" => colour: Option<Colour>,
    }

    enum Whereabouts for story::Location {
        "nowhere" => Nowhere,
        "room" => Room(room: Text),
        "carried" => Carried { "by" => by: Text, "turn" => turn: u32 },
    }

    struct Pose for story::Pose {
        "animation" => animation: Text,
        "manner" => manner: Manner,
    }

    enum Manner for story::Manner {
        "once" => Once,
        "looping" => Looping,
        "holding" => Holding,
    }

    struct Camera for story::Camera {
        "corner" => corner: Point,
        "follows" => follows: Option<Text>,
        "heading_for" => heading_for: Option<Point>,
    }

    struct Live for world::Activity {
        "tick" => tick: u64,
        "last_serial" => last_serial: u64,
        "tasks" => tasks: Vec<Task>,
        "answering" => answering: Option<u64>,
        "answering_idle_ticks" => answering_idle_ticks: i32,
        "walks" => walks: BTreeMap<Text, Walk>,
        "motions" => motions: BTreeMap<Text, Motion>,
        "touching" => touching: Vec<(Text, Text)>,
        "speeches" => speeches: Vec<Speech>,
        "text_speed" => text_speed: i32,
        "sounds" => sounds: Vec<Playing>,
        #[serde(default)]
        "music" => music: Vec<Playing>,
        #[serde(default)]
        "mix" => mix: Mix,
        "screening" => playback: Option<Screening>,
        "fading" => fading: Fading,
        "shakes_until_tick" => shakes_until_tick: u64,
        "controls" => controls: Controls,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        "tweens" => tweens: Vec<Tween>,
        #[serde(skip_serializing_if = "Option::is_none")]
        "wipe" => wipe: Option<Wipe>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        "saves" => saves: BTreeMap<u8, SaveSummary>,
    }

    struct Tween for tween::Tween {
        "quantity" => quantity: Quantity,
        "from" => from: [i32; 3],
        "to" => to: [i32; 3],
        "since_tick" => since_tick: u64,
        "until_tick" => until_tick: u64,
    }

    enum Quantity for tween::Quantity {
        "position" => Position(thing: Text),
        "elevation" => Elevation(thing: Text),
        "caption" => Caption(caption: Text),
        "tint" => Tint(surface: Surface),
        "brightness" => Brightness(surface: Surface),
    }

    enum Surface for light::Surface {
        "room" => Room(room: Text),
        "thing" => Thing(thing: Text),
        "range" => Range(range: Text),
    }

    struct Wipe for wipe::Wipe {
        "style" => style: WipeStyle,
        "earlier" => earlier: Story,
        "since_tick" => since_tick: u64,
        "until_tick" => until_tick: u64,
    }

    enum WipeStyle for wipe::WipeStyle {
        "iris" => Iris,
        "dissolve" => Dissolve,
        "wipe-left" => WipeLeft,
        "wipe-right" => WipeRight,
        "wipe-up" => WipeUp,
        "wipe-down" => WipeDown,
        "scroll-left" => ScrollLeft,
        "scroll-right" => ScrollRight,
        "scroll-up" => ScrollUp,
        "scroll-down" => ScrollDown,
    }

    struct SaveSummary for requests::SaveSummary {
        "room" => room: Option<Text>,
        "ticks_played" => ticks_played: u64,
    }

    struct Task for tasks::Task {
        "serial" => serial: u64,
        "origin" => origin: Origin,
        "room" => room: Option<Text>,
        "wait" => wait: Option<Wait>,
        "holds" => holds: u32,
        "offers" => offers: Vec<Offer>,
        "chosen" => chosen: Option<i32>,
        "has_ended" => has_ended: bool,
        "thread" => thread: Thread,
    }

    enum Origin for tasks::Origin {
        "script" => Script { "name" => name: Text, "arguments" => arguments: Vec<Value> },
        "entry" => Entry,
        "sentence" => Sentence(values: Vec<Value>),
        "event" => Event,
        "console" => Console,
    }

    enum Wait for tasks::Wait {
        "Tick" => Tick(tick: u64),
        "Walk" => Walk(actor: Text),
        "Speech" => Speech(serial: u64),
        "AllSpeech" => AllSpeech,
        "Camera" => Camera,
        "Choice" => Choice,
        "Named" => Named(name: Text),
        "Task" => Task(serial: u64),
        "Film" => Film { "lap" => lap: u64, "frame" => frame: Option<usize> },
        "Tween" => Tween(quantity: Quantity),
        "Sentence" => Sentence,
        "Typing" => Typing { "caption" => caption: Text, "most" => most: u16 },
    }

    struct Offer for tasks::Choice {
        "number" => number: i32,
        "text" => text: Text,
        "once" => once: Option<Text>,
    }

    struct Thread for interpreter::Thread {
        "calls" => calls: Vec<Call>,
        "stack" => stack: Vec<Value>,
        #[serde(default)]
        "is_before_line" => is_before_line: bool,
    }

    struct Call for interpreter::Call {
        "routine" => routine: u16,
        "offset" => offset: usize,
        "base" => base: usize,
    }

    struct Walk for walking::Walk {
        "goal" => goal: Point,
        "from" => from: Point,
        "turns" => turns: Vec<Point>,
        "progress" => progress: i64,
        "end_facing" => end_facing: Option<Facing>,
    }

    struct Motion for animation::Motion {
        "action" => action: Text,
        "since_tick" => since_tick: u64,
        "through" => through: Option<Text>,
        #[serde(default)]
        "rested_since_tick" => rested_since_tick: u64,
    }

    struct Speech for speech::Speech {
        "serial" => serial: u64,
        "voice" => voice: Voice,
        "text" => text: Text,
        "since_tick" => since_tick: u64,
        "until_tick" => until_tick: u64,
        #[serde(default)]
        "skipped_ticks" => skipped_ticks: u64,
        "recording" => recording: Option<Text>,
    }

    enum Voice for speech::Voice {
        "Thing" => Thing(name: Text),
        "Narrator" => Narrator(point: Option<Point>, colour: Option<Colour>),
    }

    struct Playing for world::ActiveSound {
        "serial" => serial: u64,
        "sound" => sound: Text,
        "since_tick" => since_tick: u64,
        "until_tick" => until_tick: Option<u64>,
        "from_tick" => from_tick: Option<u64>,
        "is_hushed" => is_muted: bool,
        #[serde(default)]
        "early_micros" => early_micros: [u16; 2],
        #[serde(default)]
        "fade_ticks" => fade_ticks: [u32; 2],
        #[serde(default)]
        "full_micros" => full_micros: u64,
        #[serde(default)]
        "course" => course: SoundCourse,
    }

    #[derive(Default)]
    struct SoundCourse for playing::Course {
        "section" => section: Option<Text>,
        "from_micros" => from_micros: u64,
        "repeats" => repeats: bool,
    }

    #[derive(Default)]
    struct Mix for mix::Mix {
        "volumes" => volumes: BTreeMap<Text, Glide>,
        "layers" => layers: BTreeMap<Text, Glide>,
        "counts_beats" => counts_beats: bool,
    }

    struct Glide for mix::Glide {
        "from_level" => from: Option<u16>,
        "start_micros" => start_micros: u64,
        "ticks" => ticks: u32,
    }

    struct Screening for film::FilmPlayback {
        "film" => film: Text,
        "course" => segment: Course,
        "lap" => lap: u64,
        "since_tick" => since_tick: u64,
        "from_tick" => from_tick: u64,
    }

    struct Course for film::FilmSegment {
        "part" => part: Option<Text>,
        "manner" => manner: Manner,
        "task" => task: u64,
    }

    struct Fading for rooms::Fading {
        "from" => from: u8,
        "to" => to: u8,
        "since_tick" => since_tick: u64,
        "until_tick" => until_tick: u64,
    }

    struct Controls for pointer::Controls {
        "pointer" => pointer: Point,
        "verb" => verb: Option<Text>,
        "first" => first: Option<Text>,
        "errand" => pending_action: Option<Errand>,
        "inventory_row" => inventory_row: usize,
        "choice_row" => choice_row: usize,
        #[serde(default)]
        "mouse" => mouse: Mouse,
    }

    #[derive(Default)]
    struct Mouse for mouse::Mouse {
        "held" => held: Vec<MouseButton>,
        "hovered" => hovered: Vec<Value>,
    }

    enum MouseButton for mouse::MouseButton {
        "left" => Left,
        "right" => Right,
    }

    enum Errand for sentence::PendingAction {
        "Stroll" => Stroll,
        "Sentence" => Sentence {
            "sentence" => sentence: Sentence,
            "target" => target: Text,
            "goal" => goal: Point,
            "chases" => chases: u8,
        },
    }

    struct Sentence for sentence::Sentence {
        "verb" => verb: Text,
        "first" => first: Text,
        "second" => second: Option<Text>,
    }

    struct Excerpt for reload::Excerpt {
        "routines" => routines: BTreeMap<u16, Routine>,
        "symbols" => symbols: BTreeMap<u16, Symbols>,
        "scripts" => scripts: BTreeMap<Text, Script>,
        "names" => names: BTreeMap<u16, Text>,
        "actors" => actors: BTreeMap<u8, Text>,
        "texts" => texts: BTreeMap<u16, Text>,
        "boxes" => boxes: BTreeMap<Text, Vec<WalkBox>>,
        "film" => film: Option<(Film, u64)>,
        "choices" => choices: Vec<OnceChoice>,
        "lua" => lua: Option<LuaGame>,
    }

    struct OnceChoice for crate::game::OnceChoice {
        "id" => id: Text,
        "owner" => owner: Text,
        "words" => words: Text,
        "is_joined" => is_joined: bool,
        "body" => body: Option<Text>,
    }

    struct LuaGame for lua::LuaGame {
        "files" => files: BTreeMap<Text, Text>,
        "entries" => entries: Vec<Text>,
        "things" => things: Vec<Text>,
        "rooms" => rooms: Vec<Text>,
        "verbs" => verbs: Vec<Text>,
        "scripts" => scripts: Vec<Text>,
    }

    struct Recovery for recovery::Recovery {
        "fields" => fields: Option<Fields>,
        "checkpoint" => point: Option<Progress>,
        "checkpoint_fields" => point_fields: Option<Fields>,
    }

    struct Progress for recovery::Progress {
        "story" => story: Story,
        "running" => running: Vec<Origin>,
    }

    struct Fields for lua::Fields {
        "tables" => tables: Vec<Vec<(Datum, Datum)>>,
    }

    enum Datum for lua::Datum {
        "truth" => Truth(truth: bool),
        "integer" => Integer(number: i64),
        "float" => Float(digits: Text),
        "text" => Text(text: Text),
        "bytes" => Bytes(bytes: Vec<u8>),
        "object" => Object(name: Text),
        "name" => Name(name: Text),
        "table" => Table(number: u32),
        "point" => Point(number: u32),
    }
}
