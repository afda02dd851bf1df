//! How the user wants a previewed asset set up.

use anyhow::{Result, ensure};
use rheum_engine::game::{Facing, Game, Name};

use super::asset_id::hint;
use super::{AssetId, AssetKind};
use rheum_frontend::flags::refuse_flags;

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
