//! Converted cells as the bytes that a program copies to the screen.

use std::path::Path;

use anyhow::Result;
use rheum_engine::game::AsepriteTag;
use rheum_video::{Cells, Picture, Screen, Size};

use rheum_frontend::export::{Language, Listing};

pub(super) struct Packed<'a> {
    screen: &'a Screen,
    count: usize,
    /// Of a cell as it was drawn.
    size: Size,
    cells: Vec<u8>,
    masks: Option<Vec<u8>>,
    /// The value of the clear dots; `None` if there are none.
    key: Option<u8>,
    /// Whether some opaque dot has that value too.
    is_key_shared: bool,
}

impl<'a> Packed<'a> {
    /// `pictures` are those of which `converted` was made. They are all of one size.
    pub(super) fn new(pictures: &[Picture], converted: &'a Cells, has_masks: bool) -> Self {
        let (screen, size) = (converted.screen(), pictures[0].size());
        let layout = screen.mode().layout;
        let first_clear = pictures.iter().enumerate().find_map(|(cell, picture)| {
            Some(converted.values(cell)[picture.alpha()?.iter().position(|&it| it == 0)?])
        });
        // A cell is combined with the masked screen by OR, so there its clear dots must be 0.
        let key = first_clear.map(|value| if has_masks { 0 } else { value });
        let padded_width = layout.padded_width(size.width);
        let (mut cells, mut masks, mut is_key_shared) = (Vec::new(), Vec::new(), false);
        for (cell, picture) in pictures.iter().enumerate() {
            let dot = |at: usize| {
                let (x, y) = (at % padded_width, at / padded_width);
                if x < size.width && picture.alpha_at(x, y) > 0 {
                    (converted.values(cell)[y * size.width + x], false)
                } else {
                    (key.unwrap_or(0), true)
                }
            };
            let (values, is_clear): (Vec<_>, Vec<_>) =
                (0..padded_width * size.height).map(dot).unzip();
            is_key_shared |=
                values.iter().zip(&is_clear).any(|(&it, clear)| !clear && Some(it) == key);
            cells.extend(layout.pack_cell(&values));
            if has_masks {
                masks.extend(layout.pack_mask(&is_clear));
            }
        }
        let masks = has_masks.then_some(masks);
        Self { screen, count: pictures.len(), size, cells, masks, key, is_key_shared }
    }

    pub(super) fn screen(&self) -> &Screen {
        self.screen
    }

    pub(super) fn cells(&self) -> &[u8] {
        &self.cells
    }

    pub(super) fn masks(&self) -> Option<&[u8]> {
        self.masks.as_deref()
    }

    /// A warning if a program could not tell the clear dots from the others.
    pub(super) fn note(&self) -> Option<String> {
        let key = self.key.filter(|_| self.is_key_shared && self.masks.is_none())?;
        Some(format!("clear dots are {key}, and so is some of the art; --mask tells them apart"))
    }

    /// What a program must know to find its way in the bytes.
    pub(super) fn summary(&self) -> String {
        let Self { count, size, .. } = *self;
        let padded = self.screen.mode().layout.padded_width(size.width);
        [
            Some(format!("{count} {} of {size}", if count == 1 { "cell" } else { "cells" })),
            (padded != size.width).then(|| format!("padded to {padded} across")),
            Some(format!("{} bytes each", self.cells.len() / count)),
            self.masks().map(|masks| format!("with masks of {}", masks.len() / count)),
            self.key.filter(|_| self.masks.is_none()).map(|key| format!("with {key} for clear")),
        ]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
    }

    pub(super) fn listing(
        &self,
        language: Language,
        output: &Path,
        tags: &[AsepriteTag],
        cells_a_frame: usize,
    ) -> Result<String> {
        let mode = self.screen.mode();
        let (planes, cell_bytes) = (mode.layout.planes(), self.cells.len() / self.count);
        let row_bytes = cell_bytes / planes / self.size.height;
        let mut listing = Listing::new(language, output, &format!("sprites for {}", mode.name));
        listing.constant("count", self.count);
        listing.constant("width", self.size.width);
        listing.constant("height", self.size.height);
        listing.constant("planes", planes);
        listing.constant("row_bytes", row_bytes);
        listing.constant("cell_bytes", cell_bytes);
        match (self.masks(), self.key) {
            (Some(masks), _) => listing.constant("mask_bytes", masks.len() / self.count),
            (None, Some(key)) => listing.constant("key", key.into()),
            (None, None) => {}
        }
        for AsepriteTag { name, frames } in tags {
            let word = listing.unique_word(name);
            listing.constant(&format!("tag_{word}_first"), frames.start() * cells_a_frame);
            listing.constant(&format!("tag_{word}_count"), frames.clone().count() * cells_a_frame);
        }
        listing.colours(self.screen)?;
        let remark = "Each cell in turn: a plane at a time, with its rows from the top.";
        listing.array("data", remark, &self.cells, row_bytes);
        if let Some(masks) = self.masks() {
            let remark = "Each cell's mask. AND it with the screen, and then OR the cell.";
            listing.array("masks", remark, masks, row_bytes);
        }
        Ok(listing.finish())
    }
}
