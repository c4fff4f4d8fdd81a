//! Draws a map's terrain and tile layers.

use crate::{
    content::{
        Content, MapId, TerrainId, get_id_or_none,
        link::layout::TerrainTile,
        model::{Layer, MAX_LAYERS, TILE_SIZE, TileLayer, TileRole},
    },
    engine::{Colour, Image, Painter, Point, Rect, Style, TICKS_PER_SECOND},
};

/// The duration of each frame of an animated terrain or prop.
pub(super) const FRAME_TICKS: u32 = 16;
const HALF_TILE: i32 = TILE_SIZE / 2;
/// The number of tile rows in an auto-tile template: one with the isolated tile and the inner corners, then two with a
/// 2x2 blob.
const TEMPLATE_ROWS: i32 = 3;

/// A map, with the position, scale, time and tint at which to draw it.
#[derive(Clone, Copy)]
pub struct MapView<'a> {
    /// The content that contains the map and its images.
    pub content: &'a Content,
    /// The map to draw.
    pub map: MapId,
    /// Where the map's top left corner is drawn.
    pub origin: Point,
    /// The size at which a tile is drawn.
    pub tile_size: Point,
    /// The tick count, which selects animation frames.
    pub ticks: u32,
    /// The lighting tint.
    pub tint: Colour,
}

impl<'a> MapView<'a> {
    /// Creates a view of `map` with its top left corner at (0, 0), no tint and the game's tile size.
    pub fn new(content: &'a Content, map: MapId) -> Self {
        Self {
            content,
            map,
            origin: Point::ZERO,
            tile_size: Point::new(TILE_SIZE, TILE_SIZE),
            ticks: 0,
            tint: Colour::WHITE,
        }
    }

    /// Returns the destination rectangle of the tile at `position`.
    #[inline]
    pub fn get_tile_rect(&self, position: Point) -> Rect {
        Rect::at(self.origin + Point::new(position.x * self.tile_size.x, position.y * self.tile_size.y), self.tile_size)
    }

    /// Draws the layers that are below the characters, for the tiles in `area`.
    pub fn draw_lower_layers(&self, painter: &mut dyn Painter, area: Rect) {
        let map = &self.content[self.map];
        let area = area.intersection(map.bounds());
        if area.is_empty() {
            return;
        }
        if let Some(ground) = get_id_or_none(&map.ground).to_option() {
            let brush = self.create_brush(ground);
            area.points().for_each(|position| {
                brush.draw_patch(painter, TerrainTile::new_interior(ground), position, self.get_tile_rect(position), 0);
            });
        }
        for (layer, patches) in map.layers.iter().zip(&self.content.get_layout(self.map).terrain_tiles) {
            if let Some(patches) = patches {
                let mut brush = self.create_brush(TerrainId::NONE);
                for y in area.y..area.bottom() {
                    let row = (area.x..).zip(&patches.get_row(y)[area.x as usize..area.right() as usize]);
                    row.for_each(|(x, &patch)| self.draw_patch(painter, &mut brush, patch, Point::new(x, y)));
                }
            } else if let Layer::Tiles(layer) = layer
                && layer.role != TileRole::Above
            {
                self.draw_tile_layer(painter, layer, area);
            }
        }
    }

    /// Draws the tile layers that are above the characters, for the tiles in `area`.
    pub fn draw_upper_layers(&self, painter: &mut dyn Painter, area: Rect) {
        for layer in self.content[self.map].layers.iter().take(MAX_LAYERS) {
            if let Layer::Tiles(layer @ TileLayer { role: TileRole::Above, .. }) = layer {
                self.draw_tile_layer(painter, layer, area);
            }
        }
    }

    /// Draws `tiles`, which are outside the map, by repeating the terrain at the nearest edge.
    pub fn draw_border_tiles(&self, painter: &mut dyn Painter, tiles: &[Point]) {
        let ground = get_id_or_none(&self.content[self.map].ground);
        let mut brush = self.create_brush(ground);
        tiles.iter().for_each(|&position| {
            brush.draw_patch(painter, TerrainTile::new_interior(ground), position, self.get_tile_rect(position), 0);
        });
        for patches in self.content.get_layout(self.map).terrain_tiles.iter().flatten() {
            for &position in tiles {
                self.draw_patch(painter, &mut brush, patches.get_clamped(position).unwrap_or_default(), position);
            }
        }
    }

