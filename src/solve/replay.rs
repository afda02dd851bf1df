//! Turns a path of the search tree into the steps of a walk, by replaying it.

use super::graph::{Edge, Visit};
use super::search::{Abort, Search};

impl Search<'_> {
    /// The steps of a walk from the start to the end of `edge`.
    pub(super) fn steps_through(&mut self, edge: Edge) -> Result<Vec<String>, Abort> {
        let mut edges = vec![edge];
        while let Some(edge) = edges.last().filter(|edge| edge.from != Visit::ORIGIN) {
            edges.push(self.graph.edge_to(edge.from));
        }
        let words = |edge: Edge| {
            let before = self.concrete_state(edge.from)?;
            Ok(self.follow(edge, &before)?.1)
        };
        edges.into_iter().rev().map(words).collect()
    }

    pub(super) fn steps_to(&mut self, visit: Visit) -> Result<Vec<String>, Abort> {
        match visit {
            Visit::ORIGIN => Ok(Vec::new()),
            _ => self.steps_through(self.graph.edge_to(visit)),
        }
    }
}
