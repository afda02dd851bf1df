//! The menu: saving, loading, text speed and volume. It is drawn in the game's own font and colours.

use rheum_video::{Fade, Marking};

use super::options::Options;
use super::saves::Slot;
use crate::game::layout::MenuWord;
use crate::game::{Facing, Point, Rect, TICKS_PER_SECOND};
use crate::translation::Role;
use crate::world::{Canvas, Input, TextSpeed, World, step_among};

const WIDTH: i32 = 220;
const PADDING: i32 = 6;
/// With its heading, the longest page has eleven rows.
const TALLEST_ROW: i32 = 17;
const CHANGE_LINES: usize = 9;

/// What the menu asks of the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MenuCommand {
    Resume,
    Save(usize),
    Load(usize),
    Set(Options),
    Restart,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Page {
    First,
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
    /// A level, with the options that result from lowering and from raising it.
    Adjust([Options; 2]),
    None,
}

pub(super) struct Menu {
    page: Page,
    pointer: Point,
    slots: Vec<Slot>,
    has_failed: bool,
    /// The lines of [`Page::Changes`].
    changes: Vec<String>,
}

fn word(world: &World, which: MenuWord) -> String {
    let program = &world.game().program;
    let text =
        program.menu.words.get(&which).map_or(which.in_english(), |&text| program.text(text));
    world.translate(text, &Role::Menu)
}

/// The panel for so many rows, and the rows.
fn layout(world: &World, count: usize) -> (Rect, impl Iterator<Item = Rect>) {
    let program = &world.game().program;
    let [width, padding, gap, tallest] =
        [WIDTH, PADDING, 2, TALLEST_ROW].map(|it| it * program.zoom());
    let height = (world.font_for(program.menu.font.as_ref()).line_height() + gap).min(tallest);
    let size = Point::new(width, count as i32 * height + 2 * padding);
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
    pub(super) fn new(world: &World, options: Options, slots: Vec<Slot>) -> Self {
        let (pointer, changes) = Default::default();
        let mut menu = Self { page: Page::First, pointer, slots, has_failed: false, changes };
        menu.go_back(world, options);
        menu
    }

    pub(super) fn is_on_first_page(&self) -> bool {
        self.page == Page::First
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
            Page::First => (None, first_page(world, options)),
            Page::Save | Page::Load => {
                let slots = self
                    .slots
                    .iter()
                    .enumerate()
                    .map(|(index, slot)| self.slot_row(world, index, slot));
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
        let failure =
            if self.page == Page::Load { MenuWord::NotLoaded } else { MenuWord::NotSaved };
        let heading = self.has_failed.then_some(failure).or(heading).map_or_else(
            || world.translate(&world.game().program.title, &Role::Menu),
            |it| word(world, it),
        );
        [(heading, Choice::None)].into_iter().chain(rows).collect()
    }

    fn slot_row(&self, world: &World, index: usize, slot: &Slot) -> (String, Choice) {
        let text = match slot {
            Slot::Empty => word(world, MenuWord::Empty),
            Slot::Unreadable => word(world, MenuWord::Unreadable),
            Slot::Used(header) => {
                let (room, seconds) = (
                    header.room.clone().unwrap_or_default(),
                    header.ticks_played / TICKS_PER_SECOND as u64,
                );
                let room = world.translate(&room.as_str().replace('-', " "), &Role::Menu);
                format!("{room}, {}:{:02}", seconds / 60, seconds % 60)
            }
        };
        let choice = match (self.page, slot) {
            (Page::Save, Slot::Empty) => Choice::Give(MenuCommand::Save(index)),
            (Page::Save, _) => Choice::Open(Page::Confirm(MenuCommand::Save(index))),
            (_, Slot::Empty) => Choice::None,
            _ => Choice::Give(MenuCommand::Load(index)),
        };
        (format!("{}. {text}", index + 1), choice)
    }

    fn choices(&self, world: &World, options: Options) -> Vec<(Choice, Rect)> {
        let rows = self.rows(world, options);
        let areas = layout(world, rows.len()).1;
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
        let hot =
            self.choices(world, options).into_iter().find(|(_, row)| row.contains(self.pointer));
        let place = (self.pointer, world.game().program.screen());
        match (input.as_click(), hot) {
            (Input::Click, Some((Choice::Open(page), _))) => self.open(page, world, options),
            (Input::Click, Some((Choice::Give(command), _))) => return Some(command),
            (Input::Click, Some((Choice::Adjust(to), row))) => {
                return Some(MenuCommand::Set(to[usize::from(self.pointer.x >= row.centre().x)]));
            }
            (Input::Step(Facing::Left), Some((Choice::Adjust([lower, _]), _))) => {
                return Some(MenuCommand::Set(lower));
            }
            (Input::Step(Facing::Right), Some((Choice::Adjust([_, higher]), _))) => {
                return Some(MenuCommand::Set(higher));
            }
            (Input::RightClick, _) if self.is_on_first_page() => return Some(MenuCommand::Resume),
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

fn first_page(world: &World, options: Options) -> Vec<(String, Choice)> {
    let plain = |text, choice| (word(world, text), choice);
    let level = |text, level: i32, most: i32, with: &dyn Fn(i32) -> Options| {
        (
            format!("←  {} {level}/{most}  →", word(world, text)),
            Choice::Adjust([level - 1, level + 1].map(|it| with(it.clamp(0, most)))),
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
    rows.into_iter().chain(language_row(world, options)).chain(last).collect()
}

/// The row that chooses a language, if the game has translations.
fn language_row(world: &World, options: Options) -> Option<(String, Choice)> {
    let codes = Some(world.game().language_codes()).filter(|it| it.len() > 1)?;
    let index = codes.iter().position(|&it| Some(it) == options.language).unwrap_or(0);
    let name = world.language().map_or_else(|| codes[index].own_name(), |it| it.name.clone());
    let step = |by: usize| Options { language: Some(codes[(index + by) % codes.len()]), ..options };
    Some((
        format!("←  {}: {name}  →", word(world, MenuWord::Language)),
        Choice::Adjust([codes.len() - 1, 1].map(step)),
    ))
}

/// Draws the menu over the world; or with no menu, the word that says that the game is paused.
pub(super) fn draw(menu: Option<&Menu>, world: &World, options: Options, canvas: &mut Canvas) {
    let style = &world.game().program.menu;
    let rows = menu.map_or(vec![(word(world, MenuWord::Paused), Choice::None)], |menu| {
        menu.rows(world, options)
    });
    let (panel, areas) = layout(world, rows.len());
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
        world.draw_cursor(canvas, Some(menu.pointer));
    }
}
