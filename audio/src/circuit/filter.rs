//! Analogue filters, and their digital likenesses.

use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pass {
    Low,
    High,
}

/// One analogue filter of first or second order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filter {
    pass: Pass,
    pub(crate) corner_hz: f64,
    q: Option<f64>,
}

impl Filter {
    /// A first-order low-pass.
    pub const fn low_pass(corner_hz: f64) -> Self {
        Self { pass: Pass::Low, corner_hz, q: None }
    }

    /// A first-order high-pass.
    pub const fn high_pass(corner_hz: f64) -> Self {
        Self { pass: Pass::High, corner_hz, q: None }
    }

    /// The second-order filter with the same corner and this quality factor.
    #[must_use]
    pub const fn with_q(self, q: f64) -> Self {
        Self { q: Some(q), ..self }
    }

    /// The bilinear transform, which is faithful only well below half of `rate_hz`.
    pub(crate) fn at_rate(self, rate_hz: f64) -> Biquad {
        let k = libm::tan(PI * (self.corner_hz / rate_hz).min(0.49));
        let square = k * k;
        let poles = match self.q {
            None => [k + 1.0, k - 1.0, 0.0],
            Some(q) => [square + k / q + 1.0, 2.0 * (square - 1.0), square - k / q + 1.0],
        };
        let zeros = match (self.pass, self.q) {
            (Pass::Low, None) => [k, k, 0.0],
            (Pass::High, None) => [1.0, -1.0, 0.0],
            (Pass::Low, Some(_)) => [square, 2.0 * square, square],
            (Pass::High, Some(_)) => [1.0, -2.0, 1.0],
        };
        Biquad {
            forward: zeros.map(|zero| zero / poles[0]),
            back: [poles[1] / poles[0], poles[2] / poles[0]],
            state: [[0.0; 2]; 2],
        }
    }
}

/// A running filter for two channels, in transposed direct form II. Each sample waits for the one
/// before it, so a second channel costs no more time.
#[derive(Clone, Debug)]
pub(crate) struct Biquad {
    forward: [f64; 3],
    back: [f64; 2],
    /// Two delays, each for both channels.
    state: [[f64; 2]; 2],
}

impl Biquad {
    /// Passes one frame through filters in series.
    #[inline]
    pub(crate) fn run(series: &mut [Self], input: [f64; 2]) -> [f64; 2] {
        series.iter_mut().fold(input, |input, Self { forward, back, state }| {
            let output = [0, 1].map(|side| forward[0] * input[side] + state[0][side]);
            *state = [
                [0, 1]
                    .map(|side| forward[1] * input[side] + state[1][side] - back[0] * output[side]),
                [0, 1].map(|side| forward[2] * input[side] - back[1] * output[side]),
            ];
            output
        })
    }

    /// Cuts short the endless decay of silence, before it reaches the slow subnormal numbers.
    pub(crate) fn settle(&mut self) {
        for side in 0..2 {
            if self.state.iter().all(|delay| delay[side].abs() < 1e-20) {
                self.state.iter_mut().for_each(|delay| delay[side] = 0.0);
            }
        }
    }
}
