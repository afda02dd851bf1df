//! What can be clicked, and where it is. Drawing, the mouse and the keyboard all go by this.

use crate::font::Font;
use crate::game::layout::{ButtonAction, Inventory};
use crate::game::{Name, Point, Rect};
use crate::world::World;
use crate::world::sim::things::ThingView;
use crate::world::ui::pop_ups::{ButtonId, PanelView};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::world) enum Target {
    Button(ButtonId),
    Item(Name),
    Thing(Name),
    /// A choice, by its index among those on offer.
    Choice(usize),
    /// Moves the choices on by so many.
    ChoiceScroll(i8),
    Floor,
    /// A bare part of a panel that a script has shown.
    Panel(Name),
    /// All that lies outside a pop-up.
    Outside,
}

impl Target {
    /// The thing that this is, in the room or in an inventory.
    pub(in crate::world) fn thing(&self) -> Option<&Name> {
        if let Self::Thing(name) | Self::Item(name) = self { Some(name) } else { None }
    }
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
            return self.choice_list().targets();
        }
        if !self.has_control() && !self.is_typing() {
            return Vec::new();
        }
        let (interface, offset) = (self.interface(), self.room_offset());
        let mut targets: Vec<_> = self.panels().flat_map(|panel| self.targets_of(panel)).collect();
        let things = on_show.iter().rev();
        let mut things: Vec<_> = things
            .filter(|thing| thing.is_touchable() && Some(thing.name) != self.story.player.as_ref())
            .collect();
        // A follower gives way to whatever it stands over, unless that is a backdrop.
        while let Some(above) = things.iter().enumerate().rev().find_map(|(index, thing)| {
            let area = thing.changes.leader.as_ref().and_then(|_| thing.area())?;
            let is_covered = |it: &&ThingView| {
                it.changes.leader.is_none()
                    && !it.is_backdrop()
                    && it.area().is_some_and(|it| it.meets(area))
            };
            Some(index..=index + things[index..].iter().rposition(is_covered)?)
        }) {
            things[above].rotate_left(1);
        }
        let things = things.into_iter().filter_map(|it| {
            Some((Target::Thing(it.name.clone()), it.area()?.moved(offset).within(interface.view)))
        });

        targets.extend(things.chain([(Target::Floor, interface.view)]));
        targets.retain(|(_, area)| !area.is_empty());
        targets
    }

    /// A panel's buttons and items, then the panel itself, and then all that it shuts off.
    pub(in crate::world) fn targets_of(&self, panel: PanelView) -> Vec<(Target, Rect)> {
        let items = if panel.inventory.is_some() { self.items() } else { Vec::new() };
        let row_after = |rows| self.row_after(rows, panel.inventory, items.len());
        let buttons = panel.buttons().filter(|(_, button)| match button.action {
            ButtonAction::Scroll(rows) => row_after(rows.into()) != row_after(0),
            _ => true,
        });
        let buttons = buttons.map(|(id, button)| (Target::Button(id), button.area));
        let cells = panel.inventory.into_iter().flat_map(Inventory::cells);
        let first_item = row_after(0) * panel.inventory.map_or(0, |it| usize::from(it.columns));
        let items =
            items.iter().skip(first_item).map(|it| Target::Item(it.name.clone())).zip(cells);
        let mut targets: Vec<_> =
            buttons.chain(items).map(|(target, area)| (target, area.moved(panel.offset))).collect();
        targets.extend(panel.shown.map(|(name, _)| Target::Panel(name.clone())).zip(panel.area()));
        targets.extend(panel.is_pop_up().then(|| (Target::Outside, self.game.program.screen())));
        targets
    }

    /// The inventory that is on top.
    fn inventory(&self) -> Option<Inventory> {
        self.panels().find_map(|panel| panel.inventory)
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
