//! The rules of abilities and held items.

use serde::{Deserialize, Serialize};

use super::{
    circumstance::{Circumstance, Requirement},
    cues::Cues,
    effect::{Effect, Trigger},
};
use crate::content::{
    diagnostic::Code,
    link::visitor::{Visit, Visitor, fields},
    syntax::{byte, is_byte, is_default},
};

/// For each trigger, the cues that some rule waits for. It is padded to whole vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Triggers([Cues; Trigger::COUNT.next_power_of_two()]);

impl Triggers {
    /// Whether a rule for a trigger may apply, given these cues.
    #[inline]
    pub const fn await_any(&self, trigger: Trigger, cues: Cues) -> bool {
        self.0[trigger as usize].meet(cues)
    }

    #[inline]
    pub fn forget(&mut self, trigger: Trigger) {
        self.0[trigger as usize] = Cues::default();
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|trigger| self.0[trigger].union(other.0[trigger])))
    }
}

/// A trigger and its effects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub on: Trigger,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Vec<Circumstance>,
    #[serde(default = "byte::<100>", skip_serializing_if = "is_byte::<100>")]
    pub chance: u8,
    #[serde(rename = "do")]
    pub effects: Vec<Effect>,
    /// Whether the held item is gone once the rule has applied.
    #[serde(default, skip_serializing_if = "is_default")]
    pub consumed: bool,
}

impl Rule {
    /// Its effect, if it has just one and that follows every time.
    fn steady_effect(&self) -> Option<Effect> {
        let is_steady = self.when.is_empty() && self.chance >= 100 && !self.consumed;
        if let (true, &[effect]) = (is_steady, &self.effects[..]) { Some(effect) } else { None }
    }
}

impl Visit for Rule {
    fn visit(&mut self, walk: &mut Visitor) {
        fields!(walk, self: when);
        walk.check_range("chance", &mut self.chance, 1..=100);
        walk.visit_child("do", &mut self.effects);
        for effect in self.effects.iter().filter(|effect| !effect.suits(Some(self.on))) {
            walk.report_invalid("do", Code::Mismatch, format!("`{effect:?}` does nothing on `{:?}`", self.on));
        }
    }
}

/// A rule as a battle runs it.
#[derive(Clone, Debug)]
pub struct Linked {
    pub requirement: Requirement,
    pub chance: u8,
    pub consumed: bool,
    /// Whether it stops the move that sets it off.
    pub blocks: bool,
    /// Whether a status that it gives sets off more rules.
    pub chains: bool,
    /// The percentage that it heals, if that is all that it does and it does so every time. Otherwise 0.
    pub steady_healing: u8,
    /// Its first effect, which is usually its only one.
    pub first: Effect,
    pub rest: Box<[Effect]>,
}

impl Linked {
    fn new(rule: &Rule) -> Option<Self> {
        let (&first, rest) = rule.effects.split_first()?;
        Some(Self {
            requirement: Requirement::of(&rule.when),
            chance: rule.chance,
            consumed: rule.consumed,
            blocks: rule.on == Trigger::Targeted && rule.effects.contains(&Effect::Block),
            chains: rule.on != Trigger::Afflicted,
            steady_healing: if let Some(Effect::Heal(percent)) = rule.steady_effect() { percent } else { 0 },
            first,
            rest: rest.into(),
        })
    }
}

/// The rules of an ability or a held item.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rules {
    pub list: Vec<Rule>,
    #[serde(skip)]
    triggers: Triggers,
    #[serde(skip)]
    pace: Option<u16>,
    #[serde(skip)]
    by_trigger: [Vec<Linked>; Trigger::COUNT],
}

impl Rules {
    /// What the rules wait for, as of linking.
    pub const fn triggers(&self) -> &Triggers {
        &self.triggers
    }

    /// The percentage by which one rule always scales speed. That rule is not among those of [`on`](Self::on).
    #[inline]
    pub fn pace(&self) -> u16 {
        self.pace.unwrap_or(100)
    }

    /// The rules for one trigger, as of linking.
    #[inline]
    pub fn on(&self, trigger: Trigger) -> &Vec<Linked> {
        &self.by_trigger[trigger as usize]
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl Visit for Rules {
    fn visit(&mut self, walk: &mut Visitor) {
        self.list.visit(walk);
        (self.triggers, self.pace, self.by_trigger) = Default::default();
        for rule in &self.list {
            if let (None, Trigger::Ordering, Some(Effect::Scale(percent))) = (self.pace, rule.on, rule.steady_effect())
            {
                self.pace = Some(percent);
                continue;
            }
            let cues = &mut self.triggers.0[rule.on as usize];
            *cues = cues.union(Cues::awaited(rule.on, &rule.when, &rule.effects));
            self.by_trigger[rule.on as usize].extend(Linked::new(rule));
        }
    }
}

/// `abilities/<id>.ron`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ability {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    pub rules: Rules,
}

impl Visit for Ability {
    fn visit(&mut self, walk: &mut Visitor) {
        fields!(walk, self: rules);
    }
}
