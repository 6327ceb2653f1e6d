//! The `minos` command. `docs/architecture.md` says what each folder does.

mod author;
mod base;
mod class;
mod cli;
mod contest;
#[cfg(test)]
#[path = "../tests/common/damage.rs"]
mod damage;
mod files;
mod grammar;
mod judge;
mod language;
mod late;
mod problem;
mod queue;
mod report;
mod sandbox;
mod web;

fn main() -> std::process::ExitCode {
    sandbox::become_helper_if_asked();
    cli::run()
}
