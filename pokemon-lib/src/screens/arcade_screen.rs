//! The screen that hosts the arcade minigame. It supplies the pack's images, sounds and text, and stores the high score
//! in the player's progress.

use super::{
    arcade::{Arcade, ArcadeAssets},
    context::{Context, phrase},
    route::{Play, Reply, Step},
};
use crate::{
    content::{ImageId, get_id_or_none},
    engine::{
        Painter, Presses, RandomSource,
        stack::{Reading, State},
    },
};

#[derive(Clone)]
pub struct ArcadeScreen(Arcade);

impl ArcadeScreen {
    pub fn new(cx: &mut Context) -> Self {
        cx.play_music(get_id_or_none(&cx.content.manifest().music.arcade));
        let get_image = |id: ImageId| cx.content.table().get_shared(id).clone();
        let find_image = |name: &str| get_image(cx.content.find_id(&format!("arcade/{name}")).unwrap_or_default());
        let find_sound = |name: &str| cx.content.table().get_shared(cx.find_sound_id(name)).clone();
        let assets = ArcadeAssets {
            sky: find_image("sky"),
            far_layer: find_image("far"),
            near_layer: find_image("near"),
            ground: find_image("ground"),
            obstacle: find_image("obstacle"),
            flyer: get_image(cx.content[get_id_or_none(&cx.content.manifest().arcade_flyer)].looks.icon),
            flap_sound: find_sound("flap"),
            score_sound: find_sound("score"),
            crash_sound: find_sound("crash"),
            countdown_sound: find_sound("countdown"),
            start_sound: find_sound("go"),
            title: phrase!(cx, ArcadeTitle),
            instructions: phrase!(cx, ArcadeInstructions),
            score_label: phrase!(cx, ArcadeScore),
            high_score_label: phrase!(cx, ArcadeBest),
            replay_prompt: phrase!(cx, ArcadeAgain),
        };
        Self(Arcade::new(assets, cx.progress.arcade_best, cx.random.roll("arcade", u32::MAX).into()))
    }
}

impl State<Play> for ArcadeScreen {
    fn name(&self) -> &'static str {
        "arcade"
    }

    fn update(&mut self, cx: &mut Context, presses: &Presses) -> Step {
        cx.effects.cues.extend(self.0.tick(presses));
        cx.progress.arcade_best = self.0.high_score();
        if self.0.has_quit() { Step::Pop(Reply::Done) } else { Step::Stay }
    }

    fn draw(&self, _cx: &Context, painter: &mut dyn Painter) {
        self.0.draw(painter);
    }

    fn is_opaque(&self) -> bool {
        true
    }

    fn read(&self, _cx: &Context) -> Reading {
        self.0.read_top_state()
    }
}
