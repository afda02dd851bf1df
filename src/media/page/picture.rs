//! A picture's part of the page.

use anyhow::Result;
use minijinja::{Value, context};
use rayon::prelude::*;
use rheum_video::{Fit, Frame, Picture, Rgb, Rgbi, Setting, TubeSize};
use serde::Serialize;

use super::data_uri;
use crate::media::lineup::SOURCE;
use crate::media::{Cell, Lineup};
use rheum_frontend::export::DisplayStyle;

#[derive(Serialize)]
pub(crate) struct PictureSection {
    pub(super) name: String,
    /// The source, if there is one, and then the cells.
    figures: Vec<Value>,
    /// The figures that the slider starts with, counting from 0.
    first_left: usize,
    first_right: usize,
}

impl PictureSection {
    pub(crate) fn new(lineup: &Lineup, style: DisplayStyle) -> Result<Self> {
        let source = lineup.source.par_iter().map(|source| source_facts(source, lineup.fit));
        let cells = lineup.cells.par_iter().map(|cell| cell_facts(cell, style));
        let figures: Vec<_> = source.chain(cells).collect::<Result<_>>()?;
        let has_source = lineup.source.is_some();
        Ok(Self {
            name: lineup.name.clone(),
            first_left: usize::from(has_source) + usize::from(lineup.cells.len() > 2),
            first_right: if has_source { 0 } else { figures.len().saturating_sub(1) },
            figures,
        })
    }
}

/// A browser would shrink the dots without regard to light, so it gets the tube ready-made.
fn tube_size() -> TubeSize {
    TubeSize::within(960, 720)
}

fn source_facts(source: &Picture, fit: Fit) -> Result<Value> {
    let on_tube = |size| anyhow::Ok(data_uri("image/png", &source.on_tube(size, fit)?.to_png()));
    // At this size the pixels of 320x200 art are whole blocks, and stay sharp under the zoom.
    let even_size = (source.width() <= Frame::WIDTH).then(|| TubeSize::within(1600, 1200));
    Ok(context! {
        is_source => true,
        name => SOURCE,
        width => source.width(),
        height => source.height(),
        tube => on_tube(tube_size())?,
        dots => even_size.map(on_tube).transpose()?,
    })
}

fn cell_facts(cell: &Cell, style: DisplayStyle) -> Result<Value> {
    let Cell { display, shown, .. } = cell;
    let mode = display.screen().mode();
    let mut palette = display.inks().to_vec();
    if mode.settings.contains(&Setting::Phosphor) {
        palette = vec![Rgb::BLACK, shown.picture.colours().max().unwrap_or_default()];
    }
    if mode.settings.contains(&Setting::Monitor) {
        let seen = |ink: Rgbi| cell.monitor.colours()[usize::from(ink.bits())];
        palette = palette.into_iter().map(|ink| Rgbi::recognise(ink).map_or(ink, seen)).collect();
    }
    let tube = style.apply(shown, tube_size())?;
    Ok(context! {
        name => cell.name(),
        title => mode.title,
        width => mode.layout.width,
        height => mode.layout.height,
        colours => mode.colours,
        memory_bytes => mode.layout.dump_bytes(),
        choices => display.choices(),
        palette => palette.iter().map(Rgb::to_string).collect::<Vec<_>>(),
        tube => data_uri("image/png", &tube.to_png()),
        dots => data_uri("image/png", &shown.picture.to_png()),
    })
}
