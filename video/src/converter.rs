//! From frames to a card's memory and registers.

use crate::dissolve::Dissolver;
use crate::dither::common_painter;
use crate::{Area, Backend, ColourControl, Dither, Fade, Frame, Inks, Painter, Rgb, Scene};
use crate::{DirtyStrips, SceneKind, Screen, ScreenError, Settings, Spread};

/// Keeps a [`Screen`] showing the frames of one [`Scene`], rewriting only what has changed.
pub struct Converter {
    screen: Screen,
    dither: Dither,
    inks: Inks,
    painter: Box<dyn Painter>,
    /// The inks' colours and the fade that the card was last given.
    programmed: Option<(Vec<Rgb>, Fade)>,
}

impl Converter {
    /// Chooses the card's colours and the dither for `scene`.
    ///
    /// A scene whose colours the mode can all hold is not dithered, unless `settings` name a period
    /// dither. With none named, the mode's period dither is used if it suits the scene, and
    /// otherwise diffusion for a still and the ordered dither for anything that moves.
    pub fn new(
        backend: &'static dyn Backend,
        scene: &Scene,
        settings: &Settings,
    ) -> Result<Self, ScreenError> {
        let mode = backend.mode();
        let settings = &Settings {
            dither: settings.dither.filter(|&dither| mode.has_dither(dither)),
            ..*settings
        };
        let inks = backend.inks(scene, settings);
        let holds_every_colour = match &inks {
            Inks::Colours(colours) => scene.is_held_by(colours),
            Inks::Entries(_) => true,
        };
        let ours =
            if scene.kind() == SceneKind::Still { Dither::Diffusion } else { Dither::Ordered };
        let dither = match settings.dither {
            Some(dither) if dither.is_period() => dither,
            _ if holds_every_colour => Dither::None,
            Some(dither) => dither,
            None => backend.period_dither(scene, settings).unwrap_or(ours),
        };
        let painter = backend
            .painter(dither, settings)
            .unwrap_or_else(|| common_painter(dither, &inks, &mode.layout, scene.kind()));
        Ok(Self {
            screen: Screen::new(backend, settings)?,
            dither,
            inks,
            painter,
            programmed: None,
        })
    }

    /// A converter that has drawn `frame` as a scene of its own.
    pub fn showing(
        backend: &'static dyn Backend,
        frame: &Frame,
        settings: &Settings,
    ) -> Result<Self, ScreenError> {
        let mut converter = Self::new(backend, &Scene::of(frame), settings)?;
        converter.draw(frame)?;
        Ok(converter)
    }

    /// The card and monitor.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// The dither in use.
    pub fn dither(&self) -> Dither {
        self.dither
    }

    /// The colours that the card has for the frame last drawn, before any fade.
    pub fn inks(&self) -> &[Rgb] {
        self.programmed.as_ref().map_or(&[], |(colours, _)| colours)
    }

    /// The dots that a change to `pixels` can affect.
    pub fn spread(&self, pixels: &Area) -> Spread {
        self.painter.spread(pixels)
    }

    /// Brings the card up to date with `frame`, whose dirty strips must cover every change since
    /// the last call. Returns the number of bytes written to video memory.
    pub fn draw(&mut self, frame: &Frame) -> Result<usize, ScreenError> {
        let (mode, palette) = (self.screen.mode(), frame.palette());
        let colours = match &self.inks {
            Inks::Colours(colours) => colours.clone(),
            Inks::Entries(entries) => {
                let cycled = palette.cycled();
                entries.iter().map(|&entry| cycled[usize::from(entry)]).collect()
            }
        };
        let fades_by_dots = mode.colour_control == ColourControl::Fixed;
        let is_current = self
            .programmed
            .as_ref()
            .is_some_and(|(_, fade)| !fades_by_dots || *fade == palette.fade);
        let is_recoloured = self.painter.recolour(palette);
        let dirty = match (is_current, is_recoloured) {
            (false, _) => None,
            (true, false) => Some(frame.dirty().clone()),
            (true, true) => self.painter.recoloured_entries().map(|it| frame.dirty_with(it)),
        };

        let wanted = (colours, palette.fade);
        if self.programmed.as_ref() != Some(&wanted) {
            self.screen.set_colours(&wanted.0, wanted.1)?;
            self.programmed = Some(wanted);
        }

        let whole = Area { columns: 0..mode.layout.width, lines: 0..mode.layout.height };
        let areas = dirty.and_then(|dirty| self.dirty_dots(&dirty, &whole));
        let is_fading = fades_by_dots && palette.fade != Fade::LIT;
        let dissolver = is_fading.then(|| Dissolver::new(palette.fade, self.inks(), &mode.layout));
        Ok(self.draw_areas(frame, areas.unwrap_or_else(|| vec![whole]), dissolver.as_ref()))
    }

    /// The dots that dirty strips reach; `None` if that is all of them.
    fn dirty_dots(&self, dirty: &DirtyStrips, whole: &Area) -> Option<Vec<Area>> {
        let mut areas = Vec::new();
        let mut is_line_dirty = Vec::new();
        for pixels in dirty.bands() {
            match self.painter.spread(&pixels) {
                Spread::Area(area) => areas.push(area),
                Spread::Lines(lines) => {
                    is_line_dirty.resize(whole.lines.end, false);
                    is_line_dirty[lines].fill(true);
                }
                Spread::Screen => return None,
            }
        }
        let dirty_lines = (0..is_line_dirty.len()).filter(|&y| is_line_dirty[y]);
        areas.extend(dirty_lines.map(|y| Area { columns: whole.columns.clone(), lines: y..y + 1 }));
        Some(areas)
    }

    fn draw_areas(
        &mut self,
        frame: &Frame,
        areas: Vec<Area>,
        dissolver: Option<&Dissolver>,
    ) -> usize {
        let layout = self.screen.mode().layout;
        let (mut dots, mut bytes_written) = (Vec::new(), 0);
        for area in areas {
            let columns = layout.whole_bytes(area.columns);
            dots.resize(columns.len(), 0);
            for y in area.lines {
                self.painter.paint(frame, columns.start, y, &mut dots);
                if let Some(dissolver) = dissolver {
                    dissolver.darken(&mut dots, columns.start, y);
                }
                bytes_written += layout.store(self.screen.card_mut(), columns.start, y, &dots);
            }
        }
        bytes_written
    }
}
