//! Compares versions of a pack's content: a fingerprint, and an estimate of the memory that they do not share.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::{
    catalogue::{DocumentKind, RonDocument, each_kind},
    compiled::Content,
    layout::{Cell, TerrainTile},
};
use crate::{
    content::{
        id::{MapId, Tag},
        io::files,
        model::{Map, MapObject},
        syntax,
    },
    engine::{
        Image,
        audio::{Sound, SoundSource},
    },
};

/// Hashing and size estimation for a document's value. `source` is the file that it was read from.
trait Versioned {
    /// Hashes the value, ignoring the formatting of its file.
    fn update_hash(&self, source: &[u8], hasher: &mut Xxh3);

    /// The approximate size in bytes of the document and its compiled row.
    fn estimate_size(&self, source: &[u8]) -> usize;
}

impl<T: RonDocument> Versioned for T {
    fn update_hash(&self, _source: &[u8], hasher: &mut Xxh3) {
        hasher.update(syntax::to_compact_ron(self).as_bytes());
    }

    fn estimate_size(&self, source: &[u8]) -> usize {
        2 * size_of::<T>() + 4 * source.len().max(256)
    }
}

impl Versioned for Image {
    fn update_hash(&self, _source: &[u8], hasher: &mut Xxh3) {
        hasher.update(&self.revision().to_le_bytes());
    }

    fn estimate_size(&self, source: &[u8]) -> usize {
        source.len() + 4 * self.size().x as usize * self.size().y as usize
    }
}

impl Versioned for Sound {
    fn update_hash(&self, source: &[u8], hasher: &mut Xxh3) {
        match &self.source {
            SoundSource::Recording(bytes) => hasher.update(bytes),
            _ => hasher.update(files::decode_text(source).unwrap_or_default().as_bytes()),
        }
    }

    fn estimate_size(&self, source: &[u8]) -> usize {
        source.len() * if matches!(self.source, SoundSource::Recording(_)) { 1 } else { 16 }
    }
}

impl Content {
    /// A hash of the whole pack, equal on every platform. RON comments and formatting do not affect it.
    pub fn compute_fingerprint(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.manifest().update_hash(&[], &mut hasher);
        each_kind!(K => for (name, document) in self.table::<K>().compiled_from.iter() {
            hasher.update(format!("{}/{name}\n", K::KIND.directory()).as_bytes());
            self[self.find_id::<K>(name).unwrap_or_default()].update_hash(&document.source, &mut hasher);
        });
        hasher.digest()
    }

    /// The approximate number of bytes that this version keeps allocated and `other` does not.
    pub(crate) fn estimate_unshared_bytes(&self, other: &Self) -> usize {
        if std::ptr::eq(self, other) {
            return 0;
        }
        let mut bytes = 16 << 10;
        each_kind!(K => bytes += self.estimate_unshared_table_bytes::<K>(other));
        let is_unshared = |&&map: &&MapId| !std::ptr::eq(self.get_layout_cell(map), other.get_layout_cell(map));
        let estimate_layout_bytes = |&map: &MapId| {
            let Map { size, layers, things: objects, .. } = &self[map];
            let tile_bytes = size_of::<Cell>() + size_of::<TerrainTile>() * (layers.len() + 1);
            tile_bytes * size.x as usize * size.y as usize + 2 * size_of::<MapObject>() * objects.len()
        };
        bytes + self.ids().iter().filter(is_unshared).map(estimate_layout_bytes).sum::<usize>()
    }

    fn estimate_unshared_table_bytes<K: DocumentKind<Value: Versioned>>(&self, other: &Self) -> usize {
        /// The bytes per document in a table's rows and in its name index, and the bytes of a document map that one
        /// edit copies.
        const ROW_BYTES: usize = 24;
        const NAME_INDEX_BYTES: usize = 72;
        const DOCUMENT_MAP_BYTES: usize = 2 << 10;
        let table = self.table::<K>();
        let other_table = other.table::<K>();
        if Arc::ptr_eq(&table.rows, &other_table.rows) {
            return 0;
        }
        let name_index_bytes =
            if Arc::ptr_eq(&table.name_index, &other_table.name_index) { 0 } else { NAME_INDEX_BYTES };
        let rows = table.ids().iter().zip(table.compiled_from.values());
        let changed = rows.filter(|&(&id, _)| !Arc::ptr_eq(table.get_shared(id), other_table.get_shared(id)));
        (ROW_BYTES + name_index_bytes) * table.ids().len()
            + changed
                .map(|(&id, document)| DOCUMENT_MAP_BYTES + self[id].estimate_size(&document.source))
                .sum::<usize>()
    }
}
