//! Reading and writing picture files. Each format's module builds files with that format's quirks.

mod bmp;
pub(crate) mod corpus;
mod gif;
mod gif_writer;
mod ilbm;
mod jpeg;
pub(crate) mod outside;
mod pcx;
mod png;
mod tga;
mod tiff_and_webp;

use rheum_video::{Picture, Pixels, Rgb};

/// Decodes a good file. On the way it is cut and corrupted, which must never panic, and a cut
/// copy must be refused unless it still holds the whole picture.
fn read(file: &[u8]) -> Picture {
    assert!(Picture::recognises(file));
    let picture = Picture::decode(file).unwrap();
    let mut random = fastrand::Rng::with_seed(file.len() as u64);
    for _ in 0..60 {
        let length = random.usize(..file.len());
        if let Ok(cut) = Picture::decode(&file[..length]) {
            // A PCX cut just before its palette is a valid grey one.
            let lost_only_palette = file[0] == 10 && indices(&cut) == indices(&picture);
            assert!(cut == picture || lost_only_palette, "cut to {length} bytes");
        }
        let mut corrupt = file.to_vec();
        for _ in 0..random.usize(1..4) {
            corrupt[random.usize(..file.len())] ^= 1 << random.u8(..8);
        }
        if let Err(error) = Picture::decode(&corrupt) {
            assert_eq!(error.to_string().lines().count(), 1, "{error}");
        }
    }
    picture
}

fn refusal(file: &[u8]) -> String {
    Picture::decode(file).unwrap_err().to_string()
}

pub(crate) fn indices(picture: &Picture) -> &[u8] {
    match picture.pixels() {
        Pixels::Indexed { indices, .. } => indices,
        Pixels::TrueColour(_) => &[],
    }
}

/// Each pixel as `0xRRGGBB`.
pub(crate) fn hex(picture: &Picture) -> Vec<u32> {
    picture.colours().map(|Rgb([r, g, b])| u32::from_be_bytes([0, r, g, b])).collect()
}

pub(crate) fn rgb_bytes(picture: &Picture) -> Vec<u8> {
    picture.colours().flat_map(|colour| colour.0).collect()
}

/// A smooth picture with a different colour in each pixel.
fn gradient(width: usize, height: usize) -> Picture {
    let colour = |x, y| Rgb([x * 255 / width, y * 255 / height, x + y].map(|level| level as u8));
    let pixels = (0..width * height).map(|n| colour(n % width, n / width)).collect();
    Picture::true_colour(width, height, pixels).unwrap()
}

fn greatest_difference(a: &[u8], b: &[u8]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// EXIF data that holds only an orientation.
fn exif(orientation: u8) -> Vec<u8> {
    [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]].concat()
}

#[test]
fn other_picture_formats_are_refused_by_name() {
    for (start, name) in [
        (&b"\0\0\0\x18ftypheic"[..], "HEIC"),
        (b"\0\0\0\x1cftypavif", "AVIF"),
        (b"8BPS\0\x01", "PSD"),
        (b"FORM\0\0\0\0ANIMFORM", "IFF ANIM"),
        (b"\xef\xbb\xbf<?xml version=\"1.0\"?>\n<svg>", "SVG"),
    ] {
        assert!(Picture::recognises(start));
        assert_eq!(refusal(start), format!("{name} pictures are not supported; save it as PNG"));
    }
}

#[test]
fn what_is_no_picture_is_not_recognised() {
    assert_eq!(refusal(b""), "the file is empty");
    for start in
        [&b"MThd\0\0\0\x06"[..], b"RIFF\0\0\0\0RMID", b"\nA note\n", b"BMX bikes are quite small"]
    {
        assert!(!Picture::recognises(start));
        assert_eq!(
            refusal(start),
            "not a PNG, GIF, BMP, PCX, IFF, JPEG, TGA, WebP or TIFF picture"
        );
    }
}
