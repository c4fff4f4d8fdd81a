//! Tiled's custom properties.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::format::ListOrMap;
use crate::content::normalize_name;

/// The property in which an export stores its own data, on the map and on its layers, tilesets, tiles and objects.
pub const EXPORT_PROPERTY: &str = "export";

/// Custom properties: the scalar values as text, by their names in lower case, and the details that only reports use.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "ListOrMap<Property, Value>", into = "Vec<Property>")]
pub struct CustomProperties(pub BTreeMap<String, String>, ReportDetails);

#[derive(Clone, Default)]
struct ReportDetails {
    /// The name as written in the file, for each name that has a capital letter.
    original_names: BTreeMap<String, String>,
    /// The paths of class-typed and list-typed properties and of their members, such as `loot.gold`.
    compound_paths: BTreeSet<String>,
}

impl CustomProperties {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
    }

    /// Whether the property `name` is present and false.
    pub fn is_off(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value == "0" || value.eq_ignore_ascii_case("false"))
    }

    /// Sets a property from its JSON value. A class-typed or list-typed value is recorded for the report only.
    pub fn insert(&mut self, name: &str, value: &Value) {
        if value.is_object() || value.is_array() {
            return self.insert_compound(name.into(), value);
        }
        let key = name.to_lowercase();
        if key != name {
            self.1.original_names.insert(key.clone(), name.into());
        }
        self.0.insert(key, value.as_str().map_or_else(|| value.to_string(), normalize_name));
    }

    fn insert_compound(&mut self, path: String, value: &Value) {
        for (member, value) in value.as_object().into_iter().flatten() {
            self.insert_compound(format!("{path}.{member}"), value);
        }
        self.1.compound_paths.insert(path);
    }

    /// Adds the properties of `other` that `self` does not have.
    pub fn inherit(&mut self, other: &Self) {
        for (name, value) in &other.0 {
            self.0.entry(name.clone()).or_insert_with(|| value.clone());
        }
        self.1.original_names.extend(other.1.original_names.clone());
        self.1.compound_paths.extend(other.1.compound_paths.clone());
    }

    /// The original names of the compound properties, and of the scalar ones whose key `is_imported` rejects.
    pub fn list_unimported(&self, is_imported: impl Fn(&str) -> bool) -> impl Iterator<Item = &String> {
        let keys = self.0.keys().filter(move |key| !is_imported(key));
        keys.map(|key| self.1.original_names.get(key).unwrap_or(key)).chain(&self.1.compound_paths)
    }
}

impl<N: AsRef<str>, V: ToString> FromIterator<(N, V)> for CustomProperties {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let mut properties = Self::default();
        for (name, value) in pairs {
            properties.insert(name.as_ref(), &value.to_string().into());
        }
        properties
    }
}

#[derive(Serialize, Deserialize)]
struct Property {
    name: String,
    #[serde(rename = "type", skip_deserializing)]
    kind: &'static str,
    #[serde(default)]
    value: Value,
}

impl From<ListOrMap<Property, Value>> for CustomProperties {
    fn from(listed: ListOrMap<Property, Value>) -> Self {
        let pairs: Vec<(String, Value)> = match listed {
            ListOrMap::List(entries) => entries.into_iter().map(|property| (property.name, property.value)).collect(),
            ListOrMap::ByName(entries) => entries.into_iter().collect(),
        };
        let mut properties = Self::default();
        for (name, value) in pairs {
            properties.insert(&name, &value);
        }
        properties
    }
}

impl From<CustomProperties> for Vec<Property> {
    fn from(properties: CustomProperties) -> Self {
        let convert = |(name, value): (String, String)| match parse_checkbox(&name, &value) {
            Some(is_checked) => Property { name, kind: "bool", value: is_checked.into() },
            None => Property { name, kind: "string", value: value.into() },
        };
        properties.0.into_iter().map(convert).collect()
    }
}

/// The value of an exported property that Tiled should show as a checkbox.
pub fn parse_checkbox(name: &str, value: &str) -> Option<bool> {
    value.parse().ok().filter(|_| ["solid", "wild", "preview"].contains(&name))
}
