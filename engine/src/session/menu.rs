//! The menu: saving, loading, text speed and volume. It is drawn in the game's own font and colours.

mod slots;

use std::collections::BTreeMap;
use std::sync::Arc;

use rheum_video::{Fade, Marking};

pub(super) use self::slots::picture_of;
use super::hardware::{HardwarePart, HardwareRequest};
use super::options::Options;
use super::saves::{Slot, SlotId};
use crate::game::layout::MenuWord;
use crate::game::{Bitmap, Facing, Point, Rect};
use crate::translation::Role;
use crate::world::{Canvas, Input, TextSpeed, World, step_among};

const WIDTH: i32 = 220;
const PADDING: i32 = 6;
/// The width of the rows that have a save's picture beside them.
const WIDTH_OF_SLOTS: i32 = 200;
const TALLEST_ROW: i32 = 17;
const CHANGE_LINES: usize = 9;

/// What the menu asks of the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MenuCommand {
    Resume,
    Save(SlotId),
    Load(SlotId),
    Set(Options),
    Switch(HardwareRequest),
    Restart,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Page {
    First,
    /// Offers to go on from the automatic save.
    Continue,
    Save,
    Load,
    /// Asks before a command that loses progress or an earlier save.
    Confirm(MenuCommand),
    /// What a load has changed, from this line on.
    Changes(usize),
}

#[derive(Clone, Copy)]
enum Choice {
    Open(Page),
    Give(MenuCommand),
    /// A setting, with the commands that lower and raise it.
    Adjust([MenuCommand; 2]),
    None,
}

pub(super) struct Menu {
    page: Page,
    pub(super) pointer: Point,
    slots: Vec<(SlotId, Slot)>,
    /// The pictures of the saves that have been pointed at. `None` is one that could not be made.
    pub(super) pictures: BTreeMap<SlotId, Option<Arc<Bitmap>>>,
    /// What the rows for the hardware say, if the host offers them.
    pub(super) hardware: Option<[String; 3]>,
    has_failed: bool,
    /// The lines of [`Page::Changes`].
    changes: Vec<String>,
}

pub(super) fn word(world: &World, which: MenuWord) -> String {
    let program = &world.game().program;
    let text =
        program.menu.words.get(&which).map_or(which.in_english(), |&text| program.text(text));
    world.translate(text, &Role::Menu)
}

/// The panel for so many rows, and the rows. With `has_picture` there is room for one on their right.
fn layout(world: &World, count: usize, has_picture: bool) -> (Rect, impl Iterator<Item = Rect>) {
    let program = &world.game().program;
    let (rows, beside) =
        if has_picture { (WIDTH_OF_SLOTS, slots::PICTURE_WIDTH + PADDING) } else { (WIDTH, 0) };
    let [width, beside, padding, gap, tallest] =
        [rows, beside, PADDING, 2, TALLEST_ROW].map(|it| it * program.zoom());
    let tallest = tallest.min((program.screen().end.y - 2 * padding - gap) / count as i32);
    let height = (world.font_for(program.menu.font.as_ref()).line_height() + gap).min(tallest);
    let least = if has_picture { program.screen().end.y / 3 + 2 * height } else { 0 };
    let size = Point::new(width + beside, (count as i32 * height).max(least) + 2 * padding);
    let panel = Rect::sized(program.screen().centre() - Point::new(size.x / 2, size.y / 2), size);
    let row = move |row: i32| {
        Rect::sized(
            panel.start + Point::new(padding, padding + row * height),
            Point::new(width - 2 * padding, height),
        )
    };
    (panel, (0..).map(row))
}

impl Menu {
    pub(super) fn new(
        world: &World,
        options: Options,
        slots: Vec<(SlotId, Slot)>,
        hardware: Option<[String; 3]>,
    ) -> Self {
        let (pointer, changes, pictures) = Default::default();
        let mut menu = Self {
            page: Page::First,
            pointer,
            slots,
            pictures,
            hardware,
            has_failed: false,
            changes,
        };
        menu.go_back(world, options);
        menu
    }

    pub(super) fn offer_to_continue(&mut self, world: &World, options: Options) {
        self.open(Page::Continue, world, options);
    }

    fn has_picture(&self) -> bool {
        matches!(self.page, Page::Continue | Page::Save | Page::Load)
    }

