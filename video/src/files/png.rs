//! PNG.

use super::DecodeError;
use crate::{Picture, Rgb};

pub(super) fn decode(file: &[u8]) -> Result<Picture, DecodeError> {
    let damaged = |error: png::DecodingError| DecodeError::Damaged(error.to_string());
    let open = |transformations| {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(transformations);
        decoder.read_info().map_err(damaged)
    };
    let mut reader = open(png::Transformations::IDENTITY)?;
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    Picture::check_size(width, height)?;
    if reader.info().color_type != png::ColorType::Indexed {
        reader = open(png::Transformations::ALPHA | png::Transformations::STRIP_16)?;
    }
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let layout = reader.next_frame(&mut samples).map_err(damaged)?;
    let (picture, alpha) = if layout.color_type == png::ColorType::Indexed {
        let bits = layout.bit_depth as usize;
        let index = |row: &[u8], x: usize| row[x * bits / 8] << (x * bits % 8) >> (8 - bits);
        let rows = samples.chunks(layout.line_size);
        let indices: Vec<u8> = rows.flat_map(|row| (0..width).map(|x| index(row, x))).collect();
        let palette = reader.info().palette.as_deref().unwrap_or_default();
        let palette = palette.as_chunks().0.iter().copied().map(Rgb).collect();
        let opacities = reader.info().trns.as_deref().unwrap_or_default();
        let alpha = indices.iter().map(|&i| *opacities.get(usize::from(i)).unwrap_or(&255));
        let alpha = alpha.collect();
        (Picture::indexed(width, height, indices, palette)?, alpha)
    } else {
        let pixels = samples.chunks(layout.color_type.samples());
        let colour = |p: &[u8]| Rgb(if p.len() < 3 { [p[0]; 3] } else { [p[0], p[1], p[2]] });
        let alpha = pixels.clone().map(|p| p[p.len() - 1]).collect();
        (Picture::true_colour(width, height, pixels.map(colour).collect())?, alpha)
    };
    Ok(picture.with_alpha(alpha)?)
}

pub(super) fn encode(picture: &Picture) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width() as u32, picture.height() as u32);
    // The quickest level that still finds repeats, of which dithers and enlarged pixels are made.
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let samples = if let Some(exact) = super::exact::Palettised::of(picture) {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_palette(exact.palette.iter().flat_map(|colour| colour.0).collect::<Vec<_>>());
        if picture.alpha().is_some() {
            encoder.set_trns(exact.opacities);
        }
        exact.indices
    } else if let Some(alpha) = picture.alpha() {
        encoder.set_color(png::ColorType::Rgba);
        picture.colours().zip(alpha).flat_map(|(Rgb([r, g, b]), &a)| [r, g, b, a]).collect()
    } else {
        encoder.set_color(png::ColorType::Rgb);
        picture.colours().flat_map(|colour| colour.0).collect()
    };
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&samples).and_then(|()| writer.finish()))
        .expect("every picture is a valid PNG, and writing to memory cannot fail");
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_reads_back() {
        let colours = (0..300).map(|n| Rgb::from_hex(n * 50_000)).collect();
        let many = Picture::true_colour(20, 15, colours).unwrap();
        let few = Picture::indexed(3, 1, vec![2, 0, 2], vec![Rgb::WHITE; 4]).unwrap();
        let many_clear = many.clone().with_alpha(vec![7; 300]).unwrap();
        let few_clear = few.clone().with_alpha(vec![0, 255, 0]).unwrap();
        for picture in [many, few, many_clear, few_clear] {
            assert_eq!(decode(&encode(&picture)).unwrap(), picture);
        }
    }
}
