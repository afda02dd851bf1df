//! Lays out rows of labelled pictures on one sheet.

use anyhow::{Result, ensure};
use rheum_video::{Picture, Rgb};

use rheum_frontend::export::RgbCanvas;

pub(super) const PAPER: Rgb = Rgb::from_hex(0x22_2428);
pub(super) const CUE_INK: Rgb = Rgb::from_hex(0xFF_D23C);
pub(super) const FAINT_INK: Rgb = Rgb::from_hex(0xB0_B4BC);
pub(super) const TEXT_SCALE: usize = 2;
const GAP: usize = 10;
/// The width in pixels at which tiles wrap to another line, unless one alone is wider.
const WIDEST_LINE: usize = 1900;

pub(super) struct Tile {
    pub(super) picture: Picture,
    pub(super) caption: String,
    pub(super) has_cue: bool,
}

/// Tiles that are kept on one line if they can be.
pub(super) struct Strip {
    pub(super) label: String,
    pub(super) tiles: Vec<Tile>,
}

pub(super) struct Row {
    pub(super) heading: String,
    pub(super) remark: String,
    pub(super) strips: Vec<Strip>,
}

enum Element<'a> {
    Text(&'a str, Rgb),
    Tile(&'a Tile),
}

/// The elements of a sheet and their positions. They are collected first, since the sheet's size is
/// known only when all are placed.
#[derive(Default)]
struct Layout<'a> {
    elements: Vec<(Element<'a>, (usize, usize))>,
    right: usize,
    bottom: usize,
}

fn text_size(text: &str) -> (usize, usize) {
    if text.is_empty() { (0, 0) } else { RgbCanvas::measure(text, TEXT_SCALE) }
}

impl Tile {
    fn width(&self) -> usize {
        self.picture.width().max(text_size(&self.caption).0 + GAP / 2)
    }
}

impl<'a> Layout<'a> {
    fn put(&mut self, element: Element<'a>, (left, top): (usize, usize)) {
        let (width, height) = match element {
            Element::Text(text, _) => text_size(text),
            Element::Tile(tile) => (tile.picture.width(), tile.picture.height()),
        };
        (self.right, self.bottom) = (self.right.max(left + width), self.bottom.max(top + height));
        self.elements.push((element, (left, top)));
    }

    fn add_row(&mut self, Row { heading, remark, strips }: &'a Row) {
        let top = self.bottom + 2 * GAP;
        self.put(Element::Text(heading, Rgb::WHITE), (2 * GAP, top));
        self.put(Element::Text(remark, FAINT_INK), (4 * GAP + text_size(heading).0, top));
        let (mut left, mut top) = (2 * GAP, self.bottom);
        for Strip { label, tiles } in strips {
            let width: usize = tiles.iter().map(|tile| tile.width() + GAP).sum();
            if left > 2 * GAP && left + width > WIDEST_LINE {
                (left, top) = (2 * GAP, self.bottom + GAP);
            }
            let (label_width, label_height) = text_size(label);
            let label_end = left + label_width;
            self.put(Element::Text(label, FAINT_INK), (left, top));
            for tile in tiles {
                if left > 2 * GAP && left + tile.width() > WIDEST_LINE {
                    (left, top) = (2 * GAP, self.bottom + GAP - label_height.min(GAP));
                }
                self.add_tile(tile, (left, top + label_height + GAP / 2));
                left += tile.width() + GAP;
            }
            left = left.max(label_end) + 3 * GAP;
        }
    }

    fn add_tile(&mut self, tile: &'a Tile, (left, top): (usize, usize)) {
        let below = top + tile.picture.height() + GAP / 2;
        self.put(Element::Tile(tile), (left, top));
        self.put(Element::Text(&tile.caption, FAINT_INK), (left, below));
        if tile.has_cue {
            self.put(Element::Text("cue", CUE_INK), (left, below + text_size(&tile.caption).1));
        }
    }
}

pub(super) fn ensure_fits(width: usize, height: usize) -> Result<()> {
    ensure!(
        width.max(height) <= Picture::MAX_SIDE && width * height <= Picture::MAX_PIXELS,
        "the sheet would be {width}x{height}, which is too large; try --raw, or ask for less"
    );
    Ok(())
}

pub(super) fn lay_out(rows: &[Row]) -> Result<Picture> {
    let mut layout = Layout::default();
    for row in rows {
        layout.add_row(row);
    }
    let (width, height) = (layout.right + 2 * GAP, layout.bottom + 2 * GAP);
    ensure_fits(width, height)?;
    let mut canvas = RgbCanvas::new(width, height, PAPER);
    for (element, (left, top)) in layout.elements {
        match element {
            Element::Text(text, ink) => canvas.write(text, (left, top), TEXT_SCALE, ink),
            Element::Tile(Tile { picture, has_cue, .. }) => {
                if *has_cue {
                    let rim =
                        |start: usize, length: usize| start - GAP / 3..start + length + GAP / 3;
                    canvas.fill(rim(left, picture.width()), rim(top, picture.height()), CUE_INK);
                }
                canvas.paste(picture, 0..picture.width(), (left, top));
            }
        }
    }
    canvas.into_picture()
}
