//! A GIF of a game as it is played.

use std::io::Write;

use anyhow::Result;
use rheum_video::{GifWriter, Picture, Screen, TubeSize};

use rheum_frontend::export::DisplayStyle;

/// 20 frames a second: a GIF counts in hundredths, and this is a whole number of them.
const TICKS_PER_FRAME: u64 = 3;

pub(crate) struct GifRecorder<W: Write> {
    gif: GifWriter<W>,
    style: DisplayStyle,
    ticks: u64,
    /// The latest picture and the tick at which it was taken. It is written once its length is
    /// known.
    frame: Option<(Picture, u64)>,
    /// Whether the screen has changed since `frame` was taken.
    is_behind: bool,
}

impl<W: Write> GifRecorder<W> {
    pub(crate) fn new(out: W, style: DisplayStyle) -> Self {
        Self { gif: GifWriter::new(out), style, ticks: 0, frame: None, is_behind: true }
    }

    pub(crate) fn add_tick(&mut self, screen: &Screen, has_changed: bool) -> Result<()> {
        self.is_behind |= has_changed;
        if self.ticks.is_multiple_of(TICKS_PER_FRAME) && std::mem::take(&mut self.is_behind) {
            self.end_frame()?;
            let picture = self.style.apply(&screen.show()?, TubeSize::within(640, 480))?;
            self.frame = Some((picture, self.ticks));
        }
        self.ticks += 1;
        Ok(())
    }

    fn end_frame(&mut self) -> Result<()> {
        let Some((picture, since)) = self.frame.take() else { return Ok(()) };
        Ok(self.gif.push(&picture, (self.ticks - since) as u32)?)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.end_frame()?;
        self.gif.finish()?;
        Ok(())
    }
}
