//! The worker's hold on a device: how much sound to keep ready, and when to open it again.

use std::ops::RangeInclusive;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::margin::Margin;
use super::queue::{Failure, Fill, Report, frames_in, time_of};
use super::stream::{Answer, PlayerError};

/// The least time from one try at opening a device to the next.
const RETRY: Duration = Duration::from_millis(250);
/// A device that takes nothing for this long has stopped. Some take seconds to wake.
const LONGEST_IDLE: Duration = Duration::from_secs(6);
/// The same, for one that has reported an error since it last took sound.
const LONGEST_IDLE_AFTER_ERROR: Duration = Duration::from_millis(400);
/// A new stream first fills its own buffer, which empties the queue and is no fault.
const SETTLING: Duration = Duration::from_millis(500);
/// The queue allows for the largest take of the last one or two spans of this length.
const TAKE_MEMORY: Duration = Duration::from_secs(1);

/// How soon a [`Player`](crate::Player) makes a change heard. Either kind keeps more sound ready
/// for as long as the machine fails to keep up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Latency {
    /// For music and films: about a sixth of a second, which rides out a busy machine.
    Relaxed,
    /// For a game's effects: about 35 ms.
    Low,
}

impl Latency {
    /// How much the device is asked to take at once.
    fn periods(self) -> RangeInclusive<Duration> {
        match self {
            Self::Relaxed => Duration::from_millis(20)..=Duration::from_millis(80),
            Self::Low => Duration::from_millis(8)..=Duration::from_millis(64),
        }
    }

    /// How much is queued beyond one take. The worker may be that much later than a period.
    fn spares(self) -> RangeInclusive<Duration> {
        match self {
            Self::Relaxed => Duration::from_millis(125)..=Duration::from_millis(500),
            Self::Low => Duration::from_millis(8)..=Duration::from_millis(256),
        }
    }

    /// How long the music waits for a device that takes nothing, before it keeps time without it.
    fn longest_hold(self) -> Duration {
        match self {
            Self::Relaxed => LONGEST_IDLE,
            Self::Low => Duration::from_millis(500),
        }
    }
}

/// A stream that is open.
struct Link {
    queue: Fill,
    period: Duration,
    first_take: Option<Instant>,
    /// In frames, for the present span of [`TAKE_MEMORY`] and the one before.
    largest_takes: [usize; 2],
    span_began: Instant,
    /// How long it is since it took sound, and how long that may last.
    idle: Duration,
    longest_idle: Duration,
}

impl Link {
    fn new(queue: Fill, period: Duration, now: Instant) -> Self {
        let largest_takes = [frames_in(period, queue.rate_hz); 2];
        Self {
            queue,
            period,
            first_take: None,
            largest_takes,
            span_began: now,
            idle: Duration::ZERO,
            longest_idle: LONGEST_IDLE,
        }
    }

    fn note_take(&mut self, frames: usize, now: Instant) {
        if now - self.span_began >= TAKE_MEMORY {
            (self.largest_takes, self.span_began) = ([0, self.largest_takes[0]], now);
        }
        self.largest_takes[0] = self.largest_takes[0].max(frames);
        self.first_take.get_or_insert(now);
        (self.idle, self.longest_idle) = (Duration::ZERO, LONGEST_IDLE);
    }
}

enum State {
    Open(Link),
    /// The opener has been asked for a stream with this period.
    Opening(Duration),
    Closed,
}

pub(super) struct Connection {
    latency: Latency,
    requests: Sender<Duration>,
    answers: Receiver<Answer>,
    state: State,
    requested_at: Instant,
    /// Of the last stream that was open.
    rate_hz: u32,
    period: Margin,
    spare: Margin,
    /// How long it is since any stream took sound.
    idle: Duration,
    /// Whether an opening has failed in that time.
    has_failed: bool,
}

