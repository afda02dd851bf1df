//! The contact sheet: every mode at one size, with labels.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rheum_video::{Picture, Rgb, TubeSize};

use super::DisplayStyle;
use super::canvas::RgbCanvas;
use crate::media::input::ArtDisplay;

const COLUMNS: usize = 3;
const GAP: usize = 20;
const TEXT_SCALE: usize = 2;
const PAPER: Rgb = Rgb::from_hex(0x22_2428);
const INK: Rgb = Rgb::WHITE;
const FAINT_INK: Rgb = Rgb::from_hex(0xB0_B4BC);

/// Lays out the sheet. Each of `pictures` is a name, with that art in each mode.
pub(crate) fn contact_sheet(
    pictures: &[(String, Vec<ArtDisplay>)],
    style: DisplayStyle,
) -> Result<Picture> {
    let tube = TubeSize::within(640, 480);
    let (_, line_height) = RgbCanvas::measure("", TEXT_SCALE);
    let cell = (tube.width() + GAP, tube.height() + 2 * line_height + GAP / 4 + GAP);
    let heading_height = line_height + GAP / 2;

    let modes = pictures.first().map_or(0, |(_, displays)| displays.len());
    let columns = if modes == 4 { 2 } else { modes.clamp(1, COLUMNS) };
    let block_height = heading_height + modes.div_ceil(columns) * cell.1;
    let max_pictures = (Picture::MAX_SIDE - GAP) / block_height;
    ensure!(
        pictures.len() <= max_pictures,
        "a sheet of {modes} modes holds at most {max_pictures} pictures; a .html page holds more"
    );

    let mut canvas =
        RgbCanvas::new(GAP + columns * cell.0, GAP + pictures.len() * block_height, PAPER);
    for (block, (name, displays)) in pictures.iter().enumerate() {
        let block_top = GAP + block * block_height;
        canvas.write(name, (GAP, block_top), TEXT_SCALE, INK);
        let tubes: Vec<_> =
            displays.par_iter().map(|it| style.apply(&it.show()?, tube)).collect::<Result<_>>()?;
        for (at, (display, picture)) in displays.iter().zip(&tubes).enumerate() {
            let (left, top) =
                (GAP + at % columns * cell.0, block_top + heading_height + at / columns * cell.1);
            canvas.paste(picture, 0..picture.width(), (left, top));

            let (mode, label_top) = (display.screen().mode(), top + tube.height() + GAP / 4);
            let after_name = left + RgbCanvas::measure(mode.name, TEXT_SCALE).0 + GAP;
            let facts =
                format!("{}×{}, {}", mode.layout.width, mode.layout.height, display.choices());
            canvas.write(mode.name, (left, label_top), TEXT_SCALE, INK);
            canvas.write(mode.title, (after_name, label_top), TEXT_SCALE, FAINT_INK);
            canvas.write(&facts, (left, label_top + line_height), TEXT_SCALE, FAINT_INK);
        }
    }
    canvas.into_picture()
}
