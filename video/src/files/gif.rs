//! The first frame of a GIF, through the `gif` crate.

use gif::DecodingError;

use super::error::Fault;
use super::raster;
use crate::Picture;

/// Of the screen, which the first frame may overhang.
pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    let decoder = gif::Decoder::new(start).ok()?;
    Some((decoder.width().into(), decoder.height().into()))
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Fault> {
    let mut decoder = gif::Decoder::new(file)?;
    let frame =
        decoder.next_frame_info()?.ok_or_else(|| Fault::damaged("it has no frame"))?.clone();
    let [left, top, frame_width, frame_height] =
        [frame.left, frame.top, frame.width, frame.height].map(usize::from);
    Picture::check_size(frame_width, frame_height)?;
    // As in browsers, the screen grows to hold the first frame, and is clear around it.
    let width = usize::from(decoder.width()).max(left + frame_width);
    let height = usize::from(decoder.height()).max(top + frame_height);
    Picture::check_size(width, height)?;
    let mut frame_indices = vec![0; frame_width * frame_height];
    decoder.read_into_buffer(&mut frame_indices)?;

    // The background is an index into the global palette, which a frame's own palette replaces.
    let background = decoder.bg_color().filter(|_| frame.palette.is_none()).unwrap_or(0);
    let mut indices = vec![frame.transparent.unwrap_or(background as u8); width * height];
    let mut alpha = vec![0; width * height];
    for (y, row) in (top..).zip(frame_indices.chunks(frame_width)) {
        for (offset, &index) in (y * width + left..).zip(row) {
            indices[offset] = index;
            alpha[offset] = if frame.transparent == Some(index) { 0 } else { u8::MAX };
        }
    }
    let palette = raster::rgb_palette(decoder.palette()?);
    Ok(raster::indexed(width, height, indices, palette)?.with_alpha(alpha)?)
}

impl From<DecodingError> for Fault {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::UnexpectedEof | DecodingError::Io(_) => Self::Truncated,
            other => Self::damaged(other),
        }
    }
}
