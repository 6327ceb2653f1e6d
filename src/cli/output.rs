//! Results go to standard output, and all else to standard error. Colour follows the terminal.

use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::files::text;
use crate::report::terminal::style::{BAD, WARN, paint};

/// Prints a result. Whatever users wrote in it has been through `text::printable`.
pub fn print(text: &str) -> Result<()> {
    written(anstream::stdout().lock().write_all(text.as_bytes()))
}

pub fn json(value: &impl Serialize) -> Result<()> {
    // JSON lets the upper control characters stand, and some terminals obey them.
    let mut json = String::new();
    for character in serde_json::to_string_pretty(value)?.chars() {
        match character {
            '\u{7f}'..='\u{9f}' => json += &format!("\\u{:04x}", u32::from(character)),
            _ => json.push(character),
        }
    }
    written(writeln!(io::stdout(), "{json}"))
}

/// A reader that has seen enough, such as `head`, is no fault.
pub fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Sends the log of a long-running command to standard error. That of libraries is left out.
pub fn start_log() {
    let lines =
        tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).log_internal_errors(false);
    lines.finish().with(Targets::new().with_target(env!("CARGO_CRATE_NAME"), tracing::Level::INFO)).init();
}

pub fn note(message: &str) {
    aside("", message);
}

pub fn warning(message: &str) {
    aside(&paint(WARN, "warning: "), message);
}

pub fn error(error: &anyhow::Error) {
    // Some libraries' errors quote their causes, which the chain then gives again.
    let mut causes: Vec<String> = error.chain().map(ToString::to_string).collect();
    causes.dedup_by(|cause, above| above.ends_with(&*cause));
    aside(&paint(BAD, "error: "), &causes.join(": "));
}

fn aside(prefix: &str, message: &str) {
    // With standard error gone, there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{prefix}{}", text::printable(message));
}
