//! The levels of isolation: which to try, and what to say about each.

use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

/// Linux allows one seccomp listener among a process and its ancestors, and both real levels need it.
pub(super) const LISTENER_TAKEN: &str = "another program already holds this process's seccomp listener";

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    Namespaces,
    Landlock,
    None,
}

impl Isolation {
    /// Strongest first.
    pub(super) const ALL: [Isolation; 3] = [Self::Namespaces, Self::Landlock, Self::None];

    pub(super) fn named(name: &str) -> Option<Isolation> {
        Self::ALL.into_iter().find(|level| level.to_string() == name)
    }

    fn remedy(self, cause: &str) -> &'static str {
        match self {
            _ if !cfg!(target_os = "linux") => "run Minos on Linux, or in a Linux container",
            _ if cause.contains(LISTENER_TAKEN) => {
                "WSL2's mirrored networking takes the listener: set `networkingMode=nat` under `[wsl2]` in \
                 %UserProfile%\\.wslconfig, then run `wsl --shutdown` in Windows. Elsewhere, start Minos \
                 outside the container or sandbox that intercepts system calls"
            }
            Self::Namespaces => {
                "use Linux 5.12 or later and allow user namespaces. On Ubuntu 24.04: `sudo sysctl \
                 kernel.apparmor_restrict_unprivileged_userns=0`. Elsewhere, see that `sysctl \
                 user.max_user_namespaces` is not 0. In Docker: `--security-opt seccomp=unconfined \
                 --security-opt apparmor=unconfined --security-opt systempaths=unconfined`"
            }
            Self::Landlock => {
                "use Linux 5.13 or later with `landlock` in its `lsm=` list, in a container also \
                 Docker 23 or later, and see that the temporary folder (TMPDIR) is writable"
            }
            Self::None => "see that the temporary folder (TMPDIR) is writable",
        }
    }

    fn weaknesses(self) -> &'static [&'static str] {
        match self {
            Self::Namespaces => &[],
            Self::Landlock => &[
                "a program can learn the names and sizes of files that it cannot read",
                "the scratch folder's limits are polled, so a program can briefly exceed them",
                "if the helper itself is killed, processes that a compiler started can outlive it",
            ],
            Self::None => &[
                "a program can read, change and send anything that you can",
                "memory and processes are not limited",
                "a busy machine can make a right program meet the wall limit",
            ],
        }
    }
}

impl fmt::Display for Isolation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}

/// The levels that the user's choices allow, strongest first.
pub(super) fn candidates(no_sandbox: bool) -> Result<Vec<Isolation>> {
    if no_sandbox {
        return Ok(vec![Isolation::None]);
    }
    let Some(name) = std::env::var_os("MINOS_ISOLATION").filter(|name| !name.is_empty()) else {
        return Ok(vec![Isolation::Namespaces, Isolation::Landlock]);
    };
    let forced = name.to_str().and_then(Isolation::named).with_context(|| {
        format!("MINOS_ISOLATION: {name:?} is not a level; use `namespaces` or `landlock`")
    })?;
    ensure!(
        forced != Isolation::None,
        "MINOS_ISOLATION: `none` runs programs unprotected; pass --no-sandbox if you mean that"
    );
    Ok(vec![forced])
}

/// Whether a level works on this machine.
#[derive(Clone, Debug, Serialize)]
pub struct LevelReport {
    pub isolation: Isolation,
    pub works: bool,
    pub cause: Option<String>,
    pub remedy: Option<String>,
    pub weaknesses: Vec<String>,
}

impl LevelReport {
    pub(super) fn new(isolation: Isolation, failure: Option<anyhow::Error>) -> LevelReport {
        let weaknesses = isolation.weaknesses().iter();
        let cause = failure.map(|error| format!("{error:#}"));
        LevelReport {
            isolation,
            works: cause.is_none(),
            remedy: cause.as_deref().map(|cause| isolation.remedy(cause).to_owned()),
            cause,
            weaknesses: weaknesses.map(ToString::to_string).collect(),
        }
    }
}