    fn slot(&self, wanted: SlotId) -> Option<&Slot> {
        self.slots.iter().find(|it| it.0 == wanted).map(|it| &it.1)
    }

    /// The slot whose picture is on show.
    pub(super) fn shown_slot(&self, world: &World, options: Options) -> Option<SlotId> {
        match self.hot(world, options).map(|it| it.0) {
            _ if self.page == Page::Continue => Some(SlotId::Automatic),
            Some(
                Choice::Give(MenuCommand::Load(slot))
                | Choice::Open(Page::Confirm(MenuCommand::Save(slot))),
            ) => Some(slot),
            _ => None,
        }
    }

    fn hot(&self, world: &World, options: Options) -> Option<(Choice, Rect)> {
        self.choices(world, options).into_iter().find(|(_, row)| row.contains(self.pointer))
    }

    pub(super) fn is_on_first_page(&self) -> bool {
        matches!(self.page, Page::First | Page::Continue)
    }

    /// What leaving the first page without a choice does. It must not begin a new game.
    pub(super) fn dismissal(&self) -> MenuCommand {
        match self.page {
            Page::Continue => MenuCommand::Load(SlotId::Automatic),
            _ => MenuCommand::Resume,
        }
    }

    pub(super) fn go_back(&mut self, world: &World, options: Options) {
        self.open(Page::First, world, options);
    }

    pub(super) fn report_failure(&mut self) {
        self.has_failed = true;
    }

    pub(super) fn tell_of_changes(&mut self, changes: &[String], world: &World, options: Options) {
        let font = world.font_for(world.game().program.menu.font.as_ref());
        let sentences = changes.iter().map(|change| format!("{change}.").replace('`', "'"));
        let wrapped = |text: String| {
            font.wrap(&text, (WIDTH - 4 * PADDING) * world.game().program.zoom())
                .into_iter()
                .map(String::from)
                .collect::<Vec<_>>()
        };
        self.changes = sentences.flat_map(wrapped).collect();
        self.open(Page::Changes(0), world, options);
    }

    fn open(&mut self, page: Page, world: &World, options: Options) {
        (self.page, self.has_failed) = (page, false);
        self.pointer = self.stops(world, options)[0];
    }

    /// The heading, and then what can be chosen.
    fn rows(&self, world: &World, options: Options) -> Vec<(String, Choice)> {
        let plain = |text, choice| (word(world, text), choice);
        let back = plain(MenuWord::Back, Choice::Open(Page::First));
        let (heading, rows) = match self.page {
            Page::First => (None, first_page(world, options, self.hardware.as_ref())),
            Page::Continue => {
                let summary = self.slot(SlotId::Automatic).map(|it| slots::summary(it, world));
                let rows = vec![
                    (String::new(), Choice::None),
                    plain(MenuWord::Continue, Choice::Give(MenuCommand::Load(SlotId::Automatic))),
                    (summary.unwrap_or_default(), Choice::None),
                    (String::new(), Choice::None),
                    plain(MenuWord::NewGame, Choice::Give(MenuCommand::Resume)),
                ];
                (None, rows)
            }
            Page::Save | Page::Load => {
                let is_listed =
                    |it: &&(_, _)| self.page == Page::Load || matches!(it.0, SlotId::Numbered(_));
                let slots = self
                    .slots
                    .iter()
                    .filter(is_listed)
                    .map(|(id, slot)| self.slot_row(world, *id, slot));
                (
                    Some(if self.page == Page::Save { MenuWord::Save } else { MenuWord::Load }),
                    slots.chain([back]).collect(),
                )
            }
            Page::Changes(first) => {
                let (shown, next) = (self.changes.iter().skip(first), first + CHANGE_LINES);
                let lines = shown.take(CHANGE_LINES).map(|line| (line.clone(), Choice::None));
                let onward = if next < self.changes.len() {
                    ("→".into(), Choice::Open(Page::Changes(next)))
                } else {
                    plain(MenuWord::Resume, Choice::Give(MenuCommand::Resume))
                };
                (Some(MenuWord::Load), lines.chain([onward]).collect())
            }
            Page::Confirm(command) => {
                let verb = match command {
                    MenuCommand::Save(_) => MenuWord::Save,
                    MenuCommand::Restart => MenuWord::Restart,
                    _ => MenuWord::Quit,
                };
                (Some(MenuWord::AreYouSure), vec![plain(verb, Choice::Give(command)), back])
            }
        };
        let failure = if matches!(self.page, Page::Load | Page::Continue) {
            MenuWord::NotLoaded
        } else {
            MenuWord::NotSaved
        };
        let heading = self.has_failed.then_some(failure).or(heading).map_or_else(
            || world.translate(&world.game().program.title, &Role::Menu),
            |it| word(world, it),
        );
        [(heading, Choice::None)].into_iter().chain(rows).collect()
    }

