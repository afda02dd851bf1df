//! Turns a chip's staircase into filtered samples at another rate.

use std::f64::consts::PI;

use super::step::{DELAY_FRAMES, StepTable};
use crate::chip::Stair;
use crate::circuit::Biquad;
use crate::{Hardware, OutputCircuit};

pub(super) struct Resampler {
    table: StepTable,
    is_stereo: bool,
    /// For each side, how much the level rises in each output frame not yet given.
    rises: [Vec<f32>; 2],
    levels: [f64; 2],
    /// The share of a level that outlasts a frame. A sum of rises that leaks is the circuit's
    /// coupling capacitor, at the cost of one multiplication.
    kept: f64,
    bass_filters: Vec<Biquad>,
    /// From a native sample's units to full scale at 1.
    scale: f32,
    /// Output frames in one native frame, as an exact ratio, so that time never drifts.
    numerator: u64,
    denominator: u64,
    /// Where the next native frame begins within the first of `rises`, over `denominator`.
    remainder: u64,
    /// The last native frame. The very first is taken as the level at rest, so that a chip that
    /// idles away from zero does not begin with a thump.
    held: Option<[i16; 2]>,
    /// Frames still to be dropped, to make up for the steps' delay.
    lead_in_frames: usize,
}

impl Resampler {
    /// For a card or a DAC, which runs from the clock of the hardware that it is a `part` of.
    pub(super) fn new(part: Hardware, clock_hz: u32, cycles_per_sample: u32, rate_hz: u32) -> Self {
        let circuit = OutputCircuit::of(part);
        let (treble, bass): (Vec<_>, Vec<_>) =
            circuit.filters().partition(|&filter| StepTable::can_hold(filter, rate_hz));
        // By the bilinear transform, as for the other filters.
        let corner = libm::tan(PI * OutputCircuit::COUPLING_HZ / f64::from(rate_hz));
        Self {
            table: StepTable::new(&treble, rate_hz),
            is_stereo: part.channels() == 2,
            rises: Default::default(),
            levels: [0.0; 2],
            kept: (1.0 - corner) / (1.0 + corner),
            bass_filters: bass.iter().map(|filter| filter.at_rate(rate_hz.into())).collect(),
            scale: circuit.gain / 32768.0 / (1.0 + corner) as f32,
            numerator: u64::from(cycles_per_sample) * u64::from(rate_hz),
            denominator: clock_hz.into(),
            remainder: 0,
            held: None,
            lead_in_frames: DELAY_FRAMES,
        }
    }

    /// Takes the stairs of a batch of `native_frames`, and replaces `output` with the frames that
    /// they complete.
    pub(super) fn run(&mut self, stairs: &[Stair], native_frames: u32, output: &mut Vec<f32>) {
        let elapsed = self.remainder + u64::from(native_frames) * self.numerator;
        let frames = (elapsed / self.denominator) as usize;
        for rises in &mut self.rises {
            rises.resize(frames + self.table.width_frames(), 0.0);
        }
        self.draw_steps(stairs);
        self.remainder = elapsed % self.denominator;

        let channels = 1 + usize::from(self.is_stereo);
        output.resize(frames * channels, 0.0);
        if self.is_stereo {
            self.sum_rises::<2>(output.as_chunks_mut().0);
        } else {
            self.sum_rises::<1>(output.as_chunks_mut().0);
        }
        self.rises.iter_mut().for_each(|rises| drop(rises.drain(..frames)));
        self.bass_filters.iter_mut().for_each(Biquad::settle);

        let dropped = self.lead_in_frames.min(frames);
        self.lead_in_frames -= dropped;
        output.drain(..dropped * channels);
    }

    fn draw_steps(&mut self, stairs: &[Stair]) {
        let fixed_point = |n: u64| ((u128::from(n) << 32) / u128::from(self.denominator)) as u64;
        let (start, stride) = (fixed_point(self.remainder), fixed_point(self.numerator));
        let (held, scale) = (self.held.unwrap_or(stairs[0].levels), self.scale);
        for side in 0..=usize::from(self.is_stereo) {
            let (mut held, step) = (i32::from(held[side]), self.table.step_maker());
            let steps = stairs.iter().filter_map(move |stair| {
                let level = i32::from(stair.levels[side]);
                let height = level - std::mem::replace(&mut held, level);
                let moment = start + u64::from(stair.start) * stride;
                (height != 0).then(|| step(moment, height as f32 * scale))
            });
            self.table.add_all(&mut self.rises[side], steps);
        }
        self.held = stairs.last().map(|stair| stair.levels);
    }

    /// Adds up the first rises into levels, and filters those.
    fn sum_rises<const CHANNELS: usize>(&mut self, output: &mut [[f32; CHANNELS]]) {
        let (mut levels, kept, kept_twice) = (self.levels, self.kept, self.kept * self.kept);
        let mut put = |frame: &mut [f32; CHANNELS], levels| {
            let sides = Biquad::run(&mut self.bass_filters, levels);
            *frame = std::array::from_fn(|side| sides[side] as f32);
        };
        let [left, right] = self.rises.each_ref().map(|rises| rises.as_chunks::<2>().0);
        // Each level waits for the one before it, so they are worked out two frames at a stride.
        for (frames, (left, right)) in output.chunks_mut(2).zip(left.iter().zip(right)) {
            let rises = [0, 1].map(|frame| [left[frame], right[frame]].map(f64::from));
            let first = [0, 1].map(|side| kept * levels[side] + rises[0][side]);
            put(&mut frames[0], first);
            if let Some(frame) = frames.get_mut(1) {
                let both = [0, 1].map(|side| kept * rises[0][side] + rises[1][side]);
                levels = [0, 1].map(|side| kept_twice * levels[side] + both[side]);
                put(frame, levels);
            } else {
                levels = first;
            }
        }
        // Silence would otherwise decay into the slow subnormal numbers.
        self.levels = levels.map(|level| if level.abs() < 1e-20 { 0.0 } else { level });
    }
}
