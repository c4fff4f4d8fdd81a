//! A test double for Tiled: loads an exported map, edits it as Tiled's commands do, and saves it in the same syntax.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pokemon_lib::engine::{Bitmap, Point, Rect};
use quick_xml::{
    Reader, XmlVersion,
    escape::escape,
    events::{BytesStart, Event},
};
use serde_json::{Value, json};

pub const CELL_PIXELS: i32 = 16;

/// A map in Tiled's JSON model.
pub struct TiledDocument {
    pub path: PathBuf,
    pub root: Value,
    /// The cells that the tile layers cover. Its corner is (0, 0) unless the map is infinite.
    pub bounds: Rect,
}

pub fn get_int(value: &Value, key: &str) -> i32 {
    value[key].as_f64().unwrap_or_default() as i32
}

pub fn get_list<'a>(value: &'a mut Value, key: &str) -> &'a mut Vec<Value> {
    if value[key].is_null() {
        value[key] = json!([]);
    }
    value[key].as_array_mut().unwrap()
}

pub fn set_property(owner: &mut Value, name: &str, value: impl Into<Value>) {
    let properties = get_list(owner, "properties");
    properties.retain(|property| property["name"] != name);
    properties.push(json!({"name": name, "value": value.into()}));
}

pub fn move_object(object: &mut Value, position: Point) {
    object["x"] = (position.x * CELL_PIXELS).into();
    object["y"] = (position.y * CELL_PIXELS).into();
}

impl TiledDocument {
    pub fn open(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let root = if text.starts_with('<') { parse_xml(&text) } else { serde_json::from_str(&text).unwrap() };
        Self { path: path.into(), bounds: Rect::new(0, 0, get_int(&root, "width"), get_int(&root, "height")), root }
    }

    pub fn save(&self) {
        let mut root = self.root.clone();
        let Rect { x, y, w, h } = self.bounds;
        let is_infinite = root["infinite"] == true;
        for layer in get_list(&mut root, "layers").iter_mut().filter(|layer| layer["type"] == "tilelayer") {
            layer["width"] = w.into();
            layer["height"] = h.into();
            if is_infinite {
                let data = layer.as_object_mut().unwrap().remove("data");
                layer["chunks"] = json!([{"x": x, "y": y, "width": w, "height": h, "data": data}]);
            }
        }
        let is_xml = self.path.extension().unwrap() == "tmx";
        fs::write(&self.path, if is_xml { format_xml("map", &root) } else { format!("{root:#}") }).unwrap();
    }

    pub fn get_layer(&mut self, name: &str) -> &mut Value {
        get_list(&mut self.root, "layers").iter_mut().find(|layer| layer["name"] == name).unwrap()
    }

    pub fn get_objects(&mut self) -> &mut Vec<Value> {
        get_list(self.get_layer("things"), "objects")
    }

    pub fn get_object(&mut self, id: i32) -> &mut Value {
        self.get_objects().iter_mut().find(|object| get_int(object, "id") == id).unwrap()
    }

    pub fn find_object_id(&mut self, name: &str) -> i32 {
        get_int(self.get_objects().iter().find(|object| object["name"] == name).unwrap(), "id")
    }

    pub fn remove_object(&mut self, id: i32) {
        self.get_objects().retain(|object| get_int(object, "id") != id);
    }

    /// Gives `object` the next id, which is returned, and puts it first in its layer.
    pub fn add_object(&mut self, mut object: Value, position: Point) -> i32 {
        let id = get_int(&self.root, "nextobjectid");
        self.root["nextobjectid"] = (id + 1).into();
        object["id"] = id.into();
        move_object(&mut object, position);
        self.get_objects().insert(0, object);
        id
    }

    pub fn get_cell(&mut self, layer_name: &str, position: Point) -> &mut Value {
        let index = (position.y - self.bounds.y) * self.bounds.w + position.x - self.bounds.x;
        &mut self.get_layer(layer_name)["data"][index as usize]
    }

    /// Makes the tile layers cover `area`, and moves nothing.
    pub fn set_bounds(&mut self, area: Rect) {
        let old = std::mem::replace(&mut self.bounds, area);
        for layer in get_list(&mut self.root, "layers").iter_mut().filter(|layer| layer["type"] == "tilelayer") {
            let get_gid = |position: Point| match old.contains(position) {
                true => layer["data"][((position.y - old.y) * old.w + position.x - old.x) as usize].clone(),
                false => 0.into(),
            };
            layer["data"] = area.points().map(get_gid).collect();
        }
    }

    /// Resizes a finite map to `area`. Like Tiled, it moves the objects and the image layers with the tiles.
    pub fn resize(&mut self, area: Rect) {
        self.set_bounds(area);
        self.bounds = Rect::at(Point::ZERO, area.size());
        self.root["width"] = area.w.into();
        self.root["height"] = area.h.into();
        let shift = |value: &mut Value, keys: [&str; 2]| {
            for (key, cells) in keys.into_iter().zip([area.x, area.y]) {
                value[key] = (get_int(value, key) - cells * CELL_PIXELS).into();
            }
        };
        for layer in get_list(&mut self.root, "layers") {
            if layer["type"] == "imagelayer" {
                shift(layer, ["offsetx", "offsety"]);
            }
            for object in get_list(layer, "objects") {
                shift(object, ["x", "y"]);
            }
        }
    }

