//! The `minos` command.

mod files;
mod sandbox;

fn main() {
    sandbox::become_helper_if_asked();
}
