//! Gets a real world for a visit, by playing the moves that led to it.

use std::collections::HashMap;
use std::rc::Rc;

use super::encoder::StateEncoder;
use super::graph::{Edge, Visit};
use super::search::{Halt, SEEDS, Search};
use super::trial::Scene;
use rheum_engine::world::World;

/// A world of the demo takes about 12 kB.
const MAX_KEPT: usize = 500;

/// The worlds of the visits that have been needed lately.
pub(super) struct Scenes {
    origin: Rc<Scene>,
    newer: HashMap<Visit, Rc<Scene>>,
    older: HashMap<Visit, Rc<Scene>>,
}

impl Scenes {
    pub(super) fn new(world: World, ledger: &mut StateEncoder) -> Self {
        let origin = Rc::new(Scene { row: ledger.read(&world), world });
        Self { origin, newer: HashMap::new(), older: HashMap::new() }
    }

    fn get(&self, visit: Visit) -> Option<Rc<Scene>> {
        let kept = self.newer.get(&visit).or_else(|| self.older.get(&visit));
        kept.or((visit == Visit::ORIGIN).then_some(&self.origin)).cloned()
    }

    fn keep(&mut self, visit: Visit, scene: Rc<Scene>) {
        if self.newer.len() >= MAX_KEPT / 2 {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.insert(visit, scene);
    }
}

impl Search<'_> {
    pub(super) fn scene(&mut self, mut visit: Visit) -> Result<Rc<Scene>, Halt> {
        let mut way = Vec::new();
        let mut scene = loop {
            if let Some(scene) = self.scenes.get(visit) {
                break scene;
            }
            way.push(visit);
            visit = self.map.way_to(visit).from;
        };
        for visit in way.into_iter().rev() {
            scene = Rc::new(self.follow(self.map.way_to(visit), &scene)?.0);
            self.scenes.keep(visit, scene.clone());
        }
        Ok(scene)
    }

    /// Plays an edge, and gives the step of a walk that does so too.
    pub(super) fn follow(&mut self, edge: Edge, before: &Scene) -> Result<(Scene, String), Halt> {
        let (effect, key) = (self.rules.effect(edge.effect), self.map.key_of(edge.to));
        for seed in [None].into_iter().chain(SEEDS.map(Some)) {
            let trial = self.stage.play(effect.play, before, seed, &mut self.ledger);
            self.moves_played += 1;
            let row = trial.row_after(before, &mut self.ledger);
            if let Some(row) = row.filter(|row| self.ledger.key_of(row) == key) {
                let words = self.stage.words(effect.play, &before.world, &trial);
                let remark = if effect.is_by_chance { "  # if chance so falls" } else { "" };
                return Ok((Scene { world: trial.world, row }, words + remark));
            }
            if !trial.is_chancy() {
                break;
            }
        }
        Err(Halt::Surprise)
    }

    /// The steps of a walk from the start to the end of `edge`.
    pub(super) fn steps_through(&mut self, edge: Edge) -> Result<Vec<String>, Halt> {
        let mut edges = vec![edge];
        while let Some(edge) = edges.last().filter(|edge| edge.from != Visit::ORIGIN) {
            edges.push(self.map.way_to(edge.from));
        }
        let words = |edge: Edge| {
            let before = self.scene(edge.from)?;
            Ok(self.follow(edge, &before)?.1)
        };
        edges.into_iter().rev().map(words).collect()
    }

    pub(super) fn steps_to(&mut self, visit: Visit) -> Result<Vec<String>, Halt> {
        match visit {
            Visit::ORIGIN => Ok(Vec::new()),
            _ => self.steps_through(self.map.way_to(visit)),
        }
    }
}
