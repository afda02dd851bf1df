//! IMF and WLF: id Software's AdLib music. A record is a register, a value and the ticks to wait.
//!
//! Sources: AdPlug, and the ModdingWiki's page on the format.

use std::num::NonZeroU32;

use super::bytes::Bytes;
use super::timeline::{Event, Timeline};
use super::{Log, LogError, LogFormat, Tags, opl};
use crate::Hardware;

pub(super) const KEEN_TICK_RATE_HZ: NonZeroU32 = NonZeroU32::new(560).unwrap();
pub(super) const WOLFENSTEIN_TICK_RATE_HZ: NonZeroU32 = NonZeroU32::new(700).unwrap();

/// Starts a rare wrapper, which adds two names and has a 32-bit length.
const WRAPPER_SIGNATURE: &[u8] = b"ADLIB\x01";

const TAGS_MARK: u8 = 0x1A;

const RECORD_BYTES: usize = 4;
/// The last record may lack its wait.
const WAIT_BYTES: usize = 2;

pub(super) fn read(file: &[u8], tick_rate_hz: NonZeroU32) -> Result<Log, LogError> {
    let mut bytes = Bytes::new(file, LogFormat::Imf);
    let (timeline, tags) =
        if bytes.skip(WRAPPER_SIGNATURE) { read_wrapped(bytes)? } else { read_bare(file)? };
    timeline.into_log(LogFormat::Imf, Hardware::ADLIB, tick_rate_hz, tags)
}

/// Reads a bare file, which only its likeness to music can identify.
fn read_bare(file: &[u8]) -> Result<(Timeline, Tags), LogError> {
    // Type 1 starts with its length. Type 0 does not, and nearly always starts with zeros.
    if let Some((length, rest)) = file.split_first_chunk()
        && let length @ 1.. = usize::from(u16::from_le_bytes(*length))
        && is_music(&rest[..length.min(rest.len())])
    {
        contents(rest, length)
    } else if is_music(file) {
        contents(file, file.len())
    } else {
        Err(LogError::NotALog)
    }
}

fn read_wrapped(mut bytes: Bytes) -> Result<(Timeline, Tags), LogError> {
    let (title, _game) = (bytes.text(), bytes.text());
    bytes.u8()?;
    let length = match bytes.u32()? {
        0 => bytes.rest().len(),
        length => length as usize,
    };
    let (timeline, tags) = contents(bytes.rest(), length)?;
    Ok((timeline, Tags { title, ..tags }))
}

/// Reads `length` bytes of records, and the tags after them.
fn contents(bytes: &[u8], length: usize) -> Result<(Timeline, Tags), LogError> {
    let (stream, footer) = bytes.split_at(length.min(bytes.len()));
    if length - stream.len() > WAIT_BYTES || stream.len() % 2 != 0 {
        return Err(LogError::Truncated(LogFormat::Imf));
    }
    let mut timeline = Timeline::default();
    // The games did this once at start-up, so their tunes do not.
    timeline.write(false, opl::WAVEFORM_SWITCH, opl::WAVEFORMS_ON);
    for Record { register, value, wait } in records(stream) {
        if register != 0 {
            timeline.write(false, register, value);
        }
        timeline.wait(wait.into());
    }
    Ok((timeline, tags(footer)))
}

struct Record {
    register: u8,
    value: u8,
    wait: u16,
}

fn records(stream: &[u8]) -> impl Iterator<Item = Record> {
    stream.chunks(RECORD_BYTES).filter_map(|record| match *record {
        [register, value, low, high] => {
            Some(Record { register, value, wait: u16::from_le_bytes([low, high]) })
        }
        [register, value, ..] => Some(Record { register, value, wait: 0 }),
        _ => None,
    })
}

/// Whether these records could be a tune. Other data fails in several ways at once: half of all
/// byte values are no register, and any two printable characters make a wait of seconds.
fn is_music(stream: &[u8]) -> bool {
    let count = |test: fn(&Record) -> bool| records(stream).filter(test).count();
    // Zeros are left out, because players clear the chip by writing them to every address.
    let settings = count(|it| it.register != 0 && it.value != 0);
    let strays = count(|it| it.register != 0 && it.value != 0 && !opl::is_register(it.register));
    let long_waits = count(|it| it.wait > 0xFF);

    let sets_an_attack = count(|it| matches!(it.register, 0x60..=0x75) && it.value > 0x0F) > 0;
    let plays_a_note = count(|it| opl::keys(it.register, it.value) != 0) > 0;
    // A note takes several writes at once, and then some time.
    let (pauses, all) = (count(|it| it.wait > 0), count(|_| true));
    let has_rhythm = (1..all).contains(&pauses) && long_waits * 2 <= all;
    sets_an_attack && plays_a_note && has_rhythm && strays * 10 <= settings
}

fn tags(footer: &[u8]) -> Tags {
    /// What id's editor, Muse, leaves: two bytes, a title in 16, remarks in 64, and six more.
    const MUSE_BLOCK_BYTES: usize = 88;
    let mut bytes = Bytes::new(footer, LogFormat::Imf);
    if footer.len() == MUSE_BLOCK_BYTES && footer[17] == 0 && footer[81] == 0 {
        Tags { title: Bytes::new(&footer[2..], LogFormat::Imf).text(), ..Tags::default() }
    } else if bytes.skip(&[TAGS_MARK]) {
        Tags { title: bytes.text(), author: bytes.text() }
    } else {
        Tags::default()
    }
}

/// A file of type 1 with tags, or of type 0 if the records are more than its length can count.
pub(super) fn write(timeline: &Timeline, tags: &Tags) -> Vec<u8> {
    /// The longest text of a tag.
    const TAG_BYTES: usize = 255;
    // A first record of zeros is how players tell the types apart.
    let padding = Event { tick: 0, to_second_chip: false, register: 0, value: 0 };
    let events = || [&padding].into_iter().chain(&timeline.events);
    let ends = events().skip(1).map(|next| next.tick).chain([timeline.ticks]);
    let mut records = Vec::new();
    if timeline.events.first().is_none_or(|first| first.tick > 0) {
        records.extend([0; RECORD_BYTES]);
    }
    for (event, end) in events().zip(ends) {
        let (mut write, mut ticks) = ([event.register, event.value], end - event.tick);
        loop {
            let wait = u16::try_from(ticks).unwrap_or(u16::MAX);
            records.extend(std::mem::take(&mut write).into_iter().chain(wait.to_le_bytes()));
            ticks -= u64::from(wait);
            if ticks == 0 {
                break;
            }
        }
    }
    let Ok(length) = u16::try_from(records.len()) else { return records };

    let mut file = [&length.to_le_bytes()[..], &records, &[TAGS_MARK]].concat();
    for text in [&tags.title[..], &tags.author, ""] {
        let text = text.replace('\0', "");
        let end = (0..=TAG_BYTES).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        file.extend(text[..end].bytes().chain([0]));
    }
    // The name of the program that wrote it has nine bytes.
    file.extend(b"rheum\0\0\0\0");
    file
}
