//! The queue of frames between the worker and the device's callback, which never waits.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use cpal::{ErrorKind, FromSample, Sample};
use rtrb::{Consumer, Producer, RingBuffer};

/// Left and right, from -1 to 1.
pub(super) type Frame = [f32; 2];

const CAPACITY: Duration = Duration::from_secs(2);
/// A device that reports more is not believed.
const LONGEST_DEVICE_DELAY: Duration = Duration::from_secs(2);

pub(super) fn frames_in(time: Duration, rate_hz: u32) -> usize {
    (time * rate_hz).as_secs() as usize
}

pub(super) fn time_of(frames: u64, rate_hz: u32) -> Duration {
    Duration::from_secs(frames) / rate_hz
}

pub(super) fn new(rate_hz: u32, opened_at: Instant) -> (Fill, Drain) {
    let (producer, consumer) = RingBuffer::new(frames_in(CAPACITY, rate_hz));
    let gauge = Arc::<Gauge>::default();
    (
        Fill { producer, gauge: gauge.clone(), rate_hz, opened_at, frames_pushed: 0 },
        Drain { consumer, gauge, rate_hz, opened_at, frames_taken: 0 },
    )
}

/// What the callbacks have to tell the worker. See [`Report`] for the fields that it shares.
#[derive(Default)]
struct Gauge {
    worker: OnceLock<Thread>,
    largest_take: AtomicUsize,
    queue_ran_dry: AtomicBool,
    device_ran_dry: AtomicBool,
    has_erred: AtomicBool,
    is_broken: AtomicBool,
    /// Frame `n` is heard `n` frames after this time, in microseconds since the opening. It is one
    /// number, so that the worker never sees half of a change. It wraps if it is negative.
    origin_micros: AtomicU64,
}

impl Gauge {
    fn wake_worker(&self) {
        self.worker.get().inspect(|worker| worker.unpark());
    }
}

/// What has happened at the device's end since the last report.
pub(super) struct Report {
    /// The most frames that were taken at once, or 0 if none were.
    pub(super) largest_take: usize,
    /// The worker was late.
    pub(super) queue_ran_dry: bool,
    /// The callback was late.
    pub(super) device_ran_dry: bool,
    pub(super) failure: Option<Failure>,
}

/// The worst error that a stream has reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    /// The stream may play on.
    Passing,
    /// The stream must be opened again.
    Lasting,
}

/// The worker's end.
pub(super) struct Fill {
    producer: Producer<Frame>,
    gauge: Arc<Gauge>,
    pub(super) rate_hz: u32,
    opened_at: Instant,
    frames_pushed: u64,
}

impl Fill {
    /// From now on, this thread is woken whenever there is more to report.
    pub(super) fn take_report(&self) -> Report {
        let gauge = &self.gauge;
        gauge.worker.get_or_init(thread::current);
        Report {
            largest_take: gauge.largest_take.swap(0, Relaxed),
            queue_ran_dry: gauge.queue_ran_dry.swap(false, Relaxed),
            device_ran_dry: gauge.device_ran_dry.swap(false, Relaxed),
            failure: (gauge.is_broken.load(Relaxed).then_some(Failure::Lasting))
                .or(gauge.has_erred.swap(false, Relaxed).then_some(Failure::Passing)),
        }
    }

    /// How many more frames would bring the queue to `depth`, and will fit.
    pub(super) fn shortfall(&self, depth: usize) -> usize {
        let free = self.producer.slots();
        depth.saturating_sub(self.producer.buffer().capacity() - free).min(free)
    }

    pub(super) fn push(&mut self, frames: &[Frame]) {
        for &frame in frames {
            self.frames_pushed += u64::from(self.producer.push(frame).is_ok());
        }
    }

    /// When the next frame to be pushed will be heard.
    pub(super) fn heard_at(&self) -> Instant {
        let pushed = time_of(self.frames_pushed, self.rate_hz).as_micros() as u64;
        let micros = self.gauge.origin_micros.load(Relaxed).wrapping_add(pushed);
        self.opened_at + Duration::from_micros(micros)
    }
}

