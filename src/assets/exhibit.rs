//! Art on one card.

use anyhow::Result;
use rheum_video::{
    Backend, CgaColours, ColourCycle, Converter, Frame, Rgb, Screen, Setting, Settings, Shown,
};

pub(crate) enum Exhibit {
    /// A frame, and what keeps the card showing it.
    Converted(Box<Frame>, Converter),
    /// A dump, loaded straight into the card.
    Loaded(Screen),
}

impl Exhibit {
    pub(super) fn converting(
        backend: &'static dyn Backend,
        mut frame: Frame,
        settings: Settings,
    ) -> Result<Self> {
        let converter = Converter::showing(backend, &frame, &settings)?;
        frame.mark_clean();
        Ok(Self::Converted(Box::new(frame), converter))
    }

    pub(crate) fn screen(&self) -> &Screen {
        match self {
            Self::Converted(_, converter) => converter.screen(),
            Self::Loaded(screen) => screen,
        }
    }

    fn converter(&self) -> Option<&Converter> {
        match self {
            Self::Converted(_, converter) => Some(converter),
            Self::Loaded(_) => None,
        }
    }

    pub(crate) fn show(&self) -> Result<Shown> {
        Ok(self.screen().show()?)
    }

    /// The card's colours for this art.
    pub(crate) fn inks(&self) -> &[Rgb] {
        self.converter().map_or(&[], Converter::inks)
    }

    pub(crate) fn cga_colours(&self) -> Option<CgaColours> {
        let has_palettes = self.screen().mode().settings.contains(&Setting::Palette);
        CgaColours::showing(self.inks()).filter(|_| has_palettes)
    }

    /// What was chosen for this art, such as `1-high on black, dither lucas-v4`.
    pub(crate) fn choices(&self) -> String {
        let colours = self.cga_colours().map(|it| format!("{} on {}", it.palette, it.background));
        let dither = self.converter().map(|converter| format!("dither {}", converter.dither()));
        colours.into_iter().chain(dither).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn cycles(&self) -> &[ColourCycle] {
        match self {
            Self::Converted(frame, _) => &frame.palette().cycles,
            Self::Loaded(_) => &[],
        }
    }

    /// Turns the colour cycles to `tick`, and says whether a colour moved.
    pub(crate) fn advance_to(&mut self, tick: u64) -> Result<bool> {
        let Self::Converted(frame, converter) = self else { return Ok(false) };
        let before = frame.palette().cycled();
        frame.palette_mut().cycle_ticks = tick;
        let moved = frame.palette().cycled() != before;
        if moved {
            converter.draw(frame)?;
        }
        Ok(moved)
    }
}
