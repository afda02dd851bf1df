//! Why a log cannot be read or written.

use super::{Log, LogFormat};
use crate::{HardwareError, TraceError};

/// Why a file cannot be read as a [`Log`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    /// It is in none of the formats.
    #[error("this is not a VGM, DRO or IMF file")]
    NotALog,
    /// It passes [`Log::MAX_BYTES`].
    #[error("the log is over the limit of {} MB", Log::MAX_BYTES >> 20)]
    TooLarge,
    /// It cannot be unpacked, for the reason given.
    #[error("the gzip data is damaged: {0}")]
    Gzip(String),
    /// It ends too soon.
    #[error("the {0} file is cut short")]
    Truncated(LogFormat),
    /// It breaks a rule of its format, as described.
    #[error("the {0} file is damaged: {1}")]
    Damaged(LogFormat, String),
    /// It writes to the named chips, which are not emulated.
    #[error("this log is for the {0}; rheum has the YM3812, SAA1099 and SN76489")]
    MissingChip(String),
    /// It is for an OPL3, and uses the described part of it.
    #[error("this log is for the YMF262 (OPL3) and uses {0}, which the YM3812 lacks")]
    BeyondYm3812(&'static str),
    /// It is sound, but is the described kind of file.
    #[error("rheum cannot play {0}")]
    Unsupported(String),
    /// Its chips cannot be built as it asks.
    #[error(transparent)]
    Hardware(#[from] HardwareError),
    /// It lasts too long.
    #[error(transparent)]
    Trace(#[from] TraceError),
}

/// Why music cannot be written as a [`LogExport`](super::LogExport) was asked to.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The music is for rheum's own DAC.
    #[error("no format of log has the dac, and no DOS machine has it; use a card alone")]
    Dac,
    /// The music is for the named card, which is from outside this crate.
    #[error("no format of log has commands for the {0}")]
    CustomCard(&'static str),
    /// VGM was asked for, and the music is for the speaker.
    #[error("VGM has no commands for the speaker; it can hold adlib, cms and tandy")]
    SpeakerInVgm,
    /// IMF was asked for, and the music is for the named device.
    #[error("an IMF file holds only music for adlib, and this is for {0}")]
    NotAdLib(&'static str),
    /// The music plays samples, for which the described format's clock is too slow.
    #[error(
        "{0} is too slow for sampled sound; a .trace or a .wav can hold it, or a plain .vgm on adlib, cms or tandy"
    )]
    Samples(&'static str),
    /// The music would be out of tune on the card as it was sold.
    #[error("this is for a clock of {clock_hz} Hz, and {format} has the {device}'s {own_hz} Hz")]
    Clock {
        /// The format, in words.
        format: &'static str,
        /// The name of the card.
        device: &'static str,
        /// The music's clock.
        clock_hz: u32,
        /// The card's.
        own_hz: u32,
    },
    /// The music uses two chips, and the card has one.
    #[error("this is for two chips, and {format} has the {device}'s one")]
    SecondChip {
        /// The format, in words.
        format: &'static str,
        /// The name of the card.
        device: &'static str,
    },
    /// The program would fit in an `.exe`, but does not in a `.com`.
    #[error("the player would take {bytes} bytes, and a .com holds {most}; use .exe")]
    TooLargeForCom {
        /// Its size.
        bytes: usize,
        /// The limit.
        most: usize,
    },
    /// The program would not fit in a PC's memory.
    #[error("the player would take {} KB, and DOS has room for {} KB", bytes.div_ceil(1024), most >> 10)]
    TooLargeForDos {
        /// Its size.
        bytes: usize,
        /// The limit.
        most: usize,
    },
    /// The performance breaks a rule of traces; for one, an endless one is too long.
    #[error(transparent)]
    Trace(#[from] TraceError),
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
