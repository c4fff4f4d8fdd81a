//! The compiled form of a pack: linked documents in tables, looked up by index.

// Embedders use this module, though its parent is hidden.
#![deny(missing_docs)]

use std::{
    collections::{BTreeSet, HashMap},
    iter::repeat_n,
    ops::Index,
    sync::{Arc, OnceLock},
};

use super::{
    catalogue::{CollectionFamily, DocumentKind, DocumentValue, PerKind, each_kind},
    layout::{MapLayout, SceneryTables},
    visitor::{Visit, VisitItem, Visitor},
};
use crate::{
    content::{
        id::{Id, Kind, MapId, Name, Namespace, Ref, Tag, tag},
        io::pack::{Document, DocumentMap, Pack, diff_documents, normalize_name},
        locale::text::Text,
        model::{Formulas, Manifest},
    },
    engine::{Image, Point},
};

/// The target of a reference: a kind, and a row of its table. Row 0 stands for any missing name.
type LinkTarget = (Kind, u16);

/// The compiled documents of one kind. Row 0 is the placeholder. A row outlives its document, so no id dangles.
#[derive(Clone)]
pub struct Table<K: DocumentKind> {
    pub(crate) rows: Arc<[Arc<K::Value>]>,
    /// The targets of each row's references. A row is linked again only when one of them is added or removed.
    links: Arc<Vec<Arc<[LinkTarget]>>>,
    pub(crate) name_index: Arc<NameIndex<K>>,
    pub(crate) compiled_from: DocumentMap<K>,
}

/// The mapping between names and rows.
#[derive(Clone)]
pub(crate) struct NameIndex<K: DocumentKind> {
    names: Vec<Name>,
    /// The documents that are in the pack now.
    present_ids: HashMap<Name, Id<K>>,
    /// The values of `present_ids`, sorted by name.
    sorted_ids: Vec<Id<K>>,
    /// The documents that were removed. One that is added again gets the same row.
    removed_ids: HashMap<Name, Id<K>>,
}

impl<K: DocumentKind> Default for Table<K> {
    fn default() -> Self {
        let (present_ids, sorted_ids, removed_ids, compiled_from) = Default::default();
        let name_index = Arc::new(NameIndex { names: vec![Name::default()], present_ids, sorted_ids, removed_ids });
        Self { rows: [Arc::default()].into(), links: vec![Arc::default()].into(), name_index, compiled_from }
    }
}

impl<K: DocumentKind> Table<K> {
    /// The id of the document called `name`, in any Unicode normalization form.
    pub fn find_id(&self, name: &str) -> Option<Id<K>> {
        let find_composed = || self.name_index.present_ids.get(&*normalize_name(name));
        self.name_index.present_ids.get(name).or_else(|| (!name.is_ascii()).then(find_composed)?).copied()
    }

    /// The ids of the documents in the pack, sorted by name.
    pub fn ids(&self) -> &[Id<K>] {
        &self.name_index.sorted_ids
    }

    /// The row of `id`, as an `Arc` that can outlive this version of the content.
    #[inline]
    pub fn get_shared(&self, id: Id<K>) -> &Arc<K::Value> {
        self.rows.get(id.index()).unwrap_or_else(|| &self.rows[0])
    }

