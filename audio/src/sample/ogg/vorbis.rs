//! Decodes one stream of Vorbis with `lewton`, and trims it to the frame as a loop needs.

use lewton::audio::{PreviousWindowRight, get_decoded_sample_count, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use ogg::Packet;

use super::{FORMAT, setup};
use crate::sample::{Sample, SampleError, level_of_float};

pub(super) struct Stream {
    identity: IdentHeader,
    setup: Option<SetupHeader>,
    overlap: PreviousWindowRight,
    /// How many frames have been given.
    frames: u64,
    /// How many there are as pages count them, which is to the middle of the last block. When a long
    /// block has a short one after it, `lewton` is ahead of this.
    counted_frames: u64,
    /// The frames in the last block.
    last_block: Option<u64>,
    /// The position of the first frame, once a page has told it.
    first_position: Option<u64>,
}

impl Stream {
    pub(super) fn start(first_packet: &[u8]) -> Result<Self, SampleError> {
        let identity = read_header_ident(first_packet).map_err(|_| setup::damaged())?;
        Sample::check_format(identity.audio_sample_rate, identity.audio_channels.into())?;
        setup::check_blocks(&identity)?;
        let overlap = PreviousWindowRight::new();
        Ok(Self {
            identity,
            setup: None,
            overlap,
            frames: 0,
            counted_frames: 0,
            last_block: None,
            first_position: None,
        })
    }

    /// The rate and the channels.
    pub(super) fn format(&self) -> (u32, u16) {
        (self.identity.audio_sample_rate, self.identity.audio_channels.into())
    }

    /// Adds a packet's levels, in the order of a WAV file's channels.
    pub(super) fn take(
        &mut self,
        packet: &Packet,
        levels: &mut Vec<i16>,
    ) -> Result<(), SampleError> {
        let IdentHeader { audio_channels, blocksize_0, blocksize_1, .. } = self.identity;
        let Some(setup) = &self.setup else {
            setup::check(&packet.data)?;
            let setup = read_header_setup(&packet.data, audio_channels, (blocksize_0, blocksize_1));
            self.setup = Some(setup.map_err(|_| setup::damaged())?);
            return Ok(());
        };
        if !packet.data.is_empty() {
            let damaged = |_| SampleError::damaged(FORMAT, "a packet of its sound makes no sense");
            let (identity, data) = (&self.identity, &packet.data);
            let [short, long] = [blocksize_0, blocksize_1].map(|power| 1_u64 << power);
            let count = get_decoded_sample_count(identity, setup, data).map_err(damaged)?;
            let channels: Vec<Vec<f32>> =
                read_audio_packet_generic(identity, setup, data, &mut self.overlap)
                    .map_err(damaged)?;
            self.add(&channels, if count as u64 == short / 2 { short } else { long }, levels)?;
        }
        if packet.last_in_page() && packet.absgp_page() != u64::MAX {
            self.trim(packet, levels);
        }
        Ok(())
    }

    /// Adds the frames that came of a block of so many frames.
    fn add(
        &mut self,
        channels: &[Vec<f32>],
        block: u64,
        levels: &mut Vec<i16>,
    ) -> Result<(), SampleError> {
        let frames = channels.iter().map(Vec::len).min().unwrap_or(0);
        Sample::check_decoded((levels.len() + frames * channels.len()) as u64)?;
        self.frames += frames as u64;
        if let Some(last) = self.last_block.replace(block) {
            self.counted_frames += last / 4 + block / 4;
        }
        // What `lewton` has ahead of the count after the very first block, it drops.
        let dropped =
            self.counted_frames.saturating_sub(self.frames).min(1 << self.identity.blocksize_1);
        levels.resize(levels.len() + dropped as usize * channels.len(), 0);
        self.frames += dropped;

        let ordered: Vec<_> =
            wav_order(channels.len()).into_iter().map(|it| &channels[it]).collect();
        let interleaved = (0..frames).flat_map(|at| ordered.iter().map(move |it| it[at]));
        levels.extend(interleaved.map(|it| level_of_float(it.into())));
        Ok(())
    }

    /// A page states the position of its last frame. If that is fewer frames than were decoded, the
    /// last page loses them at its end and the first at its start.
    fn trim(&mut self, packet: &Packet, levels: &mut Vec<i16>) {
        let (position, channels) = (packet.absgp_page(), usize::from(self.identity.audio_channels));
        if packet.last_in_stream() {
            let stated = position.saturating_sub(self.first_position.unwrap_or(0));
            let surplus = self.frames.saturating_sub(stated);
            // Padding is less than a block. More than that is a fault of the positions.
            if surplus <= 1 << self.identity.blocksize_1 {
                levels.truncate(levels.len() - surplus as usize * channels);
                self.frames -= surplus;
            }
        } else if self.first_position.is_none() && self.counted_frames > 0 {
            let surplus = self.counted_frames.saturating_sub(position).min(self.frames);
            let start = levels.len() - self.frames as usize * channels;
            levels.drain(start..start + surplus as usize * channels);
            self.frames -= surplus;
            self.counted_frames -= surplus;
            self.first_position = Some(position.saturating_sub(self.counted_frames));
        }
    }
}

/// Vorbis has the middle loudspeaker second, and the subwoofer last.
fn wav_order(channels: usize) -> Vec<usize> {
    match channels {
        3 | 5 => [0, 2, 1].into_iter().chain(3..channels).collect(),
        6 => vec![0, 2, 1, 5, 3, 4],
        7 => vec![0, 2, 1, 6, 5, 3, 4],
        8 => vec![0, 2, 1, 7, 5, 6, 3, 4],
        _ => (0..channels).collect(),
    }
}
