//! What the source declares about a tune, an effect or a recording.

use std::collections::BTreeMap;
use std::fmt;

use super::Name;

/// A `sound` declaration.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SoundSource {
    /// The score or the sample, within the game. It keeps time for every device.
    pub path: String,
    /// The sound's claim on voices when it is played as an effect. Music has 0.
    pub priority: i8,
    /// Which tune of a file that holds several, from 1.
    pub tune: Option<u16>,
    /// Its volume, if that is not 100.
    pub volume_percent: Option<u16>,
    /// Without this, music loops as its file says and an effect is played once.
    pub looping: Option<Looping>,
    /// The file of its own FM instruments.
    pub bank: Option<String>,
    /// Whether the speaker plays its chords in quick turns.
    pub arpeggio: bool,
    /// By channel number.
    pub channel_priorities: BTreeMap<u8, i8>,
    /// By a device's name, the file that it plays in place of the usual one, or none at all.
    pub variants: BTreeMap<String, Option<String>>,
    /// Its beats and bars, in place of any that the file has.
    pub tempo: Option<Tempo>,
    /// The places that scripts know by name.
    pub markers: BTreeMap<Name, Position>,
    /// The passages that can be looped by themselves.
    pub sections: BTreeMap<Name, Passage>,
    /// The groups of channels that can be brought in and out.
    pub layers: BTreeMap<Name, Layer>,
}

/// How a sound repeats, whether as music or as an effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Looping {
    /// It is played once.
    Off,
    /// It loops as its file says.
    On,
    /// It plays up to the end of this passage, which then repeats.
    Passage(Passage),
}

/// A steady beat from the start of a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tempo {
    /// In thousandths of a beat.
    pub millibeats_per_minute: u32,
    /// How many beats make a bar.
    pub beats_per_bar: u8,
}

/// A place in a sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Position {
    /// The first of the file's markers with this text.
    Marker(String),
    /// The start of a bar, counted from 1.
    Bar(u16),
    /// So many microseconds from the start.
    Micros(u64),
}

/// A stretch of a sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// Where it starts.
    pub start: Position,
    /// Where it ends, if that is not the end of the sound's last bar.
    pub end: Option<Position>,
}

/// Channels of a score that come in and go out together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layer {
    /// Their numbers, from 1.
    pub channels: Vec<u8>,
    /// Whether they are silent until a script brings them in.
    pub starts_off: bool,
}

impl SoundSource {
    /// Every file that the sound uses.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &String> {
        [&self.path].into_iter().chain(&self.bank).chain(self.variants.values().flatten())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Marker(text) => write!(f, "the marker {text:?}"),
            Self::Bar(number) => write!(f, "bar {number}"),
            Self::Micros(micros) => {
                write!(f, "{}.{:03} seconds", micros / 1_000_000, micros / 1000 % 1000)
            }
        }
    }
}
