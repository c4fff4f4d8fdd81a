//! The arcade's four states: title, countdown, play and score.

use super::context::{ArcadeContext, ArcadeRoute, ArcadeStage};
use crate::engine::{
    Button, Font, Painter, Presses, Rect, SCREEN, Timer,
    stack::{Reading, State, Step},
    widgets::{Panel, theme},
};

const COUNTDOWN_STEP_TICKS: u32 = 40;
/// Input is ignored for this long after a crash, so that a late flap press does not start the next round.
const INPUT_LOCKOUT_TICKS: u32 = 30;
const CENTRE_X: i32 = SCREEN.w / 2;

pub fn create_state(route: ArcadeRoute, _context: &mut ArcadeContext) -> Box<dyn State<ArcadeStage>> {
    match route {
        ArcadeRoute::Title => Box::new(ArcadeTitleState),
        ArcadeRoute::Countdown => Box::new(ArcadeCountdownState(Timer::new(3 * COUNTDOWN_STEP_TICKS))),
        ArcadeRoute::Play => Box::new(ArcadePlayState),
        ArcadeRoute::Score => Box::new(ArcadeScoreState(Timer::new(INPUT_LOCKOUT_TICKS))),
    }
}

/// Confirm starts a round, and cancel quits the arcade.
fn handle_start_or_quit(context: &mut ArcadeContext, presses: &Presses) -> Step<ArcadeStage> {
    context.has_quit |= presses.pressed(Button::Cancel);
    if presses.confirmed() { Step::Replace(ArcadeRoute::Countdown) } else { Step::Stay }
}

fn format_high_score(context: &ArcadeContext) -> String {
    format!("{} {}", context.assets.high_score_label, context.high_score)
}

fn draw_message_panel(context: &ArcadeContext, painter: &mut dyn Painter, heading: &str, hint: &str) {
    let area = Rect::new(140, 48, 216, 92);
    Panel::SELECTED.draw(painter, area);
    theme::BOLD.with_font(Font::Huge).with_colour(theme::RED).draw_centred(
        painter,
        area.centre().x,
        area.y + 12,
        heading,
    );
    theme::BOLD.draw_centred(painter, area.centre().x, area.y + 42, &format_high_score(context));
    for (y, line) in (area.y + 60..).step_by(12).zip(Font::Regular.wrap_text(hint, area.w - 16)).take(2) {
        theme::TEXT.draw_centred(painter, area.centre().x, y, line);
    }
}

#[derive(Clone)]
struct ArcadeTitleState;

impl State<ArcadeStage> for ArcadeTitleState {
    fn name(&self) -> &'static str {
        "title"
    }

    fn update(&mut self, context: &mut ArcadeContext, presses: &Presses) -> Step<ArcadeStage> {
        context.scroll_ticks += 1;
        handle_start_or_quit(context, presses)
    }

    fn draw(&self, context: &ArcadeContext, painter: &mut dyn Painter) {
        draw_message_panel(context, painter, &context.assets.title, &context.assets.instructions);
    }

    fn read(&self, context: &ArcadeContext) -> Reading {
        Reading::default().saying(format!("{}. {}", context.assets.title, context.assets.instructions))
    }
}

#[derive(Clone)]
struct ArcadeCountdownState(Timer);

impl ArcadeCountdownState {
    fn format_count(&self) -> String {
        (3 - self.0.elapsed() / COUNTDOWN_STEP_TICKS).to_string()
    }
}

impl State<ArcadeStage> for ArcadeCountdownState {
    fn name(&self) -> &'static str {
        "countdown"
    }

    fn enter(&mut self, context: &mut ArcadeContext) -> Step<ArcadeStage> {
        context.start_flight();
        Step::Stay
    }

    fn update(&mut self, context: &mut ArcadeContext, presses: &Presses) -> Step<ArcadeStage> {
        context.scroll_ticks += 1;
        if self.0.elapsed().is_multiple_of(COUNTDOWN_STEP_TICKS) {
            context.play_sound(|assets| &assets.countdown_sound);
        }
        match self.0.tick() {
            _ if presses.pressed(Button::Cancel) => Step::Replace(ArcadeRoute::Title),
            true => Step::Replace(ArcadeRoute::Play),
            false => Step::Stay,
        }
    }

    fn draw(&self, _context: &ArcadeContext, painter: &mut dyn Painter) {
        theme::LIGHT.with_font(Font::Huge).draw_centred(painter, CENTRE_X, 80, &self.format_count());
    }

    fn read(&self, _context: &ArcadeContext) -> Reading {
        Reading::default().saying(self.format_count())
    }
}

#[derive(Clone)]
struct ArcadePlayState;

impl State<ArcadeStage> for ArcadePlayState {
    fn name(&self) -> &'static str {
        "play"
    }

    fn enter(&mut self, context: &mut ArcadeContext) -> Step<ArcadeStage> {
        context.play_sound(|assets| &assets.start_sound);
        context.flight.tick(true);
        Step::Stay
    }

    fn update(&mut self, context: &mut ArcadeContext, presses: &Presses) -> Step<ArcadeStage> {
        let flap = presses.confirmed() || presses.pressed(Button::Up);
        let previous_score = context.flight.score();
        let is_flying = context.flight.tick(flap);
        context.scroll_ticks += 1;
        context.high_score = context.high_score.max(context.flight.score());
        if flap {
            context.play_sound(|assets| &assets.flap_sound);
        }
        if context.flight.score() > previous_score {
            context.play_sound(|assets| &assets.score_sound);
        }
        if is_flying && !presses.pressed(Button::Cancel) {
            return Step::Stay;
        }
        context.play_sound(|assets| &assets.crash_sound);
        Step::Replace(ArcadeRoute::Score)
    }

    fn draw(&self, context: &ArcadeContext, painter: &mut dyn Painter) {
        theme::LIGHT.with_font(Font::Huge).draw_centred(painter, CENTRE_X, 10, &context.flight.score().to_string());
    }

    fn read(&self, context: &ArcadeContext) -> Reading {
        Reading::default().saying(context.flight.score().to_string())
    }
}

#[derive(Clone)]
struct ArcadeScoreState(Timer);

impl ArcadeScoreState {
    fn format_heading(context: &ArcadeContext) -> String {
        format!("{} {}", context.assets.score_label, context.flight.score())
    }
}

impl State<ArcadeStage> for ArcadeScoreState {
    fn name(&self) -> &'static str {
        "score"
    }

    fn update(&mut self, context: &mut ArcadeContext, presses: &Presses) -> Step<ArcadeStage> {
        if self.0.tick() { handle_start_or_quit(context, presses) } else { Step::Stay }
    }

    fn draw(&self, context: &ArcadeContext, painter: &mut dyn Painter) {
        draw_message_panel(context, painter, &Self::format_heading(context), &context.assets.replay_prompt);
    }

    fn read(&self, context: &ArcadeContext) -> Reading {
        Reading::default().saying(format!(
            "{}. {}. {}",
            Self::format_heading(context),
            format_high_score(context),
            context.assets.replay_prompt
        ))
    }
}
