//! The band-limited step, from which all output is built.
//!
//! A chip holds each sample until the next, so its output is a staircase. Drawing every stair as a
//! smooth step resamples it to any rate, at a cost that follows the number of edges. The card's
//! treble filters are folded into the step's shape, which makes them free and keeps their analogue
//! response right up to the top of the band.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::f64::consts::TAU;

use crate::circuit::{Biquad, Filter};

/// The width of the windowed sinc, in output frames.
const SINC_FRAMES: usize = 48;
/// How long after its moment a step is half-way up.
pub(super) const DELAY_FRAMES: usize = SINC_FRAMES / 2;
/// As a share of the output rate. A Blackman window's transition is 5.5 / width wide, so this puts
/// the start of the stop band, 74 dB down, at half the rate.
const CUTOFF: f64 = 0.5 - 2.75 / SINC_FRAMES as f64;

/// Steps are tabulated at 2 to this power moments within a frame, and interpolated between them.
const PHASE_BITS: u32 = 6;
const PHASES: usize = 1 << PHASE_BITS;

/// A filter's ringing is followed until it is this near to rest, or for `LONGEST_FRAMES`.
const AT_REST: f64 = 2e-5;
const LONGEST_FRAMES: usize = 512;

/// Steps are added in vectors of so many frames.
const LANES: usize = 8;
type Vector = [f32; LANES];

/// How much a unit step rises in each output frame, for each moment at which it may begin.
pub(super) struct StepTable {
    /// A row for each phase and one for the next frame's first. Each has [`LANES`] zeros before
    /// it, and the last has them after it too.
    rows: Vec<f32>,
    /// The length of a row with its zeros, a multiple of [`LANES`].
    row_frames: usize,
}

impl StepTable {
    /// Whether a filter's ringing is short enough to fold in. The others' corners are so far below
    /// the output rate that they can run faithfully after resampling.
    pub(super) fn can_hold(filter: Filter, rate_hz: u32) -> bool {
        filter.corner_hz > f64::from(rate_hz) / 50.0
    }

    pub(super) fn new(filters: &[Filter], rate_hz: u32) -> Self {
        let step = filtered_step(filters, rate_hz);
        let last = step[step.len() - 1];
        let moving = step.iter().rposition(|level| (level - last).abs() > AT_REST).unwrap_or(0);
        // Every row must add up to the same height, so the last of the ringing is cut off.
        let level = |frame: usize, phase: usize| match (frame * PHASES).checked_sub(phase + PHASES)
        {
            None => 0.0,
            Some(index) if index > moving => last,
            Some(index) => step[index],
        };
        let frames = (moving / PHASES + 3).next_multiple_of(LANES);
        let row = |phase| {
            let rise = move |frame| (level(frame + 1, phase) - level(frame, phase)) as f32;
            [0.0; LANES].into_iter().chain((0..frames).map(rise))
        };
        let rows = (0..=PHASES).flat_map(row).chain([0.0; LANES]).collect();
        Self { rows, row_frames: LANES + frames }
    }

    /// The number of frames that one step touches.
    pub(super) fn width_frames(&self) -> usize {
        self.row_frames
    }

    /// Makes steps from a moment, which counts frames in 32.32 fixed point, and a height.
    pub(super) fn step_maker(&self) -> impl Fn(u64, f32) -> Step + Copy + use<> {
        let row_frames = self.row_frames;
        move |moment, height| {
            let (frame, fraction) = ((moment >> 32) as usize, moment as u32);
            let row = (fraction >> (32 - PHASE_BITS)) as usize * row_frames;
            let late_share = height * ((fraction << PHASE_BITS) as f32 / u32::MAX as f32);
            Step {
                first_vector: frame / LANES,
                start: row + LANES - frame % LANES,
                shares: [height - late_share, late_share],
            }
        }
    }

    pub(super) fn add_all(&self, rises: &mut [f32], steps: impl Iterator<Item = Step>) {
        let (vectors, _) = rises.as_chunks_mut();
        #[cfg(target_arch = "x86_64")]
        if let Some(adder) = avx2::Adder::for_width(self.row_frames / LANES) {
            return adder.add_all(&self.rows, vectors, steps);
        }
        self.add_portably(vectors, steps);
    }

