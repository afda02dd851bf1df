//! Deciding, once for a whole film, where it goes in the frame and what colours it has there.

use std::sync::Arc;

use super::census::Census;
use super::{FilmTime, Reel};
use crate::fit::{Placement, is_enlarged_frame};
use crate::{DecodeError, Fit, Frame, Picture, Pixels, Rgb, Scene, SceneKind, Size};

/// Averaging is slow, so of a film that shrinks, about this many frames show what it adds.
const AVERAGED_FRAMES: usize = 32;

/// How a film's colours become a frame's palette. The first of these that fits is used.
pub(super) enum Colouring {
    /// The film's own indices and palette.
    Own(Bars),
    /// One palette has every colour.
    Whole(Vec<Rgb>),
    /// Each frame has a palette of all its own colours.
    ByFrame,
    /// One palette stands for more colours than a frame holds.
    Reduced(Vec<Rgb>),
}

/// Where a film's own palette gets black for the bars beside it.
#[derive(Clone, Copy)]
pub(super) enum Bars {
    None,
    /// The film never shows this entry as anything else.
    Entry(u8),
    /// Every entry is in use, so each palette gives up the one that is least missed.
    Borrowed,
}

pub(super) struct Plan {
    pub(super) reel: Reel,
    fit: Fit,
    pub(super) placement: Placement,
    /// Whether areas are averaged, rather than pixels picked.
    pub(super) averages: bool,
    pub(super) colouring: Colouring,
    scene: Scene,
}

/// A [`Reel`] made ready for the screen: fitted to the frame, with the colours of the whole film
/// known. Clones share it. A [`Projector`](crate::Projector) shows it.
#[derive(Clone)]
pub struct Print(pub(super) Arc<Plan>);

impl Print {
    /// Reads the film through, a frame at a time. Any damage shows here, and so not in mid-play.
    pub fn new(reel: &Reel, fit: Fit) -> Result<Self, DecodeError> {
        let is_enlarged = is_enlarged_throughout(reel)?;
        let placement =
            Placement::in_frame(Size::new(reel.width(), reel.height()), is_enlarged, fit);
        let averages = placement.shrinks() && !is_enlarged;
        let mut survey = Survey::new(&placement);
        let mut next_averaged = 0;
        for_each_picture(reel, |frame, picture, length| {
            survey.add(picture, length);
            if averages && frame >= next_averaged {
                next_averaged = frame + reel.frame_count().div_ceil(AVERAGED_FRAMES);
                let weight = reel.length().0.div_ceil(AVERAGED_FRAMES as u64);
                survey.census.add(placement.colours(picture).into_iter().map(|it| (it, weight)));
            }
        })?;
        let (colouring, scene) = survey.conclude(averages, reel.length());
        Ok(Self(Arc::new(Plan { reel: reel.clone(), fit, placement, averages, colouring, scene })))
    }

    /// The film.
    pub fn reel(&self) -> &Reel {
        &self.0.reel
    }

    /// How it was fitted.
    pub fn fit(&self) -> Fit {
        self.0.fit
    }

    /// The whole film as one moving scene, in which a colour counts for as long as it shows.
    pub fn scene(&self) -> &Scene {
        &self.0.scene
    }
}

