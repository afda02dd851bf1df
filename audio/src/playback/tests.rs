//! The worker, against a simulated clock and sound device.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use cpal::ErrorKind;

use super::connection::{Connection, Latency};
use super::feed::{Feed, Progress};
use super::music::Change;
use super::queue::{self, Drain, frames_in};
use super::stream::{Answer, PlayerError};
use crate::{Hardware, Performance, Port, PortWrite, Trace};

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A tone that sounds for a range of milliseconds.
fn tone(range: std::ops::Range<u64>) -> Box<dyn Performance> {
    let [start, end] = [range.start, range.end].map(|at| Hardware::TANDY.cycle_at(millis(at)));
    let writes = [0x8e, 0x03, 0x90].map(|value| PortWrite::new(start, Port::TANDY[0], value));
    Box::new(Trace::new(Hardware::TANDY, writes.into(), end).unwrap())
}

/// A stream that takes a period at a time, and is heard a period later.
struct Stream {
    drain: Drain,
    period: Duration,
    next_take: Instant,
}

/// A machine on which time goes by a millisecond at a time.
struct Machine {
    now: Instant,
    feed: Feed,
    requests: Receiver<Duration>,
    answers: Sender<Answer>,
    /// The rate of the default device, if there is one.
    rate_hz: Option<u32>,
    stream: Option<Stream>,
    openings: usize,
    /// The peak of each millisecond that the device has taken, and when it is heard.
    peaks: Vec<(Instant, f32)>,
}

impl Machine {
    fn playing(latency: Latency, performance: Box<dyn Performance>) -> Self {
        let ((requests_in, requests), (answers, answers_out)) = (mpsc::channel(), mpsc::channel());
        let now = Instant::now();
        let (fill, drain) = queue::new(8000, now);
        answers.send(Ok(fill)).unwrap();
        let mut feed = Feed::new(Connection::open(latency, requests_in, answers_out, now).unwrap());
        feed.music.change(Change::Play(performance));
        let stream =
            Some(Stream { drain, period: requests.recv().unwrap(), next_take: now + millis(2) });
        let (rate_hz, peaks) = (Some(8000), Vec::new());
        Self { now, feed, requests, answers, rate_hz, stream, openings: 1, peaks }
    }

    fn step(&mut self, is_worker_running: bool) {
        self.now += millis(1);
        if let Ok(period) = self.requests.try_recv() {
            self.stream = None;
            let answer = self.rate_hz.ok_or(PlayerError::NoDevice).map(|rate_hz| {
                let (fill, drain) = queue::new(rate_hz, self.now);
                self.stream = Some(Stream { drain, period, next_take: self.now + millis(2) });
                self.openings += 1;
                fill
            });
            self.answers.send(answer).unwrap();
        }
        let due = self.stream.as_mut().filter(|stream| stream.next_take <= self.now);
        if let Some((Stream { drain, period, next_take }, rate_hz)) = due.zip(self.rate_hz) {
            let mut samples = vec![0.0_f32; frames_in(*period, rate_hz)];
            drain.fill(&mut samples, 1, self.now, *period);
            *next_take = self.now + *period;
            for (index, samples) in (0..).zip(samples.chunks(rate_hz as usize / 1000)) {
                let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
                self.peaks.push((*next_take + millis(index), peak));
            }
        }
        if is_worker_running {
            self.feed.work(self.now);
        }
    }

    /// Lets time go by, and says for how many milliseconds of it the device got no tone.
    fn run(&mut self, count: u64) -> usize {
        self.run_stalling(count, 0)
    }

    /// The same, with the worker held up for the first `stall` milliseconds.
    fn run_stalling(&mut self, count: u64, stall: u64) -> usize {
        self.peaks.clear();
        (0..count).for_each(|index| self.step(index >= stall));
        self.peaks.iter().filter(|(_, peak)| *peak < 0.01).count()
    }

    fn first_heard(&self) -> Instant {
        self.peaks.iter().find(|(_, peak)| *peak > 0.01).unwrap().0
    }

    fn report(&self, kind: ErrorKind) {
        self.stream.as_ref().unwrap().drain.error_noter()(kind);
    }

