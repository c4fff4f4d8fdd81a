//! A minimal XML tree, with a parser that limits the nesting depth.

use std::{error::Error, fmt::Display, io, str::FromStr};

use quick_xml::{
    Reader, Writer, XmlVersion,
    escape::unescape,
    events::{BytesDecl, BytesStart, BytesText, Event},
};

use crate::content::{Code, Diagnostic, syntax::MAX_NESTING_DEPTH};

#[derive(Default)]
pub struct XmlElement<'a> {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Self>,
    pub text: String,
    /// The source text of the document, and the byte offset of this element in it.
    location: (&'a str, usize),
}

impl<'a> XmlElement<'a> {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Parses `source`, and returns its root element.
    pub fn parse(source: &'a str) -> Result<Self, Diagnostic> {
        let mut reader = Reader::from_str(source);
        let mut open_elements = Vec::<Self>::new();
        reader.config_mut().expand_empty_elements = true;
        loop {
            let location = (source, reader.buffer_position() as usize);
            let mut process_event = || -> Result<Option<Self>, Box<dyn Error>> {
                let text = match reader.read_event()? {
                    Event::Start(_) if open_elements.len() >= MAX_NESTING_DEPTH => {
                        return Err(format!("nested past the limit of {MAX_NESTING_DEPTH} levels").into());
                    }
                    Event::Start(tag) => {
                        return Self::from_start_tag(&tag, location)
                            .map(|started_element| open_elements.push(started_element))
                            .map(|()| None);
                    }
                    Event::End(_) => return Ok(open_elements.pop()),
                    Event::Text(text) => text.decode()?.into_owned(),
                    Event::CData(text) => text.decode()?.into_owned(),
                    Event::GeneralRef(entity) => unescape(&format!("&{};", entity.decode()?))?.into_owned(),
                    Event::Eof => return Err("unexpected end of file".into()),
                    _ => return Ok(None),
                };
                if let Some(element) = open_elements.last_mut() {
                    element.text += &text;
                }
                Ok(None)
            };
            let closed_element =
                process_event().map_err(|error| Self { location, ..Self::default() }.create_diagnostic(error))?;
            match (closed_element, open_elements.last_mut()) {
                (Some(child), Some(parent)) => parent.children.push(child),
                (Some(root), None) => return Ok(root),
                (None, _) => {}
            }
        }
    }

    fn from_start_tag(tag: &BytesStart, location: (&'a str, usize)) -> Result<Self, Box<dyn Error>> {
        let mut element = Self { location, ..Self::new(decode_name(tag.name().as_ref())?) };
        for attribute in tag.attributes() {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            element = element.with_attribute(decode_name(attribute.key.as_ref())?, value);
        }
        Ok(element)
    }

    /// Creates a syntax error located at this element.
    pub fn create_diagnostic(&self, message: impl Display) -> Diagnostic {
        let start = self.location.0.floor_char_boundary(self.location.1);
        Diagnostic::new(Code::Syntax, message).with_span(self.location.0, start..start)
    }

    pub fn parse_optional_attribute<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Diagnostic> {
        let value = self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value);
        let parse = |value: &String| {
            value.parse().map_err(|error| self.create_diagnostic(format!("{name}={value:?}: {error}")))
        };
        value.map(parse).transpose()
    }

    /// Parses the attribute `name`, or returns the default of `T` if it is absent.
    pub fn parse_attribute<T: FromStr<Err: Display> + Default>(&self, name: &str) -> Result<T, Diagnostic> {
        self.parse_optional_attribute(name).map(Option::unwrap_or_default)
    }

    pub fn iter_children(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn find_child(&self, name: &'static str) -> Option<&Self> {
        self.iter_children(name).next()
    }

    pub fn with_attribute(mut self, name: &str, value: impl Display) -> Self {
        self.attributes.push((name.into(), value.to_string()));
        self
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn with_text(self, text: String) -> Self {
        Self { text, ..self }
    }

    /// Serializes an XML document with this element as its root.
    pub fn to_document(&self) -> io::Result<Vec<u8>> {
        let mut writer = Writer::new_with_indent(Vec::new(), b' ', 1);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        self.write(&mut writer)?;
        Ok(writer.into_inner())
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let attributes = self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let tag = writer.create_element(&self.name).with_attributes(attributes);
        if !self.text.is_empty() {
            tag.write_text_content(BytesText::new(&self.text))?;
        } else if self.children.is_empty() {
            tag.write_empty()?;
        } else {
            tag.write_inner_content(|writer| self.children.iter().try_for_each(|child| child.write(writer)))?;
        }
        Ok(())
    }
}

/// Rejects a name that contains whitespace. `quick_xml` treats a no-break space as part of a name, so the element or
/// attribute would be silently ignored.
fn decode_name(bytes: &[u8]) -> Result<&str, Box<dyn Error>> {
    let name = str::from_utf8(bytes)?;
    match name.chars().find(|character| character.is_whitespace()) {
        Some(space) => Err(format!("a tag has the character {space:?}; replace it with a plain space").into()),
        None => Ok(name),
    }
}
