//! Why a log cannot be read.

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
