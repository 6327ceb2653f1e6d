//! The errors that a contest tells its users. Any other error is the server's own fault.

use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("there is no such {0}")]
    Missing(&'static str),
    #[error("{0}")]
    TooLarge(String),
    #[error("too many {what}; try again in {} s", wait.as_secs() + 1)]
    TooFast { what: &'static str, wait: Duration },
    #[error("wrong username or password")]
    WrongPassword,
    #[error("sign in first")]
    SignedOut,
}

impl Refusal {
    /// Passes on the message of an error that the user's own input caused.
    pub fn of_input(cause: anyhow::Error) -> Self {
        Self::Invalid(format!("{cause:#}"))
    }

    /// Like `ensure!`, for input that is not acceptable.
    pub fn unless(acceptable: bool, message: impl Into<String>) -> Result<(), Self> {
        if acceptable { Ok(()) } else { Err(Self::Invalid(message.into())) }
    }
}
