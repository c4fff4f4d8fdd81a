//! The context that the arcade's states share, and the drawing of the playfield behind them.

use std::sync::Arc;

use super::flight::{FLOOR_Y, Flight};
use crate::engine::{
    Colour, Image, Orientation, Painter, Point, RandomSource, Rect, SCREEN, SeededRandom, Style,
    audio::{Cue, Sound},
    stack::StateTypes,
};

/// The minigame's images, sounds and text.
#[derive(Clone, Default)]
pub struct ArcadeAssets {
    pub sky: Arc<Image>,
    pub far_layer: Arc<Image>,
    pub near_layer: Arc<Image>,
    pub ground: Arc<Image>,
    /// The lower obstacle, with its cap at the top. It is flipped for the upper one.
    pub obstacle: Arc<Image>,
    /// The image faces left, and is mirrored when drawn.
    pub flyer: Arc<Image>,
    pub flap_sound: Arc<Sound>,
    pub score_sound: Arc<Sound>,
    pub crash_sound: Arc<Sound>,
    pub countdown_sound: Arc<Sound>,
    pub start_sound: Arc<Sound>,
    pub title: String,
    pub instructions: String,
    pub score_label: String,
    pub high_score_label: String,
    pub replay_prompt: String,
}

pub struct ArcadeStage;

impl StateTypes for ArcadeStage {
    type Context = ArcadeContext;
    type Route = ArcadeRoute;
    type Reply = ();
}

pub enum ArcadeRoute {
    Title,
    Countdown,
    Play,
    Score,
}

#[derive(Clone)]
pub struct ArcadeContext {
    pub assets: Arc<ArcadeAssets>,
    pub flight: Flight,
    pub high_score: u32,
    /// The number of ticks for which the background has scrolled.
    pub scroll_ticks: u32,
    pub cues: Vec<Cue>,
    pub has_quit: bool,
    random: SeededRandom,
}

impl ArcadeContext {
    pub fn new(assets: ArcadeAssets, high_score: u32, seed: u64) -> Self {
        Self {
            assets: Arc::new(assets),
            flight: Flight::new(seed),
            high_score,
            scroll_ticks: 0,
            cues: Vec::new(),
            has_quit: false,
            random: SeededRandom::new(seed),
        }
    }

    pub fn start_flight(&mut self) {
        self.flight = Flight::new(self.random.roll("flight", u32::MAX).into());
    }

    pub fn play_sound(&mut self, select_sound: fn(&ArcadeAssets) -> &Arc<Sound>) {
        self.cues.push(Cue::Effect(select_sound(&self.assets).clone()));
    }

    pub fn draw(&self, painter: &mut dyn Painter) {
        let ArcadeAssets { sky, far_layer, near_layer, ground, obstacle, flyer, .. } = &*self.assets;
        painter.fill(SCREEN, Colour::hex(0x88c8f0));
        painter.stretched(sky, SCREEN, Style::PLAIN);
        self.draw_layer(painter, far_layer, 0, 2);
        self.draw_layer(painter, near_layer, 0, 5);
        for gap in self.flight.gaps() {
            let size = Point::new(gap.w, FLOOR_Y.max(obstacle.size().y));
            painter.stretched(obstacle, Rect::at(Point::new(gap.x, gap.bottom()), size), Style::PLAIN);
            painter.stretched(
                obstacle,
                Rect::at(Point::new(gap.x, gap.y - size.y), size),
                Style::PLAIN.turned(Orientation::UPSIDE_DOWN),
            );
        }
        self.draw_layer(painter, ground, FLOOR_Y, 12);
        // The flyer is squashed vertically while rising and stretched while falling.
        let squash = (self.flight.speed() / 230).clamp(-3, 2);
        let area = Rect::centred(self.flight.get_flyer_position(), flyer.size() + Point::new(-squash, squash));
        painter.stretched(flyer, area, Style::PLAIN.turned(Orientation::MIRRORED));
    }

    /// Draws `layer` at the screen's width, scrolling in a loop at `speed` eighths of a pixel per tick.
    fn draw_layer(&self, painter: &mut dyn Painter, layer: &Image, top: i32, speed: u64) {
        let scroll_offset = (u64::from(self.scroll_ticks) * speed / 8 % SCREEN.w as u64) as i32;
        for x in [-scroll_offset, SCREEN.w - scroll_offset] {
            painter.stretched(layer, Rect::new(x, top, SCREEN.w, SCREEN.h - top), Style::PLAIN);
        }
    }
}
