use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use super::{exif, gradient, greatest_difference, read, refusal, rgb_bytes};

const END: &[u8] = b"\xff\xd9";

/// A file of 40x24 pixels.
fn jpeg(samples: &[u8], kind: ColorType, adjust: impl Fn(&mut Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, 100);
    adjust(&mut encoder);
    encoder.encode(samples, 40, 24, kind).unwrap();
    file
}

fn source() -> Vec<u8> {
    rgb_bytes(&gradient(40, 24))
}

fn find_last(file: &[u8], marker: u8) -> usize {
    file.windows(2).rposition(|bytes| bytes == [0xff, marker]).unwrap()
}

#[test]
fn every_coding_gives_the_source_back() {
    let inks: Vec<u8> = source().chunks(3).flat_map(|rgb| [!rgb[0], !rgb[1], !rgb[2], 0]).collect();
    for (file, tolerance) in [
        (jpeg(&source(), ColorType::Rgb, |_| {}), 3),
        (jpeg(&source(), ColorType::Rgb, |file| file.set_progressive(true)), 3),
        (jpeg(&source(), ColorType::Rgb, |file| file.set_restart_interval(2)), 3),
        (
            jpeg(&source(), ColorType::Rgb, |file| file.set_sampling_factor(SamplingFactor::F_2_2)),
            12,
        ),
        (jpeg(&inks, ColorType::Cmyk, |_| {}), 3),
        (jpeg(&inks, ColorType::CmykAsYcck, |_| {}), 3),
    ] {
        assert!(greatest_difference(&rgb_bytes(&read(&file)), &source()) <= tolerance);
    }
    assert_eq!(rgb_bytes(&read(&jpeg(&[77; 960], ColorType::Luma, |_| {}))), [77; 2880]);
}

#[test]
fn stray_bytes_between_headers_and_after_the_end_do_no_harm() {
    let file = jpeg(&source(), ColorType::Rgb, |_| {});
    let (before, after) = file.split_at(find_last(&file, 0xdb));
    assert_eq!(read(&[before, &[0; 9], after, b"a maker's trailer"].concat()), read(&file));
}

#[test]
fn a_photo_taken_sideways_is_turned() {
    let data = [b"Exif\0\0", &exif(6)[..]].concat();
    let turned =
        read(&jpeg(&source(), ColorType::Rgb, |file| file.add_app_segment(1, &data).unwrap()));
    let stored = read(&jpeg(&source(), ColorType::Rgb, |_| {}));
    assert_eq!((turned.width(), turned.rgb_at(0, 0)), (24, stored.rgb_at(0, 23)));
}

#[test]
fn missing_pixels_are_an_error_even_before_a_proper_end() {
    let baseline = jpeg(&source(), ColorType::Rgb, |_| {});
    let cut = &baseline[..baseline.len() - 200];
    assert_eq!(refusal(cut), "the JPEG file is cut short");
    assert!(refusal(&[cut, END].concat()).starts_with("the JPEG file is"));
    let progressive = jpeg(&source(), ColorType::Rgb, |file| file.set_progressive(true));
    let cut = &progressive[..find_last(&progressive, 0xda)];
    assert_eq!(refusal(&[cut, END].concat()), "the JPEG file is cut short");
}

#[test]
fn a_huge_size_is_refused_from_the_header() {
    let mut file = jpeg(&source(), ColorType::Rgb, |_| {});
    let size = find_last(&file, 0xc0) + 5;
    file[size..size + 4].fill(0xf0);
    assert!(refusal(&file).contains("61680x61680; the limit"));
}
