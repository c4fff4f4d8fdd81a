//! The simulation of one arcade round: gravity, obstacles and the score.

use crate::engine::{Point, RandomSource, Rect, SCREEN, SeededRandom};

/// Vertical positions and speeds are in subpixels: 256ths of a pixel.
const SUBPIXELS_PER_PIXEL: i32 = 256;
const GRAVITY: i32 = 44;
const FLAP_SPEED: i32 = -700;
const MAX_FALL_SPEED: i32 = 1100;
/// Pixels scrolled in two ticks.
const SCROLL_PER_TWO_TICKS: i32 = 3;

pub const FLOOR_Y: i32 = SCREEN.h - 24;
pub const OBSTACLE_WIDTH: i32 = 32;
const FLYER_X: i32 = 110;
/// Smaller than the flyer's image, so that a slight overlap is not a collision.
const FLYER_HITBOX_SIZE: Point = Point::new(14, 12);
const OBSTACLE_SPACING: i32 = 132;
/// The gap height decreases from `MAX_GAP_HEIGHT` to `MIN_GAP_HEIGHT` as the score increases.
const MAX_GAP_HEIGHT: i32 = 76;
const MIN_GAP_HEIGHT: i32 = 58;
/// The maximum vertical offset between consecutive gaps, in pixels. The flyer can rise or fall this far between two
/// obstacles.
const MAX_GAP_OFFSET: i32 = 40;

/// The state of one arcade round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flight {
    subpixel_y: i32,
    speed: i32,
    tick_parity: i32,
    /// The gap in each pair of obstacles, in screen coordinates.
    gaps: Vec<Rect>,
    score: u32,
    random: SeededRandom,
}

impl Flight {
    pub fn new(seed: u64) -> Self {
        Self {
            subpixel_y: FLOOR_Y / 2 * SUBPIXELS_PER_PIXEL,
            speed: 0,
            tick_parity: 0,
            gaps: Vec::new(),
            score: 0,
            random: SeededRandom::new(seed),
        }
    }

    /// Advances one tick. Returns false if the flyer has hit the floor or an obstacle.
    pub fn tick(&mut self, flap: bool) -> bool {
        self.speed = if flap { FLAP_SPEED } else { (self.speed + GRAVITY).min(MAX_FALL_SPEED) };
        self.subpixel_y = (self.subpixel_y + self.speed).max(0);
        self.tick_parity ^= 1;
        let scroll_distance = (SCROLL_PER_TWO_TICKS + self.tick_parity) / 2;
        for gap in &mut self.gaps {
            self.score += u32::from((FLYER_X..FLYER_X + scroll_distance).contains(&gap.right()));
            gap.x -= scroll_distance;
        }
        self.gaps.retain(|gap| gap.right() > 0);
        if self.gaps.last().is_none_or(|last| last.x + OBSTACLE_SPACING <= SCREEN.w) {
            self.add_gap();
        }
        let hitbox = Rect::centred(self.get_flyer_position(), FLYER_HITBOX_SIZE);
        let collides = |gap: &Rect| {
            hitbox.x < gap.right() && hitbox.right() > gap.x && (hitbox.y < gap.y || hitbox.bottom() > gap.bottom())
        };
        hitbox.bottom() < FLOOR_Y && !self.gaps.iter().any(collides)
    }

    fn add_gap(&mut self) {
        let height = (MAX_GAP_HEIGHT - self.score.min(100) as i32).max(MIN_GAP_HEIGHT);
        let offset = self.random.roll("gap", 2 * MAX_GAP_OFFSET as u32 + 1) as i32 - MAX_GAP_OFFSET;
        let centre_y = self.gaps.last().map_or(FLOOR_Y / 2, |last| last.centre().y) + offset;
        self.gaps.push(Rect::new(
            SCREEN.w,
            (centre_y - height / 2).clamp(16, FLOOR_Y - 16 - height),
            OBSTACLE_WIDTH,
            height,
        ));
    }

    /// Returns the centre of the flyer, in screen coordinates.
    pub fn get_flyer_position(&self) -> Point {
        Point::new(FLYER_X, self.subpixel_y / SUBPIXELS_PER_PIXEL)
    }

    /// The downward speed, in 256ths of a pixel per tick.
    pub fn speed(&self) -> i32 {
        self.speed
    }

    pub fn gaps(&self) -> &[Rect] {
        &self.gaps
    }

    pub fn score(&self) -> u32 {
        self.score
    }
}
