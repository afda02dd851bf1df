//! From frames to a card's memory and registers.

use std::borrow::Cow;

use crate::dissolve::Dissolver;
use crate::dither::common_painter;
use crate::dither::composite::Artefacts;
use crate::shrinker::Shrinker;
use crate::tone::{Adjustment, Lift};
use crate::{
    Area, Backend, CgaColours, ColourControl, Dither, Fade, Frame, Inks, Painter, Palette,
};
use crate::{
    DirtyStrips, Rgb, Scene, SceneKind, Screen, ScreenError, Setting, Settings, Size, Spread, Tone,
};

/// Keeps a [`Screen`] showing the frames of one [`Scene`], rewriting only what has changed.
pub struct Converter {
    screen: Screen,
    dither: Dither,
    inks: Inks,
    /// The 16 colours that a composite monitor makes of the inks.
    artefact_colours: Option<Vec<Rgb>>,
    adjustment: Option<Adjustment>,
    lift: Option<Lift>,
    /// The colours that were last toned, and what they became.
    last_toned: Option<Box<[[Rgb; 256]; 2]>>,
    frame_size: Size,
    shrinker: Option<Shrinker>,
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
        // The period dithers and a mode's own painters are for the usual frame.
        let is_usual = scene.frame_size() == Frame::SIZE;
        let is_possible = |&it: &Dither| mode.has_dither(it) && (is_usual || !it.is_period());
        let settings = &Settings { dither: settings.dither.filter(is_possible), ..*settings };
        let adjustment = Adjustment::of(settings);
        let adjusted = adjustment.as_ref().map(|it| scene.recoloured(|colour| it.apply(colour)));
        let scene = adjusted.as_ref().unwrap_or(scene);

        let artefacts_of = |inks: &Inks| match (backend.monitor(settings).composite, inks) {
            (Some(card), Inks::Colours(colours)) => Artefacts::new(card, colours),
            _ => None,
        };
        let inks = Inks::chosen(backend, scene, settings);
        let artefact_colours = artefacts_of(&inks).map(|it| it.colours());
        let holds_every_colour = match &inks {
            Inks::Colours(colours) => {
                scene.is_held_by(artefact_colours.as_ref().unwrap_or(colours))
            }
            Inks::Entries(_) => true,
        };
        let ours =
            if scene.kind() == SceneKind::Still { Dither::Diffusion } else { Dither::Ordered };
        let dither = match settings.dither {
            Some(dither) if dither.is_period() => dither,
            _ if holds_every_colour => Dither::None,
            Some(dither) => dither,
            None => backend.period_dither(scene, settings).filter(is_possible).unwrap_or(ours),
        };

        let has_few_inks = mode.inks() <= Lift::FEW_INKS && artefact_colours.is_none();
        let may_lift = settings.tone.unwrap_or(scene.tone()) == Tone::Auto
            && has_few_inks
            && !(holds_every_colour || dither.is_period());
        let lift = match &inks {
            Inks::Colours(colours) if may_lift => Lift::for_colours(&scene.backdrop(), colours),
            _ => None,
        };

        let (frame_size, may_shrink) = (scene.frame_size(), scene.kind() != SceneKind::Still);
        let shrinker = Shrinker::new(frame_size, mode.size()).filter(|_| may_shrink && !is_usual);
        let shrunk = shrinker.as_ref().map(|it| scene.clone().with_frame_size(it.size()));
        let own_painter = backend.painter(dither, settings).filter(|_| is_usual);
        let painter = own_painter.unwrap_or_else(|| {
            common_painter(
                shrunk.as_ref().unwrap_or(scene),
                mode.size(),
                &inks,
                artefacts_of(&inks),
                (dither, settings.strength),
            )
        });
        let screen = Screen::new(backend, settings)?;
        Ok(Self {
            screen,
            dither,
            inks,
            artefact_colours,
            adjustment,
            lift,
            last_toned: None,
            frame_size,
            shrinker,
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

    /// The colours that the card has for the frame last drawn, before any fade. On a composite
    /// monitor they are the 16 that patterns of dots make.
    pub fn inks(&self) -> &[Rgb] {
        self.artefact_colours.as_deref().unwrap_or(self.dot_colours())
    }

    /// The palette and background, in a mode that has a choice of them.
    pub fn cga_colours(&self) -> Option<CgaColours> {
        let has_palettes = self.screen.mode().settings.contains(&Setting::Palette);
        CgaColours::showing(self.dot_colours()).filter(|_| has_palettes)
    }

    pub(crate) fn dot_colours(&self) -> &[Rgb] {
        self.programmed.as_ref().map_or(&[], |(colours, _)| colours)
    }

    /// A frame's palette after the tone controls.
    fn toned<'a>(&mut self, palette: &'a Palette) -> Cow<'a, Palette> {
        if self.adjustment.is_none() && self.lift.is_none() {
            return Cow::Borrowed(palette);
        }
        let known = self.last_toned.take().filter(|it| it[0] == palette.base);
        let pair =
            known.unwrap_or_else(|| Box::new([palette.base, self.toned_colours(palette.base)]));
        let base = pair[1];
        self.last_toned = Some(pair);
        Cow::Owned(Palette { base, ..palette.clone() })
    }

    fn toned_colours(&self, mut colours: [Rgb; 256]) -> [Rgb; 256] {
        if let Some(adjustment) = &self.adjustment {
            colours = colours.map(|colour| adjustment.apply(colour));
        }
        if let (Some(lift), Inks::Colours(inks)) = (&self.lift, &self.inks) {
            colours = colours.map(|it| lift.apply_unless_held(it, inks));
        }
        colours
    }

    /// The dots that a change to `pixels` can affect.
    pub fn spread(&self, pixels: &Area) -> Spread {
        let shrunk = self.shrinker.as_ref().map(|it| it.area_for(pixels));
        self.painter.spread(shrunk.as_ref().unwrap_or(pixels))
    }

    /// The size of the scene's frames.
    pub fn frame_size(&self) -> Size {
        self.frame_size
    }

    /// Brings the card up to date with `frame`, whose dirty strips must cover every change since
    /// the last call. Returns the number of bytes written to video memory.
    pub fn draw(&mut self, frame: &Frame) -> Result<usize, ScreenError> {
        let Some(mut shrinker) = self.shrinker.take() else { return self.convert(frame) };
        let bytes_written = self.convert(shrinker.shrink(frame));
        self.shrinker = Some(shrinker);
        bytes_written
    }

    fn convert(&mut self, frame: &Frame) -> Result<usize, ScreenError> {
        let (mode, palette) = (self.screen.mode(), &*self.toned(frame.palette()));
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

        let whole = mode.size().area();
        let areas = dirty.and_then(|dirty| self.dirty_dots(&dirty, &whole));
        let is_fading = fades_by_dots && palette.fade != Fade::LIT;
        let dots_per_ink = self.inks().len().max(2).ilog2() as usize / mode.layout.bits_per_dot();
        let dissolver = is_fading.then(|| {
            Dissolver::new(palette.fade, self.dot_colours(), dots_per_ink.next_power_of_two())
        });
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
