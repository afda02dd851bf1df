//! A costume, font or room, set up as the user has chosen and ready to tick and draw.

use anyhow::{Context, Result};

use super::font::FontPreview;
use super::room::RoomPreview;
use super::{AssetId, AssetKind, CostumePreview, PreviewOptions};
use rheum_engine::game::Game;
use rheum_engine::world::{Canvas, ScriptMessage, World};

pub(crate) enum AssetPreview {
    Costume(CostumePreview),
    Font(FontPreview),
    Room(RoomPreview),
}

impl AssetPreview {
    pub(crate) fn new(
        game: &Game,
        AssetId { kind, name }: &AssetId,
        options: &PreviewOptions,
    ) -> Result<Self> {
        let preview = match kind {
            AssetKind::Costume => CostumePreview::new(game, name, options).map(Self::Costume),
            AssetKind::Font => {
                FontPreview::new(game, name, options.text.as_deref()).map(Self::Font)
            }
            AssetKind::Room => RoomPreview::new(game, name).map(Self::Room),
        };
        preview.with_context(|| format!("the game has no {kind} {name}"))
    }

    /// Goes to the frame, page or scroll position of an earlier preview of the same asset.
    pub(crate) fn resume(&mut self, earlier: &Self) {
        match (self, earlier) {
            (Self::Costume(preview), Self::Costume(earlier)) => preview.resume(earlier),
            (Self::Font(preview), Self::Font(earlier)) => preview.turn_to(earlier.page()),
            (Self::Room(preview), Self::Room(earlier)) => preview.look_from(earlier.corner()),
            _ => {}
        }
    }

    pub(crate) fn world(&self) -> &World {
        match self {
            Self::Costume(preview) => preview.preview_world().world(),
            Self::Font(preview) => preview.world(),
            Self::Room(preview) => preview.world(),
        }
    }

    /// Advances by one tick, and returns what the cues' scripts have logged or failed with.
    pub(crate) fn tick(&mut self) -> Vec<ScriptMessage> {
        match self {
            Self::Costume(preview) => preview.tick(),
            Self::Font(_) => Vec::new(),
            Self::Room(preview) => preview.tick(),
        }
    }

    /// Whether the asset is drawn on a plain backdrop, and not in a room.
    pub(crate) fn is_plain(&self) -> bool {
        match self {
            Self::Costume(preview) => preview.room().is_none(),
            Self::Font(_) => true,
            Self::Room(_) => false,
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        match self {
            Self::Costume(preview) => preview.draw(canvas),
            Self::Font(preview) => preview.draw(canvas),
            Self::Room(preview) => preview.world().draw(canvas),
        }
    }
}
