//! Says in plain words what port writes do.
//!
//! The register maps and their sources are at the head of each chip's file in `chip`. Goldens hold
//! these texts, so they are made with whole numbers only.

mod adlib;
mod cms;
mod dac;
mod frequency;
mod speaker;
mod tandy;

use std::fmt;

use self::adlib::AdLib;
use self::cms::Cms;
use self::speaker::Speaker;
use self::tandy::Tandy;
use crate::chip::Dac;
use crate::{Hardware, PortWrite, SoundCard};

/// Tells what each write of a performance does, in a musician's words.
///
/// It follows the chips' registers, so it must be given every write, in order. Voices count from
/// 1, and run on through a second chip. A pitch is the one that the registers hold after the write:
/// where it takes two writes, the first is called "fine pitch" and the second has the last word.
///
/// ```
/// use rheum_audio::{Explainer, Hardware, Port, PortWrite};
///
/// let mut explainer = Explainer::new(Hardware::TANDY);
/// let [_, pitch, level] =
///     [0xae, 0x0f, 0xb3].map(|byte| explainer.explain(PortWrite::new(0, Port::TANDY[0], byte)));
/// assert_eq!(pitch, "tone 2: A4 +2 cents (440.4 Hz)");
/// assert_eq!(level, "tone 2: level -6 dB");
/// ```
#[derive(Debug)]
pub struct Explainer {
    hardware: Hardware,
    chips: Vec<Box<dyn Follower>>,
}

impl Explainer {
    /// An explainer for `hardware` that has just been reset.
    pub fn new(hardware: Hardware) -> Self {
        let sockets = (0..hardware.chips().count()).map(|index| Socket { hardware, index });
        let dac = hardware.has_dac().then(|| Box::new(Dac::default()) as Box<dyn Follower>);
        Self { hardware, chips: sockets.filter_map(Socket::follower).chain(dac).collect() }
    }

    /// Takes the next write, and says on one line what it does.
    pub fn explain(&mut self, write: PortWrite) -> String {
        self.meaning(write).to_string()
    }

    /// Takes the next write, and says what kind of thing it does. That displays as the words of
    /// [`explain`](Self::explain).
    pub fn meaning(&mut self, write: PortWrite) -> Meaning {
        self.chips.iter_mut().find_map(|chip| chip.follow(write)).unwrap_or_else(|| {
            let idle = if self.hardware.has_port(write.port) { "" } else { ", which has no chip" };
            Meaning::Does(format!("write {:02x} to port {}{idle}", write.value, write.port))
        })
    }
}

/// What a write does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// It only chooses the register for the next write.
    Selects(u8),
    /// It only holds a byte for the next write.
    Latches(u8),
    /// It completes a pitch, and so these words name the note.
    Tunes(String),
    /// It does anything else, in these words.
    Does(String),
}

impl Meaning {
    /// `None` for a write that only prepares the next.
    pub fn effect(&self) -> Option<&str> {
        match self {
            Self::Selects(_) | Self::Latches(_) => None,
            Self::Tunes(text) | Self::Does(text) => Some(text),
        }
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Selects(register) => write!(f, "select register {register:02x}"),
            Self::Latches(byte) => write!(f, "hold low byte {byte:02x}"),
            Self::Tunes(text) | Self::Does(text) => f.write_str(text),
        }
    }
}

/// Keeps as much of one chip's state as it takes to explain writes to it.
trait Follower: fmt::Debug + Send + Sync {
    /// Gives `None` for a port that is not this chip's.
    fn follow(&mut self, write: PortWrite) -> Option<Meaning>;
}

/// A chip's place on its card.
#[derive(Clone, Copy, Debug)]
struct Socket {
    hardware: Hardware,
    index: usize,
}

impl Socket {
    fn follower(self) -> Option<Box<dyn Follower>> {
        Some(match self.hardware.card() {
            SoundCard::Speaker => Box::new(Speaker::new(self)),
            SoundCard::Cms => Box::new(Cms::new(self)),
            SoundCard::AdLib => Box::new(AdLib::new(self)),
            SoundCard::Tandy(variant) => Box::new(Tandy::new(self, variant)),
            SoundCard::Dac | SoundCard::Custom(_) => return None,
        })
    }

    fn clock_hz(self) -> u64 {
        self.hardware.clock_hz().into()
    }

    /// The number on the whole card of part `index` of the `count` that each chip has.
    fn number(self, index: usize, count: usize) -> usize {
        self.index * count + index + 1
    }

    /// Says which chip `text` is about, if there is more than one.
    fn of_chip(self, text: &str) -> String {
        match self.hardware.chips().count() {
            1 => text.to_owned(),
            _ => format!("chip {}: {text}", self.index + 1),
        }
    }
}

/// Lists the words whose flags are set.
fn words<'a>(flagged: impl IntoIterator<Item = (bool, &'a str)>) -> String {
    let set = flagged.into_iter().filter_map(|(set, word)| set.then_some(word));
    set.collect::<Vec<_>>().join(", ")
}

fn on_or_off(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}
