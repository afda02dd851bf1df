//! Swaps an edited game into a world that is being played, for the workshop.

use std::sync::Arc;

use crate::game::Game;
use crate::world::reload::Occasion;
use crate::world::{Change, World};

impl World {
    /// Goes on in an edited build of the game. It keeps the story and all that is under way, as far
    /// as `game` allows. Says what has become of each task that could not go on as the author would
    /// expect.
    pub fn adopt(&mut self, game: &Arc<Game>) -> Vec<Change> {
        let old = self.excerpt();
        let old_game = std::mem::replace(&mut self.game, game.clone());
        let failure = self.lua.follow_edit(old.lua.as_ref(), &game.program).err();
        self.renew_sounds(&old_game);
        let mut changes = self.migrate(&old, Occasion::LiveReload);
        changes.retain(|change| {
            matches!(change, Change::TaskGone(_) | Change::CallDropped(_) | Change::NewLocal { .. })
        });
        changes.extend(failure.map(|error| Change::LuaFailed(format!("{error:#}"))));
        changes
    }

    /// Gives a new serial to each sound whose file has changed, so that the host restarts it as far
    /// in as it has got.
    fn renew_sounds(&mut self, old: &Game) {
        let mut sounds = std::mem::take(&mut self.activity.sounds);
        for playing in &mut sounds {
            if old.file_of_sound(&playing.sound) != self.game.file_of_sound(&playing.sound) {
                playing.serial = self.activity.next_serial();
            }
        }
        self.activity.sounds = sounds;
    }
}
