//! Whose fault a failure is. Every caller asks here, so that all of them answer alike.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blame {
    /// The program failed, and its verdict stands.
    Program,
    /// The submitted files are not a program that can be judged.
    Files,
    /// This machine lacks something, such as a compiler or a module.
    Machine,
    /// The problem is broken, or judging it went wrong: a judge error.
    Problem,
}

impl Blame {
    /// An error that names no blame is a judge error, so it can never cost a student points.
    pub fn of(error: &anyhow::Error) -> Self {
        error.downcast_ref::<Fault>().map_or(Self::Problem, |fault| fault.blame)
    }

    /// Whether judging cannot start, so that there is not even a JE to report.
    pub fn has_no_verdict(self) -> bool {
        matches!(self, Self::Files | Self::Machine)
    }
}

/// An error that knows whose fault it is.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{message}")]
pub struct Fault {
    pub blame: Blame,
    pub message: String,
    /// A remedy that needs a flag of `minos judge`, and so is only for those who have that flag.
    pub flag_remedy: Option<String>,
}

impl Fault {
    pub fn new(blame: Blame, message: impl Into<String>) -> Self {
        // It may quote a file's name, which must not drive a terminal.
        let escape = |it: char| if it.is_control() { it.escape_default().to_string() } else { it.into() };
        let lines: Vec<String> = message.into().lines().map(|it| it.chars().map(escape).collect()).collect();
        Self { blame, message: lines.join("\n"), flag_remedy: None }
    }

    pub fn files(message: impl Into<String>) -> Self {
        Self::new(Blame::Files, message)
    }

    pub fn with_flag_remedy(self, remedy: impl Into<String>) -> Self {
        Self { flag_remedy: Some(remedy.into()), ..self }
    }

    /// Any error, in a form that can be sent to another machine.
    pub fn of(error: &anyhow::Error) -> Self {
        let flag_remedy = error.downcast_ref::<Self>().and_then(|fault| fault.flag_remedy.clone());
        Self { blame: Blame::of(error), message: format!("{error:#}"), flag_remedy }
    }

    /// The message for someone at a command line.
    pub fn with_flags(&self) -> String {
        let remedy = self.flag_remedy.iter().map(String::as_str);
        Vec::from_iter([self.message.as_str()].into_iter().chain(remedy)).join("; ")
    }
}
