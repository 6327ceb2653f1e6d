//! A site with its accounts, contests and queue. All of it blocks, and none is HTTP.
//!
//! The database is the truth. A contest that is in use has a copy of its small parts in memory. A change
//! is written to the first and then to the second, under the store's write lock.

mod accounts;
mod catalog;
pub mod clarifications;
pub mod clock;
mod config;
pub mod editing;
pub mod export;
mod file;
pub mod homework;
pub mod judging;
mod languages;
mod library;
pub mod limits;
pub mod participation;
mod problems;
mod refusal;
mod round;
mod schedule;
pub mod scoreboard;
mod serving;
mod site;
mod state;
mod store;
pub mod submissions;
pub mod teams;

pub use accounts::{Account, AccountId, Client, Role, SESSION_LIFE, Slip};
pub use clarifications::Clarification;
pub use config::{Column, Config, ContestId, Feedback, Kind, Rules, Scoring, Settings};
pub use file::{Plan, parse_moment};
pub use languages::LanguageStatus;
pub use participation::Participation;
pub use problems::{ContestProblem, Translation};
pub use refusal::Refusal;
pub use round::{Attempt, AttemptResult, Rejudge, Round, Submitted};
pub use schedule::{MINUTE, Millis, Phase, Schedule, Timing, date, now, timestamp};
pub use serving::{Opening, Setup};
pub use site::Site;
pub use state::{Audience, Change, Contest, Notice, State, Topic};
pub use store::is_storage_fault;

/// A name as an identifier that suits an address and the Contest API.
fn slug(name: &str) -> String {
    let lower = deunicode::deunicode(name).to_ascii_lowercase();
    let words: Vec<&str> = lower
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let mut slug = words.join("-");
    slug.truncate(30);
    slug.trim_end_matches('-').to_owned()
}

/// `stem`, or else the first of `stem-2`, `stem-3`… that is free. An empty stem becomes `fallback`.
fn free_name(stem: &str, fallback: &str, taken: impl Fn(&str) -> bool) -> String {
    let stem = if stem.is_empty() { fallback } else { stem };
    let (mut name, mut number) = (stem.to_owned(), 1);
    while taken(&name) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}
