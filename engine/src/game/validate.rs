//! What the compiler makes sure of and the engine relies on, checked again in a built game.

use anyhow::{Result, ensure};

use super::layout::Interface;
use super::{BoxSet, Program, Rect, Region, SCREEN_SIZES, WalkBox};

impl Program {
    pub(super) fn validate(&self) -> Result<()> {
        let actors = self.things.values().filter(|thing| thing.is_actor).count();
        ensure!(actors <= Self::MAX_ACTORS, "a game may have {} actors", Self::MAX_ACTORS);
        ensure!(SCREEN_SIZES.contains(&self.screen().end), "no screen has its size");
        for (name, room) in &self.rooms {
            let is_polygon = |it: &WalkBox| (1..=WalkBox::MAX_CORNERS).contains(&it.corners.len());
            ensure!(
                room.boxes.len() <= BoxSet::CAPACITY && room.boxes.iter().all(is_polygon),
                "{name:?} may have {} boxes, of 1 to {} corners",
                BoxSet::CAPACITY,
                WalkBox::MAX_CORNERS
            );
            let mut regions = room.regions.iter().map(Region::outline);
            ensure!(
                regions.len() <= BoxSet::CAPACITY && regions.all(|it| is_polygon(&it)),
                "{name:?} has too many regions, or one with too many corners"
            );
            let are_speeds_sane =
                room.parallax.iter().all(|it| (0..=1000).contains(&it.speed_percent));
            ensure!(are_speeds_sane, "a picture of {name:?} scrolls too fast");
        }
        let is_on_screen = |area: Rect| !area.is_empty() && area.within(self.screen()) == area;
        for (name, panel) in &self.panels {
            let parts =
                panel.buttons.iter().map(|it| it.area).chain(panel.inventory.map(|it| it.area));
            ensure!(
                parts.chain([panel.area]).all(is_on_screen),
                "{name:?} does not lie on the screen"
            );
        }
        for (name, interface) in &self.interfaces {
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
