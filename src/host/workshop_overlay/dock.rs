//! The room editor's controls, laid out in rows under the room.

use std::collections::BTreeSet;

use rheum_video::{Fit, Picture, Rgb, Rgbi, TubeSize};
use strum::VariantArray;

use super::editor_overlay::Layer;
use super::pen::{Pen, fill};
use super::text_line::TextLine;
use crate::workshop::Workshop;
use crate::workshop::editor::{Choice, Control, Edit, Editor, Question, Style, Topic};
use rheum_engine::game::{Point, Rect};
use rheum_engine::world::World;
use rheum_frontend::export::{PANEL, RgbCanvas};

/// The toolbar, the list beside the form and the layers, and the status.
const ROWS: i32 = 9;
const LIST_ROWS: usize = ROWS as usize - 2;
const CHOICE_COLUMNS: usize = 2;
const CHOICES_TO_A_PAGE: usize = (LIST_ROWS - 1) * CHOICE_COLUMNS;
/// The widest caption that begins a row of the form.
const WIDEST_CAPTION: &str = "Baseline ";

const BUTTON: Rgb = Rgb::from_hex(0x34_3850);
const CHOSEN: Rgb = Rgb::from_hex(0x28_58C0);
const FIELD: Rgb = Rgb::BLACK;
const EDGE: Rgb = Rgb::from_hex(0x60_6480);

#[derive(Clone)]
pub(super) enum Action {
    Edit(Edit),
    Toggle(Layer),
    /// By so many steps.
    Zoom(i32),
    /// Moves the view of the room a step this way.
    Scroll(Point),
    /// Likewise, by so many notches of the wheel.
    Wheel(i8),
    /// Shows the room as the game does.
    Home,
    /// Moves the list or the choices by so many pages.
    Page(isize),
    /// The field that takes the keys.
    Type,
}

pub(super) struct Widget {
    area: Rect,
    control: Control<Action>,
}

/// What the dock shows, apart from the editor's own state.
pub(super) struct Contents<'a> {
    pub(super) editor: &'a Editor,
    pub(super) workshop: &'a Workshop,
    pub(super) world: &'a World,
    pub(super) hidden: &'a BTreeSet<Layer>,
    pub(super) zoom_percent: i32,
}

#[derive(Default)]
pub(super) struct Dock {
    /// What is typed for the question, and which question that is.
    pub(super) line: TextLine,
    asked: Option<Topic>,
    /// The first entry of the list that is in view, and the one that was last selected.
    list_top: usize,
    selected: Option<usize>,
    page: usize,
    /// The label of the choice that is pointed at, and its picture.
    preview: Option<(String, Option<Picture>)>,
}

/// The measures of a dock in one window.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) area: Rect,
    pen: Pen,
}

impl Grid {
    pub(super) fn new(size: (usize, usize)) -> Self {
        let (pen, end) = (Pen::for_window(size), Point::new(size.0 as i32, size.1 as i32));
        let height = ROWS * (pen.line_height() + 2 * pen.scale) + 2 * pen.scale;
        Self { area: Rect { start: Point::new(0, end.y - height), end }, pen }
    }

    fn gap(self) -> i32 {
        2 * self.pen.scale
    }

    /// A row, between two eighths of the dock's width.
    fn cell(self, row: usize, [from, to]: [i32; 2]) -> Rect {
        let (height, gap) = (self.pen.line_height(), self.gap());
        let x = |eighths| gap + (self.area.size().x - gap) * eighths / 8;
        let y = self.area.start.y + gap + row as i32 * (height + gap);
        Rect { start: Point::new(x(from), y), end: Point::new(x(to) - gap, y + height) }
    }

    /// Sets controls side by side. Fields share the spare width, and if there is none all shrink.
    fn row(
        self,
        area: Rect,
        controls: Vec<Control<Action>>,
        first_width: Option<i32>,
    ) -> Vec<Widget> {
        let natural = |(index, it): (usize, &Control<Action>)| match it.style {
            Style::Field => self.pen.width_of(WIDEST_CAPTION),
            _ => first_width
                .filter(|_| index == 0)
                .unwrap_or(self.pen.width_of(&it.text) + 3 * self.gap()),
        };
        let widths: Vec<_> = controls.iter().enumerate().map(natural).collect();
        let (wanted, room) = (
            widths.iter().sum::<i32>().max(1),
            area.size().x - self.gap() * (widths.len() as i32 - 1),
        );
        let fields = controls.iter().filter(|it| it.style == Style::Field).count().max(1) as i32;
        let mut left = area.start.x;
        let place = |(control, width): (Control<Action>, i32)| {
            let spare =
                if control.style == Style::Field { (room - wanted).max(0) / fields } else { 0 };
            let width = width * room.min(wanted) / wanted + spare;
            let start = Point::new(left, area.start.y);
            left += width + self.gap();
            Widget { area: Rect::sized(start, Point::new(width, area.size().y)), control }
        };
        controls.into_iter().zip(widths).map(place).collect()
    }
}

