//! The syntax tree of a walk.

use std::path::PathBuf;

use anyhow::Result;
use rheum_audio::Device;
use rheum_video::Backend;

use crate::Plugs;
use rheum_engine::game::{Name, Point, Rect, Value};
use rheum_engine::translation::Code;
use rheum_engine::world::Input;
use rheum_frontend::flags::{SoundFlags, VideoFlags};

pub(super) struct WalkLine {
    /// The line's number in the file, counted from 1.
    pub number: usize,
    /// The step as it was written, without its comment.
    pub text: String,
    pub step: Step,
}

impl WalkLine {
    /// Whether the step begins a game: `start`, or `load` from a file.
    pub(super) fn is_start(&self) -> bool {
        matches!(&self.step, Step::Game(GameStep::Act(act)) if matches!(act.action, Action::Start | Action::LoadFile(_)))
    }
}

pub(super) enum Step {
    Game(GameStep),
    Show(PathBuf),
    Play(PathBuf),
    Shot(String),
    /// A listen's name, and its length in ticks. `None` is the whole tune.
    Listen(String, Option<u64>),
    Video(Selection<VideoFlags>),
    Sound(Selection<SoundFlags>),
    /// The language of the shots that follow.
    Language(Code),
    Tolerance(Tolerance),
    /// An area for later shots to ignore. `None` clears all such areas.
    Ignore(Option<Rect>),
}

/// A step in a game.
pub(super) enum GameStep {
    Act(Act),
    Expect(Condition),
    ExpectUnsaid(Quotation),
    Wait(Until),
    Save(String),
    /// Reseeds the game's random numbers.
    Seed(u32),
}

pub(super) struct Act {
    pub action: Action,
    pub pace: Pace,
    /// Whether the step is written with `try`, and so passes even if the player does not get there.
    pub has_try: bool,
    /// Whether the step is from a walk that an older rheum wrote without `try`. Falling short is
    /// then reported, but is no failure.
    pub is_excused: bool,
}

/// How long an action is played before the next step begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    /// Until it is the player's turn again.
    All,
    /// Until a cut-scene begins, because the next step is `skip`.
    UntilCutScene,
    /// Only for the tick of its input.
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
    /// A choice by its number on the screen, counted from 1.
    ChooseNumber(usize),
    Press(Name, Option<Value>),
    Skip,
    Raw(Vec<Input>),
}

impl Action {
    /// Whether the action starts something new. Skipping, changing the text speed and moving the
    /// pointer do not.
    pub(super) fn begins_something(&self) -> bool {
        let is_idle = |it: &Input| {
            it.only_points()
                || matches!(
                    it,
                    Input::SkipLine | Input::NextPage | Input::Release(_) | Input::TextSpeed(_)
                )
        };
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
    /// Written `game is won` or `game is lost`.
    Ended {
        is_lost: bool,
    },
    /// An expression of the script language.
    True(String),
}

/// Part of a line that the player has been shown since the last action.
pub(super) struct Quotation {
    pub words: String,
    pub speaker: Option<Name>,
}

/// The name that stands for the usual modes. Other modes can be named beside it.
pub(super) const ALL: &str = "all";

/// Some modes or devices, with their options.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection<Flags> {
    /// The names of the modes or devices. `None` selects every device, or the usual modes.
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
        let takes_usual = self.has(ALL);
        let is_selected = |&backend: &&dyn Backend| {
            (takes_usual && plugs.is_usual(backend))
                || (self.names.is_some() && self.has(backend.mode().name))
        };
        plugs.backends().iter().copied().filter(is_selected).collect()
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