    /// Gives each name in `documents` an id, and adds to `stale_links` the links that may now resolve differently.
    fn assign_ids(&mut self, documents: &DocumentMap<K>, stale_links: &mut BTreeSet<LinkTarget>) {
        let mut changes =
            diff_documents(&self.compiled_from, documents).filter(|(_, versions)| versions.contains(&None)).peekable();
        if changes.peek().is_none() {
            return;
        }
        let NameIndex { names, present_ids, sorted_ids, removed_ids } = Arc::make_mut(&mut self.name_index);
        for (name, [_, added_document]) in changes {
            if let Some(id) = present_ids.remove(name) {
                removed_ids.insert(name.clone(), id);
                stale_links.insert((K::KIND, id.0));
            } else if added_document.is_some()
                && let Some(id) = removed_ids.remove(name).or_else(|| u16::try_from(names.len()).ok().map(Id::new))
            {
                names.extend((id.index() == names.len()).then(|| name.clone()));
                present_ids.insert(name.clone(), id);
                sorted_ids.push(id);
                stale_links.insert((K::KIND, 0));
            }
        }
        sorted_ids.retain(|id| !stale_links.contains(&(K::KIND, id.0)));
        sorted_ids.sort_by_key(|id| &names[id.index()]);
        let placeholders = repeat_n(&self.rows[0], names.len() - self.rows.len());
        self.rows = self.rows.iter().chain(placeholders).cloned().collect();
        Arc::make_mut(&mut self.links).resize(names.len(), Arc::default());
    }

    /// The names of the documents that have any of `links`.
    fn iter_dependents<'a>(&'a self, links: &'a BTreeSet<LinkTarget>) -> impl Iterator<Item = &'a Name> {
        let candidates = if links.is_empty() { &[] } else { self.ids() };
        let dependents = candidates.iter().filter(|id| self.links[id.index()].iter().any(|link| links.contains(link)));
        dependents.map(|id| &self.name_index.names[id.index()])
    }
}

#[derive(Clone, Default)]
struct TableFamily;

impl CollectionFamily for TableFamily {
    type Of<K: DocumentKind> = Table<K>;
}

/// The compiled, read-only data that a game runs on. Indexing it with an [`Id`] or a [`Ref`] never fails.
#[derive(Clone, Default)]
pub struct Content {
    manifest: Arc<Manifest>,
    /// A copy of `manifest.formulas`, which a battle reads without a pointer dereference.
    formulas: Formulas,
    tables: PerKind<TableFamily>,
    /// Each is computed on first use, since a game or a command seldom needs many.
    layouts: Arc<[Arc<OnceLock<MapLayout>>]>,
}

impl Content {
    /// Links `pack` for play. It never fails: a broken or missing document becomes a placeholder.
    pub fn compile(pack: &Pack) -> Arc<Self> {
        Self::default().recompile(pack)
    }

    /// Compiles `pack`, an edited version of this content's pack. Ids keep their meaning, unchanged rows are shared,
    /// and a document that is now broken keeps its last valid version.
    #[doc(hidden)]
    pub fn recompile(&self, pack: &Pack) -> Arc<Self> {
        let mut next = self.clone();
        let mut stale_links = BTreeSet::new();
        each_kind!(K => K::select_mut(&mut next.tables).assign_ids(pack.documents::<K>(), &mut stale_links));
        each_kind!(K => next.link_documents::<K>(pack.documents::<K>(), self.table(), &stale_links));
        next.manifest = next.link_document(&pack.manifest, &self.manifest, "").0;
        next.formulas = next.manifest.formulas;
        next.reuse_layouts(self);
        Arc::new(next)
    }

    /// Links the documents that have changed since `previous`, and those that have one of `stale_links`.
    fn link_documents<K: DocumentKind>(
        &mut self,
        documents: &DocumentMap<K>,
        previous: &Table<K>,
        stale_links: &BTreeSet<LinkTarget>,
    ) {
        let edited =
            diff_documents(&previous.compiled_from, documents).filter_map(|(name, [_, new])| Some((name, new?)));
        let is_unedited = |name: &Name, document| previous.compiled_from.get(name) == Some(document);
        let unedited = |name| Some((name, documents.get(name).filter(|document| is_unedited(name, document))?));
        for (name, document) in edited.chain(previous.iter_dependents(stale_links).filter_map(unedited)) {
            let Some(id) = self.find_id::<K>(name) else { continue };
            // Images and sounds have no references, and sharing them keeps their decoded data.
            let (row, links) = match K::Value::EXTENSIONS != ["ron"] && document.error.is_none() {
                true => (document.value.clone(), Arc::default()),
                false => self.link_document(document, self.table::<K>().get_shared(id), name),
            };
            let table = K::select_mut(&mut self.tables);
            if table.links[id.index()] != links {
                Arc::make_mut(&mut table.links)[id.index()] = links;
            } else if is_unedited(name, document) {
                // The added documents resolve none of its missing references.
                continue;
            }
            Arc::make_mut(&mut table.rows)[id.index()] = row;
        }
        K::select_mut(&mut self.tables).compiled_from = documents.clone();
    }

