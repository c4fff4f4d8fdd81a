//! Responds to dialogue, battles and menus until the player has control on the field again.

use std::{collections::VecDeque, sync::Arc};

use super::{
    input_driver::{BotResult, InputDriver},
    recorder::{RunRecorder, TrackedBattle},
    tactics,
    tactics::CatchPolicy,
};
use crate::{
    content::{
        Content, ItemId, MoveId, Text,
        model::{MAX_MOVES, Pocket},
    },
    engine::{Button, stack::Reading},
    rules::{Creature, battle::Choice},
};

pub struct ScreenHandler {
    pub input: InputDriver,
    pub content: Arc<Content>,
    pub recorder: RunRecorder,
    pub catch_policy: CatchPolicy,
    /// The answer indices that the plan requires, in order. Each of `preferred_answers` takes priority the first time
    /// that it is offered.
    pub planned_answers: VecDeque<usize>,
    pub preferred_answers: Vec<String>,
    /// An item to buy at the next shop, in addition to supplies.
    pub required_purchase: Option<ItemId>,
    last_page: Option<String>,
}

impl ScreenHandler {
    pub fn new(content: &Arc<Content>, seed: u64, preferred_answers: Vec<String>, uses_human_pace: bool) -> Self {
        Self {
            input: InputDriver::new(content, seed, uses_human_pace),
            content: content.clone(),
            recorder: RunRecorder::new(seed),
            catch_policy: CatchPolicy::default(),
            planned_answers: VecDeque::new(),
            preferred_answers,
            required_purchase: None,
            last_page: None,
        }
    }

    /// Plays until the player has control on the field, or the credits start.
    pub fn run_until_field(&mut self) -> BotResult {
        loop {
            let (screens, reading) = self.input.observe();
            if self.recorder.update(&self.input, screens.contains(&"battle")) {
                self.planned_answers.clear();
            }
            if self.read_page(&reading)? {
                continue;
            }
            let ticks = self.input.ticks;
            match screens[..] {
                [.., "credits"] if !self.recorder.run.finished => {
                    self.recorder.run.finished = true;
                    return Ok(());
                }
                ["field"] if !reading.busy => return Ok(()),
                [.., "field" | "fade" | "evolution"] => self.input.wait_ticks(1)?,
                ["title"] => {
                    self.input.choose_text(Text::NewGame)?;
                }
                [.., "battle"] if !reading.menu.is_empty() => self.take_turn(&reading)?,
                [.., "battle", "party"] => self.choose_replacement()?,
                [.., "field", "dialogue"] if !reading.menu.is_empty() => self.answer_question(&reading.menu)?,
                [.., "shop", "dialogue"] if !reading.menu.is_empty() => self.handle_shop()?,
                [.., "learn"] if !reading.menu.is_empty() => self.choose_move_to_forget(&reading.menu)?,
                [.., "learn", "dialogue"] if !reading.menu.is_empty() => {
                    self.input.choose_text(Text::Yes)?;
                }
                [.., "battle"] if reading.busy && self.input.uses_human_pace => self.input.wait_ticks(1)?,
                [.., "battle" | "level_up" | "naming"] => self.input.tap_button(Button::Confirm)?,
                [.., "dialogue"] if reading.menu.is_empty() => self.input.tap_button(Button::Confirm)?,
                _ => self.input.tap_button(Button::Cancel)?,
            }
            // The expected entry was not on the menu. A tick must elapse, or the timeout would never expire.
            if self.input.ticks == ticks {
                self.input.wait_ticks(1)?;
            }
        }
    }

    /// Counts the words of a page that waits for a press, and spends the reading time. Returns whether the page has
    /// changed since the last call.
    fn read_page(&mut self, reading: &Reading) -> BotResult<bool> {
        let page = reading.text.as_ref().filter(|_| !reading.busy && reading.menu.is_empty());
        if page == self.last_page.as_ref() {
            return Ok(false);
        }
        self.last_page = page.cloned();
        let words = page.map_or(0, |page| page.split_whitespace().count() as u32);
        self.recorder.run.words += words;
        self.input.wait_for_reading(words).map(|()| true)
    }

    fn take_turn(&mut self, reading: &Reading) -> BotResult {
        let is_command_menu = reading.menu.first().is_some_and(|first| first == self.content.get_text(Text::Fight));
        let Some(battle) = self.recorder.battle.as_mut().filter(|_| is_command_menu) else {
            return self.input.tap_button(Button::Cancel);
        };
        battle.opponent_gauge = reading.gauges.last().cloned();
        let choice =
            battle.strategy.choose_action(&self.content, self.input.progress(), &reading.gauges, self.catch_policy);
        battle.turn_count += 1;
        battle.is_attack_only &= !matches!(choice, Choice::Catch(_) | Choice::Run);
        self.input.wait_for_decision()?;
        match choice {
            Choice::Move(move_index) => {
                self.input.choose_text(Text::Fight)? && self.input.choose_index(move_index.into())?
            }
            Choice::Switch(slot) => self.input.choose_text(Text::Party)? && self.input.choose_index(slot.into())?,
            Choice::Item(item, slot) => self.choose_bag_item(item)? && self.input.choose_index(slot.into())?,
            Choice::Catch(Some(item)) => self.choose_bag_item(item)?,
            Choice::Catch(None) => self.input.choose_text(Text::Catch)?,
            Choice::Run | Choice::Wait => self.input.choose_text(Text::Run)?,
        };
        Ok(())
    }