    /// Draws `patch`, updating `brush` only if the terrain differs. Consecutive patches usually have the same terrain.
    #[inline]
    fn draw_patch(&self, painter: &mut dyn Painter, brush: &mut TerrainBrush<'a>, patch: TerrainTile, position: Point) {
        if !patch.terrain.is_none() {
            if patch.terrain != brush.terrain {
                *brush = self.create_brush(patch.terrain);
            }
            brush.draw_patch(painter, patch, position, self.get_tile_rect(position), 0);
        }
    }

    /// Redraws the lower half of the topmost terrain at `position`, shifted horizontally by `sway` pixels.
    pub(super) fn draw_grass_cover(&self, painter: &mut dyn Painter, position: Point, sway: i32) {
        let mut layers = self
            .content
            .get_layout(self.map)
            .terrain_tiles
            .iter()
            .flatten()
            .filter_map(|patches| patches.get(position));
        let patch = layers.rfind(|patch| !patch.terrain.is_none());
        let patch = patch.unwrap_or(TerrainTile::new_interior(get_id_or_none(&self.content[self.map].ground)));
        self.create_brush(patch.terrain).draw_patch(
            painter,
            patch,
            position,
            self.get_tile_rect(position).shifted(Point::new(sway, 0)),
            1,
        );
    }

    fn draw_tile_layer(&self, painter: &mut dyn Painter, layer: &TileLayer, area: Rect) {
        if layer.hidden {
            return;
        }
        let map = &self.content[self.map];
        let style = Style::tint(self.tint.with_alpha(((u32::from(layer.opacity) * 255 + 50) / 100) as u8));
        let map_tile_size = map.tile_size();
        let milliseconds = u64::from(self.ticks) * 1000 / u64::from(TICKS_PER_SECOND);
        // An oversized tile is anchored at its cell's bottom left, so it can overlap `area` from a cell outside it.
        let overhang = map
            .tilesets
            .iter()
            .map(|set| self.content[set].tile_size())
            .map(|size| (size.x.max(size.y) - 1) / map_tile_size.x.min(map_tile_size.y));
        let overhang = overhang.max().unwrap_or(0);
        let area =
            Rect::new(area.x - overhang, area.y, area.w + overhang, area.h + overhang).intersection(map.bounds());
        for position in map.render_order.iter_cells(area) {
            let Some(&Some(tile)) = layer.rows.get(position.y as usize).and_then(|row| row.0.get(position.x as usize))
            else {
                continue;
            };
            let Some(tileset) = map.tilesets.get(usize::from(tile.tileset_index)).map(|set| &self.content[set]) else {
                continue;
            };
            let image = &self.content[&tileset.art];
            let Some(source) =
                tileset.find_tile_region(image.size(), tileset.get_animation_frame(tile.number, milliseconds))
            else {
                continue;
            };
            let size = if tile.orientation.swap_axes { Point::new(source.h, source.w) } else { source.size() };
            let size =
                Point::new(size.x * self.tile_size.x / map_tile_size.x, size.y * self.tile_size.y / map_tile_size.y);
            let cell = self.get_tile_rect(position);
            painter.image(
                image,
                source,
                Rect::new(cell.x, cell.bottom() - size.y, size.x, size.y),
                style.turned(tile.orientation),
            );
        }
    }

