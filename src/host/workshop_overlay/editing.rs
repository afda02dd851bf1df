//! The room editor in the window: where the mouse's events go, and what is drawn.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use rheum_video::{Picture, Rgb, TubeSize};
use winit::event::MouseButton;

use super::dock::{Action, Contents, Dock, Grid};
use super::editor_overlay::{self, Layer};
use super::viewport::{self, Viewport};
use crate::terminal::counted;
use crate::workshop::Workshop;
use crate::workshop::editor::{Edit, Editor, Part, Selection, Shape};
use rheum_engine::game::{Point, Rect};
use rheum_engine::session::Session;
use rheum_frontend::export::RgbCanvas;

/// How near the pointer must come to a corner, in pixels of the window.
const REACH: i32 = 9;
const STATUS_GAP: &str = "    ";
const SURROUND: Rgb = Rgb::from_hex(0x28_2830);

pub(super) struct Editing {
    pub(super) editor: Editor,
    pub(super) dock: Dock,
    viewport: Viewport,
    hidden: BTreeSet<Layer>,
}

/// The window, as the editor shares it.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) size: (usize, usize),
    /// The part above the dock.
    pub(super) above: Rect,
    /// Whether the dock is the editor's, and not the console's.
    pub(super) has_dock: bool,
    pub(super) pointer: Point,
}

impl Editing {
    /// The strips flicker, so they show only when asked for.
    pub(super) fn new() -> Self {
        let (editor, dock, viewport) = Default::default();
        Self { editor, dock, viewport, hidden: [Layer::Strips].into() }
    }

