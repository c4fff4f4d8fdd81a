//! The order of a turn.

use std::{cmp::Ordering, hint::select_unpredictable};

use super::{
    arena::Arena,
    choice::Choice,
    event::{Cause, Event, Sink, Source},
    legality::Refusal,
    modifiers::{Damage, LARGEST_SCALE},
    moment::Moment,
    state::{Battle, Need, Outcome, Side},
};
use crate::{
    content::{
        Content, ItemId,
        model::{ItemEffect, Stage, Stat, Status, Trigger, Weather},
    },
    engine::RandomSource,
    rules::creature::{
        formulas,
        formulas::{CatchAttempt, SHAKES_TO_CATCH},
    },
};

impl Battle {
    /// Sends out the first two creatures. Call it once, before [`advance`](Self::advance).
    pub fn begin(&mut self, content: &Content, dice: &mut impl RandomSource, sink: &mut impl Sink) -> Need {
        let mut arena = Arena { battle: self, content, dice, sink };
        for side in [Side::Foe, Side::Player] {
            arena.tell_entry(side);
        }
        arena.enter_together();
        self.settle();
        self.need
    }

    /// Resolves a turn, or a round of replacements, from the player's choice and the foe's. Returns what is needed next.
    #[inline(always)]
    pub fn advance(
        &mut self,
        content: &Content,
        choices: [Choice; 2],
        dice: &mut impl RandomSource,
        sink: &mut impl Sink,
    ) -> Result<Need, Refusal> {
        self.allows(content, Side::Player, choices[Side::Player])?;
        self.allows(content, Side::Foe, choices[Side::Foe])?;
        let mut arena = Arena { battle: self, content, dice, sink };
        match arena.battle.need {
            Need::Turn => arena.play_turn(choices),
            Need::Replacement => arena.replace(choices),
            Need::Over(_) => return Err(Refusal::NotNow),
        }
        self.settle();
        Ok(self.need)
    }
}

