//! A costume, font or room, set up as the user has chosen and ready to tick and draw.

use anyhow::{Context, Result, ensure};

use super::asset_id::hint;
use super::font::FontPreview;
use super::room::RoomPreview;
use super::{AssetId, AssetKind, CostumePreview};
use crate::flags::refuse_flags;
use rheum_engine::game::{Facing, Game, Name};
use rheum_engine::world::{Canvas, ScriptMessage, World};

/// The scales at which the engine can draw a costume.
pub(crate) const SCALES_PERCENT: std::ops::RangeInclusive<i32> = 1..=3000;

/// How the user wants the asset set up. The options outlast a reload, so an animation or room that
/// they name may have gone, and is then ignored.
#[derive(Clone, Debug, Default)]
pub(crate) struct PreviewOptions {
    /// The animations that a costume plays in turn.
    pub animations: Vec<Name>,
    pub facing: Option<Facing>,
    pub scale_percent: Option<i32>,
    /// The room that a costume stands in, or `None` for a plain backdrop.
    pub room: Option<Name>,
    /// A font's sample.
    pub text: Option<String>,
}

impl PreviewOptions {
    /// Fails if an option does not apply to the asset, or names something that is not in the game.
    pub(crate) fn check(&self, game: &Game, asset_id: &AssetId) -> Result<()> {
        let (is_costume, is_font) =
            (asset_id.kind == AssetKind::Costume, asset_id.kind == AssetKind::Font);
        let given = [
            ("--animation", !is_costume && !self.animations.is_empty()),
            ("--facing", !is_costume && self.facing.is_some()),
            ("--scale", !is_costume && self.scale_percent.is_some()),
            ("--room", !is_costume && self.room.is_some()),
            ("--text", !is_font && self.text.is_some()),
        ];
        refuse_flags(&asset_id.to_string(), &given)?;
        if let Some(room) = &self.room {
            let rooms: Vec<_> = game.program.rooms.keys().map(Name::as_str).collect();
            let hint = hint(room.as_str(), &rooms);
            ensure!(rooms.contains(&room.as_str()), "the game has no room `{room}`; {hint}");
        }
        let Some(costume) = game.media.costumes.get(&asset_id.name) else { return Ok(()) };
        let known: Vec<_> = costume.repertoire().iter().map(Name::to_string).collect();
        for name in &self.animations {
            let hint = hint(name.as_str(), &known);
            ensure!(costume.can_play(name), "{asset_id} has no animation `{name}`; {hint}");
        }
        Ok(())
    }
}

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
