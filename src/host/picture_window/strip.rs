//! The strip of controls along the bottom of the picture window: a row for the picture, and one for
//! the tune.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_video::{Picture, Rgb, TubeSize};

use super::keys::Command;
use crate::host::decoration::tube_corner;
use crate::terminal;
use rheum_frontend::controls::Direction;
use rheum_frontend::controls::Switch;
use rheum_frontend::export::RgbCanvas;
use rheum_frontend::export::{PANEL, text_scale};

/// How long the strip stays after the pointer has left it and come to rest.
const TIME_ON_SHOW: Duration = Duration::from_secs(3);
/// The strip is laid out on a grid of so many columns and rows over the tube.
const COLUMNS: usize = 64;
const ROWS: usize = 20;
const BUTTON: Rgb = Rgb::from_hex(0x30_3044);
const LIT: Rgb = Rgb::from_hex(0x28_58A0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Control {
    StepPicture(Direction),
    PictureName,
    Mode,
    Dither,
    Variant,
    Split,
    Crt,
    Export,
    StepTune(Direction),
    Place,
    Pause,
    Device,
    Wav,
}

/// Each row's controls, with their widths in columns.
const LAYOUT: [&[(Control, usize)]; 2] = [
    &[
        (Control::StepPicture(Direction::Previous), 3),
        (Control::PictureName, 18),
        (Control::StepPicture(Direction::Next), 3),
        (Control::Mode, 11),
        (Control::Dither, 6),
        (Control::Variant, 7),
        (Control::Split, 5),
        (Control::Crt, 5),
        (Control::Export, 6),
    ],
    &[
        (Control::StepTune(Direction::Previous), 3),
        (Control::Place, 35),
        (Control::StepTune(Direction::Next), 3),
        (Control::Pause, 6),
        (Control::Device, 11),
        (Control::Wav, 6),
    ],
];

/// What the strip says.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Readings {
    pub picture: String,
    pub mode: String,
    pub tune: String,
    /// How far the tune has got, and its length, in whole seconds.
    pub place: Option<(u64, u64)>,
    pub device: String,
    pub is_paused: bool,
}

impl Control {
    /// `share` is how far across the control the click is.
    fn command(self, direction: Direction, share: f64) -> Command {
        match self {
            Self::StepPicture(direction) => Command::StepPicture(direction),
            Self::PictureName => Command::StepPicture(direction),
            Self::Mode => Command::Switch(Switch::Mode(direction)),
            Self::Dither => Command::Switch(Switch::Dither(direction)),
            Self::Variant => Command::Switch(Switch::Variant(direction)),
            Self::Split => Command::Switch(Switch::Split),
            Self::Crt => Command::Switch(Switch::Crt),
            Self::Export => Command::ExportPicture,
            Self::StepTune(direction) => Command::StepTune(direction),
            Self::Place => Command::Seek(share),
            Self::Pause => Command::Pause,
            Self::Device => Command::Switch(Switch::Sound(direction)),
            Self::Wav => Command::ExportTune,
        }
    }

    fn label(self, readings: &Readings) -> String {
        let time = |seconds: u64| format!("{}:{:02}", seconds / 60, seconds % 60);
        match (self, readings.place) {
            (Self::StepPicture(Direction::Previous) | Self::StepTune(Direction::Previous), _) => {
                "<"
            }
            (Self::StepPicture(Direction::Next) | Self::StepTune(Direction::Next), _) => ">",
            (Self::PictureName, _) => &readings.picture,
            (Self::Mode, _) => &readings.mode,
            (Self::Dither, _) => "Dither",
            (Self::Variant, _) => "Colours",
            (Self::Split, _) => "Split",
            (Self::Crt, _) => "Tube",
            (Self::Export, _) => "Export",
            (Self::Place, None) => "No tune; drop one here",
            (Self::Place, Some((place, length))) => {
                return format!("{} / {}  {}", time(place), time(length), readings.tune);
            }
            (Self::Pause, _) if readings.is_paused => "Play",
            (Self::Pause, _) => "Pause",
            (Self::Device, _) => &readings.device,
            (Self::Wav, _) => "WAV",
        }
        .into()
    }
}

/// Every control, with its row and its columns on the grid.
fn cells() -> impl Iterator<Item = (Control, usize, Range<usize>)> {
    (ROWS - LAYOUT.len()..).zip(LAYOUT).flat_map(|(row, controls)| {
        controls.iter().scan(0, move |left, &(control, width)| {
            *left += width;
            Some((control, row, *left - width..*left))
        })
    })
}

