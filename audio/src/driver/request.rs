//! What a driver is told about a sound that it is to play.

use std::ops::Range;
use std::time::Duration;

use crate::arrange::{Gain, Priority};
use crate::{Bank, Channel, Repeat};

/// What a sound is for, which decides how it is mixed with others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    /// It is played as it is.
    #[default]
    Effect,
    /// It is lowered while there is speech.
    Music,
    /// A sample of it lowers the music, and on a card with no DAC is made as loud as it can be.
    Speech,
}

/// How to play a score, a sample or a log. The default is once, from the start and at once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playback {
    /// Where to come in, counting through any repeats. Programs, controllers and held notes are as
    /// they would be by then.
    pub start: Duration,
    /// How long after the driver's present moment it begins.
    pub delay: Duration,
    /// How many times to play it.
    pub repeat: Repeat,
    /// The part that repeats, in place of the file's own loop.
    pub loop_range: Option<Range<Duration>>,
    /// How it is mixed with other sources.
    pub role: Role,
    /// Its volume, which is 100 by default. No voice is made louder than it can go.
    pub volume_percent: u16,
    /// Its claim on voices against other sources in the same driver.
    pub priority: Priority,
    /// Whether to bring a tune to the device's usual level, as is done by default. One factor
    /// serves for the whole tune. Scores of under 48 notes, and samples, are played as they are.
    pub even_level: bool,
    /// The options that this score has in place of the device's.
    pub own_options: OwnOptions,
    pub(super) channel_priorities: [Priority; Channel::COUNT],
    pub(super) channel_volumes: [Gain; Channel::COUNT],
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            start: Duration::ZERO,
            delay: Duration::ZERO,
            repeat: Repeat::ONCE,
            loop_range: None,
            role: Role::default(),
            volume_percent: 100,
            priority: Priority::default(),
            even_level: true,
            own_options: OwnOptions::default(),
            channel_priorities: [Priority::default(); Channel::COUNT],
            channel_volumes: [Gain::FULL; Channel::COUNT],
        }
    }
}

impl Playback {
    /// Sets a channel's priority. Every note of a higher channel comes before any of a lower one.
    pub fn set_channel_priority(&mut self, channel: Channel, priority: Priority) {
        self.channel_priorities[usize::from(channel.number() - 1)] = priority;
    }

    /// Turns a channel down. A silent channel leaves its voices to the others.
    pub fn set_channel_volume(&mut self, channel: Channel, volume: Gain) {
        self.channel_volumes[usize::from(channel.number() - 1)] = volume;
    }
}

/// The [options](crate::DeviceOptions) that one score has for itself. By default it has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnOptions {
    /// The FM instruments.
    pub bank: Option<Bank>,
    /// Whether a lone voice plays this score's chords in quick turns, even if not those of others.
    pub arpeggio: bool,
}
