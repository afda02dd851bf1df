//! Changing the card, the monitor and the sound device in a game, by a key or from the menu.

use anyhow::Result;
use rheum_audio::Device;
use rheum_engine::session::{HardwarePart, HardwareRequest, Session};
use rheum_video::Backend;

use super::cards::Cards;
use super::devices::DeviceChoice;
use super::direction::Direction;
use super::switches::Switch;
use crate::Plugs;
use crate::flags::device_named;
use crate::input::describe_conversion;
use crate::machines::Names;

/// A session with the hardware that it is played on. Each change is remembered for next time, and
/// gives the words that name what it has led to.
pub struct GameHardware<'a> {
    pub session: &'a mut Session,
    pub cards: &'a mut Cards,
    pub devices: &'a mut DeviceChoice,
}

impl GameHardware<'_> {
    /// The device that `--sound` names, or else the one that the player last chose.
    pub fn first_device(
        named: Option<&str>,
        session: &Session,
        plugs: &Plugs,
    ) -> Result<Option<Device>> {
        let remembered = session.hardware_options().sound.as_deref();
        device_named(
            named.or(remembered.filter(|&it| device_named(Some(it), plugs).is_ok())),
            plugs,
        )
    }

    pub fn switch(&mut self, switch: Switch) -> Result<Option<String>> {
        let (cards, session) = (&mut *self.cards, &mut *self.session);
        let (mode, before) = (cards.main.backend.mode(), cards.monitor());
        let mut notice = None;
        match switch {
            Switch::Mode(direction) => {
                let backend = cards.neighbour(direction);
                return self.choose_mode(backend).map(Some);
            }
            Switch::Sound(direction) => {
                self.devices.switch(direction);
                return Ok(Some(self.keep_device()));
            }
            Switch::Dither(direction) => {
                cards.change_settings(session, |it, _| direction.change_dither(it, &mode))?;
                notice = Some(describe_conversion(cards.main.converter()));
            }
            Switch::Variant(direction) => {
                cards.change_settings(session, |it, _| direction.change_variant(it, &mode))?;
                notice = Some(describe_conversion(cards.main.converter()));
            }
            Switch::Crt => cards.style = cards.style.toggled(),
            Switch::Split => cards.toggle_split(session)?,
            Switch::ModeAt(_) => {}
        }
        let now = cards.monitor();
        if now != before {
            session.choose_hardware(|it| now.remember(before, it));
            notice = Some(format!("Monitor: {}", now.label()));
        }
        self.label_menu();
        Ok(notice)
    }

    pub fn choose_mode(&mut self, backend: &'static dyn Backend) -> Result<String> {
        self.cards.change_mode(backend, self.session)?;
        self.session.choose_hardware(|it| it.video = Some(backend.mode().name.into()));
        self.label_menu();
        Ok(Names::of_mode(&backend.mode()).with_year)
    }

    /// Follows a change that has been made to `devices`.
    pub fn keep_device(&mut self) -> String {
        self.session.choose_hardware(|it| it.sound = Some(self.devices.name().into()));
        self.label_menu();
        Names::of_device(self.devices.device()).with_year
    }

    /// Carries out what the player has asked of one of the menu's rows.
    pub fn serve(&mut self, request: HardwareRequest) -> Result<Option<String>> {
        let direction = if request.is_forward { Direction::Next } else { Direction::Previous };
        match request.part {
            HardwarePart::Video => self.switch(Switch::Mode(direction)),
            HardwarePart::Sound => self.switch(Switch::Sound(direction)),
            HardwarePart::Monitor => {
                let before = self.cards.monitor();
                let next = before.neighbour(direction);
                self.cards.change_settings(self.session, |it, style| next.apply(it, style))?;
                self.session.choose_hardware(|it| next.remember(before, it));
                self.label_menu();
                Ok(None)
            }
        }
    }

    pub fn label_menu(&mut self) {
        self.session.set_hardware_labels([
            Names::of_mode(&self.cards.main.backend.mode()).short,
            Names::of_device(self.devices.device()).short,
            self.cards.monitor().label(),
        ]);
    }
}
