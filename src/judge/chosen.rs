//! The tests that Minos chooses from a description. A group's are made together, so that they differ.

use std::path::Path;

use anyhow::{Context, Error, Result, bail};

use super::{Data, Maker};
use crate::files::atomic;
use crate::files::cache::Key;
use crate::problem::{Chosen, Test};

impl Maker<'_> {
    pub(super) fn chosen_input(&self, test: &Test, Chosen { index, count }: Chosen) -> Result<Data> {
        let described = self.problem.description.as_ref().context("the problem has no description")?;
        let group = test.name.split_inclusive('/').next().unwrap_or_default();
        let seed = self.problem.seed_of(&Test { name: group.into(), ..Test::default() });
        let mut key = self.description_key(test)?.with(format!("{seed} {count}"));
        for validator in &self.problem.validators {
            key = key.with(self.built(validator)?.key());
        }
        let fill = |folder: &Path| {
            let mut taken = 0;
            let mut take = |input: &str| {
                if let Some(Err(why)) = (!test.narrowing.is_empty()).then(|| described.validate(input)) {
                    bail!(
                        "the group's `values` allow an input that the description does not ({why}); narrow them"
                    );
                } else if self.objection_of_validators(test, &input.into())?.is_some() {
                    return Ok(false);
                }
                atomic::write(&folder.join(taken.to_string()), input)?;
                taken += 1;
                Ok(true)
            };
            let narrowed = described.narrowed(&test.narrowing).map_err(Error::msg)?;
            narrowed
                .choose_tests(count, seed, &mut |input| take(input).map_err(|error| format!("{error:#}")))
                .map_err(Error::msg)
        };
        let entry = self.judge.cache.get_or_make("chosen", &key, fill)?;
        Ok(Data::Path { path: entry.path().join(index.to_string()), _kept: Some(entry) })
    }

    /// A hash of all that a test's description does.
    pub(super) fn description_key(&self, test: &Test) -> Result<Key> {
        let described = serde_json::to_vec(&(&self.problem.description, &test.narrowing))?;
        Ok(Key::new().with(env!("CARGO_PKG_VERSION")).with(described))
    }
}