    fn contents<'a>(&'a self, workshop: &'a Workshop, session: &'a Session) -> Contents<'a> {
        let (editor, hidden, zoom_percent) =
            (&self.editor, &self.hidden, self.viewport.zoom_percent());
        Contents { editor, workshop, world: session.world(), hidden, zoom_percent }
    }

    /// Catches up with the room on show, the pointer, and the editor's last edit.
    pub(super) fn follow(&mut self, layout: Layout, workshop: &Workshop, session: &mut Session) {
        if self.editor.follow(session.world()) {
            self.viewport = Viewport::default();
        }
        self.viewport.follow_camera(session);
        self.viewport.drag(layout.pointer, layout.above, session);
        self.editor.pointer = self.viewport.pixel_at(layout.pointer, layout.above, session);
        self.editor.reach = self.viewport.stage(layout.above, session).pixels_in(REACH);
        let mut dock = std::mem::take(&mut self.dock);
        dock.follow(&self.contents(workshop, session));
        dock.point_at(layout.pointer, Grid::new(layout.size), self.editor.question.as_ref());
        self.dock = dock;
    }

    pub(super) fn act(
        &mut self,
        action: Action,
        layout: Layout,
        workshop: &mut Workshop,
        session: &mut Session,
    ) -> Result<()> {
        let area = layout.above;
        match action {
            Action::Edit(
                Edit::AddBox
                | Edit::AddObject
                | Edit::AddArea
                | Edit::AddStandPoint
                | Edit::AddCorner,
            ) if !area.contains(layout.pointer) => bail!("point at the room first"),
            Action::Edit(edit) => {
                let (room, is_listed) =
                    (session.world().story().room.clone(), matches!(edit, Edit::Select(_)));
                let outcome = self.editor.edit(edit, workshop, session);
                if room != session.world().story().room {
                    self.viewport = Viewport::default();
                }
                let visible = self.viewport.visible(area, session);
                if let Some(bounds) = self
                    .selected_area(session)
                    .filter(|it| is_listed && it.within(visible).is_empty())
                {
                    self.viewport.shift(bounds.centre() - visible.centre(), area, session);
                }
                return outcome;
            }
            Action::Toggle(layer) => self.hidden = &self.hidden ^ &[layer].into(),
            Action::Zoom(steps) => {
                let middle = self
                    .selected_area(session)
                    .unwrap_or(self.viewport.visible(area, session))
                    .centre();
                let fixed = if area.contains(layout.pointer) {
                    (self.editor.pointer, layout.pointer)
                } else {
                    (middle, area.centre())
                };
                self.viewport.zoom_by(steps, fixed, area, session);
            }
            Action::Scroll(way) => self.viewport.scroll(way, area, session),
            Action::Wheel(notches) => {
                let way = self.viewport.way_of_wheel(area, session) * notches.into();
                self.viewport.scroll(way, area, session);
            }
            Action::Home => self.viewport.go_home(),
            Action::Page(pages) => self.dock.turn(pages),
            Action::Type => {}
        }
        Ok(())
    }

    fn selected_shape(&self, session: &Session) -> Option<Shape> {
        let part = self.editor.selection.as_ref()?.part()?;
        self.editor.shapes(session.world()).into_iter().find(|it| it.part == *part)
    }

    fn selected_area(&self, session: &Session) -> Option<Rect> {
        let of_thing = || session.world().plan().area_of(self.editor.selection.as_ref()?.thing()?);
        self.selected_shape(session).map(|it| it.bounds()).or_else(of_thing)
    }

    pub(super) fn click(
        &mut self,
        (button, is_pressed): (MouseButton, bool),
        layout: Layout,
        workshop: &mut Workshop,
        session: &mut Session,
    ) -> Result<()> {
        let Layout { above, pointer, .. } = layout;
        self.viewport.release();
        let action = match button {
            MouseButton::Left if !is_pressed => Some(Action::Edit(Edit::Release)),
            _ if !is_pressed => None,
            MouseButton::Left if !above.contains(pointer) => {
                let contents = self.contents(workshop, session);
                self.dock
                    .action_at(pointer, Grid::new(layout.size), &contents)
                    .filter(|_| layout.has_dock)
            }
            _ if !above.contains(pointer) => None,
            MouseButton::Left if self.viewport.grip_bar(pointer, above, session) => None,
            MouseButton::Left => Some(Action::Edit(Edit::Press)),
            MouseButton::Right if self.editor.is_busy() => Some(Action::Edit(Edit::Cancel)),
            MouseButton::Right => Some(Action::Edit(Edit::Stroll)),
            _ => {
                self.viewport.grip_room(pointer, above, session);
                None
            }
        };
        action.map_or(Ok(()), |action| self.act(action, layout, workshop, session))
    }

    fn status(&self, layout: Layout, workshop: &Workshop, session: &Session) -> String {
        let editor = &self.editor;
        let what = match (&editor.question, &editor.tool, self.selected_shape(session)) {
            (Some(question), ..) if question.choices.is_some() => {
                "Click one, or type part of it and press Enter".into()
            }
            (Some(_), ..) => "Type, and press Enter".into(),
            (_, Some(tool), _) => tool.hint(),
            _ if editor.selection.as_ref().and_then(Selection::walk_box).is_some()
                && editor.dragged_by().is_none() =>
            {
                "Drag the head of a figure to set the scale there".into()
            }
            (.., Some(shape)) => describe(&shape),
            _ => "F1 lists the keys".into(),
        };
        let pointer = layout.above.contains(layout.pointer).then(|| editor.pointer.to_string());
        let unsaved = Some(workshop.unsaved_changes())
            .filter(|&it| it > 0)
            .map(|it| counted(it, "change") + " to save");
        [pointer, Some(what), unsaved].into_iter().flatten().collect::<Vec<_>>().join(STATUS_GAP)
    }

    /// The status line begins with `news`.
    pub(super) fn draw(
        &self,
        layout: Layout,
        tube: &dyn Fn(TubeSize) -> Result<Picture>,
        news: &[&str],
        workshop: &Workshop,
        session: &Session,
    ) -> Result<RgbCanvas> {
        let stage = self.viewport.stage(layout.above, session);
        // The card shows one screen of a large room. The rest is its background as it was painted.
        let (game, offset) = (session.world().game(), viewport::offset(session));
        let room = session.world().story().room.as_ref().and_then(|it| game.program.rooms.get(it));
        let background = room.and_then(|it| it.background).map(|it| game.media.picture(it));
        let beyond =
            |pixel| background.and_then(|it| it.colour_at(pixel - offset)).unwrap_or(SURROUND);
        let mut canvas = stage.canvas(layout.size, tube, beyond)?;
        editor_overlay::draw(&mut canvas, stage, &self.editor, &self.hidden, session);
        self.viewport.draw_bars(&mut canvas, layout.above, session);
        if layout.has_dock {
            let status =
                [news, &[&self.status(layout, workshop, session)]].concat().join(STATUS_GAP);
            self.dock.draw(&mut canvas, layout.pointer, &self.contents(workshop, session), &status);
        }
        Ok(canvas)
    }
}

fn describe(shape: &Shape) -> String {
    let corners = shape.corners.iter().step_by(if let Part::Area(_) = shape.part { 2 } else { 1 });
    format!("{}: {}", shape.part, corners.map(Point::to_string).collect::<Vec<_>>().join(" "))
}
