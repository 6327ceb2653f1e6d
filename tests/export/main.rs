//! `minos export --to icpc` and `--to icpc-legacy`, read back by Minos itself.

mod bundled;
#[path = "../common/mod.rs"]
mod common;
mod native;
mod refusals;

use common::{Desk, Ran};

const KINDS: [&str; 2] = ["icpc", "icpc-legacy"];

fn export(desk: &Desk, problem: &str, kind: &str, out: &str, flags: &[&str]) -> Ran {
    desk.minos(&[&["export", problem, "--to", kind, "--out", out], flags].concat())
}
