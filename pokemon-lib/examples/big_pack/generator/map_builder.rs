//! Builds the RON document of one map.

use pokemon_lib::engine::{Point, Rect};

use super::pack_writer::PackWriter;

/// The row of the road that crosses every outdoor map. The row below is road too.
pub const ROAD_ROW: i32 = 15;
const LEGEND: &str =
    r#"{'T': "forest", '~': "water", 'w': "tall_grass", '=': "path", '*': "flowers", '#': "fence", '<': "ledge"}"#;

pub struct MapBuilder {
    id: String,
    size: Point,
    rows: Vec<Vec<u8>>,
    fields: Vec<String>,
    markers: Vec<String>,
    objects: Vec<String>,
}

impl MapBuilder {
    fn new_walled(id: &str, size: Point, wall: u8, thickness: i32) -> Self {
        let (rows, fields) = (vec![vec![wall; size.x as usize]; size.y as usize], vec![r#"music: "field""#.into()]);
        let mut map_builder = Self { id: id.into(), size, rows, fields, markers: Vec::new(), objects: Vec::new() };
        map_builder.fill_area(Rect::at(Point::ZERO, size).inset(thickness), b'.');
        map_builder
    }

    /// Creates a room whose door leads to the marker named `id` on the map `town`.
    pub fn new_room(id: &str, town: &str) -> Self {
        let mut map_builder = Self::new_walled(id, Point::new(14, 12), b'#', 1);
        map_builder.add_field("indoors: true".into());
        map_builder.add_marker("door", 7, 9);
        map_builder.add_object(format!("Warp(at: (7, 10), to: ({town:?}, {id:?}))"));
        map_builder
    }

    /// Creates an outdoor map connected to `west` and `east`, with random forest, water and flowers away from the road.
    pub fn new_outdoor(pack: &mut PackWriter, id: &str, [west, east]: [Option<&String>; 2]) -> Self {
        let mut map_builder = Self::new_walled(id, Point::new(56, 32), b'T', 2);
        for terrain in *b"TT~T**T~" {
            let [x, y, width, height] = [2..46, 0..3, 3..8, 2..5].map(|range| pack.roll_in_range(range) as i32);
            map_builder.fill_area(Rect::new(x, y + [2, 23][pack.roll_in_range(0..2)], width, height), terrain);
        }
        let [left, right] = [west, east].map(|neighbour| if neighbour.is_some() { 0 } else { 2 });
        map_builder.fill_area(Rect::new(left, ROAD_ROW, map_builder.size.x - left - right, 2), b'=');
        let sides = [("Left", west), ("Right", east)].into_iter();
        let connections: Vec<_> =
            sides.filter_map(|(side, map)| Some(format!("(side: {side}, map: {:?})", map?))).collect();
        map_builder.add_field(format!("connections: [{}]", connections.join(", ")));
        map_builder.add_field(r#"backdrop: "backdrops/meadow""#.into());
        map_builder
    }

    pub fn fill_area(&mut self, area: Rect, terrain: u8) {
        for position in area.points() {
            self.rows[position.y as usize][position.x as usize] = terrain;
        }
    }

    /// Fences the map from top to bottom, except for a gap on the road. Returns the gap's position as RON.
    pub fn add_gate(&mut self) -> String {
        let x = self.size.x - 3;
        self.fill_area(Rect::new(x, 2, 1, self.size.y - 4), b'#');
        self.fill_area(Rect::new(x, ROAD_ROW, 1, 1), b'=');
        format!("({x}, {ROAD_ROW})")
    }

    pub fn add_field(&mut self, field: String) {
        self.fields.push(field);
    }

    pub fn add_marker(&mut self, name: &str, x: i32, y: i32) {
        self.markers.push(format!("{name:?}: (at: ({x}, {y}))"));
    }

    pub fn add_object(&mut self, object: String) {
        self.objects.push(object);
    }

    pub fn add_npc(&mut self, position: &str, fields: &str) {
        let id = self.objects.len();
        self.add_object(format!(r#"Person(id: "person{id}", at: {position}, sprite: "people/villager", {fields})"#));
    }

    pub fn write(self, pack: &mut PackWriter) {
        let format_lines = |indent: usize, entries: &[String]| -> String {
            entries.iter().map(|entry| format!("{:indent$}{entry},\n", "")).collect()
        };
        let rows: Vec<_> = self.rows.iter().map(|row| format!("{:?}", String::from_utf8_lossy(row))).collect();
        let (Self { id, size: Point { x, y }, .. }, rows) = (&self, format_lines(8, &rows));
        let (fields, markers, objects) =
            (format_lines(4, &self.fields), format_lines(8, &self.markers), format_lines(8, &self.objects));
        let text = format!(
            r#"(
    name: {id:?},
    size: ({x}, {y}),
    ground: "grass",
{fields}    layers: [Terrain(legend: {LEGEND}, rows: [
{rows}    ])],
    markers: {{
{markers}    }},
    things: [
{objects}    ],
)
"#
        );
        pack.add_document(&format!("maps/{id}"), text);
    }
}
