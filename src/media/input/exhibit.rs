//! Art on one card.

use std::ops::Range;

use anyhow::Result;
use rheum_video::{
    Area, Backend, CgaColours, ColourCycle, Converter, Dither, Frame, Picture, Print, Projector,
    Reel, Rgb, Scene, Screen, Setting, Settings, Shown, Spread,
};

use rheum_engine::game::Rect;

pub(crate) enum Exhibit {
    /// A frame, what keeps the card showing it, and the dither that is to be seen there.
    Converted(Box<Frame>, Converter, Dither),
    /// A film, and what keeps the card showing its frames.
    Projected(Box<Projector>, Converter),
    /// A dump, loaded straight into the card.
    Loaded(Screen),
}

impl Exhibit {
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
        let dither = dither_seen(&converter, frame_dither);
        Ok(Self::Converted(Box::new(frame), converter, dither))
    }

    pub(super) fn projecting(
        backend: &'static dyn Backend,
        print: &Print,
        settings: Settings,
    ) -> Result<Self> {
        let mut projector = Projector::new(print, settings.dither)?;
        let mut converter = Converter::new(backend, print.scene(), &settings)?;
        converter.draw(projector.frame())?;
        projector.mark_clean();
        Ok(Self::Projected(Box::new(projector), converter))
    }

    pub(crate) fn screen(&self) -> &Screen {
        match self {
            Self::Converted(_, converter, _) | Self::Projected(_, converter) => converter.screen(),
            Self::Loaded(screen) => screen,
        }
    }

    fn converter(&self) -> Option<&Converter> {
        match self {
            Self::Converted(_, converter, _) | Self::Projected(_, converter) => Some(converter),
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
        match self {
            Self::Converted(_, converter, dither) => choices_of(converter, *dither),
            Self::Projected(projector, converter) => {
                choices_of(converter, dither_seen(converter, || projector.dither()))
            }
            Self::Loaded(_) => String::new(),
        }
    }

    pub(crate) fn cycles(&self) -> &[ColourCycle] {
        match self {
            Self::Converted(frame, ..) => &frame.palette().cycles,
            Self::Projected(..) | Self::Loaded(_) => &[],
        }
    }

    /// The film that is playing, if one is.
    pub(crate) fn reel(&self) -> Option<&Reel> {
        if let Self::Projected(projector, _) = self { Some(projector.print().reel()) } else { None }
    }

    /// Goes to a frame of the film, and says whether it looks different.
    pub(crate) fn seek(&mut self, frame: usize) -> Result<bool> {
        let Self::Projected(projector, converter) = self else { return Ok(false) };
        let has_changed = projector.seek(frame)?;
        if has_changed {
            converter.draw(projector.frame())?;
            projector.mark_clean();
        }
        Ok(has_changed)
    }

    /// Turns the colour cycles or the film to `tick`, and says whether anything moved.
    pub(crate) fn advance_to(&mut self, tick: u64) -> Result<bool> {
        if let Some(reel) = self.reel() {
            return self.seek(reel.frame_at_tick_looping(tick));
        }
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

/// `frame_dither` says how the frame itself was dithered, which shows where the card adds none.
fn dither_seen(converter: &Converter, frame_dither: impl FnOnce() -> Dither) -> Dither {
    Some(converter.dither()).filter(|&it| it != Dither::None).unwrap_or_else(frame_dither)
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
