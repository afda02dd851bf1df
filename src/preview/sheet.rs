//! All of a costume, a font or a room in one picture, taken a screen at a time.

use anyhow::Result;
use rheum_video::{Picture, Rgb};

use super::costume::FACINGS;
use super::font::{FontPreview, PAGE};
use super::room::RoomPreview;
use super::tiles::{Row, Strip, Tile, ensure_fits, lay_out};
use super::{
    AssetId, AssetPreview, CostumePreview, DisplayOptions, PreviewDisplay, PreviewOptions,
};
use crate::terminal::counted;
use rheum_engine::game::{Facing, Game, Name, Point, Rect};
use rheum_frontend::export::RgbCanvas;
use rheum_frontend::input::describe_conversion;

/// The pixels dropped from each edge of a view of a large room, since a monitor's edges are not
/// like its middle. Every dither's pattern divides this evenly.
const OVERLAP: i32 = 16;

pub(crate) fn sheet_of(
    game: &Game,
    asset_id: &AssetId,
    options: &PreviewOptions,
    display_options: DisplayOptions,
) -> Result<Picture> {
    let preview = AssetPreview::new(game, asset_id, options)?;
    let mut display = PreviewDisplay::new(display_options, &preview)?;
    let (facts, rows) = match preview {
        AssetPreview::Costume(preview) => {
            let facts = format!("{}%", preview.preview_world().scale_percent());
            (facts, costume_rows(&preview, options, &mut display)?)
        }
        AssetPreview::Font(preview) => (preview.facts(), font_rows(&preview, &mut display)?),
        AssetPreview::Room(mut preview) => return whole_room(&mut preview, &mut display),
    };
    let card = describe_conversion(display.converter());
    let remark = format!("{facts}, {} ({card})", display_options.backend.mode().name);
    let title = Row { heading: asset_id.to_string(), remark, strips: Vec::new() };
    lay_out(&[title].into_iter().chain(rows).collect::<Vec<_>>())
}

fn costume_rows(
    preview: &CostumePreview,
    options: &PreviewOptions,
    display: &mut PreviewDisplay,
) -> Result<Vec<Row>> {
    let costume = preview.costume();
    let actions = if options.animations.is_empty() {
        costume.repertoire()
    } else {
        options.animations.clone()
    };
    let facings = options.facing.map_or(FACINGS.into(), |facing| vec![facing]);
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
                strips.push(Strip { label, tiles: frames_of(preview, action, facing, display)? });
            }
        }
        let transitions = preview.transitions_with(action);
        let remarks: Vec<_> = transitions.iter().map(ToString::to_string).collect();
        Ok(Row { heading: action.to_string(), remark: remarks.join("; "), strips })
    };
    actions.iter().map(row).collect()
}

fn frames_of(
    preview: &CostumePreview,
    action: &Name,
    facing: Facing,
    display: &mut PreviewDisplay,
) -> Result<Vec<Tile>> {
    let (animation, _) = preview.costume().animation(action.as_str(), facing);
    let area = preview.area_of(std::slice::from_ref(action));
    let tile = |(step, ticks): (usize, u64)| {
        let still = preview.still(action, facing, step);
        display.draw_with(still.preview_world().world(), |canvas| still.draw_alone(canvas))?;
        let caption = format!("{}: {}", step + 1, counted(ticks as usize, "tick"));
        Ok(Tile { picture: display.crop(area)?, caption, has_cue: animation.has_cue_on(step) })
    };
    animation.step_ticks().enumerate().map(tile).collect()
}

fn font_rows(preview: &FontPreview, display: &mut PreviewDisplay) -> Result<Vec<Row>> {
    let (mut lines, mut glyphs) = (Vec::new(), Vec::new());
    for line in preview.sample_lines() {
        display.draw_with(preview.world(), |canvas| preview.draw_line(canvas, line, 0))?;
        let picture = display.crop(preview.line_area())?;
        lines.push(Tile { picture, caption: String::new(), has_cue: false });
    }
    let cells = preview.cells_in(PAGE);
    for page in preview.characters().chunks(cells.len()) {
        display.draw_with(preview.world(), |canvas| preview.draw_glyphs(canvas, page, &cells))?;
        glyphs.extend(display.crop_each(&cells[..page.len()])?.into_iter().zip(page).map(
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
        row("sample", preview.borrowed_glyphs().unwrap_or_default(), lines),
        row("glyphs", String::new(), glyphs),
    ])
}

/// Scrolls over the room, and joins what the monitor shows of each view into one picture.
fn whole_room(preview: &mut RoomPreview, display: &mut PreviewDisplay) -> Result<Picture> {
    let (view, size, scroll_range) = (preview.view(), preview.size(), preview.scroll_range());
    // Where the room fits in the view, it stays where the game would put it.
    let inset = |scroll_range: i32, corner: i32, view: i32| match scroll_range {
        0 => -corner,
        _ if view > 4 * OVERLAP => OVERLAP,
        _ => 0,
    };
    let inset = Point::new(
        inset(scroll_range.x, preview.corner().x, view.size().x),
        inset(scroll_range.y, preview.corner().y, view.size().y),
    );
    let stride = |scroll_range: i32, room: i32, view: i32, inset: i32| {
        (if scroll_range == 0 { room } else { view - 2 * inset }).max(1)
    };
    let stride = Point::new(
        stride(scroll_range.x, size.x, view.size().x, inset.x),
        stride(scroll_range.y, size.y, view.size().y, inset.y),
    );
    let (mut pieces, mut right, mut bottom) = (Vec::new(), 0, 0);
    for y in (0..size.y).step_by(stride.y as usize) {
        let top = bottom;
        right = 0;
        for x in (0..size.x).step_by(stride.x as usize) {
            let part =
                Rect::sized(Point::new(x, y), stride).within(Rect::sized(Point::default(), size));
            preview.look_past_edges(part.start - inset);
            display.draw_with(preview.world(), |canvas| preview.world().draw(canvas))?;
            let piece = display.crop(
                Rect::sized(view.start + inset, part.size())
                    .within(preview.world().game().program.screen()),
            )?;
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
