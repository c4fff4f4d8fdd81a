//! A three-way merge of options, so that two instances of the game can change different options.

use serde_json::{Value, json};

use crate::save::options::Options;

/// Applies the difference between `before` and `after` to the `stored` options.
pub(crate) fn merge_options(before: &Options, after: &Options, stored: Option<Options>) -> Options {
    let Some(mut stored) = stored else { return after.clone() };
    // A key presses one button, so a new binding replaces any other binding of that key.
    for (button, key) in &after.keys {
        if before.keys.get(button) != Some(key) {
            stored.keys.retain(|_, bound| bound != key);
        }
    }
    let mut merged = json!(stored);
    apply_difference(&json!(before), &json!(after), &mut merged);
    serde_json::from_value(merged).expect("each merged value comes from valid options")
}

/// A field that is absent is `null` in `before` and `after`, and is left absent in `target`.
fn apply_difference(before: &Value, after: &Value, target: &mut Value) {
    match (before, after, target) {
        (Value::Object(old_fields), Value::Object(new_fields), Value::Object(fields)) => {
            for name in old_fields.keys().chain(new_fields.keys()) {
                apply_difference(&before[name], &after[name], fields.entry(name).or_insert(Value::Null));
            }
            fields.retain(|_, value| !value.is_null());
        }
        (_, _, target) if before != after => target.clone_from(after),
        _ => {}
    }
}
