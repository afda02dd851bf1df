//! The worker: it runs the chips ahead of the device, and joins one state to the next without a click.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::queue::{Fill, Frame};
use crate::output::fade;
use crate::{Performance, Renderer};

/// Sound is made in blocks of this length, and every change is a fade across one of them.
const BLOCK: Duration = Duration::from_millis(10);
/// A device that takes nothing for this many blocks has stopped. Some take seconds to wake.
const MAX_IDLE_BLOCKS: u32 = 600;

type Again = Box<dyn FnMut(Duration) -> Box<dyn Performance> + Send>;

pub(super) enum Command {
    Play(Box<dyn Performance>),
    HandOver(Box<dyn FnOnce(Duration) -> Box<dyn Performance> + Send>),
    /// After every round of this length.
    Repeat(Duration, Again),
    Pause(bool),
    Volume(f32),
    /// Answered when all has been heard.
    ReportEnd(Sender<()>),
}

struct Rounds {
    length: Duration,
    next: Duration,
    again: Again,
}

pub(super) struct Feed {
    queue: Fill,
    rate_hz: u32,
    playing: Option<Renderer>,
    /// What was playing before, with one block left in which to fade.
    leaving: Option<Renderer>,
    rounds: Option<Rounds>,
    is_paused: bool,
    volume: f32,
    /// At the end of the last block.
    gain: f32,
    idle_blocks: u32,
    frames_played: u64,
    frames_since_end: usize,
    awaiting_end: Vec<Sender<()>>,
}

impl Feed {
    pub(super) fn new(queue: Fill, rate_hz: u32) -> Self {
        Self {
            queue,
            rate_hz,
            playing: None,
            leaving: None,
            rounds: None,
            is_paused: false,
            volume: 1.0,
            gain: 1.0,
            idle_blocks: 0,
            frames_played: 0,
            frames_since_end: 0,
            awaiting_end: Vec::new(),
        }
    }

    /// Works until the other end of `commands` is dropped, or the device stops.
    pub(super) fn run(mut self, commands: &Receiver<Command>) {
        while self.idle_blocks < MAX_IDLE_BLOCKS {
            match commands.recv_timeout(BLOCK) {
                Ok(command) => self.obey(command),
                Err(RecvTimeoutError::Timeout) => self.idle_blocks += 1,
                Err(RecvTimeoutError::Disconnected) => return,
            }
            self.top_up();
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Play(performance) => {
                (self.frames_played, self.rounds) = (0, None);
                self.start(performance);
            }
            Command::HandOver(resume) => self.start(resume(self.position())),
            Command::Repeat(length, again) => {
                let length = length.max(BLOCK);
                let next = length * (self.position().div_duration_f64(length) as u32 + 1);
                self.rounds = Some(Rounds { length, next, again });
            }
            Command::Pause(paused) => self.is_paused = paused,
            Command::Volume(volume) => self.volume = volume,
            Command::ReportEnd(sender) => self.awaiting_end.push(sender),
        }
    }

    fn position(&self) -> Duration {
        Duration::from_secs(self.frames_played) / self.rate_hz
    }

    /// A change is at most a block late, and those delays do not add up.
    fn begin_round(&mut self) {
        let position = self.position();
        if let Some(rounds) = self.rounds.as_mut().filter(|rounds| rounds.next <= position) {
            let performance = (rounds.again)(rounds.next);
            rounds.next += rounds.length;
            self.start(performance);
        }
    }

    fn start(&mut self, performance: Box<dyn Performance>) {
        // The rate was checked when the device was opened.
        let before =
            std::mem::replace(&mut self.playing, Renderer::new(performance, self.rate_hz).ok());
        self.leaving = self.leaving.take().or(before);
        self.frames_since_end = 0;
    }

    fn top_up(&mut self) {
        let frames = (BLOCK * self.rate_hz).as_secs() as usize;
        while self.queue.wants(frames) {
            let block = self.next_block(frames);
            self.queue.push(&block);
            self.idle_blocks = 0;
        }
        // The silence after the music must push it through our queue and then the device's.
        if self.frames_since_end > 3 * self.queue.depth() {
            for waiter in self.awaiting_end.drain(..) {
                waiter.send(()).ok();
            }
        }
    }

