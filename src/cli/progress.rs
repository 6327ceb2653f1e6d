//! Live progress on standard error, shown only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::files::text;
use crate::judge::Event;

/// Clears itself when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.set_style(style("{spinner} {msg}"));
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }

    /// Work of unknown length.
    pub fn doing(&self, what: &str) {
        self.0.set_style(style("{spinner} {msg}"));
        self.0.set_message(text::printable_line(what));
    }

    /// Starts work of `total` steps.
    pub fn counting(&self, what: &str, total: usize) {
        self.0.set_style(style("{spinner} {msg} [{bar:24}] {pos}/{len}, {eta} left"));
        self.0.set_message(text::printable_line(what));
        self.0.set_length(total as u64);
        self.0.reset();
    }

    pub fn step(&self) {
        self.0.inc(1);
    }

    /// Takes the bar away while something else is printed.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    pub fn follow(&self, event: Event) {
        match event {
            Event::Preparing { done: 1, total } => {
                self.counting("preparing tests", total);
                self.step();
            }
            Event::Preparing { .. } | Event::Tested => self.step(),
            Event::Timing => self.doing("timing the jury's solutions, to set the time limit"),
            Event::Building => self.doing("building"),
            Event::Running { total } => self.counting("running tests", total),
        }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("=> ")
}
