//! Reports images whose size is wrong for their use, and tile numbers outside their tileset.

use std::collections::BTreeSet;

use crate::{
    analysis::lints::{
        context::LintContext,
        document_path::{DiagnosticSink, DocumentPath},
    },
    content::{
        Code, Diagnostic, ImageId, get_id_or_none,
        model::{Layer, MapObject, TILE_SIZE, Tile},
        tag,
    },
    engine::{Point, SCREEN},
};

const CREATURE_SIZE: Point = Point::new(80, 80);
const CREATURE_ICON_SIZE: Point = Point::new(32, 32);
const ITEM_ICON_SIZE: Point = Point::new(16, 16);
const BACKDROP_SIZE: Point = Point::new(SCREEN.w, 166);
/// In tiles. Further rows are variants of the centre.
const TERRAIN_TEMPLATE_SIZE: Point = Point::new(2, 3);

/// A use of an image, which constrains its size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ImageRole {
    FixedSize(&'static str, Point),
    Character,
    Particles,
    Prop { frames: i32 },
    Terrain { frames: i32, edges: bool },
    Tileset { tile: Point, has_tiles: bool },
}

impl ImageRole {
    /// Returns a code and a description of the role's requirement if `size` does not meet it.
    fn check_size(self, size: Point) -> Option<(Code, String)> {
        let require_grid = |is_valid: bool, requirement: String| (!is_valid).then_some((Code::ArtGrid, requirement));
        match self {
            Self::FixedSize(noun, Point { x, y }) => {
                (size != Point::new(x, y)).then(|| (Code::ArtSize, format!("{noun} is {x} x {y}")))
            }
            Self::Character => {
                require_grid(size.x % 3 == 0 && size.y % 4 == 0, "a person is 3 x 4 frames of one size".into())
            }
            Self::Particles => require_grid(size.x % size.y == 0, "particles are a strip of square frames".into()),
            Self::Prop { frames } => {
                require_grid(size.x % frames == 0, format!("its prop has {frames} frames side by side"))
            }
            Self::Terrain { frames, edges: true } => {
                let Point { x, y } = Point::new(TERRAIN_TEMPLATE_SIZE.x * frames, TERRAIN_TEMPLATE_SIZE.y) * TILE_SIZE;
                let requirement = format!(
                    "a terrain with edges and {frames} frame(s) is {x} x {y}, or taller by rows of {TILE_SIZE}"
                );
                require_grid(size.x == x && size.y >= y && size.y % TILE_SIZE == 0, requirement)
            }
            Self::Terrain { frames, edges: false } => require_grid(
                size.x % (TILE_SIZE * frames) == 0 && size.y % TILE_SIZE == 0,
                format!(
                    "its terrain has {frames} frame(s) side by side, each of whole {TILE_SIZE} x {TILE_SIZE} tiles"
                ),
            ),
            Self::Tileset { tile, has_tiles } => require_grid(
                has_tiles,
                format!("its tileset needs room for at least one tile of {} x {}", tile.x, tile.y),
            ),
        }
    }
}

pub fn check(context: &LintContext, sink: &mut DiagnosticSink) {
    for (id, role) in collect_image_roles(context).into_iter().filter(|&(id, _)| context.is_loaded(id)) {
        let size = context.content[id].size();
        if let Some((code, requirement)) = role.check_size(size) {
            let message = format!("the picture is {} x {} pixels, but {requirement}", size.x, size.y);
            sink.add(DocumentPath::from_id(context.content, id), Diagnostic::new(code, message));
        }
    }
    check_tile_numbers(context, sink);
    check_tileset_columns(context, sink);
}

/// Reports each tileset whose `columns` is not the number of columns in its image.
fn check_tileset_columns(context: &LintContext, sink: &mut DiagnosticSink) {
    for (_, path, tileset) in
        context.iter_documents::<tag::Tileset>().filter(|(_, _, it)| context.is_loaded(it.art.id()))
    {
        let size = context.content[&tileset.art].size();
        let (recorded, measured) = (tileset.compute_grid_size(size).x, tileset.measure_grid(size).x);
        let message = format!("`columns` is {recorded}, but the image has {measured} column(s) of tiles");
        if (1..recorded).contains(&measured) {
            sink.add(path.join("columns"), Diagnostic::new(Code::ArtGrid, message));
        } else if measured > recorded {
            let help = "to use the added columns, renumber the tiles on the tileset's page in the editor; \
                changing `columns` by hand moves the tiles of existing maps";
            sink.add(path.join("columns"), Diagnostic::new(Code::Unused, message).with_help(help));
        }
    }
}