    fn next_block(&mut self, frames: usize) -> Vec<Frame> {
        let gain = if self.is_paused { 0.0 } else { self.volume };
        let gain_before = std::mem::replace(&mut self.gain, gain);
        if self.is_paused && gain_before == 0.0 {
            return vec![Frame::default(); frames];
        }
        self.begin_round();
        let mut block = render(&mut self.playing, frames);
        self.frames_played += frames as u64;
        if self.playing.is_none() {
            self.frames_since_end += frames;
        }
        if self.leaving.is_some() {
            block = cross_fade(&render(&mut self.leaving.take(), frames), &block);
        }
        let at =
            |gain: f32| block.iter().map(|frame| frame.map(|side| side * gain)).collect::<Vec<_>>();
        cross_fade(&at(gain_before), &at(gain))
    }
}

/// The next frames, made up with silence. A renderer that has ended is dropped.
fn render(renderer: &mut Option<Renderer>, frames: usize) -> Vec<Frame> {
    let channels = renderer.as_ref().map_or(1, |it| it.channels().into());
    let mut samples = vec![0.0; frames * channels];
    renderer.take_if(|it| it.render_f32(&mut samples) < samples.len());
    samples.chunks_exact(channels).map(|frame| [frame[0], frame[channels - 1]]).collect()
}

fn cross_fade(from: &[Frame], to: &[Frame]) -> Vec<Frame> {
    let blend = |(index, (old, new)): (usize, (&Frame, &Frame))| {
        let share = fade((index + 1) as f32 / from.len() as f32);
        [0, 1].map(|side| old[side] + share * (new[side] - old[side]))
    };
    from.iter().zip(to).enumerate().map(blend).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::super::queue::{self, Drain};
    use super::*;
    use crate::Trace;

    const RATE_HZ: u32 = 8000;

    fn tone() -> Box<dyn Performance> {
        let text = "rheum-trace 1\ndevice tandy\n0 c0 8e\n0 c0 0f\n0 c0 90\nend 3579545\n";
        Box::new(Trace::parse(text).unwrap())
    }

    fn playing_a_tone() -> (Feed, Drain) {
        let (fill, drain) = queue::new(RATE_HZ);
        let mut feed = Feed::new(fill, RATE_HZ);
        feed.obey(Command::Play(tone()));
        (feed, drain)
    }

    /// The peak of each of the next hundredths of a second.
    fn listen((feed, drain): &mut (Feed, Drain), hundredths: usize) -> Vec<f32> {
        let peak = |_| {
            let mut samples = [0.0f32; 80];
            feed.top_up();
            drain.fill(&mut samples, 1);
            samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
        };
        (0..hundredths).map(peak).collect()
    }

    fn position(feed: &mut Feed) -> Duration {
        let (position_in, position) = mpsc::channel();
        feed.obey(Command::HandOver(Box::new(move |at| {
            position_in.send(at).map(|()| tone()).unwrap()
        })));
        position.recv().unwrap()
    }

    #[test]
    fn a_hand_over_takes_up_where_the_queue_ends_and_leaves_no_gap() {
        let mut player = playing_a_tone();
        listen(&mut player, 30);
        assert_eq!(position(&mut player.0), Duration::from_millis(430));
        assert!(listen(&mut player, 30).iter().all(|&peak| peak > 0.03));
    }

    #[test]
    fn rounds_follow_with_no_gap_and_no_drift_until_something_else_is_played() {
        let (mut player, (starts_in, starts)) = (playing_a_tone(), mpsc::channel());
        let again = move |at: Duration| starts_in.send(at.as_millis()).map(|()| tone()).unwrap();
        player.0.obey(Command::Repeat(Duration::from_millis(993), Box::new(again)));
        assert!(listen(&mut player, 350).iter().all(|&peak| peak > 0.03));
        player.0.obey(Command::Play(tone()));
        listen(&mut player, 150);
        assert_eq!(starts.try_iter().collect::<Vec<_>>(), [993, 1986, 2979]);
    }

    #[test]
    fn a_pause_holds_the_place_and_muting_does_not() {
        for (command, millis) in [(Command::Pause(true), 10), (Command::Volume(0.0), 430)] {
            let mut player = playing_a_tone();
            player.0.obey(command);
            let peaks = listen(&mut player, 30);
            assert!(peaks[0] > 0.0 && peaks[1..].iter().all(|&peak| peak == 0.0));
            assert_eq!(position(&mut player.0), Duration::from_millis(millis));
        }
    }

    #[test]
    fn the_end_is_reported_once_it_has_been_heard() {
        let mut player = playing_a_tone();
        let (ended_in, ended) = mpsc::channel();
        player.0.obey(Command::ReportEnd(ended_in));
        listen(&mut player, 110);
        assert_eq!(ended.try_recv(), Err(mpsc::TryRecvError::Empty));
        listen(&mut player, 30);
        assert_eq!(ended.try_recv(), Ok(()));
    }
}
