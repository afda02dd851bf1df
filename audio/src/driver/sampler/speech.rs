//! Measures a recording's level, and makes speech as loud as a weak converter can play it.
//!
//! The speaker's highest peak is about the usual level of music, and a voice's mean lies some 15 dB
//! under its peaks. So speech loses its bass, which takes up range and carries no words, and has
//! its peaks rounded off.

use crate::Sample;

/// The corner of each of the two high-pass stages.
const CORNER_HZ: i64 = 200;
const UNITY: i64 = 1 << 16;
const FULL_SCALE: i64 = 1 << 15;
/// Levels up to here pass unchanged.
const KNEE: i64 = FULL_SCALE / 2;
/// The level that speech is brought to, as a part of the converter's range: 7 dB under its peak.
const AIM: i64 = FULL_SCALE * 45 / 100;
/// On the DAC's scale, speech is made no louder than -18 dB, nor raised by more than 15 dB.
const LOUDEST: i64 = FULL_SCALE / 8;
const MOST_GAIN_PERCENT: i64 = 560;

/// Two one-pole high-pass filters in a row.
#[derive(Clone, Copy, Debug)]
struct HighPass {
    /// The part of the way by which each stage's mean moves to a new level.
    share: i64,
    /// In 65,536ths of a level.
    means: [i64; 2],
}

impl HighPass {
    fn new(rate_hz: u32) -> Self {
        let radians = 44 * CORNER_HZ / 7;
        Self { share: UNITY * radians / (radians + i64::from(rate_hz)), means: [0; 2] }
    }

    fn filter(&mut self, level: i64) -> i64 {
        self.means.iter_mut().fold(level, |level, mean| {
            *mean += (level * UNITY - *mean) * self.share / UNITY;
            level - *mean / UNITY
        })
    }
}

/// The root mean square of a recording above the bass, leaving out its pauses. It is taken from
/// short windows, so that a long recording takes no longer.
pub(super) fn level_of(sample: &Sample) -> u32 {
    const WINDOWS: usize = 64;
    const MAX_WINDOW_FRAMES: usize = 960;
    /// A window this far under the mean, in power, is a pause.
    const PAUSE: u64 = 30;
    let length = (sample.rate_hz() as usize / 50).min(MAX_WINDOW_FRAMES).min(sample.frames());
    let power_from = |start: usize| {
        let mut high_pass = HighPass::new(sample.rate_hz());
        let levels = (start..start + length).map(|frame| {
            let [left, right] = sample.frame(frame);
            high_pass.filter(left.midpoint(right).into())
        });
        // The filter settles in the first quarter.
        let settled = length / 4;
        levels.skip(settled).map(|it| it.pow(2) as u64).sum::<u64>() / (length - settled) as u64
    };
    let stride = (sample.frames() / WINDOWS).max(length);
    let powers: Vec<_> = (0..=sample.frames() - length).step_by(stride).map(power_from).collect();
    let mean = powers.iter().sum::<u64>() / powers.len() as u64;
    let heard: Vec<_> = powers.into_iter().filter(|power| power * PAUSE >= mean).collect();
    (heard.iter().sum::<u64>() / heard.len().max(1) as u64).isqrt() as u32
}

/// Shapes one line of speech for a converter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Compressor {
    high_passes: [HighPass; 2],
    gain_percent: i64,
}

impl Compressor {
    /// `range_percent` is the converter's [`gain_percent`](crate::Conversion::gain_percent).
    pub(super) fn new(level: u32, rate_hz: u32, range_percent: u32) -> Self {
        let range_percent = i64::from(range_percent);
        let aim = AIM.min(LOUDEST * range_percent / 100);
        let most = MOST_GAIN_PERCENT * range_percent / 100;
        Self {
            high_passes: [HighPass::new(rate_hz); 2],
            gain_percent: (100 * aim / i64::from(level.max(1))).min(most),
        }
    }

    /// What becomes of a recording's level. Rounding off the peaks costs about 2 dB.
    pub(super) fn level_after(&self, level: u32) -> u32 {
        (i64::from(level) * self.gain_percent / 125) as u32
    }

    pub(super) fn shape(&mut self, frame: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|side| {
            let level = self.high_passes[side].filter(frame[side]) * self.gain_percent / 100;
            let (over, room) = ((level.abs() - KNEE).max(0), FULL_SCALE - 1 - KNEE);
            // This curve leaves the knee at the same slope, and never quite reaches full scale.
            let rounded = over * room / (over.pow(2) + room.pow(2)).isqrt();
            level.signum() * (level.abs().min(KNEE) + rounded)
        })
    }
}
