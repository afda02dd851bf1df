//! What can be clicked, and where it is. Drawing, the mouse and the keyboard all go by this.

use crate::font::Font;
use crate::game::layout::{ButtonAction, Inventory};
use crate::game::program::Thing;
use crate::game::{Name, Point, Rect};
use crate::translation::Role;
use crate::world::World;
use crate::world::sim::things::ThingView;

/// The width of the arrows beside choices that do not all fit.
const ARROW_WIDTH: i32 = 12;
const LABEL_WIDTH: i32 = 80;
/// How far the later lines of a long choice are set in.
const INDENT: i32 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::world) enum Target {
    /// A button, by its index in the interface.
    Button(usize),
    Item(Name),
    Thing(Name),
    /// A choice, by its index among those on offer.
    Choice(usize),
    /// Moves the choices on by so many lines.
    ChoiceScroll(i8),
    Floor,
}

/// One line of a choice.
pub(in crate::world) struct ChoiceLine {
    pub(in crate::world) choice: usize,
    pub(in crate::world) text: String,
    pub(in crate::world) indent: i32,
}

impl World {
    pub(in crate::world) fn font(&self) -> &Font {
        self.font_for(self.interface().font.as_ref())
    }

    /// Everything that can be clicked now, with what lies on top first.
    pub(in crate::world) fn targets(&self) -> Vec<(Target, Rect)> {
        self.targets_among(&self.things_on_show())
    }

    pub(in crate::world) fn targets_among(&self, on_show: &[ThingView]) -> Vec<(Target, Rect)> {
        if self.choosing().is_some() {
            return self.choice_targets();
        }
        if !self.has_control() {
            return Vec::new();
        }
        let (interface, offset) = (self.interface(), self.room_offset());
        let (inventory, items) = (self.inventory(), self.items());
        let row_after = |rows| self.row_after(rows, inventory, items.len());
        let buttons =
            interface.buttons.iter().enumerate().filter(|(_, button)| match button.action {
                ButtonAction::Scroll(rows) => row_after(rows.into()) != row_after(0),
                _ => true,
            });
        let cells = inventory.into_iter().flat_map(Inventory::cells);
        let first_item = row_after(0) * inventory.map_or(0, |it| usize::from(it.columns));
        let items =
            items.iter().skip(first_item).map(|it| Target::Item(it.name.clone())).zip(cells);
        let things = on_show.iter().rev();
        let things = things
            .filter(|thing| thing.is_touchable() && Some(thing.name) != self.story.player.as_ref());
        let things = things.filter_map(|it| {
            Some((Target::Thing(it.name.clone()), it.area()?.moved(offset).within(interface.view)))
        });

        let buttons = buttons.map(|(index, button)| (Target::Button(index), button.area));
        buttons
            .chain(items)
            .chain(things)
            .chain([(Target::Floor, interface.view)])
            .filter(|(_, area)| !area.is_empty())
            .collect()
    }

    /// The inventory's grid. In a game with no icons at all, its cells take a shape that suits
    /// words.
    fn inventory(&self) -> Option<Inventory> {
        let declared = self.interface().inventory?;
        let has_icon = |thing: &Thing| {
            thing.looks_by_state.values().chain([&thing.looks]).any(|it| it.icon.is_some())
        };
        if self.game.program.things.values().any(has_icon) {
            return Some(declared);
        }
        let count = |length: i32, each: i32| (length / each).clamp(1, 40) as u8;
        let size = declared.area.size();
        Some(Inventory {
            columns: count(size.x, LABEL_WIDTH),
            // Not the language's font, for a click must mean the same in every language.
            rows: count(size.y, self.game.font(self.interface().font.as_ref()).line_height()),
            ..declared
        })
    }

