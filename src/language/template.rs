//! Commands with `{placeholders}`. No shell is involved, so a value is always one word.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use crate::files::text;

const NAMES: [&str; 18] = [
    "class_path",
    "compiler",
    "compiler_home",
    "runtime",
    "runtime_home",
    "linker",
    "packages",
    "flags",
    "sources",
    "entry",
    "output",
    "build",
    "main_class",
    "speedup",
    "memory_mib",
    "heap_kib",
    "jvm",
    "stack_kib",
];

/// Splits off the text before the first placeholder, its name, and the rest.
fn next_placeholder(word: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = word.split_once('{')?;
    let (name, after) = rest.split_once('}')?;
    Some((before, name, after))
}

pub fn check(mut word: &str) -> Result<()> {
    while let Some((_, name, after)) = next_placeholder(word) {
        if !NAMES.contains(&name) {
            bail!("uses the unknown placeholder `{{{name}}}`; {}", text::suggest(name, NAMES));
        }
        word = after;
    }
    Ok(())
}

#[derive(Clone, Debug, Default)]
pub struct Values(BTreeMap<&'static str, Vec<String>>);

impl Values {
    pub fn with(self, name: &'static str, value: impl ToString) -> Self {
        self.with_list(name, vec![value.to_string()])
    }

    pub fn with_list(mut self, name: &'static str, values: Vec<String>) -> Self {
        self.0.insert(name, values);
        self
    }

    pub fn with_memory(self, bytes: u64) -> Self {
        // No JVM starts with a heap under a few MiB, or a stack over 1 GiB.
        let kib = (bytes >> 10).max(8 << 10);
        self.with("memory_mib", kib >> 10).with("heap_kib", kib / 10 * 9).with("stack_kib", kib.min(1 << 20))
    }

    fn get(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn word(&self, mut word: &str) -> String {
        let mut filled = String::new();
        while let Some((before, name, after)) = next_placeholder(word) {
            filled += before;
            filled += &self.get(name).join(":");
            word = after;
        }
        filled + word
    }

    /// A word that is one placeholder becomes as many words as that has values.
    pub fn command(&self, words: &[String]) -> Vec<String> {
        let expand = |word: &String| match next_placeholder(word) {
            Some(("", name, "")) => self.get(name).to_vec(),
            _ => vec![self.word(word)],
        };
        words.iter().flat_map(expand).collect()
    }

    pub fn environment(&self, variables: &BTreeMap<String, String>) -> Vec<(String, String)> {
        variables.iter().map(|(name, value)| (name.clone(), self.word(value))).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damaged};

    #[test]
    fn values_are_never_split_or_expanded_again() {
        let values = Values::default()
            .with("entry", "a {flags}.py")
            .with_list("flags", vec!["-a".into(), "-b".into()]);
        let words = ["{flags}", "{speedup}", "x/{entry}"].map(String::from);
        assert_eq!(values.command(&words), ["-a", "-b", "x/a {flags}.py"]);
    }

    proptest! {
        #![proptest_config(config(2000))]

        #[test]
        fn a_damaged_word_is_refused_or_filled_in_whole(
            word in damaged(&["-Xmx{heap_kib}k", "{build}/{entry}"], &["{", "}", "{flags}"]),
        ) {
            let values = NAMES.into_iter().fold(Values::default(), |values, name| values.with(name, "<>"));
            let by_replacing = NAMES.iter().fold(word.clone(), |word, name| word.replace(&format!("{{{name}}}"), "<>"));
            match check(&word) {
                Ok(()) => prop_assert_eq!(values.word(&word), by_replacing),
                Err(error) => prop_assert!(error.to_string().contains("unknown placeholder")),
            }
        }
    }
}
