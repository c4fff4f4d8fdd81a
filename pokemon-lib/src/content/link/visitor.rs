//! The visitor that linking, checking and renaming share. Each document type lists its contents once, in [`Visit`].

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::RangeInclusive,
};

use crate::content::{
    diagnostic::Code,
    id::{Id, Kind, MapRef, Name, Ref, Tag},
    model::Actor,
    syntax::PathSegment,
};

/// An item that a [`Visitor`] passes to its callback.
pub enum VisitItem<'a> {
    /// A reference to a document. The callback may change `name`, and sets `index` when linking.
    Reference { kind: Kind, name: &'a mut Name, index: &'a mut u16 },
    /// A file whose name is derived from the document's id, such as a species' front sprite.
    Implied { kind: Kind, name: &'a str, index: &'a mut u16, required: bool },
    /// A marker on a map.
    Marker { map: &'a MapRef, marker: &'a mut Name },
    /// A marker on the map that the player is on when the script runs.
    LocalMarker(&'a mut Name),
    /// The player, or an NPC on the map that the player is on when the script runs.
    Actor(&'a mut Actor),
    /// The name of a flag, which the callback may change.
    Flag(&'a mut Name),
    /// The name of a counter, which the callback may change.
    Counter(&'a mut Name),
    /// Text in which the placeholders of scripts, such as `{player}` and counters, are filled in.
    Dialogue(&'a mut String),
    /// An invalid value. Where that is needed for safety, the visit has replaced it with a valid one.
    Invalid { code: Code, message: String },
}

/// A value that reports its references and invalid fields to a [`Visitor`].
pub trait Visit {
    fn visit(&mut self, visitor: &mut Visitor);
}

/// A traversal of a value, which tracks the path from the root to the current field.
pub struct Visitor<'a> {
    owner: &'a str,
    path: Vec<PathSegment>,
    callback: &'a mut dyn FnMut(&[PathSegment], VisitItem),
}

impl Visitor<'_> {
    /// Visits `value`, the document with the id `owner`, and passes each item and its path to `callback`.
    pub fn run(value: &mut impl Visit, owner: &str, mut callback: impl FnMut(&[PathSegment], VisitItem)) {
        value.visit(&mut Visitor { owner, path: Vec::new(), callback: &mut callback });
    }

    /// The id of the document.
    pub fn owner(&self) -> &str {
        self.owner
    }

    /// Passes `item` to the callback, with the current path.
    pub fn report(&mut self, item: VisitItem) {
        (self.callback)(&self.path, item);
    }

    /// Runs `visit_inner` with `segment` appended to the path.
    pub fn with_segment(&mut self, segment: impl Into<PathSegment>, visit_inner: impl FnOnce(&mut Self)) {
        self.path.push(segment.into());
        visit_inner(self);
        self.path.pop();
    }

    /// Visits `value`, the field or element at `segment`.
    pub fn visit_child(&mut self, segment: impl Into<PathSegment>, value: &mut impl Visit) {
        self.with_segment(segment, |visitor| value.visit(visitor));
    }

    /// Reports that the value at `segment` is invalid.
    pub fn report_invalid(&mut self, segment: impl Into<PathSegment>, code: Code, message: impl fmt::Display) {
        self.with_segment(segment, |visitor| visitor.report(VisitItem::Invalid { code, message: message.to_string() }));
    }

    pub fn visit_flag(&mut self, segment: impl Into<PathSegment>, flag: &mut Name) {
        self.with_segment(segment, |visitor| visitor.report(VisitItem::Flag(flag)));
    }

    pub fn visit_counter(&mut self, segment: impl Into<PathSegment>, counter: &mut Name) {
        self.with_segment(segment, |visitor| visitor.report(VisitItem::Counter(counter)));
    }

    pub fn visit_dialogue(&mut self, segment: impl Into<PathSegment>, text: &mut String) {
        self.with_segment(segment, |visitor| visitor.report(VisitItem::Dialogue(text)));
    }

    /// If `value` is outside `range`, reports it and clamps it.
    pub fn check_range<T: Ord + Copy + fmt::Display>(
        &mut self,
        segment: impl Into<PathSegment>,
        value: &mut T,
        range: RangeInclusive<T>,
    ) {
        if !range.contains(value) {
            self.report_invalid(
                segment,
                Code::OutOfRange,
                format!("{value} is not from {} to {}", range.start(), range.end()),
            );
            *value = (*value).clamp(*range.start(), *range.end());
        }
    }

    /// Visits `list`, and reports a length outside `length`. Excess elements are kept, and readers of the list ignore
    /// them.
    pub fn visit_list<T: Visit>(&mut self, field: &'static str, list: &mut Vec<T>, length: RangeInclusive<usize>) {
        if !length.contains(&list.len()) {
            let (minimum, maximum) = length.into_inner();
            self.report_invalid(
                field,
                Code::OutOfRange,
                format!("`{field}` has {} entries, not from {minimum} to {maximum}", list.len()),
            );
        }
        self.visit_child(field, list);
    }

    /// Links the file called `prefix` + the document's id + `suffix`.
    pub fn link_implied_file<T: Tag>(&mut self, prefix: &str, suffix: &str, required: bool) -> Id<T> {
        let name = format!("{prefix}{}{suffix}", self.owner);
        let mut index = 0;
        self.report(VisitItem::Implied { kind: T::KIND, name: &name, index: &mut index, required });
        Id::new(index)
    }
}

impl From<&'static str> for PathSegment {
    fn from(field: &'static str) -> Self {
        Self::Field(field)
    }
}

impl From<usize> for PathSegment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Visits the listed fields of a struct, each under its own name.
macro_rules! fields {
    ($walk:ident, $value:ident: $($field:ident),+) => {{
        $($walk.visit_child(stringify!($field), &mut $value.$field);)+
    }};
}
pub(crate) use fields;

impl<T: Tag> Visit for Ref<T> {
    fn visit(&mut self, visitor: &mut Visitor) {
        visitor.report(VisitItem::Reference { kind: T::KIND, name: &mut self.name, index: &mut self.id.0 });
    }
}

impl<T: Visit> Visit for Option<T> {
    fn visit(&mut self, visitor: &mut Visitor) {
        if let Some(value) = self {
            value.visit(visitor);
        }
    }
}

impl<T: Visit> Visit for Vec<T> {
    fn visit(&mut self, visitor: &mut Visitor) {
        for (index, value) in self.iter_mut().enumerate() {
            visitor.visit_child(index, value);
        }
    }
}

impl<T: Tag> Visit for BTreeSet<Ref<T>> {
    fn visit(&mut self, visitor: &mut Visitor) {
        let mut references: Vec<_> = std::mem::take(self).into_iter().collect();
        references.visit(visitor);
        self.extend(references);
    }
}

/// Visits the keys. A key is never renamed to an existing key, which would lose a value.
impl<T: Tag, V> Visit for BTreeMap<Ref<T>, V> {
    fn visit(&mut self, visitor: &mut Visitor) {
        let mut remaining = std::mem::take(self);
        while let Some((original, value)) = remaining.pop_first() {
            let mut key = original.clone();
            visitor.visit_child(PathSegment::Key(original.name.to_string()), &mut key);
            let is_taken = self.contains_key(&key) || remaining.contains_key(&key);
            self.insert(if is_taken { Ref::new(original.name) } else { key }, value);
        }
    }
}
