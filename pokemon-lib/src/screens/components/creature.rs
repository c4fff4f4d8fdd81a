//! Text formatting and drawing of creatures.

use crate::{
    content::{
        ImageId, Text, TypeRef,
        model::{Stat, Status},
    },
    engine::{
        Colour, Font, Painter, Point, Rect, Style,
        widgets::{draw_bar, theme},
    },
    rules::Creature,
    screens::context::{Context, phrase},
};

/// The message for the end of each status condition, indexed by [`Status`].
pub const STATUS_CURED_TEXTS: [Text; 5] =
    [Text::BurnHealed, Text::PoisonHealed, Text::ParalysisHealed, Text::WokeUp, Text::Thawed];

/// Returns the name of `creature`, or the generic egg label, which hides an egg's species.
pub fn get_display_name<'a>(cx: &'a Context, creature: &'a Creature) -> &'a str {
    if creature.egg.is_some() { cx.content.get_text(Text::Egg) } else { creature.get_name(&cx.content) }
}

/// Returns the display name of the creature at party index `slot`, or an empty string if there is none.
pub fn get_party_member_name(cx: &Context, slot: usize) -> String {
    cx.progress.party.get(slot).map_or("", |creature| get_display_name(cx, creature)).to_owned()
}

pub fn format_level(cx: &Context, level: u8) -> String {
    phrase!(cx, Level, level = level)
}

/// Returns a one-line description of `creature`, for screen readers.
pub fn describe_creature(cx: &Context, creature: &Creature) -> String {
    let name = get_display_name(cx, creature);
    let max_hp = creature.compute_max_hp(&cx.content);
    if creature.is_inactive() {
        return name.to_owned();
    }
    phrase!(cx, CreatureLine, name = name, level = creature.level, hp = creature.hp, max = max_hp)
}

pub fn get_stat_name(cx: &Context, stat: Stat) -> &str {
    cx.content
        .get_text([Text::Hp, Text::Attack, Text::Defense, Text::SpAttack, Text::SpDefense, Text::Speed][stat as usize])
}

pub fn get_egg_image(cx: &Context) -> ImageId {
    cx.content.find_id("ui/egg").unwrap_or_default()
}

/// Draws the icon of `creature` at `centre`. If `is_animated` is true, it bounces, more slowly at lower HP.
pub fn draw_icon(cx: &Context, painter: &mut dyn Painter, creature: &Creature, centre: Point, is_animated: bool) {
    let image =
        &cx.content[if creature.egg.is_some() { get_egg_image(cx) } else { cx.content[&creature.species].looks.icon }];
    let bounce_height = if is_animated && creature.hp > 0 {
        let missing_hp_percent =
            100 - (u32::from(creature.hp) * 100 / u32::from(creature.compute_max_hp(&cx.content))).min(100);
        (cx.ticks / (10 + missing_hp_percent * 2 / 5) % 2 * 2) as i32
    } else {
        0
    };
    let style = if creature.hp > 0 { Style::PLAIN } else { Style::tint(theme::BORDER) };
    painter.centred(image, centre - Point::new(0, bounce_height), style);
}

/// Returns the front sprite of `creature`, or the egg image if it is an egg.
pub fn get_portrait_image(cx: &Context, creature: &Creature) -> ImageId {
    if creature.egg.is_some() { get_egg_image(cx) } else { cx.content[&creature.species].looks.front }
}

/// Draws the portrait of `creature` and its shadow, with the bottom centre at `anchor`.
pub fn draw_portrait(cx: &Context, painter: &mut dyn Painter, creature: &Creature, anchor: Point) {
    let image = &cx.content[get_portrait_image(cx, creature)];
    painter.ellipse(
        Rect::centred(anchor - Point::new(0, 5), Point::new(image.size().x - 8, 14)),
        theme::FOREGROUND.with_alpha(36),
    );
    painter.standing(image, anchor, Style::PLAIN);
}

/// Returns red if `hp` is at most a quarter of `max_hp`, yellow if it is at most half, and otherwise green.
pub fn get_hp_colour(hp: u32, max_hp: u32) -> Colour {
    match hp * 4 {
        scaled_hp if scaled_hp <= max_hp => Colour::hex(0xe84840),
        scaled_hp if scaled_hp <= max_hp * 2 => Colour::hex(0xf0b820),
        _ => Colour::hex(0x40b858),
    }
}

pub fn draw_hp_bar(cx: &Context, painter: &mut dyn Painter, creature: &Creature, area: Rect) {
    let hp = creature.hp.into();
    let max_hp = creature.compute_max_hp(&cx.content).into();
    draw_bar(painter, area, hp, max_hp, get_hp_colour(hp, max_hp));
}

pub fn get_status_colour(status: Status) -> Colour {
    Colour::hex([0xe06830, 0x9858b8, 0xc09818, 0x7880a0, 0x48a8d0][status as usize])
}

/// Draws `label` on a small coloured background, and returns the x of its right edge.
pub fn draw_tag(painter: &mut dyn Painter, corner: Point, colour: Colour, label: &str) -> i32 {
    let area = Rect::at(corner, Point::new(Font::Small.measure_width(label) + 7, 10));
    let Colour([r, g, b, _]) = colour;
    let is_light = 3 * u32::from(r) + 6 * u32::from(g) + u32::from(b) > 1700;
    painter.rounded(area, colour);
    theme::SMALL.with_colour(if is_light { theme::FOREGROUND } else { Colour::WHITE }).draw_left_aligned(
        painter,
        area.x + 4,
        area.y + 2,
        label,
    );
    area.right()
}

pub fn draw_status_tag(cx: &Context, painter: &mut dyn Painter, corner: Point, status: Option<Status>) {
    if let Some(status) = status {
        let tags = [Text::BurnTag, Text::PoisonTag, Text::ParalysisTag, Text::SleepTag, Text::FreezeTag];
        draw_tag(painter, corner, get_status_colour(status), cx.content.get_text(tags[status as usize]));
    }
}

pub fn draw_type_tags(cx: &Context, painter: &mut dyn Painter, corner: Point, types: &[TypeRef]) {
    let mut x = corner.x;
    for type_ref in types.iter().take(2) {
        let label = cx.content[type_ref].name.to_uppercase();
        x = draw_tag(painter, Point::new(x, corner.y), cx.content[type_ref].colour, &label) + 3;
    }
}

/// Draws the small gem that marks a species as caught.
pub fn draw_caught_mark(painter: &mut dyn Painter, centre: Point) {
    painter.ellipse(Rect::centred(centre, Point::new(7, 7)), theme::FOREGROUND);
    painter.ellipse(Rect::centred(centre, Point::new(5, 5)), theme::GOLD);
    painter.fill(Rect::new(centre.x - 1, centre.y - 1, 1, 1), Colour::WHITE);
}
