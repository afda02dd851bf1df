//! How a trace differs from its golden.

use std::time::Duration;

use anyhow::Result;
use rheum_audio::{Performance, Trace, write_explained_trace};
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
    let (was, is) = (describe(&old[alike..], golden), describe(&new[alike..], now));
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

/// The first of some lines, in words.
fn describe(lines: &[&str], trace: &Trace) -> String {
    let first = lines.first().copied().unwrap_or_default();
    match first.split_whitespace().collect::<Vec<_>>()[..] {
        ["end", _] => format!("the end, at {:.3} s", trace.duration().as_secs_f64()),
        [cycle, port, value, ..] if cycle.parse::<u64>().is_ok() => {
            // A write that only selects a register takes its meaning from the one that follows.
            let mut comments =
                lines.iter().filter_map(|line| line.split_once("# ")?.1.split_once("  "));
            let meaning = comments.next().map(|(time, meaning)| {
                // Half of a pitch cannot name the note, but the other half can.
                let names_note =
                    |meaning: &str| meaning.contains(" Hz") && !meaning.contains("fine pitch");
                let next = comments
                    .next()
                    .filter(|it| it.0 == time && !names_note(meaning) && names_note(it.1));
                let then = next.map(|(_, next)| format!(", then \"{next}\"")).unwrap_or_default();
                format!(" at {time}, \"{meaning}\"{then}")
            });
            format!("{port}={value}{} (cycle {cycle})", meaning.unwrap_or_default())
        }
        _ => format!("the heading `{first}`"),
    }
}
