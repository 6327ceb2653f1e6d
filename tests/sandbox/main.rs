//! The sandbox's promises, each on both real levels, as root and as an ordinary user.
#![cfg(target_os = "linux")]

mod arena;
#[path = "../common/mod.rs"]
mod common;
mod conversations;
mod faults;
mod files;
mod fork_server;
mod lifetime;
mod reach;
mod resources;
