//! The pictures on an interface's buttons, and every icon in its inventory.

use super::{FramePair, Medium, SampleBuilder, Target};
use crate::check::subject::Sort;
use rheum_engine::game::{Name, PictureId, Rect};
use rheum_engine::world::tools::StaticRoom;

impl SampleBuilder<'_> {
    pub(super) fn panel(&self, name: &Name) -> Vec<FramePair> {
        let (game, interface) = (self.game, self.game.interface(Some(name)));
        let pair = |shown: Vec<((PictureId, Rect), Target)>| {
            let pictures: Vec<_> = shown.iter().map(|&(picture, _)| picture).collect();
            (!shown.is_empty()).then(|| {
                let frames = StaticRoom::new(game, self.room, Some(name))
                    .in_art(self.art_kind)
                    .panel(&pictures);
                FramePair::new(frames, shown.into_iter().map(|((_, area), target)| (target, area)))
            })
        };
        let buttons = interface.buttons.iter().filter_map(|button| {
            let target = Target {
                subject: Sort::Interface.named(name),
                in_words: format!("the button at {} of `{name}`", button.area.start),
                medium: Medium::Panel,
            };
            Some(((button.picture?, button.area), target))
        });

        let carried = game.program.things.iter().filter(|it| self.flow.carried().contains(it.0));
        let mut icons =
            carried.flat_map(|(name, thing)| self.pictures_of(name, thing, Medium::Panel));
        let pages = std::iter::from_fn(|| {
            let page = interface.inventory?.cells().zip(&mut icons);
            pair(page.map(|(cell, icon)| ((icon.picture, cell), icon.target)).collect())
        });
        pair(buttons.collect()).into_iter().chain(pages).collect()
    }
}
