//! Sound as FLAC. It is encoded a block at a time, since flacenc's whole stream would take four
//! times the samples' memory.

use anyhow::{Result, anyhow};
use flacenc::bitsink::ByteSink;
use flacenc::component::{BitRepr, Stream};
use flacenc::error::Verify;
use flacenc::source::{Fill, FrameBuf};

/// Encodes interleaved `samples`, padded with silence to a length of `frames`.
pub(super) fn flac(
    samples: &[i16],
    channels: usize,
    frames: usize,
    rate_hz: u32,
) -> Result<Vec<u8>> {
    let config = flacenc::config::Encoder::default().into_verified().map_err(|(_, error)| error)?;
    let (mut header, mut file) = (Stream::new(rate_hz as usize, channels, 16)?, ByteSink::new());
    let info = header.stream_info_mut();
    info.set_block_sizes(config.block_size, config.block_size)?;
    // FLAC takes a frame size of 0 to mean unknown.
    info.set_frame_sizes(0, 0)?;
    info.set_total_samples(frames);
    header.write(&mut file)?;

    let mut block = FrameBuf::with_size(channels, config.block_size)?;
    for (number, start) in (0..frames).step_by(config.block_size).enumerate() {
        let indices = start * channels..frames.min(start + config.block_size) * channels;
        let padded: Vec<_> = indices.map(|at| samples.get(at).map_or(0, |&it| it.into())).collect();
        block.fill_interleaved(&padded).map_err(|error| anyhow!("{error}"))?;
        let encoded =
            flacenc::encode_fixed_size_frame(&config, &block, number, header.stream_info());
        encoded.map_err(|error| anyhow!("{error}"))?.write(&mut file)?;
    }
    Ok(file.into_inner())
}
