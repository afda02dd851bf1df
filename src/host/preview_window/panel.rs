//! The words below a preview, and a costume's strip of frames.

use rheum_video::{Rgb, Rgbi};

use crate::host::overlay::PANEL;
use crate::media::export::RgbCanvas;
use crate::preview::{CostumePreview, Stage, Subject};
use rheum_engine::font::Font;
use rheum_engine::game::Name;

const ROWS: usize = 5;
const FAINT_INK: Rgb = Rgb::from_hex(0xA0_A4B0);
const CELL: Rgb = Rgb::from_hex(0x30_3444);
const CUE: Rgb = Rgb::from_hex(0xFF_D23C);

/// It can be compared, so that the window is drawn again only when it differs.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Panel {
    pub(super) heading: String,
    /// How long each frame lasts, and whether it has a cue.
    frames: Vec<(u64, bool)>,
    step: usize,
    facts: String,
    /// What wants the user's eye, and whether it is new.
    news: (String, bool),
    /// The answer to the last key.
    pub(super) message: String,
}

impl Panel {
    pub(super) fn height(scale: usize) -> usize {
        ROWS * line_height(scale) + 4 * scale
    }

    pub(super) fn of(subject: &Subject, stage: &Stage) -> Self {
        match stage {
            Stage::Costume(fitting) => Self::of_costume(subject, fitting),
            Stage::Font(specimen) => {
                let (page, count) = (specimen.page() + 1, specimen.page_count());
                let on_page = specimen.characters_on_page();
                let [first, last] =
                    [on_page.first(), on_page.last()].map(|it| it.map_or(0, |&it| u32::from(it)));
                Self {
                    heading: format!("{subject}: page {page} of {count}"),
                    facts: format!("{}; here U+{first:04X} to U+{last:04X}", specimen.facts()),
                    news: (specimen.borrowings().unwrap_or_default(), true),
                    message: "↑ ↓ page   Enter sample   V mode   F1 all keys".into(),
                    ..Self::default()
                }
            }
            Stage::Room(tour) => Self {
                heading: format!("{subject}: from {}", tour.corner()),
                facts: format!("{}x{} pixels, as the game begins", tour.size().x, tour.size().y),
                message: "← → ↑ ↓ look around   V mode   F1 all keys".into(),
                ..Self::default()
            },
        }
    }

    fn of_costume(subject: &Subject, fitting: &CostumePreview) -> Self {
        let Some(showing) = fitting.showing() else {
            return Self {
                heading: format!("{subject}: a cue has taken it off"),
                ..Self::default()
            };
        };
        let (action, animation, rehearsal) =
            (&showing.action, showing.animation, fitting.rehearsal());
        let mirrored = if showing.is_mirrored { " (mirrored)" } else { "" };
        let room = fitting.room().map(|room| format!(", in {room}")).unwrap_or_default();
        let chain: Vec<_> = fitting.chain().iter().map(Name::as_str).collect();
        let chain = (chain.len() > 1).then(|| format!("playing {}", chain.join(", ")));
        let transitions =
            fitting.transitions_with(action).into_iter().map(|it| format!("transition {it}"));
        Self {
            heading: format!(
                "{subject}: {action} {}, {}{mirrored}, {}%{room}",
                showing.step + 1,
                rehearsal.facing(),
                rehearsal.scale_percent()
            ),
            frames: (animation.step_ticks().enumerate())
                .map(|(step, ticks)| (ticks, animation.has_cue_on(step)))
                .collect(),
            step: showing.step,
            facts: chain.into_iter().chain(transitions).collect::<Vec<_>>().join("; "),
            news: fitting.latest_cue().unwrap_or_default(),
            message:
                "↑ ↓ animation   ← → frame   F facing   Enter cue   T transition   F1 all keys"
                    .into(),
        }
    }

    /// `corner` goes at the right of the heading.
    pub(super) fn draw(&self, canvas: &mut RgbCanvas, top: usize, scale: usize, corner: &str) {
        let ((width, height), margin) = (canvas.size(), 4 * scale);
        canvas.fill(0..width, top..height, PANEL);
        let top_of = |row: usize| top + 2 * scale + row * line_height(scale);
        let corner_left = width.saturating_sub(margin + RgbCanvas::measure(corner, scale).0);
        canvas.write(corner, (corner_left, top_of(0)), scale, FAINT_INK);
        let (news, is_new) = &self.news;
        for (row, text, ink) in [
            (0, &self.heading, Rgb::WHITE),
            (2, &self.facts, FAINT_INK),
            (3, news, if *is_new { CUE } else { FAINT_INK }),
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

    /// Each frame is a cell with its number and its ticks. A cue is a bar below it.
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
