//! Stills at their modes' own sizes, and what their tests have in common.

mod defaults;
mod exact;
mod sizes;

use fastrand::Rng;
use rheum_video::{BACKENDS, DacColour, Fit, KeyColour, Picture, Rgb, Settings, Still, backend};

use crate::support::picture;

fn noise(width: usize, height: usize, palette: &[Rgb]) -> Picture {
    let mut random = Rng::with_seed((width * height) as u64);
    let indices = (0..width * height).map(|_| random.usize(..palette.len()) as u8).collect();
    Picture::indexed(width, height, indices, palette.to_vec()).unwrap()
}

fn dac_colours(count: usize) -> Vec<Rgb> {
    let mut random = Rng::with_seed(count as u64);
    (0..count).map(|_| DacColour::showing(Rgb::from_hex(random.u32(..) | 0x40)).rgb()).collect()
}

fn bars(colours: &[Rgb]) -> Picture {
    picture(320, 200, |x, _| colours[x * colours.len() / 320])
}

fn edited(source: &Picture, at: (usize, usize), colour: Rgb) -> Picture {
    picture(source.width(), source.height(), |x, y| {
        if (x, y) == at { colour } else { source.rgb_at(x, y) }
    })
}

fn with(source: &Picture, mode: &str, settings: &Settings) -> Still {
    Still::new(source, backend(mode).unwrap(), settings, Fit::Contain, KeyColour::Black).unwrap()
}

fn still(source: &Picture, mode: &str) -> Still {
    with(source, mode, &Settings::default())
}

fn shown(still: &Still) -> Picture {
    still.screen().show().unwrap().picture
}

fn differing<T: PartialEq>(
    one: impl IntoIterator<Item = T>,
    other: impl IntoIterator<Item = T>,
) -> usize {
    one.into_iter().zip(other).filter(|(one, other)| one != other).count()
}

fn names() -> impl Iterator<Item = &'static str> {
    BACKENDS.iter().map(|backend| backend.mode().name)
}
