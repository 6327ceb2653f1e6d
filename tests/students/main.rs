//! Programs as students save, name, pack and write them, through `minos judge`.

#[path = "../common/mod.rs"]
mod common;
mod fork_server;
mod habits;
mod hints;
mod jvm;
mod names;
mod not_source;
mod own_folder;
mod saving;
mod several_files;
mod speedups;
mod table;
mod teacher;
mod toolchains;
