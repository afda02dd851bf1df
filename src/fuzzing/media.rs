//! Pictures, films, music, banks and fonts: read, and then shown or played a little.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result};
use rheum_audio::{Bank, Device, DeviceOptions, Message, Performance, Playback};
use rheum_audio::{RawRenderer, Repeat, Score};
use rheum_video::{
    BACKENDS, Bsave, Fit, Frame, KeyColour, PaletteFile, PaletteFormat, Picture, Print, Projector,
    Reel, Settings, Still,
};

use super::{crc, one_of};
use rheum_engine::font::Font;
use rheum_engine::game::{AsepriteFile, Sizes};
use rheum_engine::sound::SoundSetup;
use rheum_frontend::input::{Art, Look, Motion, Music, MusicOptions};

/// The largest picture that is shown. A larger one only makes the fuzzer slow.
const MAX_SHOWN_PIXELS: usize = 100_000;

fn in_one_line<T>(outcome: Result<T, impl Into<anyhow::Error>>) -> Result<T> {
    let check =
        |error: &anyhow::Error| assert_eq!(format!("{error:#}").lines().count(), 1, "{error}");
    outcome.map_err(Into::into).inspect_err(check)
}

/// Exercises a PNG, after correcting each chunk's checksum.
pub(super) fn png(file: &[u8]) -> Result<()> {
    let mut file = file.to_vec();
    let mut rest = file.get_mut(8..).unwrap_or_default();
    while let Some((length, chunk)) = rest.split_first_chunk_mut()
        && let Some((summed, after)) =
            chunk.split_at_mut_checked(4 + u32::from_be_bytes(*length) as usize)
        && let Some((sum, after)) = after.split_first_chunk_mut()
    {
        (*sum, rest) = (crc(summed).to_be_bytes(), after);
    }
    picture(&file)
}

pub(super) fn picture(file: &[u8]) -> Result<()> {
    Sizes::of(file, file.len());
    let picture = in_one_line(Picture::decode(file))?;
    let pixels = picture.width() * picture.height();
    if pixels > MAX_SHOWN_PIXELS {
        return Ok(());
    }
    assert_eq!(picture.colours().count(), pixels);
    // Fitting takes a hundred times as long as reading.
    let is_fitted = crc(file).is_multiple_of(32);
    let fit = *one_of(&[Fit::Contain, Fit::Cover, Fit::Stretch, Fit::None], file);
    if is_fitted {
        Frame::from_cycling_picture(&picture, fit, None);
    }
    if crc(file) % 128 == 1 {
        let backend = rheum_video::backend(one_of::<&str>(&["cga160", "vga"], file)).unwrap();
        Still::new(&picture, backend, &Settings::default(), fit, KeyColour::Kept).unwrap();
    }
    if Reel::recognises(file) {
        let reel = in_one_line(Reel::new(file.to_vec()))?;
        let (mut reader, last) = (reel.reader(), reel.frame_count() - 1);
        in_one_line((0..=last).try_for_each(|frame| reader.read(frame).map(drop)))?;
        if is_fitted {
            Projector::new(&Print::new(&reel, fit)?, None)?.seek(last)?;
        }
    }
    Ok(())
}

pub(super) fn palette(file: &[u8]) -> Result<()> {
    let palette = in_one_line(PaletteFile::decode(file))?;
    assert_eq!(PaletteFile::decode(&palette.encode(PaletteFormat::Gimp))?, palette);
    Ok(())
}

/// Parts of a screen, which are short enough for the damage to find their headers.
pub(super) fn bsaves() -> Vec<Vec<u8>> {
    let saved = |segment| Bsave::new(segment, &[0xde, 0x1e].repeat(16)).unwrap().encode();
    [0xA000, 0xB000, 0xB800, 0xBB00].map(saved).into()
}

