//! Parses an SVG drawing into a list of flat shapes, back to front.

use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{self, Node, Paint, roxmltree},
};

use super::relief::ScalarField;
use crate::engine::{Colour, Point, Rect};

/// Shapes are drawn at this many times the size, then averaged.
pub const OVERSAMPLE: i32 = 4;
/// In pixels. Larger drawings are rejected, because baking needs a few hundred bytes per pixel.
const MAX_DRAWING_SIDE: f32 = 1024.0;
/// Each shape is rendered separately in one colour, so these elements would be missing from the image.
const UNSUPPORTED_ELEMENTS: [&str; 10] =
    ["clipPath", "filter", "image", "linearGradient", "mask", "pattern", "radialGradient", "style", "text", "use"];

/// How a shape is shaded, as selected by its `class` attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShapeRole {
    Part,
    Join,
    Plane,
    Mark,
    Flat,
    Glow,
    Shadow,
}

/// A parsed SVG art source.
pub struct SvgDrawing {
    pub size: Point,
    /// Whether the root's class is `bare`, which leaves out the outer outline.
    pub is_bare: bool,
    pub shapes: Vec<SvgShape>,
}

/// One top-level element of a drawing.
pub struct SvgShape {
    pub role: ShapeRole,
    pub colour: Colour,
    tree: usvg::Tree,
}

impl SvgDrawing {
    pub fn parse(svg: &str) -> Result<Self, String> {
        let document = roxmltree::Document::parse(svg).map_err(|error| error.to_string())?;
        let root = document.root_element();
        let view_box = root.attribute("viewBox").ok_or("the <svg> element needs a viewBox")?;
        let add_line_number = |element: roxmltree::Node, message: String| {
            format!("line {}: {message}", document.text_pos_at(element.range().start).row)
        };
        if let Some(element) =
            root.descendants().find(|element| UNSUPPORTED_ELEMENTS.contains(&element.tag_name().name()))
        {
            let name = element.tag_name().name();
            return Err(add_line_number(
                element,
                format!("<{name}> cannot be baked; draw plain shapes, each with its own `fill`"),
            ));
        }
        // An SVG could otherwise include any file on the machine.
        let image_href = usvg::ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        };
        let (options, resolvers) = (usvg::Options::default(), usvg::Resolvers { image_href });
        let namespaces: String = (root.namespaces())
            .filter_map(|namespace| Some(format!(" xmlns:{}=\"{}\"", namespace.name()?, namespace.uri())))
            .collect();
        let parse_fragment = |body: &str| {
            let svg =
                format!(r#"<svg xmlns="http://www.w3.org/2000/svg"{namespaces} viewBox="{view_box}">{body}</svg>"#);
            usvg::Tree::from_str(&svg, &options, &resolvers).map_err(|error| error.to_string())
        };
        let size = parse_fragment("")?.size();
        if size.width().max(size.height()) > MAX_DRAWING_SIDE {
            return Err(format!("the viewBox is past the limit of {MAX_DRAWING_SIDE} pixels a side"));
        }
        let mut shapes = Vec::new();
        for element in root.children().filter(roxmltree::Node::is_element) {
            let shape =
                parse_fragment(&svg[element.range()]).and_then(|tree| SvgShape::new(tree, element.attribute("class")));
            shapes.extend(shape.map_err(|message| add_line_number(element, message))?);
        }
        let size = Point::new(size.width().ceil() as i32, size.height().ceil() as i32);
        Ok(Self { size, is_bare: root.attribute("class") == Some("bare"), shapes })
    }
}

impl SvgShape {
    /// `None` for an element that draws nothing, such as a title.
    fn new(tree: usvg::Tree, class: Option<&str>) -> Result<Option<Self>, String> {
        let role = match class.unwrap_or("") {
            "" => ShapeRole::Part,
            "join" => ShapeRole::Join,
            "plane" => ShapeRole::Plane,
            "mark" => ShapeRole::Mark,
            "flat" => ShapeRole::Flat,
            "glow" => ShapeRole::Glow,
            "shadow" => ShapeRole::Shadow,
            other => return Err(format!("the class `{other}` is not join, plane, mark, flat, glow or shadow")),
        };
        let mut paints = Vec::new();
        collect_paints(tree.root(), &mut paints);
        paints.dedup();
        match paints[..] {
            [] => Ok(None),
            [Some(colour)] => Ok(Some(Self { role, colour, tree })),
            _ => Err("a shape or group must have one flat colour".into()),
        }
    }

    /// The pixels that the shape may cover when drawn at `scale`, plus a margin for the falloff of its height field.
    pub fn compute_bounds(&self, scale: f32) -> Rect {
        let Some(area) = self.tree.root().abs_stroke_bounding_box() else { return Rect::default() };
        let [left, top, right, bottom] =
            [area.left(), area.top(), area.right(), area.bottom()].map(|edge| (edge * scale).clamp(-1e6, 1e6) as i32);
        let bounds = Rect::new(left, top, right - left + 1, bottom - top + 1);
        bounds.inset(-2 - bounds.w.min(bounds.h) / 4)
    }

    /// How much of each oversampled pixel of `area` the shape covers.
    pub fn render_coverage(&self, scale: f32, area: Rect) -> Option<ScalarField> {
        let oversampled_area = Rect::at(area.corner() * OVERSAMPLE, area.size() * OVERSAMPLE);
        let mut pixmap = Pixmap::new(oversampled_area.w.try_into().ok()?, oversampled_area.h.try_into().ok()?)?;
        let scale = scale * OVERSAMPLE as f32;
        let transform =
            Transform::from_scale(scale, scale).post_translate(-oversampled_area.x as f32, -oversampled_area.y as f32);
        resvg::render(&self.tree, transform, &mut pixmap.as_mut());
        let values = pixmap.pixels().iter().map(|pixel| f32::from(pixel.alpha()) / 255.0).collect();
        Some(ScalarField { width: oversampled_area.w as usize, height: oversampled_area.h as usize, values })
    }
}

/// The colour of each path in a group: its fill, or else its stroke. `None` is a gradient or a pattern.
fn collect_paints(group: &usvg::Group, paints: &mut Vec<Option<Colour>>) {
    for node in group.children() {
        match node {
            Node::Group(inner) => collect_paints(inner, paints),
            Node::Path(path) => {
                let paint = path.fill().map(usvg::Fill::paint).or(path.stroke().map(usvg::Stroke::paint));
                paints.extend(paint.map(|paint| match paint {
                    Paint::Color(colour) => Some(Colour([colour.red, colour.green, colour.blue, 255])),
                    _ => None,
                }));
            }
            _ => {}
        }
    }
}
