//! The sound hardware of the early PC.

mod arrange;
mod bank;
mod chip;
mod device;
mod driver;
mod hardware;
mod performance;
mod port;
mod raw;
mod score;
mod trace;

pub use arrange::{
    Fate, Gain, Layout, Needs, NoteFate, NoteId, Pitch, Priority, Report, Sound, Source, Tally,
    Timbre,
};
pub use bank::{
    Bank, BankError, Connection, Instrument, Layer, LevelScaling, Operator, Patch, Waveform,
};
pub use chip::Chip;
pub use device::{Device, DeviceOption, DeviceOptions};
pub use driver::{Bus, Driver, Playback, Repeat, ScorePerformance, Synth};
pub use hardware::{Chips, Hardware, HardwareError, PsgVariant, SoundCard};
pub use performance::Performance;
pub use port::{Port, PortWrite};
pub use raw::RawRenderer;
pub use score::{Channel, Command, Division, Message, ParseChannelError, Score, ScoreError};
pub use trace::{
    ParseTraceError, Trace, TraceError, TraceSyntaxError, WriteTraceError, write_trace,
};
