//! How a source becomes a command: read it, examine it, build it, and explain its failures.

mod build;
pub mod caller;
mod diagnose;
mod examine;
mod executable;
mod lack;
pub mod lexer;
mod not_source;
mod program;
mod sanitizer;
mod source;
pub mod suite;
mod table;
mod template;
mod toolchain;
mod warm;

pub use build::{Build, Builder};
pub use diagnose::is_about_opening_a_file;
pub use examine::{HEADERS, Setting, defined_in};
pub use executable::{Executable, Looping};
pub use lack::Lack;
pub use lexer::spans;
pub use not_source::describe as describe_non_source;
pub use program::Program;
pub use source::{Source, SourceFile, Submission};
pub use table::{Family, Language, Languages, OUTPUTS};
pub use toolchain::Toolchain;
