//! The battle screen. It reads the player's choice, resolves the whole turn through the rules, and then animates the
//! result.

mod animation_builder;
mod animation_step;
mod move_menu;
mod particles;
mod playback;
mod status_panel;
mod view;

use animation_builder::AnimationBuilder;
use animation_step::{AnimationStep, ViewChange};
use move_menu::MoveMenu;
use playback::{BattlePlayback, PlaybackStatus};
use view::BattleView;

use super::{
    components,
    components::ActionMenu,
    context::{Context, phrase},
    route::{BagMode, Fade, PartyMode, Play, Reply, Route, Step},
};
use crate::{
    content::{
        ItemId, Text, get_id_or_none,
        model::{Formula, ItemEffect, MAX_MOVES, OpponentSpec},
    },
    engine::{
        Colour, Painter, Presses, Rect,
        stack::{Gauge, Reading, State},
        widgets::{Menu, MenuEvent, theme},
    },
    rules::{
        Creature,
        battle::{
            Choice, Need, Outcome, Refusal, Side,
            session::{BattleReport, BattleSession},
        },
    },
};

const MENU_AREA: Rect = Rect::new(0, 166, 384, 50);

#[derive(Clone)]
pub struct BattleScreen {
    session: BattleSession,
    playback: BattlePlayback,
    phase: BattlePhase,
    commands: ActionMenu,
    /// The index of the last move used, where the move menu's cursor starts.
    last_move_index: usize,
    /// The team index of the creature displayed on each side.
    displayed_slots: [Option<u8>; 2],
}

#[derive(Clone)]
enum BattlePhase {
    Playing,
    ChoosingCommand,
    ChoosingMove(MoveMenu),
    /// In this phase and the next two, another screen is open, and the phase determines how its reply is handled.
    ChoosingSwitch,
    ChoosingItem,
    ChoosingItemTarget(ItemId),
    Ending(Outcome),
}

impl BattleScreen {
    pub fn new(cx: &mut Context, opponent: &OpponentSpec) -> Self {
        cx.opponent = Some(opponent.clone());
        let party = cx.progress.party.clone();
        let (session, reports) = BattleSession::begin(&cx.content, &mut cx.progress, opponent, &mut cx.random);
        let terrain = &cx.content[cx.get_world_view().get_cell(cx.progress.position.to_map_tile()).terrain];
        let map = &cx.content[&cx.progress.position.map];
        let mut view = BattleView::default();
        view.backdrop = get_id_or_none(&terrain.backdrop).to_option().or(get_id_or_none(&map.backdrop).to_option());
        view.trainer_images = [
            get_id_or_none(&cx.content.manifest().hero.back).to_option(),
            session.opponent().trainer.map(|trainer| cx.content[trainer].sprite.id()),
        ];
        view.opponent_team_alive =
            vec![true; if session.battle().is_wild() { 0 } else { session.opponent().creatures.len() }];

        let has_bag = cx.content.formulas().catch == Formula::Standard;
        let entries = [
            (Text::Fight, true),
            (Text::Catch, !has_bag),
            (Text::Bag, has_bag),
            (Text::Party, true),
            (Text::Run, true),
        ];
        let commands =
            ActionMenu::new(cx, &entries, |labels| Menu::new_grid(labels, Rect::new(253, 175, 122, 32), 2, 2));
        let mut screen = Self {
            session,
            playback: BattlePlayback::new(view),
            phase: BattlePhase::Playing,
            commands,
            last_move_index: 0,
            displayed_slots: [None; 2],
        };
        screen.queue_reports(cx, &party, reports);
        screen
    }

    fn queue_reports(&mut self, cx: &Context, party: &[Creature], reports: Vec<BattleReport>) {
        let mut builder = AnimationBuilder {
            cx,
            party,
            opponent: self.session.opponent(),
            displayed_slots: self.displayed_slots,
            steps: &mut self.playback.steps,
        };
        builder.queue_reports(reports);
        self.displayed_slots = builder.displayed_slots;
    }

    fn get_player_slot(&self) -> u8 {
        self.session.battle().team(Side::Player).slot()
    }

    fn format_prompt(&self, cx: &Context) -> String {
        phrase!(cx, WhatWillItDo, name = components::get_party_member_name(cx, self.get_player_slot().into()))
    }

    fn submit_choice(&mut self, cx: &mut Context, choice: Choice) -> Step {
        let party = cx.progress.party.clone();
        match self.session.play_turn(&cx.content, &mut cx.progress, choice, &mut cx.random) {
            Ok(reports) => self.queue_reports(cx, &party, reports),
            Err(error) => {
                cx.play_sound("denied");
                self.playback.steps.push_back(AnimationStep::TimedMessage(phrase!(cx, (get_choice_error_text(error)))));
            }
        }
        self.phase = BattlePhase::Playing;
        self.advance_playback(cx)
    }

