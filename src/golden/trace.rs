//! How a trace differs from its golden.

use std::time::Duration;

use anyhow::Result;
use rheum_audio::{Explainer, Meaning, Performance, PortWrite, Trace, write_explained_trace};
use serde::Serialize;

use crate::files;

/// How many lines before and after the first that differs are shown.
const CONTEXT_LINES: (usize, usize) = (4, 12);

#[derive(Serialize)]
pub(super) struct Difference {
    pub summary: String,
    /// The golden's lines around it, and the new ones.
    pub excerpts: [Excerpt; 2],
}

#[derive(Serialize)]
pub(super) struct Excerpt {
    pub alike: Vec<String>,
    /// From the first line that differs.
    pub unlike: Vec<String>,
}

/// All of a performance, or just so much of it.
pub(super) fn record(
    mut performance: Box<dyn Performance>,
    length: Option<Duration>,
) -> Result<Trace> {
    let Some(length) = length else { return Ok(Trace::record(performance)?) };
    let (hardware, mut writes) = (performance.hardware(), Vec::new());
    let end_cycle = hardware.cycle_at(length);
    performance.writes_before(end_cycle, &mut writes);
    Ok(Trace::new(hardware, writes, end_cycle)?)
}

pub(super) fn read(file: &[u8]) -> Result<Trace> {
    Ok(Trace::parse(files::text_of(file)?)?)
}

pub(super) fn explained(trace: &Trace) -> Result<String> {
    let mut text = Vec::new();
    write_explained_trace(trace.clone(), &mut text)?;
    Ok(String::from_utf8(text)?)
}

/// Only the hardware, the writes and the end count. Comments and spacing do not.
pub(super) fn compare(golden: &Trace, now: &Trace) -> Result<Option<Difference>> {
    if golden == now {
        return Ok(None);
    }
    let texts = [explained(golden)?, explained(now)?];
    let [old, new] = texts.each_ref().map(|text| text.lines().collect::<Vec<_>>());
    let alike = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let same_writes = golden.writes().iter().zip(now.writes()).take_while(|(a, b)| a == b).count();
    let [was, is] = if golden.hardware() == now.hardware() {
        [golden, now].map(|trace| describe_write(trace, same_writes))
    } else {
        [&old, &new].map(|lines| format!("the heading `{}`", lines.get(alike).unwrap_or(&"")))
    };
    let excerpts = [old, new].map(|lines| Excerpt {
        alike: lines[alike.saturating_sub(CONTEXT_LINES.0)..alike]
            .iter()
            .map(|&it| it.into())
            .collect(),
        unlike: lines[alike..].iter().take(CONTEXT_LINES.1).map(|&it| it.into()).collect(),
    });
    let summary = format!("the first write that differs is {is}; the golden has {was}");
    Ok(Some(Difference { summary, excerpts }))
}

/// The write at `index` in words, or else the end of the trace.
fn describe_write(trace: &Trace, index: usize) -> String {
    let Some(PortWrite { cycle, port, value, .. }) = trace.writes().get(index) else {
        return format!("the end, at {:.3} s", trace.duration().as_secs_f64());
    };
    let (hardware, mut explainer) = (trace.hardware(), Explainer::new(trace.hardware()));
    let explain = |&write: &PortWrite| (hardware.time_at(write.cycle), explainer.meaning(write));
    // A write that only selects a register takes its meaning from the one that follows.
    let mut effects =
        trace.writes().iter().map(explain).skip(index).filter(|it| it.1.effect().is_some());
    let words = effects.next().map(|(time, meaning)| {
        // Half of a pitch cannot name the note, but the other half can.
        let then = match (&meaning, effects.next()) {
            (Meaning::Does(_), Some((next_time, Meaning::Tunes(note))))
                if next_time.as_millis() == time.as_millis() =>
            {
                format!(", then \"{note}\"")
            }
            _ => String::new(),
        };
        format!(" at {}.{:03} s, \"{meaning}\"{then}", time.as_secs(), time.subsec_millis())
    });
    format!("{port}={value:02x}{} (cycle {cycle})", words.unwrap_or_default())
}
