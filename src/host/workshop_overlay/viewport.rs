//! Which part of the room the editor shows: its zoom, its scrolling and its scroll bars.

use rheum_video::Rgb;

use super::pen::fill;
use super::stage::Stage;
use rheum_engine::game::{Point, Rect};
use rheum_engine::session::Session;
use rheum_frontend::export::RgbCanvas;

const ZOOMS_PERCENT: [i32; 8] = [25, 50, 100, 200, 300, 400, 600, 800];
/// The index of 100%, at which the game's view just fits.
const USUAL_ZOOM: isize = 2;
const SCROLL_PIXELS: i32 = 32;
/// How far past its edges a room can be scrolled, to get at corners that lie outside it.
const MARGIN: i32 = 64;
/// In pixels of the window.
const BAR_WIDTH: i32 = 10;
const TRACK: Rgb = Rgb::from_hex(0x18_1820);
const THUMB: Rgb = Rgb::from_hex(0x80_86A8);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Axis {
    Across,
    Down,
}

/// What the mouse is scrolling by.
#[derive(Clone, Copy)]
enum Grip {
    Bar(Axis),
    /// This pixel of the room, which stays under the pointer.
    Room(Point),
}

#[derive(Default)]
pub(super) struct Viewport {
    /// How many steps in from the usual zoom.
    step: isize,
    grip: Option<Grip>,
    /// Whether the view has been moved away from the game's own camera.
    is_apart: bool,
}

impl Axis {
    fn of(self, point: Point) -> i32 {
        if self == Self::Across { point.x } else { point.y }
    }

    fn with(self, point: Point, value: i32) -> Point {
        if self == Self::Across { Point { x: value, ..point } } else { Point { y: value, ..point } }
    }
}

/// What to add to a pixel of the room to get its place on the screen.
pub(super) fn offset(session: &Session) -> Point {
    let (view, usual) = session.world().view();
    session.viewpoint.map_or(usual, |corner| view.start - corner)
}

/// A room with no background is as large as the view.
fn room_size(session: &Session) -> Point {
    Some(session.world().scenery().size)
        .filter(|it| it.x > 0)
        .unwrap_or(session.world().view().0.size())
}

impl Viewport {
    pub(super) fn zoom_percent(&self) -> i32 {
        ZOOMS_PERCENT[(USUAL_ZOOM + self.step) as usize]
    }

    /// The stage within `area`, which leaves room for the bars.
    pub(super) fn stage(&self, area: Rect, session: &Session) -> Stage {
        let (world, inner) =
            (session.world(), Rect { end: area.end - Point::new(BAR_WIDTH, BAR_WIDTH), ..area });
        Stage::new(inner, world.game().program.screen().end, world.view().0, self.zoom_percent())
    }

    /// The part of the room that can be seen.
    pub(super) fn visible(&self, area: Rect, session: &Session) -> Rect {
        self.stage(area, session).visible().moved(Point::default() - offset(session))
    }

    pub(super) fn pixel_at(&self, pointer: Point, area: Rect, session: &Session) -> Point {
        self.stage(area, session).pixel_at(pointer) - offset(session)
    }

    /// Keeps the view with the camera, unless it is apart. A session that has a viewpoint also leaves
    /// out the game's cursor and menu button, which the editor has no use for.
    pub(super) fn follow_camera(&self, session: &mut Session) {
        if !self.is_apart || session.viewpoint.is_none() {
            session.viewpoint = Some(session.world().story().camera.corner);
        }
    }

    pub(super) fn go_home(&mut self) {
        (self.step, self.is_apart) = (0, false);
    }

    /// Moves the view by some pixels of the room. A room that has been zoomed out to fit stays centred.
    pub(super) fn shift(&mut self, by: Point, area: Rect, session: &mut Session) {
        let (visible, room, margin) = (
            self.visible(area, session),
            room_size(session),
            MARGIN * 100 / self.zoom_percent().max(100),
        );
        let along = |axis: Axis| {
            let spare = axis.of(room) - axis.of(visible.size());
            let start = axis.of(visible.start);
            if spare <= 0 && self.step < 0 {
                return spare / 2 - start;
            }
            (start + axis.of(by)).clamp(spare.min(0) - margin, spare.max(0) + margin) - start
        };
        let corner = session.world().view().0.start - offset(session);
        session.viewpoint = Some(corner + Point::new(along(Axis::Across), along(Axis::Down)));
        self.is_apart = true;
    }