fn of_editor(controls: Vec<Control>) -> Vec<Control<Action>> {
    controls.into_iter().map(|it| it.map(Action::Edit)).collect()
}

fn page_buttons() -> [Control<Action>; 2] {
    [Control::button("Up", Action::Page(-1)), Control::button("Down", Action::Page(1))]
}

impl Dock {
    /// Starts a line for a new question, and brings a new selection into the list's view.
    pub(super) fn follow(&mut self, Contents { editor, workshop, world, .. }: &Contents) {
        let question = editor.question.as_ref();
        if self.asked.as_ref() != question.map(|it| &it.topic) {
            self.line = TextLine::selected(question.map(|it| it.words.clone()).unwrap_or_default());
            (self.asked, self.page, self.preview) = (question.map(|it| it.topic.clone()), 0, None);
        }
        let choices = question.map_or(0, |it| it.matching(&self.line.text()).count());
        self.page = self.page.min(choices.saturating_sub(1) / CHOICES_TO_A_PAGE);
        let list = editor.list(workshop, world);
        let selected = list.iter().position(|it| it.style == Style::Chosen);
        let shown = shown_of(list.len());
        if let Some(index) = selected.filter(|_| selected != self.selected) {
            self.list_top = self.list_top.clamp((index + 1).saturating_sub(shown), index);
        }
        (self.selected, self.list_top) = (selected, self.list_top.min(list.len() - shown));
    }

    /// Moves the choices by pages, or the list by `entries`.
    pub(super) fn scroll(&mut self, entries: isize) {
        if self.asked.is_some() {
            self.page = self.page.saturating_add_signed(entries.signum());
        } else {
            self.list_top = self.list_top.saturating_add_signed(entries);
        }
    }

    pub(super) fn turn(&mut self, pages: isize) {
        self.scroll(pages * (LIST_ROWS as isize - 1));
    }

    /// Reads the picture of the choice that is pointed at.
    pub(super) fn point_at(&mut self, pointer: Point, grid: Grid, question: Option<&Question>) {
        let pointed_at =
            question.and_then(|it| self.choices(it, grid).find(|(area, _)| area.contains(pointer)));
        if let Some((_, choice)) =
            pointed_at.filter(|it| self.preview.as_ref().is_none_or(|old| old.0 != it.1.label))
        {
            self.preview = Some((choice.label.clone(), choice.picture()));
        }
    }

