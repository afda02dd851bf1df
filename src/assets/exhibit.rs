//! Art on one card.

use std::ops::Range;

use anyhow::Result;
use rheum_video::{
    Area, Backend, CgaColours, ColourCycle, Converter, Dither, Frame, Picture, Rgb, Scene, Screen,
    Setting, Settings, Shown, Spread,
};

use crate::game::Rect;

pub(crate) enum Exhibit {
    /// A frame, what keeps the card showing it, and the dither that is to be seen there.
    Converted(Box<Frame>, Converter, Dither),
    /// A dump, loaded straight into the card.
    Loaded(Screen),
}

impl Exhibit {
    /// `frame_dither` says how the frame itself was dithered, which shows where the card adds none.
    pub(super) fn converting(
        backend: &'static dyn Backend,
        mut frame: Frame,
        scene: &Scene,
        settings: Settings,
        frame_dither: impl FnOnce() -> Dither,
    ) -> Result<Self> {
        let mut converter = Converter::new(backend, scene, &settings)?;
        converter.draw(&frame)?;
        frame.mark_clean();
        let dither =
            Some(converter.dither()).filter(|&it| it != Dither::None).unwrap_or_else(frame_dither);
        Ok(Self::Converted(Box::new(frame), converter, dither))
    }

    pub(crate) fn screen(&self) -> &Screen {
        match self {
            Self::Converted(_, converter, _) => converter.screen(),
            Self::Loaded(screen) => screen,
        }
    }

    fn converter(&self) -> Option<&Converter> {
        match self {
            Self::Converted(_, converter, _) => Some(converter),
            Self::Loaded(_) => None,
        }
    }

    pub(crate) fn show(&self) -> Result<Shown> {
        Ok(self.screen().show()?)
    }

    /// The part of the `shown` picture that some pixels of the frame decide. Diffusion carries a
    /// change further than this, without limit.
    pub(crate) fn reach_of(&self, pixels: Rect, shown: &Picture) -> Area {
        let Rect { start, end } = pixels;
        let pixels = Area {
            columns: start.x as usize..end.x as usize,
            lines: start.y as usize..end.y as usize,
        };
        let (width, height) = (shown.width(), shown.height());
        let scaled = |range: &Range<usize>, from: usize, to: usize| {
            range.start * to / from..(range.end * to).div_ceil(from)
        };
        match self.converter().map(|converter| converter.spread(&pixels)) {
            Some(Spread::Area(Area { columns, lines })) => {
                Area { columns: scaled(&columns, self.screen().mode().layout.width, width), lines }
            }
            Some(Spread::Lines(lines)) => Area { columns: 0..width, lines },
            _ => Area {
                columns: scaled(&pixels.columns, Frame::WIDTH, width),
                lines: scaled(&pixels.lines, Frame::HEIGHT, height),
            },
        }
    }

    /// The card's colours for this art.
    pub(crate) fn inks(&self) -> &[Rgb] {
        self.converter().map_or(&[], Converter::inks)
    }

    pub(crate) fn cga_colours(&self) -> Option<CgaColours> {
        cga_colours_of(self.converter()?)
    }

    pub(crate) fn choices(&self) -> String {
        if let Self::Converted(_, converter, dither) = self {
            choices_of(converter, *dither)
        } else {
            String::new()
        }
    }

    pub(crate) fn cycles(&self) -> &[ColourCycle] {
        match self {
            Self::Converted(frame, ..) => &frame.palette().cycles,
            Self::Loaded(_) => &[],
        }
    }

    /// Turns the colour cycles to `tick`, and says whether a colour moved.
    pub(crate) fn advance_to(&mut self, tick: u64) -> Result<bool> {
        let Self::Converted(frame, converter, _) = self else { return Ok(false) };
        let before = frame.palette().cycled();
        frame.palette_mut().cycle_ticks = tick;
        let moved = frame.palette().cycled() != before;
        if moved {
            converter.draw(frame)?;
        }
        Ok(moved)
    }
}

fn cga_colours_of(converter: &Converter) -> Option<CgaColours> {
    let has_palettes = converter.screen().mode().settings.contains(&Setting::Palette);
    CgaColours::showing(converter.inks()).filter(|_| has_palettes)
}

/// What was chosen for a scene, such as `1-high on black, dither lucas-v4`.
pub(crate) fn choices_of(converter: &Converter, dither: Dither) -> String {
    let colours =
        cga_colours_of(converter).map(|it| format!("{} on {}, ", it.palette, it.background));
    format!("{}dither {dither}", colours.unwrap_or_default())
}