pub(super) struct Strip {
    /// As [`Pointer::shares`](crate::host::window::Pointer::shares) gives it.
    pointer: [f64; 2],
    /// When the pointer last moved, until the strip has hidden itself.
    woken: Option<Instant>,
    /// Whether it stays in sight.
    pub is_pinned: bool,
}

impl Strip {
    pub(super) fn new(is_pinned: bool) -> Self {
        Self { pointer: [0.0; 2], woken: None, is_pinned }
    }

    pub(super) fn is_shown(&self) -> bool {
        self.is_pinned || self.woken.is_some()
    }

    pub(super) fn wake(&mut self) {
        self.woken = Some(Instant::now());
    }

    /// Follows the pointer, and returns whether the strip now looks different.
    pub(super) fn point_at(&mut self, pointer: [f64; 2]) -> bool {
        let look = |strip: &Self| (strip.is_shown(), strip.pointed().map(|it| it.0));
        let before = look(self);
        self.pointer = pointer;
        self.wake();
        look(self) != before
    }

    /// Hides the strip if its time is up, and returns whether it did.
    pub(super) fn expire(&mut self) -> bool {
        self.pointed().is_none() && self.woken.take_if(|it| it.elapsed() >= TIME_ON_SHOW).is_some()
    }

    /// The control under the pointer, and how far across it the pointer is.
    fn pointed(&self) -> Option<(Control, f64)> {
        let [column, row] = [self.pointer[0] * COLUMNS as f64, self.pointer[1] * ROWS as f64];
        let cell = ((column as usize).min(COLUMNS - 1), (row as usize).min(ROWS - 1));
        let (control, _, columns) = cells().find(|it| it.1 == cell.1 && it.2.contains(&cell.0))?;
        Some((control, (column - columns.start as f64) / columns.len() as f64))
    }

    /// What a click asks for. The left button goes forwards through a control's choices.
    pub(super) fn command(&self, direction: Direction) -> Option<Command> {
        self.pointed().map(|(control, share)| control.command(direction, share))
    }

    pub(super) fn draw_over(&self, window: Picture, readings: &Readings) -> Result<Picture> {
        if !self.is_shown() {
            return Ok(window);
        }
        let mut canvas = RgbCanvas::of(&window);
        let (tube, (left, top)) =
            (TubeSize::within(window.width(), window.height()), tube_corner(canvas.size()));
        let scale = text_scale(tube.height());
        let x = |column: usize| left + column * tube.width() / COLUMNS;
        let y = |row: usize| top + row * tube.height() / ROWS;
        canvas.fill(x(0)..x(COLUMNS), y(ROWS - LAYOUT.len())..y(ROWS), PANEL);
        for (control, row, columns) in cells() {
            let across = x(columns.start) + scale..x(columns.end).saturating_sub(scale);
            let down = y(row) + scale..y(row + 1).saturating_sub(scale);
            let lit = match readings.place {
                Some((place, length)) if control == Control::Place => {
                    (across.len() as u64 * place / length.max(1)) as usize
                }
                _ if self.pointed().is_some_and(|it| it.0 == control) => across.len(),
                _ => 0,
            };
            canvas.fill(across.clone(), down.clone(), BUTTON);
            canvas.fill(across.start..across.start + lit, down.clone(), LIT);
            let text = shortened(&terminal::plain(control.label(readings)), across.len() / scale);
            let (width, height) = RgbCanvas::measure(&text, scale);
            let corner = (
                across.start + across.len().saturating_sub(width) / 2,
                (down.start + down.len() / 2).saturating_sub(height / 2),
            );
            canvas.write(&text, corner, scale, Rgb::WHITE);
        }
        canvas.into_picture()
    }
}

/// As much of the start of a text as fits in so many of the font's pixels.
fn shortened(text: &str, room: usize) -> String {
    let fits = |end: &usize| RgbCanvas::measure(&text[..*end], 1).0 <= room;
    let ends = text.char_indices().map(|(at, it)| at + it.len_utf8());
    text[..ends.take_while(fits).last().unwrap_or(0)].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_spans_the_tube_and_a_click_finds_its_control() {
        for row in LAYOUT {
            assert_eq!(row.iter().map(|it| it.1).sum::<usize>(), COLUMNS);
        }
        let mut strip = Strip::new(false);
        for (pointer, command) in [
            ([0.5, 0.5], None),
            ([0.45, 0.92], Some(Command::Switch(Switch::Mode(Direction::Next)))),
            ([20.5 / 64.0, 0.97], Some(Command::Seek(0.5))),
            ([1.0, 1.0], Some(Command::ExportTune)),
        ] {
            strip.point_at(pointer);
            assert_eq!(strip.command(Direction::Next), command);
        }
    }
}
