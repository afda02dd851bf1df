//! A program for DOS that plays a timeline. `dos/player.asm` is its code, and describes its data.
//!
//! The `.bin` files are what NASM makes of the `.asm` files beside them. A test holds them to that.

use std::ops::RangeInclusive;

use super::registers::Card;
use crate::Hardware;
use crate::log::timeline::{Event, Timeline, rescale};
use crate::log::{ExportError, Tags};

const TIMER_HZ: u32 = Hardware::SPEAKER.clock_hz();
/// So many of the timer's clocks make about 1,000 ticks a second, which leaves an 8088 mostly idle.
const CLOCKS_PER_TICK: RangeInclusive<u32> = 1150..=1250;

/// Where the settings lie, after the first instruction.
const SETTINGS_AT: usize = 2;
const MOST_WRITES_IN_A_GROUP: usize = 7;
const LONGEST_SHORT_WAIT: u64 = 31;
/// The player compares ticks as signed words.
const LONGEST_WAIT: u64 = 0x4000;
const ESCAPE: u8 = 0;
const SECOND_SAA1099: u8 = 0x80;
const MOST_TAG_CHARACTERS: usize = 76;

const PARAGRAPH: usize = 16;
/// DOS puts a prefix of this size before a program.
const PREFIX_BYTES: usize = 0x100;
/// The BIOS, and whatever else has hooked the timer, use the program's stack.
const STACK_BYTES: usize = 0x400;
const MAX_COM_BYTES: usize = 0x1_0000 - PREFIX_BYTES - STACK_BYTES;
/// About what DOS leaves free of 640 KB.
const MAX_EXE_BYTES: usize = 576 << 10;

/// The rate at which the player's timer runs.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    clocks_per_tick: u32,
}

impl Timer {
    /// The rate at which a timeline's loop is most nearly a whole number of ticks, so that the tune
    /// keeps its tempo from pass to pass.
    pub(super) fn fitted_to(timeline: &Timeline, tick_rate_hz: u32) -> Self {
        let looped = timeline.loop_start.map_or(0, |mark| timeline.ticks - mark.tick);
        let clocks = rescale(looped, tick_rate_hz, TIMER_HZ);
        let error = |&count: &u32| clocks.abs_diff(rescale(clocks, count, 1) * u64::from(count));
        Self {
            clocks_per_tick: CLOCKS_PER_TICK.min_by_key(error).unwrap_or(*CLOCKS_PER_TICK.end()),
        }
    }

    pub(super) fn rate_hz(self) -> u32 {
        TIMER_HZ.div_ceil(self.clocks_per_tick)
    }

    /// The tick that is nearest to a tick of another clock.
    pub(super) fn tick_at(self, tick: u64, tick_rate_hz: u32) -> u64 {
        rescale(rescale(tick, tick_rate_hz, TIMER_HZ), self.clocks_per_tick, 1)
    }
}

/// The player, its text and the music, as they lie in memory after the prefix.
pub(super) fn image(
    card: Card,
    timer: Timer,
    timeline: &Timeline,
    tags: &Tags,
) -> Result<Vec<u8>, ExportError> {
    let code: &[u8] = match card {
        Card::Speaker => include_bytes!("dos/speaker.bin"),
        Card::Cms => include_bytes!("dos/cms.bin"),
        Card::AdLib => include_bytes!("dos/adlib.bin"),
        Card::Tandy(_) => include_bytes!("dos/tandy.bin"),
    };
    let text = text(tags);
    let mut image = [code, &text].concat();
    let mut starts = Vec::new();
    for (events, ticks) in timeline.parts() {
        starts.push(PREFIX_BYTES + image.len());
        let mut now = ticks.start;
        for burst in events.chunk_by(|a, b| a.tick == b.tick) {
            for group in burst.chunks(MOST_WRITES_IN_A_GROUP) {
                write_group(card, group[0].tick - now, group, &mut image);
                now = group[0].tick;
            }
        }
        write_group(card, ticks.end - now, &[], &mut image);
    }
    image.extend([ESCAPE, 0, 0]);
    if image.len() > MAX_EXE_BYTES {
        return Err(ExportError::TooLargeForDos { bytes: image.len(), most: MAX_EXE_BYTES });
    }

    let [music, looped] = [0, 1].map(|part| starts.get(part).copied().unwrap_or(0));
    let settings = [
        timer.clocks_per_tick as usize,
        text.len(),
        music % PARAGRAPH,
        music / PARAGRAPH,
        looped % PARAGRAPH,
        looped / PARAGRAPH,
    ];
    let settings = words(&settings);
    image[SETTINGS_AT..][..settings.len()].copy_from_slice(&settings);
    Ok(image)
}

