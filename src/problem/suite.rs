//! A suite of unit tests, and how its cases become the problem's tests.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Aggregate, Kind, Member, Problem, Test};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Suite {
    pub folder: PathBuf,
    /// Without one, `command` runs the suite.
    pub framework: Option<String>,
    pub command: Vec<String>,
    pub run_disabled: bool,
    /// Patterns of the cases that are left out.
    pub exclude: Vec<String>,
    /// For each of the problem's groups, the patterns of its cases. One with none takes the rest.
    pub patterns: Vec<Vec<String>>,
    /// Whether the last group is only for cases that no declared group takes.
    pub has_spare_group: bool,
    /// The files that hold a hidden case, or that no public case uses. No run whose messages are shown has them.
    pub hidden_files: BTreeSet<String>,
    /// Those of them that hold a public case too.
    pub mixed_files: BTreeSet<String>,
    /// What the accepted solution defines and the suite uses.
    pub expected_names: Vec<String>,
}

/// A case as its framework names it, with the files that hold it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuiteCase {
    pub id: String,
    pub files: Vec<String>,
    /// What the suite itself says that it is worth.
    pub weight: Option<f64>,
}

impl SuiteCase {
    pub fn new(id: String, files: Vec<String>) -> Self {
        Self { id, files, weight: None }
    }
}

/// `*` is the only wildcard, since the names of cases hold every other mark.
fn matches(pattern: &str, name: &str) -> bool {
    let parts: Vec<&str> = pattern.split('*').collect();
    let [first, middle @ .., last] = &parts[..] else { return pattern == name };
    let after = |rest: &'_ str, part: &&str| Some(rest.split_once(part)?.1.len());
    let Some(rest) = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last)) else { return false };
    middle.iter().try_fold(rest.len(), |left, part| after(&rest[rest.len() - left..], part)).is_some()
}

impl Suite {
    pub fn excludes(&self, case: &str) -> bool {
        self.exclude.iter().any(|pattern| matches(pattern, case))
    }

    fn group_of(&self, case: &str) -> usize {
        let takes = |patterns: &Vec<String>| patterns.iter().any(|pattern| matches(pattern, case));
        let found = self.patterns.iter().position(takes);
        found.or(self.patterns.iter().position(Vec::is_empty)).unwrap_or_default()
    }

    /// Makes each case a test of `problem`, whose groups are still empty.
    pub fn with_cases(&self, problem: &Problem, cases: &[SuiteCase]) -> Result<Problem> {
        let (mut problem, mut suite) = (problem.clone(), self.clone());
        let files_of = |public: bool| -> BTreeSet<String> {
            let chosen = cases.iter().filter(|case| problem.groups[self.group_of(&case.id)].public == public);
            chosen.flat_map(|case| case.files.clone()).collect()
        };
        suite.hidden_files.extend(files_of(false));
        suite.mixed_files = &suite.hidden_files & &files_of(true);
        let mut names = HashSet::new();
        for (index, group) in problem.groups.iter_mut().enumerate() {
            let own = Vec::from_iter(cases.iter().filter(|case| self.group_of(&case.id) == index));
            let is_spare = self.has_spare_group && index > 0 && index + 1 == self.patterns.len();
            ensure!(
                is_spare || !own.is_empty(),
                "group `{}` has no case; correct its `cases`, to match names such as `{}`",
                group.name,
                cases.first().map_or("", |case| &case.id)
            );
            let (count, weights) = (own.len() as f64, own.iter().filter_map(|case| case.weight).sum::<f64>());
            for case in own {
                let points = match group.aggregate {
                    Aggregate::Sum if weights > 0.0 => group.points * case.weight.unwrap_or(0.0) / weights,
                    Aggregate::Sum => group.points / count,
                    _ => group.points,
                };
                let public = group.public && case.files.iter().all(|file| !suite.hidden_files.contains(file));
                // A hidden case's parameters would give its data away.
                let stem = case.id.split_once('[').filter(|_| !group.public).map(|(stem, _)| stem);
                let numbered = stem
                    .and_then(|stem| (1..).map(|n| format!("{stem}[{n}]")).find(|it| !names.contains(it)));
                let name = numbered.unwrap_or_else(|| case.id.clone());
                names.insert(name.clone());
                group.members.push(Member::Test(problem.tests.len()));
                problem.tests.push(Test {
                    name,
                    case: Some(case.id.clone()),
                    public,
                    points,
                    ..Test::default()
                });
            }
        }
        problem.groups.retain(|group| !group.members.is_empty());
        Ok(Problem { kind: Kind::Suite(suite.into()), ..problem })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_star_is_special() {
        for (pattern, name, expected) in [
            ("*test_add*", "a.T.test_add_two", true),
            ("a[1]", "a[1]", true),
            ("a?", "ab", false),
            ("a*b*c", "acb", false),
            ("ab*b", "ab", false),
            ("*.T.*é", "a.T.b.T.é", true),
        ] {
            assert_eq!(super::matches(pattern, name), expected, "{pattern}");
        }
    }
}
