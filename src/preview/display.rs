//! The card and monitor that a preview is shown on.

use anyhow::Result;
use rheum_video::{Area, Backend, Converter, Marking, Picture, Rgb, Rgbi, Settings};

use super::AssetPreview;
use rheum_engine::game::Rect;
use rheum_engine::world::{Canvas, World};
use rheum_frontend::dots::{Rounding, area_of, dots_of};
use rheum_frontend::export::DisplayStyle;

/// The size of tube that a cropped picture imitates: each dot becomes the block of whole pixels
/// that is nearest to its size on this tube.
const TUBE_PIXELS: (usize, usize) = (1280, 960);

/// The user's choices of card, monitor and backdrop.
#[derive(Clone, Copy)]
pub(crate) struct DisplayOptions {
    pub backend: &'static dyn Backend,
    pub settings: Settings,
    pub style: DisplayStyle,
    pub backdrop: Option<Rgbi>,
}

impl DisplayOptions {
    /// The backdrop's colour. The default is grey, against which black outlines show, except in a
    /// mode that would dither grey and so hide the figure.
    pub(crate) fn backdrop(&self) -> Rgbi {
        let has_grey = self.backend.mode().layout.bits_per_dot() >= 4;
        self.backdrop.unwrap_or(if has_grey { Rgbi::DarkGrey } else { Rgbi::Black })
    }
}

/// Draws a preview on a backdrop, and keeps a card showing the result.
pub(crate) struct PreviewDisplay {
    pub options: DisplayOptions,
    converter: Converter,
    canvas: Canvas,
}

impl PreviewDisplay {
    /// Sets the card up with the colours and dither that the game would have in the preview's room,
    /// and draws the preview.
    pub(crate) fn new(options: DisplayOptions, preview: &AssetPreview) -> Result<Self> {
        let (world, palette) = (preview.world(), preview.world().palette());
        let mut scene = world.scenery().palette.scene.clone();
        if preview.is_plain() {
            let mut pixels = [0; 256];
            pixels[usize::from(world.entry(options.backdrop().rgb().into()))] = 1;
            pixels[usize::from(world.entry(Rgb::WHITE.into()))] = 1;
            scene.add_counted(&palette, pixels);
        }
        let converter = Converter::new(options.backend, &scene, &options.settings)?;
        let mut display = Self { options, converter, canvas: Canvas::new() };
        display.update(preview)?;
        Ok(display)
    }

    pub(crate) fn converter(&self) -> &Converter {
        &self.converter
    }

    /// Draws the preview and brings the card up to date. Returns whether it looks any different.
    pub(crate) fn update(&mut self, preview: &AssetPreview) -> Result<bool> {
        self.draw_with(preview.world(), |canvas| preview.draw(canvas))
    }

    /// Like [`Self::update`], for whatever `draw` puts on the backdrop in the colours of `world`.
    pub(super) fn draw_with(
        &mut self,
        world: &World,
        draw: impl FnOnce(&mut Canvas),
    ) -> Result<bool> {
        let backdrop = world.entry(self.options.backdrop().rgb().into());
        let screen = world.game().program.screen();
        self.canvas.resize(screen.end);
        self.canvas.fill(screen, backdrop, Marking::Art);
        draw(&mut self.canvas);
        let has_new_light = self.canvas.commit(world.palette());
        Ok(self.converter.draw(self.canvas.frame())? > 0 || has_new_light)
    }

    /// What the monitor shows of a rectangle of the frame.
    pub(super) fn crop(&self, area: Rect) -> Result<Picture> {
        self.crop_from(&self.converter.screen().show()?.picture, area)
    }

    pub(super) fn crop_each(&self, areas: &[Rect]) -> Result<Vec<Picture>> {
        let dots = self.converter.screen().show()?.picture;
        areas.iter().map(|&area| self.crop_from(&dots, area)).collect()
    }

    fn crop_from(&self, dots: &Picture, area: Rect) -> Result<Picture> {
        let block = |tube: usize, dots: usize| match self.options.style {
            DisplayStyle::Raw => 1,
            _ => ((tube + dots / 2) / dots).max(1),
        };
        let (across, down) =
            (block(TUBE_PIXELS.0, dots.width()), block(TUBE_PIXELS.1, dots.height()));
        let Area { columns, lines } =
            dots_of(&area_of(area), Some(&self.converter), dots, Rounding::Tiling);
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
}
