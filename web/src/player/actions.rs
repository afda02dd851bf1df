//! What a player does on a page, and what each thing asks of the game.

use anyhow::Result;
use rheum_engine::game::Point;
use rheum_engine::session::Request;
use rheum_engine::world::{Input, MouseButton};
use rheum_frontend::Plugs;
use rheum_frontend::controls::{
    DeviceChoice, GameCommand, Key, KeyPress, command_of, request_of_button, typed_by,
};
use rheum_frontend::flags::{chosen_backend, device_named};
use rheum_frontend::tape::ButtonForm;
use serde::Deserialize;

use super::Player;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Action {
    /// `name` is the key as a shortcut: one character, or a name from the W3C's UI Events.
    Key {
        name: String,
        text: String,
        is_shifted: bool,
        is_control: bool,
        is_repeat: bool,
    },
    /// The shares of the picture's width and height.
    Point([f64; 2]),
    Hold(#[serde(with = "ButtonForm")] MouseButton),
    Release(#[serde(with = "ButtonForm")] MouseButton),
    Scroll(i8),
    /// A button of a gamepad.
    Press(usize),
    Menu,
    /// Skips a cut-scene, closes a pop-up, or else ends the line that is being said.
    Skip,
    ShowHotSpots(bool),
    Video(String),
    Sound(String),
}

impl Player {
    /// Returns whether the game has a use for the action.
    pub(super) fn act(&mut self, action: Action) -> Result<bool> {
        let (world, plugs) = (self.session.world(), Plugs::default);
        let request = match action {
            Action::Key { name, text, is_shifted, is_control, is_repeat } => {
                let key = if name.chars().count() == 1 {
                    Key::Character(name)
                } else {
                    Key::named(&name)
                };
                return self.press(&KeyPress { key, text, is_shifted, is_control, is_repeat });
            }
            Action::Point([across, down]) => {
                let size = self.session.frame().size();
                let pixel = |share: f64, length: usize| {
                    ((share * length as f64) as i32).clamp(0, length as i32 - 1)
                };
                Request::Input(Input::PointAt(Point::new(
                    pixel(across, size.width),
                    pixel(down, size.height),
                )))
            }
            Action::Hold(button) => Request::Input(Input::Hold(button)),
            Action::Release(button) => Request::Input(Input::Release(button)),
            Action::Scroll(rows) => Request::Input(Input::Scroll(rows)),
            Action::Press(button) => match request_of_button(button) {
                Some(request) => request,
                None => return Ok(false),
            },
            Action::Menu => Request::Menu,
            Action::Skip if world.is_watching() || world.has_pop_up() => {
                Request::Input(Input::Skip)
            }
            Action::Skip => Request::Input(Input::NextPage),
            Action::ShowHotSpots(is_on) => Request::ShowHotSpots(is_on),
            Action::Video(name) => {
                self.notice =
                    Some(self.hardware().choose_mode(chosen_backend(Some(&name), &plugs())?)?);
                self.is_stale = true;
                return Ok(true);
            }
            Action::Sound(name) => {
                self.devices =
                    DeviceChoice::new(plugs().devices(), device_named(Some(&name), &plugs())?);
                self.notice = Some(self.hardware().keep_device());
                return Ok(true);
            }
        };
        self.request(request);
        Ok(true)
    }

    fn request(&mut self, request: Request) {
        self.session.request(request);
        // Whatever this sets off is heard without waiting for the next tick.
        if !matches!(request, Request::Input(Input::PointAt(_) | Input::Release(_))) {
            self.ticker.hurry();
        }
    }

    fn press(&mut self, press: &KeyPress) -> Result<bool> {
        let world = self.session.world();
        let is_typing =
            world.is_typing() && !self.session.is_paused() && !self.session.is_in_menu();
        let typed = if is_typing { typed_by(press) } else { Vec::new() };
        if !typed.is_empty() {
            for input in typed {
                self.request(Request::Input(input));
            }
            return Ok(true);
        }
        match command_of(press, &world.game().program) {
            Some(GameCommand::Game(request)) => self.request(request),
            Some(GameCommand::Switch(switch)) => self.notice = self.hardware().switch(switch)?,
            Some(GameCommand::MoveSplit(direction)) => self.cards.move_split(direction),
            // The page lists the keys.
            Some(GameCommand::Help) | None => return Ok(false),
        }
        self.is_stale = true;
        Ok(true)
    }
}
