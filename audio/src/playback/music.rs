//! What the worker is playing. It joins one state to the next without a click.

use std::time::Duration;

use super::queue::{Frame, frames_in, time_of};
use crate::output::fade;
use crate::{Performance, Renderer};

/// Every change is a fade of this length.
const FADE: Duration = Duration::from_millis(10);
/// Samples below this are not heard: it is two steps of 16 bits.
const SILENCE: f32 = 2.0 / 32768.0;

type Again = Box<dyn FnMut(Duration) -> Box<dyn Performance> + Send>;

pub(super) enum Change {
    Play(Box<dyn Performance>),
    HandOver(Box<dyn FnOnce(Duration) -> Box<dyn Performance> + Send>),
    /// After every round of this length.
    Repeat(Duration, Again),
    Pause(bool),
    Volume(f32),
}

struct Rounds {
    length: Duration,
    next: Duration,
    again: Again,
}

/// A gain on its way from one value to another.
#[derive(Clone, Copy)]
struct Ramp {
    from: f32,
    to: f32,
    /// From 0 to 1.
    progress: f32,
}

impl Ramp {
    const RISING: Self = Self { from: 0.0, to: 1.0, progress: 0.0 };
    const FULL: Self = Self { from: 1.0, to: 1.0, progress: 1.0 };

    fn gain(self) -> f32 {
        self.from + fade(self.progress) * (self.to - self.from)
    }

    fn aim_at(&mut self, to: f32) {
        if to.to_bits() != self.to.to_bits() {
            *self = Self { from: self.gain(), to, progress: 0.0 };
        }
    }

    fn advance(&mut self, step: f32) -> f32 {
        self.progress = (self.progress + step).min(1.0);
        self.gain()
    }

    fn is_over(self) -> bool {
        self.progress >= 1.0
    }
}

pub(super) struct Music {
    rate_hz: u32,
    playing: Option<Renderer>,
    /// What was playing before, and the share that `playing` has taken from it.
    leaving: Option<(Renderer, Ramp)>,
    rounds: Option<Rounds>,
    is_paused: bool,
    volume: f32,
    gain: Ramp,
    frames_played: u64,
    /// How many times [`Change::Play`] has come.
    pub(super) plays: u64,
    /// How much has been made since the music ended.
    pub(super) ended_for: Duration,
    /// How much has been made since anything could be heard.
    pub(super) silent_for: Duration,
}

impl Music {
    /// `rate_hz` must be one that a [`Renderer`] takes.
    pub(super) fn new(rate_hz: u32) -> Self {
        Self {
            rate_hz,
            playing: None,
            leaving: None,
            rounds: None,
            is_paused: false,
            volume: 1.0,
            gain: Ramp::FULL,
            frames_played: 0,
            plays: 0,
            ended_for: Duration::ZERO,
            silent_for: Duration::ZERO,
        }
    }

    pub(super) fn change(&mut self, change: Change) {
        match change {
            Change::Play(performance) => {
                (self.frames_played, self.rounds, self.plays) = (0, None, self.plays + 1);
                self.start(performance);
            }
            Change::HandOver(resume) => self.start(resume(self.position())),
            Change::Repeat(length, again) => {
                let length = length.max(FADE);
                let next = length * (self.position().div_duration_f64(length) as u32 + 1);
                self.rounds = Some(Rounds { length, next, again });
            }
            Change::Pause(paused) => self.is_paused = paused,
            Change::Volume(volume) => self.volume = volume,
        }
    }

    /// Goes on from the same place for a device with this rate.
    pub(super) fn set_rate(&mut self, rate_hz: u32) {
        if rate_hz != self.rate_hz {
            self.frames_played = frames_in(self.position(), rate_hz) as u64;
            (self.rate_hz, self.leaving) = (rate_hz, None);
            self.playing.iter_mut().for_each(|renderer| renderer.set_rate(rate_hz));
        }
    }

    /// How much has been made since the last [`Change::Play`], not counting pauses.
    pub(super) fn position(&self) -> Duration {
        time_of(self.frames_played, self.rate_hz)
    }

    /// Plays on unheard for `time`, and says how much of it that took. What follows fades in.
    pub(super) fn skip(&mut self, time: Duration) -> Duration {
        let frames = frames_in(time, self.rate_hz);
        self.next_frames(frames);
        self.gain = Ramp { from: 0.0, to: 0.0, progress: 1.0 };
        time_of(frames as u64, self.rate_hz)
    }

    pub(super) fn next_frames(&mut self, count: usize) -> Vec<Frame> {
        let mut frames = Vec::with_capacity(count);
        self.gain.aim_at(if self.is_paused { 0.0 } else { self.volume });
        while frames.len() < count && !(self.is_paused && self.gain.is_over()) {
            let mut length = (count - frames.len()).min(self.begin_round());
            if self.is_paused {
                // The place is held from the very frame at which the fade ends.
                length = 1;
            }
            frames.extend(self.mix(length));
        }
        frames.resize(count, Frame::default());
        let is_silent = frames.as_flattened().iter().all(|sample| sample.abs() < SILENCE);
        let time = time_of(count as u64, self.rate_hz);
        self.silent_for = if is_silent { self.silent_for + time } else { Duration::ZERO };
        frames
    }

    /// Starts a round if one is due, and gives the number of frames until the next.
    fn begin_round(&mut self) -> usize {
        let Some(rounds) = &mut self.rounds else { return usize::MAX };
        let due = frames_in(rounds.next, self.rate_hz) as u64;
        if due > self.frames_played {
            return (due - self.frames_played) as usize;
        }
        let performance = (rounds.again)(rounds.next);
        rounds.next += rounds.length;
        self.start(performance);
        self.begin_round()
    }

    fn start(&mut self, performance: Box<dyn Performance>) {
        let renderer = Renderer::new(performance, self.rate_hz).ok();
        let before = std::mem::replace(&mut self.playing, renderer);
        self.leaving = self.leaving.take().or(before.map(|before| (before, Ramp::RISING)));
        self.ended_for = Duration::ZERO;
    }

    fn mix(&mut self, count: usize) -> Vec<Frame> {
        let step = 1.0 / frames_in(FADE, self.rate_hz) as f32;
        let mut frames = vec![Frame::default(); count];
        self.playing.take_if(|renderer| !render(renderer, &mut frames));
        self.frames_played += count as u64;
        if self.playing.is_none() {
            self.ended_for += time_of(count as u64, self.rate_hz);
        }
        if let Some((renderer, ramp)) = &mut self.leaving {
            let mut old_frames = vec![Frame::default(); count];
            render(renderer, &mut old_frames);
            for (new, old) in frames.iter_mut().zip(old_frames) {
                let share = ramp.advance(step);
                *new = [0, 1].map(|side| old[side] + share * (new[side] - old[side]));
            }
        }
        self.leaving.take_if(|(_, ramp)| ramp.is_over());
        for frame in &mut frames {
            let gain = self.gain.advance(step);
            *frame = frame.map(|side| side * gain);
        }
        frames
    }
}

/// Fills `frames`, with silence after the renderer's end. Says whether it has more.
fn render(renderer: &mut Renderer, frames: &mut [Frame]) -> bool {
    let channels = usize::from(renderer.channels());
    let mut samples = vec![0.0; frames.len() * channels];
    let has_more = renderer.render_f32(&mut samples) == samples.len();
    for (frame, sides) in frames.iter_mut().zip(samples.chunks_exact(channels)) {
        *frame = [sides[0], sides[channels - 1]];
    }
    has_more
}
