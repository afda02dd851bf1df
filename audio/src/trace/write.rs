//! Writes the text form of a trace.

use std::io::{self, BufWriter, Write};

use super::{MAGIC, TraceError, VERSION, for_each_write};
use crate::{Chips, Explainer, Hardware, Performance, PortWrite, PsgVariant, SoundCard};

/// Why a trace could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteTraceError {
    /// The performance breaks a rule of traces; for one, an endless one is too long.
    #[error(transparent)]
    Trace(#[from] TraceError),
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Plays a performance to its end and writes it as a `rheum-trace 1` text, in constant memory.
pub fn write_trace(performance: impl Performance, out: impl Write) -> Result<(), WriteTraceError> {
    write_commented(performance, out, |_| None)
}

/// Writes the same text as [`write_trace`], with each write's time and meaning in a comment.
///
/// A write that only selects a register has no comment. The words are an [`Explainer`]'s:
///
/// ```text
/// 4474432 389 f4  # 1.250 s  voice 1 modulator: attack 15, decay 4
/// ```
pub fn write_explained_trace(
    performance: impl Performance,
    out: impl Write,
) -> Result<(), WriteTraceError> {
    let hardware = performance.hardware();
    let mut explainer = Explainer::new(hardware);
    write_commented(performance, out, |write| {
        let meaning = explainer.meaning(write);
        let time = hardware.time_at(write.cycle);
        Some(format!("{}.{:03} s  {}", time.as_secs(), time.subsec_millis(), meaning.effect()?))
    })
}

fn write_commented(
    performance: impl Performance,
    out: impl Write,
    mut comment: impl FnMut(PortWrite) -> Option<String>,
) -> Result<(), WriteTraceError> {
    let mut out = BufWriter::new(out);
    write_header(performance.hardware(), &mut out)?;
    let end_cycle = for_each_write(performance, |write| {
        let comment = comment(write).map(|text| format!("  # {text}")).unwrap_or_default();
        writeln!(out, "{} {} {:02x}{comment}", write.cycle, write.port, write.value)
            .map_err(WriteTraceError::Io)
    })?;
    writeln!(out, "end {end_cycle}")?;
    Ok(out.flush()?)
}

/// Names the device, and says only what differs from the stock card.
fn write_header(hardware: Hardware, out: &mut impl Write) -> io::Result<()> {
    let stock = Hardware::stock(hardware.card());
    writeln!(out, "{MAGIC} {VERSION}\ndevice {}", hardware.name())?;
    if hardware.clock_hz() != stock.clock_hz() {
        writeln!(out, "clock {}", hardware.clock_hz())?;
    }
    if hardware.chips() != stock.chips() {
        let panned = if hardware.chips() == Chips::TwoPanned { " panned" } else { "" };
        writeln!(out, "chips {}{panned}", hardware.chips().count())?;
    }
    match hardware.card() {
        SoundCard::Tandy(psg) if psg != PsgVariant::default() => writeln!(out, "psg {psg}"),
        _ => Ok(()),
    }
}