    fn advance_playback(&mut self, cx: &mut Context) -> Step {
        let status = self.playback.advance_steps(cx);
        self.handle_playback_status(cx, status)
    }

    fn handle_playback_status(&mut self, cx: &mut Context, status: PlaybackStatus) -> Step {
        match (status, &self.phase) {
            (PlaybackStatus::Running, _) => Step::Stay,
            (PlaybackStatus::Open(route), _) => Step::Push(route),
            (PlaybackStatus::Finished, &BattlePhase::Ending(outcome)) => Step::Pop(Reply::Battle(outcome)),
            (PlaybackStatus::Finished, _) => self.handle_battle_request(cx),
        }
    }

    /// Handles the battle's next request: ends the battle, submits a forced choice or prompts the player.
    fn handle_battle_request(&mut self, cx: &mut Context) -> Step {
        self.session.sync_creatures(&cx.content, &cx.progress);
        match (self.session.battle().need(), self.session.get_forced_choice()) {
            (Need::Over(outcome), _) => self.end_battle(cx, outcome),
            (_, Some(choice)) => self.submit_choice(cx, choice),
            (Need::Replacement, None) => self.open_party(cx, BattlePhase::ChoosingSwitch, phrase!(cx, SendOutWhich)),
            (Need::Turn, None) => {
                self.phase = BattlePhase::ChoosingCommand;
                self.playback.clear_text();
                self.sync_battler_views(cx);
                Step::Stay
            }
        }
    }

    /// Copies the actual creatures, with any changes from the editor, into the view. Call it only at a decision, when
    /// no animation step is pending.
    fn sync_battler_views(&mut self, cx: &Context) {
        for (side, creatures) in [(Side::Player, &cx.progress.party), (Side::Foe, &self.session.opponent().creatures)] {
            if let Some(creature) = creatures.get(usize::from(self.session.battle().team(side).slot())) {
                self.playback
                    .view
                    .apply_change(ViewChange::SetBattler(side, animation_builder::create_battler_view(cx, creature)));
            }
        }
    }

    fn open_party(&mut self, cx: &Context, phase: BattlePhase, prompt: String) -> Step {
        let first_usable_index = cx
            .progress
            .party
            .iter()
            .position(Creature::can_fight)
            .filter(|_| self.session.battle().need() == Need::Replacement);
        self.phase = phase;
        Step::Push(Route::Party(PartyMode::Pick {
            prompt,
            cursor: first_usable_index.unwrap_or(self.get_player_slot().into()),
        }))
    }

    fn end_battle(&mut self, cx: &mut Context, outcome: Outcome) -> Step {
        let defeat_message = outcome.is_defeat().then(|| {
            phrase!(cx, (if outcome == Outcome::Draw { Text::Draw } else { Text::Defeated }), player = cx.progress.name)
        });
        let time = cx.progress.get_time_of_day(&cx.content);
        let party = &cx.progress.party;
        let create_evolution_step = |slot: usize| {
            let target_species =
                party.get(slot).filter(|creature| creature.can_fight())?.find_evolution(&cx.content, None, time)?;
            Some(AnimationStep::Open(Route::Evolution { slot, target_species: Some(target_species) }))
        };
        let fade =
            AnimationStep::Open(Route::Fade(Fade::Out(Colour::BLACK, if outcome.is_defeat() { 50 } else { 20 })));
        self.playback.steps.extend(
            defeat_message
                .map(AnimationStep::PromptMessage)
                .into_iter()
                .chain([fade])
                .chain(self.session.iter_levelled_up_slots().filter_map(create_evolution_step)),
        );
        self.phase = BattlePhase::Ending(outcome);
        self.advance_playback(cx)
    }

    fn handle_command(&mut self, cx: &mut Context, command: Text) -> Step {
        match command {
            Text::Fight if self.session.battle().options(Side::Player).contains(Choice::FALLBACK) => {
                self.submit_choice(cx, Choice::FALLBACK)
            }
            Text::Fight => {
                let moves = cx
                    .progress
                    .party
                    .get(usize::from(self.get_player_slot()))
                    .map_or(&[][..], |creature| &creature.moves);
                self.phase = BattlePhase::ChoosingMove(MoveMenu::new(
                    cx,
                    moves.iter().take(MAX_MOVES).cloned().collect(),
                    self.last_move_index,
                ));
                Step::Stay
            }
            Text::Catch => self.submit_choice(cx, Choice::Catch(None)),
            Text::Run => self.submit_choice(cx, Choice::Run),
            Text::Party => self.open_party(cx, BattlePhase::ChoosingSwitch, phrase!(cx, SendOutWhich)),
            Text::Bag => {
                self.phase = BattlePhase::ChoosingItem;
                Step::Push(Route::Bag(BagMode::Battle))
            }
            _ => Step::Stay,
        }
    }

