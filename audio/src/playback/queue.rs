//! The queue of frames between the worker and the device's callback, which never waits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use cpal::{FromSample, Sample};
use rtrb::{Consumer, Producer, RingBuffer};

/// Left and right, from -1 to 1.
pub(super) type Frame = [f32; 2];

/// How much is kept in hand beyond what the device takes at once, as a share of a second.
/// It is how long the worker may be kept from running, and also how late a command is heard.
const SPARE_PER_SECOND: usize = 8;
const CAPACITY_SECONDS: usize = 2;
/// A device that reports more is not believed.
const LONGEST_DEVICE_DELAY: Duration = Duration::from_secs(2);

pub(super) fn new(rate_hz: u32) -> (Fill, Drain) {
    let (producer, consumer) = RingBuffer::new(CAPACITY_SECONDS * rate_hz as usize);
    let gauge = Arc::new(Gauge { rate_hz, ..Gauge::default() });
    (Fill { producer, gauge: gauge.clone() }, Drain { consumer, gauge })
}

/// What the callback has learnt of the device.
#[derive(Default)]
pub(super) struct Gauge {
    rate_hz: u32,
    largest_take: AtomicUsize,
    device_delay_micros: AtomicUsize,
}

impl Gauge {
    fn depth(&self) -> usize {
        self.rate_hz as usize / SPARE_PER_SECOND + self.largest_take.load(Ordering::Relaxed)
    }

    pub(super) fn delay(&self) -> Duration {
        Duration::from_secs(self.depth() as u64) / self.rate_hz
            + Duration::from_micros(self.device_delay_micros.load(Ordering::Relaxed) as u64)
    }
}

/// The worker's end.
pub(super) struct Fill {
    producer: Producer<Frame>,
    pub(super) gauge: Arc<Gauge>,
}

impl Fill {
    /// The number of frames that should be waiting.
    pub(super) fn depth(&self) -> usize {
        self.gauge.depth()
    }

    /// Whether `frames` more are called for, and will fit.
    pub(super) fn wants(&self, frames: usize) -> bool {
        let free = self.producer.slots();
        free >= frames && self.producer.buffer().capacity() - free < self.depth()
    }

    pub(super) fn push(&mut self, frames: &[Frame]) {
        for &frame in frames {
            self.producer.push(frame).ok();
        }
    }
}

/// The callback's end.
pub(super) struct Drain {
    consumer: Consumer<Frame>,
    gauge: Arc<Gauge>,
}

impl Drain {
    /// How long it will be until what is taken next is heard.
    pub(super) fn report_delay(&self, delay: Duration) {
        if delay <= LONGEST_DEVICE_DELAY {
            self.gauge.device_delay_micros.store(delay.as_micros() as usize, Ordering::Relaxed);
        }
    }

    /// Neither allocates nor locks. Channels after the second are silent, as is an empty queue.
    pub(super) fn fill<S: Sample + FromSample<f32>>(&mut self, samples: &mut [S], channels: usize) {
        self.gauge.largest_take.fetch_max(samples.len() / channels, Ordering::Relaxed);
        samples.fill(S::EQUILIBRIUM);
        for frame in samples.chunks_exact_mut(channels) {
            match (frame, self.consumer.pop().unwrap_or_default()) {
                ([left, right, ..], sides) => [*left, *right] = sides.map(S::from_sample),
                (mono, [left, right]) => mono.fill(S::from_sample(f32::midpoint(left, right))),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drained<S: Sample + FromSample<f32>, const N: usize>(channels: usize) -> [S; N] {
        let (mut fill, mut drain) = new(8000);
        fill.push(&[[0.5, -0.25]]);
        let mut samples = [S::from_sample(0.9); N];
        assert_eq!(
            allocation_counter::measure(|| drain.fill(&mut samples, channels)).count_total,
            0
        );
        samples
    }

    #[test]
    fn the_callback_suits_any_format_and_allocates_nothing() {
        assert_eq!(drained::<i16, 4>(2), [16384, -8192, 0, 0]);
        assert_eq!(drained::<u8, 4>(4), [192, 96, 128, 128]);
        assert_eq!(drained::<i32, 2>(1), [1 << 28, 0]);
    }

    #[test]
    fn a_device_that_takes_much_at_once_has_more_kept_for_it() {
        let (fill, mut drain) = new(8000);
        drain.fill(&mut vec![0.0f32; 6000], 2);
        assert_eq!(fill.depth(), 4000);
    }

    #[test]
    fn the_delay_is_the_queues_and_the_devices_unless_that_is_absurd() {
        let (fill, mut drain) = new(8000);
        drain.fill(&mut [0.0f32; 160], 1);
        for millis in [200, 60_000] {
            drain.report_delay(Duration::from_millis(millis));
            assert_eq!(fill.gauge.delay(), Duration::from_millis(125 + 20 + 200));
        }
    }
}
