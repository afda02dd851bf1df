//! How one of a costume's animations leads into another.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, ensure};

use super::Name;
use super::program::Transition;

/// Stands for every animation, at either end of an in-between.
pub const ANYTHING: &str = "anything";

/// A costume's transitions, checked and indexed.
#[derive(Clone, Debug, Default)]
pub struct Transitions {
    /// What follows each animation that has been played once.
    sequels: BTreeMap<Name, Name>,
    /// The animations that play in between two others, by the one that is left, and then by the one
    /// that is coming.
    in_betweens: BTreeMap<Name, BTreeMap<Name, Name>>,
}

impl Transition {
    /// Whether a costume that had both would heed only the later.
    pub fn rivals(&self, other: &Self) -> bool {
        self.from == other.from
            && self.through.is_some() == other.through.is_some()
            && (self.through.is_none() || self.to == other.to)
    }

    /// The names of the animations that the transition mentions.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        [&self.from, &self.to].into_iter().chain(&self.through)
    }
}

/// Writes a transition as the source has it, after the keyword.
impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.from, self.to)?;
        self.through.iter().try_for_each(|through| write!(f, " through {through}"))
    }
}

impl Transitions {
    /// `can_play` says whether the costume has something to show for a name.
    pub(super) fn new(declared: &[Transition], can_play: impl Fn(&Name) -> bool) -> Result<Self> {
        let mut all = Self::default();
        for transition @ Transition { from, to, through } in declared {
            let is_open_end = |name: &&Name| through.is_some() && name.as_str() == ANYTHING;
            for name in [from, to].into_iter().filter(|it| !is_open_end(it)).chain(through) {
                ensure!(
                    can_play(name),
                    "it has `transition {transition}`, but no animation {name}"
                );
            }
            match through {
                Some(through) => all
                    .in_betweens
                    .entry(from.clone())
                    .or_default()
                    .insert(to.clone(), through.clone()),
                None => all.sequels.insert(from.clone(), to.clone()),
            };
        }
        // A script that waited for the wearer would wait for ever.
        for first in all.sequels.keys() {
            let later = std::iter::successors(all.sequel_of(first), |it| all.sequel_of(it));
            ensure!(
                later.take(all.sequels.len()).all(|it| it != first),
                "its transitions lead from {first} back to {first}; the last of a chain loops by itself"
            );
        }
        Ok(all)
    }

    pub(crate) fn sequel_of(&self, animation: &Name) -> Option<&Name> {
        self.sequels.get(animation)
    }

    /// Whether an animation plays as the sequel of another, or as an in-between.
    pub fn leads_to(&self, animation: &Name) -> bool {
        let in_betweens = self.in_betweens.values().flat_map(BTreeMap::values);
        self.sequels.values().chain(in_betweens).any(|it| it == animation)
    }

    pub(crate) fn has_in_betweens(&self) -> bool {
        !self.in_betweens.is_empty()
    }

    /// What plays on the way from one animation to another. A transition that names an animation is
    /// preferred to one with `anything`.
    pub(crate) fn between(&self, from: &str, to: &str) -> Option<&Name> {
        [(from, to), (from, ANYTHING), (ANYTHING, to), (ANYTHING, ANYTHING)]
            .into_iter()
            .find_map(|(from, to)| self.in_betweens.get(from)?.get(to))
            .filter(|through| from != to && ![from, to].contains(&through.as_str()))
    }
}
