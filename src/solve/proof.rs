//! Plays the way to win as `rheum test` would, at its own pace and with the game's own luck.

use anyhow::{Context, Result, bail, ensure};

use super::graph::{KeyMap, Prospect, Prospects};
use super::moves::Move;
use super::search::Search;
use super::trial::{Scene, Stage};
use crate::walk::{Approach, Player};
use rheum_engine::world::World;

/// How often a move may be repeated in one state, in the hope that chance falls in another way.
const MAX_TRIES: usize = 1000;

impl Search<'_> {
    /// The steps that were seen to win, from `start` on. Each is chosen for the state that the last
    /// really led to.
    pub(super) fn play_to_win(&mut self, prospects: &Prospects) -> Result<Vec<String>> {
        let stage = Stage { may_hurry: false, ..self.stage };
        let mut player = Player::new(World::new(self.game.clone()));
        let (mut steps, mut tries) = (Vec::new(), KeyMap::<usize>::default());
        let mut play = Move::Start;
        let mut scene = self.scene_of(player.world());
        loop {
            let trial = stage.play(play, &scene, None, &mut self.ledger);
            let step = stage.words(play, &scene.world, &trial);
            player.play(&step).with_context(|| format!("`{step}` failed"))?;
            scene = self.scene_of(player.world());
            let key = self.ledger.key_of(&scene.row);
            let tries = tries.entry(key).or_default();
            *tries += 1;
            ensure!(*tries <= MAX_TRIES, "the story went round in a circle at `{step}`");
            steps.push(step);
            play = match self.map.find(key).map(|state| prospects.of(state)) {
                Some(Prospect::Won) => return Ok(steps),
                Some(Prospect::By { effect }) => self.rules.effect(effect).play,
                Some(Prospect::Lost) => bail!("the game was lost by `{}`", steps.join("; ")),
                None => bail!("`{}` led to no state that the search knows", steps.join("; ")),
            };
        }
    }

    fn scene_of(&mut self, world: &World) -> Scene {
        Scene { row: self.ledger.read(world), world: world.clone() }
    }
}
