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
    pub(super) corner_hz: f64,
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
    pub(super) fn at_rate(self, rate_hz: f64) -> Biquad {
        let k = (PI * (self.corner_hz / rate_hz).min(0.49)).tan();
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
            state: [0.0; 2],
        }
    }
}

/// A running filter, in transposed direct form II.
#[derive(Clone, Debug)]
pub(super) struct Biquad {
    forward: [f64; 3],
    back: [f64; 2],
    state: [f64; 2],
}

impl Biquad {
    /// Passes one sample through filters in series.
    pub(super) fn run(series: &mut [Self], input: f64) -> f64 {
        series.iter_mut().fold(input, |input, Self { forward, back, state }| {
            let output = forward[0] * input + state[0];
            state[0] = forward[1] * input + state[1] - back[0] * output;
            state[1] = forward[2] * input - back[1] * output;
            output
        })
    }

    /// Cuts short the endless decay of silence, before it reaches the slow subnormal numbers.
    pub(super) fn settle(&mut self) {
        if self.state.iter().all(|state| state.abs() < 1e-20) {
            self.state = [0.0; 2];
        }
    }
}
