//! Converts battle reports into an ordered queue of animation steps: messages, sounds and animations.

use std::collections::VecDeque;

use super::animation_step::{Animation, AnimationStep, BattlerView, ParticleEffect, ViewChange};
use crate::{
    content::{
        ItemId, MoveId, Text, get_id_or_none,
        locale::text,
        model::{Stage, Stat, Status},
    },
    engine::{Colour, widgets::theme},
    rules::{
        Creature, CreatureLocation,
        battle::{
            Cause, Event, Hindrance, Side, Source,
            session::{BattleReport, Opponent},
        },
        creature::{
            formulas,
            formulas::{NEUTRAL_EFFECTIVENESS, SHAKES_TO_CATCH},
            growth::LevelUp,
        },
        script::runner::fill_placeholders,
    },
    screens::{
        components::{STATUS_CURED_TEXTS, format_money, get_status_colour},
        context::{Context, phrase},
        route::Route,
    },
};

/// Indexed by [`Status`], as is `STATUS_EFFECT_TEXTS`.
const STATUS_INFLICTED_TEXTS: [Text; 5] =
    [Text::WasBurned, Text::WasPoisoned, Text::WasParalysed, Text::FellAsleep, Text::WasFrozen];
const STATUS_EFFECT_TEXTS: [Text; 5] =
    [Text::HurtByBurn, Text::HurtByPoison, Text::CannotMove, Text::IsAsleep, Text::IsFrozen];
const HEALING_COLOUR: Colour = Colour::hex(0x70e890);

/// Captures the displayed state of `creature`.
pub fn create_battler_view(cx: &Context, creature: &Creature) -> Box<BattlerView> {
    Box::new(BattlerView {
        name: creature.get_name(&cx.content).into(),
        level: creature.level,
        looks: cx.content[&creature.species].looks,
        hp: creature.hp,
        max_hp: creature.compute_max_hp(&cx.content),
        status: creature.status,
        experience: creature.experience,
        level_span: creature.get_level_experience(&cx.content),
        is_caught: cx.progress.caught.contains(&creature.species),
    })
}

/// Appends the animation steps for a turn's reports to `steps`.
pub struct AnimationBuilder<'a> {
    pub cx: &'a Context,
    /// The party as it was before the turn.
    pub party: &'a [Creature],
    pub opponent: &'a Opponent,
    /// The team index of the creature displayed on each side, or `None` until the side has sent one out.
    pub displayed_slots: [Option<u8>; 2],
    pub steps: &'a mut VecDeque<AnimationStep>,
}

