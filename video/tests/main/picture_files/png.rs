use png::{BitDepth, ColorType};
use rheum_video::{Picture, Rgb};

use super::{exif, gradient, hex, indices, read, refusal};

/// A row of two pixels, with chunks that go before it.
fn file(kind: ColorType, depth: BitDepth, chunks: &[(&[u8; 4], &[u8])], row: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    if kind == ColorType::Indexed {
        encoder.set_palette(vec![0, 0, 1, 0, 0, 2]);
    }
    let mut writer = encoder.write_header().unwrap();
    for (name, data) in chunks {
        writer.write_chunk(png::chunk::ChunkType(**name), data).unwrap();
    }
    writer.write_image_data(row).unwrap();
    writer.finish().unwrap();
    file
}

/// `picture` with EXIF data after its pixels, where ImageMagick puts it.
fn with_exif(picture: &Picture, exif: &[u8]) -> Vec<u8> {
    let carrier = file(ColorType::Grayscale, BitDepth::Eight, &[(b"eXIf", exif)], &[0, 0]);
    let (signature_and_header, chunk_frame) = (33, 12);
    let chunk = &carrier[signature_and_header..][..exif.len() + chunk_frame];
    let png = picture.to_png();
    let (pixels, end) = png.split_at(png.len() - chunk_frame);
    [pixels, chunk, end].concat()
}

#[test]
fn what_is_written_reads_back() {
    let few = Picture::indexed(3, 1, vec![2, 0, 2], vec![Rgb::WHITE; 4]).unwrap();
    let few_clear = few.clone().with_alpha(vec![0, 99, 0]).unwrap();
    let many_clear = gradient(20, 15).with_alpha(vec![7; 300]).unwrap();
    for picture in [few, few_clear, gradient(257, 1), many_clear] {
        assert_eq!(read(&picture.to_png()), picture);
    }
}

#[test]
fn up_to_256_colours_are_written_indexed() {
    let written = read(&gradient(16, 16).to_png());
    assert_eq!((indices(&written).len(), hex(&written)), (256, hex(&gradient(16, 16))));
    let one_index = Picture::indexed(2, 1, vec![0, 0], vec![Rgb::WHITE]).unwrap();
    let written = read(&one_index.with_alpha(vec![0, 255]).unwrap().to_png());
    assert_eq!((indices(&written), written.alpha().unwrap()), (&[0, 1][..], &[0, 255][..]));
}

#[test]
fn packed_indices_are_kept_and_may_pass_the_palette() {
    let picture = read(&file(ColorType::Indexed, BitDepth::Two, &[(b"tRNS", &[9, 0])], &[0x70]));
    assert_eq!((indices(&picture), hex(&picture)), (&[1, 3][..], vec![2, 0]));
    assert_eq!(picture.alpha().unwrap(), [0, 255]);
}

#[test]
fn deep_and_shallow_greys_become_eight_bits_and_keep_their_key() {
    let deep = file(ColorType::Grayscale, BitDepth::Sixteen, &[(b"tRNS", &[1, 2])], &[1, 2, 1, 3]);
    assert_eq!(hex(&read(&deep)), [0x01_0101; 2]);
    assert_eq!(read(&deep).alpha().unwrap(), [0, 255]);
    assert_eq!(
        hex(&read(&file(ColorType::Grayscale, BitDepth::Two, &[], &[0x70]))),
        [0x55_5555, 0xff_ffff]
    );
}

#[test]
fn all_eight_orientations_come_out_upright() {
    let stored = Picture::indexed(3, 2, vec![1, 2, 3, 4, 5, 6], vec![Rgb::BLACK; 7]).unwrap();
    let stored = stored.with_alpha(vec![1, 2, 3, 4, 5, 6]).unwrap();
    for (orientation, width, expected) in [
        (0, 3, [1, 2, 3, 4, 5, 6]),
        (1, 3, [1, 2, 3, 4, 5, 6]),
        (2, 3, [3, 2, 1, 6, 5, 4]),
        (3, 3, [6, 5, 4, 3, 2, 1]),
        (4, 3, [4, 5, 6, 1, 2, 3]),
        (5, 2, [1, 4, 2, 5, 3, 6]),
        (6, 2, [4, 1, 5, 2, 6, 3]),
        (7, 2, [6, 3, 5, 2, 4, 1]),
        (8, 2, [3, 6, 2, 5, 1, 4]),
    ] {
        let picture = read(&with_exif(&stored, &exif(orientation)));
        assert_eq!((picture.width(), indices(&picture)), (width, &expected[..]));
        assert_eq!(picture.alpha().unwrap(), expected);
    }
    assert_eq!(read(&with_exif(&stored, b"not EXIF")), stored);
}

#[test]
fn faults_are_named() {
    let mut huge = Vec::new();
    drop(png::Encoder::new(&mut huge, 100_000, 100_000).write_header().unwrap());
    assert!(refusal(&huge).contains("100000x100000; the limit"));
    let mut file = gradient(9, 9).to_png();
    assert_eq!(refusal(&file[..60]), "the PNG file is cut short");
    file[45] ^= 1;
    let message = refusal(&file);
    assert!(message.starts_with("the PNG file is damaged: CRC") && message.ends_with("PLTE"));
}

#[test]
fn an_old_file_is_reused_only_if_its_pixels_are_the_same() {
    let old = file(ColorType::Grayscale, BitDepth::Eight, &[], &[0, 255]);
    let picture =
        |width, pixels: [Rgb; 2]| Picture::true_colour(width, 2 / width, pixels.into()).unwrap();
    let same = picture(2, [Rgb::BLACK, Rgb::WHITE]);
    assert_ne!(same.to_png(), old);
    assert_eq!(same.to_png_reusing(&old), old);
    assert_eq!(same.to_png_reusing(&[]), same.to_png());
    for other in [
        picture(2, [Rgb::BLACK, Rgb::BLACK]),
        picture(1, [Rgb::BLACK, Rgb::WHITE]),
        same.with_alpha(vec![255, 0]).unwrap(),
    ] {
        assert_eq!(other.to_png_reusing(&old), other.to_png());
    }
}
