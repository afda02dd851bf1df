//! Tunes to play, and an ear for what comes out.

use std::f64::consts::TAU;
use std::ops::Range;

/// A MIDI file in which each key is held for half a second, on an even tone.
pub(crate) fn scale(title: &str, keys: &[u8]) -> Vec<u8> {
    midi_file(title, &notes(keys))
}

/// Two scales, of which the second is marked as the loop by controller 111.
pub(crate) fn intro_and_loop(intro: &[u8], looped: &[u8]) -> Vec<u8> {
    midi_file("", &[notes(intro), vec![0, 0xB0, 111, 0], notes(looped)].concat())
}

fn notes(keys: &[u8]) -> Vec<u8> {
    keys.iter().flat_map(|&key| [0, 0x90, key, 110, 96, 0x80, key, 0]).collect()
}

fn midi_file(title: &str, events: &[u8]) -> Vec<u8> {
    let name = [&[0, 0xFF, 3, title.len() as u8], title.as_bytes()].concat();
    let track = [&name[..], &[0, 0xC0, 80], events, &[0, 0xFF, 0x2F, 0]].concat();
    [b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk", &(track.len() as u32).to_be_bytes()[..], &track]
        .concat()
}

/// A mono WAV file.
pub(crate) fn wav(sample_rate: u32, mut levels: impl Iterator<Item = i16>) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format };
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    levels.try_for_each(|level| writer.write_sample(level)).unwrap();
    writer.finalize().unwrap();
    file.into_inner()
}

/// A WAV file in which each key is a sine for half a second.
pub(crate) fn sampled_scale(keys: &[u8]) -> Vec<u8> {
    let sine = |&key: &u8| {
        let step = TAU * 440.0 * ((f64::from(key) - 69.0) / 12.0).exp2() / 8000.0;
        (0..4000).map(move |at| (20_000.0 * (step * f64::from(at)).sin()) as i16)
    };
    wav(8000, keys.iter().flat_map(sine))
}

pub(crate) struct Sound {
    pub(crate) rate_hz: u32,
    /// The first channel, from -1 to 1.
    pub(crate) samples: Vec<f64>,
}

impl Sound {
    pub(crate) fn from_wav(bytes: &[u8]) -> Self {
        let mut wav = hound::WavReader::new(bytes).unwrap();
        let spec = wav.spec();
        // A recorder that is stopped leaves a header that promises more.
        let samples = wav.samples::<i16>().map_while(Result::ok).step_by(spec.channels.into());
        Self::new(spec.sample_rate, samples)
    }

    pub(crate) fn new(rate_hz: u32, samples: impl Iterator<Item = i16>) -> Self {
        Self { rate_hz, samples: samples.map(|sample| f64::from(sample) / 32768.0).collect() }
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate_hz)
    }

    /// Without the silence before it.
    pub(crate) fn trimmed(mut self) -> Self {
        self.samples.drain(..self.samples.iter().position(|it| it.abs() > 0.01).expect("silence"));
        self
    }

    fn span(&self, seconds: Range<f64>) -> &[f64] {
        let at = |seconds: f64| (seconds * f64::from(self.rate_hz)) as usize;
        &self.samples[at(seconds.start)..at(seconds.end)]
    }

    /// The strongest key in the middle of each of the first `count` half seconds.
    pub(crate) fn keys(&self, count: usize) -> Vec<u8> {
        let key_in = |start: f64| {
            let samples = self.span(start + 0.2..start + 0.3);
            let strength = |key: u8| {
                let step =
                    TAU * 440.0 * ((f64::from(key) - 69.0) / 12.0).exp2() / f64::from(self.rate_hz);
                let along = |phase: f64| {
                    (0..)
                        .zip(samples)
                        .map(|(at, it)| it * (step * f64::from(at) + phase).sin())
                        .sum::<f64>()
                };
                along(0.0).hypot(along(TAU / 4.0))
            };
            (48..100).map(|key| (strength(key), key)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
        };
        (0..count).map(|note| key_in(note as f64 / 2.0)).collect()
    }

    /// The longest silence within a span, in seconds.
    pub(crate) fn longest_gap(&self, seconds: Range<f64>) -> f64 {
        let gaps = self.span(seconds).split(|sample| sample.abs() > 0.002);
        gaps.map(<[f64]>::len).max().unwrap() as f64 / f64::from(self.rate_hz)
    }
}
