//! The functions that documents name in their `#[serde(...)]` attributes.

use std::{collections::BTreeMap, fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess},
};

/// The phrases that identify a custom serde error as a duplicate key, or as an exceeded limit.
pub(super) const DUPLICATE_KEY_PHRASE: &str = "appears twice";
pub const LIMIT_PHRASE: &str = "past the limit of";

/// For `skip_serializing_if`: omits a default value.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// For `default`: a non-zero default value `N`.
pub const fn byte<const N: u8>() -> u8 {
    N
}

/// For `skip_serializing_if`, with [`byte`].
pub const fn is_byte<const N: u8>(value: &u8) -> bool {
    *value == N
}

/// For `deserialize_with`: a map in which a duplicate key is an error, instead of overwriting the earlier value.
pub fn unique_keys<'de, D, K, V>(deserializer: D) -> Result<BTreeMap<K, V>, D::Error>
where
    D: Deserializer<'de>,
    K: Deserialize<'de> + Ord + fmt::Debug,
    V: Deserialize<'de>,
{
    struct Unique<K, V>(PhantomData<(K, V)>);

    impl<'de, K: Deserialize<'de> + Ord + fmt::Debug, V: Deserialize<'de>> de::Visitor<'de> for Unique<K, V> {
        type Value = BTreeMap<K, V>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a map")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut map = BTreeMap::new();
            while let Some(key) = entries.next_key()? {
                if map.contains_key(&key) {
                    return Err(de::Error::custom(format!("the key {key:?} {DUPLICATE_KEY_PHRASE}")));
                }
                map.insert(key, entries.next_value()?);
            }
            Ok(map)
        }
    }

    deserializer.deserialize_map(Unique(PhantomData))
}

/// As [`unique_keys`], for a map of maps.
pub fn nested_unique_keys<'de, D, K, L, V>(deserializer: D) -> Result<BTreeMap<K, BTreeMap<L, V>>, D::Error>
where
    D: Deserializer<'de>,
    K: Deserialize<'de> + Ord + fmt::Debug,
    L: Deserialize<'de> + Ord + fmt::Debug,
    V: Deserialize<'de>,
{
    #[derive(Deserialize)]
    #[serde(transparent, bound = "L: Deserialize<'de> + Ord + fmt::Debug, V: Deserialize<'de>")]
    struct Inner<L, V>(#[serde(deserialize_with = "unique_keys")] BTreeMap<L, V>);

    Ok(unique_keys(deserializer)?.into_iter().map(|(key, Inner(inner))| (key, inner)).collect())
}

/// For `deserialize_with`: a list that is rejected at its first entry beyond `MAX_LENGTH`, before the rest are
/// allocated.
pub fn at_most<'de, const MAX_LENGTH: usize, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct Bounded<T>(usize, PhantomData<T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Bounded<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Vec<T>, A::Error> {
            let mut list = Vec::new();
            while let Some(entry) = entries.next_element()? {
                if list.len() == self.0 {
                    return Err(de::Error::custom(format!("this list is {LIMIT_PHRASE} {} entries", self.0)));
                }
                list.push(entry);
            }
            Ok(list)
        }
    }

    deserializer.deserialize_seq(Bounded(MAX_LENGTH, PhantomData))
}
