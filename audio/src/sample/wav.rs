//! Reads a sample from a WAV file.

use std::io::Cursor;

use audio_codec_algorithms::{decode_alaw, decode_ulaw};
use waveadapter::header::read_wav_header;
use waveadapter::{SampleFormat, WavError, WavParams};

use super::adpcm::Adpcm;
use super::{Levels, Sample, SampleError, fold_to_stereo, level_of_float, loop_points};

/// A program that writes to a pipe cannot go back to fill in the length, and leaves 0 or a number
/// near 2 or 4 GB.
const MIN_STAND_IN_LENGTH: u64 = 0x7000_0000;

pub(super) fn recognises(file: &[u8]) -> bool {
    matches!((file.get(..4), file.get(8..12)), (Some(b"RIFF" | b"RF64" | b"BW64"), Some(b"WAVE")))
}

pub(super) fn read(file: &[u8]) -> Result<Sample, SampleError> {
    let header = read_wav_header(Cursor::new(file)).map_err(|error| match error {
        WavError::InvalidHeader(cause) => SampleError::damaged("WAV", cause),
        other => SampleError::damaged("WAV", other),
    })?;
    let (rate_hz, channels) = (header.fmt.sample_rate, header.fmt.channels);
    Sample::check_format(rate_hz, channels)?;

    let levels = if let Some(format) = header.sample_format() {
        let sound = sound_in(file, &header)?;
        let sound = &sound[..sound.len() - sound.len() % header.frame_bytes().max(1)];
        let levels = sound.chunks_exact(format.bytes_per_sample()).map(|it| decode(format, it));
        match (channels, format) {
            (3.., _) => Levels::Fine(fold_to_stereo(levels, channels, header.channel_mask())),
            (_, SampleFormat::U8) => Levels::Coarse(levels.map(|it| (it >> 8) as i8).collect()),
            _ => Levels::Fine(levels.collect()),
        }
    } else {
        let (code, bits) = (header.fmt.format_code, header.fmt.bits_per_sample);
        let adpcm = Adpcm::of(&header.fmt).ok_or(SampleError::Encoding { code, bits })?;
        Levels::of(adpcm.decode(sound_in(file, &header)?, header.sample_count())?, channels, 16)
    };
    let loops = sampler_chunk(file, &header).map(loop_points::from_sampler_chunk);
    Ok(Sample::of(rate_hz, channels, levels)?.with_stated_loops(loops.unwrap_or_default()))
}

/// The body of the `smpl` chunk. A tool that adds one to a file may not pad the sound before it, or
/// mend the file's length, and so what follows the sound is searched too.
fn sampler_chunk<'a>(file: &'a [u8], header: &'a WavParams) -> Option<&'a [u8]> {
    const NAME: &[u8; 4] = b"smpl";
    let listed = header.chunks().find(|chunk| &chunk.id == NAME).map(|chunk| &*chunk.data);
    listed.or_else(|| {
        let length = Some(header.data_length).filter(|&length| length > 0)?;
        let after = file.get(usize::try_from(header.data_offset.checked_add(length)?).ok()?..)?;
        after.get(after.windows(NAME.len()).position(|it| it == NAME)? + 8..)
    })
}

/// The data chunk, which may lack a frame or a block of what it promises.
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
    Ok(&rest[..length as usize])
}

/// One level, to the nearest of 16 bits.
fn decode(format: SampleFormat, bytes: &[u8]) -> i16 {
    match (format, bytes) {
        (SampleFormat::ALAW, &[byte]) => decode_alaw(byte),
        (SampleFormat::MULAW, &[byte]) => decode_ulaw(byte),
        (SampleFormat::F32, &[a, b, c, d]) => {
            level_of_float(f32::from_le_bytes([a, b, c, d]).into())
        }
        (SampleFormat::F64, _) => level_of_float(bytes.try_into().map_or(0.0, f64::from_le_bytes)),
        (_, &[byte]) => (i16::from(byte) - 128) << 8,
        (_, &[low, high]) => i16::from_le_bytes([low, high]),
        (_, &[.., rest, low, high]) => {
            i16::from_le_bytes([low, high]).saturating_add((rest >> 7).into())
        }
        (_, []) => 0,
    }
}
