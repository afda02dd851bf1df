//! Art on one card.

use anyhow::Result;
use rheum_video::{
    Area, Backend, CgaColours, ColourCycle, Converter, Dither, Frame, Picture, Print, Projector,
    Reel, Rgb, Scene, Screen, Settings, Shown, Spread, Still,
};

use crate::dots::{Rounding, area_of, dots_of};
use rheum_engine::game::Rect;

/// A card and monitor that are showing some [`Art`](super::Art), with whatever keeps it moving.
pub enum ArtDisplay {
    /// A picture, converted at the mode's own size.
    Still(Box<Still>),
    /// A frame whose colours may cycle, and its converter.
    Frame(Box<Frame>, Converter),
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
    ) -> Result<Self> {
        let mut converter = Converter::new(backend, scene, &settings)?;
        converter.draw(&frame)?;
        frame.mark_clean();
        Ok(Self::Frame(Box::new(frame), converter))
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

    pub fn screen(&self) -> &Screen {
        match self {
            Self::Still(still) => still.screen(),
            Self::Frame(_, converter) | Self::Film(_, converter) => converter.screen(),
            Self::Dump(screen) => screen,
        }
    }

    fn converter(&self) -> Option<&Converter> {
        match self {
            Self::Frame(_, converter) | Self::Film(_, converter) => Some(converter),
            Self::Still(_) | Self::Dump(_) => None,
        }
    }

    pub fn show(&self) -> Result<Shown> {
        Ok(self.screen().show()?)
    }

    /// The part of the `shown` picture that some pixels of the frame decide. Diffusion carries a
    /// change further than this, without limit.
    pub fn reach_of(&self, pixels: Rect, shown: &Picture) -> Area {
        let pixels = area_of(pixels);
        let spread = match self {
            Self::Still(still) => Some(still.spread(&pixels)),
            _ => self.converter().map(|converter| converter.spread(&pixels)),
        };
        match (spread, self) {
            (Some(Spread::Lines(lines)), _) => Area { columns: 0..shown.width(), lines },
            (Some(Spread::Area(dots)), Self::Still(_)) => dots,
            _ => dots_of(&pixels, self.converter(), shown, Rounding::Outward),
        }
    }

    /// The card's colours for this art.
    pub fn inks(&self) -> &[Rgb] {
        match self {
            Self::Still(still) => still.choices().inks(),
            _ => self.converter().map_or(&[], Converter::inks),
        }
    }

    pub fn cga_colours(&self) -> Option<CgaColours> {
        match self {
            Self::Still(still) => still.choices().cga_colours(),
            _ => self.converter()?.cga_colours(),
        }
    }

    /// The dither that shows on the card. A dump has none.
    pub fn dither(&self) -> Option<Dither> {
        match self {
            Self::Still(still) => Some(still.choices().dither()),
            // A film with too many colours is dithered before any card sees it.
            Self::Film(projector, converter) if converter.dither() == Dither::None => {
                Some(projector.dither())
            }
            _ => self.converter().map(Converter::dither),
        }
    }

    /// The colours and dither that were chosen, in a few words. A dump has none.
    pub fn choices(&self) -> String {
        self.dither().map_or(String::new(), |dither| in_words(self.cga_colours(), dither))
    }

    /// The same as flags, with the reasons for them.
    pub fn explanation(&self) -> Option<String> {
        if let Self::Still(still) = self {
            return Some(still.choices().to_string());
        }
        let colours = self.cga_colours();
        let colours =
            colours.map(|it| format!("--palette {} --background {} ", it.palette, it.background));
        let reason = if self.cycles().is_empty() { "it is a film" } else { "its colours cycle" };
        Some(format!(
            "chose {}--dither {}, as {reason}",
            colours.unwrap_or_default(),
            self.dither()?
        ))
    }

    pub fn cycles(&self) -> &[ColourCycle] {
        if let Self::Frame(frame, _) = self { &frame.palette().cycles } else { &[] }
    }

    /// The film that is playing, if one is.
    pub fn reel(&self) -> Option<&Reel> {
        if let Self::Film(projector, _) = self { Some(projector.print().reel()) } else { None }
    }

    /// Goes to a frame of the film, and says whether it looks different.
    pub fn seek(&mut self, frame: usize) -> Result<bool> {
        let Self::Film(projector, converter) = self else { return Ok(false) };
        let has_changed = projector.seek(frame)?;
        if has_changed {
            converter.draw(projector.frame())?;
            projector.mark_clean();
        }
        Ok(has_changed)
    }

    /// Turns the colour cycles or the film to `tick`, and says whether anything moved.
    pub fn advance_to(&mut self, tick: u64) -> Result<bool> {
        if let Some(reel) = self.reel() {
            return self.seek(reel.frame_at_tick_looping(tick));
        }
        let Self::Frame(frame, converter) = self else { return Ok(false) };
        let before = frame.palette().cycled();
        frame.palette_mut().cycle_ticks = tick;
        let moved = frame.palette().cycled() != before;
        if moved {
            converter.draw(frame)?;
        }
        Ok(moved)
    }
}

/// The colours and dither that were chosen for a scene, such as `1-high on black, dither lucas-v4`.
pub fn describe_conversion(converter: &Converter) -> String {
    in_words(converter.cga_colours(), converter.dither())
}

fn in_words(colours: Option<CgaColours>, dither: Dither) -> String {
    let colours = colours.map(|it| format!("{} on {}, ", it.palette, it.background));
    format!("{}dither {dither}", colours.unwrap_or_default())
}
