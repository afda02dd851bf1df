//! Sound as 16-bit WAV files, written as it is rendered.

use std::io::{Seek, Write};
use std::time::Duration;

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};
use rheum_audio::{Performance, RawRenderer, Renderer};

const RATE_HZ: u32 = 48_000;
const BATCH: usize = 1 << 15;
/// The most bytes of samples. A WAV file counts its bytes in 32 bits, and this leaves room for the
/// notes to ring out.
const MAX_BYTES: u64 = 4_000_000_000;

/// Writes the sound as it leaves the card: filtered, and at 48 kHz.
pub fn write_wav(performance: Box<dyn Performance>, out: impl Write + Seek) -> Result<()> {
    let mut renderer = Renderer::new(performance, RATE_HZ)?;
    write_samples(RATE_HZ, renderer.channels(), |samples| renderer.render(samples), out)
}

/// How many samples [`write_wav`] makes of a performance.
#[derive(Clone, Copy)]
pub struct WavLength(usize);

impl WavLength {
    pub fn of(performance: Box<dyn Performance>) -> Result<Self> {
        let (mut renderer, mut samples) = (Renderer::new(performance, RATE_HZ)?, vec![0; BATCH]);
        let batches = std::iter::repeat_with(|| renderer.render(&mut samples));
        Ok(Self(batches.take_while(|&filled| filled > 0).sum()))
    }

    /// As [`write_wav`], cut to this length or filled out with silence.
    pub fn write_wav(
        self,
        performance: Box<dyn Performance>,
        out: impl Write + Seek,
    ) -> Result<()> {
        let (mut renderer, mut left) = (Renderer::new(performance, RATE_HZ)?, self.0);
        let channels = renderer.channels();
        let render = |samples: &mut [i16]| {
            let wanted = left.min(samples.len());
            let filled = renderer.render(&mut samples[..wanted]);
            samples[filled..wanted].fill(0);
            left -= wanted;
            wanted
        };
        write_samples(RATE_HZ, channels, render, out)
    }
}

/// Writes the chip's own samples at its own rate. `duration` is about how long they last, so that
/// too long a file is refused at once.
pub fn write_raw_wav(
    performance: Box<dyn Performance>,
    duration: Duration,
    out: impl Write + Seek,
) -> Result<()> {
    let mut renderer = RawRenderer::new(performance);
    let (rate_hz, channels) = (renderer.rate_hz(), renderer.channels());
    let max_seconds = MAX_BYTES / (2 * u64::from(rate_hz) * u64::from(channels));
    ensure!(
        duration.as_secs() < max_seconds,
        "at {rate_hz} Hz a WAV file holds only {} minutes",
        max_seconds / 60
    );
    write_samples(rate_hz, channels, |samples| renderer.render(samples), out)
}

fn write_samples(
    rate_hz: u32,
    channels: u16,
    mut render: impl FnMut(&mut [i16]) -> usize,
    out: impl Write + Seek,
) -> Result<()> {
    let spec = WavSpec {
        channels,
        sample_rate: rate_hz,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut wav = WavWriter::new(out, spec)?;
    let mut samples = vec![0; BATCH];
    while let filled @ 1.. = render(&mut samples) {
        let mut batch = wav.get_i16_writer(filled as u32);
        samples[..filled].iter().for_each(|&sample| batch.write_sample(sample));
        batch.flush()?;
    }
    Ok(wav.finalize()?)
}
