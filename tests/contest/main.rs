//! `minos serve` and `minos submit`, driven over HTTP and in a real browser.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/damage.rs"]
mod damage;

mod access;
mod admin;
mod api;
mod browser;
mod chromium;
mod clock;
mod crowds;
mod durability;
mod homework;
mod judging;
mod published;
mod secrecy;
mod server;
mod snapshots;
mod start;
mod teams;
mod term;
mod term_in_browser;
