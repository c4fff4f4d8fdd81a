//! Forms for battle data: moves, items, abilities, types and trainers.

use eframe::egui::Ui;
use pokemon_lib::content::model::{
    Ability, AiSkill, Category, Circumstance, CreatureSpec, Effect, Evolution, ExperienceCurve, FixedDamage, Item,
    ItemEffect, LearnsetEntry, MAX_LEVEL, MAX_MOVES, MAX_PARTY, Move, MoveEffect, ParticleMotion, Particles, Pocket,
    Rule, Rules, Stage, Status, TimeOfDay, Trainer, Trigger, Type, Weather,
};

use super::{
    collections::edit_list,
    fields::{
        Form, edit_in_range, edit_multiline_text, edit_number, impl_enum_form, impl_inline_form, impl_struct_form,
        show_fields, show_variant_menu,
    },
    picker::edit_reference,
    script::edit_dialogue_text,
};
use crate::editor::state::panel_context::PanelContext;

impl_enum_form!(Status: Burn, Poison, Paralysis, Sleep, Freeze);
impl_enum_form!(Weather: Sun, Rain, Sandstorm);
impl_enum_form!(Category: Physical, Special, Status);
impl_enum_form!(Stage: Attack, Defense, SpAttack, SpDefense, Speed, Accuracy, Evasion);
impl_enum_form!(ExperienceCurve: Fast, MediumFast, MediumSlow, Slow);
impl_enum_form!(TimeOfDay: Day, Night);
impl_enum_form!(AiSkill: Random, Greedy, Lookahead);
impl_enum_form!(Pocket: Medicine, Catching, Goods, Key);
impl_enum_form!(FixedDamage: Amount(hp), Level, Half);
impl_enum_form!(ParticleMotion: Burst, Converge, Rise, Fall, Swirl, Stream, Lob, Wave, Flicker, Slash);
impl_enum_form! { Trigger:
    Entering: "It comes into the battle",
    Leaving: "It is switched out",
    Ordering: "Its speed is compared with the foe's",
    Targeted: "A move of the foe's is about to land on it",
    Attacking: "The damage that it deals is worked out",
    Defending: "The damage that it takes is worked out",
    Hitting: "It has dealt damage with a move",
    Struck: "It has taken damage from a move",
    Wounded: "It has lost HP to a move, or at the end of a turn",
    Winning: "Its move has made the foe faint",
    Resisting: "It is about to get a status",
    Afflicted: "It has got a status",
    Weakening: "The foe is about to lower one of its stats",
    TurnEnd: "A turn ends",
}
impl_enum_form! { Effect:
    Raise(stage, by => edit_in_range(1..=6)): "Raises one of its own stats",
    Lower(stage, by => edit_in_range(1..=6)): "Lowers one of the foe's stats",
    LowerOwn(stage, by => edit_in_range(1..=6)): "Lowers one of its own stats",
    Inflict(status): "Gives the foe a status",
    Suffer(status): "Gives itself a status",
    Confuse: "Confuses the foe",
    Flinch: "The foe loses its move, if it has not moved yet",
    Heal(share => edit_percent): "Heals a share of its full HP",
    Cure: "Ends its own status and confusion",
    Hurt(share => edit_percent): "The foe loses a share of its full HP",
    HurtSelf(share => edit_percent): "It loses a share of its full HP",
    Drain(share => edit_percent): "Heals by a share of the damage just dealt",
    Recoil(share => edit_percent): "Is hurt by a share of the damage just dealt",
    Protect: "Stops the foe's move this turn",
    Weather(weather): "Changes the weather",
    Scale(percent => edit_in_range(1..=400)): "Scales damage or speed to a percentage",
    Block: "Stops a move, a status or a lowered stat",
    Endure: "Survives the hit with 1 HP",
}
impl_enum_form! { Circumstance:
    SuperEffective, MoveType(kind), Category(category), PowerAtMost(power), HpAtMost(share => edit_percent), HpFull,
    Weather(weather), Ailing, Status(status),
}
impl_enum_form! { ItemEffect:
    Heal(hp), Revive(share => edit_percent), Cure(status), CureAll, RestorePp(pp), Raise(stage, by => edit_in_range(1..=6)),
    LevelUp, Catch(tenths),
}

