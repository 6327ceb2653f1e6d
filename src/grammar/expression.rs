//! Bounds: arithmetic on earlier values.

use std::cmp::Ordering;
use std::fmt;

use super::Result;
use super::cursor::Cursor;

const TOO_LARGE: &str = "a bound is too large to work out; use smaller numbers";

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    pub fn real(self) -> f64 {
        match self {
            Self::Whole(number) => number as f64,
            Self::Real(number) => number,
        }
    }

    pub fn floor(self) -> i128 {
        match self {
            Self::Whole(number) => number,
            Self::Real(number) => number.floor() as i128,
        }
    }

    pub fn ceiling(self) -> i128 {
        match self {
            Self::Whole(number) => number,
            Self::Real(number) => number.ceil() as i128,
        }
    }

    pub fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    pub fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let (Self::Whole(one), Self::Whole(other)) = (self, other) else {
            // In binary, 0.1 + 0.2 is not quite 0.3.
            let (one, other) = (self.real(), other.real());
            let is_same = (one - other).abs() <= 2.0 * f64::EPSILON * one.abs().min(other.abs());
            return if is_same { Some(Ordering::Equal) } else { one.partial_cmp(&other) };
        };
        Some(one.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(formatter),
            Self::Real(number) => number.fmt(formatter),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(Number),
    /// The value or the length in this slot.
    Slot(usize),
    /// One of `+ - * / ^`, or `<` for the lesser and `>` for the greater.
    Binary(char, Box<[Expression; 2]>),
}

/// An expression, and how it was typed.
#[derive(Clone, Debug)]
pub struct Bound {
    pub expression: Expression,
    pub text: String,
}

impl Expression {
    pub fn whole(number: i128) -> Self {
        Self::Constant(Number::Whole(number))
    }

    pub fn with(self, operator: char, right: Self) -> Self {
        let joined = Self::Binary(operator, [self, right].into());
        match joined.slots().is_empty().then(|| joined.value(&[])) {
            Some(Ok(number)) => Self::Constant(number),
            _ => joined,
        }
    }

