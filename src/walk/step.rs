//! What a walk can say.

use std::path::PathBuf;

use anyhow::Result;
use rheum_audio::Device;
use rheum_video::Backend;

use crate::Plugs;
use crate::flags::{SoundFlags, VideoFlags};
use rheum_engine::game::{Name, Point, Rect};
use rheum_engine::translation::Code;
use rheum_engine::world::Input;

pub(super) struct Line {
    /// Counted from 1.
    pub number: usize,
    /// As it was written, without its comment.
    pub text: String,
    pub step: Step,
}

impl Line {
    /// Whether a game can begin with it.
    pub(super) fn is_start(&self) -> bool {
        matches!(&self.step, Step::Move(Move::Act(act)) if matches!(act.action, Action::Start | Action::LoadFile(_)))
    }
}

pub(super) enum Step {
    Move(Move),
    Show(PathBuf),
    Play(PathBuf),
    Shot(String),
    /// With its length in ticks, unless it is all of a tune.
    Listen(String, Option<u64>),
    Video(Selection<VideoFlags>),
    Sound(Selection<SoundFlags>),
    /// That of the shots that follow.
    Language(Code),
    Tolerance(Tolerance),
    /// `None` ends all ignoring.
    Ignore(Option<Rect>),
}

/// A step in a game.
pub(super) enum Move {
    Act(Act),
    Expect(Condition),
    ExpectUnsaid(Quotation),
    Wait(Until),
    Save(String),
}

pub(super) struct Act {
    pub action: Action,
    pub pace: Pace,
    /// Written `try`: the player need not get there.
    pub may_come_to_nothing: bool,
    /// It is from a walk that rheum wrote without `try`, so falling short is told of but no failure.
    pub is_excused: bool,
}

/// How much of what an action sets off is watched before the next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    All,
    /// The next step is `skip`.
    UntilCutScene,
    Meanwhile,
}

pub(super) enum Action {
    Start,
    Load(String),
    LoadFile(PathBuf),
    Sentence {
        verb: String,
        first: Name,
        second: Option<Name>,
    },
    Stroll(Point),
    ChooseWords(String),
    /// Counted from 1.
    ChooseNumber(usize),
    Press(Name),
    Skip,
    Raw(Vec<Input>),
}

impl Action {
    /// Hurrying a line or a scene along begins nothing new, and nor does moving the pointer.
    pub(super) fn begins_something(&self) -> bool {
        let is_idle =
            |it: &Input| it.only_points() || matches!(it, Input::SkipLine | Input::TextSpeed(_));
        match self {
            Self::Raw(inputs) => !inputs.iter().all(is_idle),
            _ => !matches!(self, Self::Skip),
        }
    }
}

pub(super) enum Until {
    PlayersTurn,
    Ticks(u64),
    Holds(Condition),
}

pub(super) enum Condition {
    Said(Quotation),
    /// Written `game is over`.
    Over,
    NotOver,
    /// An expression of the script language.
    True(String),
}

/// Part of a line that the player has been shown since the last action.
pub(super) struct Quotation {
    pub words: String,
    pub speaker: Option<Name>,
}

/// Some modes or devices, with their options.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection<Flags> {
    /// `None` is all of them.
    pub names: Option<Vec<String>>,
    pub flags: Flags,
}

impl<Flags> Selection<Flags> {
    pub(crate) fn has(&self, name: &str) -> bool {
        self.names.as_ref().is_none_or(|names| names.iter().any(|it| it.eq_ignore_ascii_case(name)))
    }
}

impl Selection<VideoFlags> {
    /// Fails on a flag that no golden of these modes would heed.
    pub(crate) fn check(&self, plugs: &Plugs) -> Result<()> {
        self.flags.check_golden()?;
        self.flags.check_modes(&self.backends(plugs), plugs)
    }

    pub(crate) fn backends(&self, plugs: &Plugs) -> Vec<&'static dyn Backend> {
        plugs.backends().iter().copied().filter(|it| self.has(it.mode().name)).collect()
    }
}

impl Selection<SoundFlags> {
    /// Fails on a flag that none of these devices would heed.
    pub(crate) fn check(&self, plugs: &Plugs) -> Result<()> {
        self.flags.check_devices(&self.devices(plugs), plugs)
    }

    pub(crate) fn devices(&self, plugs: &Plugs) -> Vec<Device> {
        plugs.devices().iter().copied().filter(|it| self.has(it.name())).collect()
    }
}

/// How far a picture may be from its golden.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tolerance {
    pub pixels: usize,
    pub percent_of_pixels: f64,
    /// A pixel counts as changed if its red, green or blue is off by more, out of 255.
    pub levels: u8,
}
