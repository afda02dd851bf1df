//! What the room editor draws. It is drawn at the window's own resolution, and passes through no
//! card.

use std::collections::BTreeSet;

use rheum_video::Rgb;

use super::debug_draw::DebugDraw;
use crate::host::decoration::draw_band;
use crate::terminal::counted;
use crate::workshop::editor::{Editor, Part, Selection, Shape, corners_of};
use rheum_engine::game::{Facing, Point, Rect, WalkBox};
use rheum_engine::session::Session;
use rheum_engine::world::World;
use rheum_engine::world::tools::Plan;
use rheum_frontend::export::RgbCanvas;
use rheum_frontend::export::{PANEL, text_scale};

const BOX: Rgb = Rgb::from_hex(0x55_FF55);
const AREA: Rgb = Rgb::from_hex(0xFF_FF55);
const POINT: Rgb = Rgb::from_hex(0x55_FFFF);
const PATH: Rgb = Rgb::WHITE;
/// The colour of a box that is off, and of a thing that is gone or cannot be clicked.
const IDLE: Rgb = Rgb::from_hex(0xAA_AAAA);
const WRONG: Rgb = Rgb::from_hex(0xFF_5555);
const Z_PLANES: [Rgb; 3] =
    [Rgb::from_hex(0xFF_40FF), Rgb::from_hex(0xFF_9020), Rgb::from_hex(0x40_80FF)];

/// A part of the drawing that can be hidden. Its number is the key that toggles it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::FromRepr)]
#[repr(u8)]
pub(super) enum Layer {
    Boxes = 1,
    Things,
    ZPlanes,
    Paths,
    Strips,
}

#[derive(Default)]
pub(super) struct EditorOverlay {
    hidden: BTreeSet<Layer>,
}

impl EditorOverlay {
    pub(super) fn toggle(&mut self, layer: Layer) {
        self.hidden = &self.hidden ^ &[layer].into();
    }

    pub(super) fn draw(
        &self,
        canvas: &mut RgbCanvas,
        editor: &Editor,
        session: &Session,
        unsaved: usize,
    ) {
        let (world, size) = (session.as_drawn(), canvas.size());
        let (plan, shapes) = (world.plan(), editor.shapes(&world));
        let mut draw = DebugDraw::new(canvas, plan.offset, session.world().game().program.screen());
        let shows = |layer| !self.hidden.contains(&layer);

        // The picture is dimmed, since thin lines are lost on a dither at full brightness.
        draw.tint(draw.visible_area(), Rgb::BLACK, 35);
        if shows(Layer::ZPlanes) {
            draw_z_planes(&mut draw, &world);
        }
        for (columns, lines) in session.frame().dirty().areas().filter(|_| shows(Layer::Strips)) {
            let corner = |x: usize, y: usize| Point::new(x as i32, y as i32) - plan.offset;
            let strip = Rect {
                start: corner(columns.start, lines.start),
                end: corner(columns.end, lines.end),
            };
            draw.tint(strip, WRONG, 22);
        }
        if shows(Layer::Boxes) {
            draw_boxes(&mut draw, &shapes, &plan, &world);
        }
        if shows(Layer::Things) {
            draw_things(&mut draw, &shapes, &plan, &world);
        }
        for path in plan.paths.iter().filter(|_| shows(Layer::Paths)) {
            path.windows(2).for_each(|leg| draw.line(leg[0], leg[1], PATH, 2));
            for &turn in path {
                draw.dot(turn, PATH, 2);
            }
        }

        let selection = editor.selection.as_ref();
        let selected =
            shapes.iter().find(|it| Some(&it.part) == selection.and_then(Selection::part));
        if let Some(shape) = selected {
            draw.outline(&shape.corners, if shape.is_convex() { Rgb::WHITE } else { WRONG }, 2);
            for (index, &corner) in shape.corners.iter().enumerate() {
                let is_held = selection.and_then(Selection::corner) == Some(index);
                draw.dot(corner, if is_held { WRONG } else { Rgb::WHITE }, 4);
            }
        }
        let what = match (selected, selection) {
            (Some(shape), _) => describe(shape),
            (_, Some(Selection::Thing(thing))) => {
                format!("{thing}: A gives it an area, and S a stand point")
            }
            _ => "F1 lists the keys".into(),
        };
        let unsaved = if unsaved > 0 {
            format!("  {} to save", counted(unsaved, "change"))
        } else {
            String::new()
        };
        let status = format!("{}  {what}{unsaved}", editor.pointer);
        let (scale, font) = (text_scale(size.1), rheum_engine::font::Font::builtin());
        let status = font.shorten(&status, (size.0 / scale) as i32 - 4);
        draw_band(
            canvas,
            size.1.saturating_sub(RgbCanvas::measure("", scale).1 + 2 * scale),
            &status,
            PANEL,
        );
    }
}

