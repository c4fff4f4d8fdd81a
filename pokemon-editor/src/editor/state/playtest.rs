//! Playtest operations on the running game: starting at any position, starting a battle and editing progress.

use pokemon_lib::{
    Game, Timeline,
    content::{
        model::{CreatureSpec, OpponentSpec},
        tag,
    },
    engine::SeededRandom,
    rules::{Creature, Position, Progress},
    screens::Context,
};

/// Returns the game's progress, or that of a new game if it is at the title screen.
pub fn get_progress(game: &Game) -> Progress {
    let Context { content, is_playing, .. } = game.context();
    match is_playing {
        true => game.progress(),
        false => Progress::new(content, &mut SeededRandom::new(0)),
    }
}

pub fn play_from(timeline: &mut Timeline, position: Position) {
    let mut progress = get_progress(timeline.game());
    progress.move_to(position);
    timeline.load(progress, None);
}

/// Starts a battle against `opponent` with a healed party. A player who has no creature that can fight is given one.
pub fn start_battle(timeline: &mut Timeline, opponent: OpponentSpec) {
    let mut progress = get_progress(timeline.game());
    let content = timeline.content().clone();
    progress.link(&content);
    progress.heal_party(&content);
    if !progress.can_fight() {
        let level = match &opponent {
            OpponentSpec::Wild(wild) => wild.level,
            OpponentSpec::Trainer(trainer) => content
                .find_id::<tag::Trainer>(trainer.name())
                .map_or(5, |id| content[id].team.iter().map(|member| member.level).max().unwrap_or(5)),
        };
        progress.add_creature(Creature::new_for_trainer(
            &content,
            &CreatureSpec { level, ..CreatureSpec::default() },
            &mut SeededRandom::new(0),
        ));
    }
    timeline.load(progress, Some(opponent));
}

/// Copies the fields that differ between `from` and `to` into the running game. The other fields keep their current
/// values.
pub fn apply_progress_diff(timeline: &mut Timeline, from: &Progress, to: &Progress) {
    let current = get_progress(timeline.game());
    let mut next = current.clone();
    macro_rules! copy_changed_fields {
        ($($field:ident)*) => {$(
            if from.$field != to.$field {
                next.$field.clone_from(&to.$field);
            }
        )*};
    }
    copy_changed_fields!(name position wake storage nursery bag money flags counters beaten removed visited seen caught finished clock);
    copy_changed_fields!(party);
    // Every field except the player's position can change without interrupting a battle or a dialogue.
    if timeline.game().context().is_playing && next.position == current.position {
        timeline.set_progress(next);
    } else {
        timeline.load(next, None);
    }
}
