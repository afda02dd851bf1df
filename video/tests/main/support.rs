//! What the tests of frames and modes have in common.

use std::path::{Path, PathBuf};

use rheum_video::{Converter, Dither, Fit, Frame, Palette, Picture, Rgb, Settings, backend};

pub(crate) fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative)
}

pub(crate) fn read(relative: &str) -> Vec<u8> {
    std::fs::read(project_path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
}

pub(crate) fn test_frame(name: &str) -> Frame {
    let picture = Picture::decode(&read(&format!("testdata/video/{name}"))).unwrap();
    Frame::from_picture(&picture, Fit::Contain, None)
}

pub(crate) fn flat(colour: Rgb) -> Frame {
    Frame::new(Palette::new(&[colour]))
}

pub(crate) fn convert(mode: &str, frame: &Frame, dither: Option<Dither>) -> Converter {
    let mut settings = Settings::default();
    settings.dither = dither;
    Converter::showing(backend(mode).unwrap(), frame, &settings).unwrap()
}

pub(crate) fn shown(converter: &Converter) -> Picture {
    converter.screen().show().unwrap().picture
}

pub(crate) fn light(colour: Rgb) -> [f64; 3] {
    colour.0.map(|level| f64::from(level) / 255.0).map(|level| {
        if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
    })
}

pub(crate) fn mean_light(picture: &Picture) -> [f64; 3] {
    let mean = |channel: usize| picture.colours().map(|colour| light(colour)[channel]).sum::<f64>();
    [0, 1, 2].map(|channel| mean(channel) / picture.colours().len() as f64)
}

pub(crate) fn picture(
    width: usize,
    height: usize,
    colour_at: impl Fn(usize, usize) -> Rgb,
) -> Picture {
    let colours = (0..width * height).map(|at| colour_at(at % width, at / width));
    Picture::true_colour(width, height, colours.collect()).unwrap()
}
