//! Particle and weather effects. Each is a pure function of time, so none needs state or a random source.

use super::animation_step::ParticleEffect;
use crate::{
    content::{
        Content,
        model::{ParticleMotion, Weather},
    },
    engine::{Colour, Ease, Painter, Point, Rect, Style, Timer, tween::sample_wave},
};

/// The part of the screen above the menus.
pub const BATTLEFIELD_AREA: Rect = Rect::new(0, 0, 384, 166);

/// Returns the offset at `angle`, in 64ths of a turn, on an ellipse with a horizontal `radius` and 3/4 of that
/// vertically.
fn compute_ellipse_offset(angle: u32, radius: i32) -> Point {
    Point::new(sample_wave(angle + 16, 64, radius), sample_wave(angle, 64, radius * 3 / 4))
}

/// Returns a pseudo-random offset of up to `spread` on each axis, which is constant for the particle `index`.
fn compute_jitter(index: i32, spread: i32) -> Point {
    let axis = |axis: i32| Point::new(index, axis).compute_hash() as i32 % (2 * spread + 1) - spread;
    Point::new(axis(11), axis(12))
}

/// Draws `effect` for a move whose user is at `from` and whose target is at `to`.
pub fn draw_particle_effect(
    content: &Content,
    painter: &mut dyn Painter,
    effect: ParticleEffect,
    [from, to]: [Point; 2],
    timer: Timer,
) {
    let image = &content[effect.image];
    let count = i32::from(effect.count.max(1));
    let spread = i32::from(effect.spread);
    let frame_count = (image.size().x / image.size().y.max(1)).max(1);
    for index in 0..count {
        // Start times are staggered, except in a ring, whose particles all start together.
        let is_ring =
            matches!(effect.trajectory, ParticleMotion::Burst | ParticleMotion::Converge | ParticleMotion::Swirl);
        let start = if is_ring { 15 } else { index * 45 / count } as u32;
        let lifetime = timer.get_segment(start, if is_ring { 100 } else { start + 55 });
        if lifetime.elapsed() == 0 || lifetime.is_done() {
            continue;
        }
        let random_offset = compute_jitter(index, spread);
        let angle = (index * 64 / count) as u32;
        let linear_position = lifetime.lerp_point(from, to + compute_jitter(index, spread / 2), Ease::Linear);
        let position = match effect.trajectory {
            ParticleMotion::Burst => {
                to + compute_ellipse_offset(angle, lifetime.lerp(4, spread + 8 * (index % 2), Ease::Out))
            }
            ParticleMotion::Converge => to + compute_ellipse_offset(angle, lifetime.lerp(spread + 20, 2, Ease::In)),
            ParticleMotion::Swirl => {
                to + compute_ellipse_offset(
                    angle + lifetime.lerp(0, 56, Ease::Linear) as u32,
                    lifetime.lerp(spread + 8, spread / 2, Ease::Linear),
                )
            }
            ParticleMotion::Rise => {
                to + Point::new(random_offset.x, lifetime.lerp(28, -24, Ease::Linear) + random_offset.y / 4)
            }
            ParticleMotion::Fall => {
                to + Point::new(
                    random_offset.x + lifetime.lerp(14, 0, Ease::Linear),
                    lifetime.lerp(-70, 16, Ease::In) + random_offset.y / 3,
                )
            }
            ParticleMotion::Stream => linear_position,
            ParticleMotion::Lob => linear_position - Point::new(0, lifetime.lerp(0, 46, Ease::Arc)),
            ParticleMotion::Wave => {
                linear_position
                    + Point::new(0, sample_wave(lifetime.lerp(0, 96, Ease::Linear) as u32 + angle, 64, spread * 2 / 3))
            }
            ParticleMotion::Flicker => to + random_offset,
            ParticleMotion::Slash => {
                to + Point::new(random_offset.x / 2, 0)
                    + lifetime.lerp_point(Point::new(26, -26), Point::new(-26, 26), Ease::Out)
            }
        };
        let frame = image.frame(lifetime.lerp(0, frame_count * 8 - 1, Ease::Linear) as u32 / 8, frame_count as u32);
        painter.image(image, frame, Rect::centred(position, frame.size()), Style::PLAIN);
    }
}

/// Draws small streaks that rise or fall around `centre`.
pub fn draw_aura_particles(painter: &mut dyn Painter, centre: Point, colour: Colour, rising: bool, timer: Timer) {
    for index in 0..14 {
        let lifetime = timer.get_segment(index as u32 * 3, 58 + index as u32 * 3);
        let offset_y = lifetime.lerp(18, -18, Ease::Linear) * if rising { 1 } else { -1 };
        let particle = Rect::centred(centre + compute_jitter(index, 28) + Point::new(0, offset_y), Point::new(3, 7));
        let alpha = lifetime.lerp_alpha(0, 255, Ease::Arc);
        painter.rounded(particle, colour.with_alpha(alpha));
        painter.fill(particle.inset(1), Colour::WHITE.with_alpha(alpha));
    }
}

/// Draws a ring of sparkles that expands from `centre` to `radius`.
pub fn draw_sparkles(painter: &mut dyn Painter, centre: Point, radius: i32, timer: Timer) {
    let colour = Colour::hex(0xfff4a8).with_alpha(timer.lerp_alpha(255, 0, Ease::In));
    for angle in (0..64).step_by(8) {
        let position = centre + compute_ellipse_offset(angle, timer.lerp(4, radius, Ease::Out));
        painter.fill(Rect::centred(position, Point::new(5, 1)), colour);
        painter.fill(Rect::centred(position, Point::new(1, 5)), colour);
    }
}

pub fn draw_weather(painter: &mut dyn Painter, weather: Weather, ticks: u32) {
    let compute_position = |index: i32, speed: Point| {
        let start = compute_jitter(index, 500) + speed * (ticks % 100_000) as i32;
        Point::new(start.x.rem_euclid(BATTLEFIELD_AREA.w), start.y.rem_euclid(BATTLEFIELD_AREA.h))
    };
    match weather {
        Weather::Sun => {
            painter.fill(BATTLEFIELD_AREA, Colour::hex(0xffd060).with_alpha((44 + sample_wave(ticks, 160, 12)) as u8));
            for ring in 1..=5 {
                let radius = ring * 22 + sample_wave(ticks + ring as u32 * 12, 120, 3);
                painter.ellipse(
                    Rect::centred(Point::new(200, -10), Point::new(2 * radius, radius)),
                    Colour::hex(0xfff8c8).with_alpha(40),
                );
            }
        }
        Weather::Rain => {
            painter.fill(BATTLEFIELD_AREA, Colour::hex(0x283868).with_alpha(64));
            for position in (0..56).map(|index| compute_position(index, Point::new(-2, 6 + index % 3))) {
                painter.fill(Rect::new(position.x + 1, position.y, 1, 4), Colour::hex(0xd8ecff).with_alpha(130));
                painter.fill(Rect::new(position.x, position.y + 4, 1, 4), Colour::hex(0xd8ecff).with_alpha(210));
            }
        }
        Weather::Sandstorm => {
            painter.fill(BATTLEFIELD_AREA, Colour::hex(0xc89850).with_alpha(84));
            for index in 0..70 {
                let position = compute_position(index, Point::new(-4 - index % 4, 0))
                    + Point::new(0, sample_wave(ticks + index as u32 * 7, 50, 3));
                painter.fill(
                    Rect::at(position, Point::new(2 + index % 5 * 2, 1)),
                    Colour::hex(if index % 2 == 0 { 0xf8e8b8 } else { 0x906830 }),
                );
            }
        }
    }
}
