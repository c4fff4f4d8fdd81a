//! The title screen: a species carousel and the main menu.

pub(super) mod credits;

use super::{
    components::ActionMenu,
    context::{Context, phrase},
    route::{Fade, Play, Reply, Route, SlotMode, Step},
};
use crate::{
    content::{SpeciesId, Text, get_id_or_none},
    engine::{
        Ease, Font, Painter, Point, Presses, Rect, SCREEN, Style, Timer,
        stack::{Reading, State},
        tween::sample_wave,
        widgets::{Menu, theme},
    },
    rules::Progress,
    save::{Slot, SlotStatus, StoreRequest},
};

/// The duration of one carousel step, in which a creature pauses in the centre and the carousel then scrolls.
const CAROUSEL_PERIOD_TICKS: u32 = 150;
const CAROUSEL_SPACING: i32 = 104;
const CAROUSEL_BASELINE_Y: i32 = 152;

/// The title screen.
#[derive(Clone)]
pub struct TitleScreen {
    actions: ActionMenu,
    species: Vec<SpeciesId>,
    phase: TitlePhase,
}

#[derive(Clone, Copy, PartialEq)]
enum TitlePhase {
    /// There has been no input, so the cursor may still move to Continue when the host lists a save.
    Initial,
    Choosing,
    /// A dialogue is open and the menu is hidden. The only question that it can ask is whether to start a new game.
    InDialogue,
    Starting,
}

impl TitleScreen {
    pub fn new(cx: &Context) -> Self {
        let entries = [(Text::NewGame, true), (Text::Continue, true), (Text::Options, true)];
        let actions = ActionMenu::new(cx, &entries, |labels| Menu::new_list(labels, Rect::new(142, 159, 100, 52)));
        Self { actions, species: Vec::new(), phase: TitlePhase::Initial }
    }

    fn open_dialogue(&mut self, dialogue: Route) -> Step {
        self.phase = TitlePhase::InDialogue;
        Step::Push(dialogue)
    }

    fn start_new_game(&mut self) -> Step {
        self.phase = TitlePhase::Starting;
        Step::Push(Route::Fade(Fade::TO_WHITE))
    }

    fn draw_carousel(&self, cx: &Context, painter: &mut dyn Painter) {
        let scroll_offset = Timer::with_elapsed(cx.ticks % CAROUSEL_PERIOD_TICKS, CAROUSEL_PERIOD_TICKS)
            .get_segment(75, 100)
            .lerp(0, CAROUSEL_SPACING, Ease::InOut);
        for relative_index in [-1, 2, 1, 0] {
            let index = (i64::from(cx.ticks / CAROUSEL_PERIOD_TICKS) + i64::from(relative_index))
                .rem_euclid(self.species.len().max(1) as i64);
            let Some(&species) = self.species.get(index as usize) else { return };
            let (image, offset) =
                (&cx.content[cx.content[species].looks.front], relative_index * CAROUSEL_SPACING - scroll_offset);
            // `scale` is in 256ths: 256 in the centre, decreasing toward the sides.
            let scale = 256 - offset.abs().min(CAROUSEL_SPACING) * 96 / CAROUSEL_SPACING;
            let alpha = (255 - (offset.abs() - CAROUSEL_SPACING).max(0) * 600 / CAROUSEL_SPACING).max(0) as u8;
            let anchor = Point::new(SCREEN.centre().x + offset, CAROUSEL_BASELINE_Y - (256 - scale) / 16);
            painter.ellipse(
                Rect::centred(anchor - Point::new(0, 4), Point::new(60 * scale / 256, 12 * scale / 256)),
                theme::FOREGROUND.with_alpha(alpha / 4),
            );
            let size = Point::new(image.size().x * scale / 256, image.size().y * scale / 256);
            painter.stretched(image, Rect::standing(anchor, size), Style::faded(alpha));
        }
    }
}

impl State<Play> for TitleScreen {
    fn name(&self) -> &'static str {
        "title"
    }

    fn enter(&mut self, cx: &mut Context) -> Step {
        cx.is_playing = false;
        cx.reset_progress(Progress::default());
        cx.effects.requests.push(StoreRequest::List);
        self.refresh(cx);
        Step::Stay
    }

    fn refresh(&mut self, cx: &mut Context) {
        let configured: Vec<SpeciesId> = cx.content.manifest().carousel.iter().map(|species| species.id()).collect();
        self.species = if configured.is_empty() { cx.content.list_species_by_number() } else { configured };
        cx.play_music(get_id_or_none(&cx.content.manifest().music.title));
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        let has_save = cx.slots.states.iter().any(|state| *state != SlotStatus::Empty);
        if self.phase == TitlePhase::Initial && has_save {
            self.actions.menu.set_cursor(1);
            self.phase = TitlePhase::Choosing;
        }
        let would_replace_autosave =
            !cx.slots.keeps_displaced_autosaves && cx.slots.states[Slot::Auto as usize] != SlotStatus::Empty;
        match self.actions.update(cx, presses) {
            Some(Text::NewGame) if would_replace_autosave => {
                self.open_dialogue(Route::confirm(cx, phrase!(cx, NewGameReplacesAutosave), false))
            }
            Some(Text::NewGame) => self.start_new_game(),
            Some(Text::Continue) if has_save || cx.slots.can_transfer_files => Step::Push(Route::Slots(SlotMode::Load)),
            Some(Text::Continue) => self.open_dialogue(Route::say(phrase!(cx, NoSavedGame))),
            Some(Text::Options) => Step::Push(Route::Options),
            _ => Step::Stay,
        }
    }

    fn resume(&mut self, cx: &mut Context, reply: Reply) -> Step {
        match std::mem::replace(&mut self.phase, TitlePhase::Choosing) {
            TitlePhase::InDialogue if reply == Reply::YES => self.start_new_game(),
            TitlePhase::Starting => {
                cx.progress = Progress::new(&cx.content, &mut cx.random);
                Step::Reset(Route::Field { opening: Some(cx.content.manifest().start.script.clone()) })
            }
            _ => Step::Stay,
        }
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        painter.fill(SCREEN, theme::NAVY);
        if let Some(background) = cx.content.find_image("ui/title") {
            painter.stretched(background, SCREEN, Style::PLAIN);
        }
        let centre = Point::new(SCREEN.centre().x, 38 + sample_wave(cx.ticks, 200, 2));
        match cx.content.find_image("ui/logo") {
            Some(logo) => painter.centred(logo, centre, Style::PLAIN),
            None => {
                theme::LIGHT.with_font(Font::Huge).draw_centred(
                    painter,
                    centre.x,
                    centre.y - 10,
                    &cx.content.manifest().title,
                );
            }
        }
        self.draw_carousel(cx, painter);
        if self.phase != TitlePhase::InDialogue {
            self.actions.menu.draw(painter);
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        self.actions.menu.to_reading().saying(&cx.content.manifest().title)
    }
}