    fn slot_row(&self, world: &World, id: SlotId, slot: &Slot) -> (String, Choice) {
        let choice = match (self.page, slot) {
            (Page::Save, Slot::Empty) => Choice::Give(MenuCommand::Save(id)),
            (Page::Save, _) => Choice::Open(Page::Confirm(MenuCommand::Save(id))),
            (_, Slot::Empty) => Choice::None,
            _ => Choice::Give(MenuCommand::Load(id)),
        };
        (slots::row(id, slot, world), choice)
    }

    fn choices(&self, world: &World, options: Options) -> Vec<(Choice, Rect)> {
        let rows = self.rows(world, options);
        let areas = layout(world, rows.len(), self.has_picture()).1;
        rows.into_iter()
            .map(|(_, choice)| choice)
            .zip(areas)
            .filter(|(choice, _)| !matches!(choice, Choice::None))
            .collect()
    }

    /// Where the keyboard puts the pointer: to the right of each row's words, where the cursor
    /// hides none of them.
    fn stops(&self, world: &World, options: Options) -> Vec<Point> {
        self.choices(world, options)
            .iter()
            .map(|(_, row)| {
                Point::new(row.end.x - PADDING * world.game().program.zoom(), row.centre().y)
            })
            .collect()
    }

    pub(super) fn take(
        &mut self,
        input: Input,
        world: &World,
        options: Options,
    ) -> Option<MenuCommand> {
        let hot = self.hot(world, options);
        let place = (self.pointer, world.game().program.screen());
        match (input.as_click(), hot) {
            (Input::Click, Some((Choice::Open(page), _))) => self.open(page, world, options),
            (Input::Click, Some((Choice::Give(command), _))) => return Some(command),
            (Input::Click, Some((Choice::Adjust(to), row))) => {
                return Some(to[usize::from(self.pointer.x >= row.centre().x)]);
            }
            (Input::Step(Facing::Left), Some((Choice::Adjust([lower, _]), _))) => {
                return Some(lower);
            }
            (Input::Step(Facing::Right), Some((Choice::Adjust([_, higher]), _))) => {
                return Some(higher);
            }
            (Input::Click, None) if self.page == Page::Continue => return Some(self.dismissal()),
            (Input::RightClick, _) if self.is_on_first_page() => return Some(self.dismissal()),
            (Input::RightClick, _) => self.go_back(world, options),
            (Input::Step(Facing::Front), _) => {
                self.pointer = step_among(Input::Cycle(1), place, || self.stops(world, options));
            }
            (Input::Step(Facing::Back), _) => {
                self.pointer = step_among(Input::Cycle(-1), place, || self.stops(world, options));
            }
            _ => self.pointer = step_among(input, place, || self.stops(world, options)),
        }
        None
    }
}

fn first_page(
    world: &World,
    options: Options,
    hardware: Option<&[String; 3]>,
) -> Vec<(String, Choice)> {
    let plain = |text, choice| (word(world, text), choice);
    let level = |text, level: i32, most: i32, with: &dyn Fn(i32) -> Options| {
        (
            format!("←  {} {level}/{most}  →", word(world, text)),
            Choice::Adjust(
                [level - 1, level + 1].map(|it| MenuCommand::Set(with(it.clamp(0, most)))),
            ),
        )
    };
    let speed = options.text_speed.unwrap_or_default().into();
    let rows = [
        plain(MenuWord::Resume, Choice::Give(MenuCommand::Resume)),
        plain(MenuWord::Save, Choice::Open(Page::Save)),
        plain(MenuWord::Load, Choice::Open(Page::Load)),
        level(MenuWord::TextSpeed, speed, TextSpeed::FASTEST, &|it| Options {
            text_speed: Some(it.into()),
            ..options
        }),
        level(MenuWord::Volume, options.volume, Options::LOUDEST, &|volume| Options {
            volume,
            ..options
        }),
    ];
    let last = [
        plain(MenuWord::Restart, Choice::Open(Page::Confirm(MenuCommand::Restart))),
        plain(MenuWord::Quit, Choice::Open(Page::Confirm(MenuCommand::Quit))),
    ];
    let hardware_row = |(part, label): (HardwarePart, &String)| {
        let switches = [false, true]
            .map(|is_forward| MenuCommand::Switch(HardwareRequest { part, is_forward }));
        (format!("←  {}: {label}  →", word(world, part.word())), Choice::Adjust(switches))
    };
    let hardware =
        HardwarePart::ALL.into_iter().zip(hardware.into_iter().flatten()).map(hardware_row);
    rows.into_iter().chain(language_row(world, options)).chain(hardware).chain(last).collect()
}

