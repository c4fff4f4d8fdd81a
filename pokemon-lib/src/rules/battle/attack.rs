//! One creature using one move.

use super::{
    arena::Arena,
    event::{Cause, Event, Hindrance, Sink},
    modifiers::Damage,
    moment::Moment,
    state::{Battle, Side},
};
use crate::{
    content::{
        Content, MoveId,
        model::{Category, Effect, FixedDamage, Formula, Move, Stage, Stat, Status, Trigger, Weather},
    },
    engine::RandomSource,
    rules::creature::formulas::{DamageInputs, NEUTRAL_EFFECTIVENESS, WeatherModifier, apply_accuracy_stage},
};

const THAW_PERCENT: u8 = 20;
const PARALYSIS_PERCENT: u8 = 25;
const CONFUSION_PERCENT: u8 = 33;
const CONFUSION_POWER: u8 = 40;
/// One hit in this many is critical: for most moves, and for those with `high_critical`.
const CRITICAL_ODDS: [u32; 2] = [24, 8];

impl Battle {
    /// The move in one of a side's places, or the pack's fallback move.
    #[inline]
    pub fn move_in(&self, content: &Content, side: Side, place: u8) -> MoveId {
        let known = self.teams[side].active.moves.get(usize::from(place));
        known.copied().unwrap_or_else(|| content.manifest().fallback_move.id())
    }

    /// How effective a side's move is against the foe, in quarters.
    #[inline]
    pub fn effectiveness(&self, content: &Content, side: Side, used: &Move) -> u8 {
        content[used.digest.type_id].get_effectiveness(self.teams[side.other()].active.types)
    }

    /// A hit by one side on another, or on itself, before the dice are rolled.
    #[inline]
    pub(super) fn blow(&self, from: Side, to: Side, category: Category, power: u8) -> DamageInputs {
        let (user, target) = (&self.teams[from], &self.teams[to]);
        let physical = category == Category::Physical;
        let pick = |if_physical: Stat, if_special: Stat| if physical { if_physical } else { if_special };
        let pick_stage = |if_physical: Stage, if_special: Stage| if physical { if_physical } else { if_special };
        DamageInputs {
            level: user.active.level,
            power,
            attack: user.active.stats[pick(Stat::Attack, Stat::SpAttack)],
            attack_stage: user.stage(pick_stage(Stage::Attack, Stage::SpAttack)),
            defense: target.active.stats[pick(Stat::Defense, Stat::SpDefense)],
            defense_stage: target.stage(pick_stage(Stage::Defense, Stage::SpDefense)),
            roll: 100,
            effectiveness: NEUTRAL_EFFECTIVENESS,
            burned: physical & (user.active.status == Some(Status::Burn)),
            ..DamageInputs::default()
        }
    }

    /// The damage of one hit of a move, before abilities and items.
    #[inline(always)]
    pub(super) fn damage(
        &self,
        content: &Content,
        side: Side,
        used: &Move,
        effectiveness: u8,
        critical: bool,
        roll: u8,
    ) -> u32 {
        let (user, kind) = (&self.teams[side].active, used.digest.type_id);
        match used.fixed_damage {
            None => {}
            Some(_) if effectiveness == 0 => return 0,
            Some(FixedDamage::Amount(amount)) => return amount.into(),
            Some(FixedDamage::Level) => return user.level.into(),
            Some(FixedDamage::Half) => return (self.teams[side.other()].active.hp / 2).max(1).into(),
        }
        let is_now = |weather: Option<Weather>| weather.is_some() & (weather == self.weather);
        let weather_modifier =
            WeatherModifier::new(is_now(content[kind].boosted_by), is_now(content[kind].weakened_by));
        let same_type = !kind.is_none() & ((user.types[0] == kind) | (user.types[1] == kind));
        let blow = self.blow(side, side.other(), used.category, used.power);
        DamageInputs { weather_modifier, critical, roll, same_type, effectiveness, ..blow }
            .compute_damage(content.formulas().damage)
    }
}

