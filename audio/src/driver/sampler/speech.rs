//! Measures a recording's level, and makes speech as loud as a weak converter can play it.
//!
//! The speaker's highest peak is about the usual level of music, and a voice's mean lies some 15 dB
//! under its peaks. So speech loses its bass, which takes up range and carries no words, has its
//! syllables brought to one level, and has its peaks rounded off.

use crate::Sample;

/// What is lower than this counts for little in speech. The filter falls gently, so music is
/// measured from an octave lower, to count all of it that lies among the words.
pub(super) const SPEECH_CORNER_HZ: i64 = 300;
pub(super) const MUSIC_CORNER_HZ: i64 = 150;
const UNITY: i64 = 1 << 16;
const FULL_SCALE: i64 = 1 << 15;
/// Levels up to here pass unchanged.
const KNEE: i64 = FULL_SCALE / 2;
/// The level that syllables are brought to before their peaks are rounded off.
const AIM: i64 = FULL_SCALE * 65 / 100;
/// On the DAC's scale, speech is made no louder than -17 dB, and its mean is raised by 15 dB at most.
const LOUDEST: i64 = FULL_SCALE / 7;
const MOST_GAIN_PERCENT: i64 = 560;
/// A syllable's power is averaged over this part of a second, which is about one wave of a low voice.
const AVERAGES_PER_SECOND: u32 = 80;
/// What is more than 12 dB under the line's mean is raised no further, or pauses would hiss.
const FAINTEST_PART: i64 = 4;

/// Two one-pole high-pass filters in a row.
#[derive(Clone, Copy, Debug)]
struct HighPass {
    /// The part of the way by which each stage's mean moves to a new level.
    share: i64,
    /// In 65,536ths of a level.
    means: [i64; 2],
}

impl HighPass {
    fn new(corner_hz: i64, rate_hz: u32) -> Self {
        let radians = 44 * corner_hz / 7;
        Self { share: UNITY * radians / (radians + i64::from(rate_hz)), means: [0; 2] }
    }

    fn filter(&mut self, level: i64) -> i64 {
        self.means.iter_mut().fold(level, |level, mean| {
            *mean += (level * UNITY - *mean) * self.share / UNITY;
            level - *mean / UNITY
        })
    }
}

/// The root mean square of a recording above a corner, leaving out its pauses. It is taken from
/// short windows, so that a long recording takes no longer.
pub(super) fn level_of(sample: &Sample, corner_hz: i64) -> u32 {
    const WINDOWS: usize = 64;
    const MAX_WINDOW_FRAMES: usize = 960;
    /// A window this far under the mean, in power, is a pause.
    const PAUSE: u64 = 30;
    let length = (sample.rate_hz() as usize / 50).min(MAX_WINDOW_FRAMES).min(sample.frames());
    let power_from = |start: usize| {
        let mut high_pass = HighPass::new(corner_hz, sample.rate_hz());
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
    /// The level that syllables are brought to, in the converter's range.
    aim: i64,
    faintest: i64,
    averaged_frames: i64,
    /// The recent power, times `averaged_frames`.
    energy: i64,
}

impl Compressor {
    /// `range_percent` is the converter's [`gain_percent`](crate::Conversion::gain_percent).
    pub(super) fn new(level: u32, rate_hz: u32, range_percent: u32) -> Self {
        let on_dac = LOUDEST.min(i64::from(level) * MOST_GAIN_PERCENT / 100);
        Self {
            high_passes: [HighPass::new(SPEECH_CORNER_HZ, rate_hz); 2],
            aim: AIM.min(on_dac * i64::from(range_percent) / 100),
            faintest: (i64::from(level) / FAINTEST_PART).max(1),
            averaged_frames: (rate_hz / AVERAGES_PER_SECOND).max(1).into(),
            energy: 0,
        }
    }

    /// The level of a whole line, which its pauses and its rounded peaks put 5 dB under the aim.
    pub(super) fn level(&self) -> u32 {
        (self.aim * 56 / 100) as u32
    }

    pub(super) fn shape(&mut self, frame: [i64; 2]) -> [i64; 2] {
        let frame = [0, 1].map(|side| self.high_passes[side].filter(frame[side]));
        self.energy +=
            frame[0].pow(2).midpoint(frame[1].pow(2)) - self.energy / self.averaged_frames;
        let recent = (self.energy / self.averaged_frames).isqrt().max(self.faintest);
        frame.map(|level| {
            let level = level * self.aim / recent;
            let (over, room) = ((level.abs() - KNEE).max(0), FULL_SCALE - 1 - KNEE);
            // This curve leaves the knee at the same slope, and never quite reaches full scale.
            let rounded = over * room / (over.pow(2) + room.pow(2)).isqrt();
            level.signum() * (level.abs().min(KNEE) + rounded)
        })
    }
}