fn write_group(card: Card, mut wait: u64, writes: &[Event], image: &mut Vec<u8>) {
    while wait > 3 * LONGEST_SHORT_WAIT {
        let step = wait.min(LONGEST_WAIT);
        image.push(ESCAPE);
        image.extend((step as u16).to_le_bytes());
        wait -= step;
    }
    while wait > LONGEST_SHORT_WAIT {
        image.push((LONGEST_SHORT_WAIT as u8) << 3);
        wait -= LONGEST_SHORT_WAIT;
    }
    image.extend(Some((wait as u8) << 3 | writes.len() as u8).filter(|&byte| byte != ESCAPE));
    for &Event { to_second_chip, register, value, .. } in writes {
        match card {
            Card::Tandy(_) => image.push(value),
            Card::Cms if to_second_chip => image.extend([SECOND_SAA1099 | register, value]),
            Card::Cms | Card::AdLib | Card::Speaker => image.extend([register, value]),
        }
    }
}

/// What the player prints, in code page 437. No character of a tag can command the console.
fn text(tags: &Tags) -> Vec<u8> {
    /// Codes 80 to A8.
    const LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿";
    let code = |character: char| match character {
        ' '..='~' => character as u8,
        'ß' => 0xE1,
        '‘' | '’' => b'\'',
        _ if character.is_control() || character.is_whitespace() => b' ',
        _ => LETTERS.chars().position(|it| it == character).map_or(b'?', |at| 0x80 + at as u8),
    };
    let lines = [tags.title.trim(), tags.author.trim(), "Press a key to stop."];
    let lines = lines.into_iter().filter(|line| !line.is_empty());
    lines.flat_map(|it| it.chars().take(MOST_TAG_CHARACTERS).map(code).chain(*b"\r\n")).collect()
}

pub(super) fn com_file(image: Vec<u8>) -> Result<Vec<u8>, ExportError> {
    if image.len() > MAX_COM_BYTES {
        return Err(ExportError::TooLargeForCom { bytes: image.len(), most: MAX_COM_BYTES });
    }
    Ok(image)
}

/// The player finds its data from CS, so the file needs no relocations.
pub(super) fn exe_file(image: &[u8]) -> Vec<u8> {
    const HEADER_BYTES: usize = 2 * PARAGRAPH;
    const PAGE_BYTES: usize = 512;
    let length = HEADER_BYTES + image.len();
    let extra_paragraphs = STACK_BYTES / PARAGRAPH + 1;
    let mut file = words(&[
        u16::from_le_bytes(*b"MZ").into(),
        length % PAGE_BYTES,
        length.div_ceil(PAGE_BYTES),
        0,                                   // relocations
        HEADER_BYTES / PARAGRAPH,            // the header's paragraphs
        extra_paragraphs,                    // the fewest paragraphs wanted after the image
        extra_paragraphs,                    // the most
        image.len().div_ceil(PARAGRAPH),     // SS
        STACK_BYTES,                         // SP
        0,                                   // no checksum
        PREFIX_BYTES,                        // IP
        0x1_0000 - PREFIX_BYTES / PARAGRAPH, // CS, which wraps round to the prefix
        28,                                  // where the relocations would start
    ]);
    file.resize(HEADER_BYTES, 0);
    file.extend(image);
    file
}

fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect()
}
