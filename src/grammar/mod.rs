//! Descriptions of inputs and of functions' parameters, which validate, generate and shrink.
//!
//! It uses only `std` and does no I/O. An error is a sentence with its place and its remedy.

mod check;
mod constraints;
mod cursor;
mod description;
mod expression;
mod function;
mod generate;
mod graph;
mod layout;
mod limits;
mod lines;
mod literal;
mod parse;
mod repair;
mod sets;
mod shape;
mod shrink;
mod style;
#[cfg(test)]
mod tests;
mod value;

pub use description::{Description, Reach};
pub use expression::{Bound, Expression, Number};
pub use function::{Call, Function};
pub use layout::Layout;
pub use literal::parse as parse_value;
pub use sets::Sets;
pub use shape::{Field, Form, List, ListKind, Shape, Type, Width};
pub use value::Value;

type Result<T> = std::result::Result<T, String>;

/// The most numbers and words in one input.
const MOST_VALUES: usize = 10_000_000;

/// The start of a text, for a message.
fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
