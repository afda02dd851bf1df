//! The MIDI messages that drivers act on.

use std::fmt;
use std::str::FromStr;

/// A MIDI channel. It is shown and parsed as musicians number it: 1 to 16 on the first port, 17 to
/// 32 on the second, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Channel(u8);

impl Channel {
    /// How many MIDI ports a score may use.
    pub const PORTS: u8 = 8;
    /// How many channels each port has.
    pub const PER_PORT: u8 = 16;
    /// How many channels there are, on all ports together.
    pub const COUNT: usize = Self::PORTS as usize * Self::PER_PORT as usize;
    /// Channel 10, where General MIDI keeps the drum kit.
    pub const DRUMS: Self = Self(9);

    /// The channel of this number, from 1 to [`COUNT`](Self::COUNT).
    pub const fn new(number: u8) -> Option<Self> {
        if number >= 1 && number as usize <= Self::COUNT { Some(Self(number - 1)) } else { None }
    }

    /// Every channel, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// Its number, from 1.
    pub const fn number(self) -> u8 {
        self.0 + 1
    }

    /// Its MIDI port, counted from 0.
    pub const fn port(self) -> u8 {
        self.0 / Self::PER_PORT
    }

    /// The same one of sixteen channels on another port, if that is below [`PORTS`](Self::PORTS).
    pub const fn on_port(self, port: u8) -> Option<Self> {
        if port < Self::PORTS {
            Some(Self(port * Self::PER_PORT + self.0 % Self::PER_PORT))
        } else {
            None
        }
    }

    /// Whether it is the tenth channel of its port, which has the drums unless told otherwise.
    pub(crate) const fn is_tenth(self) -> bool {
        self.0 % Self::PER_PORT == Self::DRUMS.0
    }

    /// The channel in the low four bits of a status byte.
    pub(crate) const fn of_status(status: u8) -> Self {
        Self(status & 0x0F)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// Text that does not name a [`Channel`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a MIDI channel is a number from 1 to {most}, not {0:?}", most = Channel::COUNT)]
pub struct ParseChannelError(String);

impl FromStr for Channel {
    type Err = ParseChannelError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().ok().and_then(Self::new).ok_or_else(|| ParseChannelError(text.to_owned()))
    }
}

/// What a score or a live player tells a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Message {
    /// Something for one channel.
    Channel(Channel, Command),
    /// The volume of all channels, 0 to 127.
    MasterVolume(u8),
    /// Ends every note and puts every channel as it is at power-on.
    Reset,
    /// The same for the channels of one port, which from then on follow a standard.
    SystemOn {
        /// The MIDI port, counted from 0.
        port: u8,
        /// What its bank numbers mean.
        standard: Standard,
    },
}

/// A dialect of General MIDI. They differ in which banks hold drums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standard {
    /// General MIDI, level 1 or 2.
    #[default]
    General,
    /// Roland's GS.
    Gs,
    /// Yamaha's XG.
    Xg,
}

/// A message for one channel. Values run from 0 to 127, and greater ones count as 127.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Command {
    /// A key goes down.
    NoteOn {
        /// 60 is middle C.
        key: u8,
        /// How hard. 0 lets the key go.
        velocity: u8,
    },
    /// A key comes up.
    NoteOff {
        /// 60 is middle C.
        key: u8,
    },
    /// The General MIDI instrument of later notes, counted from 0.
    Program(u8),
    /// A control change.
    Control {
        /// The controller's number.
        number: u8,
        /// Its new value.
        value: u8,
    },
    /// The pitch wheel, -8192 to 8191.
    Bend(i16),
    /// Whether later notes are drums, as they are by default on the tenth channel of a port.
    Drums(bool),
}

impl Message {
    /// Decodes a channel message from its status and data bytes.
    /// Pressure, and whatever is not a channel message, gives `None`.
    pub fn from_bytes(status: u8, data: [u8; 2]) -> Option<Self> {
        // Some sequencers let a scaled velocity or volume overflow seven bits.
        let [first, second] = data.map(|byte| byte.min(127));
        let command = match status >> 4 {
            0x9 if second > 0 => Command::NoteOn { key: first, velocity: second },
            0x8 | 0x9 => Command::NoteOff { key: first },
            0xB => Command::Control { number: first, value: second },
            0xC => Command::Program(first),
            0xE => Command::Bend((i16::from(second) << 7 | i16::from(first)) - 8192),
            _ => return None,
        };
        Some(Self::Channel(Channel::of_status(status), command))
    }

    /// The same message sent to another port, if that is below [`Channel::PORTS`].
    pub fn on_port(self, port: u8) -> Option<Self> {
        match self {
            _ if port >= Channel::PORTS => None,
            Self::Channel(channel, command) => Some(Self::Channel(channel.on_port(port)?, command)),
            Self::SystemOn { standard, .. } => Some(Self::SystemOn { port, standard }),
            Self::MasterVolume(_) | Self::Reset => Some(self),
        }
    }

    /// Whether it puts channels back as they are at power-on.
    pub(crate) const fn is_reset(self) -> bool {
        matches!(self, Self::Reset | Self::SystemOn { .. })
    }

    /// Decodes the bytes that follow F0, for the few exclusive messages that matter to us.
    pub(super) fn from_exclusive(bytes: &[u8]) -> Option<Self> {
        let system_on = |standard| Some(Self::SystemOn { port: 0, standard });
        match *bytes {
            [0x7E, _, 0x09, 0x01 | 0x03, ..] => system_on(Standard::General),
            [0x41, _, 0x42, 0x12, 0x40, 0x00, 0x7F, 0x00, ..] => system_on(Standard::Gs),
            [0x43, _, 0x4C, 0x00, 0x00, 0x7E, 0x00, ..] => system_on(Standard::Xg),
            // XG "part mode", where all but 0 are drums.
            [0x43, _, 0x4C, 0x08, part @ 0..16, 0x07, mode, ..] => {
                Some(Self::Channel(Channel(part), Command::Drums(mode != 0)))
            }
            [0x7F, _, 0x04, 0x01, _, volume, ..] => Some(Self::MasterVolume(volume)),
            // GS "use for rhythm part". Its parts run 10, 1-9, 11-16.
            [0x41, _, 0x42, 0x12, 0x40, part @ 0x10..=0x1F, 0x15, map, ..] => {
                let channel = match part & 0x0F {
                    0 => Channel::DRUMS,
                    part @ 1..=9 => Channel(part - 1),
                    part => Channel(part),
                };
                Some(Self::Channel(channel, Command::Drums(map != 0)))
            }
            _ => None,
        }
    }
}