/// The callback's end.
pub(super) struct Drain {
    consumer: Consumer<Frame>,
    gauge: Arc<Gauge>,
    rate_hz: u32,
    opened_at: Instant,
    frames_taken: u64,
}

impl Drain {
    /// Gives the device `samples`, of which the first will be heard `delay` after `now`. It neither
    /// allocates nor locks. Channels after the second are silent, as is an empty queue.
    pub(super) fn fill<S: Sample + FromSample<f32>>(
        &mut self,
        samples: &mut [S],
        channels: usize,
        now: Instant,
        delay: Duration,
    ) {
        let wanted = samples.len() / channels;
        let taken = self.consumer.slots().min(wanted);
        samples.fill(S::EQUILIBRIUM);
        for frame in samples.chunks_exact_mut(channels).take(taken) {
            match (frame, self.consumer.pop().unwrap_or_default()) {
                ([left, right, ..], sides) => [*left, *right] = sides.map(S::from_sample),
                (mono, [left, right]) => mono.fill(S::from_sample(f32::midpoint(left, right))),
            }
        }
        self.frames_taken += taken as u64;

        let delay = if delay <= LONGEST_DEVICE_DELAY { delay } else { Duration::ZERO };
        let next_heard = now - self.opened_at + delay + time_of(wanted as u64, self.rate_hz);
        let [next_heard, next_frame] =
            [next_heard, time_of(self.frames_taken, self.rate_hz)].map(|it| it.as_micros() as u64);
        self.gauge.origin_micros.store(next_heard.wrapping_sub(next_frame), Relaxed);
        self.gauge.queue_ran_dry.fetch_or(taken < wanted, Relaxed);
        self.gauge.largest_take.fetch_max(wanted, Relaxed);
        self.gauge.wake_worker();
    }

    /// What to call with the kind of each error that the stream reports.
    pub(super) fn error_noter(&self) -> impl Fn(ErrorKind) + Send + use<> {
        let gauge = self.gauge.clone();
        move |kind| {
            match kind {
                // By cpal's documentation the stream plays on, on the new default device if need be.
                ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
                ErrorKind::Xrun => gauge.device_ran_dry.store(true, Relaxed),
                // ALSA's way to PulseAudio gives `BackendError` while it starts, and also once the
                // server has gone.
                ErrorKind::BackendError | ErrorKind::DeviceBusy => {
                    gauge.has_erred.store(true, Relaxed);
                }
                _ => gauge.is_broken.store(true, Relaxed),
            }
            gauge.wake_worker();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drained<S: Sample + FromSample<f32>, const N: usize>(channels: usize) -> [S; N] {
        let now = Instant::now();
        let (mut fill, mut drain) = new(8000, now);
        fill.take_report();
        fill.push(&[[0.5, -0.25]]);
        let mut samples = [S::from_sample(0.9); N];
        let callback = || drain.fill(&mut samples, channels, now, Duration::ZERO);
        assert_eq!(allocation_counter::measure(callback).count_total, 0);
        samples
    }

    #[test]
    fn the_callback_suits_any_format_and_allocates_nothing() {
        assert_eq!(drained::<i16, 4>(2), [16384, -8192, 0, 0]);
        assert_eq!(drained::<u8, 4>(4), [192, 96, 128, 128]);
        assert_eq!(drained::<i32, 2>(1), [1 << 28, 0]);
    }

    #[test]
    fn the_delay_is_the_queues_and_the_devices_unless_that_is_absurd() {
        for (device_millis, millis) in [(200, 300), (60_000, 100)] {
            let now = Instant::now();
            let (mut fill, mut drain) = new(8000, now);
            fill.push(&[[0.0; 2]; 800]);
            drain.fill(&mut [0.0f32; 160], 1, now, Duration::from_millis(device_millis));
            assert_eq!(fill.heard_at() - now, Duration::from_millis(millis));
        }
    }
}
