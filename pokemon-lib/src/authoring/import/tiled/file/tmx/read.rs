//! Converts XML elements to Tiled's document types.

use serde_json::Value;

use crate::{
    authoring::import::tiled::file::{
        format::{
            CustomProperties, Gid, LayerData, ObjectTemplate, TileChunk, TmxFrame, TmxLayer, TmxLayerKind, TmxMap,
            TmxObject, TmxTile, TmxTileset, Vertex, WangSet,
        },
        xml::XmlElement,
    },
    content::Diagnostic,
};

type ParseResult<T> = Result<T, Diagnostic>;

pub fn parse_map(element: &XmlElement) -> ParseResult<TmxMap> {
    Ok(TmxMap {
        version: Value::Null,
        class: element.parse_attribute("class")?,
        orientation: element.parse_attribute("orientation")?,
        renderorder: element.parse_attribute("renderorder")?,
        width: element.parse_attribute("width")?,
        height: element.parse_attribute("height")?,
        tilewidth: element.parse_attribute("tilewidth")?,
        tileheight: element.parse_attribute("tileheight")?,
        infinite: parse_flag(element, "infinite")? == Some(true),
        nextobjectid: 0,
        backgroundcolor: element.parse_optional_attribute("backgroundcolor")?,
        properties: parse_properties(element)?,
        tilesets: element.iter_children("tileset").map(parse_tileset).collect::<ParseResult<_>>()?,
        layers: parse_layers(element)?,
    })
}

pub fn parse_tileset(element: &XmlElement) -> ParseResult<TmxTileset> {
    let offset = element
        .find_child("tileoffset")
        .map(|offset| ParseResult::Ok(Vertex { x: offset.parse_attribute("x")?, y: offset.parse_attribute("y")? }));
    Ok(TmxTileset {
        firstgid: element.parse_attribute("firstgid")?,
        source: element.parse_optional_attribute("source")?,
        name: element.parse_attribute("name")?,
        class: element.parse_attribute("class")?,
        properties: parse_properties(element)?,
        columns: element.parse_attribute("columns")?,
        wangsets: element
            .iter_children("wangsets")
            .flat_map(|list| list.iter_children("wangset"))
            .map(parse_wang_set)
            .collect::<ParseResult<_>>()?,
        tilewidth: element.parse_attribute("tilewidth")?,
        tileheight: element.parse_attribute("tileheight")?,
        margin: element.parse_attribute("margin")?,
        spacing: element.parse_attribute("spacing")?,
        image: parse_image_source(element)?,
        transparentcolor: element
            .find_child("image")
            .map_or(Ok(None), |image| image.parse_optional_attribute("trans"))?,
        tileoffset: offset.transpose()?.unwrap_or_default(),
        objectalignment: element.parse_attribute("objectalignment")?,
        tilerendersize: element.parse_attribute("tilerendersize")?,
        tiles: element.iter_children("tile").map(parse_tile).collect::<ParseResult<_>>()?,
        ..TmxTileset::default()
    })
}

fn parse_wang_set(element: &XmlElement) -> ParseResult<WangSet> {
    let colors = element.iter_children("wangcolor").map(parse_wang_set).collect::<ParseResult<_>>()?;
    Ok(WangSet { name: element.parse_attribute("name")?, properties: parse_properties(element)?, colors })
}

pub fn parse_template(element: &XmlElement) -> ParseResult<ObjectTemplate> {
    Ok(ObjectTemplate {
        tileset: element.find_child("tileset").map(parse_tileset).transpose()?,
        object: parse_object(
            element.find_child("object").ok_or_else(|| element.create_diagnostic("the template has no object"))?,
        )?,
    })
}

fn parse_tile(element: &XmlElement) -> ParseResult<TmxTile> {
    let parse_frame = |frame: &XmlElement| {
        Ok(TmxFrame { tileid: frame.parse_attribute("tileid")?, duration: frame.parse_attribute("duration")? })
    };
    Ok(TmxTile {
        id: element.parse_attribute("id")?,
        class: element.parse_optional_attribute("class")?.map_or_else(|| element.parse_attribute("type"), Ok)?,
        image: parse_image_source(element)?,
        part: parse_rectangle(element)?,
        properties: parse_properties(element)?,
        animation: element
            .iter_children("animation")
            .flat_map(|animation| animation.iter_children("frame"))
            .map(parse_frame)
            .collect::<ParseResult<_>>()?,
        objectgroup: element
            .find_child("objectgroup")
            .map(|group| parse_layer(group, TmxLayerKind::ObjectGroup))
            .transpose()?,
    })
}

/// Returns the path of the `image` child of `element`, or a data URL if the image is embedded, as in the JSON format.
fn parse_image_source(element: &XmlElement) -> ParseResult<String> {
    let Some(image) = element.find_child("image") else { return Ok(String::new()) };
    image
        .find_child("data")
        .map_or_else(|| image.parse_attribute("source"), |data| Ok(format!("data:image/png;base64,{}", data.text)))
}

