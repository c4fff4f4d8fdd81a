//! Sets of states, as zero-suppressed decision diagrams (ZDDs; Minato, 1993).
//!
//! A state is the set of its atoms, each a fact with a non-zero value. Sets share structure, so the 2^200 states of 200
//! independent quests take a few hundred nodes.

use std::collections::HashMap;

use crate::analysis::proof::model::facts::{FactId, FactOp, FactRule, FactValues};

/// Operations recurse once for each atom, so this bounds the stack.
const MAX_ATOMS: usize = 6000;
const MAX_NODES: usize = 6_000_000;
const MAX_WORK: usize = 60_000_000;
/// In `find_nearest`, losing an atom costs as much as gaining this many.
const SHARED_ATOM_WEIGHT: i32 = 4;

/// The index of a diagram's root node. Equal sets have equal indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StateSet(u32);

impl StateSet {
    pub const EMPTY: Self = Self(0);
    /// The set that contains only the state in which every fact is 0.
    const BASE: Self = Self(1);
}

/// A diagram node: `low` holds the members without `atom`, and `high` those with it. Atoms are numbered from 1, and a
/// node's children have lower atoms.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct ZddNode {
    atom: u32,
    low: StateSet,
    high: StateSet,
}

/// An operation code and its two operands: the key of `operation_cache`.
type CacheKey = [u32; 3];

const UNION: u32 = 1;
const DIFFERENCE: u32 = 2;
const INSERT: u32 = 3;
/// With an ignored fact, its id plus 1 is added to this code.
const INTERSECTION: u32 = 4;
/// The mapping's id is added to this code.
const MAPPING: u32 = 1 << 31;

/// A fact operation, or the inverse of an addition without clamping.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ValueMapping {
    Rule(FactOp),
    Subtract(i16),
}

/// Owns the nodes of every [`StateSet`], and implements the set operations.
pub(crate) struct ZddManager {
    /// The fact and value of each atom.
    atoms: Vec<(FactId, u16)>,
    /// For each fact, the atom of each value (0 if it has none), and its lowest atom.
    facts: Vec<(Vec<u32>, u32)>,
    nodes: Vec<ZddNode>,
    /// An open-addressing hash table of `nodes`.
    unique_table: Vec<StateSet>,
    /// A direct-mapped cache of results. A collision overwrites the older entry.
    operation_cache: Vec<(CacheKey, StateSet)>,
    mapping_ids: HashMap<(FactId, ValueMapping), u32>,
    work: usize,
}

fn hash_to_slot([first, second, third]: CacheKey, slot_count: usize) -> usize {
    let mixed = (u64::from(first) << 32 | u64::from(second)).wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ u64::from(third);
    ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as usize & (slot_count - 1)
}

impl ZddManager {
    pub fn new(fact_count: usize, order: Vec<(FactId, u16)>) -> Self {
        let mut facts = vec![(Vec::new(), u32::MAX); fact_count];
        for (atom, &(fact, value)) in (1..).zip(&order) {
            let (atoms, lowest) = &mut facts[fact];
            atoms.resize(atoms.len().max(usize::from(value) + 1), 0);
            atoms[usize::from(value)] = atom;
            *lowest = atom.min(*lowest);
        }
        Self {
            work: if order.len() > MAX_ATOMS { MAX_WORK } else { 0 },
            atoms: [(usize::MAX, 0)].into_iter().chain(order).collect(),
            facts,
            nodes: vec![ZddNode::default(); 2],
            unique_table: vec![StateSet::EMPTY; 1 << 10],
            operation_cache: vec![Default::default(); 1 << 10],
            mapping_ids: HashMap::new(),
        }
    }

    /// Whether the budget is spent. All later results are invalid.
    pub fn is_exhausted(&self) -> bool {
        self.work >= MAX_WORK
    }