    fn progress(&self) -> Progress {
        self.feed.status.lock().unwrap().progress.unwrap()
    }

    fn delay(&self) -> Duration {
        self.progress().heard_at - self.now
    }

    fn is_lost(&self) -> bool {
        self.feed.status.lock().unwrap().is_device_lost
    }

    fn await_end(&mut self) -> Receiver<()> {
        let (ended_in, ended) = mpsc::channel();
        self.feed.awaiting_end.push(ended_in);
        ended
    }
}

#[test]
fn a_change_is_heard_when_the_progress_says_and_soon_if_the_latency_is_low() {
    for (latency, longest) in [(Latency::Low, 32), (Latency::Relaxed, 185)] {
        for wait in 700..720 {
            let mut machine = Machine::playing(latency, tone(0..0));
            machine.run(wait);
            let (now, foretold) = (machine.now, machine.progress().heard_at);
            machine.feed.music.change(Change::Play(tone(0..1000)));
            machine.run(300);
            assert_eq!(machine.first_heard(), foretold);
            assert!(foretold - now <= millis(longest), "{:?}", foretold - now);
            assert_eq!(machine.progress().when_heard(Duration::ZERO), foretold);
            assert_eq!(machine.progress().heard(foretold + millis(70)), millis(70));
        }
    }
}

#[test]
fn a_hand_over_takes_up_where_the_queue_ends_and_leaves_no_gap() {
    let mut machine = Machine::playing(Latency::Relaxed, tone(0..1000));
    machine.run(300);
    let (position_in, position) = mpsc::channel();
    let resume = move |at| position_in.send(at).map(|()| tone(0..1000)).unwrap();
    machine.feed.music.change(Change::HandOver(Box::new(resume)));
    assert_eq!(position.recv().unwrap(), millis(300 + 145));
    assert_eq!(machine.run(900), 0);
}

#[test]
fn rounds_follow_with_no_gap_and_no_drift_until_something_else_is_played() {
    let mut machine = Machine::playing(Latency::Relaxed, tone(0..1000));
    let (starts_in, starts) = mpsc::channel();
    let again = move |at: Duration| starts_in.send(at.as_millis()).map(|()| tone(0..1000)).unwrap();
    machine.feed.music.change(Change::Repeat(millis(993), Box::new(again)));
    assert_eq!(machine.run(3500), 0);
    machine.feed.music.change(Change::Play(tone(0..1000)));
    machine.run(1500);
    assert_eq!(starts.try_iter().collect::<Vec<_>>(), [993, 1986, 2979]);
}

#[test]
fn a_pause_holds_the_place_and_muting_does_not() {
    for (change, made) in [(Change::Pause(true), 10), (Change::Volume(0.0), 445)] {
        let mut machine = Machine::playing(Latency::Relaxed, tone(0..1000));
        machine.feed.music.change(change);
        assert!((290..294).contains(&machine.run(300)));
        assert_eq!(machine.progress().made.as_millis(), made);
    }
}

#[test]
fn the_end_is_reported_once_it_has_been_heard() {
    let mut machine = Machine::playing(Latency::Relaxed, tone(0..1000));
    let ended = machine.await_end();
    machine.run(1100);
    assert_eq!(ended.try_recv(), Err(mpsc::TryRecvError::Empty));
    machine.run(300);
    assert_eq!(ended.try_recv(), Ok(()));
}

#[test]
fn a_device_that_takes_more_at_once_than_was_asked_has_more_kept_for_it() {
    let mut machine = Machine::playing(Latency::Low, tone(0..9000));
    machine.stream.as_mut().unwrap().period = millis(300);
    machine.run(100);
    assert_eq!(machine.run(5000), 0);
}

#[test]
fn one_stall_or_a_pause_leaves_the_delay_as_it_was() {
    let mut machine = Machine::playing(Latency::Low, tone(0..60_000));
    machine.run(1000);
    let delay = machine.delay();
    assert!(machine.run_stalling(1000, 400) > 300);
    machine.report(ErrorKind::Xrun);
    for paused in [true, false] {
        machine.feed.music.change(Change::Pause(paused));
        machine.run(1000);
    }
    assert_eq!((machine.run(1000), machine.delay(), machine.openings), (0, delay, 1));
}

