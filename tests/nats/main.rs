//! Judging through a real `nats-server` on loopback.

#[path = "../common/mod.rs"]
mod common;
#[path = "../contest/server.rs"]
mod server;

mod access;
mod cluster;
mod faults;
mod grading;
mod operating;
mod problems;