    /// Returns the facts that have atoms, by descending node count.
    pub fn sort_facts_by_cost(&self) -> Vec<FactId> {
        let mut counts = vec![0; self.facts.len()];
        for node in &self.nodes[2..] {
            counts[self.atoms[node.atom as usize].0] += 1;
        }
        let mut facts: Vec<FactId> = (0..counts.len()).filter(|&fact| !self.facts[fact].0.is_empty()).collect();
        facts.sort_by_key(|&fact| std::cmp::Reverse(counts[fact]));
        facts
    }

    pub fn create_singleton(&mut self, state: &FactValues) -> StateSet {
        let atoms = (1..self.atoms.len() as u32).filter(|&atom| self.has_atom(state, atom)).collect::<Vec<_>>();
        atoms.into_iter().fold(StateSet::BASE, |high, atom| self.create_node(atom, StateSet::EMPTY, high))
    }

    pub fn contains(&self, mut set: StateSet, state: &FactValues) -> bool {
        let mut unmatched = state.iter().filter(|&&value| value != 0).count();
        while let ZddNode { atom: atom @ 1.., low, high } = self.get_node(set) {
            unmatched -= usize::from(self.has_atom(state, atom));
            set = if self.has_atom(state, atom) { high } else { low };
        }
        set == StateSet::BASE && unmatched == 0
    }

    /// Returns the member of `set` that differs least from `state`, or `None` if `set` is empty.
    pub fn find_nearest(&self, mut set: StateSet, state: &FactValues) -> Option<FactValues> {
        let mut costs = HashMap::new();
        let mut nearest = vec![0; state.len()];
        while let ZddNode { atom: atom @ 1.., low, high } = self.get_node(set) {
            if self.compute_distance(set, state, &mut costs) == self.compute_distance(low, state, &mut costs) {
                set = low;
            } else {
                let (fact, value) = self.atoms[atom as usize];
                nearest[fact] = value;
                set = high;
            }
        }
        (set == StateSet::BASE).then_some(nearest)
    }

    /// Returns the minimum, over the members of `set`, of the number of atoms that `state` lacks, minus
    /// [`SHARED_ATOM_WEIGHT`] for each atom that it shares.
    fn compute_distance(&self, set: StateSet, state: &FactValues, cache: &mut HashMap<StateSet, i32>) -> i32 {
        let ZddNode { atom: atom @ 1.., low, high } = self.get_node(set) else {
            return if set == StateSet::BASE { 0 } else { i32::MAX };
        };
        cache.get(&set).copied().unwrap_or_else(|| {
            let high_distance = self.compute_distance(high, state, cache)
                + if self.has_atom(state, atom) { -SHARED_ATOM_WEIGHT } else { 1 };
            let minimum = high_distance.min(self.compute_distance(low, state, cache));
            cache.insert(set, minimum);
            minimum
        })
    }

    pub fn union(&mut self, left: StateSet, right: StateSet) -> StateSet {
        if left == right || left == StateSet::EMPTY || right == StateSet::EMPTY {
            return if left == StateSet::EMPTY { right } else { left };
        }
        self.memoize([UNION, left.0.min(right.0), left.0.max(right.0)], |zdd| {
            let (atom, [left, right]) = zdd.split_on_top_atom([left, right]);
            let low = zdd.union(left.0, right.0);
            let high = zdd.union(left.1, right.1);
            zdd.create_node(atom, low, high)
        })
    }

    pub fn difference(&mut self, set: StateSet, subtrahend: StateSet) -> StateSet {
        if set == subtrahend || set == StateSet::EMPTY || subtrahend == StateSet::EMPTY {
            return if set == subtrahend { StateSet::EMPTY } else { set };
        }
        self.memoize([DIFFERENCE, set.0, subtrahend.0], |zdd| {
            let (atom, [set, subtrahend]) = zdd.split_on_top_atom([set, subtrahend]);
            let low = zdd.difference(set.0, subtrahend.0);
            let high = zdd.difference(set.1, subtrahend.1);
            zdd.create_node(atom, low, high)
        })
    }

