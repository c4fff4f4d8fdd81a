//! Draws the field: the maps around the player, the time-of-day tint, emotes and the map name banner.

use std::sync::LazyLock;

use super::map_view::{CharacterSprite, MapView, SpriteBatch};
use crate::{
    content::{
        MapId,
        model::{Emote, TILE_SIZE, TimeOfDay},
    },
    engine::{
        Colour, Ease, Image, Painter, Point, Rect, SCREEN, Style, Timer,
        graphics::pixels::create_stencil,
        widgets::{Panel, theme},
    },
    rules::field::{MapTile, StepAnimation},
    screens::{components::TEXT_AREA, context::Context},
};

const NIGHT_TINT: Colour = Colour::hex(0x8088e4);
const DUSK_TINT: Colour = Colour::hex(0xffc498);
/// Pairs of a minute of the day and a tint. The tint is interpolated linearly between them.
const TINT_KEYFRAMES: [(u32, Colour); 8] = [
    (0, NIGHT_TINT),
    (5 * 60, NIGHT_TINT),
    (6 * 60, DUSK_TINT),
    (7 * 60, Colour::WHITE),
    (17 * 60 + 30, Colour::WHITE),
    (18 * 60 + 30, DUSK_TINT),
    (19 * 60 + 20, NIGHT_TINT),
    (24 * 60, NIGHT_TINT),
];

/// Returns the screen position of the top left corner of the player's map. The camera is centred on the player, except
/// indoors: a map that fits on the screen is centred, and a larger one is clamped to its edges, with a bottom margin
/// for the text box.
fn compute_map_origin(cx: &Context) -> Point {
    let position = &cx.progress.position;
    let map = &cx.content[&cx.progress.position.map];
    let centred_origin = SCREEN.centre()
        - position.at * TILE_SIZE
        - Point::new(TILE_SIZE / 2, TILE_SIZE / 2)
        - cx.scene.player_animation.get_pixel_offset(TILE_SIZE);
    let spare_space = SCREEN.size() - map.size * TILE_SIZE;
    let compute_axis = |centred_origin: i32, spare_space: i32, margin: i32| match spare_space {
        _ if !map.indoors => centred_origin,
        0.. => spare_space / 2,
        _ => centred_origin.clamp(spare_space - margin, 0),
    };
    Point::new(
        compute_axis(centred_origin.x, spare_space.x, 0),
        compute_axis(centred_origin.y, spare_space.y, SCREEN.h - TEXT_AREA.y),
    )
}

/// Converts the screen position `point` to tile coordinates of the player's map. The result may be outside that map.
pub fn screen_to_tile(cx: &Context, point: Point) -> Point {
    let map_pixel = point - compute_map_origin(cx);
    Point::new(map_pixel.x.div_euclid(TILE_SIZE), map_pixel.y.div_euclid(TILE_SIZE))
}

fn compute_light_tint(cx: &Context) -> Colour {
    if cx.content[&cx.progress.position.map].indoors || !cx.content.manifest().day_and_night {
        return Colour::WHITE;
    }
    let next_index =
        TINT_KEYFRAMES.iter().position(|&(minute, _)| minute > cx.progress.clock).unwrap_or(TINT_KEYFRAMES.len() - 1);
    let (start, from) = TINT_KEYFRAMES[next_index - 1];
    let (end, to) = TINT_KEYFRAMES[next_index];
    from.mixed(to, Timer::with_elapsed(cx.progress.clock - start, end - start).lerp_alpha(0, 255, Ease::Linear))
}

/// Returns the maps that overlap `visible_area`, each with its bounds in tile coordinates of the player's map.
/// Neighbours of neighbours are included, since they are visible at corners.
fn find_visible_maps(cx: &Context, visible_area: Rect) -> Vec<(MapId, Rect)> {
    let mut maps: Vec<(MapId, Rect)> = cx.get_world_view().iter_connected_maps(cx.progress.position.map.id()).collect();
    for index in 1..maps.len() {
        let (neighbour, neighbour_area) = maps[index];
        for (map, area) in cx
            .get_world_view()
            .iter_connected_maps(neighbour)
            .map(|(map, area)| (map, area.shifted(neighbour_area.corner())))
        {
            if !maps.iter().any(|(_, existing_area)| existing_area.overlaps(area)) {
                maps.push((map, area));
            }
        }
    }
    maps.retain(|(_, area)| area.overlaps(visible_area));
    maps
}