    /// Adds a column to the image of a tileset, and renumbers the tiles as Tiled offers to.
    pub fn widen_tileset(&mut self, index: usize) {
        let tilesets = get_list(&mut self.root, "tilesets");
        let image_path = self.path.with_file_name(tilesets[index]["image"].as_str().unwrap());
        let image = image::open(&image_path).unwrap().into_rgba8();
        let mut wider_image =
            Bitmap::from_pixel(image.width() + CELL_PIXELS as u32, image.height(), [1, 2, 3, 255].into());
        image::imageops::replace(&mut wider_image, &image, 0, 0);
        wider_image.save(image_path).unwrap();
        let [first_gid, column_count, tile_count] =
            ["firstgid", "columns", "tilecount"].map(|key| get_int(&tilesets[index], key));
        let renumber_gid = |gid: i32| gid + (gid - first_gid).clamp(0, tile_count) / column_count;
        for tile in get_list(&mut tilesets[index], "tiles") {
            tile["id"] = (renumber_gid(first_gid + get_int(tile, "id")) - first_gid).into();
        }
        tilesets[index]["columns"] = (column_count + 1).into();
        tilesets[index]["tilecount"] = (tile_count + tile_count / column_count).into();
        for tileset in tilesets {
            tileset["firstgid"] = renumber_gid(get_int(tileset, "firstgid")).into();
        }
        for layer in get_list(&mut self.root, "layers").iter_mut().filter(|layer| layer["type"] == "tilelayer") {
            for gid in get_list(layer, "data") {
                *gid = renumber_gid(gid.as_i64().unwrap() as i32).into();
            }
        }
    }
}

const LAYER_TAGS: [(&str, &str); 3] =
    [("layer", "tilelayer"), ("objectgroup", "objectgroup"), ("imagelayer", "imagelayer")];
const LIST_TAGS: [(&str, &str); 4] =
    [("tileset", "tilesets"), ("tile", "tiles"), ("object", "objects"), ("chunk", "chunks")];

fn parse_attributes(tag: &BytesStart) -> Value {
    let parse_attribute = |attribute: quick_xml::events::attributes::Attribute| {
        let key = String::from_utf8(attribute.key.0.into()).unwrap();
        let text = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap();
        let number = text.parse::<i32>().ok().filter(|_| key != "name" && key != "value");
        (key, number.map_or_else(|| json!(text), Value::from))
    };
    Value::Object(tag.attributes().flatten().map(parse_attribute).collect())
}

fn parse_xml(text: &str) -> Value {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut stack: Vec<Value> = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) => stack.push(parse_attributes(&tag)),
            Event::Text(csv) if stack.last().is_some_and(|element| element["encoding"] == "csv") => {
                let gids = serde_json::from_str(&format!("[{}]", csv.decode().unwrap())).unwrap();
                stack.last_mut().unwrap()["gids"] = gids;
            }
            Event::End(tag) => {
                let mut child = stack.pop().unwrap();
                let Some(parent) = stack.last_mut() else { return child };
                let name = String::from_utf8(tag.name().0.into()).unwrap();
                match name.as_str() {
                    "property" => get_list(parent, "items").push(child),
                    "properties" => parent["properties"] = child["items"].take(),
                    "image" => parent["image"] = child["source"].take(),
                    "data" => parent["data"] = child["gids"].take(),
                    _ => match LAYER_TAGS.iter().find(|(tag, _)| *tag == name) {
                        Some((_, kind)) => {
                            child["type"] = json!(kind);
                            get_list(parent, "layers").push(child);
                        }
                        None => get_list(parent, &format!("{name}s")).push(child),
                    },
                }
            }
            _ => {}
        }
    }
}

fn format_xml(tag: &str, element: &Value) -> String {
    let (mut attributes, mut children) = (String::new(), String::new());
    for (key, value) in element.as_object().unwrap() {
        let format_items =
            |tag: &str| String::from_iter(value.as_array().unwrap().iter().map(|item| format_xml(tag, item)));
        match (key.as_str(), value) {
            ("image", Value::String(path)) => children += &format!("<image source='{path}'/>"),
            ("properties", _) => children += &format!("<properties>{}</properties>", format_items("property")),
            ("chunks", _) => children += &format!("<data encoding='csv'>{}</data>", format_items("chunk")),
            ("data", _) => {
                let csv = value.to_string().replace(['[', ']'], "");
                children += &if tag == "chunk" { csv } else { format!("<data encoding='csv'>{csv}</data>") };
            }
            ("layers", Value::Array(layers)) => {
                for layer in layers {
                    children +=
                        &format_xml(LAYER_TAGS.iter().find(|(_, kind)| layer["type"] == *kind).unwrap().0, layer);
                }
            }
            (_, Value::Array(_)) => {
                children += &format_items(LIST_TAGS.iter().find(|(_, list)| list == key).unwrap().0);
            }
            (_, Value::String(text)) => attributes += &format!(" {key}=\"{}\"", escape(text)),
            (_, Value::Bool(is_true)) if key != "value" => attributes += &format!(" {key}=\"{}\"", u8::from(*is_true)),
            _ => attributes += &format!(" {key}=\"{value}\""),
        }
    }
    format!("<{tag}{attributes}>{children}</{tag}>\n")
}
