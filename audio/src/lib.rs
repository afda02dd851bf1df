//! The sound hardware of the early PC.

mod arrange;
mod bank;
mod chip;
mod custom;
mod device;
mod driver;
mod hardware;
mod log;
mod output;
mod performance;
#[cfg(feature = "playback")]
mod playback;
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
pub use custom::CustomCard;
pub use device::{Device, DeviceOption, DeviceOptions};
pub use driver::{Bus, Driver, Playback, Repeat, ScorePerformance, Synth};
pub use hardware::{Chips, Hardware, HardwareError, PsgVariant, SoundCard};
pub use log::{Log, LogError, LogFormat, LogOptions, LogPerformance, WriteVgmError, write_vgm};
pub use output::{Filter, OutputCircuit, RateError, Renderer};
pub use performance::Performance;
#[cfg(feature = "playback")]
pub use playback::{Player, PlayerError};
pub use port::{Port, PortWrite};
pub use raw::RawRenderer;
pub use score::{Channel, Command, Division, Message, ParseChannelError, Score, ScoreError};
pub use trace::{
    ParseTraceError, Trace, TraceError, TraceSyntaxError, WriteTraceError, write_trace,
};
