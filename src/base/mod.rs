//! What every other folder may use: whose fault a failure is, and work on several threads.

mod blame;
pub mod diff;
pub mod parallel;

pub use blame::{Blame, Fault};
