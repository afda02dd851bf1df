//! A list of MIDI channels, as `--mute` and `--solo` take it.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use rheum_audio::{Channel, Command, Message, Score};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Channels(BTreeSet<Channel>);

impl Channels {
    /// The channels on which a score strikes any note.
    pub fn with_notes(score: &Score) -> Self {
        let struck = |(_, message)| match message {
            Message::Channel(channel, Command::NoteOn { velocity: 1.., .. }) => Some(channel),
            _ => None,
        };
        Self(score.messages().filter_map(struck).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = Channel> {
        self.0.iter().copied()
    }

    pub(super) fn contains(&self, channel: Channel) -> bool {
        self.0.contains(&channel)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The numbers as part of a file's name.
    pub(super) fn label(&self) -> String {
        self.numbers().join("-")
    }

    fn numbers(&self) -> Vec<String> {
        self.0.iter().map(Channel::to_string).collect()
    }
}

/// Numbers and ranges with commas between them, such as `2,5-7`.
impl FromStr for Channels {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut channels = BTreeSet::new();
        for part in text.split(',') {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let range = first.trim().parse::<Channel>()?..=last.trim().parse()?;
            ensure!(!range.is_empty(), "a range of channels runs upward, such as 5-7");
            channels.extend(Channel::all().filter(|channel| range.contains(channel)));
        }
        Ok(Self(channels))
    }
}

impl fmt::Display for Channels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.0.len() == 1 { "" } else { "s" };
        write!(f, "channel{plural} {}", self.numbers().join(", "))
    }
}
