//! GD3, the tags of a VGM file: eleven strings of UTF-16.
//!
//! Title, game, system and author each come in English and then in Japanese. The date, the
//! converter and notes follow.

use crate::log::Tags;
use crate::log::bytes::Bytes;

const SIGNATURE: &[u8] = b"Gd3 ";
const VERSION: u32 = 0x100;

pub(super) fn read(mut bytes: Bytes) -> Option<Tags> {
    bytes.skip(SIGNATURE).then_some(())?;
    let (_version, length) = (bytes.u32().ok()?, bytes.u32().ok()?);
    let (units, _) = bytes.take(length as usize).ok()?.as_chunks();
    let text = String::from_utf16_lossy(
        &units.iter().copied().map(u16::from_le_bytes).collect::<Vec<_>>(),
    );
    let mut strings = text.split('\0').map(|string| string.trim_start_matches('\u{FEFF}'));
    let [title, _game, _system, author] = std::array::from_fn(|_| {
        let (english, japanese) = (strings.next(), strings.next());
        english.filter(|it| !it.is_empty()).or(japanese).unwrap_or_default().to_owned()
    });
    Some(Tags { title, author })
}

pub(super) fn write(title: &str, author: &str, system: &str) -> Vec<u8> {
    let text: Vec<u8> = [title, "", "", "", system, "", author, "", "", "rheum", ""]
        .iter()
        .flat_map(|string| string.encode_utf16().filter(|&unit| unit != 0).chain([0]))
        .flat_map(u16::to_le_bytes)
        .collect();
    [SIGNATURE, &VERSION.to_le_bytes(), &(text.len() as u32).to_le_bytes(), &text].concat()
}