    fn link_document<T: DocumentValue>(
        &self,
        document: &Document<T>,
        last_good: &Arc<T>,
        name: &str,
    ) -> (Arc<T>, Arc<[LinkTarget]>) {
        let mut value = T::clone(if document.error.is_some() { last_good } else { &document.value });
        let mut links = Vec::new();
        Visitor::run(&mut value, name, |_, item| {
            let (kind, name, index) = match item {
                VisitItem::Reference { kind, name, index } => (kind, &**name, index),
                VisitItem::Implied { kind, name, index, .. } => (kind, name, index),
                _ => return,
            };
            *index = self.find_index(kind, name);
            links.push((kind, *index));
        });
        links.sort_unstable();
        links.dedup();
        (Arc::new(value), links.into())
    }

    fn reuse_layouts(&mut self, previous: &Self) {
        let is_scenery_unchanged = self.shares_rows::<tag::Terrain>(previous)
            && self.shares_rows::<tag::Prop>(previous)
            && self.shares_rows::<tag::Tileset>(previous);
        if is_scenery_unchanged && self.shares_rows::<tag::Map>(previous) && !self.layouts.is_empty() {
            return;
        }
        let old_maps = &previous.table::<tag::Map>().rows;
        let layouts =
            self.table::<tag::Map>().rows.iter().enumerate().map(|(index, map)| match previous.layouts.get(index) {
                Some(layout) if is_scenery_unchanged && Arc::ptr_eq(map, &old_maps[index]) => layout.clone(),
                _ => Arc::default(),
            });
        self.layouts = layouts.collect();
    }

