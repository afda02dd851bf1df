//! Logs of what was written to a chip: VGM, DRO and IMF.

mod bytes;
mod dro;
mod error;
mod export;
mod imf;
mod looping;
pub(crate) mod opl;
mod relatives;
mod replay;
mod timeline;
mod vgm;

use std::io::Read;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use flate2::read::MultiGzDecoder;

pub use self::error::{ExportError, LogError};
pub use self::export::{LogExport, write_vgm};
use self::looping::Loop;
pub use self::replay::LogPerformance;
use self::timeline::Timeline;
use crate::{Hardware, Performance, PortWrite, PsgVariant, Repeat, Trace, VolumeModifier};

const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B";

/// The kind of file that a [`Log`] came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
#[non_exhaustive]
pub enum LogFormat {
    /// Video Game Music, plain or gzipped.
    Vgm,
    /// DOSBox's raw OPL capture.
    Dro,
    /// id Software's AdLib music, also known as WLF.
    Imf,
    /// A [`Trace`].
    #[strum(serialize = "trace")]
    Trace,
}

/// What a log's reader must be told, because the file does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogOptions {
    /// The speed of an IMF file. The default is Commander Keen's 560 Hz.
    pub tick_rate_hz: NonZeroU32,
}

impl Default for LogOptions {
    fn default() -> Self {
        Self { tick_rate_hz: imf::KEEN_TICK_RATE_HZ }
    }
}

impl LogOptions {
    /// The usual options for a file with this extension: `wlf` stands for 700 Hz.
    pub fn for_extension(extension: &str) -> Self {
        if extension.eq_ignore_ascii_case("wlf") {
            Self { tick_rate_hz: imf::WOLFENSTEIN_TICK_RATE_HZ }
        } else {
            Self::default()
        }
    }
}

/// What a file says about its music. Whatever it does not say is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Tags {
    title: String,
    author: String,
}

/// Music as port writes, which names its own hardware and may have a part that loops.
///
/// ```no_run
/// use rheum_audio::{Log, LogOptions, Renderer, Repeat};
///
/// let log = Log::read(&std::fs::read("title.vgz")?, LogOptions::default())?;
/// let renderer = Renderer::new(log.perform(Repeat::Times(2)), 48_000)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    format: LogFormat,
    /// One pass.
    trace: Trace,
    /// The same in the file's own ticks, with their rate. A trace has none but its cycles.
    source: Option<(Arc<Timeline>, NonZeroU32)>,
    /// The file's loop, or else the whole; `None` if that is empty.
    looped: Option<Loop>,
    /// The least time from one write of YM3812 data to the next.
    spacing_cycles: u64,
    volume: VolumeModifier,
    tags: Tags,
}

impl Log {
    /// The largest file that is read, once it is unpacked.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Reads a file of any [`LogFormat`] but a trace, gzipped or not. The content decides which.
    pub fn read(file: &[u8], options: LogOptions) -> Result<Self, LogError> {
        if !file.starts_with(GZIP_SIGNATURE) {
            return Self::read_unpacked(file, options);
        }
        let mut unpacked = Vec::new();
        let mut decoder = MultiGzDecoder::new(file).take(Self::MAX_BYTES as u64 + 1);
        decoder.read_to_end(&mut unpacked).map_err(|error| LogError::Gzip(error.to_string()))?;
        Self::read_unpacked(&unpacked, options)
    }

    fn read_unpacked(file: &[u8], options: LogOptions) -> Result<Self, LogError> {
        if file.len() > Self::MAX_BYTES {
            Err(LogError::TooLarge)
        } else if file.starts_with(vgm::SIGNATURE) {
            vgm::read(file)
        } else if file.starts_with(dro::SIGNATURE) {
            dro::read(file)
        } else {
            imf::read(file, options.tick_rate_hz)
        }
    }

    /// The kind of file that it came from.
    pub fn format(&self) -> LogFormat {
        self.format
    }

    /// The chips that it is for, with their clock.
    pub fn hardware(&self) -> Hardware {
        self.trace.hardware()
    }

    /// The length of the first pass.
    pub fn duration(&self) -> Duration {
        self.trace.duration()
    }

    /// The part that repeats: the file's loop, or else the whole log. `None` if that is empty.
    pub fn loop_range(&self) -> Option<Range<Duration>> {
        let Range { start, end } = self.looped.as_ref()?.cycles;
        Some(self.hardware().time_at(start)..self.hardware().time_at(end))
    }

    /// Whether the file names a loop point.
    pub fn has_own_loop(&self) -> bool {
        self.source.as_ref().is_some_and(|(timeline, _)| timeline.loop_start.is_some())
    }

    /// The length of each later pass.
    pub fn loop_duration(&self) -> Duration {
        self.hardware().time_at(self.looped.as_ref().map_or(0, Loop::length_cycles))
    }

    /// The length of the intro once and then the loop `times` times. A VGM header may ask for more
    /// passes than that or fewer, unless `times` is 1.
    pub fn duration_of(&self, times: u32) -> Duration {
        let end_cycle = self.perform(Repeat::Times(times)).end_cycle();
        self.hardware().time_at(end_cycle.unwrap_or_default())
    }

    /// The writes of the first pass, in order. [`perform`](Self::perform) gives later passes too.
    pub fn writes(&self) -> &[PortWrite] {
        self.trace.writes()
    }

    /// The gain that the file asks for.
    pub fn volume(&self) -> VolumeModifier {
        self.volume
    }

    /// The name of the tune, if the file gives one.
    pub fn title(&self) -> Option<&str> {
        Some(self.tags.title.trim()).filter(|title| !title.is_empty())
    }

    /// Its composer, if the file gives one.
    pub fn author(&self) -> Option<&str> {
        Some(self.tags.author.trim()).filter(|author| !author.is_empty())
    }

    /// The same writes for another sound generator, if they are for a Tandy; otherwise unchanged.
    #[must_use]
    pub fn with_psg(self, variant: PsgVariant) -> Self {
        Self { trace: self.trace.with_psg(variant), ..self }
    }

    /// Plays the intro once, and then the loop as often as asked. An empty loop is not repeated.
    pub fn perform(&self, repeat: Repeat) -> LogPerformance {
        LogPerformance::new(self, repeat)
    }
}

impl From<Trace> for Log {
    fn from(trace: Trace) -> Self {
        Self {
            format: LogFormat::Trace,
            looped: Loop::new(trace.hardware(), 0, 0..trace.end_cycle().unwrap_or_default(), 0),
            trace,
            source: None,
            spacing_cycles: 0,
            volume: VolumeModifier::default(),
            tags: Tags::default(),
        }
    }
}
