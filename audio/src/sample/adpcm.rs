//! The two 4-bit ADPCM encodings of WAV files: IMA's and Microsoft's.
//!
//! The sound comes in blocks, and each starts with the state of the decoder for every channel.
//! The tests hold both to the levels that SoX decodes.

use audio_codec_algorithms::{AdpcmImaState, decode_adpcm_ima};
use waveadapter::FmtChunk;

use super::{Sample, SampleError};

const MICROSOFT: u16 = 0x02;
const IMA: u16 = 0x11;

/// The weights, in 256ths, of the last level and the one before. A file may list more.
const USUAL_PREDICTORS: [[i16; 2]; 7] =
    [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];
/// What each code does to the step, in 256ths.
const ADAPTATION: [i64; 16] =
    [230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230];

pub(super) struct Adpcm {
    kind: Kind,
    channels: usize,
    block_bytes: usize,
    /// The frames of a block that count, which may be fewer than it has room for.
    block_frames: usize,
}

enum Kind {
    Ima,
    Microsoft { predictors: Vec<[i16; 2]> },
}

impl Adpcm {
    /// `None` if the format is not one of the two, or its blocks have no room for a frame.
    pub(super) fn of(format: &FmtChunk) -> Option<Self> {
        let is_extensible = format.is_extensible();
        let code = format.sub_format().map_or(format.format_code, |it| word(&it, 0) as u16);
        let extension = format.extension.as_deref().filter(|_| !is_extensible).unwrap_or_default();
        let kind = match (code, format.bits_per_sample) {
            (IMA, 4) => Kind::Ima,
            (MICROSOFT, 4) => {
                let listed = extension.get(4..).unwrap_or_default().chunks_exact(4);
                let listed: Vec<_> = listed.map(|it| [word(it, 0), word(it, 1)]).collect();
                let is_whole = listed.len() >= USUAL_PREDICTORS.len();
                Kind::Microsoft {
                    predictors: if is_whole { listed } else { USUAL_PREDICTORS.into() },
                }
            }
            _ => return None,
        };
        let (channels, block_bytes) = (format.channels.into(), format.block_align.into());
        let whole = Self { kind, channels, block_bytes, block_frames: usize::MAX };
        let room = Some(whole.frames_in_block(block_bytes)).filter(|&frames| frames > 0)?;
        let stated = extension.first_chunk().map(|&it| usize::from(u16::from_le_bytes(it)));
        let block_frames = stated.filter(|it| (1..room).contains(it)).unwrap_or(room);
        Some(Self { block_frames, ..whole })
    }

    fn frames_in_block(&self, bytes: usize) -> usize {
        let each = bytes / self.channels;
        let frames = match self.kind {
            Kind::Ima if self.channels == 1 => each.checked_sub(4).map(|codes| 1 + 2 * codes),
            Kind::Ima => each.checked_sub(4).map(|codes| 1 + 8 * (codes / 4)),
            Kind::Microsoft { .. } => {
                bytes.checked_sub(7 * self.channels).map(|codes| 2 + 2 * codes / self.channels)
            }
        };
        frames.unwrap_or(0).min(self.block_frames)
    }

    /// The interleaved levels. `stated_frames` is the file's count, which leaves out the padding of
    /// the last block. Some programs write nonsense there, so it may not take off more than that.
    pub(super) fn decode(
        &self,
        sound: &[u8],
        stated_frames: Option<u64>,
    ) -> Result<Vec<i16>, SampleError> {
        let whole_blocks = (sound.len() / self.block_bytes) as u64;
        let room = whole_blocks * self.block_frames as u64
            + self.frames_in_block(sound.len() % self.block_bytes) as u64;
        let is_in_last_block = |&it: &u64| it <= room && room - it < self.block_frames as u64;
        let frames = stated_frames.filter(is_in_last_block).filter(|&it| it > 0).unwrap_or(room);
        let mut levels = Vec::with_capacity(Sample::check_decoded(room * self.channels as u64)?);
        for block in sound.chunks(self.block_bytes) {
            let start = levels.len();
            levels.resize(start + self.frames_in_block(block.len()) * self.channels, 0);
            for channel in 0..self.channels.min(levels.len() - start) {
                let own = levels[start + channel..].iter_mut().step_by(self.channels);
                match &self.kind {
                    Kind::Ima => self.decode_ima(block, channel, own),
                    Kind::Microsoft { predictors } => {
                        self.decode_microsoft(predictors, block, channel, own)?;
                    }
                }
            }
        }
        levels.truncate(frames as usize * self.channels);
        Ok(levels)
    }

    /// The channels take turns of four bytes, and the low half of a byte comes first.
    fn decode_ima<'a>(&self, block: &[u8], channel: usize, own: impl Iterator<Item = &'a mut i16>) {
        let header = &block[4 * channel..];
        let mut state = AdpcmImaState { predictor: word(header, 0), step_index: header[2] };
        let bytes = header.chunks(4).step_by(self.channels).skip(1).flatten();
        let codes = bytes.flat_map(|byte| [byte & 0x0F, byte >> 4]);
        let levels =
            [state.predictor].into_iter().chain(codes.map(|it| decode_adpcm_ima(it, &mut state)));
        own.zip(levels).for_each(|(slot, level)| *slot = level);
    }

    /// The channels take turns of one code, and the high half of a byte comes first.
    fn decode_microsoft<'a>(
        &self,
        predictors: &[[i16; 2]],
        block: &[u8],
        channel: usize,
        own: impl Iterator<Item = &'a mut i16>,
    ) -> Result<(), SampleError> {
        let weights = predictors.get(usize::from(block[channel])).ok_or_else(|| {
            SampleError::damaged("WAV", "a block of ADPCM names a predictor that is not listed")
        })?;
        let (header, codes) = block[self.channels..].split_at(6 * self.channels);
        let [step, last, before] =
            [0, 1, 2].map(|field| word(header, field * self.channels + channel));
        let (mut step, mut past) = (i64::from(step), [last, before]);
        let codes = codes.iter().flat_map(|byte| [byte >> 4, byte & 0x0F]);
        let decoded = codes.skip(channel).step_by(self.channels).map(|code| {
            let predicted = [0, 1].map(|it| i64::from(past[it]) * i64::from(weights[it]));
            let level =
                ((predicted[0] + predicted[1]) >> 8) + i64::from((code << 4) as i8 >> 4) * step;
            past = [level.clamp(i16::MIN.into(), i16::MAX.into()) as i16, past[0]];
            step = ((step * ADAPTATION[usize::from(code)]) >> 8).clamp(16, i32::MAX.into());
            past[0]
        });
        own.zip([before, last].into_iter().chain(decoded)).for_each(|(slot, level)| *slot = level);
        Ok(())
    }
}

fn word(bytes: &[u8], index: usize) -> i16 {
    i16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]])
}
