//! Converts an exported map to XML elements.

use crate::authoring::import::tiled::file::{
    format::{CustomProperties, Gid, LayerData, TmxLayer, TmxLayerKind, TmxMap, TmxObject, TmxTile, TmxTileset},
    properties::parse_checkbox,
    xml::XmlElement,
};

pub fn encode_map(map: &TmxMap) -> XmlElement<'static> {
    (XmlElement::new("map").with_attribute("version", map.version.as_str().unwrap_or_default()))
        .with_attribute("orientation", &map.orientation)
        .with_attribute("renderorder", &map.renderorder)
        .with_attribute("width", map.width)
        .with_attribute("height", map.height)
        .with_attribute("tilewidth", map.tilewidth)
        .with_attribute("tileheight", map.tileheight)
        .with_attribute("nextobjectid", map.nextobjectid)
        .with_children(encode_properties(&map.properties))
        .with_children(map.tilesets.iter().map(encode_tileset))
        .with_children(map.layers.iter().map(encode_layer))
}

fn encode_tileset(tileset: &TmxTileset) -> XmlElement<'static> {
    (XmlElement::new("tileset").with_attribute("firstgid", tileset.firstgid).with_attribute("name", &tileset.name))
        .with_attribute("tilewidth", tileset.tilewidth)
        .with_attribute("tileheight", tileset.tileheight)
        .with_attribute("spacing", tileset.spacing)
        .with_attribute("margin", tileset.margin)
        .with_attribute("tilecount", tileset.tilecount)
        .with_attribute("columns", tileset.columns)
        .with_children(encode_properties(&tileset.properties))
        .with_children([encode_image(&tileset.image)
            .with_attribute("width", tileset.imagewidth)
            .with_attribute("height", tileset.imageheight)])
        .with_children(tileset.tiles.iter().map(encode_tile))
}

fn encode_tile(tile: &TmxTile) -> XmlElement<'static> {
    let frames = tile.animation.iter().map(|frame| {
        XmlElement::new("frame").with_attribute("tileid", frame.tileid).with_attribute("duration", frame.duration)
    });
    XmlElement::new("tile")
        .with_attribute("id", tile.id)
        .with_children(encode_properties(&tile.properties))
        .with_children(encode_list("animation", frames))
}

fn encode_layer(layer: &TmxLayer) -> XmlElement<'static> {
    let create_element = |name: &str| {
        (XmlElement::new(name).with_attribute("name", &layer.name))
            .with_attribute("visible", u8::from(layer.visible != Some(false)))
            .with_attribute("locked", u8::from(layer.locked))
            .with_attribute("opacity", layer.opacity.unwrap_or(1.0))
            .with_children(encode_properties(&layer.properties))
    };
    match &layer.whole.data {
        Some(LayerData::Numbers(gids)) => {
            let format_row = |row: &[Gid]| row.iter().map(|gid| gid.0.to_string()).collect::<Vec<_>>().join(",");
            let lines: Vec<String> = gids.chunks(layer.whole.width.max(1) as usize).map(format_row).collect();
            let data = XmlElement::new("data")
                .with_attribute("encoding", "csv")
                .with_text(format!("\n{}\n", lines.join(",\n")));
            create_element("layer")
                .with_attribute("width", layer.whole.width)
                .with_attribute("height", layer.whole.height)
                .with_children([data])
        }
        _ if layer.kind == TmxLayerKind::ImageLayer => {
            create_element("imagelayer").with_children((!layer.image.is_empty()).then(|| encode_image(&layer.image)))
        }
        _ => create_element("objectgroup").with_children(layer.objects.iter().map(encode_object)),
    }
}

fn encode_object(object: &TmxObject) -> XmlElement<'static> {
    (XmlElement::new("object")
        .with_attribute("id", object.id)
        .with_attribute("name", &object.name)
        .with_attribute("type", &object.kind))
    .with_attribute("x", object.x)
    .with_attribute("y", object.y)
    .with_attribute("width", object.width)
    .with_attribute("height", object.height)
    .with_children(encode_properties(&object.properties))
}

fn encode_image(path: &str) -> XmlElement<'static> {
    XmlElement::new("image").with_attribute("source", path)
}

fn encode_properties(properties: &CustomProperties) -> Option<XmlElement<'static>> {
    let encode_property = |(name, value): (&String, &String)| {
        let mut element = XmlElement::new("property").with_attribute("name", name);
        if parse_checkbox(name, value).is_some() {
            element = element.with_attribute("type", "bool");
        }
        // XML parsers normalize line breaks and tabs in an attribute to spaces.
        if value.contains(char::is_control) {
            element.with_text(value.clone())
        } else {
            element.with_attribute("value", value)
        }
    };
    encode_list("properties", properties.0.iter().map(encode_property))
}

fn encode_list(name: &str, entries: impl Iterator<Item = XmlElement<'static>>) -> Option<XmlElement<'static>> {
    Some(XmlElement::new(name).with_children(entries)).filter(|list| !list.children.is_empty())
}
