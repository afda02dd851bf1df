//! Changes in what is sounding. They are the same for every device, and are in the world's time:
//! the time since the game began.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rheum_audio::{Mix, Repeat, Role};

use crate::game::Sound;
use crate::world::Serial;

/// A change in what is sounding.
#[derive(Clone)]
pub enum SoundEvent {
    /// A sound begins, or is planned to.
    Start(Box<Start>),
    /// A sound that was started has other volumes or another end.
    Change(Serial, Plan),
    /// A sound that was started ends.
    Stop(Serial),
    /// The world has come to this time. It is sent only for a game whose scripts go by the music's
    /// time, so that the music is kept to it.
    Time(Duration),
}

/// One playing of a sound.
#[derive(Clone)]
pub struct Start {
    /// Identifies it in later events.
    pub serial: Serial,
    /// Its files and settings.
    pub sound: Arc<Sound>,
    /// Whether it is music, an effect or speech.
    pub role: Role,
    /// When it begins, which may be before the plan's time or after it.
    pub time: Duration,
    /// How far into the sound it begins. `None` is at its first note.
    pub offset: Option<Duration>,
    /// Whether it goes round its loop.
    pub repeat: Repeat,
    /// The loop that it has in place of its file's.
    pub loop_range: Option<Range<Duration>>,
    /// Its volumes and its end.
    pub plan: Plan,
}

/// How a sound is to go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// When the plan was made.
    pub time: Duration,
    /// Its gains and its end, with times that count from the game's start.
    pub mix: Mix,
}
