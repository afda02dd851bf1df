//! Changing the card, the monitor and the sound device in a game, by a key or from the menu.

use anyhow::Result;
use rheum_engine::session::{HardwarePart, HardwareRequest};

use super::GameWindow;
use super::held_pictures::HeldPictures;
use crate::host::direction::Direction;
use crate::host::switches::Switch;
use crate::machines::Names;
use crate::media::input::describe_conversion;

impl GameWindow {
    /// Makes a change, names what it has led to, and remembers that for next time.
    pub(super) fn switch(&mut self, switch: Switch) -> Result<()> {
        let (cards, session) = (&mut self.cards, &mut self.session);
        let (mode, monitor) = (cards.main.backend.mode(), cards.monitor());
        match switch {
            Switch::Mode(direction) => {
                cards.change_mode(direction, session)?;
                let mode = cards.main.backend.mode();
                session.choose_hardware(|it| it.video = Some(mode.name.into()));
                self.notice.show(Names::of_mode(&mode).with_year);
            }
            Switch::Sound(direction) => {
                self.loudspeakers.switch_device(direction);
                self.sound.restart();
                let name = self.loudspeakers.device_name();
                session.choose_hardware(|it| it.sound = Some(name.into()));
                self.notice.show(Names::of_device(self.loudspeakers.device()).with_year);
            }
            Switch::Dither(direction) => {
                cards.change_settings(session, |it, _| direction.change_dither(it, &mode))?;
                self.notice.show(describe_conversion(cards.main.converter()));
            }
            Switch::Variant(direction) => {
                cards.change_settings(session, |it, _| direction.change_variant(it, &mode))?;
                self.notice.show(describe_conversion(cards.main.converter()));
            }
            Switch::Crt => cards.style = cards.style.toggled(),
            Switch::Split => cards.toggle_split(session)?,
            Switch::ModeAt(_) => {}
        }
        if !matches!(switch, Switch::Mode(_)) && self.cards.monitor() != monitor {
            let now = self.cards.monitor();
            self.session.choose_hardware(|it| now.remember(monitor, it));
            self.notice.show(format!("Monitor: {}", now.label()));
        }
        self.after_switch()
    }

    /// Carries out what the player has asked of the menu's rows, and returns whether there was
    /// anything.
    pub(super) fn serve_menu(&mut self) -> Result<bool> {
        let requests = self.session.take_hardware_requests();
        for &HardwareRequest { part, is_forward } in &requests {
            let direction = if is_forward { Direction::Next } else { Direction::Previous };
            match part {
                HardwarePart::Video => self.switch(Switch::Mode(direction))?,
                HardwarePart::Sound => self.switch(Switch::Sound(direction))?,
                HardwarePart::Monitor => {
                    let before = self.cards.monitor();
                    let next = before.neighbour(direction);
                    self.cards
                        .change_settings(&mut self.session, |it, style| next.apply(it, style))?;
                    self.session.choose_hardware(|it| next.remember(before, it));
                    self.after_switch()?;
                }
            }
        }
        Ok(!requests.is_empty())
    }

    fn after_switch(&mut self) -> Result<()> {
        self.label_menu();
        self.held_pictures = HeldPictures::new();
        self.cards.update(&mut self.session).map(drop)
    }

    pub(super) fn label_menu(&mut self) {
        self.session.set_hardware_labels([
            Names::of_mode(&self.cards.main.backend.mode()).short,
            Names::of_device(self.loudspeakers.device()).short,
            self.cards.monitor().label(),
        ]);
    }
}
