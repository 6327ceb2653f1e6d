//! What kind of task a problem is, and what it adds to a submission's build.

use serde::{Deserialize, Serialize};

use super::{Suite, Test};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Kind {
    /// Standard input and output, from files or from an interactor.
    #[default]
    Streams,
    /// A named file in the working directory takes the place of either stream, or of both.
    Files {
        input: Option<String>,
        output: Option<String>,
    },
    /// The submission is one output for each test. `{}` in the pattern stands for the test's name.
    Outputs {
        pattern: String,
    },
    Suite(Box<Suite>),
    /// A test is one call of a function that the problem's description declares.
    Functions,
}

impl Kind {
    pub fn outputs(pattern: Option<&str>) -> Self {
        Self::Outputs { pattern: pattern.unwrap_or("{}.out").to_owned() }
    }

    pub fn suite(&self) -> Option<&Suite> {
        if let Self::Suite(suite) = self { Some(suite) } else { None }
    }

    /// Whether a program can be run on an input that is none of the tests.
    pub fn takes_any_input(&self) -> bool {
        matches!(self, Self::Streams | Self::Files { .. } | Self::Functions)
    }

    /// The name of the file that is sent for a test, below the test's folders.
    pub fn output_name(&self, test: &Test) -> Option<String> {
        let Self::Outputs { pattern } = self else { return None };
        let (folder, stem) = test.name.split_at(test.name.rfind('/').map_or(0, |slash| slash + 1));
        Some(format!("{folder}{}", pattern.replace("{}", stem)))
    }
}

/// A problem's settings for one language.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct BuildRules {
    /// They follow the language's own flags.
    pub flags: Vec<String>,
    /// Names that a submission may not call or import.
    pub forbid: Vec<String>,
}
