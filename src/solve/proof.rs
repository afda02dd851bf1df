//! Plays the way to win as `rheum test` would, at its own pace and with the game's own luck.

use anyhow::{Context, Result, bail};

use super::map::{Prospect, Prospects};
use super::moves::Move;
use super::search::Search;
use super::trial::{Scene, Stage};
use crate::walk::Player;
use crate::world::World;

/// How often a move may be repeated in one state, in the hope that chance falls in another way.
const MOST_TRIES: usize = 1000;

impl Search<'_> {
    /// The steps that were seen to win. Each is chosen for the state that the last really led to.
    pub(super) fn play_to_win(&mut self, prospects: &Prospects) -> Result<Vec<String>> {
        let stage = Stage { may_hurry: false, ..self.stage };
        let (mut player, mut steps) = (Player::new(World::new(self.game.clone())), Vec::new());
        let mut tries = super::map::KeyMap::<usize>::default();
        player.play("start")?;
        loop {
            let world = player.world().clone();
            let scene = Scene { row: self.ledger.read(&world), world };
            let key = self.ledger.key_of(&scene.row);
            let so_far = || {
                format!(
                    "after {}",
                    ["start".into()]
                        .iter()
                        .chain(&steps)
                        .cloned()
                        .collect::<Vec<String>>()
                        .join("; ")
                )
            };
            let play: Move = match self.map.find(key).map(|state| prospects.of(state)) {
                Some(Prospect::Won) => return Ok(steps),
                Some(Prospect::By { effect }) => self.rules.effect(effect).play,
                Some(Prospect::Lost) => bail!("the game was lost {}", so_far()),
                None => bail!("the story was in no state that the search knows {}", so_far()),
            };
            let tries = tries.entry(key).or_default();
            *tries += 1;
            if *tries > MOST_TRIES {
                bail!("the story went round in a circle at `{}`", steps.pop().unwrap_or_default());
            }
            let trial = stage.play(play, &scene, None, &mut self.ledger);
            let step = stage.words(play, &scene.world, &trial);
            player.play(&step).with_context(|| format!("`{step}` failed {}", so_far()))?;
            steps.push(step);
        }
    }
}
