//! A picture's part of the page.

use anyhow::Result;
use minijinja::{Value, context};
use rayon::prelude::*;
use rheum_video::{Rgb, Setting, TubeSize};
use serde::Serialize;

use super::data_uri;
use crate::media::export::DisplayStyle;
use crate::media::input::ArtDisplay;

#[derive(Serialize)]
pub(crate) struct PictureSection {
    pub(super) name: String,
    modes: Vec<Value>,
    /// The mode that the slider starts with on its left, counting from 1.
    first_left: usize,
}

impl PictureSection {
    pub(crate) fn new(name: String, displays: &[ArtDisplay], style: DisplayStyle) -> Result<Self> {
        let modes =
            displays.par_iter().map(|display| mode_facts(display, style)).collect::<Result<_>>()?;
        Ok(Self { name, modes, first_left: if displays.len() > 2 { 2 } else { 1 } })
    }
}

fn mode_facts(display: &ArtDisplay, style: DisplayStyle) -> Result<Value> {
    let (mode, shown) = (display.screen().mode(), display.show()?);
    let mut palette = display.inks().to_vec();
    if mode.settings.contains(&Setting::Phosphor) {
        palette = vec![Rgb::BLACK, shown.picture.colours().max().unwrap_or_default()];
    }
    // A browser would shrink the dots without regard to light, so it gets the tube ready-made.
    let tube = style.apply(&shown, TubeSize::within(960, 720))?;
    Ok(context! {
        name => mode.name,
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
