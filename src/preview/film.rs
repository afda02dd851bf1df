//! A GIF of one lap: through a costume's animations, a font's pages, or a room and back.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::Result;
use rheum_video::{GifWriter, Picture, TubeSize};

use super::room::RoomPreview;
use super::tiles::{CUE_INK, FAINT_INK, PAPER, TEXT_SCALE};
use super::{
    AssetId, AssetPreview, CostumePreview, DisplayOptions, PreviewDisplay, PreviewOptions,
};
use crate::terminal;
use rheum_engine::game::{Game, Point, Rect, TICKS_PER_SECOND};
use rheum_frontend::export::{DisplayStyle, RgbCanvas};

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// The longest that a room's GIF runs in order to bring its colour cycles and animations round
/// together.
const USUAL_TICKS: u64 = 10 * SECOND;
const MAX_TICKS: u64 = 120 * SECOND;
const TICKS_PER_PAGE: u64 = 2 * SECOND;
/// A pan moves by whole strips of 8 pixels, so that dithers do not shimmer.
const PAN_PIXELS: i32 = 8;
const TICKS_PER_PAN: u64 = 5;
/// How long the view rests at each end of a pan.
const REST_TICKS: u64 = SECOND;
const MARGIN: usize = 8;

/// Writes the GIF. Without `length_ticks` it lasts one lap. A costume with no animations chosen
/// plays them all.
pub(crate) fn write_film(
    game: &Game,
    asset_id: &AssetId,
    options: &PreviewOptions,
    display_options: DisplayOptions,
    length_ticks: Option<u64>,
    out: impl Write,
) -> Result<()> {
    let mut options = options.clone();
    if let (Some(costume), []) = (game.media.costumes.get(&asset_id.name), &options.animations[..])
    {
        options.animations = costume.repertoire();
        // An animation that a transition leads to will play without being listed.
        options.animations.retain(|it| !costume.transitions.leads_to(it));
    }
    let mut preview = AssetPreview::new(game, asset_id, &options)?;
    let (lap_ticks, mut display) =
        (lap_ticks(&preview), PreviewDisplay::new(display_options, &preview)?);
    if length_ticks.is_none() && lap_ticks > MAX_TICKS {
        terminal::note(format_args!("the film ends after {} s; see --seconds", MAX_TICKS / SECOND));
    }
    let framing = Framing::of(&preview, display_options.style);

    let (mut gif, mut told) = (GifWriter::new(out), BTreeSet::new());
    let (mut held, mut last_caption): (Option<(Picture, u32)>, _) = (None, None);
    for tick in 0..length_ticks.unwrap_or(lap_ticks.min(MAX_TICKS)) {
        navigate(&mut preview, tick);
        let (has_changed, caption) = (display.update(&preview)?, caption_of(&preview));
        if let Some((picture, ticks)) = held.take_if(|_| has_changed || caption != last_caption) {
            gif.push(&picture, ticks)?;
        }
        held = Some(match held {
            Some((picture, ticks)) => (picture, ticks + 1),
            None => (framing.picture(&display, caption.as_ref())?, 1),
        });
        last_caption = caption;
        let messages = preview.tick().into_iter().map(|note| note.to_string());
        messages.filter(|note| told.insert(note.clone())).for_each(terminal::note);
    }
    held.into_iter().try_for_each(|(picture, ticks)| gif.push(&picture, ticks))?;
    gif.finish()?;
    Ok(())
}

/// The ticks until the preview is back where it began.
fn lap_ticks(preview: &AssetPreview) -> u64 {
    match preview {
        AssetPreview::Costume(preview) => {
            let mut preview = preview.clone();
            let has_come_round = |_: &u64| {
                preview.tick();
                preview.laps() > 0
            };
            (1..=MAX_TICKS).find(has_come_round).unwrap_or(u64::MAX)
        }
        AssetPreview::Font(preview) => preview.page_count() as u64 * TICKS_PER_PAGE,
        AssetPreview::Room(preview) if pan_ticks(preview) > 0 => {
            2 * (REST_TICKS + pan_ticks(preview))
        }
        AssetPreview::Room(preview) => {
            let periods = preview.periods_ticks();
            let slowest = periods.iter().copied().max().unwrap_or(SECOND);
            let out_of_step =
                |ticks: &u64| periods.iter().filter(|&&it| !ticks.is_multiple_of(it)).count();
            (slowest..=slowest.max(USUAL_TICKS)).min_by_key(out_of_step).unwrap_or(slowest)
        }
    }
}

