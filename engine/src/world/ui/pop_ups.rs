//! The panels that are on the screen: the interface's own, and those that scripts have shown.

use crate::game::layout::{Button, Colours, Inventory, Panel};
use crate::game::{Name, Point, Rect};
use crate::world::World;

/// A panel, wherever it is declared.
#[derive(Clone, Copy)]
pub(in crate::world) struct PanelView<'a> {
    /// The name and the declaration, unless it is the interface's own.
    pub(in crate::world) shown: Option<(&'a Name, &'a Panel)>,
    /// How far it is from where it is declared.
    pub(in crate::world) offset: Point,
    pub(in crate::world) buttons: &'a [Button],
    pub(in crate::world) inventory: Option<Inventory>,
    pub(in crate::world) colours: Colours,
    pub(in crate::world) font: Option<&'a Name>,
}

/// A button, by its panel and its index there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::world) struct ButtonId {
    /// `None` for the interface.
    pub(in crate::world) panel: Option<Name>,
    pub(in crate::world) index: usize,
}

impl<'a> PanelView<'a> {
    pub(in crate::world) fn is_pop_up(self) -> bool {
        self.shown.is_some_and(|(_, panel)| !panel.stays)
    }

    pub(in crate::world) fn area(self) -> Option<Rect> {
        self.shown.map(|(_, panel)| panel.area.moved(self.offset))
    }

    pub(in crate::world) fn buttons(self) -> impl Iterator<Item = (ButtonId, &'a Button)> {
        let id = move |index| ButtonId { panel: self.shown.map(|(name, _)| name.clone()), index };
        (0..).map(id).zip(self.buttons)
    }
}

impl World {
    /// The panels from the top one down to the interface's own.
    pub(in crate::world) fn panels(&self) -> impl DoubleEndedIterator<Item = PanelView<'_>> {
        self.shown_panels().chain([self.interface_panel()])
    }

    /// The panels that scripts have shown, from the top one down.
    pub(in crate::world) fn shown_panels(&self) -> impl DoubleEndedIterator<Item = PanelView<'_>> {
        let game = &self.game;
        self.story.panels.iter().rev().filter_map(|(name, offset)| {
            let panel = game.program.panels.get(name)?;
            Some(PanelView {
                shown: Some((name, panel)),
                offset: *offset,
                buttons: &panel.buttons,
                inventory: game.inventory_grid(panel.inventory, panel.font.as_ref()),
                colours: panel.colours,
                font: panel.font.as_ref(),
            })
        })
    }

    pub(in crate::world) fn interface_panel(&self) -> PanelView<'_> {
        let (game, interface) = (&self.game, self.interface());
        PanelView {
            shown: None,
            offset: Point::default(),
            buttons: &interface.buttons,
            inventory: game.inventory_grid(interface.inventory, interface.font.as_ref()),
            colours: interface.colours,
            font: interface.font.as_ref(),
        }
    }

    /// The buttons that lie under no pop-up.
    pub(in crate::world) fn buttons_at_hand(&self) -> Vec<(ButtonId, &Button)> {
        let count = self.panels().position(PanelView::is_pop_up).map_or(usize::MAX, |at| at + 1);
        self.panels().take(count).flat_map(PanelView::buttons).collect()
    }

    pub(in crate::world) fn button(&self, id: &ButtonId) -> Option<&Button> {
        match &id.panel {
            Some(panel) => self.game.program.panels.get(panel)?.buttons.get(id.index),
            None => self.interface().buttons.get(id.index),
        }
    }

    /// Puts a panel on top: with its middle as near to a pixel as the screen allows, or else where it
    /// is declared.
    pub(in crate::world) fn show_panel(&mut self, name: &Name, middle: Option<Point>) {
        let (program, screen) = (&self.game.program, self.game.program.screen());
        let Some(area) = program.panels.get(name).map(|panel| panel.area) else { return };
        let offsets = Rect::spanning(screen.start - area.start, screen.end - area.end);
        let offset = middle.map_or(Point::default(), |it| offsets.nearest(it - area.centre()));
        self.hide_panel(name);
        self.story.panels.push((name.clone(), offset));
    }

    pub(in crate::world) fn hide_panel(&mut self, name: &Name) {
        self.story.panels.retain(|(other, _)| other != name);
    }

    /// Whether a pop-up is open, and the player is free to close it.
    pub fn has_pop_up(&self) -> bool {
        self.panels().any(PanelView::is_pop_up) && self.has_control() && !self.is_typing()
    }

    /// Closes the top pop-up, and says whether there was one.
    pub(in crate::world) fn close_pop_up(&mut self) -> bool {
        let panels = &self.game.program.panels;
        let is_pop_up = |(name, _): &(Name, _)| panels.get(name).is_some_and(|it| !it.stays);
        let top = self.story.panels.iter().rposition(is_pop_up);
        top.map(|index| self.story.panels.remove(index)).is_some()
    }

    pub(in crate::world) fn close_pop_ups(&mut self) {
        while self.close_pop_up() {}
    }

    /// A thing that is taken out of a pop-up is meant for something in the room.
    pub(in crate::world) fn close_pop_up_left_behind(&mut self) {
        let top = self.held().and_then(|_| self.panels().find(|it| it.is_pop_up()));
        let area = top.filter(|it| it.inventory.is_some()).and_then(PanelView::area);
        if area.is_some_and(|area| !area.contains(self.pointer())) {
            self.close_pop_up();
        }
    }
}