    pub(super) fn scroll(&mut self, way: Point, area: Rect, session: &mut Session) {
        self.shift(way * (SCROLL_PIXELS * 100 / self.zoom_percent()), area, session);
    }

    /// The way that the wheel scrolls: across, unless the room is out of view only above or below.
    pub(super) fn way_of_wheel(&self, area: Rect, session: &Session) -> Point {
        let (visible, room) = (self.visible(area, session).size(), room_size(session));
        if visible.x >= room.x && visible.y < room.y { Point::new(0, 1) } else { Point::new(1, 0) }
    }

    /// Zooms in or out, no further out than shows the whole room, with a pixel of the room kept under a pixel of the window.
    pub(super) fn zoom_by(
        &mut self,
        steps: i32,
        (pixel, at): (Point, Point),
        area: Rect,
        session: &mut Session,
    ) {
        let (visible, room) = (self.visible(area, session).size(), room_size(session));
        let least =
            if visible.x >= room.x && visible.y >= room.y { self.step.min(0) } else { -USUAL_ZOOM };
        self.step = (self.step + steps as isize)
            .clamp(least, ZOOMS_PERCENT.len() as isize - 1 - USUAL_ZOOM);
        if self.step == 0 && !session.world().can_scroll() {
            self.go_home();
        } else {
            self.shift(pixel - self.pixel_at(at, area, session), area, session);
        }
    }

    /// Each bar that has something to scroll, with its track.
    fn bars(&self, area: Rect, session: &Session) -> impl Iterator<Item = (Axis, Rect)> + use<> {
        let (inner, visible, room) =
            (self.stage(area, session).area, self.visible(area, session), room_size(session));
        let tracks = [
            (
                Axis::Across,
                Rect {
                    start: Point::new(area.start.x, inner.end.y),
                    end: Point::new(inner.end.x, area.end.y),
                },
            ),
            (
                Axis::Down,
                Rect {
                    start: Point::new(inner.end.x, area.start.y),
                    end: Point::new(area.end.x, inner.end.y),
                },
            ),
        ];
        tracks.into_iter().filter(move |(axis, _)| {
            axis.of(visible.start) > 0 || axis.of(visible.end) < axis.of(room)
        })
    }

    /// Takes hold of the bar under the pointer, and says whether there is one.
    pub(super) fn grip_bar(&mut self, pointer: Point, area: Rect, session: &mut Session) -> bool {
        self.grip = self
            .bars(area, session)
            .find(|(_, track)| track.contains(pointer))
            .map(|(axis, _)| Grip::Bar(axis));
        self.drag(pointer, area, session);
        self.grip.is_some()
    }

    pub(super) fn grip_room(&mut self, pointer: Point, area: Rect, session: &Session) {
        self.grip = Some(Grip::Room(self.pixel_at(pointer, area, session)));
    }

    pub(super) fn release(&mut self) {
        self.grip = None;
    }

    pub(super) fn drag(&mut self, pointer: Point, area: Rect, session: &mut Session) {
        let by = match self.grip {
            None => return,
            Some(Grip::Room(pixel)) => pixel - self.pixel_at(pointer, area, session),
            Some(Grip::Bar(axis)) => {
                let (visible, room) = (self.visible(area, session), axis.of(room_size(session)));
                let length = axis.of(self.stage(area, session).area.size()).max(1);
                let start =
                    axis.of(pointer - area.start) * room / length - axis.of(visible.size()) / 2;
                axis.with(
                    Point::default(),
                    start.min(room - axis.of(visible.size())).max(0) - axis.of(visible.start),
                )
            }
        };
        self.shift(by, area, session);
    }

    pub(super) fn draw_bars(&self, canvas: &mut RgbCanvas, area: Rect, session: &Session) {
        let (visible, room) = (self.visible(area, session), room_size(session));
        for (axis, track) in self.bars(area, session) {
            let place = |pixel| {
                axis.of(track.start) + axis.of(pixel) * axis.of(track.size()) / axis.of(room).max(1)
            };
            let thumb = Rect {
                start: axis.with(track.start, place(visible.start)),
                end: axis.with(track.end, place(visible.end)),
            };
            fill(canvas, track, TRACK);
            fill(canvas, thumb.within(track), THUMB);
        }
    }
}
