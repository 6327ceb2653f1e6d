//! YAML files in a package, whose values often come in several shapes.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::files::{MIB, text};

/// Keys and their values. A reader takes out each key that it knows, and refuses what is left.
#[derive(Clone, Debug, Default)]
pub struct Map(pub BTreeMap<String, Value>);

impl Map {
    /// Empty if the file is missing.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let entries: Option<BTreeMap<String, Value>> = serde_saphyr::from_str(&text::read(path, MIB)?)
            .map_err(|cause| anyhow!("{}: is not a YAML map; correct it\n{cause}", path.display()))?;
        Ok(Self(entries.unwrap_or_default()))
    }

    pub fn of(value: Value) -> Result<Self> {
        match value {
            Value::Null => Ok(Self::default()),
            Value::Object(entries) => Ok(Self(entries.into_iter().collect())),
            other => bail!("expected keys with values, not `{other}`; correct it"),
        }
    }

    pub fn value(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key).filter(|value| !value.is_null())
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        let typed = self.value(key).map(serde_json::from_value).transpose();
        typed.map_err(|cause| anyhow!("`{key}`: {cause}; correct it"))
    }

    pub fn map(&mut self, key: &str) -> Result<Self> {
        Self::of(self.value(key).unwrap_or_default()).with_context(|| format!("`{key}`"))
    }

    pub fn words(&mut self, key: &str) -> Option<Vec<String>> {
        self.value(key).as_ref().map(words)
    }

    /// A finite number, in quotes or not.
    pub fn number(&mut self, key: &str) -> Result<Option<f64>> {
        let parse = |value: Value| {
            let number = scalar(&value).parse::<f64>().ok().filter(|number| number.is_finite());
            number.with_context(|| format!("`{key}`: `{value}` is not a number; correct it"))
        };
        self.value(key).map(parse).transpose()
    }

    /// Refuses any key that is left, but those that cannot change a verdict.
    pub fn finish(self, harmless: &[&str]) -> Result<()> {
        match self.0.keys().find(|key| !harmless.contains(&key.as_str())) {
            Some(key) => bail!(
                "Minos does not support the key `{key}`; correct it, or remove it if it does not matter"
            ),
            None => Ok(()),
        }
    }
}

pub fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A list, or a string of words.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(scalar).collect(),
        single => scalar(single).split_whitespace().map(str::to_owned).collect(),
    }
}
