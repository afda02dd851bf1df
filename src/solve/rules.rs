//! The learned transition relation: what each move was seen to do, and under which conditions.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::moves::Move;
use super::state::{Assignment, Code, ContextId, Slot, State};
use rheum_engine::game::{Name, Rect};

/// One way in which a move changes every state of a context that agrees with `before`.
pub(super) struct Edge {
    pub player_move: Move,
    pub from: ContextId,
    pub to: ContextId,
    pub before: Assignment,
    /// The values that the same slots then have.
    pub after: Assignment,
    pub condition: Condition,
    pub is_restart: bool,
}

/// What else an edge depends on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Condition {
    /// If other random numbers lead elsewhere, in how many ways the move was played.
    pub luck: Option<usize>,
    /// Whether it matters how long the timers have left.
    pub is_timed: bool,
}

impl Edge {
    /// Whether the edge only leads to another context, as most doors do.
    pub(super) fn keeps_values(&self) -> bool {
        self.before == self.after
    }
}

pub(super) struct Rule {
    pub guard: Assignment,
    /// There is none for a move that cannot be made or changes nothing.
    pub edges: Vec<Rc<Edge>>,
    /// The areas of the room that its clicks had to land in.
    pub aimed_at: Vec<Rect>,
}

/// The rules of one move in one context that have the same slots in their guards, by the codes.
type Family = (Vec<Slot>, HashMap<Vec<Code>, usize>);

#[derive(Default)]
pub(super) struct Rules {
    /// In the order in which they were learned. `None` is one that has been dropped.
    all: Vec<Option<Rc<Rule>>>,
    families: HashMap<(ContextId, Move), Vec<Family>>,
    by_room: BTreeMap<Name, Vec<usize>>,
}

impl Rules {
    pub(super) fn find(&self, player_move: &Move, state: &State) -> Option<Rc<Rule>> {
        let families = self.families.get(&(state.context, player_move.clone()))?;
        families.iter().find_map(|(slots, rules)| {
            let codes: Vec<_> = slots.iter().map(|&slot| state.values.of(slot)).collect();
            self.all[*rules.get(&codes)?].clone()
        })
    }

    pub(super) fn add(
        &mut self,
        player_move: &Move,
        context: ContextId,
        room: Option<&Name>,
        rule: Rule,
    ) -> Rc<Rule> {
        let (slots, codes): (Vec<_>, Vec<_>) = rule.guard.iter().copied().unzip();
        let families = self.families.entry((context, player_move.clone())).or_default();
        let index = families.iter().position(|it| it.0 == slots).unwrap_or_else(|| {
            families.push((slots, HashMap::new()));
            families.len() - 1
        });
        families[index].1.insert(codes, self.all.len());
        if let Some(room) = room.filter(|_| !rule.aimed_at.is_empty()) {
            self.by_room.entry(room.clone()).or_default().push(self.all.len());
        }
        let rule = Rc::new(rule);
        self.all.push(Some(rule.clone()));
        rule
    }

    /// Drops each rule that was learned without knowing that a thing may lie where it clicks, and says
    /// whether there was any.
    pub(super) fn drop_blind_to(&mut self, room: &Name, slot: Slot, area: Rect) -> bool {
        let is_blind = |rule: &mut Rc<Rule>| {
            rule.aimed_at.iter().any(|it| !it.within(area).is_empty())
                && rule.guard.iter().all(|it| it.0 != slot)
        };
        let in_room = self.by_room.get(room).into_iter().flatten();
        in_room.filter_map(|&index| self.all[index].take_if(is_blind)).count() > 0
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = &Rc<Edge>> {
        self.all.iter().flatten().flat_map(|rule| &rule.edges)
    }

    /// The move that has taken the most rules in one context, and how many.
    pub(super) fn most_varied(&self) -> Option<(&Move, usize)> {
        let count = |families: &Vec<Family>| families.iter().map(|it| it.1.len()).sum();
        let counted =
            self.families.iter().map(|((context, it), families)| (count(families), *context, it));
        counted
            .max_by_key(|(count, context, it): &(usize, _, _)| {
                (*count, *context, format!("{it:?}"))
            })
            .map(|it| (it.2, it.0))
    }
}
