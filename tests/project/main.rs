//! Rules that the project holds itself to.

#[path = "../common/mod.rs"]
mod common;

#[path = "../nats/cluster.rs"]
mod cluster;
#[path = "../contest/server.rs"]
mod server;

mod fixtures;
mod json_shapes;
mod release;
mod rust_api;
mod schemas;
mod structure;
mod surface;
