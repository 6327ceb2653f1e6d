//! A number, a text or a collection, and how it is written as JSON.

use std::cmp::Ordering;
use std::fmt::{self, Write};

use std::hash::{Hash, Hasher};

use super::Number;

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    /// The digits of an integer beyond 64 bits.
    Big(String),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    /// Each entry is a list of a key and a value.
    Map(Vec<Value>),
    /// Something else that a function returned, as its language prints it.
    Other(String),
}

impl Value {
    pub fn integer(digits: &str) -> Option<Self> {
        let unsigned = digits.strip_prefix('-').unwrap_or(digits);
        let is_integer = !unsigned.is_empty() && unsigned.bytes().all(|byte| byte.is_ascii_digit());
        is_integer.then(|| digits.parse().map_or_else(|_| Self::Big(digits.into()), Self::Int))
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) | Self::Map(items) = self { items } else { &[] }
    }

    pub(super) fn items_mut(&mut self) -> Option<&mut Vec<Self>> {
        if let Self::List(items) | Self::Map(items) = self { Some(items) } else { None }
    }

    /// What bounds apply to: a number itself, and otherwise its length.
    pub(super) fn measure(&self) -> Number {
        match self {
            Self::Int(number) => Number::Whole((*number).into()),
            Self::Big(digits) => Number::Real(digits.parse().unwrap_or(f64::INFINITY)),
            Self::Float(number) => Number::Real(*number),
            Self::Text(text) => Number::Whole(text.chars().count() as i128),
            _ => Number::Whole(self.items().len() as i128),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Bool(_) => 1,
            Self::Int(_) => 2,
            Self::Big(_) => 3,
            Self::Float(_) => 4,
            Self::Text(_) => 5,
            Self::List(_) => 6,
            Self::Map(_) => 7,
            Self::Other(_) => 8,
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        use Value::*;
        match (self, other) {
            (Bool(one), Bool(other)) => one.cmp(other),
            (Int(one), Int(other)) => one.cmp(other),
            // Adding zero makes the two zeros one.
            (Float(one), Float(other)) => (one + 0.0).total_cmp(&(other + 0.0)),
            (Big(one), Big(other)) | (Text(one), Text(other)) | (Other(one), Other(other)) => one.cmp(other),
            (List(one), List(other)) | (Map(one), Map(other)) => one.cmp(other),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(number) => number.hash(state),
            Self::Float(number) => (number + 0.0).to_bits().hash(state),
            Self::Big(text) | Self::Text(text) | Self::Other(text) => text.hash(state),
            Self::Bool(truth) => truth.hash(state),
            _ => self.items().hash(state),
        }
    }
}

/// JSON. With `{:#}`, a map's keys are not made into text.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool(truth) => write!(out, "{truth}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Big(text) | Self::Other(text) => out.write_str(text),
            Self::Float(number) if number.is_infinite() => {
                out.write_str(if *number > 0.0 { "Infinity" } else { "-Infinity" })
            }
            Self::Float(number) => write!(out, "{number:?}"),
            Self::Text(text) => quote(text, out),
            Self::List(items) | Self::Map(items) => {
                let is_map = matches!(self, Self::Map(_));
                out.write_char(if is_map { '{' } else { '[' })?;
                for (index, item) in items.iter().enumerate() {
                    out.write_str(if index > 0 { ", " } else { "" })?;
                    match item.items() {
                        [key, value] if is_map => {
                            let is_bare = out.alternate() || matches!(key, Self::Text(_));
                            if is_bare { key.fmt(out) } else { quote(&key.to_string(), out) }?;
                            out.write_str(": ")?;
                            value.fmt(out)?;
                        }
                        _ => item.fmt(out)?,
                    }
                }
                out.write_char(if is_map { '}' } else { ']' })
            }
        }
    }
}

fn quote(text: &str, out: &mut fmt::Formatter) -> fmt::Result {
    out.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(out, "\\{letter}"),
            '\n' => out.write_str("\\n"),
            '\t' => out.write_str("\\t"),
            _ if letter.is_control() => write!(out, "\\u{:04x}", u32::from(letter)),
            _ => out.write_char(letter),
        }?;
    }
    out.write_char('"')
}
