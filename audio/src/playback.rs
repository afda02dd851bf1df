//! Playing through the computer's own sound device.
//!
//! Four threads take part. The caller's sends commands and is free to stall. A worker runs the
//! chips and keeps a queue of frames topped up. The device's callback only empties that queue. An
//! opener opens and closes the device, which can take seconds.

mod connection;
mod feed;
mod margin;
mod music;
mod queue;
mod stream;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use self::connection::Connection;
pub use self::connection::Latency;
pub use self::feed::Progress;
use self::feed::{Command, Feed, Status};
use self::music::Change;
pub use self::stream::PlayerError;
use crate::Performance;

/// A sound server that hangs must not keep the program from ending.
const LONGEST_CLOSING: Duration = Duration::from_secs(1);

/// The default sound device, playing one performance at a time at its own rate and sample format.
///
/// If the device is lost, or the system asks for it, the default device is opened again. The music
/// keeps time unheard meanwhile, except during [`wait`](Self::wait).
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
    worker: Thread,
    status: Arc<Mutex<Status>>,
    /// The number of calls to [`play`](Self::play).
    plays: AtomicU64,
    /// Its other end is dropped when the device has been closed.
    closed: Mutex<Receiver<()>>,
}

impl Player {
    /// Opens the device with [`Latency::Relaxed`]. It is silent until there is something to play.
    pub fn open() -> Result<Self, PlayerError> {
        Self::open_with(Latency::Relaxed)
    }

    /// Opens the device, which is silent until there is something to play.
    pub fn open_with(latency: Latency) -> Result<Self, PlayerError> {
        let ((requests, requests_out), (answers_in, answers)) = (mpsc::channel(), mpsc::channel());
        let (closed_in, closed) = mpsc::channel();
        spawn("rheum opener", move || {
            stream::open_on_request(&requests_out, &answers_in);
            drop(closed_in);
        })?;
        let connection = Connection::open(latency, requests, answers, Instant::now())?;
        let ((commands, commands_out), feed) = (mpsc::channel(), Feed::new(connection));
        let status = feed.status.clone();
        let worker = spawn("rheum sound", move || feed.run(&commands_out))?;
        Ok(Self { commands, worker, status, plays: AtomicU64::new(0), closed: closed.into() })
    }

    /// Starts a performance, in place of any that is playing.
    pub fn play(&self, performance: impl Performance + 'static) {
        self.plays.fetch_add(1, Ordering::Relaxed);
        self.change(Change::Play(Box::new(performance)));
    }

    /// Hands over to another performance of the same music, with no gap and no jump. `resume` is
    /// told how long it has been playing, and must give the rest.
    pub fn hand_over<P: Performance + 'static>(
        &self,
        resume: impl FnOnce(Duration) -> P + Send + 'static,
    ) {
        self.change(Change::HandOver(Box::new(|position| Box::new(resume(position)))));
    }

    /// Starts what `again` gives each time the music has played for another `round`, until the next
    /// [`play`](Self::play). It is told how long that is in all.
    pub fn repeat_every<P: Performance + 'static>(
        &self,
        round: Duration,
        mut again: impl FnMut(Duration) -> P + Send + 'static,
    ) {
        self.change(Change::Repeat(round, Box::new(move |position| Box::new(again(position)))));
    }

    /// How far the music has got since the last [`play`](Self::play), or `None` if it has yet to
    /// start.
    pub fn progress(&self) -> Option<Progress> {
        let status = self.status();
        status.progress.filter(|_| status.plays == self.plays.load(Ordering::Relaxed))
    }

    /// Stops the music where it is, or lets it go on.
    pub fn set_paused(&self, paused: bool) {
        self.change(Change::Pause(paused));
    }

    /// Multiplies the sound by 0 to 1. At 0 the music goes on unheard.
    pub fn set_volume(&self, gain: f32) {
        self.change(Change::Volume(gain.clamp(0.0, 1.0)));
    }

    /// Fails for as long as the device is lost and none can be opened in its place.
    pub fn check(&self) -> Result<(), PlayerError> {
        if self.status().is_device_lost { Err(PlayerError::Stopped) } else { Ok(()) }
    }

    /// Waits until the last of the music has been heard. If the device is lost the music holds its
    /// place, and this fails unless a device takes it up within six seconds.
    pub fn wait(&self) -> Result<(), PlayerError> {
        let (ended_in, ended) = mpsc::channel();
        self.send(Command::ReportEnd(ended_in));
        ended.recv().map_err(|_| PlayerError::Stopped)
    }

    fn status(&self) -> Status {
        *self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: Change) {
        self.send(Command::Change(change));
    }

    fn send(&self, command: Command) {
        // Only a performance that panics ends the worker early, and that has been reported.
        self.commands.send(command).ok();
        self.worker.unpark();
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.send(Command::Close);
        if let Ok(closed) = self.closed.get_mut() {
            closed.recv_timeout(LONGEST_CLOSING).ok();
        }
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<Thread, PlayerError> {
    let spawned = thread::Builder::new().name(name.into()).spawn(work);
    spawned.map(|it| it.thread().clone()).map_err(|error| PlayerError::Failed(error.to_string()))
}
