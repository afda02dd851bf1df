//! Writing PNG, through the `png` crate.

use png::ColorType;

use super::exact::Palettised;
use crate::{Picture, Rgb};

pub(super) fn encode(picture: &Picture) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width() as u32, picture.height() as u32);
    // The quickest level that still finds repeats, of which dithers and enlarged pixels are made.
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let samples = if let Some(exact) = Palettised::of(picture) {
        encoder.set_color(ColorType::Indexed);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_palette(exact.palette.iter().flat_map(|colour| colour.0).collect::<Vec<_>>());
        if picture.alpha().is_some() {
            encoder.set_trns(exact.opacities);
        }
        exact.indices
    } else if let Some(alpha) = picture.alpha() {
        encoder.set_color(ColorType::Rgba);
        picture.colours().zip(alpha).flat_map(|(Rgb([r, g, b]), &a)| [r, g, b, a]).collect()
    } else {
        encoder.set_color(ColorType::Rgb);
        picture.colours().flat_map(|colour| colour.0).collect()
    };
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&samples).and_then(|()| writer.finish()))
        .expect("every picture is a valid PNG, and writing to memory cannot fail");
    file
}
