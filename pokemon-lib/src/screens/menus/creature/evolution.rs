//! The screen for an evolution, which the player can cancel, or for an egg hatching.

use crate::{
    content::{ImageId, MusicId, SpeciesRef, Text, get_id_or_none},
    engine::{
        Button, Colour, Ease, Painter, Point, Presses, Rect, SCREEN, Style, Timer,
        audio::Cue,
        stack::{Reading, State},
        tween::sample_wave,
    },
    rules::CreatureLocation,
    screens::{
        components,
        components::TEXT_AREA,
        context::{Context, phrase},
        route::{Fade, Play, Reply, Route, Step},
    },
};

const EVOLUTION_TICKS: u32 = 270;
const HATCH_TICKS: u32 = 150;
const FLASH_TICKS: u32 = 30;
const SPRITE_ANCHOR: Point = Point::new(192, 128);

#[derive(Clone)]
pub struct EvolutionScreen {
    slot: usize,
    /// The species to evolve into, or `None` for an egg.
    target_species: Option<SpeciesRef>,
    /// The creature's display name before the evolution.
    previous_name: String,
    images: [ImageId; 2],
    phase: EvolutionPhase,
    timer: Timer,
    /// A stack of screens to open after the animation. The last element opens first.
    pending_routes: Vec<Route>,
    previous_music: MusicId,
}

#[derive(Clone, Copy, PartialEq)]
enum EvolutionPhase {
    Transforming,
    Transformed,
    Cancelled,
}

impl EvolutionScreen {
    pub fn new(cx: &Context, slot: usize, target_species: Option<SpeciesRef>) -> Self {
        let current_image =
            cx.progress.party.get(slot).map(|creature| cx.content[&creature.species].looks.front).unwrap_or_default();
        let images = target_species.as_ref().map_or([components::get_egg_image(cx), current_image], |target_species| {
            [current_image, cx.content[target_species].looks.front]
        });
        let timer = Timer::new(if target_species.is_some() { EVOLUTION_TICKS } else { HATCH_TICKS });
        Self {
            slot,
            target_species,
            previous_name: components::get_party_member_name(cx, slot),
            images,
            phase: EvolutionPhase::Transforming,
            timer,
            pending_routes: Vec::new(),
            previous_music: cx.get_music_id(),
        }
    }

    fn format_caption(&self, cx: &Context) -> String {
        phrase!(
            cx,
            (if self.target_species.is_some() { Text::IsEvolving } else { Text::IsHatching }),
            name = self.previous_name
        )
    }

    fn apply_transformation(&mut self, cx: &mut Context) {
        self.phase = EvolutionPhase::Transformed;
        self.timer = Timer::new(FLASH_TICKS);
        let Some(creature) = cx.progress.party.get_mut(self.slot) else { return };
        if let Some(target_species) = &self.target_species {
            creature.evolve(&cx.content, target_species.clone());
        }
        let species = creature.species.clone();
        let moves = creature.list_new_moves(&cx.content);
        cx.progress.hatch_egg(self.slot);
        cx.play_music(MusicId::NONE);
        cx.push_sound_cue(cx.content[&species].looks.cry, Cue::Effect);
        let (jingle, text, next_route) = match self.target_species {
            Some(_) => ("evolved", Text::Evolved, Some(Route::Learn { slot: self.slot, moves })),
            None => ("hatch", Text::Hatched, Route::offer_nickname(cx, CreatureLocation::Party(self.slot))),
        };
        cx.play_jingle(jingle);
        self.pending_routes.extend(next_route);
        self.pending_routes.push(Route::say(phrase!(
            cx,
            (text),
            name = self.previous_name,
            species = cx.content[&species].name
        )));
    }

    fn open_next_or_close(&mut self) -> Step {
        match self.pending_routes.pop() {
            Some(route) => Step::Push(route),
            None => Step::Pop(if self.phase == EvolutionPhase::Cancelled { Reply::Cancelled } else { Reply::Done }),
        }
    }

