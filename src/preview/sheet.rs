//! All of a costume, a font or a room in one picture, taken a screen at a time.

use anyhow::Result;
use rheum_video::{Picture, Rgb};

use super::costume::FACINGS;
use super::font::{FontPreview, PAGE};
use super::room::RoomPreview;
use super::tiles::{Row, Strip, Tile, ensure_fits, lay_out};
use super::{Choices, CostumePreview, Lens, Rig, Stage, Subject};
use crate::media::export::RgbCanvas;
use crate::media::input::choices_of;
use crate::terminal::counted;
use rheum_engine::game::{Facing, Game, Name, Point, Rect};

/// Views of a large room overlap by this much, since a monitor's edges are not like its middle.
/// It is a whole number of any dither's patterns.
const OVERLAP: i32 = 16;

pub(crate) fn sheet_of(
    game: &Game,
    subject: &Subject,
    choices: &Choices,
    rig: Rig,
) -> Result<Picture> {
    let stage = Stage::new(game, subject, choices)?;
    let mut lens = Lens::new(rig, &stage)?;
    let (facts, rows) = match stage {
        Stage::Costume(fitting) => {
            let facts = format!("{}%", fitting.rehearsal().scale_percent());
            (facts, costume_rows(&fitting, choices, &mut lens)?)
        }
        Stage::Font(specimen) => (specimen.facts(), font_rows(&specimen, &mut lens)?),
        Stage::Room(mut tour) => return whole_room(&mut tour, &mut lens),
    };
    let card = choices_of(lens.converter(), lens.converter().dither());
    let remark = format!("{facts}, {} ({card})", rig.backend.mode().name);
    let title = Row { heading: subject.to_string(), remark, strips: Vec::new() };
    lay_out(&[title].into_iter().chain(rows).collect::<Vec<_>>())
}

fn costume_rows(fitting: &CostumePreview, choices: &Choices, lens: &mut Lens) -> Result<Vec<Row>> {
    let costume = fitting.costume();
    let actions = if choices.animations.is_empty() {
        costume.repertoire()
    } else {
        choices.animations.clone()
    };
    let facings = choices.facing.map_or(FACINGS.into(), |facing| vec![facing]);
    let row = |action: &Name| {
        let look = |facing: Facing| {
            let (animation, is_mirrored) = costume.animation(action.as_str(), facing);
            (&animation.name, is_mirrored)
        };
        let mut strips = Vec::new();
        for &facing in &facings {
            // Facings that look alike share a strip.
            let alike: Vec<_> = facings.iter().filter(|&&it| look(it) == look(facing)).collect();
            if alike.first() == Some(&&facing) {
                let mut label =
                    alike.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
                label.push_str(if look(facing).1 { " (mirrored)" } else { "" });
                strips.push(Strip { label, tiles: frames_of(fitting, action, facing, lens)? });
            }
        }
        let transitions = fitting.transitions_with(action);
        let remarks: Vec<_> = transitions.iter().map(ToString::to_string).collect();
        Ok(Row { heading: action.to_string(), remark: remarks.join("; "), strips })
    };
    actions.iter().map(row).collect()
}

fn frames_of(
    fitting: &CostumePreview,
    action: &Name,
    facing: Facing,
    lens: &mut Lens,
) -> Result<Vec<Tile>> {
    let (animation, _) = fitting.costume().animation(action.as_str(), facing);
    let area = fitting.area_of(std::slice::from_ref(action));
    let tile = |(step, ticks): (usize, u64)| {
        let still = fitting.still(action, facing, step);
        lens.expose(still.rehearsal().world(), |canvas| still.draw_alone(canvas))?;
        let caption = format!("{}: {}", step + 1, counted(ticks as usize, "tick"));
        Ok(Tile { picture: lens.cut(area)?, caption, has_cue: animation.has_cue_on(step) })
    };
    animation.step_ticks().enumerate().map(tile).collect()
}

fn font_rows(specimen: &FontPreview, lens: &mut Lens) -> Result<Vec<Row>> {
    let (mut lines, mut glyphs) = (Vec::new(), Vec::new());
    for line in specimen.sample_lines() {
        lens.expose(specimen.world(), |canvas| specimen.draw_line(canvas, line, 0))?;
        let picture = lens.cut(specimen.line_area())?;
        lines.push(Tile { picture, caption: String::new(), has_cue: false });
    }
    let cells = specimen.cells_in(PAGE);
    for page in specimen.characters().chunks(cells.len()) {
        lens.expose(specimen.world(), |canvas| specimen.draw_glyphs(canvas, page, &cells))?;
        glyphs.extend(lens.cut_each(&cells[..page.len()])?.into_iter().zip(page).map(
            |(picture, &it)| Tile {
                picture,
                caption: format!("{:04X}", u32::from(it)),
                has_cue: false,
            },
        ));
    }
    let row = |heading: &str, remark: String, tiles| Row {
        heading: heading.into(),
        remark,
        strips: vec![Strip { label: String::new(), tiles }],
    };
    Ok(vec![
        row("sample", specimen.borrowings().unwrap_or_default(), lines),
        row("glyphs", String::new(), glyphs),
    ])
}

fn whole_room(tour: &mut RoomPreview, lens: &mut Lens) -> Result<Picture> {
    let (view, size, slack) = (tour.view(), tour.size(), tour.slack());
    // Where the room fits in the view, it stays where the game would put it.
    let inset = |slack: i32, corner: i32, view: i32| match slack {
        0 => -corner,
        _ if view > 4 * OVERLAP => OVERLAP,
        _ => 0,
    };
    let inset = Point::new(
        inset(slack.x, tour.corner().x, view.size().x),
        inset(slack.y, tour.corner().y, view.size().y),
    );
    let stride = |slack: i32, room: i32, view: i32, inset: i32| {
        (if slack == 0 { room } else { view - 2 * inset }).max(1)
    };
    let stride = Point::new(
        stride(slack.x, size.x, view.size().x, inset.x),
        stride(slack.y, size.y, view.size().y, inset.y),
    );
    let (mut pieces, mut right, mut bottom) = (Vec::new(), 0, 0);
    for y in (0..size.y).step_by(stride.y as usize) {
        let top = bottom;
        right = 0;
        for x in (0..size.x).step_by(stride.x as usize) {
            let part =
                Rect::sized(Point::new(x, y), stride).within(Rect::sized(Point::default(), size));
            tour.look_past_edges(part.start - inset);
            lens.expose(tour.world(), |canvas| tour.world().draw(canvas))?;
            let piece =
                lens.cut(Rect::sized(view.start + inset, part.size()).within(Rect::SCREEN))?;
            let corner = (right, top);
            (right, bottom) = (right + piece.width(), top + piece.height());
            ensure_fits(right, bottom)?;
            pieces.push((piece, corner));
        }
    }
    let mut canvas = RgbCanvas::new(right, bottom, Rgb::BLACK);
    for (piece, corner) in pieces {
        canvas.paste(&piece, 0..piece.width(), corner);
    }
    canvas.into_picture()
}
