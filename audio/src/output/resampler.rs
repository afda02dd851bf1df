//! Turns a chip's staircase into filtered samples at another rate.

use super::OutputCircuit;
use super::filter::Biquad;
use super::step::{DELAY_FRAMES, StepTable};

/// One channel's state.
#[derive(Clone)]
struct Side {
    /// How much the level rises in each output frame not yet given.
    rises: Vec<f32>,
    level: f64,
    bass_filters: Vec<Biquad>,
}

pub(super) struct Resampler {
    steps: StepTable,
    sides: Vec<Side>,
    /// From a native sample's units to full scale at 1.
    scale: f32,
    /// Output frames in one native frame, as an exact ratio, so that time never drifts.
    numerator: u64,
    denominator: u64,
    /// Where the next native frame begins within `rises[0]`, over `denominator`.
    remainder: u64,
    /// The last native frame. The very first is taken as the level at rest, so that a chip that
    /// idles away from zero does not begin with a thump.
    held: Option<[i16; 2]>,
    /// Frames still to be dropped, to make up for the steps' delay.
    lead_in_frames: usize,
}

impl Resampler {
    pub(super) fn new(
        circuit: OutputCircuit,
        channels: u16,
        clock_hz: u32,
        cycles_per_sample: u32,
        rate_hz: u32,
    ) -> Self {
        let (treble, bass): (Vec<_>, Vec<_>) =
            circuit.filters().partition(|&filter| StepTable::can_hold(filter, rate_hz));
        let bass_filters = bass.iter().map(|filter| filter.at_rate(rate_hz.into())).collect();
        Self {
            steps: StepTable::new(&treble, rate_hz),
            sides: vec![Side { rises: Vec::new(), level: 0.0, bass_filters }; channels.into()],
            scale: circuit.gain / 32768.0,
            numerator: u64::from(cycles_per_sample) * u64::from(rate_hz),
            denominator: clock_hz.into(),
            remainder: 0,
            held: None,
            lead_in_frames: DELAY_FRAMES,
        }
    }

    /// Takes a batch of native samples, and replaces `output` with the frames that they complete.
    pub(super) fn run(&mut self, native: &[i16], output: &mut Vec<f32>) {
        let channels = self.sides.len();
        let elapsed = self.remainder + (native.len() / channels) as u64 * self.numerator;
        let frames = (elapsed / self.denominator) as usize;
        for side in &mut self.sides {
            side.rises.resize(frames + self.steps.width_frames(), 0.0);
        }
        match channels {
            1 => self.draw_steps::<1>(native.as_chunks().0),
            _ => self.draw_steps::<2>(native.as_chunks().0),
        }
        self.remainder = elapsed % self.denominator;

        output.resize(frames * channels, 0.0);
        for (channel, side) in self.sides.iter_mut().enumerate() {
            for (frame, rise) in output.chunks_exact_mut(channels).zip(side.rises.drain(..frames)) {
                side.level += f64::from(rise);
                frame[channel] = Biquad::run(&mut side.bass_filters, side.level) as f32;
            }
            side.bass_filters.iter_mut().for_each(Biquad::settle);
        }
        let dropped = self.lead_in_frames.min(frames);
        self.lead_in_frames -= dropped;
        output.drain(..dropped * channels);
    }

    fn draw_steps<const CHANNELS: usize>(&mut self, native: &[[i16; CHANNELS]]) {
        let fixed_point = |n: u64| ((u128::from(n) << 32) / u128::from(self.denominator)) as u64;
        let (start, stride) = (fixed_point(self.remainder), fixed_point(self.numerator));
        let held = self.held.get_or_insert([native[0][0], native[0][CHANNELS - 1]]);
        let mut index = 0;
        while let Some(frame) = native.get(index) {
            for ((side, held), &sample) in self.sides.iter_mut().zip(&mut *held).zip(frame) {
                if sample != *held {
                    let height = (f32::from(sample) - f32::from(*held)) * self.scale;
                    self.steps.add(&mut side.rises, start + index as u64 * stride, height);
                    *held = sample;
                }
            }
            index += run_length(&native[index..]);
        }
    }
}

/// How many frames at the start equal the first.
fn run_length<const CHANNELS: usize>(frames: &[[i16; CHANNELS]]) -> usize {
    /// Square waves stand still for thousands of frames, so those are compared many at once.
    const STRIDE: usize = 32;
    let first = frames[0];
    if frames.get(1) != Some(&first) {
        return 1;
    }
    let alike = [first; STRIDE];
    let is_alike = |chunk: &&[[i16; CHANNELS]; STRIDE]| {
        let pairs = chunk.as_flattened().iter().zip(alike.as_flattened());
        pairs.fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
    };
    let skipped = STRIDE * frames.as_chunks().0.iter().take_while(is_alike).count();
    skipped + frames[skipped..].iter().take_while(|&&frame| frame == first).count()
}
