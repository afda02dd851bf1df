//! Where each of the player's requests goes: to the menu, to the pause, or into the world's next ticks.

use super::Session;
use super::aids::Aids;
use crate::world::{Input, World};

/// What the player can ask for, by any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// An input for the menu if that is open, and otherwise for the world.
    Input(Input),
    /// Pauses the game, or lets it go on.
    Pause,
    /// Opens or closes the menu.
    Menu,
    /// Leaves a page of the menu, skips a cut-scene or closes a pop-up, or else opens the menu.
    Escape,
    /// Marks every thing that can be clicked, or stops doing so.
    ShowHotSpots(bool),
}

impl Session {
    /// Acts on a request. Inputs for the world are queued for its next ticks.
    pub fn request(&mut self, request: Request) {
        let Some(request) = self.simplified(request) else { return };
        let was_in_menu = self.is_in_menu();
        self.mouse = match request {
            Request::Input(Input::PointAt(point)) => Some(point),
            Request::Input(Input::Nudge(_) | Input::Step(_) | Input::Cycle(_)) => None,
            Request::Escape | Request::Menu if !was_in_menu => None,
            _ => self.mouse,
        };
        let request = if self.clicks_menu_button(request) { Request::Menu } else { request };
        match (request, &mut self.menu) {
            (Request::ShowHotSpots(is_on), _) => {
                self.aids.iter_mut().for_each(|it| it.shows_hot_spots = is_on);
            }
            (Request::Input(input), Some(menu)) => {
                let take = |world: &World| menu.take(input, world, self.options);
                if let Some(command) = self.world.read_as(&mut self.locale, take) {
                    self.carry_out(command);
                }
            }
            (Request::Escape, Some(menu)) if !menu.is_on_first_page() => {
                self.world.read_as(&mut self.locale, |world| menu.go_back(world, self.options));
            }
            (Request::Escape | Request::Menu, Some(menu)) => {
                let command = menu.dismissal();
                self.carry_out(command);
            }
            (Request::Pause, None) => self.is_paused = !self.is_paused,
            (Request::Escape | Request::Input(Input::Click), None) if self.is_paused => {
                self.is_paused = false;
            }
            (Request::Escape, None) if self.world.is_watching() || self.world.has_pop_up() => {
                self.inputs.push(Input::Skip);
            }
            (Request::Escape | Request::Menu, None) => self.open_menu(),
            (Request::Input(input), None)
                if !self.is_paused || matches!(input, Input::PointAt(_)) =>
            {
                self.inputs.push(input);
            }
            (Request::Input(_), None) | (Request::Pause, Some(_)) => {}
        }
        if was_in_menu {
            self.point_at_mouse();
        }
        self.fetch_picture();
    }

    /// Keeps the cursor with the mouse, when a page, the menu or the world has been left for another.
    pub(super) fn point_at_mouse(&mut self) {
        match (self.mouse, &mut self.menu) {
            (Some(point), Some(menu)) => menu.pointer = point,
            (Some(point), None) => self.inputs.push(Input::PointAt(point)),
            (None, _) => {}
        }
    }

    fn clicks_menu_button(&self, request: Request) -> bool {
        let queued = self.inputs.iter().rev().find_map(|it| match *it {
            Input::PointAt(point) => Some(point),
            _ => None,
        });
        matches!(request, Request::Input(input) if input.as_click() == Input::Click)
            && self.aids.is_some()
            && self.menu.is_none()
            && Aids::button_at(&self.world, queued.unwrap_or(self.world.pointer())).is_some()
    }

    /// A request in which a button of the mouse is only clicked, unless a script can tell that it is
    /// held. `None` if nothing is left of it.
    fn simplified(&mut self, request: Request) -> Option<Request> {
        let is_watched = self.world.game().watches_pointer();
        match request {
            // The world must not go on holding a button that comes up in the menu.
            Request::Input(input @ Input::Release(_)) => {
                self.inputs.extend(is_watched.then_some(input));
                None
            }
            Request::Input(input) if self.is_paused || !is_watched => {
                Some(Request::Input(input.as_click()))
            }
            _ => Some(request),
        }
    }

    /// The inputs for the next tick. At most one does more than point, however many have piled up
    /// in a stall, so that each is one step of a recording.
    pub(super) fn next_inputs(&mut self) -> Vec<Input> {
        let acting = self.inputs.iter().position(|input| !input.only_points());
        let later = self.inputs.split_off(acting.map_or(self.inputs.len(), |index| index + 1));
        let mut inputs = std::mem::replace(&mut self.inputs, later);
        let mut pointer = self.world.pointer();
        let stop = self.followed.as_ref().and_then(|it| self.world.stop_on(it));
        self.followed.take_if(|_| stop.is_none() || !inputs.is_empty());
        inputs.splice(..0, stop.filter(|&it| it != pointer).map(Input::PointAt));
        for input in &mut inputs {
            *input = self.world.interpret(&mut self.locale, *input, pointer);
            if let Input::PointAt(point) = *input {
                pointer = point;
            }
        }
        inputs
    }
}