/// The ticks that a pan takes from one corner of a room to the opposite one.
fn pan_ticks(preview: &RoomPreview) -> u64 {
    (preview.scroll_range().x.max(preview.scroll_range().y) as u64).div_ceil(PAN_PIXELS as u64)
        * TICKS_PER_PAN
}

/// Turns a font's page or pans a room to where it should be at `tick`, as the keys would.
fn navigate(preview: &mut AssetPreview, tick: u64) {
    match preview {
        AssetPreview::Costume(_) => {}
        AssetPreview::Font(preview) => {
            preview.turn_to((tick / TICKS_PER_PAGE) as usize % preview.page_count());
        }
        AssetPreview::Room(preview) => {
            let leg_ticks = REST_TICKS + pan_ticks(preview);
            let moved = (tick % leg_ticks).saturating_sub(REST_TICKS).div_ceil(TICKS_PER_PAN);
            let moved = Point::new(moved as i32 * PAN_PIXELS, moved as i32 * PAN_PIXELS);
            let is_going_back = tick / leg_ticks % 2 == 1;
            preview.look_from(if is_going_back { preview.scroll_range() - moved } else { moved });
        }
    }
}

#[derive(PartialEq, Eq)]
struct Caption {
    /// The animation and the number of its frame, such as `walk 4`.
    frame: String,
    has_cue: bool,
}

fn caption_of(preview: &AssetPreview) -> Option<Caption> {
    let AssetPreview::Costume(preview) = preview else { return None };
    let showing = preview.showing()?;
    let frame = format!("{} {}", showing.action, showing.step + 1);
    Some(Caption { frame, has_cue: showing.animation.has_cue_on(showing.step) })
}

/// How each picture of the GIF is cropped and captioned.
struct Framing {
    /// The pixels to crop to, or `None` for the whole tube.
    area: Option<Rect>,
    /// The width of the widest caption, or `None` for no captions.
    caption_width: Option<usize>,
}

impl Framing {
    fn of(preview: &AssetPreview, style: DisplayStyle) -> Self {
        let AssetPreview::Costume(costume) = preview else {
            return Self { area: None, caption_width: None };
        };
        let is_cropped = preview.is_plain() && style != DisplayStyle::Crt;
        Self {
            area: is_cropped.then(|| costume.area_of(&costume.costume().repertoire())),
            caption_width: (style != DisplayStyle::Raw).then(|| widest_caption(costume)),
        }
    }

    fn picture(&self, display: &PreviewDisplay, caption: Option<&Caption>) -> Result<Picture> {
        let picture = match self.area {
            Some(area) => display.crop(area)?,
            None => display
                .options
                .style
                .apply(&display.converter().screen().show()?, TubeSize::within(640, 480))?,
        };
        let Some(caption_width) = self.caption_width else { return Ok(picture) };
        let (cue_width, line_height) = RgbCanvas::measure("cue", TEXT_SCALE);
        let (width, top) = (picture.width().max(caption_width + 2 * MARGIN), picture.height());
        let mut canvas = RgbCanvas::new(width, top + line_height + MARGIN, PAPER);
        canvas.paste(&picture, 0..picture.width(), ((width - picture.width()) / 2, 0));
        if let Some(Caption { frame, has_cue }) = caption {
            canvas.write(frame, (MARGIN, top + MARGIN / 2), TEXT_SCALE, FAINT_INK);
            if *has_cue {
                canvas.write(
                    "cue",
                    (width - MARGIN - cue_width, top + MARGIN / 2),
                    TEXT_SCALE,
                    CUE_INK,
                );
            }
        }
        canvas.into_picture()
    }
}

fn widest_caption(preview: &CostumePreview) -> usize {
    let width = |action| RgbCanvas::measure(&format!("{action} 00 cue"), TEXT_SCALE).0;
    preview.costume().repertoire().iter().chain(preview.chain()).map(width).max().unwrap_or(0)
}