pub fn draw_world(cx: &Context, painter: &mut dyn Painter) {
    let origin = compute_map_origin(cx);
    let tint = compute_light_tint(cx);
    let position = &cx.progress.position;
    let visible_area =
        Rect::at(screen_to_tile(cx, Point::ZERO), Point::new(SCREEN.w / TILE_SIZE + 1, SCREEN.h / TILE_SIZE + 2));
    let padded_area = Rect::new(visible_area.x - 2, visible_area.y - 1, visible_area.w + 3, visible_area.h + 3);
    let view = |map: MapId, area: Rect| MapView {
        origin: origin + area.corner() * TILE_SIZE,
        ticks: cx.ticks,
        tint,
        ..MapView::new(&cx.content, map)
    };
    let views: Vec<(MapView, Rect)> =
        find_visible_maps(cx, padded_area.inset(-8)).into_iter().map(|(map, area)| (view(map, area), area)).collect();
    let to_local_area = |area: Rect| visible_area.shifted(Point::ZERO - area.corner());

    painter.fill(SCREEN, Colour::hex(0x181420));
    let mut sprites = SpriteBatch::default();
    let is_covered = views.iter().any(|(_, area)| area.intersection(padded_area) == padded_area);
    if !is_covered && !cx.content[&position.map].indoors {
        // Assign each tile that is outside every map to the nearest map.
        let mut border_tiles = vec![Vec::new(); views.len()];
        for tile in padded_area.points().filter(|&tile| !views.iter().any(|(_, area)| area.contains(tile))) {
            let nearest =
                views.iter().zip(&mut border_tiles).min_by_key(|((_, area), _)| area.clamp(tile).distance(tile));
            let Some(((view, area), tiles)) = nearest else { break };
            tiles.extend(visible_area.contains(tile).then_some(tile - area.corner()));
            sprites.add_border_prop(view, tile - area.corner());
        }
        for ((view, _), tiles) in views.iter().zip(&border_tiles) {
            view.draw_border_tiles(painter, tiles);
        }
    }
    for (view, area) in &views {
        view.draw_lower_layers(painter, to_local_area(*area));
        sprites.add_props(view, to_local_area(*area), |object| cx.get_world_view().is_present(view.map, object));
        for npc in cx
            .scene
            .npcs
            .iter()
            .filter(|npc| npc.tile.map == view.map && padded_area.contains(npc.tile.position + area.corner()))
        {
            let sheet = npc.get_definition(&cx.content).map(|definition| definition.sprite.id()).unwrap_or_default();
            sprites.add_character(
                view,
                CharacterSprite { sheet, position: npc.tile.position, facing: npc.facing, gait: npc.animation },
            );
        }
    }
    let Some((player_map_view, _)) = views.first() else { return };
    let sheet = cx.content.manifest().hero.sprite.id();
    let hero =
        CharacterSprite { sheet, position: position.at, facing: position.facing, gait: cx.scene.player_animation };
    sprites.add_character(player_map_view, hero);
    sprites.draw(painter, cx.progress.get_time_of_day(&cx.content) == TimeOfDay::Night);
    for (view, area) in &views {
        view.draw_upper_layers(painter, to_local_area(*area));
    }
    hero.draw_head_overlay(player_map_view, painter);
}

/// Draws a bouncing emote bubble above the actor at `tile`, which is on the player's map.
pub fn draw_emote(
    cx: &Context,
    painter: &mut dyn Painter,
    (tile, gait): (MapTile, StepAnimation),
    emote: Emote,
    timer: Timer,
) {
    static SYMBOLS: LazyLock<[Image; 4]> = LazyLock::new(|| {
        [
            create_stencil(&["##", "##", "##", "##", "##", "..", "##"]),
            create_stencil(&[".####.", "##..##", "....##", "..###.", "..##..", "......", "..##.."]),
            create_stencil(&[".##.##.", "#######", "#######", ".#####.", "..###..", "...#..."]),
            create_stencil(&["##.##.##", "##.##.##"]),
        ]
    });
    let bounce_height = timer.get_segment(0, 30).lerp(0, 5, Ease::Arc);
    let tip = compute_map_origin(cx)
        + tile.position * TILE_SIZE
        + gait.get_pixel_offset(TILE_SIZE)
        + Point::new(TILE_SIZE / 2, -8 - bounce_height);
    let bubble = Rect::standing(tip, Point::new(14, 13));
    painter.rounded(bubble, theme::FOREGROUND);
    painter.fill(Rect::new(tip.x - 2, tip.y, 3, 1), theme::FOREGROUND);
    painter.rounded(bubble.inset(1), Colour::WHITE);
    painter.fill(Rect::new(tip.x - 1, tip.y - 1, 1, 1), Colour::WHITE);
    let symbol = &SYMBOLS[emote as usize];
    let colour = [theme::RED, theme::BLUE, theme::RED, theme::FOREGROUND][emote as usize];
    painter.centred(symbol, bubble.centre(), Style::tint(colour));
}

/// Draws the banner with the map's `name`, which slides down and back up.
pub fn draw_banner(painter: &mut dyn Painter, name: &str, timer: Timer) {
    let y = timer.get_segment(0, 12).lerp(-24, 5, Ease::Out) + timer.get_segment(88, 100).lerp(0, -30, Ease::In);
    let area = Rect::new(5, y, theme::BOLD.font.measure_width(name).min(340) + 24, 22);
    Panel::SELECTED.draw(painter, area);
    theme::BOLD.draw_truncated(painter, area.x + 12, area.y + 6, 340, name);
}
