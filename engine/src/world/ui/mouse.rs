//! What scripts can know of the mouse: the buttons that are held, and what the pointer is on.

use crate::game::layout::Button;
use crate::game::program::Event;
use crate::game::{Name, Value};
use crate::world::World;
use crate::world::ui::panel::{Target, target_at};

/// A button of the mouse.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum MouseButton {
    /// The button that walks and uses.
    #[default]
    Left,
    /// The other one.
    Right,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::world) struct Mouse {
    pub(in crate::world) held: Vec<MouseButton>,
    /// The values of the last `hover`, unless they were all `nothing`.
    pub(in crate::world) hovered: Vec<Value>,
}

impl World {
    /// The thing or the carried item that a click would be on.
    pub(in crate::world) fn pointed_thing(&self) -> Option<Name> {
        target_at(&self.targets(), self.pointer())?.thing().cloned()
    }

    /// The value of the button that a click would be on, or else `nothing`.
    pub(in crate::world) fn pointed_button(&self) -> Value {
        match target_at(&self.targets(), self.pointer()) {
            Some(Target::Button(id)) => self.button(id).map(Button::to_value).unwrap_or_default(),
            _ => Value::Nothing,
        }
    }

    pub(in crate::world) fn press_mouse(&mut self, button: MouseButton) {
        self.activity.controls.mouse.held.retain(|&it| it != button);
        self.activity.controls.mouse.held.push(button);
        if self.has_control() && self.typing().is_none() {
            self.announce_button(Event::Press, button);
        }
    }

    /// A release is told even in a cut-scene, so that a script which was dragging can stop.
    pub(in crate::world) fn release_mouse(&mut self, button: MouseButton) {
        if self.activity.controls.mouse.held.contains(&button) {
            self.activity.controls.mouse.held.retain(|&it| it != button);
            self.announce_button(Event::Release, button);
        }
    }

    fn announce_button(&mut self, event: Event, button: MouseButton) {
        if self.game.program.listens_for(event) {
            let point = Value::Point(self.pointer() - self.room_offset());
            let is_right = Value::Truth(button == MouseButton::Right);
            self.announce(event, &[point, self.pointed_thing().as_ref().into(), is_right]);
        }
    }

    pub(in crate::world) fn notice_hover(&mut self) {
        if !self.game.program.listens_for(Event::Hover) {
            return;
        }
        let values = [self.pointed_thing().as_ref().into(), self.pointed_button()];
        let is_bare = values.iter().all(|it| *it == Value::Nothing);
        let hovered = if is_bare { Vec::new() } else { values.to_vec() };
        if hovered != self.activity.controls.mouse.hovered {
            self.activity.controls.mouse.hovered = hovered;
            self.announce(Event::Hover, &values);
        }
    }
}
