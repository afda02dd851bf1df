//! Playing through the computer's own sound device.
//!
//! Three threads take part. The caller's sends commands and is free to stall. A worker runs the
//! chips and keeps a queue of frames topped up. The device's callback only empties that queue.

mod feed;
mod queue;

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, FromSample, I24, SampleFormat, SizedSample, Stream, StreamConfig, U24};

use self::feed::{Command, Feed};
use self::queue::{Drain, Gauge};
use crate::{Performance, RateError, Renderer};

/// The device is asked to take sound in pieces of this share of a second.
const PERIODS_PER_SECOND: u32 = 50;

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
    /// The device takes no more sound, as when it is unplugged.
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

/// The default sound device, playing one performance at a time at its own rate and sample format.
///
/// ```no_run
/// use rheum_audio::{Player, Trace};
///
/// let player = Player::open()?;
/// player.play(Trace::parse(std::fs::read("beep.trace")?)?);
/// player.wait()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Player {
    commands: Sender<Command>,
    /// It ends early only if the device stops.
    worker: JoinHandle<()>,
    gauge: Arc<Gauge>,
    _stream: Stream,
}

impl Player {
    /// Opens the device, which is silent until there is something to play.
    pub fn open() -> Result<Self, PlayerError> {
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
            let (fill, drain) = queue::new(rate_hz);
            build(&device, StreamConfig { buffer_size, ..config.config() }, drain)
                .map(|stream| (fill, stream))
        };
        // A device's own size may be long enough to make commands late, but some allow no other.
        let (fill, stream) = open_with(BufferSize::Fixed(rate_hz / PERIODS_PER_SECOND))
            .or_else(|_| open_with(BufferSize::Default))?;
        let ((commands, commands_out), gauge) = (mpsc::channel(), fill.gauge.clone());
        let worker = (thread::Builder::new().name("rheum sound".into()))
            .spawn(move || Feed::new(fill, rate_hz).run(&commands_out))
            .map_err(|error| PlayerError::Failed(error.to_string()))?;
        stream.play()?;
        Ok(Self { commands, worker, gauge, _stream: stream })
    }

    /// Starts a performance, in place of any that is playing.
    pub fn play(&self, performance: impl Performance + 'static) {
        self.send(Command::Play(Box::new(performance)));
    }

    /// Hands over to another performance of the same music, with no gap and no jump. `resume` is
    /// told how long it has been playing, and must give the rest.
    pub fn hand_over<P: Performance + 'static>(
        &self,
        resume: impl FnOnce(Duration) -> P + Send + 'static,
    ) {
        self.send(Command::HandOver(Box::new(|position| Box::new(resume(position)))));
    }

    /// Starts what `again` gives each time the music has played for another `round`, until the next
    /// [`play`](Self::play). It is told how long that is in all.
    pub fn repeat_every<P: Performance + 'static>(
        &self,
        round: Duration,
        mut again: impl FnMut(Duration) -> P + Send + 'static,
    ) {
        self.send(Command::Repeat(round, Box::new(move |position| Box::new(again(position)))));
    }

    /// How long after it is made sound is heard: the player's own queue, and what the device reports.
    pub fn delay(&self) -> Duration {
        self.gauge.delay()
    }

    /// Stops the music where it is, or lets it go on.
    pub fn set_paused(&self, paused: bool) {
        self.send(Command::Pause(paused));
    }

    /// Multiplies the sound by 0 to 1. At 0 the music goes on unheard.
    pub fn set_volume(&self, gain: f32) {
        self.send(Command::Volume(gain.clamp(0.0, 1.0)));
    }

    /// Fails if the device has stopped.
    pub fn check(&self) -> Result<(), PlayerError> {
        if self.worker.is_finished() { Err(PlayerError::Stopped) } else { Ok(()) }
    }

    /// Waits until the last of the music has been heard.
    pub fn wait(&self) -> Result<(), PlayerError> {
        let (ended_in, ended) = mpsc::channel();
        self.send(Command::ReportEnd(ended_in));
        ended.recv().map_err(|_| PlayerError::Stopped)
    }

    fn send(&self, command: Command) {
        // A worker that has gone shows in `check`.
        self.commands.send(command).ok();
    }
}

fn build_stream<S: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut drain: Drain,
) -> Result<Stream, cpal::Error> {
    let channels = usize::from(config.channels);
    let fill = move |samples: &mut [S], info: &cpal::OutputCallbackInfo| {
        let times = info.timestamp();
        drain.report_delay(times.playback.duration_since(times.callback));
        drain.fill(samples, channels);
    };
    // Devices report errors from which they recover, so it is the worker that sees if one has stopped.
    device.build_output_stream(config, fill, drop, None)
}
