//! A change to a game's progress, stored as only the values that differ. Dragging a slider creates many, so each must
//! be small.

use serde::{Deserialize, Serialize, de::Error};
use serde_json::{Map, Value};

use crate::rules::Progress;

type Fields = Map<String, Value>;

/// A map from a path to its new value. A path is a field name, optionally followed by list indices, such as
/// `storage/9/3`. A `null` value resets the field to its default.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Fields")]
pub(crate) struct ProgressPatch(Fields);

impl ProgressPatch {
    pub fn from_difference(before: &Progress, after: &Progress) -> Self {
        let mut patch = Self(Fields::new());
        let mut after = serialize_fields(after);
        for (name, old) in serialize_fields(before) {
            let new = after.remove(&name).unwrap_or_default();
            patch.insert_differences(name, old, new);
        }
        patch.0.extend(after);
        patch
    }

    fn insert_differences(&mut self, key: String, old: Value, new: Value) {
        match (old, new) {
            (old, new) if old == new => {}
            (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
                for (index, (old, new)) in old.into_iter().zip(new).enumerate() {
                    self.insert_differences(format!("{key}/{index}"), old, new);
                }
            }
            (_, new) => {
                self.0.insert(key, new);
            }
        }
    }

    /// Returns a copy of `progress` with the patch applied. The result is not linked.
    pub fn apply(&self, progress: &Progress) -> serde_json::Result<Progress> {
        let mut merged = Value::Object(merge_top_level_fields(progress, &self.0));
        for (key, value) in self.0.iter().filter(|(key, _)| key.contains('/')) {
            let target = merged.pointer_mut(&format!("/{key}"));
            target
                .ok_or_else(|| Error::custom(format!("the progress has no value at path `{key}`")))?
                .clone_from(value);
        }
        serde_json::from_value(merged)
    }
}

/// Validates the top-level fields, which is possible without the progress that the patch applies to.
impl TryFrom<Fields> for ProgressPatch {
    type Error = serde_json::Error;

    fn try_from(patch: Fields) -> serde_json::Result<Self> {
        serde_json::from_value::<Progress>(merge_top_level_fields(&Progress::default(), &patch).into())
            .map(|_| Self(patch))
    }
}

fn merge_top_level_fields(progress: &Progress, patch: &Fields) -> Fields {
    let mut merged = serialize_fields(progress);
    let top_level_fields = patch.iter().filter(|(key, _)| !key.contains('/'));
    merged.extend(top_level_fields.map(|(name, value)| (name.clone(), value.clone())));
    merged.retain(|_, value| !value.is_null());
    merged
}

fn serialize_fields(progress: &Progress) -> Fields {
    match serde_json::to_value(progress) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("`Progress` serialises to a JSON object"),
    }
}
