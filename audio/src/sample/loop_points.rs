//! The loops that files state, in a WAV file's `smpl` chunk or in the comments of Ogg and FLAC.

use super::looping::{Direction, Loop, StatedLoop};

/// The loops in the body of a `smpl` chunk.
pub(super) fn from_sampler_chunk(chunk: &[u8]) -> Vec<StatedLoop> {
    let words = chunk.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it));
    let words: Vec<u32> = words.take(9 + 6 * StatedLoop::MAX_COUNT).collect();
    let Some((&[.., count, _], records)) = words.split_first_chunk::<9>() else {
        return Vec::new();
    };
    let stated = |&[_, kind, first, last, _, passes]: &[u32; 6]| {
        let direction = match kind {
            1 => Direction::ToAndFro,
            2 => Direction::Backward,
            _ => Direction::Forward,
        };
        // The last frame is played.
        let looped =
            Loop { frames: first.into()..u64::from(last) + 1, direction, blended_frames: 0 };
        StatedLoop { looped, passes: Some(passes).filter(|&it| it > 0) }
    };
    records.as_chunks().0.iter().take(count as usize).map(stated).collect()
}

/// The loop in a block of Vorbis comments: `LOOPSTART` with `LOOPLENGTH`, as RPG Maker has it, or
/// with `LOOPEND`, which is the first frame that is not played. Any may be left out.
pub(super) fn from_comments(block: &[u8], rate_hz: u32) -> Option<StatedLoop> {
    let frames_of = |wanted: &str| {
        comments(block).find_map(|comment| {
            let (name, value) = str::from_utf8(comment).ok()?.split_once('=')?;
            let letters = name.chars().filter(|it| !matches!(it, ' ' | '_' | '-'));
            letters.map(|it| it.to_ascii_uppercase()).eq(wanted.chars()).then_some(())?;
            frames_in(value.trim(), rate_hz)
        })
    };
    let start = frames_of("LOOPSTART");
    let by_length = |length: u64| length.saturating_add(start.unwrap_or(0));
    let [length, end] = ["LOOPLENGTH", "LOOPEND"].map(|it| frames_of(it).filter(|&it| it > 0));
    let end = length.map(by_length).or(end);
    start.or(end)?;
    let looped = Loop::forward(start.unwrap_or(0)..end.unwrap_or(u64::MAX));
    Some(StatedLoop { looped, passes: None })
}

/// Each comment, as far as the block makes sense. They follow the encoder's name and their count.
fn comments(mut block: &[u8]) -> impl Iterator<Item = &[u8]> {
    fn take<'a>(block: &mut &'a [u8]) -> Option<&'a [u8]> {
        let length = u32::from_le_bytes(*block.split_off(..4)?.first_chunk()?);
        block.split_off(..length as usize)
    }

    let count = take(&mut block).and_then(|_| block.split_off(..4)?.first_chunk());
    (0..count.map_or(0, |&it| u32::from_le_bytes(it))).map_while(move |_| take(&mut block))
}

/// A count of frames, or a time such as `1:02.5` or `62.5`, as the ports of Doom allow.
fn frames_in(text: &str, rate_hz: u32) -> Option<u64> {
    if !text.contains([':', '.']) {
        return text.parse().ok();
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let seconds = whole.split(':').try_fold(0_u64, |sum, part| {
        sum.checked_mul(60)?.checked_add(if part.is_empty() { 0 } else { part.parse().ok()? })
    })?;
    let nanos: u64 = format!("{fraction:0<9.9}").parse().ok()?;
    let part = (nanos * u64::from(rate_hz) + 500_000_000) / 1_000_000_000;
    seconds.checked_mul(rate_hz.into())?.checked_add(part)
}
