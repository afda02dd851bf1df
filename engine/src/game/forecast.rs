//! The least that a game will take once it is loaded, from the lengths and headers of its files.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Error;
use rheum_audio::SampleFormat;
use rheum_video::Picture;

use super::footprint::Footprint;
use super::program::{FontSource, FrameSource, PictureSource};
use super::{Asset, Name, PictureId, Program};

/// The bytes that a bitmap takes for each pixel.
pub(super) const PIXEL_BYTES: usize = size_of::<Option<u8>>();

/// A file's length, and the decoded size that its header announces.
#[derive(Clone, Copy, Default)]
pub struct Sizes {
    pub(super) file_bytes: usize,
    pixels: Option<usize>,
    sample_bytes: Option<usize>,
}

impl Sizes {
    /// Reads the sizes from the `start` of a file that is `file_bytes` long.
    pub fn of(start: &[u8], file_bytes: usize) -> Self {
        let sample_bytes = match SampleFormat::of(start) {
            Some(SampleFormat::Wav) => wav_bytes(start, file_bytes),
            Some(SampleFormat::Flac) => flac_bytes(start),
            _ => None,
        };
        Self { file_bytes, pixels: Picture::pixels_announced(start), sample_bytes }
    }
}

/// The bytes that a WAV file's frames take once decoded, at 16 bits in no more than two channels.
/// Only decoding tells for ADPCM, which has under 8 bits to a level.
fn wav_bytes(start: &[u8], file_bytes: usize) -> Option<usize> {
    let (mut at, mut format) = (12, None);
    loop {
        let (name, rest) = start.get(at..)?.split_first_chunk::<4>()?;
        let (length, body) = rest.split_first_chunk::<4>()?;
        let length = u32::from_le_bytes(*length) as usize;
        let word =
            |at: usize| Some(usize::from(u16::from_le_bytes(*body.get(at..)?.first_chunk()?)));
        at += 8;
        match name {
            b"fmt " => format = Some((word(2)?, word(12)?, word(14)?)),
            // A length of 0 may stand for all the rest.
            b"data" if length > 0 => {
                let (channels, block_bytes, bits) = format.filter(|&(_, _, bits)| bits >= 8)?;
                let frame_bytes = block_bytes.max(channels * bits / 8);
                let frames = length.min(file_bytes.checked_sub(at)?).checked_div(frame_bytes)?;
                return frames.checked_mul(channels.min(2) * size_of::<i16>());
            }
            _ => {}
        }
        at = at.checked_add(length)?.checked_add(length % 2)?;
    }
}

/// The same for a FLAC file, if its first block gives its length.
fn flac_bytes(start: &[u8]) -> Option<usize> {
    let fields = u64::from_be_bytes(*start.strip_prefix(b"fLaC")?.get(14..)?.first_chunk()?);
    let (channels, frames) = ((fields >> 41 & 7) + 1, fields & ((1 << 36) - 1));
    let bytes = frames * channels.min(2) * size_of::<i16>() as u64;
    (frames > 0).then(|| usize::try_from(bytes).unwrap_or(usize::MAX))
}

/// A lower bound on a game's memory. It leaves out what only decoding can tell: the size of
/// costumes, fonts, tunes, and samples whose headers do not give it.
pub(super) struct Forecast {
    pub(super) footprint: Footprint,
    /// The sounds that are counted in `footprint` already.
    pub(super) samples: BTreeSet<Name>,
}

struct Count<'a, F> {
    footprint: Footprint,
    sizes_of: F,
    files: BTreeMap<&'a str, Sizes>,
}

impl<'a, F: FnMut(&str) -> Option<Sizes>> Count<'a, F> {
    /// Counts a file, once. Any fault in it is left for loading to report.
    fn file(&mut self, asset: &Asset, path: &'a str) -> Result<Sizes, (Asset, Error)> {
        if !self.files.contains_key(path) {
            let sizes = (self.sizes_of)(path).unwrap_or_default();
            self.files.insert(path, sizes);
            self.add(asset, Some(path), sizes.file_bytes)?;
        }
        Ok(self.files[path])
    }

