//! A mark by which rheum knows a PNG that it wrote and that nobody has changed since.
//!
//! The mark is the last chunk before `IEND`, and holds the CRC-32 of all that comes before it. The
//! case of its name's letters makes it ancillary, private and unsafe to copy (PNG, section 5.4): a
//! viewer skips it, and an editor drops it.

const NAME: &[u8; 4] = b"rhEM";
/// The size of the mark's chunk: its length, its name, its data and its own CRC.
const MARK_BYTES: usize = 16;
const IEND_BYTES: usize = 12;

fn crc(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_be_bytes()
}

fn mark_after(chunks: &[u8]) -> Vec<u8> {
    let named = [*NAME, crc(chunks)].concat();
    [&4_u32.to_be_bytes()[..], &named, &crc(&named)].concat()
}

pub fn marked(png: &[u8]) -> Vec<u8> {
    let (chunks, end) = png.split_at(png.len().saturating_sub(IEND_BYTES));
    [chunks, &mark_after(chunks), end].concat()
}

pub fn is_marked(file: &[u8]) -> bool {
    let (chunks, rest) = file.split_at(file.len().saturating_sub(MARK_BYTES + IEND_BYTES));
    rest.starts_with(&mark_after(chunks))
}

#[cfg(test)]
mod tests {
    use rheum_video::{Picture, Rgb};

    use super::*;

    #[test]
    fn a_marked_picture_looks_the_same_and_any_change_voids_the_mark() {
        let png = Picture::true_colour(2, 1, vec![Rgb::BLACK, Rgb::WHITE]).unwrap().to_png();
        let file = marked(&png);
        assert_eq!(Picture::decode(&file).unwrap(), Picture::decode(&png).unwrap());
        assert!(is_marked(&file) && !is_marked(&png));
        for at in 0..file.len() - IEND_BYTES {
            let mut changed = file.clone();
            changed[at] ^= 1;
            assert!(!is_marked(&changed) && !is_marked(&file[..at]), "{at}");
        }
    }
}