    fn add_portably(&self, vectors: &mut [Vector], steps: impl Iterator<Item = Step>) {
        for Step { first_vector, start, shares } in steps {
            let (rows, _) = self.rows[start..][..2 * self.row_frames].as_chunks::<LANES>();
            let (early, late) = rows.split_at(rows.len() / 2);
            let vectors = &mut vectors[first_vector..];
            for (sums, (early, late)) in vectors.iter_mut().zip(early.iter().zip(late)) {
                *sums =
                    std::array::from_fn(|i| sums[i] + shares[0] * early[i] + shares[1] * late[i]);
            }
        }
    }
}

/// A step that is ready to add. The vectors of the output keep their places, and the rows slide
/// past them: a load that straddled two of the last step's stores would have to wait for both.
#[derive(Clone, Copy)]
pub(super) struct Step {
    first_vector: usize,
    /// Where in the table to read the row for the phase before its moment. The next row follows.
    start: usize,
    /// How much of its height goes to each of those rows.
    shares: [f32; 2],
}

/// A unit step through the sinc and the filters, at `PHASES` points to a frame.
fn filtered_step(filters: &[Filter], rate_hz: u32) -> Vec<f64> {
    let sinc: Vec<f64> = (0..SINC_FRAMES * PHASES)
        .map(|index| {
            let frames = (index as f64 + 0.5) / PHASES as f64 - DELAY_FRAMES as f64;
            let angle = TAU * frames / SINC_FRAMES as f64;
            let blackman = 0.42 + 0.5 * libm::cos(angle) + 0.08 * libm::cos(2.0 * angle);
            blackman * libm::sin(TAU * CUTOFF * frames) / frames
        })
        .collect();
    let area: f64 = sinc.iter().sum();
    let fine_rate_hz = f64::from(rate_hz) * PHASES as f64;
    let mut filters: Vec<_> = filters.iter().map(|filter| filter.at_rate(fine_rate_hz)).collect();
    let mut level = 0.0;
    (0..LONGEST_FRAMES * PHASES)
        .map(|index| {
            let [filtered, _] = Biquad::run(&mut filters, [level; 2]);
            level += sinc.get(index).map_or(0.0, |rise| rise / area);
            filtered
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_plainly(table: &StepTable, rises: &mut [f32], (moment, height): (u64, f32)) {
        let (frame, phase) =
            ((moment >> 32) as usize, (moment as u32 >> (32 - PHASE_BITS)) as usize);
        let [early_share, late_share] = table.step_maker()(moment, height).shares;
        let row = |phase: usize| &table.rows[phase * table.row_frames + LANES..];
        for index in 0..table.row_frames - LANES {
            rises[frame + index] += early_share * row(phase)[index];
            rises[frame + index] += late_share * row(phase + 1)[index];
        }
    }

    #[test]
    fn steps_in_vectors_equal_steps_a_frame_at_a_time() {
        let mut random = fastrand::Rng::with_seed(8);
        let ringing = [15392.0, 6000.0, 4000.0, 3000.0, 1000.0].map(Filter::low_pass);
        for (filters, frames) in (0..=5).flat_map(|n| [7, 8, 239].map(|it| (&ringing[..n], it))) {
            let table = StepTable::new(filters, 48_000);
            let step = |_| (random.u64(..(frames + 1) << 32), random.f32() - 0.5);
            let steps: Vec<_> = (0..2000).map(step).collect();
            let mut results = [0; 3].map(|_| vec![0.0; frames as usize + table.width_frames()]);
            for &step in &steps {
                add_plainly(&table, &mut results[0], step);
            }
            let steps: Vec<_> =
                steps.iter().map(|&(at, height)| table.step_maker()(at, height)).collect();
            table.add_portably(results[1].as_chunks_mut().0, steps.iter().copied());
            table.add_all(&mut results[2], steps.iter().copied());
            let [plain, portable, fastest] =
                results.map(|rises| rises.into_iter().map(f32::to_bits).collect::<Vec<_>>());
            assert!(plain == portable && plain == fastest, "{filters:?}");
        }
    }
}
