//! The `minos` command.

mod class;
mod files;
mod language;
mod sandbox;

fn main() {
    sandbox::become_helper_if_asked();
}
