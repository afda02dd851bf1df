//! Keeps a `once` choice spent when its words are mended, or it is moved.
//!
//! A choice's id is made of its words and its owner. So each choice whose id has gone is paired with
//! one whose id is new, by their words and by what they do.

mod bytecode;

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Excerpt};
use crate::game::lua::choices::once_choices;
use crate::game::{Game, Name, OnceChoice};
use crate::world::Story;

/// In thousandths: how alike two wordings of one choice must be if what it does has changed too.
const MIN_LIKENESS_ALONE: u32 = 800;
/// In thousandths: how alike two wordings must be for a choice that has no code, and is only
/// spoken.
const MIN_LIKENESS_OF_TALK: u32 = 600;
/// Of longer texts, only so many characters are compared.
const MAX_COMPARED: usize = 200;

fn in_bytecode(game: &Game) -> &[OnceChoice] {
    game.once_choices.get_or_init(|| bytecode::once_choices(&game.program))
}

/// The choices in bytecode that have the owner, the words or the code of one that is spent.
pub(super) fn choices_around(spent: &BTreeSet<Name>, game: &Game) -> Vec<OnceChoice> {
    let all = if spent.is_empty() { &[] } else { in_bytecode(game) };
    let made = || all.iter().filter(|it| it.is_among(spent));
    let (owners, words): (BTreeSet<_>, BTreeSet<_>) =
        made().map(|it| (&it.owner, &it.words)).unzip();
    let bodies: BTreeSet<_> = made().flat_map(|it| &it.body).collect();
    let has_a_body =
        |choice: &OnceChoice| choice.body.as_ref().is_some_and(|it| bodies.contains(it));
    all.iter()
        .filter(|it| owners.contains(&it.owner) || words.contains(&it.words) || has_a_body(it))
        .cloned()
        .collect()
}

/// A rank of how likely `new` is to be `old` reworded, or `None` if that is too unlikely.
fn score(old: &OnceChoice, new: &OnceChoice) -> Option<(bool, bool, u32)> {
    let (is_same_owner, is_same_body) = (old.owner == new.owner, old.body == new.body);
    if !(is_same_owner || old.words == new.words || is_same_body && old.body.is_some()) {
        return None;
    }
    let [before, after] =
        [old, new].map(|it| it.words.chars().take(MAX_COMPARED).collect::<String>());
    let likeness = (strsim::normalized_damerau_levenshtein(&before, &after) * 1000.0) as u32;
    let least = match (is_same_body, &old.body) {
        (true, Some(_)) if is_same_owner => 0,
        (true, None) => MIN_LIKENESS_OF_TALK,
        _ => MIN_LIKENESS_ALONE,
    };
    (likeness >= least).then_some((is_same_body, is_same_owner, likeness))
}

/// The choices whose ids have gone, each with the one that it has become.
pub(super) struct Rewording {
    pairs: Vec<(OnceChoice, OnceChoice)>,
    /// The choices that have no match, though their owner has new choices.
    unsure: Vec<OnceChoice>,
    /// The ids of the old build's choices.
    ids: BTreeSet<Name>,
}

impl Rewording {
    pub(super) fn between(old: &Excerpt, game: &Game) -> Self {
        let (mut before, mut after) = (old.choices.clone(), Vec::new());
        if !before.is_empty() {
            after.extend_from_slice(in_bytecode(game));
        }
        let files = game.program.lua.as_ref().map(|lua| &lua.files);
        if let Some((old, new)) =
            old.lua.as_ref().zip(files).filter(|(old, new)| old.files != **new)
        {
            before.extend(once_choices(&old.files));
            after.extend(once_choices(new));
        }
        let [ids, new_ids] = [&before, &after]
            .map(|choices| choices.iter().map(|it| it.id.clone()).collect::<BTreeSet<_>>());
        before.retain(|it| !new_ids.contains(&it.id));
        after.retain(|it| !ids.contains(&it.id));

        let mut scores = Vec::new();
        for (from, old) in before.iter().enumerate() {
            let rank = |(to, new)| Some((std::cmp::Reverse(score(old, new)?), from, to));
            scores.extend(after.iter().enumerate().filter_map(rank));
        }
        scores.sort_unstable();
        let (mut paired, mut taken) = (BTreeMap::new(), BTreeSet::new());
        for (_, from, to) in scores {
            if !paired.contains_key(&from) && taken.insert(to) {
                paired.insert(from, to);
            }
        }
        let unpaired = after.iter().enumerate().filter(|(to, _)| !taken.contains(to));
        let owners: BTreeSet<_> = unpaired.map(|(_, it)| &it.owner).collect();
        let is_unsure = |(from, it): &(usize, &OnceChoice)| {
            !paired.contains_key(from) && owners.contains(&it.owner)
        };
        Self {
            unsure: before.iter().enumerate().filter(is_unsure).map(|(_, it)| it.clone()).collect(),
            pairs: paired
                .iter()
                .map(|(&from, &to)| (before[from].clone(), after[to].clone()))
                .collect(),
            ids,
        }
    }

    /// The id that a choice has now, if that is another.
    fn new_id(&self, id: &Name) -> Option<Name> {
        if let Some((_, new)) = self.pairs.iter().find(|(old, _)| old.id == *id) {
            return Some(new.id.clone());
        }
        let mut of_loops = self.pairs.iter().filter(|_| !self.ids.contains(id));
        if let Some((old, new)) = of_loops.find(|(old, _)| OnceChoice::is_id_of(id, &old.id)) {
            return Some(id.as_str().replacen(old.id.as_str(), new.id.as_str(), 1).as_str().into());
        }
        // Lua may have joined more to the words, or have offered them from another file.
        let respelt = |(old, new): &(OnceChoice, OnceChoice)| {
            let (owner, rest) = id.as_str().split_once(&format!("/{}", old.words))?;
            let is_meant = if old.is_joined { owner == old.owner } else { rest.is_empty() };
            let owner = if owner == old.owner { &new.owner } else { owner };
            is_meant.then(|| format!("{owner}/{}{rest}", new.words).as_str().into())
        };
        self.pairs.iter().filter(|_| !self.ids.contains(id)).find_map(respelt)
    }

    pub(super) fn renew(&self, id: &Name) -> Name {
        self.new_id(id).unwrap_or_else(|| id.clone())
    }

    pub(super) fn apply_to(&self, story: &mut Story) -> Vec<Change> {
        let lost = self.unsure.iter().filter(|it| it.is_among(&story.spent_choices));
        let changes = lost.map(|it| Change::ChoiceGone(it.words.clone())).collect();
        story.spent_choices = story.spent_choices.iter().map(|id| self.renew(id)).collect();
        changes
    }

    /// For a Lua dialogue that goes on in old code, notes what each id that it may offer has become.
    /// `seen` has the ids that Lua has made by joining.
    pub(super) fn record_in<'a>(
        &'a self,
        reworded: &mut BTreeMap<Name, Name>,
        seen: impl Iterator<Item = &'a Name>,
    ) {
        for id in reworded.values_mut() {
            *id = self.renew(id);
        }
        let ids = self.pairs.iter().map(|(old, _)| &old.id).chain(seen);
        reworded.extend(ids.filter_map(|id| Some((id.clone(), self.new_id(id)?))));
        reworded.retain(|old, new| old != new);
    }
}
