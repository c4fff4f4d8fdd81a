//! Finds the rules of a creature's ability and held item that apply to a moment.

use std::hint::select_unpredictable;

use super::{
    arena::Arena,
    event::{Event, Sink, Source},
    moment::Moment,
    state::Side,
};
use crate::{
    content::model::{Linked, Trigger},
    engine::RandomSource,
};

impl<D: RandomSource, S: Sink> Arena<'_, D, S> {
    /// A quick test, which errs only by saying yes.
    #[inline(always)]
    pub fn may_apply(&self, side: Side, trigger: Trigger, moment: &Moment) -> bool {
        moment.may_concern(self.fighter(side), trigger, self.battle.weather)
    }

    #[inline(always)]
    pub fn fits(&self, side: Side, rule: &Linked, moment: &Moment) -> bool {
        rule.requirement.is_met(moment.situation(self.fighter(side), self.battle.weather))
    }

    /// Rolls for a rule. So few are left to chance that this branch is cheaper than the roll.
    #[inline(always)]
    pub fn is_lucky(&mut self, rule: &Linked) -> bool {
        rule.chance >= 100 || self.dice.roll_chance("rule", rule.chance)
    }

    /// Goes through a creature's rules for a trigger: its ability's, then its held item's. `act` is given what it
    /// returned last, and says with that whether to pass over the rest from the same source.
    #[inline(always)]
    pub fn fold_rules<T>(
        &mut self,
        (side, trigger): (Side, Trigger),
        start: T,
        mut act: impl FnMut(&mut Self, T, Source, &Linked) -> (T, bool),
    ) -> T {
        let (ability, item) = (self.fighter(side).ability, self.fighter(side).item());
        let (of_ability, of_item) = (self.content[ability].rules.on(trigger), self.content[item].held.on(trigger));
        // Nearly always there is just one, which needs no loop and no guess at whose it is.
        if of_ability.len() + of_item.len() == 1 {
            let source = select_unpredictable(of_item.is_empty(), Source::Ability(ability), Source::Item(item));
            return act(self, start, source, &select_unpredictable(of_item.is_empty(), of_ability, of_item)[0]).0;
        }
        self.fold_several([(Source::Ability(ability), of_ability), (Source::Item(item), of_item)], start, act)
    }

    #[inline(never)]
    fn fold_several<T>(
        &mut self,
        sources: [(Source, &[Linked]); 2],
        mut result: T,
        mut act: impl FnMut(&mut Self, T, Source, &Linked) -> (T, bool),
    ) -> T {
        for (source, rules) in sources {
            for rule in rules {
                let is_spent;
                (result, is_spent) = act(self, result, source, rule);
                if is_spent {
                    break;
                }
            }
        }
        result
    }

    /// Tells that a rule acts, and uses up the item if the rule says so.
    #[inline]
    pub fn announce(&mut self, side: Side, source: Source, rule: &Linked) {
        self.sink.tell(Event::Triggered { side, source });
        if rule.consumed && matches!(source, Source::Item(_)) {
            let content = self.content;
            self.fighter_mut(side).hold(content, Default::default());
        }
    }
}
