//! Judging from the command line.

mod caching;
mod checkers;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod interactive;
mod problem_files;
mod scoring;
mod snapshots;
mod verdicts;