fn describe(shape: &Shape) -> String {
    let corners = match shape.part {
        Part::Area(_) => shape.corners.iter().step_by(2),
        _ => shape.corners.iter().step_by(1),
    };
    format!("{}: {}", shape.part, corners.map(Point::to_string).collect::<Vec<_>>().join(" "))
}

fn draw_z_planes(draw: &mut DebugDraw, world: &World) {
    let visible_area = draw.visible_area();
    for mask in &world.scenery().masks {
        let colour = Z_PLANES[usize::from(mask.number) % Z_PLANES.len()];
        let covered: Vec<_> =
            visible_area.points().filter(|&it| mask.stencil.at(it).is_some()).collect();
        for run in covered.chunk_by(|a, b| *a + Point::new(1, 0) == *b) {
            draw.tint(Rect::spanning(run[0], run[run.len() - 1]), colour, 35);
        }
        let across = || covered.iter().map(|it| it.x);
        if let Some((left, right)) = across().min().zip(across().max()) {
            draw.line(Point::new(left, mask.baseline), Point::new(right, mask.baseline), colour, 1);
            draw.label(&format!("z-plane {}", mask.number), covered[0], colour);
        }
    }
}

fn draw_boxes(draw: &mut DebugDraw, shapes: &[Shape], plan: &Plan, world: &World) {
    let room = world.story().room.as_ref().and_then(|room| world.game().program.rooms.get(room));
    let boxes = shapes.iter().zip(room.into_iter().flat_map(|room| &room.boxes)).zip(&plan.is_open);
    for ((shape, WalkBox { name, scale_percent, behind, .. }), &is_open) in boxes {
        let colour = if is_open { BOX } else { IDLE };
        draw.outline(&shape.corners, colour, 2);
        shape.corners.iter().for_each(|&corner| draw.dot(corner, colour, 3));
        let scale = scale_percent.map(|[top, bottom]| {
            if top == bottom { format!(" {top}%") } else { format!(" {top}% to {bottom}%") }
        });
        let behind = behind.as_ref().map(|planes| format!(" behind {planes:?}"));
        let off = (!is_open).then(|| " off".to_owned());
        let text: String =
            [Some(name.to_string()), scale, behind, off].into_iter().flatten().collect();
        draw.label_within(&text, shape.bounds(), colour);
    }
    for (pair, doorway) in world.scenery().floor.links() {
        let colour =
            if pair.iter().all(|&it| plan.is_open.get(it) == Some(&true)) { BOX } else { IDLE };
        for shape in pair.iter().filter_map(|&index| shapes.get(index)) {
            let middle = shape.bounds().centre();
            let length = doorway.fine_distance(middle);
            draw.line(doorway, doorway.towards(middle, length.min(6 * 256), length), colour, 2);
        }
        draw.dot(doorway, colour, 3);
    }
}

fn draw_things(draw: &mut DebugDraw, shapes: &[Shape], plan: &Plan, world: &World) {
    for thing in &plan.things {
        let Some(area) = thing.area else { continue };
        let colour = if thing.is_touchable { AREA } else { IDLE };
        draw.outline(&corners_of(area), colour, 1);
        let state = thing.state.as_ref().map(|state| format!(": {state}")).unwrap_or_default();
        let scale = thing.scale_percent.map(|percent| format!(" {percent}%")).unwrap_or_default();
        draw.label_within(
            &format!("{}{state}{scale}", thing.name),
            Rect { end: Point { y: area.start.y + 1, ..area.end }, ..area },
            colour,
        );
    }
    for shape in shapes {
        let Some(name) = shape.part.thing() else { continue };
        let (now, point) = (plan.things.iter().find(|it| it.name == *name), shape.corners[0]);
        match shape.part {
            Part::Area(_) => {
                let is_there =
                    now.is_some_and(|it| it.area == Some(shape.bounds()) && it.is_touchable);
                let colour = if is_there { AREA } else { IDLE };
                draw.outline(&shape.corners, colour, 1);
                shape.corners.iter().for_each(|&corner| draw.dot(corner, colour, 2));
                if now.is_none() {
                    draw.label_within(name.as_str(), shape.bounds(), IDLE);
                }
            }
            Part::StandAt(_) => {
                if let Some(area) = now.and_then(|it| it.area) {
                    draw.dotted(point, area.nearest(point), POINT);
                }
                let facing = world.game().program.things.get(name).and_then(|it| it.stand_facing);
                let step = facing.map_or(Point::new(0, 0), Facing::step);
                draw.line(point, point + Point::new(5 * step.x, 4 * step.y), POINT, 2);
                draw.dot(point, POINT, 3);
            }
            _ => draw.dot(point, AREA, 3),
        }
    }
}
