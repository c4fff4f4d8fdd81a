//! Plays queued animation steps in order, in the battle view and the text box.

use std::collections::VecDeque;

use super::{
    animation_step::{AnimationStep, ViewChange},
    view::BattleView,
};
use crate::{
    engine::{Button, Painter, Presses, audio::Cue, widgets::TextBox},
    rules::battle::Side,
    screens::{components::TEXT_AREA, context::Context, route::Route},
};

/// How long a fully revealed message stays visible at the normal text speed.
const MESSAGE_DELAY_TICKS: u32 = 30;
const CAPTION_DELAY_TICKS: u32 = 6;
/// The speed multiplier while confirm, click or cancel is held.
const FAST_FORWARD_FACTOR: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum WaitCondition {
    Animation,
    /// Waits until the message is fully revealed, and then for this many ticks.
    Message(u32),
    Press,
}

#[derive(Clone)]
pub struct BattlePlayback {
    pub view: BattleView,
    pub steps: VecDeque<AnimationStep>,
    text: TextBox,
    wait_condition: WaitCondition,
    /// Whether a press has requested fast-forwarding to the next message.
    is_skipping: bool,
}

/// The result of advancing the playback.
pub enum PlaybackStatus {
    Running,
    Open(Route),
    Finished,
}

impl BattlePlayback {
    pub fn new(view: BattleView) -> Self {
        Self {
            view,
            steps: VecDeque::new(),
            text: TextBox::new(TEXT_AREA, ""),
            wait_condition: WaitCondition::Animation,
            is_skipping: false,
        }
    }

    pub fn update(&mut self, cx: &mut Context, presses: &Presses) -> PlaybackStatus {
        if presses.dismissed() {
            if self.wait_condition != WaitCondition::Animation && self.text.advance() {
                return self.advance_steps(cx);
            }
            self.is_skipping = self.wait_condition == WaitCondition::Animation;
        }
        let is_fast_forwarding = self.is_skipping
            || [Button::Confirm, Button::Click, Button::Cancel].into_iter().any(|button| presses.held(button));
        for _ in 0..if is_fast_forwarding { FAST_FORWARD_FACTOR } else { 1 } {
            self.text.tick(cx.get_text_speed());
            let is_view_idle = self.view.tick();
            let is_step_finished = match self.wait_condition {
                WaitCondition::Animation => is_view_idle,
                WaitCondition::Message(ticks) => self.text.idle_ticks() >= ticks && self.text.advance(),
                WaitCondition::Press => false,
            };
            if is_step_finished {
                return self.advance_steps(cx);
            }
        }
        PlaybackStatus::Running
    }

    /// Runs queued steps until one has a duration or opens a screen, or the queue is empty.
    pub fn advance_steps(&mut self, cx: &mut Context) -> PlaybackStatus {
        // A player who selects slow text also needs more time to read it.
        let message_delay = if cx.get_text_speed() < 4 { 2 * MESSAGE_DELAY_TICKS } else { MESSAGE_DELAY_TICKS };
        self.wait_condition = WaitCondition::Animation;
        while let Some(step) = self.steps.pop_front() {
            match step {
                AnimationStep::TimedMessage(text) => {
                    return self.show_message(&text, WaitCondition::Message(message_delay));
                }
                AnimationStep::Caption(text) => {
                    return self.show_message(&text, WaitCondition::Message(CAPTION_DELAY_TICKS));
                }
                AnimationStep::PromptMessage(text) => return self.show_message(&text, WaitCondition::Press),
                AnimationStep::Animation(animation) => {
                    self.view.start_animation(animation, cx.options.battle_animations);
                    return PlaybackStatus::Running;
                }
                AnimationStep::ViewChange(change) => {
                    self.play_low_hp_warning(cx, &change);
                    self.view.apply_change(change);
                }
                AnimationStep::Sound(sound) => cx.push_sound_cue(sound, Cue::Effect),
                AnimationStep::Jingle(sound) => cx.push_sound_cue(sound, Cue::Jingle),
                AnimationStep::Music(music) => cx.play_music(music),
                AnimationStep::Open(route) => return PlaybackStatus::Open(route),
            }
        }
        PlaybackStatus::Finished
    }

    fn show_message(&mut self, text: &str, wait_condition: WaitCondition) -> PlaybackStatus {
        self.text = TextBox::new(TEXT_AREA, text);
        self.wait_condition = wait_condition;
        self.is_skipping = false;
        PlaybackStatus::Running
    }

    fn play_low_hp_warning(&self, cx: &mut Context, change: &ViewChange) {
        if let (&ViewChange::Hp(Side::Player, hp), Some(panel)) = (change, &self.view.status_panels[Side::Player])
            && (1..=panel.hp.max() / 4).contains(&hp.into())
            && panel.hp.value() > panel.hp.max() / 4
        {
            cx.play_sound("low_hp");
        }
    }

    pub fn clear_text(&mut self) {
        self.text = TextBox::new(TEXT_AREA, "");
    }

    pub fn text(&self) -> String {
        self.text.get_page_text()
    }

    pub fn is_waiting_for_press(&self) -> bool {
        self.wait_condition == WaitCondition::Press
    }

    pub fn draw_text(&self, painter: &mut dyn Painter) {
        self.text.draw(painter);
        if self.is_waiting_for_press() {
            self.text.draw_prompt(painter);
        }
    }
}
