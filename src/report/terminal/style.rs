//! The few colours that Minos uses, and blocks of users' text.

use anstyle::{AnsiColor, Style};

use crate::files::text;
use crate::problem::Verdict;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();

pub const BLOCK_COLUMNS: usize = 160;

/// Styles one line, which may hold users' text.
pub fn paint(style: Style, line: &str) -> String {
    format!("{style}{}{style:#}", text::printable_line(line))
}

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Je => WARN,
        _ => BAD,
    }
}

/// Up to `most` lines of users' text, indented under a heading.
pub fn block(heading: &str, body: &str, most: usize) -> String {
    let body = text::printable(body);
    let mut block = paint(FAINT, heading) + "\n";
    for line in body.lines().take(most) {
        block += &format!("    {}\n", text::shorten(line, BLOCK_COLUMNS));
    }
    match body.lines().count() {
        0 => block + &paint(FAINT, "    (nothing)") + "\n",
        count if count > most => block + &paint(FAINT, "    …") + "\n",
        _ => block,
    }
}
