//! Writes MIDI and XMI files for the tests, and says what is in a score.

use std::time::Duration;

use rheum_audio::{Command, Message, Score};

/// A track in the making. At the default tempo a tick is a millisecond, and a bar 2,000.
#[derive(Clone, Default)]
pub(crate) struct Track(Vec<(u32, Vec<u8>)>);

impl Track {
    pub(crate) fn event(mut self, tick: u32, bytes: &[u8]) -> Self {
        self.0.push((tick, bytes.to_vec()));
        self
    }

    pub(crate) fn note(self, ticks: std::ops::Range<u32>, key: u8) -> Self {
        self.event(ticks.start, &[0x90, key, 100]).event(ticks.end, &[0x80, key, 0])
    }

    pub(crate) fn control(self, tick: u32, number: u8, value: u8) -> Self {
        self.event(tick, &[0xB0, number, value])
    }

    pub(crate) fn meta(self, tick: u32, kind: u8, data: &[u8]) -> Self {
        self.event(tick, &[&[0xFF, kind, data.len() as u8], data].concat())
    }

    pub(crate) fn marker(self, tick: u32, name: &str) -> Self {
        self.meta(tick, 0x06, name.as_bytes())
    }

    pub(crate) fn tempo(self, tick: u32, micros_per_quarter: u32) -> Self {
        self.meta(tick, 0x51, &micros_per_quarter.to_be_bytes()[1..])
    }

    pub(crate) fn signature(self, tick: u32, numerator: u8, denominator: u8) -> Self {
        self.meta(tick, 0x58, &[numerator, denominator.ilog2() as u8, 24, 8])
    }

    /// Makes the track last until `tick`.
    pub(crate) fn until(self, tick: u32) -> Self {
        self.meta(tick, 0x01, b"")
    }

    fn chunk(&self) -> Vec<u8> {
        let mut events = self.0.clone();
        events.sort_by_key(|event| event.0);
        let (mut data, mut now) = (Vec::new(), 0);
        for (tick, bytes) in events {
            data.extend([21, 14, 7].map(|bits| ((tick - now) >> bits) as u8 | 0x80));
            data.push((tick - now) as u8 & 0x7F);
            data.extend(bytes);
            now = tick;
        }
        data.extend([0, 0xFF, 0x2F, 0]);
        [b"MTrk", &(data.len() as u32).to_be_bytes(), &*data].concat()
    }
}

pub(crate) fn track() -> Track {
    Track::default()
}

pub(crate) fn midi_file(tracks: &[Track]) -> Vec<u8> {
    let header =
        [b"MThd\0\0\0\x06\0\x01\0".as_slice(), &[tracks.len() as u8], &500_u16.to_be_bytes()];
    header.concat().into_iter().chain(tracks.iter().flat_map(Track::chunk)).collect()
}

pub(crate) fn midi(tracks: &[Track]) -> Score {
    Score::read(&midi_file(tracks)).unwrap()
}

/// A file with the events of each tune.
pub(crate) fn xmi_file(tunes: &[&[u8]]) -> Vec<u8> {
    let chunk = |name: &[u8], parts: &[&[u8]]| {
        let body = parts.concat();
        [name, &(body.len() as u32).to_be_bytes(), &body, &[0][..body.len() % 2]].concat()
    };
    let form = |events: &&[u8]| {
        chunk(b"FORM", &[b"XMID", &chunk(b"TIMB", &[&[1, 0, 5, 0]]), &chunk(b"EVNT", &[events])])
    };
    let forms: Vec<u8> = tunes.iter().flat_map(form).collect();
    let directory = chunk(b"FORM", &[b"XDIR", &chunk(b"INFO", &[&[tunes.len() as u8, 0]])]);
    [directory, chunk(b"CAT ", &[b"XMID", &forms])].concat()
}

pub(crate) fn millis(time: Duration) -> u32 {
    time.as_millis() as u32
}

/// The millisecond and the key of each note's start.
pub(crate) fn starts(score: &Score) -> Vec<(u32, u8)> {
    let start = |(time, message)| match message {
        Message::Channel(_, Command::NoteOn { key, .. }) => Some((millis(time), key)),
        _ => None,
    };
    score.messages().filter_map(start).collect()
}

pub(crate) fn loop_millis(score: &Score) -> Option<std::ops::Range<u32>> {
    score.loop_range().map(|it| millis(it.start)..millis(it.end))
}

/// Each message for a channel, with its millisecond and the channel's number.
pub(crate) fn commands(score: &Score) -> Vec<(u32, u8, Command)> {
    let command = |(time, message)| match message {
        Message::Channel(channel, command) => Some((millis(time), channel.number(), command)),
        _ => None,
    };
    score.messages().filter_map(command).collect()
}

/// One of the project's own cases.
pub(crate) fn case(name: &str) -> Vec<u8> {
    std::fs::read(crate::tune::workspace().join("testdata/cases/sound").join(name)).unwrap()
}
