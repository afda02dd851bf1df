//! The sound hardware of the early PC: the speaker, the CMS, the AdLib and the Tandy 1000.
//!
//! ```text
//! Score, Sample ─▶ Device ─┐                 ┌─▶ RawRenderer: the chips' own samples, exact
//! Log ─────────────────────┼─▶ Performance ──┼─▶ Renderer: filtered, at any rate ─▶ Player
//! Trace ───────────────────┘  (port writes)  └─▶ write_trace, LogExport
//! ```
//!
//! All music becomes a [`Performance`]: timed writes to I/O ports. A [`Chip`] knows only those, and
//! a [`Device`] makes them from notes or a recording. Everything up to the chips' own samples is
//! integer arithmetic, and gives the same bits on every machine.
//!
//! ```
//! use rheum_audio::{Device, DeviceOptions, Message, Playback, Renderer, Score};
//! use std::time::Duration;
//!
//! let middle_c = Message::from_bytes(0x90, [60, 100]).ok_or("not a message")?;
//! let score = Score::from_messages([(Duration::ZERO, middle_c)], Duration::from_secs(1))?;
//! let adlib = Device::named("adlib").ok_or("no such device")?;
//! let performance = adlib.perform(&score, &DeviceOptions::default(), &Playback::default());
//!
//! let mut samples = [0; 4800];
//! Renderer::new(performance, 48_000)?.render(&mut samples);
//! assert!(samples.iter().any(|&sample| sample > 1000));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To use a chip in an emulator of your own, build it with [`Hardware::new_chip`]. The `playback`
//! feature adds `Player`, which plays through the computer's sound device.

mod arrange;
mod bank;
mod chip;
mod circuit;
mod deck;
mod device;
mod driver;
mod explain;
mod hardware;
mod log;
mod mute;
mod output;
mod performance;
#[cfg(feature = "playback")]
mod playback;
mod port;
mod raw;
mod sample;
mod score;
mod synths;
mod trace;
mod volume_modifier;

pub use arrange::{
    Fate, Gain, Layout, MelodyLoss, Needs, NoteFate, NoteId, OptionsId, Pitch, Priority, Report,
    Sound, Source, Tally, Timbre, Turn,
};
pub use bank::{
    Bank, BankError, Connection, Instrument, Layer, LevelScaling, Operator, Patch, Waveform,
};
pub use chip::{Chip, PsgVariant};
pub use circuit::{Filter, OutputCircuit};
pub use device::{Device, DeviceOption, DeviceOptions};
pub use driver::{
    Bus, Control, Conversion, Converter, Driver, Mix, OwnOptions, Playback, Ramp, Role,
    ScorePerformance, Synth,
};
pub use explain::{Explainer, Meaning};
pub use hardware::{Chips, CustomCard, Hardware, HardwareError, SoundCard};
pub use log::{
    ExportError, Log, LogError, LogExport, LogFormat, LogOptions, LogPerformance, write_vgm,
};
pub use mute::{Muted, Muter, Voices};
pub use output::{RateError, Renderer};
pub use performance::{Performance, Repeat};
#[cfg(feature = "playback")]
pub use playback::{Latency, Player, PlayerError, Progress};
pub use port::{Port, PortWrite};
pub use raw::RawRenderer;
pub use sample::{Sample, SampleError, SampleFormat};
pub use score::{
    Channel, Command, Division, Marker, Message, ParseChannelError, Score, ScoreError, Standard,
};
pub use trace::{
    ParseTraceError, Trace, TraceError, TraceSyntaxError, WriteTraceError, write_explained_trace,
    write_trace,
};
pub use volume_modifier::VolumeModifier;
