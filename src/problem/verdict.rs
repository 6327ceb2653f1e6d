//! The eight verdicts.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Rte,
    Ce,
    /// A fault of the judge or the problem, never of the submission.
    Je,
}

impl Verdict {
    pub const ALL: [Self; 8] =
        [Self::Ac, Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Rte, Self::Ce, Self::Je];

    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Ac => ("AC", "accepted"),
            Self::Wa => ("WA", "wrong answer"),
            Self::Tle => ("TLE", "time limit exceeded"),
            Self::Mle => ("MLE", "memory limit exceeded"),
            Self::Ole => ("OLE", "output limit exceeded"),
            Self::Rte => ("RTE", "run-time error"),
            Self::Ce => ("CE", "compile error"),
            Self::Je => ("JE", "judge error"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.code())
    }
}