    /// In order, each once.
    pub fn slots(&self) -> Vec<usize> {
        let mut slots = match self {
            Self::Constant(_) => Vec::new(),
            Self::Slot(slot) => vec![*slot],
            Self::Binary(_, sides) => [sides[0].slots(), sides[1].slots()].concat(),
        };
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    pub fn value(&self, known: &[Number]) -> Result<Number> {
        match self {
            Self::Constant(number) => Ok(*number),
            Self::Slot(slot) => Ok(known[*slot]),
            Self::Binary(operator, sides) => apply(*operator, sides[0].value(known)?, sides[1].value(known)?),
        }
    }
}

fn apply(operator: char, left: Number, right: Number) -> Result<Number> {
    use Number::{Real, Whole};
    let real = |number: f64| number.is_finite().then_some(Real(number));
    let result = match (operator, left, right) {
        ('<', ..) => Some(left.min(right)),
        ('>', ..) => Some(left.max(right)),
        ('/', ..) if right.real() == 0.0 => return Err("a bound divides by zero; correct it".into()),
        ('+', Whole(left), Whole(right)) => left.checked_add(right).map(Whole),
        ('-', Whole(left), Whole(right)) => left.checked_sub(right).map(Whole),
        ('*', Whole(left), Whole(right)) => left.checked_mul(right).map(Whole),
        ('/', Whole(left), Whole(right)) => {
            let is_rounded_up = || left % right != 0 && (left < 0) != (right < 0);
            left.checked_div(right).map(|quotient| Whole(quotient - i128::from(is_rounded_up())))
        }
        ('^', Whole(left), Whole(right @ 0..=200)) => left.checked_pow(right as u32).map(Whole),
        // By multiplying, since `powi` may differ between machines.
        ('^', _, Whole(right @ -200..=200)) => {
            let power = (0..right.abs()).fold(1.0, |power, _| power * left.real());
            real(if right < 0 { 1.0 / power } else { power })
        }
        ('^', _, Real(_)) => return Err("a power must be a whole number; correct it".into()),
        ('+', ..) => real(left.real() + right.real()),
        ('-', ..) => real(left.real() - right.real()),
        ('*', ..) => real(left.real() * right.real()),
        ('/', ..) => real(left.real() / right.real()),
        _ => None,
    };
    result.ok_or_else(|| TOO_LARGE.into())
}

/// Finds the slot of a name, or of its length.
pub type Names<'a> = &'a dyn Fn(&str, bool) -> Result<usize>;

impl Bound {
    pub fn parse(cursor: &mut Cursor, names: Names) -> Result<Self> {
        let start = cursor.rest;
        let expression = sum(cursor, names)?;
        if expression.slots().is_empty() {
            expression.value(&[])?;
        }
        Ok(Self { expression, text: start[..start.len() - cursor.rest.len()].trim().to_owned() })
    }
}

fn chain(
    cursor: &mut Cursor,
    operators: [char; 2],
    operand: impl Fn(&mut Cursor) -> Result<Expression>,
) -> Result<Expression> {
    let mut left = operand(cursor)?;
    while let Some(operator) = cursor.rest.chars().next().filter(|next| operators.contains(next)) {
        cursor.advance(1);
        left = left.with(operator, operand(cursor)?);
    }
    Ok(left)
}

fn sum(cursor: &mut Cursor, names: Names) -> Result<Expression> {
    chain(cursor, ['+', '-'], |cursor| chain(cursor, ['*', '/'], |cursor| signed(cursor, names)))
}

fn signed(cursor: &mut Cursor, names: Names) -> Result<Expression> {
    if cursor.eat("-") {
        return Ok(Expression::whole(0).with('-', cursor.nested(|cursor| signed(cursor, names))?));
    }
    let base = atom(cursor, names)?;
    match cursor.eat("^") || cursor.eat("**") {
        true => Ok(base.with('^', cursor.nested(|cursor| signed(cursor, names))?)),
        false => Ok(base),
    }
}

fn atom(cursor: &mut Cursor, names: Names) -> Result<Expression> {
    let inner = |cursor: &mut Cursor| cursor.nested(|cursor| sum(cursor, names));
    if cursor.rest.starts_with(|first: char| first.is_ascii_digit()) {
        return number(cursor).map(Expression::Constant);
    } else if cursor.eat("(") {
        return inner(cursor).and_then(|inner| cursor.expect(")").map(|()| inner));
    }
    let name = cursor.name().map_err(|_| cursor.wants("a number, or the name of an earlier value"))?;
    if !cursor.eat("(") {
        return names(name, false).map(Expression::Slot);
    }
    let result = match name {
        "len" => Expression::Slot(names(cursor.name()?, true)?),
        "min" | "max" => {
            let mut result = inner(cursor)?;
            while cursor.eat(",") {
                result = result.with(if name == "min" { '<' } else { '>' }, inner(cursor)?);
            }
            result
        }
        _ => return Err(format!("`{name}` is not a function; use min, max or len")),
    };
    cursor.expect(")").map(|()| result)
}

fn number(cursor: &mut Cursor) -> Result<Number> {
    let bytes = cursor.rest.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let is_part = |&at: &usize| match bytes[at] {
        b'.' => is_digit(at + 1),
        b'-' => bytes[at - 1] == b'e' && is_digit(at + 1),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    let typed = cursor.advance((0..bytes.len()).take_while(is_part).count());
    let digits = typed.replace('_', "");
    match (digits.parse(), digits.parse::<f64>()) {
        (Ok(whole), _) => Ok(Number::Whole(whole)),
        (_, Ok(real)) if real.abs() > 1e37 => Err(TOO_LARGE.into()),
        (_, Ok(real)) if real.fract() == 0.0 && digits.contains('e') => Ok(Number::Whole(real as i128)),
        (_, Ok(real)) => Ok(Number::Real(real)),
        _ => Err(format!("`{typed}` is not a number; write one like 100, 0.5, 10^5 or 2*n")),
    }
}
