//! Making a frame of a picture of any size.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::reduce::reduce;
use crate::resample::{Taps, resample, under_centre};
use crate::{Area, Dither, Frame, Palette, Picture, Pixels, Rgb};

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
}

/// Sizes that filled a PC's 4:3 screen although they are not 4:3 in pixels.
const SCREEN_SIZES: [(usize, usize); 8] = [
    (160, 100),
    (160, 200),
    (320, 400),
    (640, 200),
    (640, 350),
    (640, 400),
    (720, 348),
    (720, 350),
];

/// Which part of a picture goes to which part of the frame.
pub(crate) struct Placement {
    picture_width: usize,
    source: Area,
    target: Area,
}

impl Placement {
    fn new(picture: &Picture, fit: Fit) -> Self {
        Self::of_size((picture.width(), picture.height()), is_enlarged_frame(picture), fit)
    }

    pub(crate) fn of_size((width, height): (usize, usize), is_enlarged: bool, fit: Fit) -> Self {
        let (shape_width, shape_height) = shape_in_frame_pixels(width, height, is_enlarged);
        // The picture's shape over the frame's, as a fraction: above 1 if it is the wider.
        let (wide, tall) = (shape_width * Frame::HEIGHT, shape_height * Frame::WIDTH);
        let centred = |whole: usize, over: usize, under: usize| {
            let part = ((whole * over + under / 2) / under).clamp(1, whole);
            (whole - part) / 2..(whole - part) / 2 + part
        };
        let mut source = Area { columns: 0..width, lines: 0..height };
        let mut target = Area { columns: 0..Frame::WIDTH, lines: 0..Frame::HEIGHT };
        match fit {
            Fit::Contain => {
                target = Area {
                    columns: centred(Frame::WIDTH, wide, tall),
                    lines: centred(Frame::HEIGHT, tall, wide),
                };
            }
            Fit::Cover => {
                source =
                    Area { columns: centred(width, tall, wide), lines: centred(height, wide, tall) }
            }
            Fit::Stretch => {}
        }
        Self { picture_width: width, source, target }
    }

    pub(crate) fn shrinks(&self) -> bool {
        self.source.columns.len() > self.target.columns.len()
            || self.source.lines.len() > self.target.lines.len()
    }

    /// The picture's pixel under the centre of a pixel of the frame, if there is one.
    fn sample(&self, x: usize, y: usize) -> Option<(usize, usize)> {
        let along = |source: &Range<usize>, target: &Range<usize>, at: usize| {
            target.contains(&at).then(|| under_centre(source, target.len(), at - target.start))
        };
        along(&self.source.columns, &self.target.columns, x).zip(along(
            &self.source.lines,
            &self.target.lines,
            y,
        ))
    }

    /// For each pixel of the frame, where that pixel of the picture comes among all of them.
    pub(crate) fn offsets(&self) -> impl Iterator<Item = Option<usize>> {
        let samples =
            (0..Frame::PIXELS).map(|at| self.sample(at % Frame::WIDTH, at / Frame::WIDTH));
        samples.map(|sample| sample.map(|(x, y)| y * self.picture_width + x))
    }

    /// The frame's colours: pixels repeat to enlarge, and areas are averaged to shrink.
    pub(crate) fn colours(&self, picture: &Picture) -> Vec<Rgb> {
        let taps = |source: &Range<usize>, target: &Range<usize>| {
            let make = if source.len() > target.len() { Taps::averaging } else { Taps::sampling };
            make(source, target.len())
        };
        let Area { columns, lines } = &self.target;
        let pixels = resample(
            picture,
            &taps(&self.source.columns, columns),
            &taps(&self.source.lines, lines),
        );
        let mut colours = vec![Rgb::BLACK; Frame::PIXELS];
        for (line, y) in pixels.chunks(columns.len()).zip(lines.clone()) {
            colours[y * Frame::WIDTH..][columns.clone()].copy_from_slice(line);
        }
        colours
    }
}