    fn choose_replacement(&mut self) -> BotResult {
        let Some(TrackedBattle { opponent_gauge, .. }) = &self.recorder.battle else {
            return self.input.tap_button(Button::Cancel);
        };
        let slot = tactics::choose_replacement_slot(&self.content, self.input.progress(), opponent_gauge.as_ref());
        self.input.wait_for_decision()?;
        if self.input.choose_index(slot)? { Ok(()) } else { self.input.tap_button(Button::Cancel) }
    }

    /// Opens the bag from the current menu, and chooses `item`. Returns whether it succeeded.
    pub fn choose_bag_item(&mut self, item: ItemId) -> BotResult<bool> {
        if self.input.choose_text(Text::Bag)? {
            for _ in Pocket::ALL {
                if self.input.choose_label(&self.content[item].name)? {
                    return Ok(true);
                }
                self.input.tap_button(Button::Right)?;
            }
        }
        Ok(false)
    }

    fn answer_question(&mut self, offered: &[String]) -> BotResult {
        let planned = self.planned_answers.pop_front().filter(|&index| index < offered.len());
        let find_index =
            |expected: &String| offered.iter().position(|answer| answer.to_lowercase() == expected.to_lowercase());
        let preferred = self.preferred_answers.iter().position(|expected| find_index(expected).is_some());
        let preferred = preferred.and_then(|index| find_index(&self.preferred_answers.remove(index)));
        self.input.wait_for_decision()?;
        self.input.choose_index(preferred.or(planned).unwrap_or(0)).map(drop)
    }

    fn handle_shop(&mut self) -> BotResult {
        self.input.choose_text(Text::Buy)?;
        let content = self.content.clone();
        let stock = self.input.observe().1.menu;
        let find_item =
            |name: &String| content.ids().iter().copied().find(|&item: &ItemId| content[item].name == *name);
        let mut stock: Vec<(usize, ItemId)> =
            stock.iter().enumerate().filter_map(|(menu_index, name)| Some((menu_index, find_item(name)?))).collect();
        stock.sort_by_key(|&(_, item)| (Some(item) != self.required_purchase, content[item].price));
        for (menu_index, item) in stock {
            let progress = self.input.progress();
            let affordable = progress.count_purchasable(&content, &content.get_reference(item));
            // Half of the money is kept for other supplies.
            let supplies = tactics::compute_purchase_count(&content, progress, item).min(affordable.div_ceil(2));
            let count = supplies.max(u16::from(self.required_purchase == Some(item)).min(affordable));
            if count > 0 && self.input.choose_index(menu_index)? && self.input.is_top_screen("quantity") {
                (1..count).try_for_each(|_| self.input.tap_button(Button::Up))?;
                self.confirm_quantity()?;
            }
        }
        self.required_purchase = None;
        while self.input.observe().0.contains(&"shop") {
            self.input.tap_button(Button::Cancel)?;
        }
        Ok(())
    }

    /// Accepts the quantity on screen, and answers Yes to the confirmation that follows.
    pub fn confirm_quantity(&mut self) -> BotResult {
        self.input.tap_button(Button::Confirm)?;
        while self.input.is_top_screen("dialogue") && self.input.observe().1.menu.is_empty() {
            self.input.tap_button(Button::Confirm)?;
        }
        self.input.choose_text(Text::Yes).map(drop)
    }

    /// `offered` holds the names of the four known moves, then that of the new move.
    fn choose_move_to_forget(&mut self, offered: &[String]) -> BotResult {
        let content = &self.content;
        let knows_all = |creature: &&Creature| {
            creature.moves.iter().map(|move_slot| &content[&move_slot.known].name).eq(offered.iter().take(MAX_MOVES))
        };
        let new_move = content.ids().iter().find(|&&known: &&MoveId| Some(&content[known].name) == offered.last());
        let forgotten_index =
            self.input.progress().party.iter().find(knows_all).zip(new_move).map(|(learner, &new_move)| {
                let new_move = content.get_reference(new_move);
                let moves: Vec<_> = learner.moves.iter().map(|move_slot| &move_slot.known).chain([&new_move]).collect();
                tactics::find_least_useful_move(content, learner, &moves)
            });
        self.input.wait_for_decision()?;
        self.input.choose_index(forgotten_index.unwrap_or(MAX_MOVES)).map(drop)
    }
}