impl AnimationBuilder<'_> {
    /// Queues the steps for `reports`. After a victory, the trainer's return and then the prize come last, after all
    /// experience gains.
    pub fn queue_reports(&mut self, reports: Vec<BattleReport>) {
        let is_won = reports.iter().any(|report| matches!(report, BattleReport::Victory));
        let (prize_reports, other_reports): (Vec<_>, Vec<_>) =
            reports.into_iter().partition(|report| matches!(report, BattleReport::Prize(_)));
        for report in other_reports {
            self.queue_report(report);
        }
        if is_won {
            self.queue_trainer_defeat();
        }
        for report in prize_reports {
            self.queue_report(report);
        }
    }

    fn queue_report(&mut self, report: BattleReport) {
        let cx = self.cx;
        match report {
            BattleReport::Battle(event) => self.queue_event(event),
            BattleReport::Victory => {
                self.steps.push_back(AnimationStep::Music(get_id_or_none(&cx.content.manifest().music.victory)));
            }
            BattleReport::ExperienceGained { slot, amount, levels, final_experience } => {
                self.queue_experience_gain(slot, amount, levels, final_experience);
            }
            BattleReport::Prize(amount) => {
                self.steps.push_back(AnimationStep::PromptMessage(phrase!(
                    cx,
                    Got,
                    player = cx.progress.name,
                    what = format_money(cx, amount)
                )));
            }
            BattleReport::CreatureAdded(location) => {
                let text =
                    if let CreatureLocation::Party(_) = location { Text::JoinedParty } else { Text::SentToStorage };
                self.steps.push_back(AnimationStep::PromptMessage(phrase!(
                    cx,
                    (text),
                    name = self.get_battler_name(Side::Foe)
                )));
                self.steps.extend(Route::offer_nickname(cx, location).map(AnimationStep::Open));
            }
        }
    }

    fn get_creature(&self, side: Side, slot: u8) -> Option<&Creature> {
        [self.party, &self.opponent.creatures][side].get(usize::from(slot))
    }

    fn get_battler_name(&self, side: Side) -> &str {
        self.displayed_slots[side]
            .and_then(|slot| self.get_creature(side, slot))
            .map_or("", |creature| creature.get_name(&self.cx.content))
    }

    /// Returns the name of the creature in `slot` of `side`, with the wild or opponent qualifier if it is not the
    /// player's.
    fn format_qualified_name(&self, side: Side, slot: Option<u8>) -> String {
        let name = slot
            .and_then(|slot| self.get_creature(side, slot))
            .map_or("", |creature| creature.get_name(&self.cx.content));
        match (side, self.opponent.trainer) {
            (Side::Player, _) => name.into(),
            (Side::Foe, None) => phrase!(self.cx, WildName, name = name),
            (Side::Foe, Some(_)) => phrase!(self.cx, FoeName, name = name),
        }
    }

    fn get_trainer_name(&self, side: Side) -> &str {
        self.opponent
            .trainer
            .filter(|_| side == Side::Foe)
            .map_or(&self.cx.progress.name, |trainer| &self.cx.content[trainer].name)
    }

    /// Formats `text` with the name of the creature displayed on `side`.
    fn format_battler_message(&self, side: Side, text: Text) -> String {
        phrase!(self.cx, (text), name = self.format_qualified_name(side, self.displayed_slots[side]))
    }

    fn queue_message(&mut self, side: Side, text: Text) {
        self.steps.push_back(AnimationStep::TimedMessage(self.format_battler_message(side, text)));
    }

    fn queue_sound(&mut self, name: &str) {
        self.steps.push_back(AnimationStep::Sound(self.cx.find_sound_id(name)));
    }

    fn queue_animation(&mut self, sound: &str, animation: Animation) {
        self.queue_sound(sound);
        self.steps.push_back(AnimationStep::Animation(animation));
    }

    fn queue_view_change(&mut self, change: ViewChange) {
        self.steps.push_back(AnimationStep::ViewChange(change));
    }

    fn queue_aura(&mut self, sound: &str, side: Side, colour: Colour, rising: bool) {
        self.queue_animation(sound, Animation::Aura { side, colour, rising });
    }

    fn queue_event(&mut self, event: Event) {
        let cx = self.cx;
        match event {
            Event::Entered { side, slot, hp, status } => self.queue_send_out(side, slot, hp, status),
            Event::Withdrew { side } => {
                let text = if side == Side::Player { Text::ComeBack } else { Text::TrainerWithdrew };
                self.steps.push_back(AnimationStep::Caption(phrase!(
                    cx,
                    (text),
                    trainer = self.get_trainer_name(side),
                    name = self.get_battler_name(side)
                )));
                self.queue_animation("send_out", Animation::Withdraw(side));
            }
            Event::Used { side, used } => {
                self.steps.push_back(AnimationStep::Caption(phrase!(
                    cx,
                    UsedMove,
                    name = self.format_qualified_name(side, self.displayed_slots[side]),
                    used = cx.content[used].name
                )));
            }
            Event::Charged { side, used } => {
                let template = cx.content[used].charge.as_deref().unwrap_or("");
                let name = self.format_qualified_name(side, self.displayed_slots[side]);
                self.queue_aura("stat_up", side, theme::GOLD, true);
                self.steps.push_back(AnimationStep::TimedMessage(text::fill_template(template, |placeholder| {
                    (placeholder == "name").then_some(&name)
                })));
            }
            Event::Landed { side, used } => self.queue_move_animation(side, used),
            Event::Struck { side, hp, effectiveness, critical } => {
                self.queue_view_change(ViewChange::Hp(side, hp));
                let hit_sound = cx.find_sound_id(
                    ["hit_weak", "hit", "hit_strong"][(effectiveness.cmp(&NEUTRAL_EFFECTIVENESS) as i8 + 1) as usize],
                );
                self.steps.extend([
                    AnimationStep::Sound(hit_sound.to_option().unwrap_or(cx.find_sound_id("hit"))),
                    AnimationStep::Animation(Animation::Blink(side)),
                ]);
                if critical {
                    self.queue_message(side, Text::CriticalHit);
                }
            }
            Event::Battered { side, hits, effectiveness } => {
                self.steps.extend(
                    hits.filter(|&hits| hits > 1)
                        .map(|hits| AnimationStep::TimedMessage(phrase!(cx, HitTimes, count = hits))),
                );
                if effectiveness != NEUTRAL_EFFECTIVENESS {
                    self.queue_message(
                        side,
                        if effectiveness > NEUTRAL_EFFECTIVENESS {
                            Text::WasSuperEffective
                        } else {
                            Text::WasNotVeryEffective
                        },
                    );
                }
            }
            Event::Hindered { side, by: Hindrance::Status(status) } => {
                self.queue_aura("status", side, get_status_colour(status), false);
                self.queue_message(side, STATUS_EFFECT_TEXTS[status as usize]);
            }
            Event::Hindered { side, by: Hindrance::Flinch } => self.queue_message(side, Text::Flinched),
            Event::Hindered { side, by: Hindrance::Confusion } => self.queue_message(side, Text::IsConfused),
            Event::Missed { side } => {
                self.queue_sound("miss");
                self.queue_message(side, Text::Missed);
            }
            Event::Failed { side } => self.queue_message(side, Text::Failed),
            Event::Unaffected { side } => self.queue_message(side, Text::Unaffected),
            Event::Guarded { side } => self.queue_message(side, Text::Guarded),
            Event::Protected { side } => self.queue_message(side, Text::Protected),
            Event::Endured { side } => self.queue_message(side, Text::Endured),
            Event::Hurt { side, hp, cause } => self.queue_indirect_damage(side, hp, cause),
            Event::Healed { side, slot, hp } => {
                if self.displayed_slots[side] == Some(slot) {
                    self.queue_view_change(ViewChange::Hp(side, hp));
                    self.queue_aura("restore", side, HEALING_COLOUR, true);
                }
                self.steps.push_back(AnimationStep::TimedMessage(phrase!(
                    cx,
                    RegainedHp,
                    name = self.format_qualified_name(side, Some(slot))
                )));
            }
            Event::Fainted { side, slot, .. } => {
                self.steps.extend(
                    (side == Side::Foe).then_some(AnimationStep::ViewChange(ViewChange::OpponentFainted(slot))),
                );
                self.queue_animation("faint", Animation::Faint(side));
                self.queue_message(side, Text::Fainted);
            }
            Event::Staged { side, stage, by, raising } => self.queue_stat_stage_change(side, stage, by, raising),
            Event::Afflicted { side, status } => {
                self.queue_view_change(ViewChange::Status(side, Some(status)));
                self.queue_aura("status", side, get_status_colour(status), false);
                self.queue_message(side, STATUS_INFLICTED_TEXTS[status as usize]);
            }
            Event::Cured { side, slot, status } => {
                self.steps.extend(
                    (self.displayed_slots[side] == Some(slot))
                        .then_some(AnimationStep::ViewChange(ViewChange::Status(side, None))),
                );
                self.steps.push_back(AnimationStep::TimedMessage(phrase!(
                    cx,
                    (STATUS_CURED_TEXTS[status as usize]),
                    name = self.format_qualified_name(side, Some(slot))
                )));
            }
            Event::Confused { side } => {
                self.queue_aura("status", side, Colour::hex(0xf090d0), true);
                self.queue_message(side, Text::BecameConfused);
            }
            Event::SnappedOut { side } => self.queue_message(side, Text::SnappedOut),
            Event::WeatherBegan(weather) => {
                self.queue_view_change(ViewChange::Weather(Some(weather)));
                self.queue_message(
                    Side::Player,
                    [Text::SunBegan, Text::RainBegan, Text::SandstormBegan][weather as usize],
                );
            }
            Event::WeatherEnded(weather) => {
                self.queue_view_change(ViewChange::Weather(None));
                self.queue_message(
                    Side::Player,
                    [Text::SunEnded, Text::RainEnded, Text::SandstormEnded][weather as usize],
                );
            }
            Event::Triggered { side, source } => {
                let source = match source {
                    Source::Ability(ability) => &cx.content[ability].name,
                    Source::Item(item) => &cx.content[item].name,
                };
                self.steps.push_back(AnimationStep::TimedMessage(phrase!(
                    cx,
                    Triggered,
                    name = self.format_qualified_name(side, self.displayed_slots[side]),
                    source = source
                )));
            }
            Event::UsedItem { side, item } => {
                self.steps.push_back(AnimationStep::TimedMessage(phrase!(
                    cx,
                    UsedItem,
                    trainer = self.get_trainer_name(side),
                    item = cx.content[item].name
                )));
            }
            Event::Threw { item, shakes } => self.queue_catch_attempt(item, shakes),
            Event::Ran { escaped } => {
                self.queue_sound(if escaped { "run" } else { "denied" });
                self.queue_message(Side::Player, if escaped { Text::GotAway } else { Text::CouldNotEscape });
            }
        }
    }

    fn queue_send_out(&mut self, side: Side, slot: u8, hp: u16, status: Option<Status>) {
        let cx = self.cx;
        let is_first = self.displayed_slots[side].replace(slot).is_none();
        let Some(battler) = self
            .get_creature(side, slot)
            .map(|creature| Box::new(BattlerView { hp, status, ..*create_battler_view(cx, creature) }))
        else {
            return;
        };
        let cry = AnimationStep::Sound(battler.looks.cry);
        let name = battler.name.clone();
        if side == Side::Foe && self.opponent.trainer.is_none() {
            let intro_steps = [
                AnimationStep::ViewChange(ViewChange::SetBattler(side, battler)),
                AnimationStep::Animation(Animation::Intro),
                cry,
            ];
            return self.steps.extend(intro_steps.into_iter().chain([AnimationStep::TimedMessage(phrase!(
                cx,
                WildAppeared,
                name = name
            ))]));
        }
        if is_first && side == Side::Foe {
            self.steps.extend([
                AnimationStep::Animation(Animation::Intro),
                AnimationStep::TimedMessage(phrase!(cx, WantsToBattle, trainer = self.get_trainer_name(side))),
            ]);
        }
        let text = if side == Side::Player { Text::Go } else { Text::TrainerSentOut };
        let message = phrase!(cx, (text), trainer = self.get_trainer_name(side), name = name);
        // A hero with no back image has no exit animation, so the creature slides in with the intro instead.
        if is_first && side == Side::Player && cx.content.manifest().hero.back.is_none() {
            self.steps.push_front(AnimationStep::ViewChange(ViewChange::SetBattler(side, battler)));
            return self.steps.extend([cry, AnimationStep::TimedMessage(message)]);
        }
        self.steps.push_back(AnimationStep::Caption(message));
        self.steps.extend(is_first.then_some(AnimationStep::Animation(Animation::TrainerLeaves(side))));
        self.steps.extend([AnimationStep::ViewChange(ViewChange::SetBattler(side, battler)), cry]);
        self.queue_animation("send_out", Animation::Appear(side));
    }

    fn queue_move_animation(&mut self, side: Side, used: MoveId) {
        let used = &self.cx.content[used];
        let move_type = &self.cx.content[get_id_or_none(&used.kind)];
        let particles = used.particles.as_ref().or(move_type.particles.as_ref());
        let particle_effect = particles.map(|definition| ParticleEffect {
            image: definition.art.id(),
            trajectory: definition.flight,
            count: definition.count,
            spread: definition.spread,
        });
        let target = if used.targets_opponent() { side.other() } else { side };
        let animation = if used.is_attack() {
            Animation::Lunge(side, particle_effect)
        } else {
            Animation::Cast(side, target, particle_effect)
        };
        self.steps.extend([
            AnimationStep::Sound(move_type.sound.to_option().unwrap_or(self.cx.find_sound_id("attack"))),
            AnimationStep::Animation(animation),
        ]);
    }

    fn queue_indirect_damage(&mut self, side: Side, hp: u16, cause: Cause) {
        let text = match cause {
            Cause::Status(status) => STATUS_EFFECT_TEXTS[status as usize],
            Cause::Sandstorm => Text::HurtBySandstorm,
            Cause::Confusion => Text::HurtByConfusion,
            Cause::Recoil => Text::HurtByRecoil,
            Cause::Effect => Text::WasHurt,
        };
        self.steps.push_back(AnimationStep::Caption(self.format_battler_message(side, text)));
        self.queue_view_change(ViewChange::Hp(side, hp));
        match cause {
            Cause::Status(status) => self.queue_aura("status", side, get_status_colour(status), status == Status::Burn),
            _ => self.queue_animation("hit", Animation::Blink(side)),
        }
    }

    fn queue_stat_stage_change(&mut self, side: Side, stage: Stage, delta: i8, raising: bool) {
        let stats =
            [Text::Attack, Text::Defense, Text::SpAttack, Text::SpDefense, Text::Speed, Text::Accuracy, Text::Evasion];
        let templates = if raising {
            [Text::NoHigher, Text::Rose, Text::RoseSharply]
        } else {
            [Text::NoLower, Text::Fell, Text::FellSharply]
        };
        if delta != 0 {
            self.queue_aura(
                if raising { "stat_up" } else { "stat_down" },
                side,
                if raising { Colour::hex(0xff8850) } else { theme::BLUE },
                raising,
            );
        }
        let template = templates[usize::from(delta.unsigned_abs().min(2))];
        let stat = self.cx.content.get_text(stats[stage as usize]);
        self.steps.push_back(AnimationStep::TimedMessage(phrase!(
            self.cx,
            (template),
            name = self.format_qualified_name(side, self.displayed_slots[side]),
            stat = stat
        )));
    }

    fn queue_catch_attempt(&mut self, item: Option<ItemId>, shakes: u8) {
        let cx = self.cx;
        let (image, name) = match item {
            Some(item) => (cx.content[item].icon, cx.content[item].name.as_str()),
            None => (cx.content.find_id("ui/orb").unwrap_or_default(), cx.content.get_text(Text::Orb)),
        };
        self.steps.push_back(AnimationStep::Caption(phrase!(cx, Threw, trainer = cx.progress.name, item = name)));
        self.queue_animation("throw", Animation::Throw(image));
        // The last successful check is shown as the catch itself, not as a shake.
        for _ in 0..shakes.min(SHAKES_TO_CATCH - 1) {
            self.queue_animation("shake", Animation::Shake);
        }
        if shakes == SHAKES_TO_CATCH {
            self.steps.extend([
                AnimationStep::Music(Default::default()),
                AnimationStep::Jingle(cx.find_sound_id("caught")),
                AnimationStep::Animation(Animation::Sparkle),
            ]);
            self.steps.push_back(AnimationStep::PromptMessage(phrase!(
                cx,
                Caught,
                name = self.get_battler_name(Side::Foe)
            )));
        } else {
            self.queue_animation("break_free", Animation::Appear(Side::Foe));
            self.queue_message(Side::Foe, if item.is_some() { Text::BrokeFree } else { Text::TooLively });
        }
    }

    fn queue_trainer_defeat(&mut self) {
        let cx = self.cx;
        let Some(trainer) = self.opponent.trainer.map(|trainer| &cx.content[trainer]) else { return };
        self.steps.extend([
            AnimationStep::Animation(Animation::TrainerReturns),
            AnimationStep::PromptMessage(phrase!(cx, DefeatedTrainer, trainer = trainer.name)),
        ]);
        let words = fill_placeholders(&trainer.defeat, &cx.content, &cx.progress);
        self.steps
            .extend((!words.is_empty()).then(|| {
                AnimationStep::PromptMessage(phrase!(cx, TrainerSays, trainer = trainer.name, words = words))
            }));
    }

    fn queue_experience_gain(&mut self, slot: u8, amount: u32, levels: Vec<LevelUp>, final_experience: u32) {
        let cx = self.cx;
        let Some(creature) = cx.progress.party.get(usize::from(slot)) else { return };
        let is_displayed = self.displayed_slots[Side::Player] == Some(slot);
        let message = phrase!(cx, Earned, name = creature.get_name(&cx.content), amount = amount);
        let create_bar_steps = |to: u32| {
            [
                AnimationStep::Sound(cx.find_sound_id("experience")),
                AnimationStep::ViewChange(ViewChange::Experience(to)),
                AnimationStep::Animation(Animation::WaitForBars),
            ]
        };
        self.steps.push_back(AnimationStep::TimedMessage(message));
        for level_up in levels {
            if is_displayed {
                let level_span = formulas::compute_level_experience(
                    cx.content.formulas().experience,
                    cx.content[&creature.species].curve,
                    level_up.level,
                );
                let levelled_battler = BattlerView {
                    level: level_up.level,
                    hp: level_up.hp,
                    max_hp: level_up.after[Stat::Hp],
                    experience: 0,
                    level_span,
                    ..*create_battler_view(cx, creature)
                };
                self.steps.extend(create_bar_steps(u32::MAX).into_iter().chain([AnimationStep::ViewChange(
                    ViewChange::SetBattler(Side::Player, Box::new(levelled_battler)),
                )]));
            }
            self.steps.push_back(AnimationStep::Open(Route::LevelUp { slot: slot.into(), level_up }));
        }
        self.steps.extend(create_bar_steps(final_experience).into_iter().filter(|_| is_displayed));
    }
}
