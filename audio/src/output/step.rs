//! The band-limited step, from which all output is built.
//!
//! A chip holds each sample until the next, so its output is a staircase. Drawing every stair as a
//! smooth step resamples it to any rate, at a cost that follows the number of edges. The card's
//! treble filters are folded into the step's shape, which makes them free and keeps their analogue
//! response right up to the top of the band.

use std::f64::consts::TAU;

use super::filter::{Biquad, Filter};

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

/// Rows are padded to a multiple of this, so that they are added in whole vectors.
const LANES: usize = 8;

/// How much a unit step rises in each output frame, for each moment at which it may begin.
pub(super) struct StepTable {
    rows: Vec<Vec<[f32; LANES]>>,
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
        let row = |phase| {
            let rise = |frame| (level(frame + 1, phase) - level(frame, phase)) as f32;
            let vectors = 0..(moving / PHASES + 3).div_ceil(LANES);
            vectors.map(|vector| std::array::from_fn(|lane| rise(vector * LANES + lane))).collect()
        };
        Self { rows: (0..=PHASES).map(row).collect() }
    }

    /// The number of frames that one step touches.
    pub(super) fn width_frames(&self) -> usize {
        self.rows[0].len() * LANES
    }

    /// Adds a step to `rises` at `moment`, which counts frames in 32.32 fixed point.
    pub(super) fn add(&self, rises: &mut [f32], moment: u64, height: f32) {
        let (frame, fraction) = ((moment >> 32) as usize, moment as u32);
        let phase = (fraction >> (32 - PHASE_BITS)) as usize;
        let late_share = height * ((fraction << PHASE_BITS) as f32 / u32::MAX as f32);
        let early_share = height - late_share;
        let rows = self.rows[phase].iter().zip(&self.rows[phase + 1]);
        for (rises, (early, late)) in rises[frame..].as_chunks_mut::<LANES>().0.iter_mut().zip(rows)
        {
            *rises =
                std::array::from_fn(|i| rises[i] + early_share * early[i] + late_share * late[i]);
        }
    }
}

/// A unit step through the sinc and the filters, at `PHASES` points to a frame.
fn filtered_step(filters: &[Filter], rate_hz: u32) -> Vec<f64> {
    let sinc: Vec<f64> = (0..SINC_FRAMES * PHASES)
        .map(|index| {
            let frames = (index as f64 + 0.5) / PHASES as f64 - DELAY_FRAMES as f64;
            let angle = TAU * frames / SINC_FRAMES as f64;
            let blackman = 0.42 + 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos();
            blackman * (TAU * CUTOFF * frames).sin() / frames
        })
        .collect();
    let area: f64 = sinc.iter().sum();
    let fine_rate_hz = f64::from(rate_hz) * PHASES as f64;
    let mut filters: Vec<_> = filters.iter().map(|filter| filter.at_rate(fine_rate_hz)).collect();
    let mut level = 0.0;
    (0..LONGEST_FRAMES * PHASES)
        .map(|index| {
            let filtered = Biquad::run(&mut filters, level);
            level += sinc.get(index).map_or(0.0, |rise| rise / area);
            filtered
        })
        .collect()
}
