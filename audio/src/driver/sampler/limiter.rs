//! Keeps a mix within 16 bits by turning it down just before each peak, so that nothing clips.

use std::collections::VecDeque;

/// The gain moves in a straight line through each block, and the next block is always in sight.
const BLOCKS_PER_SECOND: u32 = 400;
/// The gain stays down for 30 ms, so that it does not follow the single waves of a low note.
const HOLD_BLOCKS: u32 = 12;
/// Then it rises by this part of itself in each block, which is 54 dB a second.
const RECOVERY: i64 = 64;
const UNITY: i64 = 1 << 20;

#[derive(Debug)]
pub(super) struct Limiter {
    block_frames: usize,
    /// The rest of this block, and all of the next.
    coming: VecDeque<[i64; 2]>,
    /// At the start of this block and at its end. Neither is more than the block allows.
    gains: [i64; 2],
    blocks_held: u32,
}

impl Limiter {
    pub(super) fn new(rate_hz: u32) -> Self {
        Self {
            block_frames: (rate_hz / BLOCKS_PER_SECOND).max(1) as usize,
            coming: VecDeque::new(),
            gains: [UNITY; 2],
            blocks_held: 0,
        }
    }

    /// Gives the frames of `mix` in order, while reading up to 5 ms ahead.
    pub(super) fn next_frame(&mut self, mix: impl FnMut() -> [i64; 2]) -> [i16; 2] {
        if self.coming.len() <= self.block_frames {
            self.begin_block(mix);
        }
        let (left, whole) = (self.coming.len() - self.block_frames, self.block_frames);
        let [from, to] = self.gains;
        let gain = to + (from - to) * left as i64 / whole as i64;
        let frame = self.coming.pop_front().unwrap_or_default();
        frame.map(|level| (level * gain / UNITY).clamp(i16::MIN.into(), i16::MAX.into()) as i16)
    }

    fn begin_block(&mut self, mix: impl FnMut() -> [i64; 2]) {
        self.coming.resize_with(2 * self.block_frames, mix);
        let peak = self.coming.iter().flatten().map(|level| level.abs()).fold(1, i64::max);
        let (last, allowed) = (self.gains[1], (UNITY << 15) / peak);
        let recovered = (last + last / RECOVERY + 1).min(UNITY);
        self.blocks_held = if allowed < recovered { 0 } else { self.blocks_held.saturating_add(1) };
        let next = if self.blocks_held > HOLD_BLOCKS { recovered } else { last.min(allowed) };
        self.gains = [last, next];
    }
}
