//! Art on one card.

use anyhow::Result;
use rheum_video::{
    Area, Backend, CgaColours, ColourCycle, Converter, Dither, Frame, Picture, Print, Projector,
    Reel, Rgb, Scene, Screen, Setting, Settings, Shown, Spread,
};

use crate::media::dots::{Rounding, area_of, dots_of};
use rheum_engine::game::Rect;

/// A card and monitor that are showing some [`Art`](super::Art), with whatever keeps it moving.
pub(crate) enum ArtDisplay {
    /// A frame whose colours may cycle, its converter, and the dither that is to be seen on the
    /// card.
    Still(Box<Frame>, Converter, Dither),
    /// A film's decoder, and the converter that keeps the card showing its frames.
    Film(Box<Projector>, Converter),
    /// A dump, loaded straight into the card.
    Dump(Screen),
}

impl ArtDisplay {
    pub(super) fn of_frame(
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
        Ok(Self::Still(Box::new(frame), converter, dither))
    }

    pub(super) fn of_film(
        backend: &'static dyn Backend,
        print: &Print,
        settings: Settings,
    ) -> Result<Self> {
        let mut projector = Projector::new(print, settings.dither)?;
        let mut converter = Converter::new(backend, print.scene(), &settings)?;
        converter.draw(projector.frame())?;
        projector.mark_clean();
        Ok(Self::Film(Box::new(projector), converter))
    }

    pub(crate) fn screen(&self) -> &Screen {
        match self {
            Self::Still(_, converter, _) | Self::Film(_, converter) => converter.screen(),
            Self::Dump(screen) => screen,
        }
    }

    fn converter(&self) -> Option<&Converter> {
        match self {
            Self::Still(_, converter, _) | Self::Film(_, converter) => Some(converter),
            Self::Dump(_) => None,
        }
    }

    pub(crate) fn show(&self) -> Result<Shown> {
        Ok(self.screen().show()?)
    }

    /// The part of the `shown` picture that some pixels of the frame decide. Diffusion carries a
    /// change further than this, without limit.
    pub(crate) fn reach_of(&self, pixels: Rect, shown: &Picture) -> Area {
        let pixels = area_of(pixels);
        match self.converter().map(|converter| converter.spread(&pixels)) {
            Some(Spread::Lines(lines)) => Area { columns: 0..shown.width(), lines },
            _ => dots_of(&pixels, self.converter(), shown, Rounding::Outward),
        }
    }

    /// The card's colours for this art.
    pub(crate) fn inks(&self) -> &[Rgb] {
        self.converter().map_or(&[], Converter::inks)
    }

    pub(crate) fn cga_colours(&self) -> Option<CgaColours> {
        cga_colours_of(self.converter()?)
    }

    /// The colours and dither that were chosen, in words. A dump has none.
    pub(crate) fn choices(&self) -> String {
        match self {
            Self::Still(_, converter, dither) => describe_conversion(converter, *dither),
            Self::Film(projector, converter) => {
                describe_conversion(converter, dither_seen(converter, || projector.dither()))
            }
            Self::Dump(_) => String::new(),
        }
    }

    pub(crate) fn cycles(&self) -> &[ColourCycle] {
        match self {
            Self::Still(frame, ..) => &frame.palette().cycles,
            Self::Film(..) | Self::Dump(_) => &[],
        }
    }

    /// The film that is playing, if one is.
    pub(crate) fn reel(&self) -> Option<&Reel> {
        if let Self::Film(projector, _) = self { Some(projector.print().reel()) } else { None }
    }

    /// Goes to a frame of the film, and says whether it looks different.
    pub(crate) fn seek(&mut self, frame: usize) -> Result<bool> {
        let Self::Film(projector, converter) = self else { return Ok(false) };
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
        let Self::Still(frame, converter, _) = self else { return Ok(false) };
        let before = frame.palette().cycled();
        frame.palette_mut().cycle_ticks = tick;
        let moved = frame.palette().cycled() != before;
        if moved {
            converter.draw(frame)?;
        }
        Ok(moved)
    }
}

/// The dither that shows on the card: the converter's, or if it adds none, the one that
/// `frame_dither` says the frame itself was made with.
fn dither_seen(converter: &Converter, frame_dither: impl FnOnce() -> Dither) -> Dither {
    Some(converter.dither()).filter(|&it| it != Dither::None).unwrap_or_else(frame_dither)
}

fn cga_colours_of(converter: &Converter) -> Option<CgaColours> {
    let has_palettes = converter.screen().mode().settings.contains(&Setting::Palette);
    CgaColours::showing(converter.inks()).filter(|_| has_palettes)
}

/// The colours and dither that were chosen for a scene, such as `1-high on black, dither lucas-v4`.
pub(crate) fn describe_conversion(converter: &Converter, dither: Dither) -> String {
    let colours =
        cga_colours_of(converter).map(|it| format!("{} on {}, ", it.palette, it.background));
    format!("{}dither {dither}", colours.unwrap_or_default())
}
