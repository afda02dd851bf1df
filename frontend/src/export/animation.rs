//! A GIF of a film, or of a picture's colour cycles.

use std::io::Write;

use anyhow::Result;
use rheum_video::{ColourCycle, GifFilmWriter, GifWriter, Reel, TubeSize};

use super::DisplayStyle;
use crate::input::ArtDisplay;

/// The longest that a GIF runs to bring its cycles round together. Past 10 s, it loops where they
/// come nearest.
const USUAL_TICKS: u64 = 10 * 60;
/// The longest GIF of colour cycles. A cycle that takes over a minute is cut short.
const MAX_TICKS: u64 = 60 * 60;

pub fn write_gif(display: &mut ArtDisplay, style: DisplayStyle, out: impl Write) -> Result<()> {
    match display.reel().cloned() {
        Some(reel) => write_film(display, &reel, style, out),
        None => write_cycles(display, style, out),
    }
}

fn write_film(
    display: &mut ArtDisplay,
    reel: &Reel,
    style: DisplayStyle,
    out: impl Write,
) -> Result<()> {
    // The picture is kept as small as a game's recording, since every pixel may change in every
    // frame.
    let draw = |display: &ArtDisplay| style.apply(&display.show()?, TubeSize::within(640, 480));
    let (mut gif, mut picture) = (GifFilmWriter::new(out), draw(display)?);
    for frame in 0..reel.frame_count() {
        if display.seek(frame)? {
            picture = draw(display)?;
        }
        gif.push(&picture, reel.length_of(frame))?;
    }
    gif.finish()?;
    Ok(())
}

fn write_cycles(display: &mut ArtDisplay, style: DisplayStyle, out: impl Write) -> Result<()> {
    let draw = |display: &ArtDisplay| style.apply(&display.show()?, TubeSize::within(1600, 1200));
    let end = loop_ticks(display.cycles());
    let mut gif = GifWriter::new(out);
    let (mut picture, mut since) = (draw(display)?, 0);
    for tick in 1..end {
        if display.advance_to(tick)? {
            gif.push(&picture, (tick - since) as u32)?;
            (picture, since) = (draw(display)?, tick);
        }
    }
    gif.push(&picture, (end - since) as u32)?;
    gif.finish()?;
    Ok(())
}

/// The length of a loop in which every cycle goes round at least once, and that joins up best.
fn loop_ticks(cycles: &[ColourCycle]) -> u64 {
    let slowest = cycles.iter().map(|cycle| cycle.lap_ticks()).max().unwrap_or(1).min(MAX_TICKS);
    let mismatch = |ticks: &u64| -> u64 {
        let steps_from_start = |cycle: &ColourCycle| {
            let length = cycle.indices().len() as u64;
            let offset = cycle.steps_after(*ticks) % length;
            offset.min(length - offset)
        };
        cycles.iter().map(steps_from_start).sum()
    };
    (slowest..=slowest.max(USUAL_TICKS)).min_by_key(mismatch).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use rheum_video::CycleDirection;

    use super::*;

    #[test]
    fn the_loop_ends_when_all_cycles_are_back_where_they_began() {
        let cycle = |last, rate| ColourCycle::new(1..=last, CycleDirection::Up, rate).unwrap();
        assert_eq!(loop_ticks(&[]), 1);
        assert_eq!(loop_ticks(&[cycle(4, 4096)]), 16);
        assert_eq!(loop_ticks(&[cycle(4, 16384), cycle(6, 16384)]), 12);
        assert_eq!(loop_ticks(&[cycle(200, 1)]), MAX_TICKS);
    }
}
