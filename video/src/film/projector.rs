//! Streaming a film into a frame.

use super::census::{DAC_COLOURS, colour_of, key_of};
use super::print::{Bars, Colouring};
use super::{Print, ReelReader};
use crate::light::Oklab;
use crate::reduce::{Blend, Reducer};
use crate::{DecodeError, Dither, Frame, Marking, Palette, Picture, Pixels, Rgb};

/// Keeps a [`Frame`] showing any frame of a [`Print`], dirtying only what changes.
///
/// The pixels and palette of a frame never depend on which were shown before it.
///
/// ```
/// use rheum_video::{Converter, Fit, Print, Projector, Reel, Settings};
///
/// fn play(file: Vec<u8>) -> Result<(), Box<dyn std::error::Error>> {
///     let reel = Reel::new(file)?;
///     let print = Print::new(&reel, Fit::Contain)?;
///     let ega = rheum_video::backend("ega").ok_or("no such mode")?;
///     let mut converter = Converter::new(ega, print.scene(), &Settings::default())?;
///     let mut projector = Projector::new(&print, None)?;
///     for frame in (0..).map_while(|tick| reel.frame_at_tick(tick)) {
///         projector.seek(frame)?;
///         converter.draw(projector.frame())?;
///         projector.mark_clean();
///     }
///     Ok(())
/// }
/// ```
#[derive(Clone)]
pub struct Projector {
    print: Print,
    reader: ReelReader,
    position: usize,
    dither: Dither,
    /// For each pixel of the frame, the film's pixel under its centre.
    offsets: Vec<Option<usize>>,
    /// By key, for a palette that lasts the whole film: how the colours met so far are made from it.
    blends: Vec<Option<Blend>>,
    frame: Frame,
}

impl Projector {
    /// Shows frame 0, all dirty.
    ///
    /// Where the film has more colours than a frame holds, they are mixed by the ordered dither,
    /// unless `dither` is [`Dither::None`]. Diffusion would crawl.
    pub fn new(print: &Print, dither: Option<Dither>) -> Result<Self, DecodeError> {
        let mixes = matches!(print.0.colouring, Colouring::Reduced(_));
        let mut projector = Self {
            print: print.clone(),
            reader: print.reel().reader(),
            position: 0,
            dither: if mixes && dither != Some(Dither::None) {
                Dither::Ordered
            } else {
                Dither::None
            },
            offsets: print.0.placement.offsets().collect(),
            blends: Vec::new(),
            frame: Frame::new(Palette::new(&[])),
        };
        projector.show(0).map(|()| projector)
    }

    /// What is being shown.
    pub fn print(&self) -> &Print {
        &self.print
    }

    /// How the frame itself is dithered, before any card sees it.
    pub fn dither(&self) -> Dither {
        self.dither
    }

    /// The number of the film's frame that is on show.
    pub fn position(&self) -> usize {
        self.position
    }

    /// That frame, fitted.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Forgets the frame's changes. Call it once every converter has seen them.
    pub fn mark_clean(&mut self) {
        self.frame.mark_clean();
    }

    /// Goes to any frame of the film, and says whether that changed a pixel or the palette.
    pub fn seek(&mut self, frame: usize) -> Result<bool, DecodeError> {
        if frame == self.position {
            return Ok(false);
        }
        let before = self.frame.clone();
        self.show(frame)?;
        Ok((self.frame.indices(), self.frame.palette()) != (before.indices(), before.palette()))
    }

    fn show(&mut self, frame: usize) -> Result<(), DecodeError> {
        let (picture, Print(plan)) = (self.reader.read(frame)?, self.print.clone());
        let (palette, indices) = match (&plan.colouring, picture.pixels()) {
            (&Colouring::Own(bars), Pixels::Indexed { indices, palette }) => {
                self.on_own_palette(indices, Palette::new(palette), bars)
            }
            (Colouring::Whole(palette) | Colouring::Reduced(palette), _) => {
                (Palette::new(palette), self.blend(&self.fitted(&picture), palette))
            }
            _ => on_own_colours(&self.fitted(&picture)),
        };
        *self.frame.palette_mut() = palette;
        // There is an index for each pixel, so this cannot fail.
        self.frame.replace(&indices, &vec![Marking::Art; Frame::PIXELS]).ok();
        self.position = frame;
        Ok(())
    }

    fn on_own_palette(
        &self,
        indices: &[u8],
        mut palette: Palette,
        bars: Bars,
    ) -> (Palette, Vec<u8>) {
        let (black, stand_in) = match bars {
            Bars::None => return (palette, self.pick(|at| indices[at], 0)),
            Bars::Entry(entry) => (entry, entry),
            Bars::Borrowed => least_missed(&palette),
        };
        palette.base[usize::from(black)] = Rgb::BLACK;
        (palette, self.pick(|at| if indices[at] == black { stand_in } else { indices[at] }, black))
    }

    fn pick<T: Copy>(&self, pixel_at: impl Fn(usize) -> T, bar: T) -> Vec<T> {
        self.offsets.iter().map(|offset| offset.map_or(bar, &pixel_at)).collect()
    }

    fn fitted(&self, picture: &Picture) -> Vec<Rgb> {
        if self.print.0.averages {
            self.print.0.placement.colours(picture)
        } else {
            self.pick(|at| picture.rgb_at_offset(at), Rgb::BLACK)
        }
    }

    fn blend(&mut self, colours: &[Rgb], palette: &[Rgb]) -> Vec<u8> {
        let reducer = Reducer::new(palette);
        if self.blends.is_empty() {
            self.blends = vec![None; DAC_COLOURS];
            // Two dark colours can look the same to the search, yet each must keep its entry.
            for (&colour, entry) in palette.iter().zip(0..=u8::MAX) {
                self.blends[key_of(colour)] = Some(Blend::pure(entry));
            }
        }
        let index = |(at, &colour): (usize, &Rgb)| {
            let key = key_of(colour);
            let blend =
                self.blends[key].get_or_insert_with(|| reducer.blend(colour_of(key).into()));
            if self.dither == Dither::None { blend.near } else { blend.entry_at(at) }
        };
        colours.iter().enumerate().map(index).collect()
    }
}

/// The entry that can best become black, and the one to which its pixels then go.
fn least_missed(palette: &Palette) -> (u8, u8) {
    let looks = palette.base.map(Oklab::from);
    let look = |entry: u8| looks[usize::from(entry)];
    let loss = |&(entry, stand_in): &(u8, u8)| {
        look(entry).distance_squared(if entry == stand_in {
            Rgb::BLACK.into()
        } else {
            look(stand_in)
        })
    };
    let pairs = (0..=u8::MAX).flat_map(|entry| (0..=entry).map(move |stand_in| (entry, stand_in)));
    pairs.min_by_key(loss).unwrap_or_default()
}

/// For pixels that are known to have at most 256 of the DAC's colours.
fn on_own_colours(colours: &[Rgb]) -> (Palette, Vec<u8>) {
    let (mut palette, mut entries) = (Vec::new(), vec![None; DAC_COLOURS]);
    let index = |&colour: &Rgb| {
        let key = key_of(colour);
        *entries[key].get_or_insert_with(|| {
            palette.push(colour_of(key));
            (palette.len() - 1) as u8
        })
    };
    let indices = colours.iter().map(index).collect();
    (Palette::new(&palette), indices)
}