impl Connection {
    /// Waits for the opener to open the first stream.
    pub(super) fn open(
        latency: Latency,
        requests: Sender<Duration>,
        answers: Receiver<Answer>,
        now: Instant,
    ) -> Result<Self, PlayerError> {
        let period = Margin::new(latency.periods());
        requests.send(period.length()).ok();
        let queue = answers.recv().map_err(|_| PlayerError::NoDevice)??;
        Ok(Self {
            latency,
            requests,
            answers,
            rate_hz: queue.rate_hz,
            state: State::Open(Link::new(queue, period.length(), now)),
            requested_at: now,
            period,
            spare: Margin::new(latency.spares()),
            idle: Duration::ZERO,
            has_failed: false,
        })
    }

    /// Follows what the device has done in the last `elapsed`. A shorter period needs a new stream,
    /// and so waits until the music `is_silent`.
    pub(super) fn tend(&mut self, now: Instant, elapsed: Duration, is_silent: bool) {
        self.idle += elapsed;
        match &mut self.state {
            State::Open(link) => {
                link.idle += elapsed;
                let Report { largest_take, queue_ran_dry, device_ran_dry, failure } =
                    link.queue.take_report();
                if largest_take > 0 {
                    link.note_take(largest_take, now);
                    (self.idle, self.has_failed) = (Duration::ZERO, false);
                }
                if failure == Some(Failure::Passing) {
                    link.longest_idle = LONGEST_IDLE_AFTER_ERROR;
                }
                let is_settled = link.first_take.is_some_and(|first| now - first > SETTLING);
                if is_settled && device_ran_dry {
                    self.period.note_underrun(now);
                } else if is_settled && queue_ran_dry {
                    self.spare.note_underrun(now);
                }
                self.spare.relax(now);
                if is_silent {
                    self.period.relax(now);
                }
                if failure == Some(Failure::Lasting)
                    || link.idle >= link.longest_idle
                    || link.period != self.period.length()
                {
                    self.state = State::Closed;
                }
            }
            &mut State::Opening(period) => match self.answers.try_recv() {
                Ok(Ok(queue)) => {
                    self.rate_hz = queue.rate_hz;
                    self.state = State::Open(Link::new(queue, period, now));
                }
                Ok(Err(_)) => (self.state, self.has_failed) = (State::Closed, true),
                Err(_) => {}
            },
            State::Closed => {}
        }
        if matches!(self.state, State::Closed) && now - self.requested_at >= RETRY {
            self.requests.send(self.period.length()).ok();
            (self.state, self.requested_at) = (State::Opening(self.period.length()), now);
        }
    }

    pub(super) fn rate_hz(&self) -> u32 {
        self.rate_hz
    }

    /// The queue if a stream is open, and the number of frames that should be waiting in it.
    pub(super) fn queue(&mut self) -> Option<(&mut Fill, usize)> {
        let State::Open(link) = &mut self.state else { return None };
        let take = link.largest_takes[0].max(link.largest_takes[1]);
        // A device that is woken late takes two periods in a row.
        let spare = frames_in(self.spare.length().max(link.period), self.rate_hz);
        Some((&mut link.queue, take + spare))
    }

    /// How long the sound in a full queue lasts.
    pub(super) fn depth(&mut self) -> Duration {
        let frames = self.queue().map_or(0, |(_, depth)| depth);
        time_of(frames as u64, self.rate_hz)
    }

    /// How long it is since a device took sound.
    pub(super) fn idle(&self) -> Duration {
        self.idle
    }

    /// Whether the music can still go by a device's clock.
    pub(super) fn keeps_time(&self) -> bool {
        matches!(&self.state, State::Open(link) if link.idle < self.latency.longest_hold())
    }

    /// Whether no device has taken sound for so long that none is to be expected.
    pub(super) fn has_stopped(&self) -> bool {
        self.idle >= LONGEST_IDLE
    }

    /// Whether the device has gone, with none in its place as yet.
    pub(super) fn is_lost(&self) -> bool {
        self.has_failed || self.has_stopped()
    }
}
