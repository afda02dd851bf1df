//! A walk as the bare inputs of each tick, which a page can replay with no compiler.
//!
//! Only the page that holds a tape ever reads it, so its format may change freely.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use rheum_engine::game::{Facing, Game, Point};
use rheum_engine::session::ReplayEvent;
use rheum_engine::world::{Input, MouseButton, Save, TextSpeed, World};
use serde::{Deserialize, Serialize};

// The engine's own types have no serialised form, so that no stored format can come to depend on one.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Input")]
enum InputForm {
    PointAt(#[serde(with = "PointForm")] Point),
    Nudge(#[serde(with = "PointForm")] Point),
    Step(#[serde(with = "FacingForm")] Facing),
    Cycle(i8),
    Click,
    RightClick,
    Hold(#[serde(with = "ButtonForm")] MouseButton),
    Release(#[serde(with = "ButtonForm")] MouseButton),
    Scroll(i8),
    Key(char),
    Choose(usize),
    SkipLine,
    NextPage,
    Skip,
    TextSpeed(TextSpeed),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Point")]
struct PointForm {
    x: i32,
    y: i32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Facing")]
enum FacingForm {
    Front,
    Back,
    Left,
    Right,
    FrontLeft,
    FrontRight,
    BackLeft,
    BackRight,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "MouseButton")]
pub enum ButtonForm {
    Left,
    Right,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct TapedInput(#[serde(with = "InputForm")] Input);

#[derive(Serialize, Deserialize)]
enum Entry {
    /// So many ticks, each with these inputs.
    Ticks(usize, Vec<TapedInput>),
    /// Another world, as a save.
    Replace(Vec<u8>),
}

/// A shot or a listen.
#[derive(Serialize, Deserialize)]
pub struct Mark {
    pub name: String,
    /// The events that a listen lasts for. A shot's range is empty.
    pub events: Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Tape {
    entries: Vec<Entry>,
    pub marks: Vec<Mark>,
}

impl Tape {
    pub fn new(events: impl IntoIterator<Item = ReplayEvent>, marks: Vec<Mark>) -> Result<Self> {
        let mut entries = Vec::new();
        for event in events {
            let inputs: Vec<_> = match event {
                ReplayEvent::Tick(inputs) => inputs.into_iter().map(TapedInput).collect(),
                ReplayEvent::Replace(world) => {
                    entries.push(Entry::Replace(world.save()?));
                    continue;
                }
            };
            match entries.last_mut() {
                Some(Entry::Ticks(count, last)) if inputs == *last => *count += 1,
                _ => entries.push(Entry::Ticks(1, inputs)),
            }
        }
        Ok(Self { entries, marks })
    }

    pub fn read(file: &[u8]) -> Result<Self> {
        Ok(serde_json::from_slice(file)?)
    }

    pub fn to_file(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(self)?)
    }

    pub fn events(&self, game: &Arc<Game>) -> Result<Vec<ReplayEvent>> {
        let mut events = Vec::new();
        for entry in &self.entries {
            match entry {
                Entry::Ticks(count, inputs) => {
                    let tick = ReplayEvent::Tick(inputs.iter().map(|it| it.0).collect());
                    events.extend(std::iter::repeat_n(tick, *count));
                }
                Entry::Replace(save) => {
                    let world = World::load(game.clone(), &Save::read(save)?)?.world;
                    events.push(ReplayEvent::Replace(world.into()));
                }
            }
        }
        Ok(events)
    }
}