fn parse_layers(element: &XmlElement) -> ParseResult<Vec<TmxLayer>> {
    let get_kind = |child: &XmlElement| match child.name.as_str() {
        "layer" => Some(TmxLayerKind::TileLayer),
        "objectgroup" => Some(TmxLayerKind::ObjectGroup),
        "imagelayer" => Some(TmxLayerKind::ImageLayer),
        "group" => Some(TmxLayerKind::Group),
        _ => None,
    };
    element.children.iter().filter_map(|child| Some(parse_layer(child, get_kind(child)?))).collect()
}

fn parse_layer(element: &XmlElement, kind: TmxLayerKind) -> ParseResult<TmxLayer> {
    let mut layer = TmxLayer {
        kind,
        name: element.parse_attribute("name")?,
        class: element.parse_attribute("class")?,
        visible: parse_flag(element, "visible")?,
        opacity: element.parse_optional_attribute("opacity")?,
        offsetx: element.parse_attribute("offsetx")?,
        offsety: element.parse_attribute("offsety")?,
        parallaxx: element.parse_optional_attribute("parallaxx")?,
        parallaxy: element.parse_optional_attribute("parallaxy")?,
        tintcolor: element.parse_optional_attribute("tintcolor")?,
        mode: element.parse_optional_attribute("mode")?,
        properties: parse_properties(element)?,
        objects: element.iter_children("object").map(parse_object).collect::<ParseResult<_>>()?,
        layers: parse_layers(element)?,
        ..TmxLayer::default()
    };
    if let Some(data) = element.find_child("data") {
        layer.encoding = data.parse_attribute("encoding")?;
        layer.compression = data.parse_optional_attribute("compression")?;
        let parse_chunk = |bounds_element: &XmlElement, tiles: &XmlElement| {
            let parse_tile_elements = || {
                tiles.iter_children("tile").map(|tile| tile.parse_attribute("gid").map(Gid)).collect::<ParseResult<_>>()
            };
            let data = if layer.encoding.is_empty() {
                LayerData::Numbers(parse_tile_elements()?)
            } else {
                LayerData::Text(tiles.text.clone())
            };
            ParseResult::Ok(TileChunk { data: Some(data), ..parse_rectangle(bounds_element)? })
        };
        layer.chunks = data
            .iter_children("chunk")
            .map(|chunk_element| parse_chunk(chunk_element, chunk_element))
            .collect::<ParseResult<_>>()?;
        layer.whole = parse_chunk(element, data)?;
    }
    Ok(layer)
}

fn parse_rectangle(element: &XmlElement) -> ParseResult<TileChunk> {
    Ok(TileChunk {
        x: element.parse_attribute("x")?,
        y: element.parse_attribute("y")?,
        width: element.parse_attribute("width")?,
        height: element.parse_attribute("height")?,
        data: None,
    })
}

fn parse_object(element: &XmlElement) -> ParseResult<TmxObject> {
    Ok(TmxObject {
        id: element.parse_attribute("id")?,
        name: element.parse_attribute("name")?,
        kind: element.parse_attribute("type")?,
        class: element.parse_attribute("class")?,
        x: element.parse_attribute("x")?,
        y: element.parse_attribute("y")?,
        width: element.parse_attribute("width")?,
        height: element.parse_attribute("height")?,
        rotation: element.parse_attribute("rotation")?,
        visible: parse_flag(element, "visible")?,
        properties: parse_properties(element)?,
        gid: element.parse_optional_attribute("gid")?.map(Gid),
        ellipse: element.find_child("ellipse").is_some(),
        polygon: element.find_child("polygon").map_or(Ok(Vec::new()), parse_vertices)?,
        polyline: element.find_child("polyline").map_or(Ok(Vec::new()), parse_vertices)?,
        text: element.find_child("text").map(|text| text.text.as_str().into()),
        template: element.parse_optional_attribute("template")?,
    })
}

fn parse_vertices(element: &XmlElement) -> ParseResult<Vec<Vertex>> {
    let parse_vertex =
        |pair: &str| pair.split_once(',').and_then(|(x, y)| Some(Vertex { x: x.parse().ok()?, y: y.parse().ok()? }));
    let points: Option<_> = element.parse_attribute::<String>("points")?.split_whitespace().map(parse_vertex).collect();
    points.ok_or_else(|| element.create_diagnostic("the points must be pairs of numbers"))
}

fn parse_properties(element: &XmlElement) -> ParseResult<CustomProperties> {
    let mut properties = CustomProperties::default();
    for (name, value) in parse_members(element)? {
        properties.insert(&name, &value);
    }
    Ok(properties)
}

/// The name and the JSON value of each property of `element`.
fn parse_members(element: &XmlElement) -> ParseResult<Vec<(String, Value)>> {
    let parse_member = |property: &XmlElement| {
        let value = match property.parse_attribute::<String>("type")?.as_str() {
            "class" | "list" => Value::Object(parse_members(property)?.into_iter().collect()),
            // Multi-line text is the element's content.
            _ => property.parse_optional_attribute("value")?.unwrap_or(property.text.clone()).into(),
        };
        Ok((property.parse_attribute("name")?, value))
    };
    element.iter_children("properties").flat_map(|list| list.iter_children("property")).map(parse_member).collect()
}

fn parse_flag(element: &XmlElement, name: &str) -> ParseResult<Option<bool>> {
    Ok(element.parse_optional_attribute::<u8>(name)?.map(|value| value != 0))
}
