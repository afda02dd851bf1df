//! A GIF of one lap: through a costume's animations, a font's pages, or a room and back.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::Result;
use rheum_video::{GifWriter, Picture, TubeSize};

use super::room::RoomPreview;
use super::tiles::{CUE_INK, FAINT_INK, PAPER, TEXT_SCALE};
use super::{Choices, CostumePreview, Lens, Rig, Stage, Subject};
use crate::media::export::{DisplayStyle, RgbCanvas};
use crate::terminal;
use rheum_engine::game::{Game, Point, Rect, TICKS_PER_SECOND};

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// Cycles and animations that take longer to come round together are not waited for.
const USUAL_TICKS: u64 = 10 * SECOND;
const MAX_TICKS: u64 = 120 * SECOND;
const TICKS_PER_PAGE: u64 = 2 * SECOND;
/// A pan goes by whole strips, so that dithers do not shimmer.
const PAN_PIXELS: i32 = 8;
const TICKS_PER_PAN: u64 = 5;
/// At each end of a pan.
const REST_TICKS: u64 = SECOND;
const MARGIN: usize = 8;

/// With no length, it lasts until all has come round. A costume with no animations chosen plays all.
pub(crate) fn write_film(
    game: &Game,
    subject: &Subject,
    choices: &Choices,
    rig: Rig,
    length_ticks: Option<u64>,
    out: impl Write,
) -> Result<()> {
    let mut choices = choices.clone();
    if let (Some(costume), []) = (game.media.costumes.get(&subject.name), &choices.animations[..]) {
        choices.animations = costume.repertoire();
        // The rest come of themselves.
        choices.animations.retain(|it| !costume.transitions.leads_to(it));
    }
    let mut stage = Stage::new(game, subject, &choices)?;
    let (lap_ticks, mut lens) = (lap_ticks(&stage), Lens::new(rig, &stage)?);
    if length_ticks.is_none() && lap_ticks > MAX_TICKS {
        terminal::note(format_args!("the film ends after {} s; see --seconds", MAX_TICKS / SECOND));
    }
    let framing = Framing::of(&stage, rig);

    let (mut gif, mut told) = (GifWriter::new(out), BTreeSet::new());
    let (mut held, mut last_caption): (Option<(Picture, u32)>, _) = (None, None);
    for tick in 0..length_ticks.unwrap_or(lap_ticks.min(MAX_TICKS)) {
        direct(&mut stage, tick);
        let (has_changed, caption) = (lens.follow(&stage)?, caption_of(&stage));
        if let Some((picture, ticks)) = held.take_if(|_| has_changed || caption != last_caption) {
            gif.push(&picture, ticks)?;
        }
        held = Some(match held {
            Some((picture, ticks)) => (picture, ticks + 1),
            None => (framing.picture(&lens, caption.as_ref())?, 1),
        });
        last_caption = caption;
        let notes = stage.tick().into_iter().map(|note| note.to_string());
        notes.filter(|note| told.insert(note.clone())).for_each(terminal::note);
    }
    held.into_iter().try_for_each(|(picture, ticks)| gif.push(&picture, ticks))?;
    gif.finish()?;
    Ok(())
}

fn lap_ticks(stage: &Stage) -> u64 {
    match stage {
        Stage::Costume(fitting) => {
            let mut fitting = fitting.clone();
            let has_come_round = |_: &u64| {
                fitting.tick();
                fitting.laps() > 0
            };
            (1..=MAX_TICKS).find(has_come_round).unwrap_or(u64::MAX)
        }
        Stage::Font(specimen) => specimen.page_count() as u64 * TICKS_PER_PAGE,
        Stage::Room(tour) if pan_ticks(tour) > 0 => 2 * (REST_TICKS + pan_ticks(tour)),
        Stage::Room(tour) => {
            let periods = tour.periods_ticks();
            let slowest = periods.iter().copied().max().unwrap_or(SECOND);
            let out_of_step =
                |ticks: &u64| periods.iter().filter(|&&it| !ticks.is_multiple_of(it)).count();
            (slowest..=slowest.max(USUAL_TICKS)).min_by_key(out_of_step).unwrap_or(slowest)
        }
    }
}

/// From one corner of a room to the opposite one.
fn pan_ticks(tour: &RoomPreview) -> u64 {
    (tour.slack().x.max(tour.slack().y) as u64).div_ceil(PAN_PIXELS as u64) * TICKS_PER_PAN
}

/// Does what the user would do with the keys.
fn direct(stage: &mut Stage, tick: u64) {
    match stage {
        Stage::Costume(_) => {}
        Stage::Font(specimen) => {
            specimen.turn_to((tick / TICKS_PER_PAGE) as usize % specimen.page_count());
        }
        Stage::Room(tour) => {
            let leg_ticks = REST_TICKS + pan_ticks(tour);
            let moved = (tick % leg_ticks).saturating_sub(REST_TICKS).div_ceil(TICKS_PER_PAN);
            let moved = Point::new(moved as i32 * PAN_PIXELS, moved as i32 * PAN_PIXELS);
            let is_going_back = tick / leg_ticks % 2 == 1;
            tour.look_from(if is_going_back { tour.slack() - moved } else { moved });
        }
    }
}

#[derive(PartialEq, Eq)]
struct Caption {
    /// Such as `walk 4`.
    frame: String,
    has_cue: bool,
}

fn caption_of(stage: &Stage) -> Option<Caption> {
    let Stage::Costume(fitting) = stage else { return None };
    let showing = fitting.showing()?;
    let frame = format!("{} {}", showing.action, showing.step + 1);
    Some(Caption { frame, has_cue: showing.animation.has_cue_on(showing.step) })
}

/// What is in each picture of a film.
struct Framing {
    /// With none, the whole tube.
    area: Option<Rect>,
    /// With none, there are no captions.
    caption_width: Option<usize>,
}

impl Framing {
    fn of(stage: &Stage, rig: Rig) -> Self {
        let Stage::Costume(fitting) = stage else {
            return Self { area: None, caption_width: None };
        };
        let is_cut_out = stage.is_plain() && rig.finish != DisplayStyle::Crt;
        Self {
            area: is_cut_out.then(|| fitting.area_of(&fitting.costume().repertoire())),
            caption_width: (rig.finish != DisplayStyle::Raw).then(|| widest_caption(fitting)),
        }
    }

    fn picture(&self, lens: &Lens, caption: Option<&Caption>) -> Result<Picture> {
        let picture = match self.area {
            Some(area) => lens.cut(area)?,
            None => lens
                .rig
                .finish
                .apply(&lens.converter().screen().show()?, TubeSize::within(640, 480))?,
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

fn widest_caption(fitting: &CostumePreview) -> usize {
    let width = |action| RgbCanvas::measure(&format!("{action} 00 cue"), TEXT_SCALE).0;
    fitting.costume().repertoire().iter().chain(fitting.chain()).map(width).max().unwrap_or(0)
}