    fn add(
        &mut self,
        asset: &Asset,
        path: Option<&str>,
        bytes: usize,
    ) -> Result<(), (Asset, Error)> {
        let named = |error: Error| match path {
            Some(path) => error.context(path.to_owned()),
            None => error,
        };
        self.footprint.add(bytes).map_err(|error| (asset.clone(), named(error)))
    }
}

impl Forecast {
    /// Estimates a game's memory, or fails with the declaration that takes the game past its limit.
    pub(super) fn of(
        program: &Program,
        sizes_of: impl FnMut(&str) -> Option<Sizes>,
    ) -> Result<Self, (Asset, Error)> {
        let mut count = Count { footprint: Footprint::default(), sizes_of, files: BTreeMap::new() };
        let (mut pixels, mut decoded) = (vec![0; program.pictures.len()], HashSet::new());
        for (index, source) in program.pictures.iter().enumerate() {
            let PictureSource::File { path, part, clear } = source else { continue };
            let asset = Asset::Picture(PictureId(index as u16));
            let whole = count.file(&asset, path)?.pixels.unwrap_or(0);
            let cut = part.map(|part| {
                let [width, height] = [part.size().x, part.size().y].map(|it| it.max(0) as usize);
                width.saturating_mul(height).min(whole)
            });
            let first = if decoded.insert((path, clear)) { whole } else { 0 };
            count.add(&asset, Some(path), (first + cut.unwrap_or(0)) * PIXEL_BYTES)?;
            pixels[index] = cut.unwrap_or(whole);
        }
        for (name, costume) in &program.costumes {
            if let Some(FrameSource::Aseprite(path)) = &costume.frames {
                count.file(&Asset::Costume(name.clone()), path)?;
            }
        }
        for (name, font) in &program.fonts {
            if let FontSource::File(path) = font {
                count.file(&Asset::Font(name.clone()), path)?;
            }
        }
        let mut samples = BTreeSet::new();
        for (name, sound) in &program.sounds {
            let asset = Asset::Sound(name.clone());
            for path in sound.paths() {
                count.file(&asset, path)?;
            }
            // A sound with files for other devices is measured whole, as it is decoded.
            let bytes = count.file(&asset, &sound.path)?.sample_bytes;
            if let Some(bytes) = bytes.filter(|_| sound.variants.is_empty()) {
                count.add(&asset, Some(&sound.path), bytes)?;
                samples.insert(name.clone());
            }
        }
        for (name, film) in &program.films {
            count.file(&Asset::Film(name.clone()), &film.path)?;
        }
        let pixels_of = |id: PictureId| pixels.get(usize::from(id.0)).copied().unwrap_or(0);
        for (name, room) in &program.rooms {
            let masks = room.z_planes.values().map(|plane| pixels_of(plane.mask) * PIXEL_BYTES);
            let bytes = masks.chain(room.background.map(pixels_of)).fold(0, usize::saturating_add);
            count.add(&Asset::Room(name.clone()), None, bytes)?;
        }
        Ok(Self { footprint: count.footprint, samples })
    }
}

#[cfg(test)]
mod tests {
    use rheum_audio::Sample;

    use super::*;
    use crate::testing::files_in;
    use crate::text::extension_of;

    #[test]
    fn headers_tell_what_decoding_finds() {
        let (mut pictures, mut samples) = (BTreeSet::new(), 0);
        for (name, file) in files_in("testdata/seeds") {
            let sizes = Sizes::of(&file, file.len());
            if let Ok(picture) = Picture::decode(&file) {
                assert_eq!(sizes.pixels, Some(picture.width() * picture.height()), "{name}");
                pictures.insert(extension_of(name.as_ref()));
            } else if let Ok(sample) = Sample::read(&file) {
                let bytes = sample.frames() * usize::from(sample.channels()) * 2;
                let is_announced = !["adpcm", ".voc", ".ogg"].iter().any(|it| name.contains(it));
                assert_eq!(sizes.sample_bytes, is_announced.then_some(bytes), "{name}");
                samples += 1;
            }
        }
        assert!(pictures.len() >= 8 && samples > 1, "{pictures:?}, {samples}");
    }
}
