//! The `minos` command. `docs/architecture.md` says what each folder does.

mod author;
mod class;
mod cli;
mod files;
mod judge;
mod language;
mod problem;
mod report;
mod sandbox;

fn main() -> std::process::ExitCode {
    sandbox::become_helper_if_asked();
    cli::run()
}