fn edit_percent(value: &mut u8, ui: &mut Ui, _panel: &mut PanelContext) {
    edit_number(ui, value, 1..=100, "");
    ui.weak("%");
}

impl_inline_form! {
    LearnsetEntry = |panel| LearnsetEntry(1, Form::create_default(panel)) => |lesson, ui, panel| {
        edit_number(ui, &mut lesson.0, 1..=MAX_LEVEL, "Lv ");
        lesson.1.show_form(ui, panel);
    };
}

impl_struct_form! { Evolution = |panel| Evolution { into: Form::create_default(panel), level: 16, ..Evolution::default() };
    into,
    level: "The least level, or 0 for any" => edit_in_range(0..=MAX_LEVEL),
    item: "With an item, it evolves when that is used on it",
    friendship: "The least friendship, or 0 for any",
    time,
}

impl_struct_form! { CreatureSpec = |panel| CreatureSpec::new(Form::create_default(panel), 5);
    species: "With none, it is picked at random",
    level => edit_in_range(1..=MAX_LEVEL),
    moves: "With none, it has the last four that it would have learned"
        => |moves, ui, panel| edit_list(moves, ui, panel, MAX_MOVES, Form::show_form),
    item,
}

impl_struct_form! { MoveEffect = |panel| MoveEffect { effect: Form::create_default(panel), chance: 100 };
    effect,
    chance => edit_percent,
}

impl_struct_form! { Particles = |panel| Particles { art: Form::create_default(panel), flight: ParticleMotion::Burst, count: 8, spread: 24 };
    art => |art, ui, panel| edit_reference(art, ui, panel, "particles/"),
    flight,
    count => edit_in_range(1..=32),
    spread: "In pixels",
}

impl_struct_form! { Move = |_| Move::default();
    name,
    description => edit_multiline_text,
    kind as "Type",
    category,
    power,
    accuracy => edit_percent,
    pp => edit_in_range(1..=99),
    priority => edit_in_range(-7..=7),
    never_misses,
    high_critical,
    fixed_damage: "Damage that ignores power and stats",
    hits: "The least and the most times that it strikes",
    charge: "What is said on a first turn spent charging; {name} is the user",
    effects,
    particles: "In place of its type's",
}

impl_struct_form! { Rule = |panel| Rule {
        on: Trigger::Entering, when: Vec::new(), chance: 100, effects: Form::create_default(panel), consumed: false,
    };
    on,
    when: "All of these must hold",
    chance => edit_percent,
    effects,
    consumed: "Whether a held item is gone afterwards",
}

impl Form for Rules {
    const IS_BLOCK: bool = true;

    fn create_default(_panel: &PanelContext) -> Self {
        Self::default()
    }

    fn show_form(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        self.list.show_form(ui, panel);
    }
}

impl_struct_form!(Ability = |_| Ability::default(); name, description => edit_multiline_text, rules);

impl_struct_form! { Item = |_| Item::default();
    name,
    description => edit_multiline_text,
    pocket,
    price => edit_in_range(0..=999_999),
    sells_for: "If not half the price",
    effects as "When used",
    held as "When held",
}

impl_struct_form! { Type = |_| Type::default();
    name,
    colour,
    strong_against: "Its attacks do double damage to these",
    weak_against: "Its attacks do half damage to these",
    useless_against,
    immune_to: "Its creatures never get these",
    boosted_by,
    weakened_by,
    sandproof,
    particles,
}

impl_struct_form! { Trainer = |_| Trainer::default();
    name,
    sprite => |art, ui, panel| edit_reference(art, ui, panel, "trainers/"),
    challenge: "Said on meeting the player" => edit_dialogue_text,
    defeat: "Said on losing" => edit_dialogue_text,
    team => |team, ui, panel| edit_list(team, ui, panel, MAX_PARTY, Form::show_form),
    skill,
    prize => edit_in_range(0..=999_999),
    items: "Used once each, on a creature in trouble",
    music,
    boss: "Whether reports on balance single this trainer out",
}
