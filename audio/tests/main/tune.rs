//! Writes small scores, plays them, and finds the real ones.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rheum_audio::{
    Channel, Command, Device, DeviceOptions, Message, Performance, Playback, PortWrite, Score,
};

/// A program that holds its level on every device, and has one layer at the written pitch.
pub(crate) const STEADY: u8 = 80;

/// A score in the making. Times are milliseconds and channels run from 1.
#[derive(Clone)]
pub(crate) struct Tune(Vec<(Duration, Message)>);

impl Tune {
    /// Every channel starts on [`STEADY`].
    pub(crate) fn new() -> Self {
        (1..=16).fold(Self(Vec::new()), |tune, it| tune.with(0, it, Command::Program(STEADY)))
    }

    pub(crate) fn with(mut self, at: u64, channel: u8, command: Command) -> Self {
        self.0.push((Duration::from_millis(at), message(channel, command)));
        self
    }

    pub(crate) fn control(self, at: u64, channel: u8, number: u8, value: u8) -> Self {
        self.with(at, channel, Command::Control { number, value })
    }

    pub(crate) fn note(self, span: std::ops::Range<u64>, channel: u8, key: u8) -> Self {
        self.struck(span, channel, key, 100)
    }

    pub(crate) fn chord(self, span: std::ops::Range<u64>, channel: u8, keys: &[u8]) -> Self {
        keys.iter().fold(self, |tune, &key| tune.note(span.clone(), channel, key))
    }

    pub(crate) fn struck(
        self,
        span: std::ops::Range<u64>,
        channel: u8,
        key: u8,
        velocity: u8,
    ) -> Self {
        self.with(span.start, channel, Command::NoteOn { key, velocity }).with(
            span.end,
            channel,
            Command::NoteOff { key },
        )
    }

    pub(crate) fn score(&self) -> Score {
        Score::from_messages(self.0.clone(), Duration::ZERO).unwrap()
    }

    /// Played once, with no options.
    pub(crate) fn on(&self, device: &Device) -> impl Performance + use<> {
        device.perform(&self.score(), &DeviceOptions::default(), &Playback::default())
    }
}

pub(crate) fn message(channel: u8, command: Command) -> Message {
    Message::Channel(Channel::new(channel).unwrap(), command)
}

/// One of the small files in `testdata/cases/sound`.
pub(crate) fn case(name: &str) -> Score {
    let path = workspace().join("testdata/cases/sound").join(name);
    Score::read(&std::fs::read(path).unwrap()).unwrap()
}

/// A score played once on a device, with no options.
pub(crate) fn perform(score: &Score, name: &str) -> impl Performance + use<> {
    device(name).perform(score, &DeviceOptions::default(), &Playback::default())
}

pub(crate) fn device(name: &str) -> &'static Device {
    Device::named(name).unwrap()
}

/// Every write of a performance that ends, taken so many cycles at a time.
pub(crate) fn all_writes(performance: &mut impl Performance, stride_cycles: u64) -> Vec<PortWrite> {
    let (mut writes, mut cycle) = (Vec::new(), 0);
    while performance.end_cycle().is_none_or(|end| cycle <= end) {
        cycle += stride_cycles;
        performance.writes_before(cycle, &mut writes);
    }
    writes
}

/// A file of the corpus, with its row of expected values.
pub(crate) struct CorpusFile {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    row: Vec<(String, String)>,
}

impl CorpusFile {
    pub(crate) fn all() -> Vec<Self> {
        Self::all_in("midi")
    }

    pub(crate) fn all_in(folder: &str) -> Vec<Self> {
        let folder = workspace().join("../shared/corpus").join(folder);
        let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
        let mut lines = table.lines().map(|line| line.split('\t').map(str::to_owned));
        let columns = lines.next().unwrap();
        let file = |cells| {
            let row: Vec<(String, String)> = columns.clone().zip(cells).collect();
            let name = row[0].1.clone();
            Self { bytes: std::fs::read(folder.join(&name)).unwrap(), name, row }
        };
        lines.map(file).collect()
    }

    /// The real tunes, without the test files.
    pub(crate) fn tunes() -> Vec<(String, Score)> {
        let tunes = Self::all().into_iter().filter(|file| file.expected("kind") == "tune");
        let tunes: Vec<_> = tunes.map(|it| (it.name, Score::read(&it.bytes).unwrap())).collect();
        assert!(!tunes.is_empty());
        tunes
    }

    pub(crate) fn expected(&self, column: &str) -> &str {
        &self.row.iter().find(|(name, _)| name == column).unwrap().1
    }
}

pub(crate) fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}
