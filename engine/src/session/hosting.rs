//! What a host turns on for a person who is playing: the aids, the automatic save, and the menu's
//! rows for the hardware.

use anyhow::Result;

use super::saves::Slot;
use super::{Aids, Autosave, HardwareOptions, HardwareRequest, Session, SlotId};
use crate::game::layout::MenuWord;
use crate::world::Input;

impl Session {
    /// Draws a button for the menu, marks things and exits at the cursor, and says when the game has
    /// been saved.
    pub fn show_aids(&mut self) {
        self.aids = Some(Aids::default());
    }

    /// Saves the game every few minutes, and at [`Self::autosave`]. `origin` is the slot that the
    /// world was loaded from, if any.
    pub fn keep_autosave(&mut self, origin: Option<SlotId>) {
        self.autosave = Some(Autosave::from(origin, &self.saves));
    }

    /// Opens the menu with the offer to go on from the automatic save, if there is one.
    pub fn offer_to_continue(&mut self) {
        if matches!(self.saves.slot(SlotId::Automatic), Slot::Used { .. }) {
            self.open_menu();
        }
        if let Some(menu) = &mut self.menu {
            self.world.read_as(&mut self.locale, |it| menu.offer_to_continue(it, self.options));
        }
        self.fetch_picture();
    }

    /// Makes the automatic save now, as a host should before it closes. Nothing is saved if the
    /// player has done nothing, or if the game has ended.
    pub fn autosave(&mut self) -> Result<()> {
        let saved = self.autosave.as_mut().map(|it| it.save(&self.world, &self.saves));
        match saved {
            Some(Ok(true)) => self.announce(MenuWord::Saved),
            Some(Err(_)) => self.announce(MenuWord::NotSaved),
            _ => {}
        }
        saved.transpose().map(drop)
    }

    pub(super) fn autosave_if_due(&mut self, inputs: &[Input]) {
        let Some(autosave) = &mut self.autosave else { return };
        autosave.count_tick(inputs);
        if autosave.is_due(&self.world) {
            let failure = self.autosave().err();
            self.warnings.extend(failure.map(|error| format!("{error:#}")));
        }
    }

    /// Gives the menu rows for the video, the sound and the monitor, which say these in that order.
    pub fn set_hardware_labels(&mut self, labels: [String; 3]) {
        self.hardware_labels = Some(labels);
        self.menu.iter_mut().for_each(|it| it.hardware.clone_from(&self.hardware_labels));
    }

    /// Takes what the player has asked of those rows.
    pub fn take_hardware_requests(&mut self) -> Vec<HardwareRequest> {
        std::mem::take(&mut self.hardware_requests)
    }

    /// The hardware that the player has chosen, in this session or an earlier one.
    pub fn hardware_options(&self) -> &HardwareOptions {
        &self.hardware_options
    }

    /// Changes that choice, and keeps it for next time.
    pub fn choose_hardware(&mut self, change: impl FnOnce(&mut HardwareOptions)) {
        change(&mut self.hardware_options);
        let failure = self.saves.keep_hardware(&self.hardware_options).err();
        self.warnings.extend(failure.map(|error| format!("{error:#}")));
    }
}
