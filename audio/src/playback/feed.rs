//! The worker: it runs the chips just ahead of the device, or by the wall clock if there is none.

use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::music::{Change, Music};
use super::queue::frames_in;

/// The worker wakes this often if neither the device nor a command wakes it.
const LONGEST_SLEEP: Duration = Duration::from_millis(10);
/// A longer wait than this counts as this long. The whole program must have been stopped, which is
/// neither the device's fault nor time in which the music should have played.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// Frames are queued in blocks of at most this length, so that the device need not wait for all.
const BLOCK: Duration = Duration::from_millis(10);
/// After so much silence, a short gap is unlikely to be heard.
const LULL: Duration = Duration::from_millis(500);

/// How far a [`Player`](crate::Player) has got with its music.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// How much of the music has been made. Whatever changes now takes effect from there.
    pub made: Duration,
    /// When that place will be heard, by the player's own queue and what the device reports.
    pub heard_at: Instant,
}

impl Progress {
    /// The place in the music that is heard at `now`.
    pub fn heard(self, now: Instant) -> Duration {
        (self.made + (now - self.heard_at)).saturating_sub(self.heard_at - now)
    }

    /// When a place in the music is heard.
    pub fn when_heard(self, place: Duration) -> Instant {
        let later = self.heard_at + place.saturating_sub(self.made);
        later.checked_sub(self.made.saturating_sub(place)).unwrap_or(later)
    }
}

pub(super) enum Command {
    Change(Change),
    /// Answered when all has been heard, and dropped if the device stops first.
    ReportEnd(Sender<()>),
    Close,
}

/// What the worker has to tell the caller's thread.
#[derive(Clone, Copy, Default)]
pub(super) struct Status {
    /// Which performance `progress` is of.
    pub(super) plays: u64,
    pub(super) progress: Option<Progress>,
    pub(super) is_device_lost: bool,
}

pub(super) struct Feed {
    connection: Connection,
    pub(super) music: Music,
    pub(super) status: Arc<Mutex<Status>>,
    pub(super) awaiting_end: Vec<Sender<()>>,
    worked_at: Option<Instant>,
    /// How much of the time since a device last took sound the music has gone through unheard.
    skipped: Duration,
}

impl Feed {
    pub(super) fn new(connection: Connection) -> Self {
        Self {
            music: Music::new(connection.rate_hz()),
            connection,
            status: Arc::default(),
            awaiting_end: Vec::new(),
            worked_at: None,
            skipped: Duration::ZERO,
        }
    }

    /// Works until it is told to close.
    pub(super) fn run(mut self, commands: &Receiver<Command>) {
        loop {
            for command in commands.try_iter() {
                match command {
                    Command::Change(change) => self.music.change(change),
                    Command::ReportEnd(sender) => self.awaiting_end.push(sender),
                    Command::Close => return,
                }
            }
            self.work(Instant::now());
            std::thread::park_timeout(LONGEST_SLEEP);
        }
    }

    pub(super) fn work(&mut self, now: Instant) {
        let elapsed = (now - self.worked_at.replace(now).unwrap_or(now)).min(LONGEST_STEP);
        let depth = self.connection.depth();
        self.connection.tend(now, elapsed, self.music.silent_for > LULL + depth);
        self.music.set_rate(self.connection.rate_hz());
        self.keep_time();
        let heard_at = self.top_up().filter(|_| self.connection.keeps_time()).unwrap_or(now);

        // Silence must push the music through both buffers, even if the device reports no delay.
        if self.music.ended_for > (3 * depth).max(heard_at - now) && self.connection.keeps_time() {
            self.awaiting_end.drain(..).for_each(|waiter| _ = waiter.send(()));
        } else if self.connection.has_stopped() {
            self.awaiting_end.clear();
        }
        *self.status.lock().unwrap_or_else(PoisonError::into_inner) = Status {
            plays: self.music.plays,
            progress: Some(Progress { made: self.music.position(), heard_at }),
            is_device_lost: self.connection.is_lost(),
        };
    }

    /// Plays on unheard through the time in which no device has taken sound. A listener who only
    /// waits for the end has nothing to keep in step, and would rather miss nothing.
    fn keep_time(&mut self) {
        let idle = self.connection.idle();
        if idle.is_zero() {
            // If the stream is lost now, its queue goes unheard with it.
            self.skipped = self.connection.depth();
        }
        if !self.connection.keeps_time() && self.awaiting_end.is_empty() {
            self.skipped += self.music.skip(idle.saturating_sub(self.skipped));
        }
    }

    /// Fills the queue if there is one, and says when the next frame after it will be heard.
    fn top_up(&mut self) -> Option<Instant> {
        let (queue, depth) = self.connection.queue()?;
        // The shortfall is asked only once, or a device that is never full would hold the worker.
        let mut frames = queue.shortfall(depth);
        while frames > 0 {
            let block = frames.min(frames_in(BLOCK, queue.rate_hz));
            queue.push(&self.music.next_frames(block));
            frames -= block;
        }
        Some(queue.heard_at())
    }
}
