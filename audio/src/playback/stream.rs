//! The opener, which holds cpal's stream.

use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, ErrorKind, FromSample, I24, SampleFormat, SizedSample, Stream, StreamConfig, U24,
};

use super::queue::{self, Drain, Fill, frames_in};
use crate::{RateError, Renderer};

/// Why there is no sound.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// The system offers none, or none that will open.
    #[error("there is no sound device")]
    NoDevice,
    /// The device failed, for the reason given.
    #[error("the sound device failed: {0}")]
    Failed(String),
    /// The device takes no more sound, as when it is unplugged, and no other will open.
    #[error("the sound device has stopped")]
    Stopped,
    /// The device's rate cannot be rendered.
    #[error(transparent)]
    Rate(#[from] RateError),
}

impl From<cpal::Error> for PlayerError {
    fn from(error: cpal::Error) -> Self {
        Self::Failed(error.to_string().trim_end_matches('.').into())
    }
}

/// The queue to a stream that has just been opened.
pub(super) type Answer = Result<Fill, PlayerError>;

/// Closes any stream and opens another for each request, which is the period at which the device
/// should take sound.
pub(super) fn open_on_request(requests: &Receiver<Duration>, answers: &Sender<Answer>) {
    let mut stream = None;
    for period in requests {
        // Some devices take only one stream at a time.
        drop(stream.take());
        let answer = open(period).map(|(fill, opened)| {
            stream = Some(opened);
            fill
        });
        answers.send(answer).ok();
    }
}

fn open(period: Duration) -> Result<(Fill, Stream), PlayerError> {
    // ALSA would print a line for each step of a search that fails.
    #[cfg(target_os = "linux")]
    alsa::Output::local_error_handler().ok();

    let device = cpal::default_host().default_output_device().ok_or(PlayerError::NoDevice)?;
    let config = device.default_output_config().map_err(|_| PlayerError::NoDevice)?;
    let rate_hz = config.sample_rate();
    Renderer::check_rate(rate_hz)?;
    let build = match config.sample_format() {
        SampleFormat::I8 => build_stream::<i8>,
        SampleFormat::I16 => build_stream::<i16>,
        SampleFormat::I24 => build_stream::<I24>,
        SampleFormat::I32 => build_stream::<i32>,
        SampleFormat::I64 => build_stream::<i64>,
        SampleFormat::U8 => build_stream::<u8>,
        SampleFormat::U16 => build_stream::<u16>,
        SampleFormat::U24 => build_stream::<U24>,
        SampleFormat::U32 => build_stream::<u32>,
        SampleFormat::U64 => build_stream::<u64>,
        SampleFormat::F32 => build_stream::<f32>,
        SampleFormat::F64 => build_stream::<f64>,
        other => return Err(PlayerError::Failed(format!("it takes {other} and not PCM"))),
    };
    let open_with = |buffer_size| {
        let (fill, drain) = queue::new(rate_hz, Instant::now());
        build(&device, StreamConfig { buffer_size, ..config.config() }, drain)
            .map(|stream| (fill, stream))
    };
    // A device's own period may be long enough to make commands late, but some allow no other.
    let (fill, stream) = open_with(BufferSize::Fixed(frames_in(period, rate_hz) as u32))
        .or_else(|_| open_with(BufferSize::Default))?;
    stream.play()?;
    Ok((fill, stream))
}

fn build_stream<S: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut drain: Drain,
) -> Result<Stream, cpal::Error> {
    let (channels, note_error) = (usize::from(config.channels), drain.error_noter());
    let fill = move |samples: &mut [S], info: &cpal::OutputCallbackInfo| {
        let times = info.timestamp();
        drain.fill(
            samples,
            channels,
            Instant::now(),
            times.playback.duration_since(times.callback),
        );
    };
    let on_error = move |error: cpal::Error| {
        // ALSA would print a line if it could not recover, and this is the thread on which it tries.
        #[cfg(target_os = "linux")]
        alsa::Output::local_error_handler().ok();
        note_error(error.kind());
        // cpal tries again at once, and would take a whole core for as long as the error lasts.
        if error.kind() == ErrorKind::BackendError {
            std::thread::sleep(Duration::from_millis(1));
        }
    };
    device.build_output_stream(config, fill, on_error, None)
}