    fn shares_rows<K: DocumentKind>(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.table::<K>().rows, &other.table::<K>().rows)
    }

    fn find_index(&self, kind: Kind, name: &str) -> u16 {
        each_kind!(K => if kind == K::KIND { return self.find_id::<K>(name).map_or(0, |id| id.0) });
        0
    }

    /// Links a `value` from outside the pack, such as a save, following the pack's aliases. Returns the references that
    /// the pack does not have, which keep their names.
    #[doc(hidden)]
    pub fn link(&self, value: &mut impl Visit) -> Vec<(Kind, Name)> {
        let mut missing = Vec::new();
        Visitor::run(value, "", |_, item| match item {
            VisitItem::Reference { kind, name, index } => {
                (*name, *index) = self.resolve_document(kind, name);
                if *index == 0 {
                    missing.push((kind, name.clone()));
                }
            }
            VisitItem::Flag(name) => *name = self.resolve_variable(Namespace::Flag, name),
            VisitItem::Counter(name) => *name = self.resolve_variable(Namespace::Counter, name),
            _ => {}
        });
        missing.sort();
        missing.dedup();
        missing
    }

    /// The current id and the index of the document that a save knows as `name`. The index is 0 if there is none.
    pub(crate) fn resolve_document(&self, kind: Kind, name: &str) -> (Name, u16) {
        let name = Name::from(normalize_name(name));
        let candidates = self.manifest.follow_aliases(kind.into(), &name);
        let found = candidates.map(|name| (name, self.find_index(kind, name))).find(|&(_, index)| index != 0);
        found.map_or((name.clone(), 0), |(current, index)| (current.clone(), index))
    }

    /// The current name of the flag or counter that a save knows as `name`.
    pub(crate) fn resolve_variable(&self, namespace: Namespace, name: &str) -> Name {
        let name = Name::from(normalize_name(name));
        self.manifest.follow_aliases(namespace, &name).last().unwrap_or(&name).clone()
    }

    /// The linked contents of `pack.ron`.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The formulas that the manifest selects.
    #[inline]
    #[doc(hidden)]
    pub fn formulas(&self) -> Formulas {
        self.formulas
    }

    /// The table of kind `K`.
    #[inline]
    #[doc(hidden)]
    pub fn table<K: DocumentKind>(&self) -> &Table<K> {
        K::select(&self.tables)
    }

    /// The id of the document of kind `K` called `name`, if the pack has it.
    pub fn find_id<K: DocumentKind>(&self, name: &str) -> Option<Id<K>> {
        self.table().find_id(name)
    }

    /// The ids of the documents of kind `K`, sorted by name.
    pub fn ids<K: DocumentKind>(&self) -> &[Id<K>] {
        self.table().ids()
    }

    /// A linked reference to the document `id`, which can be stored in a player's progress.
    pub fn get_reference<K: DocumentKind>(&self, id: Id<K>) -> Ref<K> {
        Ref { name: self.table::<K>().name_index.names.get(id.index()).cloned().unwrap_or_default(), id }
    }

    /// The per-tile data of `map`, computed on first use.
    #[inline]
    #[doc(hidden)]
    pub fn get_layout(&self, map: MapId) -> &MapLayout {
        self.get_layout_cell(map).get_or_init(|| {
            let scenery = SceneryTables {
                terrains: &self.table::<tag::Terrain>().rows,
                props: &self.table::<tag::Prop>().rows,
                tilesets: &self.table::<tag::Tileset>().rows,
            };
            MapLayout::new(&self[map], &scenery)
        })
    }

    #[inline]
    pub(crate) fn get_layout_cell(&self, map: MapId) -> &OnceLock<MapLayout> {
        self.layouts.get(map.index()).unwrap_or_else(|| &self.layouts[0])
    }

    /// The image called `name`, such as `ui/title`, if the pack has it.
    pub fn find_image(&self, name: &str) -> Option<&Image> {
        self.find_id::<tag::Image>(name).map(|id| &self[id])
    }

    /// The template for `text`: the pack's override, or else the English default.
    pub fn get_text(&self, text: Text) -> &str {
        self.manifest.text.get(&text).map_or(text.english(), String::as_str)
    }

    /// The maps on the town map with their pixel positions, in list order. Maps that share a pin are listed once,
    /// unless they are towns.
    #[doc(hidden)]
    pub fn list_town_map_pins(&self) -> Vec<(MapId, Point)> {
        let mut pins: Vec<_> = self.ids().iter().filter_map(|&map: &MapId| Some((map, self[map].pin?))).collect();
        pins.sort_by_key(|&(map, pin)| (pin, self[map].landing.is_none(), self[map].indoors));
        pins.dedup_by(|later, earlier| later.1 == earlier.1 && self[later.0].landing.is_none());
        pins
    }

    /// The species, sorted by their `number` in the creature index.
    #[doc(hidden)]
    pub fn list_species_by_number(&self) -> Vec<Id<tag::Species>> {
        let mut species = self.ids::<tag::Species>().to_vec();
        species.sort_by_key(|&id| self[id].number);
        species
    }

    /// The species that evolves into `species`.
    #[doc(hidden)]
    pub fn find_pre_evolution(&self, species: Id<tag::Species>) -> Option<Id<tag::Species>> {
        let ids = self.ids::<tag::Species>();
        ids.iter().copied().find(|&id| self[id].evolutions.iter().any(|evolution| evolution.into.id() == species))
    }
}

impl<K: DocumentKind> Index<Id<K>> for Content {
    type Output = K::Value;

    #[inline]
    fn index(&self, id: Id<K>) -> &K::Value {
        self.table().get_shared(id)
    }
}

impl<K: DocumentKind> Index<&Ref<K>> for Content {
    type Output = K::Value;

    #[inline]
    fn index(&self, reference: &Ref<K>) -> &K::Value {
        &self[reference.id]
    }
}
