//! Judgements, statements and pictures, as text or HTML.

pub mod failure;
pub mod highlight;
pub mod picture;
pub mod statement;
pub mod terminal;

/// The colours, light and dark, and the plain styles that every page starts from.
pub const BASE_CSS: &str = include_str!("base.css");
