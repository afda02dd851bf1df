//! The card that a preview is seen through.

use std::ops::Range;

use anyhow::Result;
use rheum_video::{Area, Backend, Converter, Frame, Marking, Picture, Rgb, Rgbi, Settings, Spread};

use super::Stage;
use crate::media::export::DisplayStyle;
use rheum_engine::game::Rect;
use rheum_engine::world::{Canvas, World};

/// A piece that is cut out has each dot as a block of whole pixels, as near as may be to its size
/// on a tube of this many.
const TUBE_PIXELS: (usize, usize) = (1280, 960);

/// How things are to be shown.
#[derive(Clone, Copy)]
pub(crate) struct Rig {
    pub backend: &'static dyn Backend,
    pub settings: Settings,
    pub finish: DisplayStyle,
    pub backdrop: Option<Rgbi>,
}

impl Rig {
    /// Grey shows black outlines, but where it would be dithered it hides all else.
    pub(crate) fn backdrop(&self) -> Rgbi {
        let has_grey = self.backend.mode().layout.bits_per_dot() >= 4;
        self.backdrop.unwrap_or(if has_grey { Rgbi::DarkGrey } else { Rgbi::Black })
    }
}

pub(crate) struct Lens {
    pub rig: Rig,
    converter: Converter,
    canvas: Canvas,
}

impl Lens {
    /// The card's colours and dither are those that the game would have in the stage's room.
    pub(crate) fn new(rig: Rig, stage: &Stage) -> Result<Self> {
        let (world, palette) = (stage.world(), stage.world().palette());
        let mut scene = world.scenery().palette.scene.clone();
        if stage.is_plain() {
            let mut pixels = [0; 256];
            pixels[usize::from(world.entry(rig.backdrop().rgb().into()))] = 1;
            pixels[usize::from(world.entry(Rgb::WHITE.into()))] = 1;
            scene.add_counted(&palette, pixels);
        }
        let converter = Converter::new(rig.backend, &scene, &rig.settings)?;
        let mut lens = Self { rig, converter, canvas: Canvas::new() };
        lens.follow(stage)?;
        Ok(lens)
    }

    pub(crate) fn converter(&self) -> &Converter {
        &self.converter
    }

    /// Brings the card up to date, and says whether it looks any different.
    pub(crate) fn follow(&mut self, stage: &Stage) -> Result<bool> {
        self.expose(stage.world(), |canvas| stage.draw(canvas))
    }

    /// The same for whatever `draw` puts on the backdrop, in the colours of `world`.
    pub(super) fn expose(&mut self, world: &World, draw: impl FnOnce(&mut Canvas)) -> Result<bool> {
        let backdrop = world.entry(self.rig.backdrop().rgb().into());
        self.canvas.fill(Rect::SCREEN, backdrop, Marking::Art);
        draw(&mut self.canvas);
        let has_new_light = self.canvas.commit(world.palette());
        Ok(self.converter.draw(self.canvas.frame())? > 0 || has_new_light)
    }

    /// What the monitor shows of some pixels of the frame.
    pub(super) fn cut(&self, area: Rect) -> Result<Picture> {
        self.cut_from(&self.converter.screen().show()?.picture, area)
    }

    pub(super) fn cut_each(&self, areas: &[Rect]) -> Result<Vec<Picture>> {
        let dots = self.converter.screen().show()?.picture;
        areas.iter().map(|&area| self.cut_from(&dots, area)).collect()
    }

    fn cut_from(&self, dots: &Picture, area: Rect) -> Result<Picture> {
        let block = |tube: usize, dots: usize| match self.rig.finish {
            DisplayStyle::Raw => 1,
            _ => ((tube + dots / 2) / dots).max(1),
        };
        let (across, down) =
            (block(TUBE_PIXELS.0, dots.width()), block(TUBE_PIXELS.1, dots.height()));
        let Area { columns, lines } = self.dots_of(area, dots);
        let (width, height) = (columns.len() * across, lines.len() * down);
        let mut pixels = Vec::with_capacity(width * height);
        for y in lines {
            let start = pixels.len();
            for x in columns.clone() {
                pixels.resize(pixels.len() + across, dots.rgb_at(x, y));
            }
            (1..down).for_each(|_| pixels.extend_from_within(start..start + width));
        }
        Ok(Picture::true_colour(width, height, pixels)?)
    }

    /// A period dither may leave margins, and says so by how far it spreads. The others fill the screen.
    fn dots_of(&self, Rect { start, end }: Rect, dots: &Picture) -> Area {
        let pixels = Area {
            columns: start.x as usize..end.x as usize,
            lines: start.y as usize..end.y as usize,
        };
        let layout = self.rig.backend.mode().layout;
        let (area, width, height) = match self.converter.spread(&pixels) {
            Spread::Area(area) => (area, layout.width, layout.height),
            _ => (pixels, Frame::WIDTH, Frame::HEIGHT),
        };
        let stretched = |part: Range<usize>, of: usize, to: usize| {
            let start = (part.start * to / of).min(to - 1);
            start..(part.end * to / of).clamp(start + 1, to)
        };
        Area {
            columns: stretched(area.columns, width, dots.width()),
            lines: stretched(area.lines, height, dots.height()),
        }
    }
}
