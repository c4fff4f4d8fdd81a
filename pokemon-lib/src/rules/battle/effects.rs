//! Carries out [`Effect`]s, for moves and for the rules of abilities and held items alike.

use super::{
    arena::Arena,
    event::{Cause, Event, Sink, Source},
    modifiers::Damage,
    moment::Moment,
    state::Side,
};
use crate::{
    content::model::{Effect, Linked, Status, Trigger},
    engine::RandomSource,
    rules::creature::formulas::MAX_STAGE,
};

const WEATHER_TURNS: u8 = 5;

impl<D: RandomSource, S: Sink> Arena<'_, D, S> {
    /// Runs a creature's rules for a trigger, and says whether one of them blocks what is happening.
    #[inline(always)]
    pub fn trigger(&mut self, side: Side, trigger: Trigger, moment: &Moment) -> bool {
        self.may_apply(side, trigger, moment) && self.run_rules(side, trigger, moment)
    }

    #[inline(never)]
    fn run_rules(&mut self, side: Side, trigger: Trigger, moment: &Moment) -> bool {
        self.fold_rules(
            (side, trigger),
            false,
            #[inline(always)]
            |arena, blocked, source, rule| {
                let fits = rule.requirement.is_empty() || arena.fits(side, rule, moment);
                let acted = fits && arena.run_rule(side, source, rule, moment);
                (blocked | (acted & rule.blocks), acted & rule.consumed)
            },
        )
    }

    /// Says whether the rule acted. One that could do nothing stays quiet, and keeps its item.
    #[inline(always)]
    fn run_rule(&mut self, side: Side, source: Source, rule: &Linked, moment: &Moment) -> bool {
        let first_applies = self.can_apply(side, rule.first, moment);
        if !(first_applies || self.can_apply_any(side, &rule.rest, moment)) || !self.is_lucky(rule) {
            return false;
        }
        self.announce(side, source, rule);
        if first_applies {
            self.carry_out(side, rule.first, moment, rule.chains);
        }
        for &effect in &rule.rest {
            self.apply(side, effect, moment, rule.chains);
        }
        true
    }

    #[inline(never)]
    fn can_apply_any(&self, side: Side, effects: &[Effect], moment: &Moment) -> bool {
        effects.iter().any(|&effect| self.can_apply(side, effect, moment))
    }

    /// Whether an effect that `side` causes has anything to act on.
    #[inline(always)]
    fn can_apply(&self, side: Side, effect: Effect, moment: &Moment) -> bool {
        let (own, foe) = (&self.battle.teams[side], &self.battle.teams[side.other()]);
        let (stands, foe_stands) = (self.stands(side), self.stands(side.other()));
        match effect {
            Effect::Raise(stage, _) => stands & (own.stage(stage) < MAX_STAGE),
            Effect::Lower(stage, _) => foe_stands & (foe.stage(stage) > -MAX_STAGE),
            Effect::LowerOwn(stage, _) => stands & (own.stage(stage) > -MAX_STAGE),
            Effect::Inflict(status) => foe_stands && self.is_prone(side.other(), status),
            Effect::Suffer(status) => stands && self.is_prone(side, status),
            Effect::Confuse => foe_stands & !foe.is_confused(),
            Effect::Heal(_) => self.can_heal(side),
            Effect::Cure => stands & (own.active.status.is_some() | own.is_confused()),
            Effect::Drain(_) => moment.dealt > 0 && self.can_heal(side),
            Effect::Recoil(_) => stands & (moment.dealt > 0),
            Effect::Weather(weather) => stands & (self.battle.weather != Some(weather)),
            Effect::Flinch | Effect::Hurt(_) => foe_stands,
            Effect::HurtSelf(_) | Effect::Protect | Effect::Block => stands,
            Effect::Scale(_) | Effect::Endure => false,
        }
    }

    /// Carries out an effect that `side` causes, and says whether anything came of it.
    ///
    /// A status sets off `Afflicted` rules only if `chains`, so that two creatures cannot pass one back and forth.
    #[inline(never)]
    pub fn apply(&mut self, side: Side, effect: Effect, moment: &Moment, chains: bool) -> bool {
        self.can_apply(side, effect, moment) && self.carry_out(side, effect, moment, chains)
    }

    #[inline(always)]
    fn carry_out(&mut self, side: Side, effect: Effect, moment: &Moment, chains: bool) -> bool {
        let foe = side.other();
        let of_damage = |percent: u8| (moment.dealt * u32::from(percent) / 100).max(1);
        match effect {
            Effect::Raise(stage, by) => self.shift_stage(side, stage, by as i8),
            Effect::LowerOwn(stage, by) => self.shift_stage(side, stage, -(by as i8)),
            Effect::Lower(stage, by) => {
                if !self.resists(foe, Trigger::Weakening, moment) {
                    self.shift_stage(foe, stage, -(by as i8));
                }
            }
            Effect::Inflict(status) => self.afflict(foe, status, chains),
            Effect::Suffer(status) => self.afflict(side, status, chains),
            Effect::Confuse => {
                self.volatile(foe).confusion = self.dice.roll_between("confusion turns", 2, 5);
                self.sink.tell(Event::Confused { side: foe });
            }
            Effect::Flinch => self.volatile(foe).flinched = true,
            Effect::Heal(percent) => self.heal(side, self.fighter(side).share(percent.into(), 100)),
            Effect::Drain(percent) => self.heal(side, of_damage(percent)),
            Effect::Cure => {
                self.cure(side);
                self.clear_confusion(side);
            }
            Effect::Hurt(percent) => self.hurt(foe, self.fighter(foe).share(percent.into(), 100), Cause::Effect),
            Effect::HurtSelf(percent) => self.hurt(side, self.fighter(side).share(percent.into(), 100), Cause::Effect),
            Effect::Recoil(percent) => self.hurt(side, of_damage(percent), Cause::Recoil),
            Effect::Protect => return self.protect(side),
            Effect::Weather(weather) => {
                (self.battle.weather, self.battle.weather_turns) = (Some(weather), WEATHER_TURNS);
                self.sink.tell(Event::WeatherBegan(weather));
            }
            Effect::Scale(_) | Effect::Block | Effect::Endure => {}
        }
        true
    }

    #[inline]
    fn resists(&mut self, side: Side, trigger: Trigger, moment: &Moment) -> bool {
        self.modifiers(side, trigger, moment, Damage::default()).is_some_and(|modifiers| modifiers.blocks)
    }

    fn is_prone(&self, side: Side, status: Status) -> bool {
        let fighter = self.fighter(side);
        fighter.status.is_none() && !fighter.types.iter().any(|&kind| self.content[kind].immune_to.contains(&status))
    }

    fn afflict(&mut self, side: Side, status: Status, chains: bool) {
        let moment = Moment::of_status(status);
        if self.resists(side, Trigger::Resisting, &moment) {
            return;
        }
        self.fighter_mut(side).status = Some(status);
        if status == Status::Sleep {
            self.fighter_mut(side).sleep = self.dice.roll_between("sleep turns", 1, 3);
        }
        self.sink.tell(Event::Afflicted { side, status });
        if chains {
            self.trigger(side, Trigger::Afflicted, &moment);
        }
    }

    fn protect(&mut self, side: Side) -> bool {
        let streak = self.volatile(side).protections_in_a_row;
        let works = streak == 0 || self.dice.roll("protect", 3_u32.pow(streak.min(6).into())) == 0;
        if works {
            let volatile = self.volatile(side);
            (volatile.protected, volatile.protections_in_a_row) = (true, streak.saturating_add(1));
            self.sink.tell(Event::Guarded { side });
        }
        works
    }
}