    fn items(&self) -> Vec<ThingView<'_>> {
        self.story.player.as_ref().map(|player| self.inventory_of(player)).unwrap_or_default()
    }

    /// The first row on show after scrolling by `rows`.
    pub(in crate::world) fn inventory_row_after(&self, rows: isize) -> usize {
        self.row_after(rows, self.inventory(), self.items().len())
    }

    fn row_after(&self, rows: isize, inventory: Option<Inventory>, items: usize) -> usize {
        let Some(inventory) = inventory else { return 0 };
        let last =
            items.div_ceil(inventory.columns.max(1).into()).saturating_sub(inventory.rows.into());
        self.activity.controls.inventory_row.min(last).saturating_add_signed(rows).min(last)
    }

    pub(in crate::world) fn scroll_to_newest_item(&mut self) {
        self.activity.controls.inventory_row = self.inventory_row_after(isize::MAX);
    }

    fn all_choice_lines(&self) -> Vec<ChoiceLine> {
        let width = self.interface().choices.size().x - ARROW_WIDTH - INDENT - 2;
        let offers = self.choosing().into_iter().flat_map(|task| &task.offers).enumerate();
        let lines = offers.flat_map(|(choice, offer)| {
            let lines = self
                .font()
                .wrap(&self.translate(&offer.text, &Role::Choice), width)
                .into_iter()
                .map(String::from)
                .collect::<Vec<_>>();
            lines.into_iter().enumerate().map(move |(line, text)| ChoiceLine {
                choice,
                text,
                indent: if line == 0 { 0 } else { INDENT },
            })
        });
        lines.collect()
    }

    fn choice_rows(&self) -> usize {
        (self.interface().choices.size().y / self.font().line_height()).max(1) as usize
    }

    /// The first line on show after scrolling by `rows`.
    pub(in crate::world) fn choice_row_after(&self, rows: isize) -> usize {
        let last = self.all_choice_lines().len().saturating_sub(self.choice_rows());
        self.first_choice_row().saturating_add_signed(rows).min(last)
    }

    /// The lines of choices that are on show.
    pub(in crate::world) fn choice_lines(&self) -> impl Iterator<Item = (ChoiceLine, Rect)> {
        let (area, height) = (self.interface().choices, self.font().line_height());
        let row = move |row: i32| {
            Rect::sized(
                area.start + Point::new(0, row * height),
                Point::new(area.size().x - ARROW_WIDTH, height),
            )
        };
        self.all_choice_lines()
            .into_iter()
            .skip(self.choice_row_after(0))
            .take(self.choice_rows())
            .zip((0..).map(row))
    }

    fn choice_targets(&self) -> Vec<(Target, Rect)> {
        let area = self.interface().choices;
        let size = Point::new(ARROW_WIDTH, area.size().y / 2);
        let arrows =
            [(-1, Point::new(area.end.x - ARROW_WIDTH, area.start.y)), (1, area.end - size)]
                .into_iter();
        let arrows = arrows
            .filter(|&(rows, _)| self.choice_row_after(rows.into()) != self.choice_row_after(0));
        let lines = self.choice_lines().map(|(line, area)| (Target::Choice(line.choice), area));
        lines
            .chain(
                arrows
                    .map(|(rows, corner)| (Target::ChoiceScroll(rows), Rect::sized(corner, size))),
            )
            .collect()
    }
}

pub(in crate::world) fn target_at(targets: &[(Target, Rect)], point: Point) -> Option<&Target> {
    targets.iter().find(|(_, area)| area.contains(point)).map(|(target, _)| target)
}

/// The pixel of a target's `area` that is nearest to `wanted` and lies under nothing else.
pub(in crate::world) fn spot_on(
    targets: &[(Target, Rect)],
    target: &Target,
    area: Rect,
    wanted: Point,
) -> Option<Point> {
    let hits = |point: &Point| target_at(targets, *point) == Some(target);
    let nearest_in =
        |it: Rect| it.points().filter(hits).min_by_key(|it| it.distance_squared(wanted));
    // The search starts nearby, since the answer is seldom far and the floor has tens of thousands
    // of pixels.
    let within = |radius: i32| {
        let reach = Point::new(radius, radius);
        let nearest = nearest_in(Rect::spanning(wanted - reach, wanted + reach).within(area));
        nearest.filter(|it| it.distance_squared(wanted) <= i64::from(radius * radius))
    };
    let uncovered = || [4, 16, 64].into_iter().find_map(within).or_else(|| nearest_in(area));
    Some(wanted).filter(hits).or_else(uncovered)
}
