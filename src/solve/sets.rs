//! Sets of values for all the slots, as binary decision diagrams.
//!
//! A slot gets its bits only as it gets values, so one that never changes costs nothing. They go next
//! to those of the slots that its first change depended on, which keeps each puzzle's bits together.
//! Rooms mostly hold the very same set, so sets are shared, and recent results are remembered.

use std::cell::{OnceCell, Ref, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use biodivine_lib_bdd::{Bdd, BddNode, BddValuation, BddVariable};

use super::state::{Code, Slot, Values};

/// The most results to remember.
const MAX_REMEMBERED: usize = 1000;

/// A set that never changes. Its diagram is brought up to date when it is used after bits were added.
#[derive(Clone)]
pub(super) struct Set(Rc<Shared>);

struct Shared {
    diagram: RefCell<Bdd>,
    member: OnceCell<Values>,
}

impl Set {
    fn of(diagram: Bdd) -> Self {
        Self(Rc::new(Shared { diagram: diagram.into(), member: OnceCell::new() }))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.diagram.borrow().is_false()
    }

    /// Whether the two are one. The result of an operation that changes nothing is its operand.
    pub(super) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Union,
    Difference,
    Intersection,
    Having(Slot, Code),
}

pub(super) struct Sets {
    /// The bits from the top of a diagram down. Each is known by how many were made before it.
    order: Vec<usize>,
    /// Where each bit is in `order`.
    positions: Vec<usize>,
    /// The bits of each slot that has any, the least first.
    bits: BTreeMap<Slot, Vec<usize>>,
    /// By an operation and its operands' addresses: those operands, and the result.
    remembered: HashMap<(Operation, [*const Shared; 2]), [Set; 3]>,
    pub empty: Set,
    /// The set of just the values of a new game.
    pub first: Set,
    /// How many nodes have been gone through.
    pub work: usize,
    /// The most nodes that one set has had.
    pub largest: usize,
}

fn diagram(nodes: &[BddNode]) -> Bdd {
    Bdd::from_nodes(nodes).expect("adding bits keeps the others in their order")
}

impl Sets {
    pub(super) fn new() -> Self {
        Self {
            order: Vec::new(),
            positions: Vec::new(),
            bits: BTreeMap::new(),
            remembered: HashMap::new(),
            empty: Set::of(diagram(&[BddNode::mk_zero(0)])),
            first: Set::of(diagram(&[BddNode::mk_zero(0), BddNode::mk_one(0)])),
            work: 0,
            largest: 0,
        }
    }

    pub(super) fn bit_count(&self) -> usize {
        self.order.len()
    }

    /// Gives a slot enough bits for a code. Its first goes below all those of the slots `near`.
    pub(super) fn admit(&mut self, slot: Slot, code: Code, near: &[Slot]) {
        while u64::from(code.0) >> self.bits.get(&slot).map_or(0, Vec::len) > 0 {
            let positions =
                |slot| self.bits.get(slot).into_iter().flatten().map(|&bit| self.positions[bit]);
            let below_near = || near.iter().flat_map(positions).max().map(|lowest| lowest + 1);
            let position = positions(&slot).min().or_else(below_near).unwrap_or(self.order.len());
            let bit = self.order.len();
            self.order.insert(position, bit);
            self.positions.push(position);
            self.order
                .iter()
                .enumerate()
                .for_each(|(position, &bit)| self.positions[bit] = position);
            self.bits.entry(slot).or_default().push(bit);
        }
    }

    /// Whether none of these slots has ever had a second value.
    pub(super) fn are_fixed(&self, assignment: &[(Slot, Code)]) -> bool {
        assignment.iter().all(|(slot, _)| !self.bits.contains_key(slot))
    }

    fn variable(&self, bit: usize) -> BddVariable {
        BddVariable::from_index(self.positions[bit])
    }

    fn literals(&self, assignment: &[(Slot, Code)]) -> Vec<(BddVariable, bool)> {
        let mut literals = Vec::new();
        for (slot, code) in assignment {
            let bits = self.bits.get(slot).into_iter().flatten().enumerate();
            literals
                .extend(bits.map(|(place, &bit)| (self.variable(bit), code.0 >> place & 1 == 1)));
        }
        literals
    }

    fn current<'a>(&self, set: &'a Set) -> Ref<'a, Bdd> {
        let (had, has) = (usize::from(set.0.diagram.borrow().num_vars()), self.order.len());
        if had < has {
            let moved: Vec<_> =
                (0..has).filter(|&position| self.order[position] < had).chain([has]).collect();
            let mut nodes = set.0.diagram.borrow().clone().to_nodes();
            for node in &mut nodes {
                node.var = BddVariable::from_index(moved[node.var.to_index()]);
            }
            let zeros: Vec<_> = (had..has).map(|bit| (self.variable(bit), false)).collect();
            set.0.diagram.replace(diagram(&nodes).select(&zeros));
        }
        set.0.diagram.borrow()
    }

    /// The set of a result, which is one of `operands` if it equals that.
    fn keep(&mut self, result: Bdd, operands: &[&Set]) -> Set {
        self.largest = self.largest.max(result.size());
        self.work +=
            operands.iter().map(|it| it.0.diagram.borrow().size()).sum::<usize>() + result.size();
        let same = operands.iter().find(|it| *it.0.diagram.borrow() == result);
        same.map_or_else(|| Set::of(result), |&it| it.clone())
    }

    fn apply(&mut self, operation: Operation, left: &Set, right: &Set) -> Set {
        let key = (operation, [left, right].map(|it| Rc::as_ptr(&it.0)));
        if let Some([.., result]) = self.remembered.get(&key) {
            return result.clone();
        }
        let result = match operation {
            Operation::Union => self.current(left).or(&self.current(right)),
            Operation::Difference => self.current(left).and_not(&self.current(right)),
            Operation::Intersection => self.current(left).and(&self.current(right)),
            Operation::Having(slot, code) => {
                self.current(left).select(&self.literals(&[(slot, code)]))
            }
        };
        let result = self.keep(result, &[left, right]);
        if self.remembered.len() >= MAX_REMEMBERED {
            self.remembered.clear();
        }
        self.remembered.insert(key, [left.clone(), right.clone(), result.clone()]);
        result
    }

    pub(super) fn union(&mut self, left: &Set, right: &Set) -> Set {
        match (left.is(right) || right.is_empty(), left.is_empty()) {
            (true, _) => left.clone(),
            (_, true) => right.clone(),
            _ => self.apply(Operation::Union, left, right),
        }
    }

    pub(super) fn difference(&mut self, left: &Set, right: &Set) -> Set {
        match (left.is(right), left.is_empty() || right.is_empty()) {
            (true, _) => self.empty.clone(),
            (_, true) => left.clone(),
            _ => self.apply(Operation::Difference, left, right),
        }
    }

    pub(super) fn intersection(&mut self, left: &Set, right: &Set) -> Set {
        if left.is(right) || left.is_empty() {
            left.clone()
        } else {
            self.apply(Operation::Intersection, left, right)
        }
    }

    fn can_hold(&self, slot: Slot, code: Code) -> bool {
        u64::from(code.0) >> self.bits.get(&slot).map_or(0, Vec::len) == 0
    }

    /// The members in which a slot has one of some codes.
    pub(super) fn having(&mut self, set: &Set, slot: Slot, codes: &[Code]) -> Set {
        let mut all = self.empty.clone();
        for &code in codes {
            if !self.bits.contains_key(&slot) && code == Code::FIRST {
                return set.clone();
            } else if self.can_hold(slot, code) {
                let part = self.apply(Operation::Having(slot, code), set, set);
                all = self.union(&all, &part);
            }
        }
        all
    }

    /// The members that do not agree with all of an assignment.
    pub(super) fn without(&mut self, set: &Set, assignment: &[(Slot, Code)]) -> Set {
        if self.are_fixed(assignment) {
            return self.empty.clone();
        }
        let count = self.order.len() as u16;
        let all = diagram(&[BddNode::mk_zero(count), BddNode::mk_one(count)]);
        let result = self.current(set).and_not(&all.select(&self.literals(assignment)));
        self.keep(result, &[set])
    }

    /// The members that agree with `from`, each changed to agree with `to`, which has the same slots.
    pub(super) fn image(&mut self, set: &Set, from: &[(Slot, Code)], to: &[(Slot, Code)]) -> Set {
        if set.is_empty() || self.are_fixed(from) {
            return set.clone();
        }
        let result = self.current(set).restrict(&self.literals(from)).select(&self.literals(to));
        self.keep(result, &[set])
    }

    pub(super) fn contains(&self, set: &Set, values: &Values) -> bool {
        let changed: Vec<_> = values.changed().collect();
        let mut valuation = BddValuation::all_false(self.order.len() as u16);
        for (variable, is_set) in self.literals(&changed) {
            valuation.set_value(variable, is_set);
        }
        changed.iter().all(|&(slot, code)| self.can_hold(slot, code))
            && self.current(set).eval_in(&valuation)
    }

    /// One of a set's members.
    pub(super) fn member(&self, set: &Set) -> Option<Values> {
        if set.0.member.get().is_none() {
            let (valuation, mut values) = (self.current(set).first_valuation()?, Values::default());
            for (&slot, bits) in &self.bits {
                let digits =
                    bits.iter().rev().map(|&bit| u32::from(valuation.value(self.variable(bit))));
                values.set(slot, Code(digits.fold(0, |code, digit| code << 1 | digit)));
            }
            set.0.member.set(values).ok();
        }
        set.0.member.get().cloned()
    }

    /// How many members some sets have in all, which may be more than any integer holds.
    pub(super) fn count<'a>(&self, sets: impl IntoIterator<Item = &'a Set>) -> f64 {
        let mut known = HashMap::new();
        let count = |set: &Set| {
            let exact = || {
                self.current(set).exact_cardinality().to_string().parse().unwrap_or(f64::INFINITY)
            };
            *known.entry(Rc::as_ptr(&set.0)).or_insert_with(exact)
        };
        sets.into_iter().map(count).sum()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn images_agree_with_a_plain_set_while_bits_are_added() {
        let (mut random, mut sets) = (fastrand::Rng::with_seed(1), Sets::new());
        let (mut set, mut plain) = (sets.first.clone(), HashSet::from([Values::default()]));
        for round in 0..40 {
            let (slot, read) = (Slot(random.usize(..3)), Slot(3 + random.usize(..2)));
            let (slot, read) = if random.bool() { (slot, read) } else { (read, slot) };
            let from = sets.member(&set).unwrap().among([slot, read]);
            let to = vec![(slot, Code(random.u32(..=round / 4))), from[1]];
            sets.admit(slot, to[0].1, &[read]);
            let image = sets.image(&set, &from, &to);
            let rest = sets.without(&set, &from);
            let (moved, kept): (Vec<_>, Vec<_>) =
                plain.iter().cloned().partition(|it| it.among([slot, read]) == from);
            assert_eq!(
                [&image, &rest].map(|it| sets.count([it]) as usize),
                [moved.len(), kept.len()]
            );
            for mut values in moved {
                values.set(slot, to[0].1);
                assert!(sets.contains(&image, &values));
                plain.insert(values);
            }
            set = sets.union(&set, &image);
            assert!(sets.union(&set, &image).is(&set));
            assert_eq!(sets.count([&set]) as usize, plain.len());
        }
    }
}
