//! Tells the kinds of sample file apart, by their content.

use super::{Sample, SampleError, flac, ogg, voc, wav};

/// The kinds of file that a [`Sample`] is read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SampleFormat {
    /// PCM of 8, 16, 24 or 32 bits, floating point of 32 or 64, A-law, µ-law, or the ADPCM of IMA
    /// or Microsoft.
    Wav,
    /// Creative Voice.
    Voc,
    /// FLAC of up to 24 bits.
    Flac,
    /// Vorbis or FLAC, in Ogg pages.
    Ogg,
}

impl SampleFormat {
    /// The format of a file that begins with these bytes.
    pub fn of(file: &[u8]) -> Option<Self> {
        let file = without_id3_tag(file);
        let by_magic =
            [(voc::MAGIC, Self::Voc), (flac::MAGIC, Self::Flac), (ogg::MAGIC, Self::Ogg)];
        let found = by_magic.into_iter().find(|(magic, _)| file.starts_with(magic));
        found.map(|(_, format)| format).or(wav::recognises(file).then_some(Self::Wav))
    }
}

impl Sample {
    /// Whether a file that begins with these bytes is meant for [`Sample::read`].
    pub fn recognises(file: &[u8]) -> bool {
        SampleFormat::of(file).is_some()
    }

    /// Reads a whole file of any [`SampleFormat`], with its loop points.
    pub fn read(file: &[u8]) -> Result<Self, SampleError> {
        let read = match SampleFormat::of(file).ok_or(SampleError::NotASample)? {
            SampleFormat::Wav => wav::read,
            SampleFormat::Voc => voc::read,
            SampleFormat::Flac => flac::read,
            SampleFormat::Ogg => ogg::read,
        };
        read(without_id3_tag(file))
    }
}

/// Some taggers put the tag of an MP3 file in front of any kind of file.
fn without_id3_tag(file: &[u8]) -> &[u8] {
    const HAS_FOOTER: u8 = 0x10;
    let [b'I', b'D', b'3', _, _, flags, a, b, c, d, ref rest @ ..] = *file else { return file };
    let length = [a, b, c, d].iter().fold(0, |sum, &byte| sum << 7 | usize::from(byte & 0x7F));
    rest.get(length + if flags & HAS_FOOTER == 0 { 0 } else { 10 }..).unwrap_or(file)
}
