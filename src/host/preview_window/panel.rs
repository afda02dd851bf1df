//! The panel below a preview: some lines of text, and a costume's strip of frames.

use rheum_video::{Rgb, Rgbi};

use crate::preview::{AssetId, AssetPreview, CostumePreview};
use rheum_engine::font::Font;
use rheum_engine::game::Name;
use rheum_frontend::export::PANEL;
use rheum_frontend::export::RgbCanvas;

const ROWS: usize = 5;
const FAINT_INK: Rgb = Rgb::from_hex(0xA0_A4B0);
const CELL: Rgb = Rgb::from_hex(0x30_3444);
const CUE: Rgb = Rgb::from_hex(0xFF_D23C);

/// What the panel says. It is compared from tick to tick, so that the window is redrawn only on a
/// change.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Panel {
    pub(super) heading: String,
    /// Each frame of the animation: how many ticks it lasts, and whether it has a cue.
    frames: Vec<(u64, bool)>,
    /// The index in `frames` of the frame that is showing.
    step: usize,
    facts: String,
    /// The latest cue or a font's missing glyphs, and whether to highlight that line.
    notice: (String, bool),
    /// The bottom line: what the last key did, or else a hint about the keys.
    pub(super) message: String,
}

impl Panel {
    pub(super) fn height(scale: usize) -> usize {
        ROWS * line_height(scale) + 4 * scale
    }

    pub(super) fn of(asset_id: &AssetId, preview: &AssetPreview) -> Self {
        match preview {
            AssetPreview::Costume(preview) => Self::of_costume(asset_id, preview),
            AssetPreview::Font(preview) => {
                let (page, count) = (preview.page() + 1, preview.page_count());
                let on_page = preview.characters_on_page();
                let [first, last] =
                    [on_page.first(), on_page.last()].map(|it| it.map_or(0, |&it| u32::from(it)));
                Self {
                    heading: format!("{asset_id}: page {page} of {count}"),
                    facts: format!("{}; here U+{first:04X} to U+{last:04X}", preview.facts()),
                    notice: (preview.borrowed_glyphs().unwrap_or_default(), true),
                    message: "↑ ↓ page   Enter sample   V mode   F1 all keys".into(),
                    ..Self::default()
                }
            }
            AssetPreview::Room(preview) => Self {
                heading: format!("{asset_id}: from {}", preview.corner()),
                facts: format!(
                    "{}x{} pixels, as the game begins",
                    preview.size().x,
                    preview.size().y
                ),
                message: "← → ↑ ↓ look around   V mode   F1 all keys".into(),
                ..Self::default()
            },
        }
    }

    fn of_costume(asset_id: &AssetId, preview: &CostumePreview) -> Self {
        let Some(showing) = preview.showing() else {
            return Self {
                heading: format!("{asset_id}: a cue has taken it off"),
                ..Self::default()
            };
        };
        let (action, animation, preview_world) =
            (&showing.action, showing.animation, preview.preview_world());
        let mirrored = if showing.is_mirrored { " (mirrored)" } else { "" };
        let room = preview.room().map(|room| format!(", in {room}")).unwrap_or_default();
        let chain: Vec<_> = preview.chain().iter().map(Name::as_str).collect();
        let chain = (chain.len() > 1).then(|| format!("playing {}", chain.join(", ")));
        let transitions =
            preview.transitions_with(action).into_iter().map(|it| format!("transition {it}"));
        Self {
            heading: format!(
                "{asset_id}: {action} {}, {}{mirrored}, {}%{room}",
                showing.step + 1,
                preview_world.facing(),
                preview_world.scale_percent()
            ),
            frames: (animation.step_ticks().enumerate())
                .map(|(step, ticks)| (ticks, animation.has_cue_on(step)))
                .collect(),
            step: showing.step,
            facts: chain.into_iter().chain(transitions).collect::<Vec<_>>().join("; "),
            notice: preview.latest_cue().unwrap_or_default(),
            message:
                "↑ ↓ animation   ← → frame   F facing   Enter cue   T transition   F1 all keys"
                    .into(),
        }
    }

    /// Draws the panel from `top` to the bottom of the canvas, with `corner` at the right of the
    /// heading.
    pub(super) fn draw(&self, canvas: &mut RgbCanvas, top: usize, scale: usize, corner: &str) {
        let ((width, height), margin) = (canvas.size(), 4 * scale);
        canvas.fill(0..width, top..height, PANEL);
        let top_of = |row: usize| top + 2 * scale + row * line_height(scale);
        let corner_left = width.saturating_sub(margin + RgbCanvas::measure(corner, scale).0);
        canvas.write(corner, (corner_left, top_of(0)), scale, FAINT_INK);
        let (notice, is_new) = &self.notice;
        for (row, text, ink) in [
            (0, &self.heading, Rgb::WHITE),
            (2, &self.facts, FAINT_INK),
            (3, notice, if *is_new { CUE } else { FAINT_INK }),
            (4, &self.message, Rgbi::LightCyan.rgb()),
        ] {
            let room =
                if row == 0 { corner_left } else { width }.saturating_sub(2 * margin) / scale;
            canvas.write(
                &Font::builtin().shorten(text, room as i32),
                (margin, top_of(row)),
                scale,
                ink,
            );
        }
        self.draw_frames(canvas, top_of(1), scale);
    }

    /// Draws each frame as a cell with its number and its ticks, and a bar below it if it has a
    /// cue.
    fn draw_frames(&self, canvas: &mut RgbCanvas, top: usize, scale: usize) {
        let label = |step: usize, ticks: u64| format!("{}: {ticks}t", step + 1);
        let labels = self.frames.iter().enumerate().map(|(step, it)| label(step, it.0));
        let cell = labels.map(|it| RgbCanvas::measure(&it, scale).0).max().unwrap_or(0) + 8 * scale;
        let count = (canvas.size().0.saturating_sub(8 * scale) / cell).max(1);
        let (first, bottom) = (self.step / count * count, top + line_height(scale) - scale);
        for (step, &(ticks, has_cue)) in self.frames.iter().enumerate().skip(first).take(count) {
            let left = 4 * scale + (step - first) * cell;
            let columns = left..left + cell - 2 * scale;
            let (paper, ink) = match (step == self.step, has_cue) {
                (true, true) => (CUE, Rgb::BLACK),
                (true, false) => (Rgb::WHITE, Rgb::BLACK),
                (false, _) => (CELL, FAINT_INK),
            };
            canvas.fill(columns.clone(), top..bottom, paper);
            if has_cue {
                canvas.fill(columns, bottom - 2 * scale..bottom, CUE);
            }
            canvas.write(&label(step, ticks), (left + 3 * scale, top), scale, ink);
        }
    }
}

fn line_height(scale: usize) -> usize {
    RgbCanvas::measure("", scale).1 + scale
}
