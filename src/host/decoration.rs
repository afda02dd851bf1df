//! What any window may draw around and over its picture: black bars, bands of text and the list of
//! keys.

use anyhow::Result;
use rheum_video::{Picture, Rgb, Rgbi, TubeSize};

use crate::terminal;
use rheum_engine::font::Font;
use rheum_frontend::export::{PANEL, RgbCanvas, text_scale};

/// The background of a band that tells of an error.
pub(super) const FAULT: Rgb = Rgb::from_hex(0x90_1018);

/// The rows of the list that F1 shows: some keys, and what they do.
pub(super) type Help = &'static [(&'static str, &'static str)];

/// The top left corner of the largest 4:3 picture (the tube) that fits, centred, in a window.
pub(super) fn tube_corner((width, height): (usize, usize)) -> (usize, usize) {
    let tube = TubeSize::within(width, height);
    (width.saturating_sub(tube.width()) / 2, height.saturating_sub(tube.height()) / 2)
}

/// The picture of a whole window: the tube centred on black, and `help` over it. `tube` draws the
/// tube at the size that fits.
pub(super) fn framed(
    size: (usize, usize),
    help: Option<Help>,
    tube: impl FnOnce(TubeSize) -> Result<Picture>,
) -> Result<Picture> {
    let tube = tube(TubeSize::within(size.0, size.1))?;
    if help.is_none() && (tube.width(), tube.height()) == size {
        return Ok(tube);
    }
    let mut canvas = RgbCanvas::new(size.0, size.1, Rgb::BLACK);
    canvas.paste(&tube, 0..tube.width(), tube_corner(size));
    if let Some(help) = help {
        draw_help(&mut canvas, help, size);
    }
    canvas.into_picture()
}

/// Writes what has gone wrong across the top of a window, if anything has.
pub(super) fn with_fault(window: Picture, fault: Option<&str>) -> Result<Picture> {
    let Some(fault) = fault else { return Ok(window) };
    let mut canvas = RgbCanvas::of(&window);
    draw_band(&mut canvas, 0, fault, FAULT);
    canvas.into_picture()
}

/// Writes wrapped text on a band as wide as the window, and returns the y just below the band.
pub(super) fn draw_band(canvas: &mut RgbCanvas, top: usize, text: &str, paper: Rgb) -> usize {
    let (width, height) = canvas.size();
    let scale = text_scale(height);
    let (line_height, margin) = (RgbCanvas::measure("", scale).1, 2 * scale);
    let text = terminal::plain(text);
    let mut lines = Font::builtin().wrap(&text, (width.saturating_sub(2 * margin) / scale) as i32);
    lines.truncate(height / 3 / line_height + 1);
    let bottom = top + lines.len() * line_height + margin;
    canvas.tint(0..width, top..bottom, paper, 90);
    for (row, line) in lines.iter().enumerate() {
        canvas.write(line, (margin, top + row * line_height), scale, Rgb::WHITE);
    }
    bottom
}

/// Draws rows of keys and their meanings in the middle, as large as lets them all fit.
pub(super) fn draw_help(
    canvas: &mut RgbCanvas,
    help: &[(impl AsRef<str>, &str)],
    (width, height): (usize, usize),
) {
    let widest = |texts: &mut dyn Iterator<Item = &str>| {
        texts.map(|text| RgbCanvas::measure(text, 1).0).max().unwrap_or(0)
    };
    let (line, margin) = (RgbCanvas::measure("", 1).1 + 1, 10);
    let keys_width = widest(&mut help.iter().map(|row| row.0.as_ref())) + margin;
    let panel_width = keys_width + widest(&mut help.iter().map(|row| row.1)) + 2 * margin;
    let panel_height = help.len() * line + 2 * margin;
    let scale = text_scale(height).min(width / panel_width).min(height / panel_height).max(1);
    let [line, margin, keys_width, panel_width, panel_height] =
        [line, margin, keys_width, panel_width, panel_height].map(|it| it * scale);
    let (left, top) =
        (width.saturating_sub(panel_width) / 2, height.saturating_sub(panel_height) / 2);
    canvas.fill(left..left + panel_width, top..top + panel_height, PANEL);
    for (row, (keys, meaning)) in help.iter().enumerate() {
        let y = top + margin + row * line;
        canvas.write(keys.as_ref(), (left + margin, y), scale, Rgbi::Yellow.rgb());
        canvas.write(meaning, (left + margin + keys_width, y), scale, Rgb::WHITE);
    }
}
