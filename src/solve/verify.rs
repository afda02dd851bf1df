//! Verifies a win by playing it as `rheum test` would: with no hurrying and no reseeding.

use anyhow::{Context, Result, bail, ensure};

use super::graph::{FingerprintMap, WinTable, Winnability};
use super::moves::Move;
use super::runner::{ConcreteState, MoveRunner};
use super::search::Search;
use crate::walk::{Controller, Player};
use rheum_engine::world::World;

/// How often the play may return to one state, in the hope that a random move comes out otherwise.
const MAX_TRIES: usize = 1000;

impl Search<'_> {
    /// Plays the game to a win, and returns the steps from `start` on. Each move is chosen for the
    /// state that the last really led to, which a random move does not let one know beforehand.
    pub(super) fn verify_win(&mut self, win_table: &WinTable) -> Result<Vec<String>> {
        let runner = MoveRunner { may_hurry: false, ..self.runner };
        let mut player = Player::new(World::new(self.game.clone()));
        let (mut steps, mut tries) = (Vec::new(), FingerprintMap::<usize>::default());
        let mut player_move = Move::Start;
        let mut concrete = self.concrete_of(player.world());
        loop {
            let run = runner.play(player_move, &concrete, None, &mut self.encoder);
            let step = runner.words(player_move, &concrete.world, &run);
            player.play(&step).with_context(|| format!("`{step}` failed"))?;
            concrete = self.concrete_of(player.world());
            let fingerprint = self.encoder.fingerprint_of(&concrete.vector);
            let tries = tries.entry(fingerprint).or_default();
            *tries += 1;
            ensure!(*tries <= MAX_TRIES, "the story went round in a circle at `{step}`");
            steps.push(step);
            player_move = match self.graph.find(fingerprint).map(|state| win_table.of(state)) {
                Some(Winnability::Won) => return Ok(steps),
                Some(Winnability::By { effect }) => self.rules.effect(effect).player_move,
                Some(Winnability::Lost) => bail!("the game was lost by `{}`", steps.join("; ")),
                None => bail!("`{}` led to no state that the search knows", steps.join("; ")),
            };
        }
    }

    fn concrete_of(&mut self, world: &World) -> ConcreteState {
        ConcreteState { vector: self.encoder.read(world), world: world.clone() }
    }
}
