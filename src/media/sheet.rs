//! The contact sheet: the source and every mode at one size, with labels.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rheum_video::{Picture, Rgb, TubeSize};

use super::lineup::SOURCE;
use super::{Cell, Lineup};
use rheum_frontend::export::{DisplayStyle, RgbCanvas};

const GAP: usize = 20;
const TEXT_SCALE: usize = 2;
const PAPER: Rgb = Rgb::from_hex(0x22_2428);
const INK: Rgb = Rgb::WHITE;
const FAINT_INK: Rgb = Rgb::from_hex(0xB0_B4BC);

/// A picture on the sheet, with the words under it.
struct Tile {
    picture: Picture,
    name: String,
    /// This follows the name, if there is room.
    title: &'static str,
    facts: String,
}

pub(crate) fn contact_sheet(lineups: &[Lineup], style: DisplayStyle) -> Result<Picture> {
    let tube = TubeSize::within(640, 480);
    let (_, line_height) = RgbCanvas::measure("", TEXT_SCALE);
    let step = (tube.width() + GAP, tube.height() + 2 * line_height + GAP / 4 + GAP);
    let heading_height = line_height + GAP / 2;

    let count = |lineup: &Lineup| usize::from(lineup.source.is_some()) + lineup.cells.len();
    let most = lineups.iter().map(count).max().unwrap_or(0).max(1);
    let columns = if most <= 3 { most } else { (most - 1).isqrt() + 1 };
    let height_of = |lineup| heading_height + count(lineup).div_ceil(columns) * step.1;
    let (width, height) =
        (GAP + columns * step.0, GAP + lineups.iter().map(height_of).sum::<usize>());
    ensure!(
        width.max(height) <= Picture::MAX_SIDE,
        "{} pictures are too many for one sheet; a .html page holds more",
        lineups.iter().map(count).sum::<usize>()
    );

    let (mut canvas, mut block_top) = (RgbCanvas::new(width, height, PAPER), GAP);
    for lineup in lineups {
        canvas.write(&lineup.name, (GAP, block_top), TEXT_SCALE, INK);
        for (at, tile) in tiles(lineup, style, tube)?.iter().enumerate() {
            let (left, top) =
                (GAP + at % columns * step.0, block_top + heading_height + at / columns * step.1);
            canvas.paste(&tile.picture, 0..tube.width(), (left, top));

            let label_top = top + tube.height() + GAP / 4;
            let [name, facts] = [&tile.name, &tile.facts].map(|it| cut_to(it, tube.width()));
            canvas.write(&name, (left, label_top), TEXT_SCALE, INK);
            canvas.write(&facts, (left, label_top + line_height), TEXT_SCALE, FAINT_INK);
            let after_name = width_of(&name) + GAP;
            if after_name + width_of(tile.title) <= tube.width() {
                canvas.write(tile.title, (left + after_name, label_top), TEXT_SCALE, FAINT_INK);
            }
        }
        block_top += height_of(lineup);
    }
    canvas.into_picture()
}

fn tiles(lineup: &Lineup, style: DisplayStyle, tube: TubeSize) -> Result<Vec<Tile>> {
    let of_source = |source: &Picture| {
        let facts = format!("{}×{}", source.width(), source.height());
        Ok(Tile {
            picture: source.on_tube(tube, lineup.fit)?,
            name: SOURCE.into(),
            title: "",
            facts,
        })
    };
    let of_cell = |cell: &Cell| {
        let (mode, choices) = (cell.display.screen().mode(), cell.display.choices());
        let comma = if choices.is_empty() { "" } else { ", " };
        let facts = format!("{}×{}{comma}{choices}", mode.layout.width, mode.layout.height);
        Ok(Tile {
            picture: style.apply(&cell.shown, tube)?,
            name: cell.name(),
            title: mode.title,
            facts,
        })
    };
    lineup.source.par_iter().map(of_source).chain(lineup.cells.par_iter().map(of_cell)).collect()
}

fn width_of(text: &str) -> usize {
    RgbCanvas::measure(text, TEXT_SCALE).0
}

/// As much of `text` as fits in `width`, with dots where it is cut.
fn cut_to(text: &str, width: usize) -> String {
    let shorter = text.char_indices().rev().map(|(end, _)| format!("{}...", &text[..end]));
    std::iter::once(text.into()).chain(shorter).find(|it| width_of(it) <= width).unwrap_or_default()
}