    fn create_brush(&self, terrain: TerrainId) -> TerrainBrush<'a> {
        let definition = &self.content[terrain];
        let image = definition.art.to_option().map(|image| &self.content[image]);
        let frame =
            image.map_or(Rect::default(), |image| image.frame(self.ticks / FRAME_TICKS, definition.frames.into()));
        let column_count = (frame.w / TILE_SIZE).max(1);
        let row_count = (frame.h / TILE_SIZE).max(1);
        let variant_count =
            if definition.edges { 2 * (row_count - TEMPLATE_ROWS).max(0) } else { column_count * row_count };
        TerrainBrush {
            terrain,
            image,
            frame_origin: frame.corner(),
            is_auto_tiled: definition.edges,
            column_count,
            variant_count,
            style: if definition.glows { Style::PLAIN } else { Style::tint(self.tint) },
        }
    }
}

/// The drawing parameters of one terrain, cached for a run of its tiles.
struct TerrainBrush<'a> {
    terrain: TerrainId,
    image: Option<&'a Image>,
    /// The top left corner of the current animation frame in `image`.
    frame_origin: Point,
    is_auto_tiled: bool,
    column_count: i32,
    variant_count: i32,
    style: Style,
}

impl TerrainBrush<'_> {
    /// Draws `patch`: the whole tile if `first_half` is 0, or only the lower half if it is 1.
    #[inline]
    fn draw_patch(
        &self,
        painter: &mut dyn Painter,
        patch: TerrainTile,
        position: Point,
        destination: Rect,
        first_half: i32,
    ) {
        let Some(image) = self.image else { return };
        if let Some(tile) = self.select_whole_tile(patch, position) {
            let source = self.frame_origin + tile * TILE_SIZE;
            let skipped_height = first_half * destination.h / 2;
            let source =
                Rect::new(source.x, source.y + first_half * HALF_TILE, TILE_SIZE, TILE_SIZE - first_half * HALF_TILE);
            return painter.image(
                image,
                source,
                Rect::new(destination.x, destination.y + skipped_height, destination.w, destination.h - skipped_height),
                self.style,
            );
        }
        for quarter in Rect::new(0, first_half, 2, 2 - first_half).points() {
            let source = Rect::at(
                self.frame_origin + select_template_quarter(patch, quarter) * HALF_TILE,
                Point::new(HALF_TILE, HALF_TILE),
            );
            let x = destination.x + quarter.x * (destination.w / 2);
            let y = destination.y + quarter.y * (destination.h / 2);
            painter.image(
                image,
                source,
                Rect::new(x, y, (destination.w + quarter.x) / 2, (destination.h + quarter.y) / 2),
                self.style,
            );
        }
    }

    /// Returns the tile of the image to draw, or `None` if `patch` must be assembled from quarters of the template.
    #[inline]
    fn select_whole_tile(&self, patch: TerrainTile, position: Point) -> Option<Point> {
        let pick_variant = |count: i32| ((position.compute_hash() * count as usize) >> 16) as i32;
        if !self.is_auto_tiled {
            let variant = pick_variant(self.variant_count);
            return Some(Point::new(variant % self.column_count, variant / self.column_count));
        }
        // The template's own centre counts as two more variants.
        let variant = Some(pick_variant(self.variant_count + 2))
            .filter(|&variant| patch.is_interior() && variant < self.variant_count)?;
        Some(Point::new(variant % 2, TEMPLATE_ROWS + variant / 2))
    }
}

/// Returns the position in the template, in quarter tiles, of the image for `quarter` of `patch`.
fn select_template_quarter(patch: TerrainTile, quarter: Point) -> Point {
    let x = quarter.x * 2 - 1;
    let y = quarter.y * 2 - 1;
    let joins_horizontally = patch.joins_neighbour(x, 0);
    let joins_vertically = patch.joins_neighbour(0, y);
    if joins_horizontally && joins_vertically && !patch.joins_neighbour(x, y) {
        return Point::new(2 + quarter.x, quarter.y);
    }
    // The blob is 4x4 quarter tiles. The outer ones are edges, and the inner ones are swapped so that they tile
    // seamlessly.
    let get_blob_coordinate = |side: i32, joined: bool| if joined { 2 - side } else { 3 * side };
    Point::new(get_blob_coordinate(quarter.x, joins_horizontally), 2 + get_blob_coordinate(quarter.y, joins_vertically))
}