fn is_enlarged_throughout(reel: &Reel) -> Result<bool, DecodeError> {
    if (reel.width(), reel.height()) == (Frame::WIDTH, Frame::HEIGHT) {
        return Ok(true);
    }
    let mut reader = reel.reader();
    for frame in 0..reel.frame_count() {
        if !is_enlarged_frame(&reader.read(frame)?) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Visits each run of equal frames, with the number of its first and its length.
fn for_each_picture(
    reel: &Reel,
    mut visit: impl FnMut(usize, &Picture, FilmTime),
) -> Result<(), DecodeError> {
    let mut reader = reel.reader();
    let (mut first, mut held) = (0, reader.read(0)?);
    for frame in 1..reel.frame_count() {
        let picture = reader.read(frame)?;
        if picture != held {
            visit(first, &held, reel.start_of(frame) - reel.start_of(first));
            (first, held) = (frame, picture);
        }
    }
    visit(first, &held, reel.length() - reel.start_of(first));
    Ok(())
}

/// What a film does with one entry of its own palette.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    None,
    OnlyBlack,
    Coloured,
}

struct Survey {
    /// The film's pixels that lie under the centre of one of the frame's, each once.
    offsets: Vec<usize>,
    /// How many of the frame's pixels each of those stands for.
    repeats: u64,
    bar_pixels: u64,
    census: Census,
    /// `None` if the film has no palette of its own.
    uses: Option<[Use; 256]>,
}

impl Survey {
    fn new(placement: &Placement) -> Self {
        let mut offsets: Vec<usize> = placement.offsets().flatten().collect();
        let covered = offsets.len();
        offsets.sort_unstable();
        offsets.dedup();
        let (repeats, bar_pixels) =
            ((covered / offsets.len()) as u64, (Frame::PIXELS - covered) as u64);
        Self { offsets, repeats, bar_pixels, census: Census::new(), uses: None }
    }

    fn add(&mut self, picture: &Picture, length: FilmTime) {
        let bars = (self.bar_pixels > 0).then_some((Rgb::BLACK, self.bar_pixels * length.0));
        let weight = self.repeats * length.0;
        match picture.pixels() {
            Pixels::TrueColour(colours) => {
                self.census.add(self.offsets.iter().map(|&at| (colours[at], weight)).chain(bars));
            }
            Pixels::Indexed { indices, palette } => {
                let mut weights = [0; 256];
                for &at in &self.offsets {
                    weights[usize::from(indices[at])] += weight;
                }
                let entries = || palette.iter().copied().zip(weights);
                self.census.add(entries().filter(|&(_, weight)| weight > 0).chain(bars));
                for (so_far, entry) in
                    self.uses.get_or_insert([Use::None; 256]).iter_mut().zip(entries())
                {
                    *so_far = (*so_far).max(match entry {
                        (_, 0) => Use::None,
                        (Rgb::BLACK, _) => Use::OnlyBlack,
                        _ => Use::Coloured,
                    });
                }
            }
        }
    }

    /// The colouring that keeps the film's own palette, and the entries that are then in use.
    fn own_colouring(&self) -> Option<(Colouring, [bool; 256])> {
        let uses = self.uses?;
        let mut is_used = uses.map(|it| it != Use::None);
        if self.bar_pixels == 0 {
            return Some((Colouring::Own(Bars::None), is_used));
        }
        let first = |wanted| uses.iter().position(|&it| it == wanted);
        let Some(black) = first(Use::OnlyBlack).or_else(|| first(Use::None)) else {
            return Some((Colouring::Own(Bars::Borrowed), is_used));
        };
        is_used[black] = true;
        Some((Colouring::Own(Bars::Entry(black as u8)), is_used))
    }

    fn conclude(&self, averages: bool, length: FilmTime) -> (Colouring, Scene) {
        let summary = self.census.summary(length.0);
        let palette = || summary.iter().map(|&(colour, _)| colour).collect();
        let first = |count: usize| std::array::from_fn(|entry| entry < count);
        let (colouring, is_used) = match self.own_colouring() {
            _ if averages => (Colouring::Reduced(palette()), first(summary.len())),
            Some(own) => own,
            None if self.census.colours(length.0).nth(256).is_none() => {
                (Colouring::Whole(palette()), first(summary.len()))
            }
            None if self.census.most_at_once <= 256 => {
                (Colouring::ByFrame, first(self.census.most_at_once))
            }
            None => (Colouring::Reduced(palette()), first(summary.len())),
        };
        (colouring, Scene::of_counts(SceneKind::Moving, summary, is_used))
    }
}
