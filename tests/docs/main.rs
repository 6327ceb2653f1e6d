//! The README and `docs/` are true: their commands run, and their links and flags exist.

#[path = "../nats/cluster.rs"]
mod cluster;
#[path = "../common/mod.rs"]
mod common;
#[path = "../contest/server.rs"]
mod server;

mod guides;
mod page;
mod references;
mod terminal;
