//! A performance held as a list of writes, and its text form, `rheum-trace 1`.

mod read;
mod write;

use std::sync::Arc;
use std::time::Duration;

pub use self::read::{ParseTraceError, TraceSyntaxError};
pub use self::write::{WriteTraceError, write_explained_trace, write_trace};
use crate::{Hardware, Performance, Port, PortWrite, PsgVariant};

const MAGIC: &str = "rheum-trace";
const VERSION: &str = "1";

/// Every write of a performance, in order, and the cycle at which it ends.
///
/// As a [`Performance`] a trace remembers how far it has been played. Clones share the writes, so
/// play a clone to keep the original at its start.
///
/// ```
/// use rheum_audio::{Hardware, Performance, Trace};
///
/// let trace = Trace::parse("rheum-trace 1\ndevice tandy\n0 c0 90\nend 3579545\n")?;
/// assert_eq!(trace.hardware(), Hardware::TANDY);
/// assert_eq!(trace.duration().as_secs(), 1);
/// # Ok::<(), rheum_audio::ParseTraceError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    hardware: Hardware,
    writes: Arc<Vec<PortWrite>>,
    end_cycle: u64,
    played: usize,
}

/// Why some writes are not a trace.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// No fitted chip listens at a write's port.
    #[error("this {device} device has no port {port}")]
    NoSuchPort {
        /// The name of the card.
        device: &'static str,
        /// The port written.
        port: Port,
    },
    /// A write, or the end, is earlier than the write before it.
    #[error("cycle {cycle} is earlier than cycle {previous} before it")]
    Backwards {
        /// The cycle at fault.
        cycle: u64,
        /// The cycle of the write before.
        previous: u64,
    },
    /// It passes [`Trace::MAX_DURATION`].
    #[error("it lasts longer than the limit of {} hours", Trace::MAX_DURATION.as_secs() / 3600)]
    TooLong,
}

impl Trace {
    /// The longest that a trace may last.
    pub const MAX_DURATION: Duration = Duration::from_secs(4 * 3600);

    /// A trace of `writes`, which must be in order, to ports that exist, and not after the end.
    pub fn new(
        hardware: Hardware,
        writes: Vec<PortWrite>,
        end_cycle: u64,
    ) -> Result<Self, TraceError> {
        let mut rules = Rules::new(hardware);
        writes.iter().try_for_each(|&write| rules.check_write(write))?;
        rules.check_cycle(end_cycle)?;
        Ok(Self::checked(hardware, writes, end_cycle))
    }

    fn checked(hardware: Hardware, writes: Vec<PortWrite>, end_cycle: u64) -> Self {
        Self { hardware, writes: Arc::new(writes), end_cycle, played: 0 }
    }

    /// Plays a performance to its end and keeps every write.
    pub fn record(performance: impl Performance) -> Result<Self, TraceError> {
        let (hardware, mut writes) = (performance.hardware(), Vec::new());
        let end_cycle = for_each_write(performance, |write| {
            writes.push(write);
            Ok::<_, TraceError>(())
        })?;
        Ok(Self::checked(hardware, writes, end_cycle))
    }

    /// The same writes for another sound generator, if they are for a Tandy; otherwise unchanged.
    #[must_use]
    pub fn with_psg(self, variant: PsgVariant) -> Self {
        Self { hardware: self.hardware.with_psg(variant), ..self }
    }

    /// Every write, played or not.
    pub fn writes(&self) -> &[PortWrite] {
        &self.writes
    }

    /// The time from the start to the end.
    pub fn duration(&self) -> Duration {
        self.hardware.time_at(self.end_cycle)
    }
}

impl Performance for Trace {
    fn hardware(&self) -> Hardware {
        self.hardware
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        let unplayed = &self.writes[self.played..];
        let due = unplayed.partition_point(|write| write.cycle < cycle);
        writes.extend_from_slice(&unplayed[..due]);
        self.played += due;
    }

    fn end_cycle(&self) -> Option<u64> {
        Some(self.end_cycle)
    }
}

/// What makes a series of writes a trace, checked one at a time.
struct Rules {
    hardware: Hardware,
    previous_cycle: u64,
    last_allowed_cycle: u64,
}

impl Rules {
    fn new(hardware: Hardware) -> Self {
        Self {
            hardware,
            previous_cycle: 0,
            last_allowed_cycle: hardware.cycle_at(Trace::MAX_DURATION),
        }
    }

    fn check_write(&mut self, PortWrite { cycle, port, .. }: PortWrite) -> Result<(), TraceError> {
        if !self.hardware.has_port(port) {
            return Err(TraceError::NoSuchPort { device: self.hardware.name(), port });
        }
        self.check_cycle(cycle)
    }

    fn check_cycle(&mut self, cycle: u64) -> Result<(), TraceError> {
        if cycle < self.previous_cycle {
            return Err(TraceError::Backwards { cycle, previous: self.previous_cycle });
        }
        if cycle > self.last_allowed_cycle {
            return Err(TraceError::TooLong);
        }
        self.previous_cycle = cycle;
        Ok(())
    }
}

/// Plays a performance to its end, a second at a time and under the [`Rules`]; gives the end cycle.
pub(crate) fn for_each_write<E: From<TraceError>>(
    mut performance: impl Performance,
    mut visit: impl FnMut(PortWrite) -> Result<(), E>,
) -> Result<u64, E> {
    let hardware = performance.hardware();
    let mut rules = Rules::new(hardware);
    let (mut writes, mut cycle) = (Vec::new(), 0);
    loop {
        match performance.end_cycle() {
            Some(end) if end < cycle => return Ok(rules.check_cycle(end).map(|()| end)?),
            end if end.unwrap_or(cycle) > rules.last_allowed_cycle => {
                return Err(TraceError::TooLong.into());
            }
            _ => cycle += u64::from(hardware.clock_hz()),
        }
        performance.writes_before(cycle, &mut writes);
        for write in writes.drain(..) {
            rules.check_write(write)?;
            visit(write)?;
        }
    }
}
