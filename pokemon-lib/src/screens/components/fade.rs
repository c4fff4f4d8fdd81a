//! Fade transitions between screens. Input cannot skip them.

use crate::{
    engine::{
        Colour, Ease, Painter, Presses, Rect, SCREEN, Timer,
        stack::{Reading, State},
    },
    screens::{
        context::Context,
        route::{Fade, Play, Reply, Step},
    },
};

const WIPE_TICKS: u32 = 40;
const WIPE_BAR_COUNT: i32 = 12;

#[derive(Clone)]
pub struct FadeScreen {
    fade: Fade,
    timer: Timer,
}

impl FadeScreen {
    pub fn new(fade: Fade) -> Self {
        let (Fade::Out(_, ticks) | Fade::In(_, ticks)) = fade else {
            return Self { fade, timer: Timer::new(WIPE_TICKS) };
        };
        Self { fade, timer: Timer::new(ticks) }
    }

    fn draw_wipe(&self, cx: &Context, painter: &mut dyn Painter) {
        if !cx.options.reduced_flashing {
            painter.fill(SCREEN, Colour::WHITE.with_alpha(self.timer.get_segment(0, 40).lerp_alpha(0, 190, Ease::Arc)));
        }
        let width = self.timer.get_segment(30, 95).lerp(0, SCREEN.w, Ease::In);
        let height = SCREEN.h / WIPE_BAR_COUNT;
        for bar in 0..WIPE_BAR_COUNT {
            painter.fill(Rect::new(bar % 2 * (SCREEN.w - width), bar * height, width, height), Colour::BLACK);
        }
    }
}

impl State<Play> for FadeScreen {
    fn name(&self) -> &'static str {
        "fade"
    }

    fn update(&mut self, _cx: &mut Context, _presses: &Presses) -> Step {
        if self.timer.tick() { Step::Pop(Reply::Done) } else { Step::Stay }
    }

    fn read(&self, _cx: &Context) -> Reading {
        Reading { busy: true, ..Reading::default() }
    }

    fn draw(&self, cx: &Context, painter: &mut dyn Painter) {
        let (colour, start_alpha, end_alpha) = match self.fade {
            Fade::Out(colour, _) => (colour, 0, 255),
            Fade::In(colour, _) => (colour, 255, 0),
            Fade::Wipe => return self.draw_wipe(cx, painter),
        };
        let colour = if cx.options.reduced_flashing { Colour::BLACK } else { colour };
        painter.fill(SCREEN, colour.with_alpha(self.timer.lerp_alpha(start_alpha, end_alpha, Ease::Linear)));
    }
}
