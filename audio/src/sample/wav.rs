//! Reads a sample from a WAV file.

use std::io::Cursor;

use audio_codec_algorithms::{decode_alaw, decode_ulaw};
use waveadapter::header::read_wav_header;
use waveadapter::{SampleFormat, WavError, WavParams};

use super::{Levels, Sample, SampleError, fold_to_stereo};

/// A program that writes to a pipe cannot go back to fill in the length, and leaves 0 or a number
/// near 2 or 4 GB.
const MIN_STAND_IN_LENGTH: u64 = 0x7000_0000;

impl Sample {
    /// Whether a file begins as a WAV file does.
    pub fn recognises(file: &[u8]) -> bool {
        matches!(
            (file.get(..4), file.get(8..12)),
            (Some(b"RIFF" | b"RF64" | b"BW64"), Some(b"WAVE"))
        )
    }

    /// Reads a WAV file: PCM of 8, 16, 24 or 32 bits, floating point of 32 or 64, A-law or µ-law.
    pub fn read(file: &[u8]) -> Result<Self, SampleError> {
        if !Self::recognises(file) {
            return Err(SampleError::NotAWav);
        }
        let header = read_wav_header(Cursor::new(file)).map_err(|error| match error {
            WavError::InvalidHeader(cause) => SampleError::Damaged(cause),
            other => SampleError::Damaged(other.to_string()),
        })?;
        let (rate_hz, channels) = (header.fmt.sample_rate, header.fmt.channels);
        Self::check_format(rate_hz, channels)?;
        let format = header.sample_format().ok_or(SampleError::Encoding {
            code: header.fmt.format_code,
            bits: header.fmt.bits_per_sample,
        })?;

        let sound = sound_in(file, &header)?.chunks_exact(format.bytes_per_sample());
        let levels = sound.map(|bytes| decode(format, bytes));
        let levels = match (channels, format) {
            (3.., _) => Levels::Fine(fold_to_stereo(levels, channels, header.channel_mask())),
            (_, SampleFormat::U8) => Levels::Coarse(levels.map(|it| (it >> 8) as i8).collect()),
            _ => Levels::Fine(levels.collect()),
        };
        Self::of(rate_hz, channels, levels)
    }
}

/// The whole frames of the data chunk.
fn sound_in<'a>(file: &'a [u8], header: &WavParams) -> Result<&'a [u8], SampleError> {
    let rest = file.get(header.data_offset as usize..).unwrap_or_default();
    let (present, frame_bytes) = (rest.len() as u64, header.frame_bytes().max(1) as u64);
    let length = match header.data_length {
        0 if header.chunks_after.is_empty() => present,
        promised @ ..MIN_STAND_IN_LENGTH if promised > present + frame_bytes => {
            return Err(SampleError::CutShort { present, promised });
        }
        promised => promised.min(present),
    };
    Ok(&rest[..(length - length % frame_bytes) as usize])
}

/// One level, to the nearest of 16 bits.
fn decode(format: SampleFormat, bytes: &[u8]) -> i16 {
    // Scaling by a power of two and rounding are exact, and so the same on every machine.
    let from_float = |level: f64| (level * 32768.0).round() as i16;
    match (format, bytes) {
        (SampleFormat::ALAW, &[byte]) => decode_alaw(byte),
        (SampleFormat::MULAW, &[byte]) => decode_ulaw(byte),
        (SampleFormat::F32, &[a, b, c, d]) => from_float(f32::from_le_bytes([a, b, c, d]).into()),
        (SampleFormat::F64, _) => from_float(bytes.try_into().map_or(0.0, f64::from_le_bytes)),
        (_, &[byte]) => (i16::from(byte) - 128) << 8,
        (_, &[low, high]) => i16::from_le_bytes([low, high]),
        (_, &[.., rest, low, high]) => {
            i16::from_le_bytes([low, high]).saturating_add((rest >> 7).into())
        }
        (_, []) => 0,
    }
}
