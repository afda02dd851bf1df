//! What the room editor draws over the room. It is drawn at the window's own resolution, and passes
//! through no card.

use std::collections::BTreeSet;

use rheum_video::Rgb;

use super::debug_draw::DebugDraw;
use super::stage::Stage;
use crate::workshop::editor::{Editor, Part, Selection, Shape, corners_of};
use rheum_engine::game::{Facing, Point, Rect, WalkBox};
use rheum_engine::session::Session;
use rheum_engine::world::World;
use rheum_engine::world::tools::{Plan, ThingPlan};
use rheum_frontend::export::RgbCanvas;

const BOX: Rgb = Rgb::from_hex(0x55_FF55);
const REGION: Rgb = Rgb::from_hex(0xFF_B0D0);
const AREA: Rgb = Rgb::from_hex(0xFF_FF55);
const POINT: Rgb = Rgb::from_hex(0x55_FFFF);
const PATH: Rgb = Rgb::WHITE;
/// The colour of a box that is off, and of a thing that is gone or cannot be clicked.
const IDLE: Rgb = Rgb::from_hex(0xBB_BBBB);
const WRONG: Rgb = Rgb::from_hex(0xFF_5555);
const Z_PLANES: [Rgb; 3] =
    [Rgb::from_hex(0xFF_70FF), Rgb::from_hex(0xFF_9020), Rgb::from_hex(0x70_A8FF)];

/// A part of the drawing that can be hidden. Its number is the key that toggles it.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    strum::FromRepr,
    strum::VariantArray,
)]
#[repr(u8)]
pub(super) enum Layer {
    Boxes = 1,
    Things,
    #[strum(to_string = "Z-planes")]
    ZPlanes,
    Paths,
    Strips,
}

struct Drawing<'a> {
    draw: DebugDraw<'a>,
    world: &'a World,
    plan: Plan,
    shapes: Vec<Shape>,
    /// What is selected or pointed at, and so has a large label.
    noticed: Vec<Selection>,
}

pub(super) fn draw(
    canvas: &mut RgbCanvas,
    stage: Stage,
    editor: &Editor,
    hidden: &BTreeSet<Layer>,
    session: &Session,
) {
    let world = &*session.as_drawn();
    let (plan, shapes, shows) =
        (world.plan(), editor.shapes(world), |layer| !hidden.contains(&layer));
    let is_pointing =
        stage.visible().contains(editor.pointer + plan.offset) && editor.dragged_by().is_none();
    let pointed_at = editor.under_pointer(world).into_iter().next().filter(|_| is_pointing);
    let noticed = editor.selection.clone().into_iter().chain(pointed_at).collect();
    let mut drawing =
        Drawing { draw: DebugDraw::new(canvas, stage, plan.offset), world, plan, shapes, noticed };
    // The picture is dimmed, so that a line stands out from art of its own colour.
    drawing.draw.tint(drawing.draw.visible_area(), Rgb::BLACK, 25);
    if shows(Layer::ZPlanes) {
        drawing.z_planes();
    }
    for (columns, lines) in session.frame().dirty().areas().filter(|_| shows(Layer::Strips)) {
        let corner = |x: usize, y: usize| Point::new(x as i32, y as i32) - drawing.plan.offset;
        let strip =
            Rect { start: corner(columns.start, lines.start), end: corner(columns.end, lines.end) };
        drawing.draw.tint(strip.within(drawing.draw.visible_area()), WRONG, 22);
    }
    if shows(Layer::Boxes) {
        drawing.floor();
    }
    if shows(Layer::Things) {
        drawing.things(editor);
    }
    for path in drawing.plan.paths.iter().filter(|_| shows(Layer::Paths)) {
        drawing.draw.line(path, PATH, 2);
        drawing.draw.dots(path, PATH, 2);
    }
    drawing.selection(editor.selection.as_ref());
    let sketch = editor.sketch(world);
    if editor.is_outlining() {
        drawing.draw.line(&sketch, Rgb::WHITE, 2);
    } else {
        drawing.draw.outline(&sketch, Rgb::WHITE, 2);
    }
    drawing.draw.dots(&sketch, Rgb::WHITE, 3);
    drawing.draw.finish();
}

/// The first line of a rectangle, above which its label goes.
fn top_of(area: Rect) -> Rect {
    Rect { end: Point { y: area.start.y + 1, ..area.end }, ..area }
}