    /// Returns the members of `set` that are in `right` once the `ignored` fact is set to 0.
    fn intersection(&mut self, set: StateSet, right: StateSet, ignored: Option<FactId>) -> StateSet {
        if set == right || set == StateSet::EMPTY || right == StateSet::EMPTY {
            return if set == right { set } else { StateSet::EMPTY };
        }
        self.memoize([INTERSECTION + ignored.map_or(0, |fact| fact as u32 + 1), set.0, right.0], |zdd| {
            let (atom, [set, right]) = zdd.split_on_top_atom([set, right]);
            let other_high = if Some(zdd.atoms[atom as usize].0) == ignored { right.0 } else { right.1 };
            let low = zdd.intersection(set.0, right.0, ignored);
            let high = zdd.intersection(set.1, other_high, ignored);
            zdd.create_node(atom, low, high)
        })
    }

    /// Returns the states that result from applying `rule` to the members of `set`.
    pub fn compute_image(&mut self, set: StateSet, rule: Option<FactRule>) -> StateSet {
        rule.map_or(set, |FactRule { fact, op }| self.apply_mapping(set, fact, ValueMapping::Rule(op)))
    }

    /// Returns the members of `source` that `rule` maps into `target`.
    pub fn compute_preimage(&mut self, source: StateSet, rule: Option<FactRule>, target: StateSet) -> StateSet {
        let Some(FactRule { fact, op }) = rule else { return self.intersection(source, target, None) };
        let create_rule = |op| Some(FactRule { fact, op });
        match op {
            FactOp::Set(value) => {
                let matching = self.compute_image(target, create_rule(FactOp::Is(value)));
                let zeroed = self.compute_image(matching, create_rule(FactOp::Set(0)));
                self.intersection(source, zeroed, Some(fact))
            }
            FactOp::Add { delta, maximum } => {
                let before = self.apply_mapping(target, fact, ValueMapping::Subtract(delta));
                let exact = self.intersection(source, before, None);
                let (overflow_test, limit) = match delta.unsigned_abs() {
                    size if delta < 0 => (FactOp::Below(size), 0),
                    size => (FactOp::AtLeast((maximum + 1).saturating_sub(size)), maximum),
                };
                let clamping = self.compute_image(source, create_rule(overflow_test));
                let clamped = self.compute_preimage(clamping, create_rule(FactOp::Set(limit)), target);
                self.union(exact, clamped)
            }
            _ => {
                let common = self.intersection(source, target, None);
                self.compute_image(common, rule)
            }
        }
    }

    fn apply_mapping(&mut self, set: StateSet, fact: FactId, mapping: ValueMapping) -> StateSet {
        let count = self.mapping_ids.len() as u32;
        let mapping_id = *self.mapping_ids.entry((fact, mapping)).or_insert(count);
        self.apply_mapping_recursively(set, &(fact, mapping, MAPPING + mapping_id))
    }

    fn apply_mapping_recursively(&mut self, set: StateSet, context: &(FactId, ValueMapping, u32)) -> StateSet {
        let ZddNode { atom, low, high } = self.get_node(set);
        let &(fact, mapping, operation) = context;
        if atom < self.facts[fact].1 {
            return self.insert_mapped_value(set, fact, mapping, 0);
        }
        self.memoize([operation, set.0, 0], |zdd| {
            let low = zdd.apply_mapping_recursively(low, context);
            let (atom_fact, value) = zdd.atoms[atom as usize];
            if atom_fact == fact {
                let high = zdd.insert_mapped_value(high, fact, mapping, value);
                return zdd.union(low, high);
            }
            let high = zdd.apply_mapping_recursively(high, context);
            zdd.create_unordered_node(atom, low, high)
        })
    }

    /// Applies `mapping` to `value`, and assigns the result to `fact` in every member of `set`, which must have no atom
    /// of `fact`.
    fn insert_mapped_value(&mut self, set: StateSet, fact: FactId, mapping: ValueMapping, value: u16) -> StateSet {
        let after = match mapping {
            ValueMapping::Rule(op) => op.apply(value),
            ValueMapping::Subtract(delta) => u16::try_from(i32::from(value) - i32::from(delta)).ok(),
        };
        match after.map(|after| (after, self.facts[fact].0.get(usize::from(after)))) {
            Some((0, _)) => set,
            Some((_, Some(&atom @ 1..))) => self.insert_atom(set, atom),
            _ => StateSet::EMPTY,
        }
    }

