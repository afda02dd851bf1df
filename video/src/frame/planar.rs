//! A frame as bit planes: plane n holds bit n of every index, the leftmost pixel highest.

use super::{Frame, FrameSizeError};
use crate::Palette;

const PLANE_BYTES: usize = Frame::PIXELS / 8;

impl Frame {
    /// The eight bit planes, of 8,000 bytes each at 320x200, lowest bit first.
    /// Of 16-colour art, the first four are what an EGA holds.
    pub fn to_planes(&self) -> [Vec<u8>; 8] {
        std::array::from_fn(|plane| {
            let pack = |byte: u8, index: &u8| byte << 1 | index >> plane & 1;
            self.indices.chunks(8).map(|pixels| pixels.iter().fold(0, pack)).collect()
        })
    }

    /// The frame that has up to eight such planes; the bits of missing planes are 0.
    pub fn from_planes(
        palette: Palette,
        planes: &[impl AsRef<[u8]>],
    ) -> Result<Self, FrameSizeError> {
        let lengths = || planes.iter().map(|plane| plane.as_ref().len());
        if planes.len() > 8 || lengths().any(|length| length != PLANE_BYTES) {
            return Err(FrameSizeError { size: Self::SIZE, found: lengths().sum() });
        }
        Ok(Self::from_fn(palette, |x, y| {
            let bit = |plane: &[u8]| plane[(y * Self::WIDTH + x) / 8] >> (7 - x % 8) & 1;
            planes.iter().rev().fold(0, |index, plane| index << 1 | bit(plane.as_ref()))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plane_n_holds_bit_n_with_the_leftmost_pixel_highest() {
        let frame =
            Frame::from_fn(Palette::new(&[]), |x, y| if (x, y) == (9, 1) { 0b101 } else { 0 });
        let bytes = frame.to_planes().map(|plane| plane[41]);
        assert_eq!(bytes, [0x40, 0, 0x40, 0, 0, 0, 0, 0]);
    }

    #[test]
    fn planes_give_the_frame_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let frame = Frame::from_fn(Palette::new(&[]), |_, _| random.u8(..));
        assert_eq!(Frame::from_planes(Palette::new(&[]), &frame.to_planes()), Ok(frame));
        assert!(Frame::from_planes(Palette::new(&[]), &[[0; 7999]]).is_err());
    }
}
