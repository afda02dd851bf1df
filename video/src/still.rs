//! A picture that does not move, converted at its mode's own size.
//!
//! ```text
//! Picture ─▶ Placement ─▶ Raster: a colour for each dot ─▶ Dots: values and inks ─▶ Screen
//! ```

mod cells;
mod choices;
mod composite_dots;
mod draft;
mod exact;
mod mixed;
mod raster;
mod reading;
mod target;

pub use cells::{Cells, CellsError};
pub use choices::Choices;
pub use draft::{Draft, DraftError};

use self::choices::Reason;
use self::raster::Raster;
use self::target::{Dots, Target, Use};
use crate::fit::Placement;
use crate::reduce::reduce;
use crate::style::Style;
use crate::{Area, Backend, Converter, Dither, Fit, Frame, Palette, Picture, Rgb};
use crate::{Screen, ScreenError, Settings, Size, Spread, Tone};

/// The colour of the palette entry that clear pixels have, in a mode whose colours are chosen.
/// The card's memory is the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeyColour {
    /// Black, for a picture that is to be looked at.
    #[default]
    Black,
    /// The one that it has in the file, for a picture that goes on to another program.
    Kept,
}

enum Body {
    Direct(Screen),
    /// By way of the usual frame, as the period dithers and a mode's own painters need.
    Framed(Box<Converter>),
}

/// A card that shows one picture, a pixel for each of its dots.
///
/// Whatever the card can show exactly comes out exactly. Otherwise drawn art gets regular fills,
/// and photos and paintings get diffusion, unless the settings say differently.
///
/// ```
/// use rheum_video::{Dither, Fit, KeyColour, Picture, Rgb, Settings, Still};
///
/// let stripes = (0..640 * 200).map(|at| (at % 2) as u8).collect();
/// let picture = Picture::indexed(640, 200, stripes, vec![Rgb::BLACK, Rgb::WHITE])?;
/// let mono = rheum_video::backend("cga-mono").ok_or("no such mode")?;
/// let still = Still::new(&picture, mono, &Settings::default(), Fit::Contain, KeyColour::Black)?;
/// assert_eq!(still.choices().dither(), Dither::None);
/// assert_eq!(still.screen().dump()[0], 0b0101_0101);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Still {
    body: Body,
    choices: Choices,
    is_composite: bool,
}

impl Still {
    /// Converts `picture` for a mode.
    pub fn new(
        picture: &Picture,
        backend: &'static dyn Backend,
        settings: &Settings,
        fit: Fit,
        key_colour: KeyColour,
    ) -> Result<Self, ScreenError> {
        let style = Style::of(picture);
        let target = Target::new(backend, settings, style, Use::Screen);
        let place = |size| Placement::of_own_pixels(picture, size, fit, style);
        let framed = |frame: &Frame, settings: &Settings, mut choices: Choices| {
            let converter = Converter::showing(backend, frame, settings)?;
            choices.take_from(&converter);
            Ok(Self {
                body: Body::Framed(converter.into()),
                choices,
                is_composite: target.is_composite(),
            })
        };

        if target.needs_frame() {
            let frame = Frame::from_picture(picture, fit, target.settings.dither);
            let settings = Settings { tone: settings.tone.or(Some(Tone::Auto)), ..*settings };
            let reason = if settings.dither.is_some() { Reason::Named } else { Reason::of(style) };
            return framed(&frame, &settings, Choices::new(reason));
        }

        let (placement, sizing) = place(target.raster_size());
        // A pattern has its colour only in one phase of the composite monitor's carrier.
        let placement = if target.is_composite() { placement.aligned(4) } else { placement };
        let mut raster = Raster::placed(picture, &placement, target.keeps_clear());
        raster.is_native = sizing.own == placement.screen();
        let exact = target.exact(&mut raster);
        // Averaging makes odd colours of its own, which the artist would look for in vain.
        let strays = raster.strays_in(picture, &placement).filter(|_| !placement.shrinks());
        if exact.is_none()
            && let Some(dither) = target.period_default(&raster)
            && let (placement, sizing) = place(Frame::SIZE)
            && !placement.shrinks()
        {
            let colours = Raster::placed(picture, &placement, false).read_as(&raster);
            let mut choices = Choices::new(Reason::EgaArt).sized(sizing);
            choices.strays = strays;
            return framed(&frame_of(&placement, &colours), &settings.with_dither(dither), choices);
        }

        let mut dots = exact.unwrap_or_else(|| target.mixed(&mut raster));
        dots.choices.strays = strays;
        let screen = show(&mut dots, &placement, &target, key_colour)?;
        let (choices, is_composite) = (dots.choices.sized(sizing), target.is_composite());
        Ok(Self { body: Body::Direct(screen), choices, is_composite })
    }

    /// The card and monitor.
    pub fn screen(&self) -> &Screen {
        match &self.body {
            Body::Direct(screen) => screen,
            Body::Framed(converter) => converter.screen(),
        }
    }

    /// What was chosen for the picture, and why.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// The dots that a change can affect, for `pixels` of a 320x200 frame laid over the screen.
    pub fn spread(&self, pixels: &Area) -> Spread {
        let Size { width, height } = self.screen().mode().size();
        let scaled = |range: &std::ops::Range<usize>, from: usize, to: usize| {
            (range.start * to / from).min(to)..(range.end * to).div_ceil(from).min(to)
        };
        let lines = scaled(&pixels.lines, Frame::HEIGHT, height);
        match &self.body {
            Body::Framed(converter) => converter.spread(pixels),
            _ if self.choices.dither() == Dither::Diffusion => Spread::Screen,
            _ if self.is_composite => Spread::Lines(lines),
            Body::Direct(_) => {
                Spread::Area(Area { columns: scaled(&pixels.columns, Frame::WIDTH, width), lines })
            }
        }
    }
}

/// The usual frame with these colours where `placement` puts the picture, and black bars.
fn frame_of(placement: &Placement, within: &[Rgb]) -> Frame {
    let colours = placement.between_bars(within, Rgb::BLACK);
    let (palette, indices) = reduce(&colours, Frame::WIDTH, 256, Dither::None);
    Frame::from_fn(Palette::new(&palette), |x, y| indices[y * Frame::WIDTH + x])
}

/// Puts `dots` in a card's memory, between bars.
fn show(
    dots: &mut Dots,
    placement: &Placement,
    target: &Target,
    key_colour: KeyColour,
) -> Result<Screen, ScreenError> {
    let (layout, Area { columns, lines }) = (target.mode.layout, placement.dots());
    let has_bars = placement.dots().size() != placement.screen();
    let bar = if has_bars { dots.line_for_bars(target) } else { vec![0; layout.width] };
    let mut screen = target.screen(dots, key_colour)?;
    let ticks = target.pixels_per_dot();
    let columns = columns.start / ticks..columns.end.div_ceil(ticks);
    let mut within = dots.values.chunks(columns.len());
    for y in 0..layout.height {
        let mut line = bar.clone();
        if let Some(values) = lines.contains(&y).then(|| within.next()).flatten() {
            line[columns.clone()].copy_from_slice(values);
        }
        layout.store(screen.card_mut(), 0, y, &line);
    }
    Ok(screen)
}
