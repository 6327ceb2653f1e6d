//! Makes the JSON Schemas in `schemas/` from the types that read each file. Only tests do, so that
//! building Minos does not pay for it. A key's doc comment is what an editor shows for it.

use std::path::Path;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

use super::spec::{Size, Span};

/// The schema of a type that reads itself.
macro_rules! written_as {
    ($type:ty, $schema:tt) => {
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}
pub(crate) use written_as;

// The patterns catch a missing unit. They must take all that Minos takes, so they are loose.
written_as!(Span, {"type": "string", "pattern": r"^\s*(0|[0-9].*[a-zA-Z])\s*$"});
written_as!(Size, {"type": "string", "pattern": r"^\s*[0-9.]+\s*[a-zA-Z]+\s*$"});

/// `INSTA_UPDATE=always` writes the file, as it does the snapshots.
pub fn assert_current<T: JsonSchema>(name: &str, newest_format: u32) {
    let mut settings = SchemaSettings::draft07().with_transform(RecursiveTransform(for_toml));
    settings.inline_subschemas = true;
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    schema["title"] = format!("Minos {name} file").into();
    schema.as_object_mut().unwrap().remove("description");
    schema["properties"]["format"]["minimum"] = 1.into();
    schema["properties"]["format"]["maximum"] = newest_format.into();
    let made = format!("{schema:#}\n");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("schemas/{name}.json"));
    if std::env::var("INSTA_UPDATE").as_deref() == Ok("always") {
        std::fs::write(&path, &made).unwrap();
    }
    let is_current = std::fs::read_to_string(&path).unwrap() == made;
    assert!(is_current, "schemas/{name}.json is stale: INSTA_UPDATE=always cargo test --bin minos schema");
}

/// TOML has no null. Rust's defaults and number formats are not those that a user should see.
fn for_toml(schema: &mut Schema) {
    schema.remove("default");
    schema.remove("format");
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = &types[..] {
            let only = only.clone();
            schema.insert("type".into(), only);
        }
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
}
