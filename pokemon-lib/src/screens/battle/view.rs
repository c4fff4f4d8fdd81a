//! The displayed state of a battle, and its current animation.

use super::{
    animation_step::{Animation, ViewChange},
    particles::{BATTLEFIELD_AREA, draw_aura_particles, draw_particle_effect, draw_sparkles, draw_weather},
    status_panel::StatusPanel,
};
use crate::{
    content::{
        ImageId,
        model::{Status, TimeOfDay, Weather},
    },
    engine::{Colour, Ease, Image, Painter, Point, Rect, Style, Timer, tween::sample_wave, widgets::theme},
    rules::battle::Side,
    screens::{components::get_status_colour, context::Context},
};

/// The bottom centre of each side's sprite. `SPRITE_CENTRES` has the centres.
const SPRITE_ANCHORS: [Point; 2] = [Point::new(96, 166), Point::new(288, 102)];
const SPRITE_CENTRES: [Point; 2] = [Point::new(96, 128), Point::new(288, 68)];
/// The sign of the x direction toward each side's screen edge.
const OUTWARD_SIGNS: [i32; 2] = [-1, 1];

#[derive(Clone, Debug, Default)]
pub struct BattleView {
    pub backdrop: Option<ImageId>,
    /// The image of each side's trainer, if it has one.
    pub trainer_images: [Option<ImageId>; 2],
    is_trainer_hidden: [bool; 2],
    pub status_panels: [Option<StatusPanel>; 2],
    /// Whether each side's creature is hidden while its status panel stays visible.
    is_creature_hidden: [bool; 2],
    /// For each of an opposing trainer's creatures, true until it faints.
    pub opponent_team_alive: Vec<bool>,
    pub weather: Option<Weather>,
    /// The image of the thrown item, while it is on the ground.
    thrown_image: Option<ImageId>,
    animation: Option<(Animation, Timer)>,
}

/// The transform and overlay of a sprite in one frame.
struct SpritePose {
    offset: Point,
    /// The scale factor, in 256ths.
    scale: i32,
    /// Drawn over the sprite as a silhouette.
    overlay_colour: Colour,
}

impl BattleView {
    pub fn apply_change(&mut self, change: ViewChange) {
        match change {
            ViewChange::Experience(to) => {
                if let Some(panel) = &mut self.status_panels[Side::Player] {
                    panel.experience.slide_to(to);
                }
            }
            ViewChange::SetBattler(side, battler) => {
                self.status_panels[side] = Some(StatusPanel::new(*battler));
                self.is_creature_hidden[side] = false;
            }
            ViewChange::Hp(side, hp) => {
                if let Some(panel) = &mut self.status_panels[side] {
                    panel.hp.slide_to(hp.into());
                }
            }
            ViewChange::Status(side, status) => {
                if let Some(panel) = &mut self.status_panels[side] {
                    panel.battler.status = status;
                }
            }
            ViewChange::Weather(weather) => self.weather = weather,
            ViewChange::OpponentFainted(slot) => {
                if let Some(is_alive) = self.opponent_team_alive.get_mut(usize::from(slot)) {
                    *is_alive = false;
                }
            }
        }
    }

    pub fn start_animation(&mut self, animation: Animation, animations_enabled: bool) {
        match animation {
            Animation::TrainerReturns => self.is_trainer_hidden[Side::Foe] = false,
            Animation::Appear(side) => {
                self.is_creature_hidden[side] = false;
                self.thrown_image = None;
            }
            _ => {}
        }
        self.animation = Some((
            animation,
            Timer::new(if animation.is_optional() && !animations_enabled { 0 } else { animation.get_duration() }),
        ));
    }

    /// Advances one tick. Returns true if no animation is running and no bar is moving.
    pub fn tick(&mut self) -> bool {
        let are_bars_idle = self.status_panels.iter_mut().flatten().fold(true, |is_idle, panel| panel.tick() & is_idle);
        match self.animation.take_if(|(_, timer)| timer.tick()) {
            Some((Animation::TrainerLeaves(side), _)) => self.is_trainer_hidden[side] = true,
            Some((Animation::Withdraw(side) | Animation::Faint(side), _)) => self.status_panels[side] = None,
            Some((Animation::Throw(image), _)) => {
                self.is_creature_hidden[Side::Foe] = true;
                self.thrown_image = Some(image);
            }
            _ => {}
        }
        are_bars_idle && self.animation.is_none()
    }

