//! The pictures on an interface's buttons, and every icon in its inventory.

use super::{FramePair, Medium, SampleBuilder, Target, ThingPicture};
use crate::check::subject::Sort;
use rheum_engine::game::{Name, PictureId, Rect};
use rheum_engine::world::tools::StaticRoom;

/// Up to this many icons are all tried in every room.
const USUAL_ICONS: usize = 32;
const MIN_ROOMS_FOR_ICON: usize = 8;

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

        let mut icons = self.icons().into_iter();
        let pages = std::iter::from_fn(|| {
            let page = interface.inventory?.cells().zip(&mut icons);
            pair(page.map(|(cell, icon)| ((icon.picture, cell), icon.target)).collect())
        });
        pair(buttons.collect()).into_iter().chain(pages).collect()
    }

    /// The icons to try in this room. Where there are many, the rooms take a share each, in turn.
    fn icons(&self) -> Vec<ThingPicture<'_>> {
        let things = &self.game.program.things;
        let carried = self.flow.carried().iter().filter_map(|name| things.get_key_value(name));
        let mut icons: Vec<_> = carried
            .flat_map(|(name, thing)| self.pictures_of(name, thing, Medium::Panel))
            .collect();
        let rooms = self.flow.entered();
        let (all, earlier) = (icons.len(), rooms.range::<Name, _>(..self.room).count());
        let share = USUAL_ICONS.max((all * MIN_ROOMS_FOR_ICON).div_ceil(rooms.len()));
        if share < all {
            icons.rotate_left(earlier * share % all);
            icons.truncate(share);
        }
        icons
    }
}
