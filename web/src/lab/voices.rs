//! Plays music live, with voices that can be muted meanwhile and a scope for each.
//!
//! One performance feeds several cards: the one that is heard, and for each voice another on which all
//! the rest are muted.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use rheum_audio::{
    Hardware, Muter, Performance, Port, PortWrite, Renderer, Voices, VolumeModifier,
};
use rheum_frontend::play::Rendering;

use crate::answer::render_stereo;

const SCOPE_RATE_HZ: u32 = 12_000;
/// A scope gives 40 ms, of which the page shows a part that begins where the wave rises.
const SCOPE_FRAMES: usize = 480;

/// A performance, and the writes that each card has yet to take from it. The first card is the one that
/// is heard.
struct Feed {
    performance: Box<dyn Performance>,
    /// How many of its cycles were passed over, to begin in the middle.
    skipped: u64,
    fetched_to: u64,
    cards: Vec<(Muter, Vec<PortWrite>)>,
}

impl Feed {
    /// Whatever comes before the place where it begins is written at once, which sets the chips up.
    fn fetch(&mut self, cycle: u64) {
        let mut writes = Vec::new();
        self.performance.writes_before(cycle, &mut writes);
        let is_dac = |port| (Port::DAC_LOW_BYTE..=Port::DAC_SIDES[1]).contains(&port);
        writes.retain(|it| it.cycle >= self.skipped || !is_dac(it.port));
        for (muter, queue) in &mut self.cards {
            let shifted =
                |it: &PortWrite| PortWrite { cycle: it.cycle.saturating_sub(self.skipped), ..*it };
            queue.extend(writes.iter().map(|it| muter.pass(shifted(it))));
        }
        self.fetched_to = cycle;
    }
}

#[derive(Clone)]
struct SharedFeed(Arc<Mutex<Feed>>);

impl SharedFeed {
    fn lock(&self) -> MutexGuard<'_, Feed> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What one card is given.
struct Tap {
    feed: SharedFeed,
    card: usize,
}

impl Performance for Tap {
    fn hardware(&self) -> Hardware {
        self.feed.lock().performance.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        let mut feed = self.feed.lock();
        let wanted = cycle + feed.skipped;
        if wanted > feed.fetched_to {
            feed.fetch(wanted);
        }
        let queue = &mut feed.cards[self.card].1;
        writes.extend(queue.drain(..queue.partition_point(|it| it.cycle < cycle)));
    }

    fn end_cycle(&self) -> Option<u64> {
        let feed = self.feed.lock();
        Some(feed.performance.end_cycle()?.saturating_sub(feed.skipped))
    }

    fn volume(&self) -> VolumeModifier {
        self.feed.lock().performance.volume()
    }
}

pub(super) struct LiveVoices {
    feed: SharedFeed,
    heard: Renderer,
    scopes: Vec<(Renderer, VecDeque<f32>)>,
    start: Duration,
    frames_made: u64,
    scope_frames_made: u64,
}

impl LiveVoices {
    pub(super) fn new(rendering: &Rendering, start: Duration, rate_hz: u32) -> Result<Self> {
        let mut setup = rendering.setup.clone();
        setup.playback.start = start;
        let performance = rendering.music.perform(&rendering.device, &setup);
        let hardware = performance.hardware();
        // A log can only be read from its beginning.
        let skipped = rendering.music.as_log().map_or(0, |_| hardware.cycle_at(start));
        let voices = hardware.voice_names().len();
        let muted = [rendering.muted].into_iter().chain((0..voices).map(Voices::all_but));
        let cards = muted.map(|it| (Muter::new(hardware, it), Vec::new())).collect();
        let mut feed = Feed { performance, skipped, fetched_to: 0, cards };
        for cycle in (0..skipped).step_by(hardware.clock_hz() as usize) {
            feed.fetch(cycle);
        }

        let feed = SharedFeed(Arc::new(Mutex::new(feed)));
        let renderer = |card, rate_hz| Renderer::new(Tap { feed: feed.clone(), card }, rate_hz);
        let scope = |card| Ok((renderer(card, SCOPE_RATE_HZ)?, vec![0.0; SCOPE_FRAMES].into()));
        let (heard, scopes) =
            (renderer(0, rate_hz)?, (1..=voices).map(scope).collect::<Result<_>>()?);
        Ok(Self { feed, heard, scopes, start, frames_made: 0, scope_frames_made: 0 })
    }

    /// How far into the music the sound has been made.
    pub(super) fn place(&self) -> Duration {
        self.start + Duration::from_secs(self.frames_made) / self.heard.rate_hz()
    }

    pub(super) fn mute(&mut self, voices: Voices) {
        let mut feed = self.feed.lock();
        let cycle = feed.fetched_to.saturating_sub(feed.skipped);
        let (muter, queue) = &mut feed.cards[0];
        muter.change(voices, cycle, queue);
    }

    pub(super) fn render(&mut self, frames: usize) -> Vec<[f32; 2]> {
        let sound = render_stereo(&mut self.heard, frames);
        self.frames_made += sound.len() as u64;
        sound
    }

    /// Runs the voices' own cards up to the sound, and gives the latest of each one's wave.
    pub(super) fn scopes(&mut self) -> impl Iterator<Item = impl Iterator<Item = f32>> {
        let due = self.frames_made * u64::from(SCOPE_RATE_HZ) / u64::from(self.heard.rate_hz());
        let frames = (due - std::mem::replace(&mut self.scope_frames_made, due)) as usize;
        self.scopes.iter_mut().map(move |(renderer, wave)| {
            wave.extend(
                render_stereo(renderer, frames).iter().map(|it| f32::midpoint(it[0], it[1])),
            );
            wave.drain(..wave.len() - SCOPE_FRAMES);
            wave.iter().copied()
        })
    }
}
