//! Swaps an edited game into a world that is being played, for the workshop.

use std::sync::Arc;

use crate::game::Game;
use crate::world::reload::Occasion;
use crate::world::{Activity, Change, World};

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

    /// Gives a new serial to each sound whose files or declaration have changed, so that the host
    /// restarts it as far in as it has got.
    fn renew_sounds(&mut self, old: &Game) {
        let Activity { music, sounds, last_serial, .. } = &mut self.activity;
        let playing = music.iter_mut().chain(sounds);
        for playing in playing.filter(|it| !self.game.has_same_sound(old, &it.sound)) {
            last_serial.0 += 1;
            playing.serial = *last_serial;
        }
    }
}