    pub fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        let (animation, timer) = self.animation.unwrap_or((Animation::WaitForBars, Timer::default()));
        let is_night = cx.progress.get_time_of_day(&cx.content) == TimeOfDay::Night
            && !cx.content[&cx.progress.position.map].indoors;
        painter.fill(BATTLEFIELD_AREA, Colour::hex(0xd8e8d0));
        if let Some(backdrop) = self.backdrop {
            painter.stretched(
                &cx.content[backdrop],
                BATTLEFIELD_AREA,
                Style::tint(if is_night { Colour::hex(0x8088c8) } else { Colour::WHITE }),
            );
        }
        let slide = if animation == Animation::Intro {
            timer.get_segment(10, 100).lerp(BATTLEFIELD_AREA.w - 40, 0, Ease::Out)
        } else {
            0
        };
        for side in [Side::Foe, Side::Player] {
            self.draw_side(cx, painter, side, -OUTWARD_SIGNS[side] * slide);
        }
        self.draw_thrown_item(cx, painter);
        match animation {
            Animation::Lunge(side, Some(effect)) => {
                draw_particle_effect(
                    &cx.content,
                    painter,
                    effect,
                    [SPRITE_CENTRES[side], SPRITE_CENTRES[side.other()]],
                    timer,
                );
            }
            Animation::Cast(side, target, Some(effect)) => {
                draw_particle_effect(
                    &cx.content,
                    painter,
                    effect,
                    [SPRITE_CENTRES[side], SPRITE_CENTRES[target]],
                    timer,
                );
            }
            Animation::Aura { side, colour, rising } => {
                draw_aura_particles(painter, SPRITE_CENTRES[side], colour, rising, timer);
            }
            Animation::Appear(side) => draw_sparkles(painter, SPRITE_CENTRES[side], 44, timer),
            Animation::Sparkle => draw_sparkles(painter, SPRITE_ANCHORS[Side::Foe] - Point::new(0, 14), 24, timer),
            _ => {}
        }
        if let Some(weather) = self.weather {
            draw_weather(painter, weather, cx.ticks);
        }
        self.draw_status_panels(cx, painter, animation, timer);
        if animation == Animation::Intro {
            painter.fill(
                BATTLEFIELD_AREA,
                Colour::BLACK.with_alpha(timer.get_segment(0, 30).lerp_alpha(255, 0, Ease::Linear)),
            );
        }
    }

    fn draw_status_panels(&self, cx: &Context, painter: &mut dyn Painter, animation: Animation, timer: Timer) {
        for side in Side::BOTH {
            let slide_offset = match animation {
                Animation::Intro => timer.get_segment(70, 100).lerp(160, 0, Ease::Out),
                Animation::Withdraw(animated_side) | Animation::Faint(animated_side) if animated_side == side => {
                    timer.get_segment(40, 100).lerp(0, 160, Ease::In)
                }
                _ => 0,
            };
            if let Some(panel) = &self.status_panels[side] {
                panel.draw(cx, painter, side, slide_offset);
            }
        }
        for (index, &is_alive) in
            (0..).zip(&self.opponent_team_alive).filter(|_| self.status_panels[Side::Foe].is_some())
        {
            let indicator = Rect::new(13 + index * 10, 45, 8, 8);
            painter.ellipse(indicator, theme::FOREGROUND);
            painter.ellipse(indicator.inset(1), if is_alive { theme::GOLD } else { theme::GREY });
        }
    }

    fn draw_side(&self, cx: &Context, painter: &mut dyn Painter, side: Side, slide: i32) {
        if let Some(trainer) = self.trainer_images[side].filter(|_| !self.is_trainer_hidden[side]) {
            let slide_offset = match self.animation {
                Some((Animation::TrainerLeaves(animated_side), timer)) if animated_side == side => {
                    timer.lerp(0, 140, Ease::In)
                }
                Some((Animation::TrainerReturns, timer)) => timer.lerp(140, 0, Ease::Out),
                _ => 0,
            };
            let pose = SpritePose {
                offset: Point::new(slide + slide_offset * OUTWARD_SIGNS[side], 0),
                scale: 256,
                overlay_colour: Colour::default(),
            };
            draw_sprite(painter, &cx.content[trainer], side, &pose);
        }
        let Some(panel) = self.status_panels[side].as_ref().filter(|_| !self.is_creature_hidden[side]) else { return };
        let Some(mut pose) = self.compute_pose(cx, side, panel.battler.status) else { return };
        pose.offset.x += slide;
        draw_sprite(painter, &cx.content[[panel.battler.looks.back, panel.battler.looks.front][side]], side, &pose);
        if panel.battler.status == Some(Status::Sleep) {
            let drift_timer = Timer::with_elapsed(cx.ticks % 70, 70);
            let position =
                SPRITE_CENTRES[side] + drift_timer.lerp_point(Point::new(18, -18), Point::new(30, -38), Ease::Linear);
            theme::LIGHT.draw_left_aligned(painter, position.x, position.y, "z Z");
        }
    }

    /// Computes the pose of the creature on `side`. Returns `None` in the invisible frames of a blink.
    fn compute_pose(&self, cx: &Context, side: Side, status: Option<Status>) -> Option<SpritePose> {
        let is_still = matches!(status, Some(Status::Sleep | Status::Freeze)) || !cx.options.battle_animations;
        let idle_offset = if is_still { 0 } else { (sample_wave(cx.ticks + 40 * side as u32, 110, 1) + 1) / 2 };
        let status_overlay = status.filter(|&status| status != Status::Sleep).map(|status| {
            get_status_colour(status).with_alpha(if status == Status::Freeze {
                140
            } else {
                (50 + sample_wave(cx.ticks, 100, 50)) as u8
            })
        });
        let mut pose = SpritePose {
            offset: Point::new(0, idle_offset),
            scale: 256,
            overlay_colour: status_overlay.unwrap_or_default(),
        };
        let Some((animation, timer)) = self.animation else { return Some(pose) };
        let reduced_flashing = cx.options.reduced_flashing;
        let white = |alpha: u8| Colour::WHITE.with_alpha(alpha);
        match animation {
            Animation::Lunge(animated_side, _) if animated_side == side => {
                let distance = timer.get_segment(0, 55).lerp(0, 22, Ease::Arc);
                pose.offset = Point::new(-OUTWARD_SIGNS[side] * distance, [0, distance / 3][side]);
                pose.overlay_colour =
                    white(timer.get_segment(0, 45).lerp_alpha(0, if reduced_flashing { 70 } else { 255 }, Ease::Arc));
            }
            Animation::Cast(animated_side, ..) if animated_side == side => {
                pose.offset.x = sample_wave(timer.get_segment(0, 60).elapsed(), 16, 4);
            }
            Animation::Blink(animated_side) if animated_side == side && reduced_flashing => {
                pose.offset.x = sample_wave(timer.elapsed(), 12, 3);
            }
            Animation::Blink(animated_side) if animated_side == side && timer.elapsed() / 3 % 2 == 0 => return None,
            Animation::Faint(animated_side) if animated_side == side => pose.offset.y = timer.lerp(0, 84, Ease::In),
            Animation::Aura { side: animated_side, colour, .. } if animated_side == side => {
                pose.overlay_colour = colour.with_alpha(timer.lerp_alpha(0, 170, Ease::Arc));
            }
            Animation::Appear(animated_side) if animated_side == side => {
                pose.scale = timer.get_segment(0, 60).lerp(24, 256, Ease::Out);
                pose.overlay_colour = white(timer.lerp_alpha(255, 0, Ease::In));
            }
            Animation::Withdraw(animated_side) if animated_side == side => {
                pose.scale = timer.lerp(256, 0, Ease::In);
                pose.overlay_colour = white(timer.lerp_alpha(0, 255, Ease::Out));
            }
            Animation::Throw(_) if side == Side::Foe => {
                let capture_timer = timer.get_segment(48, 72);
                pose.scale = capture_timer.lerp(256, 0, Ease::In);
                pose.overlay_colour = white(capture_timer.lerp_alpha(0, 255, Ease::Out));
                pose.offset.y = capture_timer.lerp(0, -44, Ease::In);
            }
            _ => {}
        }
        Some(pose)
    }

    fn draw_thrown_item(&self, cx: &Context, painter: &mut dyn Painter) {
        let ground_position = SPRITE_ANCHORS[Side::Foe] - Point::new(0, 4);
        let hover_position = SPRITE_ANCHORS[Side::Foe] - Point::new(0, 42);
        let (image, anchor) = match (self.animation, self.thrown_image) {
            (Some((Animation::Throw(image), timer)), _) => {
                let flight_position =
                    timer.get_segment(0, 48).lerp_point(Point::new(60, 150), hover_position, Ease::Linear);
                let height =
                    timer.get_segment(0, 48).lerp(0, 50, Ease::Arc) + timer.get_segment(90, 100).lerp(0, 5, Ease::Arc);
                (
                    image,
                    flight_position
                        + Point::new(
                            0,
                            timer.get_segment(72, 90).lerp(0, ground_position.y - hover_position.y, Ease::In) - height,
                        ),
                )
            }
            (Some((Animation::Shake, timer)), Some(image)) => {
                let shake_offset =
                    sample_wave(timer.get_segment(40, 100).elapsed(), 14, 3) * i32::from(!timer.is_done());
                (image, ground_position + Point::new(shake_offset, -shake_offset.abs() / 2))
            }
            (_, Some(image)) => (image, ground_position),
            _ => return,
        };
        painter.standing(&cx.content[image], anchor, Style::PLAIN);
    }
}

/// Draws `image` at the anchor of `side`. The part that `pose` moves below the ground is clipped.
fn draw_sprite(painter: &mut dyn Painter, image: &Image, side: Side, pose: &SpritePose) {
    let size = Point::new(image.size().x * pose.scale / 256, image.size().y * pose.scale / 256);
    let mut source = image.bounds();
    let mut destination = Rect::standing(SPRITE_ANCHORS[side] + pose.offset, size);
    let clipped_height = destination.bottom() - SPRITE_ANCHORS[side].y - 8;
    if clipped_height > 0 && pose.scale == 256 {
        source.h -= clipped_height;
        destination.h -= clipped_height;
    } else if side == Side::Foe {
        let shadow_size = Point::new(size.x * 2 / 3, size.y / 7);
        painter.ellipse(
            Rect::centred(SPRITE_ANCHORS[side] + Point::new(pose.offset.x, -6), shadow_size),
            theme::FOREGROUND.with_alpha(40),
        );
    }
    if !destination.is_empty() {
        painter.image(image, source, destination, Style::PLAIN);
        if pose.overlay_colour.alpha() > 0 {
            painter.image(image, source, destination, Style::silhouette(pose.overlay_colour));
        }
    }
}