/// Shows a BSAVE file in the first mode that takes it, from a place in their list that the file
/// picks.
pub(super) fn bsave(file: &[u8]) -> Result<()> {
    let mut outcome = Ok(());
    for &backend in BACKENDS.iter().cycle().skip(crc(file) as usize % 64).take(BACKENDS.len()) {
        let art = Art::from_bytes("screen.bsv".as_ref(), file.to_vec(), Some(backend));
        let shown = art.and_then(|art| art.display(backend, &Look::default(), Motion::Still));
        outcome = in_one_line(shown).map(drop);
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

/// Reads an Aseprite file as plain pictures.
pub(super) fn frames(file: &[u8]) -> Result<()> {
    let AsepriteFile { frames, tags } = in_one_line(AsepriteFile::read(file))?;
    assert!(tags.iter().all(|tag| frames.get(tag.frames.clone()).is_some()));
    Ok(())
}

/// Takes a quarter of a second of writes, and has the chips play the very start.
pub(super) fn hear(perform: impl Fn() -> Box<dyn Performance>) {
    let (mut performance, mut writes) = (perform(), Vec::new());
    let end_cycle = performance.hardware().cycle_at(Duration::from_millis(250));
    performance.writes_before(end_cycle, &mut writes);
    assert!(writes.is_sorted_by_key(|write| write.cycle));
    RawRenderer::new(perform()).render(&mut [0; 128]);
}

pub(super) fn music(file: &[u8]) -> Result<()> {
    Sizes::of(file, file.len());
    let music = in_one_line(Music::from_bytes("tune".as_ref(), file, MusicOptions::default()))?
        .context("no music")?;
    let devices = music.playable_on(&[Device::all(), Device::all_with_dac()].concat());
    let mut setup = SoundSetup::default();
    setup.playback.repeat = Repeat::Times(2);
    hear(|| music.perform(one_of(&devices, file), &setup));
    if let Some(Ok(export)) = music.as_log().map(rheum_audio::LogExport::of_log) {
        // Any of these may be refused, but none may panic.
        drop([
            export.to_vgm(None),
            export.to_vgm(std::num::NonZeroU32::new(60)),
            export.to_dos_exe(),
        ]);
    }
    Ok(())
}

/// Gives each page its right checksum, which is a CRC of the page with that field at 0.
pub(super) fn ogg(file: &[u8]) -> Result<()> {
    const CHECKSUM: Range<usize> = 22..26;
    let mut file = file.to_vec();
    let mut rest = &mut file[..];
    while let Some(&segments) = rest.get(26)
        && let Some(lengths) = rest.get(27..27 + usize::from(segments))
        && let length = 27 + lengths.iter().map(|&it| 1 + usize::from(it)).sum::<usize>()
        && let Some(page) = rest.split_off_mut(..length)
    {
        page[CHECKSUM].fill(0);
        let shift = |sum: u32, _| (sum << 1) ^ if sum >> 31 == 0 { 0 } else { 0x04C1_1DB7 };
        let sum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << 24, shift));
        page[CHECKSUM].copy_from_slice(&sum.to_le_bytes());
    }
    music(&file)
}

pub(super) fn bank(file: &[u8]) -> Result<()> {
    let mut options = DeviceOptions::default();
    options.bank = in_one_line(Bank::read(file))?;
    let messages = [(0xC0, [5, 0]), (0x90, [0, 1]), (0x90, [127, 127]), (0x99, [36, 99])];
    let messages = messages.map(|(status, data)| Message::from_bytes(status, data).unwrap());
    let score =
        Score::from_messages(messages.map(|it| (Duration::ZERO, it)), Duration::from_millis(20))?;
    let adlib = Device::named("adlib").unwrap();
    hear(|| Box::new(adlib.perform(&score, &options, &Playback::default())));
    Ok(())
}

pub(super) fn font(file: &[u8]) -> Result<()> {
    let font = Font::read(file)?;
    for line in font.wrap("A café, and 漢字", 40) {
        font.ink(&font.shorten(line, 30));
    }
    Ok(())
}
