//! What the compiler makes sure of and the engine relies on, checked again in a built game.

use anyhow::{Result, ensure};

use super::layout::Interface;
use super::{BoxSet, Program, Rect, WalkBox};

impl Program {
    pub(super) fn validate(&self) -> Result<()> {
        let actors = self.things.values().filter(|thing| thing.is_actor).count();
        ensure!(actors <= Self::MAX_ACTORS, "a game may have {} actors", Self::MAX_ACTORS);
        for (name, room) in &self.rooms {
            let is_polygon = |it: &WalkBox| (1..=WalkBox::MAX_CORNERS).contains(&it.corners.len());
            ensure!(
                room.boxes.len() <= BoxSet::CAPACITY && room.boxes.iter().all(is_polygon),
                "{name:?} may have {} boxes, of 1 to {} corners",
                BoxSet::CAPACITY,
                WalkBox::MAX_CORNERS
            );
        }
        for (name, interface) in &self.interfaces {
            let is_on_screen = |area: Rect| !area.is_empty() && area.within(Rect::SCREEN) == area;
            ensure!(areas_of(interface).all(is_on_screen), "{name:?} does not lie on the screen");
        }
        for (name, film) in &self.films {
            let runs_forward = film.parts.values().all(|frames| !frames.is_empty());
            ensure!(runs_forward, "a part of {name:?} ends before it starts");
        }
        Ok(())
    }
}

fn areas_of(interface: &Interface) -> impl Iterator<Item = Rect> {
    [interface.view, interface.choices]
        .into_iter()
        .chain(interface.sentence_line)
        .chain(interface.inventory.map(|it| it.area))
        .chain(interface.buttons.iter().map(|it| it.area))
}