/// The picture's proportions, counted in the frame's pixels, which are 6 high to 5 wide.
///
/// A picture's own pixels are taken to be square, unless its size shows that it was drawn for a
/// PC's screen.
fn shape_in_frame_pixels(width: usize, height: usize, is_enlarged: bool) -> (usize, usize) {
    if SCREEN_SIZES.contains(&(width, height)) || is_enlarged {
        (Frame::WIDTH, Frame::HEIGHT)
    } else if width == Frame::WIDTH && height <= Frame::HEIGHT {
        (width, height)
    } else {
        (width * 6, height * 5)
    }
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
    /// Whether it has more colours than a frame holds, once it has been fitted to one.
    pub fn overflows_frame(&self, fit: Fit) -> bool {
        let colours: BTreeSet<_> = Placement::new(self, fit).colours(self).into_iter().collect();
        colours.len() > 256
    }
}

impl Frame {
    /// A still frame of `picture`, with transparency laid over black.
    ///
    /// The picture's palette and indices are kept where they can be. If fitting gives more than 256
    /// colours, 256 are chosen, and mixed by diffusion unless `dither` names another way.
    pub fn from_picture(picture: &Picture, fit: Fit, dither: Option<Dither>) -> Self {
        let placement = Placement::new(picture, fit);
        let keeps_colours = !placement.shrinks() || is_enlarged_frame(picture);
        if let Some(frame) =
            keeps_colours.then(|| with_own_palette(picture, &placement, &BTreeSet::new())).flatten()
        {
            return frame;
        }
        let (colours, indices) =
            reduce(&placement.colours(picture), 256, dither.unwrap_or(Dither::Diffusion));
        Self::from_fn(Palette::new(&colours), |x, y| indices[y * Self::WIDTH + x])
    }

    /// As [`Frame::from_picture`], but with the picture's colour cycles in the palette.
    /// Pixels that cycle are never averaged with their neighbours, which would stop them.
    pub fn from_cycling_picture(picture: &Picture, fit: Fit, dither: Option<Dither>) -> Self {
        let Pixels::Indexed { indices, palette } = picture.pixels() else {
            return Self::from_picture(picture, fit, dither);
        };
        let cycling: BTreeSet<u8> =
            picture.cycles().iter().flat_map(|cycle| cycle.indices()).collect();
        // Files often keep ranges that no pixel uses.
        if !indices.iter().any(|index| cycling.contains(index)) {
            return Self::from_picture(picture, fit, dither);
        }
        let placement = Placement::new(picture, fit);
        let own = if placement.shrinks() {
            None
        } else {
            with_own_palette(picture, &placement, &cycling)
        };
        let mut frame = own.unwrap_or_else(|| {
            let free: Vec<u8> = (0..=u8::MAX).filter(|entry| !cycling.contains(entry)).collect();
            let (colours, still) =
                reduce(&placement.colours(picture), free.len().max(1), Dither::None);
            let mut palette = Palette::new(palette);
            for (&entry, colour) in free.iter().zip(colours) {
                palette.base[usize::from(entry)] = colour;
            }
            Self::from_fn(palette, |x, y| {
                let shown = placement.sample(x, y).filter(|&(x, y)| picture.alpha_at(x, y) > 0);
                let own = shown.map(|(x, y)| indices[y * picture.width() + x]);
                let averaged = free.get(usize::from(still[y * Self::WIDTH + x])).copied();
                own.filter(|index| cycling.contains(index)).or(averaged).unwrap_or(0)
            })
        });
        frame.palette_mut().cycles = picture.cycles().to_vec();
        frame
    }
}

/// The frame with the picture's own indices; `None` if it has none, is partly see-through, or
/// needs black and has no room for it outside the `cycling` entries.
fn with_own_palette(
    picture: &Picture,
    placement: &Placement,
    cycling: &BTreeSet<u8>,
) -> Option<Frame> {
    let Pixels::Indexed { indices, palette } = picture.pixels() else { return None };
    let mut sampled = Vec::with_capacity(Frame::PIXELS);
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
    Some(Frame::from_fn(palette, |x, y| sampled[y * Frame::WIDTH + x].unwrap_or(black)))
}