    /// Adds `new_atom` to every member of `set`.
    fn insert_atom(&mut self, set: StateSet, new_atom: u32) -> StateSet {
        let ZddNode { atom, low, high } = self.get_node(set);
        if atom < new_atom {
            return self.create_node(new_atom, StateSet::EMPTY, set);
        }
        self.memoize([INSERT, set.0, new_atom], |zdd| {
            let low = zdd.insert_atom(low, new_atom);
            let high = zdd.insert_atom(high, new_atom);
            zdd.create_node(atom, low, high)
        })
    }

    /// As [`create_node`](Self::create_node), but `low` and `high` may contain atoms above `atom`.
    fn create_unordered_node(&mut self, atom: u32, low: StateSet, high: StateSet) -> StateSet {
        if self.get_node(low).atom.max(self.get_node(high).atom) < atom {
            return self.create_node(atom, low, high);
        }
        let high = self.insert_atom(high, atom);
        self.union(low, high)
    }

    fn has_atom(&self, state: &FactValues, atom: u32) -> bool {
        let (fact, value) = self.atoms[atom as usize];
        state[fact] == value
    }

    #[inline]
    fn get_node(&self, set: StateSet) -> ZddNode {
        self.nodes[set.0 as usize]
    }

    /// Returns the highest atom of `operands`, and each operand's members without it and with it.
    #[inline]
    fn split_on_top_atom(&self, operands: [StateSet; 2]) -> (u32, [(StateSet, StateSet); 2]) {
        let left = self.get_node(operands[0]);
        let right = self.get_node(operands[1]);
        let atom = left.atom.max(right.atom);
        let cofactors =
            |node: ZddNode, set| if node.atom == atom { (node.low, node.high) } else { (set, StateSet::EMPTY) };
        (atom, [cofactors(left, operands[0]), cofactors(right, operands[1])])
    }

    #[inline]
    fn memoize(&mut self, key: CacheKey, compute: impl FnOnce(&mut Self) -> StateSet) -> StateSet {
        let (cached_key, result) = self.operation_cache[hash_to_slot(key, self.operation_cache.len())];
        if cached_key == key {
            return result;
        } else if self.is_exhausted() {
            return StateSet::EMPTY;
        }
        self.work += 1;
        let result = compute(self);
        let slot = hash_to_slot(key, self.operation_cache.len());
        self.operation_cache[slot] = (key, result);
        result
    }

    fn create_node(&mut self, atom: u32, low: StateSet, high: StateSet) -> StateSet {
        if high == StateSet::EMPTY {
            return low;
        }
        let node = ZddNode { atom, low, high };
        let slot = self.find_slot(node);
        if self.unique_table[slot] != StateSet::EMPTY {
            return self.unique_table[slot];
        }
        let set = StateSet(self.nodes.len() as u32);
        self.unique_table[slot] = set;
        self.nodes.push(node);
        if self.nodes.len() > MAX_NODES {
            self.work = MAX_WORK;
        } else if self.nodes.len() * 2 > self.unique_table.len() {
            self.grow_tables();
        }
        set
    }

    /// Returns the slot of `unique_table` that holds `node`, or the empty slot in which to insert it.
    #[inline]
    fn find_slot(&self, node: ZddNode) -> usize {
        let mut slot = hash_to_slot([node.atom, node.low.0, node.high.0], self.unique_table.len());
        while self.unique_table[slot] != StateSet::EMPTY && self.get_node(self.unique_table[slot]) != node {
            slot = (slot + 1) & (self.unique_table.len() - 1);
        }
        slot
    }

    fn grow_tables(&mut self) {
        self.unique_table = vec![StateSet::EMPTY; self.unique_table.len() * 2];
        self.operation_cache = vec![Default::default(); self.unique_table.len().min(1 << 20)];
        for set in (2..self.nodes.len() as u32).map(StateSet) {
            let slot = self.find_slot(self.get_node(set));
            self.unique_table[slot] = set;
        }
    }
}
