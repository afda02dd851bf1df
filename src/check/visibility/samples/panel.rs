//! The pictures on an interface's buttons, and every icon in its inventory.

use std::sync::Arc;

use super::{Medium, Plate, Specimen, Studio};
use crate::check::subject::Sort;
use rheum_engine::game::{Bitmap, Name, Rect};
use rheum_engine::world::StaticRoom;

impl Studio<'_> {
    pub(super) fn panel(&self, name: &Name) -> Vec<Plate> {
        let (game, interface) = (self.game, self.game.interface(Some(name)));
        let plate = |shown: Vec<((&Arc<Bitmap>, Rect), Specimen)>| {
            let pictures: Vec<_> = shown.iter().map(|&(picture, _)| picture).collect();
            (!shown.is_empty()).then(|| {
                let frames = StaticRoom::new(game, self.room, Some(name)).panel(&pictures);
                Plate::new(frames, shown.into_iter().map(|((_, area), specimen)| (specimen, area)))
            })
        };
        let buttons = interface.buttons.iter().filter_map(|button| {
            let specimen = Specimen {
                subject: Sort::Interface.named(name),
                in_words: format!("the button at {} of `{name}`", button.area.start),
                medium: Medium::Panel,
            };
            Some(((game.media.picture(button.picture?), button.area), specimen))
        });

        let carried = game.program.things.iter().filter(|it| self.flow.carried().contains(it.0));
        let mut icons = carried.flat_map(|(name, thing)| self.looks(name, thing, Medium::Panel));
        let pages = std::iter::from_fn(|| {
            let page = interface.inventory?.cells().zip(&mut icons);
            plate(page.map(|(cell, icon)| ((icon.bitmap, cell), icon.specimen)).collect())
        });
        plate(buttons.collect()).into_iter().chain(pages).collect()
    }
}
