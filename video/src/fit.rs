//! Bringing a picture of any size to the size of a frame or a screen.

mod own_pixels;
mod placement;
mod repeats;

use std::collections::BTreeSet;

pub(crate) use own_pixels::Sizing;
pub(crate) use placement::Placement;

use crate::reduce::reduce;
use crate::style::Style;
use crate::{Dither, Frame, Palette, Picture, Pixels, Rgb, Size};

/// What to do with a picture that has not the screen's shape.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Fit {
    /// Show all of it, with black bars.
    #[default]
    Contain,
    /// Fill the screen, and cut off what sticks out.
    Cover,
    /// Fill the screen, and change its shape.
    Stretch,
    /// Show a pixel a dot, centred, and cut off what sticks out.
    None,
}

/// Whether the picture is 320x200 with every pixel repeated, as in a scaled screenshot.
pub(crate) fn is_enlarged_frame(picture: &Picture) -> bool {
    let (width, height) = (picture.width(), picture.height());
    let (across, down) = (width / Frame::WIDTH, height / Frame::HEIGHT);
    let repeats =
        |x: usize, y: usize| picture.rgb_at(x, y) == picture.rgb_at(x - x % across, y - y % down);
    (across * Frame::WIDTH, down * Frame::HEIGHT) == (width, height)
        && (0..height).all(|y| (0..width).all(|x| repeats(x, y)))
}

impl Picture {
    /// Whether any pixel has a colour that cycles. Files often keep ranges that no pixel uses.
    pub fn has_cycling_pixels(&self) -> bool {
        let cycling = self.cycling_entries();
        matches!(self.pixels(), Pixels::Indexed { indices, .. }
            if !cycling.is_empty() && indices.iter().any(|index| cycling.contains(index)))
    }

    fn cycling_entries(&self) -> BTreeSet<u8> {
        self.cycles().iter().flat_map(|cycle| cycle.indices()).collect()
    }
}

fn in_usual_frame(picture: &Picture, fit: Fit) -> Placement {
    Placement::in_frame(picture.size(), is_enlarged_frame(picture), fit)
}

impl Frame {
    /// A still frame of `picture`, with transparency laid over black.
    ///
    /// The picture's palette and indices are kept where they can be. If fitting gives more than 256
    /// colours, 256 are chosen, and mixed by diffusion unless `dither` names another way.
    pub fn from_picture(picture: &Picture, fit: Fit, dither: Option<Dither>) -> Self {
        let placement = in_usual_frame(picture, fit);
        let keeps_colours = !placement.shrinks() || is_enlarged_frame(picture);
        if let Some(frame) =
            keeps_colours.then(|| with_own_palette(picture, &placement, &BTreeSet::new())).flatten()
        {
            return frame;
        }
        let dither = dither.unwrap_or(Dither::Diffusion);
        let (colours, indices) = reduce(&placement.colours(picture), Self::WIDTH, 256, dither);
        Self::from_fn(Palette::new(&colours), |x, y| indices[y * Self::WIDTH + x])
    }

    /// As [`Frame::from_picture`], but with the picture's colour cycles in the palette.
    /// Pixels that cycle are never averaged with their neighbours, which would stop them.
    pub fn from_cycling_picture(picture: &Picture, fit: Fit, dither: Option<Dither>) -> Self {
        (picture.has_cycling_pixels().then(|| cycling(picture, &in_usual_frame(picture, fit))))
            .flatten()
            .unwrap_or_else(|| Self::from_picture(picture, fit, dither))
    }

    /// As [`Frame::from_cycling_picture`], but a picture whose own pixels are too many for 320x200
    /// gets a frame with as many pixels as `screen` has dots.
    pub fn from_cycling_picture_for(picture: &Picture, screen: Size, fit: Fit) -> Self {
        let placed = |size| Placement::of_own_pixels(picture, size, fit, Style::Drawn).0;
        let usual = placed(Self::SIZE);
        let placement = if usual.shrinks() || fit == Fit::None { placed(screen) } else { usual };
        cycling(picture, &placement).unwrap_or_else(|| Self::from_picture(picture, fit, None))
    }
}

/// The frame with the picture's cycles; `None` if it has no palette.
fn cycling(picture: &Picture, placement: &Placement) -> Option<Frame> {
    let Pixels::Indexed { indices, palette } = picture.pixels() else { return None };
    let (cycling, size) = (picture.cycling_entries(), placement.screen());
    let own = (!placement.shrinks()).then(|| with_own_palette(picture, placement, &cycling));
    let mut frame = own.flatten().unwrap_or_else(|| {
        let free: Vec<u8> = (0..=u8::MAX).filter(|entry| !cycling.contains(entry)).collect();
        let (colours, still) =
            reduce(&placement.colours(picture), size.width, free.len().max(1), Dither::None);
        let mut palette = Palette::new(palette);
        for (&entry, colour) in free.iter().zip(colours) {
            palette.base[usize::from(entry)] = colour;
        }
        Frame::of_size(size, palette, |x, y| {
            let shown = placement.sample(x, y).filter(|&(x, y)| picture.alpha_at(x, y) > 0);
            let own = shown.map(|(x, y)| indices[y * picture.width() + x]);
            let averaged = free.get(usize::from(still[y * size.width + x])).copied();
            own.filter(|index| cycling.contains(index)).or(averaged).unwrap_or(0)
        })
    });
    frame.palette_mut().cycles = picture.cycles().to_vec();
    Some(frame)
}

/// The frame with the picture's own indices; `None` if it has none, is partly see-through, or
/// needs black and has no room for it outside the `cycling` entries.
fn with_own_palette(
    picture: &Picture,
    placement: &Placement,
    cycling: &BTreeSet<u8>,
) -> Option<Frame> {
    let Pixels::Indexed { indices, palette } = picture.pixels() else { return None };
    let size = placement.screen();
    let mut sampled = Vec::with_capacity(size.count());
    let mut is_used = [false; 256];
    for shown in placement.offsets() {
        sampled.push(
            match shown.map(|at| (picture.alpha().map_or(u8::MAX, |alpha| alpha[at]), indices[at]))
            {
                None | Some((0, _)) => None,
                Some((u8::MAX, index)) => {
                    is_used[usize::from(index)] = true;
                    Some(index)
                }
                Some(_) => return None,
            },
        );
    }
    let mut palette = Palette::new(palette);
    let mut black = 0;
    if sampled.contains(&None) {
        let still = || (0..=u8::MAX).filter(|entry| !cycling.contains(entry));
        let own_black = still().find(|&entry| palette.base[usize::from(entry)] == Rgb::BLACK);
        black = own_black.or_else(|| still().find(|&entry| !is_used[usize::from(entry)]))?;
        palette.base[usize::from(black)] = Rgb::BLACK;
    }
    Some(Frame::of_size(size, palette, |x, y| sampled[y * size.width + x].unwrap_or(black)))
}
