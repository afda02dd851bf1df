//! Captions as they now are: their declarations, with the story's changes laid over.

use std::sync::Arc;

use crate::game::{Colour, Name, Point};
use crate::world::{Story, World};

/// How a caption differs from its declaration.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CaptionChanges {
    pub(crate) text: Option<Arc<str>>,
    pub(crate) position: Option<Point>,
    pub(crate) colour: Option<Colour>,
}

impl Story {
    pub(in crate::world) fn change_caption(&mut self, caption: &Name) -> &mut CaptionChanges {
        self.captions.entry(caption.clone()).or_default()
    }
}

impl World {
    /// The words of a caption, which are none while it is hidden.
    pub(in crate::world) fn caption_text(&self, caption: &Name) -> Arc<str> {
        let program = &self.game.program;
        let declared = || Some(program.text(program.captions.get(caption)?.text?).into());
        let changed = self.story.captions.get(caption).and_then(|it| it.text.clone());
        changed.or_else(declared).unwrap_or_default()
    }

    pub(in crate::world) fn caption_position(&self, caption: &Name) -> Point {
        let declared = self.game.program.captions.get(caption).map(|it| it.at);
        self.story.captions.get(caption).and_then(|it| it.position).or(declared).unwrap_or_default()
    }

    /// The font that a caption is written in, if that is not rheum's own.
    pub(in crate::world) fn caption_font(&self, caption: &Name) -> Option<&Name> {
        let own = self.game.program.captions.get(caption).and_then(|it| it.font.as_ref());
        own.or(self.interface().font.as_ref())
    }
}