    fn draw_background(&self, cx: &Context, painter: &mut dyn Painter) {
        painter.fill(SCREEN, Colour::hex(0x1c2040));
        let centre = SPRITE_ANCHOR - Point::new(0, 38);
        for ring in 1..=5 {
            let radius = ring * 26 + sample_wave(cx.ticks + ring as u32 * 14, 120, 4);
            painter.ellipse(
                Rect::centred(centre, Point::new(radius * 2, radius * 3 / 2)),
                Colour::hex(0x88a8ff).with_alpha(18),
            );
        }
        for particle in 0..28 {
            let seed = Point::new(particle, 7).compute_hash() as u32;
            let rise_timer = Timer::with_elapsed((cx.ticks + seed) % 110, 110);
            let position = Point::new(72 + (seed % 240) as i32, rise_timer.lerp(170, 0, Ease::In));
            painter.fill(
                Rect::at(position, Point::new(1 + particle % 2, 2)),
                Colour::hex(0xfff0b0).with_alpha(rise_timer.lerp_alpha(0, 255, Ease::Arc)),
            );
        }
    }

    /// Draws the two forms as white silhouettes that alternate at an increasing rate.
    fn draw_transformation(&self, cx: &Context, painter: &mut dyn Painter) {
        let swap_timer = self.timer.get_segment(20, 100);
        let new_form_scale = match cx.options.reduced_flashing {
            true => swap_timer.lerp(0, 256, Ease::InOut),
            false => 256 - (swap_timer.lerp(0, 256 * 13, Ease::In) % 512 - 256).abs(),
        };
        let overlay_alpha = self.timer.get_segment(5, 20).lerp_alpha(0, 255, Ease::Linear);
        for (image_id, scale) in self.images.into_iter().zip([256 - new_form_scale, new_form_scale]) {
            let image = &cx.content[image_id];
            let area = Rect::centred(
                SPRITE_ANCHOR - Point::new(0, 40),
                Point::new(image.size().x * scale / 256, image.size().y * scale / 256),
            );
            painter.stretched(image, area, Style::PLAIN);
            painter.stretched(image, area, Style::silhouette(Colour::WHITE.with_alpha(overlay_alpha)));
        }
    }
}

impl State<Play> for EvolutionScreen {
    fn name(&self) -> &'static str {
        "evolution"
    }

    fn enter(&mut self, cx: &mut Context) -> Step {
        cx.play_music(get_id_or_none(&cx.content.manifest().music.evolution));
        self.pending_routes.push(Route::Fade(Fade::TO_BLACK));
        Step::Push(Route::Fade(Fade::FROM_BLACK))
    }

    fn exit(&mut self, cx: &mut Context) {
        cx.play_music(self.previous_music);
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        // Cancel is ignored for the first 20%, so that a press meant to skip the battle's last message does not cancel
        // the evolution.
        let can_cancel = self.phase == EvolutionPhase::Transforming
            && self.target_species.is_some()
            && self.timer.get_segment(0, 20).is_done();
        if can_cancel && presses.pressed(Button::Cancel) {
            self.phase = EvolutionPhase::Cancelled;
            self.pending_routes.push(Route::say(phrase!(cx, StoppedEvolving, name = self.previous_name)));
            return self.open_next_or_close();
        }
        match (self.timer.tick(), self.phase) {
            (false, _) => {}
            (true, EvolutionPhase::Transforming) => self.apply_transformation(cx),
            (true, _) => return self.open_next_or_close(),
        }
        Step::Stay
    }

    fn resume(&mut self, _cx: &mut Context, _reply: Reply) -> Step {
        if self.phase == EvolutionPhase::Transforming { Step::Stay } else { self.open_next_or_close() }
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        self.draw_background(cx, painter);
        let image = &cx.content[self.images[usize::from(self.phase == EvolutionPhase::Transformed)]];
        match (self.phase, &self.target_species) {
            (EvolutionPhase::Transforming, Some(_)) => self.draw_transformation(cx, painter),
            (EvolutionPhase::Transforming, None) => {
                let shake_offset = sample_wave(self.timer.elapsed(), 16, self.timer.lerp(0, 5, Ease::Linear));
                painter.stretched(
                    image,
                    Rect::standing(SPRITE_ANCHOR + Point::new(shake_offset, -6), image.size() * 2),
                    Style::PLAIN,
                );
            }
            _ => painter.standing(image, SPRITE_ANCHOR, Style::PLAIN),
        }
        match self.phase {
            EvolutionPhase::Transforming => components::draw_text_panel(painter, TEXT_AREA, &self.format_caption(cx)),
            EvolutionPhase::Transformed if !cx.options.reduced_flashing => {
                painter.fill(SCREEN, Colour::WHITE.with_alpha(self.timer.lerp_alpha(255, 0, Ease::Out)));
            }
            _ => {}
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, cx: &Context) -> Reading {
        Reading { busy: true, ..Reading::default() }.saying(self.format_caption(cx))
    }
}
