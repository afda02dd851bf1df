//! The ways of packing pixels and palettes that several formats share.

use crate::{Picture, PictureError, Rgb};

/// Value number `x` of a row that packs `bits` (1, 2, 4 or 8) a value, leftmost highest.
pub(super) fn packed_value(row: &[u8], bits: usize, x: usize) -> u8 {
    row[x * bits / 8] << (x * bits % 8) >> (8 - bits)
}

/// Pixel `x` of a row whose `planes` each give `bits` of it, the lowest first.
pub(super) fn planar_value<'a>(
    planes: impl DoubleEndedIterator<Item = &'a [u8]>,
    bits: usize,
    x: usize,
) -> u32 {
    planes.rev().fold(0, |value, plane| value << bits | u32::from(packed_value(plane, bits, x)))
}

/// Up to 256 colours stored as red, green and blue bytes.
pub(super) fn rgb_palette(bytes: &[u8]) -> Vec<Rgb> {
    bytes.as_chunks().0.iter().take(256).copied().map(Rgb).collect()
}

/// Even steps from black to white, for `bits` (1 to 8) a pixel.
pub(super) fn grey_palette(bits: usize) -> Vec<Rgb> {
    let white = (1 << bits) - 1;
    (0..=white).map(|level| Rgb([widen(level, white); 3])).collect()
}

/// `level` out of `full`, as the nearest level out of 255.
pub(super) fn widen(level: u32, full: u32) -> u8 {
    ((u64::from(level) * 255 + u64::from(full / 2)) / u64::from(full)) as u8
}

/// An indexed picture in which indices past a short palette are black, as browsers show them.
pub(super) fn indexed(
    width: usize,
    height: usize,
    indices: Vec<u8>,
    mut palette: Vec<Rgb>,
) -> Result<Picture, PictureError> {
    let highest = indices.iter().copied().max().unwrap_or(0);
    palette.resize(palette.len().max(usize::from(highest) + 1), Rgb::BLACK);
    Picture::indexed(width, height, indices, palette)
}

/// A picture of red, green, blue and alpha values. Many programs leave a fourth channel at zero,
/// so one that would hide the whole picture is taken to be unused.
pub(super) fn with_doubtful_alpha(
    width: usize,
    height: usize,
    pixels: impl Iterator<Item = [u8; 4]>,
) -> Result<Picture, PictureError> {
    let (colours, alpha): (_, Vec<u8>) = pixels.map(|[r, g, b, a]| (Rgb([r, g, b]), a)).unzip();
    let picture = Picture::true_colour(width, height, colours)?;
    if alpha.iter().all(|&opacity| opacity == 0) { Ok(picture) } else { picture.with_alpha(alpha) }
}