impl<D: RandomSource, S: Sink> Arena<'_, D, S> {
    pub fn use_move(&mut self, side: Side, place: u8) {
        let charged = self.volatile(side).charging.take().is_some();
        if !self.stands(side) || self.is_hindered(side) {
            return;
        }
        let id = self.battle.move_in(self.content, side, place);
        let used = &self.content[id];
        if !charged {
            self.battle.teams[side].spend_pp(place);
            if used.charge.is_some() {
                self.volatile(side).charging = Some(place);
                return self.sink.tell(Event::Charged { side, used: id });
            }
        }
        self.sink.tell(Event::Used { side, used: id });
        if used.is_attack() {
            let mut moment = Moment::of_move(used, self.battle.effectiveness(self.content, side, used));
            if self.reaches_foe(side, used, &moment) {
                self.sink.tell(Event::Landed { side, used: id });
                moment.dealt = self.strike(side, used, &moment);
                self.follow_attack(side, used, &moment);
            }
        } else {
            self.use_status_move(side, id, used);
        }
    }

    /// Whether something costs a creature its move.
    #[inline]
    fn is_hindered(&mut self, side: Side) -> bool {
        let team = &self.battle.teams[side];
        let is_numb = matches!(team.active.status, Some(Status::Paralysis | Status::Sleep | Status::Freeze));
        let has_cause = (u8::from(is_numb) | u8::from(team.volatile.flinched) | team.volatile.confusion) != 0;
        let Some(by) = has_cause.then(|| self.hindrance(side)).flatten() else { return false };
        self.sink.tell(Event::Hindered { side, by });
        if by == Hindrance::Confusion {
            let blow = self.battle.blow(side, side, Category::Physical, CONFUSION_POWER);
            self.hurt(side, blow.compute_damage(self.content.formulas().damage), Cause::Confusion);
        }
        true
    }

    #[cold]
    fn hindrance(&mut self, side: Side) -> Option<Hindrance> {
        let status = self.fighter(side).status;
        match status {
            Some(Status::Sleep) if self.fighter(side).sleep > 0 => {
                self.fighter_mut(side).sleep -= 1;
                return Some(Hindrance::Status(Status::Sleep));
            }
            Some(Status::Freeze) if !self.dice.roll_chance("thaw", THAW_PERCENT) => {
                return Some(Hindrance::Status(Status::Freeze));
            }
            Some(Status::Sleep | Status::Freeze) => self.cure(side),
            _ => {}
        }
        if self.volatile(side).flinched {
            return Some(Hindrance::Flinch);
        }
        match self.volatile(side).confusion {
            0 => {}
            1 => self.clear_confusion(side),
            _ => {
                self.volatile(side).confusion -= 1;
                if self.dice.roll_chance("confusion", CONFUSION_PERCENT) {
                    return Some(Hindrance::Confusion);
                }
            }
        }
        let paralysed = status == Some(Status::Paralysis) && self.dice.roll_chance("paralysis", PARALYSIS_PERCENT);
        paralysed.then_some(Hindrance::Status(Status::Paralysis))
    }

    #[inline(always)]
    fn reaches_foe(&mut self, side: Side, used: &Move, moment: &Moment) -> bool {
        let foe = side.other();
        let stage = self.battle.teams[side].stage(Stage::Accuracy) - self.battle.teams[foe].stage(Stage::Evasion);
        let stopped = if !self.stands(foe) {
            Event::Failed { side }
        } else if self.volatile(foe).protected {
            Event::Protected { side: foe }
        } else if moment.effectiveness == 0 || self.trigger(foe, Trigger::Targeted, moment) {
            Event::Unaffected { side: foe }
        } else if !used.never_misses
            && self.dice.roll("accuracy", 100) >= apply_accuracy_stage(used.accuracy, stage).into()
        {
            Event::Missed { side }
        } else {
            // A rule that was set off may have made either creature faint.
            return self.stands(side) & self.stands(foe);
        };
        self.sink.tell(stopped);
        false
    }

    /// Lands each hit of an attack, and returns the damage dealt.
    #[inline]
    fn strike(&mut self, side: Side, used: &Move, moment: &Moment) -> u32 {
        let foe = side.other();
        let (dealt, hits) = match used.hits {
            None => (self.hit(side, used, moment), None),
            Some(range) => self.hit_repeatedly(side, used, range, moment),
        };
        let effectiveness = if used.fixed_damage.is_some() { NEUTRAL_EFFECTIVENESS } else { moment.effectiveness };
        self.sink.tell(Event::Battered { side: foe, hits, effectiveness });
        self.check_faint(foe);
        dealt
    }

    #[inline(never)]
    fn hit_repeatedly(
        &mut self,
        side: Side,
        used: &Move,
        (least, most): (u8, u8),
        moment: &Moment,
    ) -> (u32, Option<u8>) {
        let (planned, mut dealt, mut hits) = (self.dice.roll_between("hits", least, most), 0, 0);
        while hits < planned && self.stands(side.other()) {
            dealt += self.hit(side, used, moment);
            hits += 1;
        }
        (dealt, Some(hits))
    }

    #[inline(always)]
    fn hit(&mut self, side: Side, used: &Move, moment: &Moment) -> u32 {
        let (foe, varies) = (side.other(), used.fixed_damage.is_none());
        let rolled = varies && self.content.formulas().damage == Formula::Standard;
        let critical = rolled && self.dice.roll("critical", CRITICAL_ODDS[usize::from(used.high_critical)]) == 0;
        let roll = if rolled { self.dice.roll_between("damage", 85, 100) } else { 100 };
        let amount = self.battle.damage(self.content, side, used, moment.effectiveness, critical, roll);
        let (mut damage, mut endures) = (Damage { amount, is_fixed: !varies }, false);
        if let Some(offence) = self.modifiers(side, Trigger::Attacking, moment, Damage::default()) {
            damage = damage.scaled(offence.percent);
        }
        if let Some(defence) = self.modifiers(foe, Trigger::Defending, moment, damage) {
            (damage, endures) = (damage.scaled(defence.percent), defence.endures);
            damage.amount = damage.amount.min(u32::from(self.fighter(foe).hp) - u32::from(endures));
        }
        let taken = self.wound(foe, damage.amount);
        self.sink.tell(Event::Struck {
            side: foe,
            hp: self.fighter(foe).hp,
            effectiveness: moment.effectiveness,
            critical,
        });
        if endures {
            self.sink.tell(Event::Endured { side: foe });
        }
        taken
    }

    #[inline]
    fn follow_attack(&mut self, side: Side, used: &Move, moment: &Moment) {
        self.cause_effects(side, used, moment);
        let foe = side.other();
        self.trigger(side, Trigger::Hitting, moment);
        self.trigger(foe, Trigger::Struck, moment);
        self.trigger(foe, Trigger::Wounded, moment);
        if !self.stands(foe) {
            self.trigger(side, Trigger::Winning, moment);
        }
    }

    /// Rolls for each of a move's effects, and says whether anything came of them.
    #[inline(always)]
    fn cause_effects(&mut self, side: Side, used: &Move, moment: &Moment) -> bool {
        // Having no effect and failing the roll for one take the same branch, which is then easier to predict.
        let mut worked = self.dice.roll_chance("effect", used.digest.first_chance)
            && self.apply(side, used.effects[0].effect, moment, true);
        if used.effects.len() > 1 {
            for each in &used.effects[1..] {
                worked |= self.dice.roll_chance("effect", each.chance) && self.apply(side, each.effect, moment, true);
            }
        }
        worked
    }

    /// A move that does no damage must say so when it comes to nothing.
    #[inline(always)]
    fn use_status_move(&mut self, side: Side, id: MoveId, used: &Move) {
        let moment = Moment::of_move(used, NEUTRAL_EFFECTIVENESS);
        if used.targets_opponent() && !self.reaches_foe(side, used, &moment) {
            return;
        }
        self.sink.tell(Event::Landed { side, used: id });
        let worked = self.cause_effects(side, used, &moment);
        if !worked {
            self.sink.tell(match used.effects.first().map(|each| each.effect) {
                Some(Effect::Raise(stage, _)) => Event::Staged { side, stage, by: 0, raising: true },
                Some(Effect::Lower(stage, _)) => Event::Staged { side: side.other(), stage, by: 0, raising: false },
                _ => Event::Failed { side },
            });
        }
    }
}