impl<D: RandomSource, S: Sink> Arena<'_, D, S> {
    /// Anything else goes before a move. Each order has a path of its own, which the processor then need not guess twice.
    #[inline(always)]
    fn play_turn(&mut self, [player, foe]: [Choice; 2]) {
        self.battle.turns += 1;
        let player_moves = matches!(player, Choice::Move(_));
        let mut first = select_unpredictable(player_moves, Side::Foe, Side::Player);
        let (early, late) =
            (select_unpredictable(player_moves, foe, player), select_unpredictable(player_moves, player, foe));
        match (early, late) {
            (Choice::Move(foe), Choice::Move(player)) => {
                first = self.first_to_move([player, foe]);
                let foe_first = first == Side::Foe;
                self.use_move(first, select_unpredictable(foe_first, foe, player));
                self.use_move(first.other(), select_unpredictable(foe_first, player, foe));
            }
            (_, Choice::Move(place)) => {
                if self.prepare(first, early) {
                    return;
                }
                self.use_move(first.other(), place);
            }
            _ if self.prepare(Side::Player, player) => return,
            _ if self.stands(Side::Foe) && self.prepare(Side::Foe, foe) => return,
            _ => {}
        }
        if (self.battle.teams[0].standing != 0) & (self.battle.teams[1].standing != 0) {
            self.end_turn(first);
        }
    }

    /// Carries out a choice that is not a move, and says whether that ended the battle.
    #[inline(always)]
    fn prepare(&mut self, side: Side, choice: Choice) -> bool {
        let Choice::Switch(slot) = choice else { return self.act_as_trainer(side, choice) };
        self.switch(side, slot);
        false
    }

    /// Higher priority goes first, then higher speed.
    #[inline]
    fn first_to_move(&mut self, places: [u8; 2]) -> Side {
        let priority = |side: Side| self.content[self.battle.move_in(self.content, side, places[side])].priority;
        match priority(Side::Player).cmp(&priority(Side::Foe)) {
            Ordering::Equal => self.faster(),
            unequal => Side::BOTH[usize::from(unequal.is_lt())],
        }
    }

    /// A tie is a coin flip, so neither side is favoured.
    #[inline]
    fn faster(&mut self) -> Side {
        let (player, foe) = (self.speed(Side::Player), self.speed(Side::Foe));
        let foe_first = if player == foe { self.dice.roll("tie", 2) == 1 } else { foe > player };
        Side::BOTH[usize::from(foe_first)]
    }

    #[inline(always)]
    fn speed(&mut self, side: Side) -> u64 {
        let team = &self.battle.teams[side];
        let speed = formulas::apply_stat_stage(team.active.stats[Stat::Speed], team.stage(Stage::Speed));
        let speed = speed >> u8::from(team.active.status == Some(Status::Paralysis));
        let pace = u32::from(team.active.pace);
        let modifiers = self.modifiers(side, Trigger::Ordering, &Moment::QUIET, Damage::default());
        u64::from(speed)
            * u64::from(modifiers.map_or(pace, |modifiers| (pace * modifiers.percent / 100).min(LARGEST_SCALE)))
    }

    #[inline(always)]
    fn switch(&mut self, side: Side, slot: u8) {
        self.trigger(side, Trigger::Leaving, &Moment::QUIET);
        self.sink.tell(Event::Withdrew { side });
        self.send_in(side, slot);
        self.trigger(side, Trigger::Entering, &Moment::QUIET);
    }

    fn replace(&mut self, choices: [Choice; 2]) {
        let first = select_unpredictable(choices[Side::Foe] == Choice::Wait, Side::Player, Side::Foe);
        let (Choice::Switch(slot), other) = (choices[first], choices[first.other()]) else { return };
        self.send_in(first, slot);
        if let Choice::Switch(slot) = other {
            self.send_in(first.other(), slot);
            self.enter_together();
        } else {
            self.trigger(first, Trigger::Entering, &Moment::QUIET);
        }
    }

    #[inline]
    fn send_in(&mut self, side: Side, slot: u8) {
        self.battle.teams[side].switch_to(slot);
        let earlier = select_unpredictable(side == Side::Player, self.battle.fought, 0);
        self.battle.fought = earlier | 1 << self.battle.teams[Side::Player].slot();
        self.tell_entry(side);
    }

    #[inline]
    fn tell_entry(&mut self, side: Side) {
        let team = &self.battle.teams[side];
        self.sink.tell(Event::Entered { side, slot: team.slot(), hp: team.active.hp, status: team.active.status });
    }

    /// Both newcomers are in place before either's rules run, the faster one's first.
    fn enter_together(&mut self) {
        let acts = Side::BOTH.map(|side| self.may_apply(side, Trigger::Entering, &Moment::QUIET));
        let first = if acts == [true, true] { self.faster() } else { Side::Player };
        for side in [first, first.other()] {
            self.trigger(side, Trigger::Entering, &Moment::QUIET);
        }
    }

    /// Uses an item, throws or runs, and says whether that ended the battle.
    #[cold]
    fn act_as_trainer(&mut self, side: Side, choice: Choice) -> bool {
        let outcome = match choice {
            Choice::Item(item, slot) => {
                self.use_item(side, item, slot);
                None
            }
            Choice::Catch(item) => self.throw(item).then_some(Outcome::Caught),
            Choice::Run => self.run().then_some(Outcome::Fled),
            Choice::Move(_) | Choice::Switch(_) | Choice::Wait => None,
        };
        self.battle.need = outcome.map_or(self.battle.need, Need::Over);
        outcome.is_some()
    }

    fn use_item(&mut self, side: Side, item: ItemId, slot: u8) {
        self.sink.tell(Event::UsedItem { side, item });
        let before = *self.battle.teams[side].fighter(slot);
        let mut after = before;
        after.take_medicine(self.content, item);
        self.battle.teams[side].set(slot, after);
        if after.hp != before.hp {
            self.sink.tell(Event::Healed { side, slot, hp: after.hp });
        }
        if let (Some(status), None) = (before.status, after.status) {
            self.sink.tell(Event::Cured { side, slot, status });
        }
        for &effect in &self.content[item].effects {
            match effect {
                _ if slot != self.battle.teams[side].slot() => {}
                ItemEffect::Raise(stage, by) => self.shift_stage(side, stage, by as i8),
                ItemEffect::CureAll => self.clear_confusion(side),
                _ => {}
            }
        }
    }

    fn throw(&mut self, item: Option<ItemId>) -> bool {
        let foe = self.fighter(Side::Foe);
        let strength = item.and_then(|item| self.content[item].get_catch_strength()).unwrap_or(10);
        let throw = CatchAttempt {
            rate: self.content[foe.species].catch_rate,
            strength,
            hp: foe.hp,
            max_hp: foe.max_hp(),
            status: foe.status,
        };
        let shakes = throw.roll_shakes(self.content.formulas().catch, self.dice);
        self.sink.tell(Event::Threw { item, shakes });
        shakes == SHAKES_TO_CATCH
    }

    fn run(&mut self) -> bool {
        let [speed, foe_speed] = Side::BOTH.map(|side| self.fighter(side).stats[Stat::Speed]);
        let escaped = formulas::roll_escape(
            self.content.formulas().escape,
            speed,
            foe_speed,
            self.battle.escape_tries,
            self.dice,
        );
        self.battle.escape_tries = self.battle.escape_tries.saturating_add(1);
        self.sink.tell(Event::Ran { escaped });
        escaped
    }

    #[inline(always)]
    fn end_turn(&mut self, first: Side) {
        let turns_left = self.battle.weather_turns;
        self.battle.weather_turns = turns_left.saturating_sub(1);
        if (turns_left == 1) | (self.battle.weather == Some(Weather::Sandstorm)) {
            self.pass_weather(first);
        }
        for team in &mut self.battle.teams {
            team.volatile.protections_in_a_row *= u8::from(team.volatile.protected);
            (team.volatile.flinched, team.volatile.protected) = (false, false);
        }
        for side in [first, first.other()] {
            self.mend(side);
            self.trigger(side, Trigger::TurnEnd, &Moment::QUIET);
            if let Some(status @ (Status::Burn | Status::Poison)) = self.fighter(side).status {
                self.wear_down(side, if status == Status::Burn { 16 } else { 8 }, Cause::Status(status));
            }
        }
    }

    /// The commonest rule of all. It is run for everyone, mostly to heal nothing, as that is cheaper than a branch.
    #[inline(always)]
    fn mend(&mut self, side: Side) {
        let fighter = self.fighter(side);
        let amount = select_unpredictable(self.stands(side), fighter.mending, 0);
        if amount > 0 && self.can_heal(side) {
            let source =
                if fighter.mended_by_item { Source::Item(fighter.item()) } else { Source::Ability(fighter.ability) };
            self.sink.tell(Event::Triggered { side, source });
        }
        self.heal(side, amount.into());
    }

    /// Ends weather that has run out, or else lets a sandstorm rage.
    fn pass_weather(&mut self, first: Side) {
        if let Some(weather) = self.battle.weather.take_if(|_| self.battle.weather_turns == 0) {
            self.sink.tell(Event::WeatherEnded(weather));
        } else {
            for side in [first, first.other()] {
                if !self.fighter(side).types.iter().any(|&kind| self.content[kind].sandproof) {
                    self.wear_down(side, 16, Cause::Sandstorm);
                }
            }
        }
    }

    /// Takes one part in `parts` of a creature's maximum HP.
    fn wear_down(&mut self, side: Side, parts: u32, cause: Cause) {
        self.hurt(side, self.fighter(side).share(1, parts), cause);
        self.trigger(side, Trigger::Wounded, &Moment::QUIET);
    }
}