/// The row that chooses a language, if the game has translations.
fn language_row(world: &World, options: Options) -> Option<(String, Choice)> {
    let codes = Some(world.game().language_codes()).filter(|it| it.len() > 1)?;
    let index = codes.iter().position(|&it| Some(it) == options.language).unwrap_or(0);
    let name = world.language().map_or_else(|| codes[index].own_name(), |it| it.name.clone());
    let step = |by: usize| Options { language: Some(codes[(index + by) % codes.len()]), ..options };
    Some((
        format!("←  {}: {name}  →", word(world, MenuWord::Language)),
        Choice::Adjust([codes.len() - 1, 1].map(step).map(MenuCommand::Set)),
    ))
}

/// Draws the menu over the world; or with no menu, the word that says that the game is paused.
pub(super) fn draw(menu: Option<&Menu>, world: &World, options: Options, canvas: &mut Canvas) {
    let style = &world.game().program.menu;
    let rows = menu.map_or(vec![(word(world, MenuWord::Paused), Choice::None)], |menu| {
        menu.rows(world, options)
    });
    let (panel, areas) = layout(world, rows.len(), menu.is_some_and(Menu::has_picture));
    // The menu is drawn at full brightness, which must not reveal a room that is faded out.
    if world.palette().fade != Fade::LIT {
        canvas.fill(world.game().program.screen(), 0, Marking::Art);
    }
    canvas.fill(panel, world.entry(style.colours.paper), Marking::Art);
    canvas.border(panel, world.entry(style.colours.text), world.game().program.zoom());
    for (index, ((text, choice), area)) in rows.iter().zip(areas).enumerate() {
        let is_lit =
            !matches!(choice, Choice::None) && menu.is_some_and(|menu| area.contains(menu.pointer));
        let colour = match index {
            0 => style.colours.sentence,
            _ if is_lit => style.colours.highlight,
            _ => style.colours.text,
        };
        canvas.label(world.font_for(style.font.as_ref()), text, area, world.ink(colour), is_lit);
    }
    if let Some(menu) = menu {
        if let Some(slot) = menu.shown_slot(world, options) {
            draw_slot(menu, slot, panel, world, canvas);
        }
        world.draw_cursor(canvas, Some(menu.pointer));
    }
}

/// Draws a save's picture and its date on the right of a panel.
fn draw_slot(menu: &Menu, slot: SlotId, panel: Rect, world: &World, canvas: &mut Canvas) {
    let (program, style) = (&world.game().program, &world.game().program.menu);
    let (zoom, font) = (program.zoom(), world.font_for(style.font.as_ref()));
    let picture = menu.pictures.get(&slot).and_then(Option::as_ref);
    let size = Point::new(slots::PICTURE_WIDTH * zoom, picture.map_or(0, |it| it.size.y));
    let top = panel.centre().y - i32::midpoint(size.y, font.line_height());
    let area = Rect::sized(Point::new(panel.end.x - PADDING * zoom - size.x, top), size);
    if let Some(picture) = picture {
        world.draw_thumbnail(canvas, picture, area);
        canvas.border(area, world.entry(style.colours.text), zoom);
    }
    if let Some(Slot::Used { date: Some(date), .. }) = menu.slot(slot) {
        let below = Point::new(area.start.x - 2 * zoom, area.end.y + 2 * zoom);
        let line = Rect::sized(below, Point::new(size.x + 4 * zoom, font.line_height()));
        canvas.label(font, date, line, world.ink(style.colours.text), false);
    }
}