fn collect_image_roles(context: &LintContext) -> BTreeSet<(ImageId, ImageRole)> {
    let content = context.content;
    let backdrop = ImageRole::FixedSize("a backdrop", BACKDROP_SIZE);
    let mut roles = BTreeSet::from([(content.manifest().hero.sprite.id(), ImageRole::Character)]);
    let screens = ["ui/title", "ui/region"].into_iter().filter_map(|name| content.find_id(name));
    roles.extend(screens.map(|id| (id, ImageRole::FixedSize("the screen", SCREEN.size()))));
    for (_, _, species) in context.iter_documents::<tag::Species>() {
        roles.extend(
            [species.looks.front, species.looks.back].map(|id| (id, ImageRole::FixedSize("a creature", CREATURE_SIZE))),
        );
        roles.insert((species.looks.icon, ImageRole::FixedSize("a creature's icon", CREATURE_ICON_SIZE)));
    }
    roles.extend(
        context
            .iter_documents::<tag::Item>()
            .map(|(_, _, item)| (item.icon, ImageRole::FixedSize("an item's icon", ITEM_ICON_SIZE))),
    );
    let type_particles = context.iter_documents::<tag::Type>().map(|(_, _, creature_type)| &creature_type.particles);
    let particles = type_particles
        .chain(context.iter_documents::<tag::Move>().map(|(_, _, move_data)| &move_data.particles))
        .flatten();
    roles.extend(particles.map(|particles| (particles.art.id(), ImageRole::Particles)));
    for (_, _, map) in context.iter_documents::<tag::Map>() {
        roles.insert((get_id_or_none(&map.backdrop), backdrop));
        roles.extend(map.things.iter().filter_map(|object| match object {
            MapObject::Person(npc) => Some((npc.sprite.id(), ImageRole::Character)),
            _ => None,
        }));
    }
    for (_, _, terrain) in context.iter_documents::<tag::Terrain>() {
        let role = ImageRole::Terrain { frames: terrain.frames.into(), edges: terrain.edges };
        roles.extend([(terrain.art, role), (get_id_or_none(&terrain.backdrop), backdrop)]);
    }
    for (_, _, prop) in context.iter_documents::<tag::Prop>().filter(|(_, _, prop)| context.is_loaded(prop.art)) {
        roles.insert((prop.art, ImageRole::Prop { frames: prop.frames.into() }));
        roles.insert((prop.lights, ImageRole::FixedSize("the prop that it lights", content[prop.art].size())));
    }
    for (_, _, tileset) in context.iter_documents::<tag::Tileset>() {
        let grid = tileset.compute_grid_size(content[&tileset.art].size());
        roles.insert((
            tileset.art.id(),
            ImageRole::Tileset { tile: tileset.tile_size(), has_tiles: grid.x * grid.y > 0 },
        ));
    }
    roles
}

/// Reports the first tile in each visible layer whose number is out of range for its tileset.
fn check_tile_numbers(context: &LintContext, sink: &mut DiagnosticSink) {
    let content = context.content;
    for (_, path, map) in context.iter_documents::<tag::Map>() {
        let tile_counts = map.tilesets.iter().map(|set| {
            let grid = content[set].compute_grid_size(content[&content[set].art].size());
            Some((grid.x * grid.y) as u32).filter(|&count| count > 0 && context.is_loaded(content[set].art.id()))
        });
        let tile_counts: Vec<Option<u32>> = tile_counts.collect();
        let describe_invalid_tile = |tile: &Tile| {
            let set = usize::from(tile.tileset_index);
            let count = tile_counts.get(set)?.filter(|&count| tile.number >= count)?;
            Some(format!("there is no tile `{tile}`: the tileset `{}` ends at {}", map.tilesets[set].name(), count - 1))
        };
        for (path, layer) in path.join("layers").enumerate_elements(&map.layers) {
            let Layer::Tiles(layer) = layer else { continue };
            let mut rows = layer.rows.iter().enumerate().filter(|_| !layer.hidden);
            if let Some((row, message)) =
                rows.find_map(|(y, row)| Some((y, row.0.iter().flatten().find_map(describe_invalid_tile)?)))
            {
                sink.add(path.join("rows").join(row), Diagnostic::new(Code::OutOfRange, message));
            }
        }
    }
}
