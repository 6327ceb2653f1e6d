//! Judgements, statements and pictures, as text or HTML.

pub mod terminal;
