//! The bookkeeping of error diffusion.

use crate::light::Linear;

/// The light owed to each dot of this line and the next.
/// Lines are walked to and fro, with Floyd and Steinberg's weights.
pub(crate) struct ErrorLines {
    /// Each has a spare place at either end.
    this: Vec<Linear>,
    next: Vec<Linear>,
    leftward: bool,
}

impl ErrorLines {
    pub(crate) fn new(width: usize) -> Self {
        let line = vec![Linear::default(); width + 2];
        Self { this: line.clone(), next: line, leftward: true }
    }

    /// Moves down a line, and gives its dots in the order in which to visit them.
    pub(crate) fn next_line(&mut self) -> impl Iterator<Item = usize> + use<> {
        std::mem::swap(&mut self.this, &mut self.next);
        self.next.fill(Linear::default());
        self.leftward = !self.leftward;
        let (width, leftward) = (self.this.len() - 2, self.leftward);
        (0..width).map(move |step| if leftward { width - 1 - step } else { step })
    }

    pub(crate) fn owed(&self, x: usize) -> Linear {
        self.this[x + 1] / 16
    }

    pub(crate) fn pass_on(&mut self, x: usize, error: Linear) {
        let (behind, ahead) = if self.leftward { (x + 2, x) } else { (x, x + 2) };
        self.this[ahead] += error * 7;
        self.next[behind] += error * 3;
        self.next[x + 1] += error * 5;
        self.next[ahead] += error;
    }
}