    fn choices<'a>(
        &self,
        question: &'a Question,
        grid: Grid,
    ) -> impl Iterator<Item = (Rect, &'a Choice)> + use<'a> {
        let page = question
            .matching(&self.line.text())
            .skip(self.page * CHOICES_TO_A_PAGE)
            .take(CHOICES_TO_A_PAGE);
        page.enumerate().map(move |(index, choice)| {
            let (column, row) = ((index / (LIST_ROWS - 1)) as i32, index % (LIST_ROWS - 1));
            (grid.cell(row + 2, [3 * column, 3 * column + 3]), choice)
        })
    }

    pub(super) fn widgets(&self, grid: Grid, contents: &Contents) -> Vec<Widget> {
        let Contents { editor, workshop, world, .. } = contents;
        let mut toolbar = editor.toolbar();
        toolbar.extend([
            Control::button("Undo", Edit::Undo),
            Control::toggle("Save", workshop.unsaved_changes() > 0, Edit::Save),
        ]);
        let mut widgets = grid.row(grid.cell(0, [0, 8]), of_editor(toolbar), None);
        if let Some(question) = &editor.question {
            widgets.extend(self.question_widgets(question, grid));
            return widgets;
        }
        let list = of_editor(editor.list(workshop, world));
        let (count, shown) = (list.len(), shown_of(list.len()));
        let entries = list.into_iter().skip(self.list_top).take(shown).zip(1..);
        widgets
            .extend(entries.map(|(control, row)| Widget { area: grid.cell(row, [0, 2]), control }));
        if shown < count {
            let place = Control::caption(format!("{}/{count}", (self.list_top + shown).min(count)));
            widgets.extend(grid.row(
                grid.cell(LIST_ROWS, [0, 2]),
                page_buttons().into_iter().chain([place]).collect(),
                None,
            ));
        }
        let caption_width = Some(grid.pen.width_of(WIDEST_CAPTION) + 2 * grid.gap());
        for (controls, row) in editor.form(workshop, world).into_iter().zip(1..) {
            widgets.extend(grid.row(grid.cell(row, [2, 8]), of_editor(controls), caption_width));
        }
        let layers = Layer::VARIANTS
            .iter()
            .map(|it| Control::toggle(it, !contents.hidden.contains(it), Action::Toggle(*it)));
        let zoom = [
            Control::button("-", Action::Zoom(-1)),
            Control::caption(format!("{}%", contents.zoom_percent)),
            Control::button("+", Action::Zoom(1)),
        ];
        let view = [Control::caption("Show")].into_iter().chain(layers).chain(zoom).collect();
        widgets.extend(grid.row(grid.cell(LIST_ROWS, [2, 8]), view, caption_width));
        widgets
    }

    fn question_widgets(&self, question: &Question, grid: Grid) -> Vec<Widget> {
        let (typed, field) = (
            self.line.text(),
            Control { style: Style::Field, ..Control::button("", Action::Type) },
        );
        let mut controls = vec![Control::caption(question.prompt), field];
        if question.choices.is_none() {
            controls.push(Control::button("OK", Action::Edit(Edit::Reply(typed))));
        } else if question.matching(&typed).count() > CHOICES_TO_A_PAGE {
            controls.extend(page_buttons());
        }
        controls.push(Control::button("Cancel", Action::Edit(Edit::Cancel)));
        let mut widgets = grid.row(grid.cell(1, [0, 8]), controls, None);
        let choice = |(area, it): (Rect, &Choice)| Widget {
            area,
            control: Control::button(&it.label, Action::Edit(it.edit.clone())),
        };
        widgets.extend(self.choices(question, grid).map(choice));
        widgets
    }

    pub(super) fn action_at(
        &self,
        pointer: Point,
        grid: Grid,
        contents: &Contents,
    ) -> Option<Action> {
        self.widgets(grid, contents)
            .into_iter()
            .find(|it| it.area.contains(pointer))?
            .control
            .action
    }

    pub(super) fn draw(
        &self,
        canvas: &mut RgbCanvas,
        pointer: Point,
        contents: &Contents,
        status: &str,
    ) {
        let grid = Grid::new(canvas.size());
        let (pen, padding) = (grid.pen, Point::new(3 * grid.pen.scale, 0));
        fill(canvas, grid.area, PANEL);
        for Widget { area, control } in self.widgets(grid, contents) {
            let (paper, ink) = match control.style {
                Style::Caption => (PANEL, Rgbi::LightGrey),
                Style::Button => (BUTTON, Rgbi::White),
                Style::Chosen => (CHOSEN, Rgbi::White),
                Style::Field => (FIELD, Rgbi::Yellow),
            };
            let is_pointed_at = control.action.is_some() && area.contains(pointer);
            if is_pointed_at || control.style == Style::Field {
                let rim = Point::new(1, 1);
                fill(
                    canvas,
                    Rect { start: area.start - rim, end: area.end + rim },
                    if is_pointed_at { Rgb::WHITE } else { EDGE },
                );
            }
            fill(canvas, area, paper);
            let (corner, width) = (area.start + padding, area.size().x - padding.x);
            if let Some(Action::Type) = control.action {
                self.line.draw(canvas, pen, corner, width, ink.rgb());
            } else {
                pen.write(canvas, &control.text, corner, width, ink.rgb());
            }
        }
        if let Some((_, Some(picture))) = &self.preview {
            let area = Rect { end: grid.cell(LIST_ROWS, [6, 8]).end, ..grid.cell(2, [6, 8]) };
            let size = TubeSize::within(area.size().x.max(0) as usize, area.size().y as usize);
            if let Ok(small) = picture.on_tube(size, Fit::Contain) {
                canvas.paste(
                    &small,
                    0..small.width(),
                    (area.start.x as usize, area.start.y.max(0) as usize),
                );
            }
        }
        let area = grid.cell(ROWS as usize - 1, [0, 8]);
        pen.write(
            canvas,
            status,
            area.start + padding,
            area.size().x - padding.x,
            Rgbi::LightCyan.rgb(),
        );
    }
}

/// How many of a list's entries are in view. A long one gives its last row to its buttons.
fn shown_of(count: usize) -> usize {
    if count > LIST_ROWS { LIST_ROWS - 1 } else { count }
}