impl Drawing<'_> {
    fn label(&mut self, of: &Selection, text: &str, area: Rect, colour: Rgb) {
        if self.noticed.iter().any(|it| it.is_of_same(of)) {
            self.draw.large_label(text, area, colour);
        } else {
            self.draw.label(text, area, colour);
        }
    }

    fn z_planes(&mut self) {
        for mask in &self.world.scenery().masks {
            let (colour, part) =
                (Z_PLANES[usize::from(mask.number) % Z_PLANES.len()], Part::ZPlane(mask.number));
            let in_view = mask.bounds.within(self.draw.visible_area());
            let covered: Vec<_> =
                in_view.points().filter(|&it| mask.stencil.at(it).is_some()).collect();
            for run in covered.chunk_by(|a, b| *a + Point::new(1, 0) == *b) {
                self.draw.tint(Rect::spanning(run[0], run[run.len() - 1]), colour, 35);
            }
            for baseline in self.shapes.iter().filter(|it| it.part == part) {
                self.draw.line(&baseline.corners, colour, 2);
            }
            if let Some(&first) = covered.first() {
                self.label(
                    &Selection::Shape(part),
                    &format!("z-plane {}", mask.number),
                    Rect::spanning(first, first),
                    colour,
                );
            }
        }
    }

    fn floor(&mut self) {
        let Some(room) =
            self.world.story().room.as_ref().and_then(|it| self.world.game().program.rooms.get(it))
        else {
            return;
        };
        for shape in self.shapes.clone() {
            let (text, colour) = match shape.part {
                Part::Box(index) if self.plan.is_open[index] => {
                    (describe_box(&room.boxes[index]), BOX)
                }
                Part::Box(index) => (describe_box(&room.boxes[index]) + " off", IDLE),
                Part::Region(index) => (room.regions[index].name.to_string(), REGION),
                _ => continue,
            };
            self.draw.outline(&shape.corners, colour, 2);
            self.draw.dots(&shape.corners, colour, 3);
            self.label(&Selection::Shape(shape.part.clone()), &text, shape.bounds(), colour);
        }
        for (pair, doorway) in self.world.scenery().floor.links() {
            let colour = if pair.iter().all(|&it| self.plan.is_open.get(it) == Some(&true)) {
                BOX
            } else {
                IDLE
            };
            for shape in pair.iter().filter_map(|&index| self.shapes.get(index)) {
                let middle = shape.bounds().centre();
                let length = doorway.fine_distance(middle);
                self.draw.line(
                    &[doorway, doorway.towards(middle, length.min(6 * 256), length)],
                    colour,
                    2,
                );
            }
            self.draw.dot(doorway, colour, 3);
        }
    }

    fn things(&mut self, editor: &Editor) {
        for thing in self.world.plan().things {
            let Some(area) = thing.area else { continue };
            let (own, colour) = (
                Selection::Thing(thing.name.clone()),
                if thing.is_touchable { AREA } else { IDLE },
            );
            self.label(&own, &describe_thing(&thing), top_of(area), colour);
            if editor.selection == Some(own) {
                self.draw.outline(
                    &corners_of(area.moved(editor.dragged_by().unwrap_or_default())),
                    Rgb::WHITE,
                    2,
                );
            } else {
                self.draw.outline(&corners_of(area), colour, 2);
            }
        }
        for shape in self.shapes.clone() {
            let Some(name) = shape.part.thing() else { continue };
            let (now, point) =
                (self.plan.things.iter().find(|it| it.name == *name), shape.corners[0]);
            match shape.part {
                Part::Area(_) => {
                    let is_there =
                        now.is_some_and(|it| it.area == Some(shape.bounds()) && it.is_touchable);
                    let colour = if is_there { AREA } else { IDLE };
                    self.draw.outline(&shape.corners, colour, 2);
                    self.draw.dots(&shape.corners, colour, 2);
                    if now.is_none() {
                        self.label(
                            &Selection::Thing(name.clone()),
                            name.as_str(),
                            top_of(shape.bounds()),
                            IDLE,
                        );
                    }
                }
                Part::StandAt(_) => {
                    if let Some(area) = now.and_then(|it| it.area) {
                        self.draw.dotted(&[point, area.nearest(point)], POINT);
                    }
                    let facing =
                        self.world.game().program.things.get(name).and_then(|it| it.stand_facing);
                    let step = facing.map_or(Point::new(0, 0), Facing::step);
                    self.draw.line(&[point, point + Point::new(5 * step.x, 4 * step.y)], POINT, 2);
                    self.draw.dot(point, POINT, 3);
                }
                Part::Baseline(_) => self.draw.line(&shape.corners, Z_PLANES[1], 3),
                _ => self.draw.dot(point, AREA, 3),
            }
        }
    }

    fn selection(&mut self, selection: Option<&Selection>) {
        for shape in &self.shapes {
            let is_selected = Some(&shape.part) == selection.and_then(Selection::part);
            match shape.part {
                Part::Scale(..) => {
                    let (figure, percent) = shape.figure(self.world);
                    self.draw.outline(&corners_of(figure), Rgb::WHITE, 1);
                    self.draw.large_label(&format!("{percent}%"), figure, Rgb::WHITE);
                }
                _ if is_selected => self.draw.outline(
                    &shape.corners,
                    if shape.is_convex() { Rgb::WHITE } else { WRONG },
                    2,
                ),
                _ => continue,
            }
            for (index, &corner) in shape.handles().iter().enumerate() {
                let is_held = is_selected && selection.and_then(Selection::corner) == Some(index);
                self.draw.dot(corner, if is_held { WRONG } else { Rgb::WHITE }, 4);
            }
        }
    }
}

fn describe_box(WalkBox { name, scale_percent, behind, .. }: &WalkBox) -> String {
    let scale = scale_percent.map(|[top, bottom]| {
        if top == bottom { format!(" {top}%") } else { format!(" {top}% to {bottom}%") }
    });
    let behind = behind.as_ref().map(|planes| format!(" behind {planes:?}"));
    [Some(name.to_string()), scale, behind].into_iter().flatten().collect()
}

fn describe_thing(ThingPlan { name, state, scale_percent, .. }: &ThingPlan) -> String {
    let state = state.as_ref().map(|state| format!(": {state}")).unwrap_or_default();
    let scale = scale_percent.map(|percent| format!(" {percent}%")).unwrap_or_default();
    format!("{name}{state}{scale}")
}