#[test]
fn a_worker_that_is_often_late_gets_a_deeper_queue_until_it_keeps_up_again() {
    let mut machine = Machine::playing(Latency::Low, tone(0..1_000_000));
    machine.run(1000);
    let delay = machine.delay();
    let has_gaps: Vec<_> = (0..360).map(|_| machine.run_stalling(1000, 60) > 0).collect();
    let count = |seconds: &[bool]| seconds.iter().filter(|&&has_gap| has_gap).count();
    assert!(count(&has_gaps[..120]) <= 8 && count(&has_gaps[120..]) == 0, "{has_gaps:?}");
    assert!(machine.delay() > delay + millis(40));

    let mut machine = Machine::playing(Latency::Low, tone(0..1_000_000));
    (0..6).for_each(|_| _ = machine.run_stalling(1000, 60));
    assert!(machine.delay() > delay + millis(40));
    assert_eq!((machine.run(16_000), machine.delay()), (0, delay));
}

#[test]
fn a_device_that_runs_dry_gets_a_longer_period_until_a_silence() {
    let mut machine = Machine::playing(Latency::Low, tone(0..30_000));
    let period = |machine: &Machine| machine.stream.as_ref().unwrap().period;
    for _ in 0..3 {
        machine.run(1000);
        machine.report(ErrorKind::Xrun);
    }
    machine.run(100);
    assert_eq!((machine.run(20_000), period(&machine)), (0, millis(32)));
    machine.run(20_000);
    assert_eq!(period(&machine), millis(8));
}

#[test]
fn the_stream_is_opened_again_only_for_the_errors_that_need_it() {
    for (kind, openings) in [
        (ErrorKind::DeviceChanged, 1),
        (ErrorKind::RealtimeDenied, 1),
        (ErrorKind::Xrun, 1),
        (ErrorKind::StreamInvalidated, 2),
        (ErrorKind::DeviceNotAvailable, 2),
        (ErrorKind::BackendError, 1),
    ] {
        let mut machine = Machine::playing(Latency::Low, tone(0..9000));
        machine.run(1000);
        machine.report(kind);
        for _ in 0..100 {
            machine.run(1);
            assert!(!machine.is_lost());
        }
        assert_eq!((machine.run(1000), machine.openings), (0, openings), "{kind:?}");
    }
}

#[test]
fn music_comes_back_at_the_right_place_on_a_device_with_another_rate() {
    for latency in [Latency::Low, Latency::Relaxed] {
        for error in [Some(ErrorKind::DeviceNotAvailable), Some(ErrorKind::BackendError), None] {
            let mut machine = Machine::playing(latency, tone(20_000..21_000));
            machine.run(1000);
            let foretold = machine.progress().when_heard(millis(20_000));
            machine.rate_hz = None;
            error.inspect(|&kind| machine.report(kind));
            machine.run(1000);
            assert_eq!(machine.is_lost(), error.is_some());
            machine.run(8000);
            assert!(machine.is_lost());
            machine.rate_hz = Some(11_000);
            let silent = machine.run(15_000);
            let error = (machine.first_heard() - foretold).max(foretold - machine.first_heard());
            assert!(!machine.is_lost() && error <= millis(25), "{latency:?}: {error:?}");
            assert!((1000..1030).contains(&(machine.peaks.len() - silent)));
        }
    }
}

#[test]
fn a_listener_who_waits_misses_nothing_and_gives_up_after_six_seconds() {
    let mut machine = Machine::playing(Latency::Relaxed, tone(0..60_000));
    let ended = machine.await_end();
    for (outage, state) in
        [(5000, mpsc::TryRecvError::Empty), (6100, mpsc::TryRecvError::Disconnected)]
    {
        machine.rate_hz = Some(8000);
        machine.run(1000);
        let made = machine.progress().made;
        machine.rate_hz = None;
        machine.report(ErrorKind::DeviceNotAvailable);
        machine.run(5000);
        assert_eq!(machine.progress().made, made);
        machine.run(outage - 5000);
        assert_eq!(ended.try_recv(), Err(state));
    }
}