    fn use_item(&mut self, cx: &mut Context, item: ItemId) -> Step {
        let needs_target = |effect: &ItemEffect| !matches!(effect, ItemEffect::Raise(..) | ItemEffect::LevelUp);
        match &cx.content[item] {
            definition if definition.get_catch_strength().is_some() => {
                self.submit_choice(cx, Choice::Catch(Some(item)))
            }
            definition if definition.effects.iter().any(needs_target) => self.open_party(
                cx,
                BattlePhase::ChoosingItemTarget(item),
                phrase!(cx, UseOnWhom, item = definition.name),
            ),
            _ => self.submit_choice(cx, Choice::Item(item, self.get_player_slot())),
        }
    }
}

const fn get_choice_error_text(error: Refusal) -> Text {
    match error {
        Refusal::NoPp => Text::NoPpLeft,
        Refusal::AlreadyIn => Text::AlreadyIn,
        Refusal::CannotFight => Text::CannotFight,
        Refusal::NoEffect | Refusal::NotNow => Text::NoEffect,
        Refusal::NotWild => Text::CannotCatchTrainers,
        Refusal::PartyFull => Text::PartyIsFull,
        Refusal::NoEscape => Text::NoRunning,
    }
}

impl State<Play> for BattleScreen {
    fn name(&self) -> &'static str {
        "battle"
    }

    fn enter(&mut self, cx: &mut Context) -> Step {
        self.advance_playback(cx)
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        match &mut self.phase {
            BattlePhase::ChoosingCommand if self.session.battle().need() != Need::Turn => {
                self.handle_battle_request(cx)
            }
            BattlePhase::ChoosingCommand => {
                self.commands.update(cx, presses).map_or(Step::Stay, |command| self.handle_command(cx, command))
            }
            BattlePhase::ChoosingMove(moves) => match cx.update_menu(&mut moves.menu, presses) {
                Some(MenuEvent::Chose(move_index)) => {
                    self.last_move_index = move_index;
                    self.submit_choice(cx, Choice::Move(move_index as u8))
                }
                Some(MenuEvent::Cancelled) => self.handle_battle_request(cx),
                _ => Step::Stay,
            },
            _ => {
                let status = self.playback.update(cx, presses);
                self.handle_playback_status(cx, status)
            }
        }
    }

    fn resume(&mut self, cx: &mut Context, reply: Reply) -> Step {
        match (&self.phase, reply) {
            (BattlePhase::ChoosingSwitch, Reply::Chose(slot)) => {
                self.last_move_index = 0;
                self.commands.menu.set_cursor(0);
                self.submit_choice(cx, Choice::Switch(slot as u8))
            }
            (BattlePhase::ChoosingItem, Reply::Item(item)) => self.use_item(cx, item.id()),
            (&BattlePhase::ChoosingItemTarget(item), Reply::Chose(slot)) => {
                self.submit_choice(cx, Choice::Item(item, slot as u8))
            }
            _ => self.advance_playback(cx),
        }
    }

    fn is_settled(&self) -> bool {
        !matches!(self.phase, BattlePhase::Playing | BattlePhase::Ending(_))
    }

    fn refresh(&mut self, cx: &mut Context) {
        self.session.sync_creatures(&cx.content, &cx.progress);
        if let BattlePhase::ChoosingCommand | BattlePhase::ChoosingMove(_) = self.phase {
            self.phase = BattlePhase::ChoosingCommand;
            self.sync_battler_views(cx);
        }
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        self.playback.view.draw(cx, painter);
        painter.fill(MENU_AREA, theme::NAVY);
        match &self.phase {
            BattlePhase::ChoosingMove(moves) => moves.draw(cx, painter, self.session.battle()),
            BattlePhase::ChoosingCommand => {
                components::draw_text_panel(painter, Rect { w: 241, ..components::TEXT_AREA }, &self.format_prompt(cx));
                self.commands.menu.draw(painter);
            }
            _ => self.playback.draw_text(painter),
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        let reading = match &self.phase {
            BattlePhase::ChoosingMove(moves) => moves.read(cx, self.session.battle()),
            BattlePhase::ChoosingCommand => self.commands.menu.to_reading().saying(self.format_prompt(cx)),
            _ => Reading { busy: !self.playback.is_waiting_for_press(), ..Reading::default() }
                .saying(self.playback.text()),
        };
        let status_panels = self.playback.view.status_panels.iter().flatten();
        let gauges = status_panels.map(|panel| Gauge {
            label: panel.battler.name.clone(),
            level: panel.battler.level,
            value: panel.hp.value(),
            max: panel.hp.max(),
        });
        Reading { gauges: gauges.collect(), ..reading }
    }
}
