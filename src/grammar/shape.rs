//! What an input looks like: a tree of types, each with a slot that holds its bounds.

use super::constraints::Constraint;
use super::graph::Graph;
use super::{Bound, Expression, Number, Result, Value};

#[derive(Clone, Debug)]
pub struct Shape {
    /// A record of the values of a layout, or of a function's parameters.
    pub root: Type,
    /// In the order in which their values are read.
    pub slots: Vec<Slot>,
    pub(super) constraints: Vec<Constraint>,
    /// Whether it is written as lines of words.
    pub(super) is_layout: bool,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub slot: usize,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    Int(Width),
    Float {
        digits: Option<u32>,
    },
    Bool,
    /// All integers, or all text.
    Choice(Vec<Value>),
    Text {
        alphabet: Option<Vec<char>>,
        has_spaces: bool,
    },
    List(Box<List>),
    Tuple(Vec<Type>),
    Optional(Box<Type>),
    Record(Vec<Field>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    Bits32,
    Bits64,
    /// With bounds past 2^53, which JavaScript's numbers cannot hold.
    BeyondDouble,
}

#[derive(Clone, Debug)]
pub struct List {
    pub item: Type,
    pub kind: ListKind,
    pub order: Order,
    pub graph: Option<Graph>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListKind {
    List,
    /// Python gets it as a tuple.
    Sequence,
    /// Its items are tuples of a key and a value.
    Map,
    /// Each item has lines of its own.
    Lines,
    LinesUntilEnd,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Order {
    pub sorted: bool,
    pub distinct: bool,
    /// Of the items' least value and those that follow it.
    pub permutation: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub of: Type,
    pub ends_line: bool,
}

/// One number of a shape: a value, or a length.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Such as `n`, `len(xs)` or `xs[i]`.
    pub name: String,
    /// Where it is typed.
    pub place: String,
    pub role: Role,
    pub range: Option<[Bound; 2]>,
    /// A bound on its sum over the whole input.
    pub total: Option<Bound>,
    /// The least and the greatest that it can be.
    pub extremes: [Number; 2],
    pub is_repeated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It holds no number.
    None,
    Number,
    /// A number that lengths depend on.
    Size,
    Vertex,
    Length,
}

impl Slot {
    pub fn ends(&self, known: &[Number]) -> Result<[Number; 2]> {
        match &self.range {
            Some([low, high]) => Ok([low.expression.value(known)?, high.expression.value(known)?]),
            None => Ok(self.extremes),
        }
    }

    pub fn whole_ends(&self, known: &[Number]) -> Result<(i128, i128)> {
        let [low, high] = self.ends(known)?;
        let least = if self.role == Role::Length { 0 } else { i64::MIN.into() };
        Ok((low.ceiling().max(least), high.floor().min(i64::MAX.into())))
    }

    /// Whether earlier values leave it no choice.
    pub fn is_fixed(&self) -> bool {
        self.range.as_ref().is_some_and(|[low, high]| low.text == high.text)
    }

    pub fn depends_on(&self) -> Vec<usize> {
        self.range.iter().flatten().flat_map(|bound| bound.expression.slots()).collect()
    }

    pub fn end(&self, side: usize) -> Option<Expression> {
        Some(self.range.as_ref()?[side].expression.clone())
    }
}

impl List {
    pub fn has_lines(&self) -> bool {
        matches!(self.kind, ListKind::Lines | ListKind::LinesUntilEnd)
    }

    /// What must differ between its items, if they are distinct.
    pub(super) fn key_type(&self) -> &Type {
        if self.kind == ListKind::Map { self.item.parts()[0] } else { &self.item }
    }

    pub(super) fn key_of<'a>(&self, item: &'a Value) -> &'a Value {
        item.items().first().filter(|_| self.kind == ListKind::Map).unwrap_or(item)
    }
}

impl Type {
    /// The types directly within it.
    pub fn parts(&self) -> Vec<&Self> {
        match &self.form {
            Form::List(list) => vec![&list.item],
            Form::Optional(inner) => vec![inner],
            Form::Tuple(parts) => parts.iter().collect(),
            Form::Record(fields) => fields.iter().map(|field| &field.of).collect(),
            _ => Vec::new(),
        }
    }

    /// The type of a value's item at `index`.
    pub fn part(&self, index: usize) -> &Self {
        match &self.form {
            Form::List(list) => &list.item,
            Form::Tuple(parts) => &parts[index],
            Form::Record(fields) => &fields[index].of,
            _ => self,
        }
    }

    /// Itself and all within it.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.parts().into_iter().flat_map(Self::all)).collect()
    }

    pub fn is_scalar(&self) -> bool {
        self.parts().is_empty()
    }

    pub fn fields(&self) -> &[Field] {
        if let Form::Record(fields) = &self.form { fields } else { &[] }
    }
}

impl Shape {
    pub(super) fn blank(&self) -> Vec<Number> {
        vec![Number::Whole(0); self.slots.len()]
    }

    /// Fails unless everything has the bounds that generating needs.
    pub(super) fn ensure_bounded(&self) -> Result<()> {
        let all = self.root.all();
        let is_permuted = |it: &Type| {
            all.iter().any(|outer| matches!(&outer.form, Form::List(list) if list.order.permutation && list.item.slot == it.slot))
        };
        let needs = |it: &&&Type| {
            matches!(it.form, Form::Int(_) | Form::Float { .. } | Form::Text { .. } | Form::List(_))
                && !is_permuted(it)
        };
        match all.iter().filter(needs).map(|it| &self.slots[it.slot]).find(|slot| slot.range.is_none()) {
            Some(Slot { place, name, .. }) => {
                Err(format!("{place}: `{name}` has no bounds to generate from; add some, such as 1..100"))
            }
            None => Ok(()),
        }
    }
}

/// How many of a float's steps make 1. Without `digits`, a narrow range gets more and a wide one fewer.
pub(super) fn steps_in_one(digits: Option<u32>, slot: &Slot) -> f64 {
    let scale = |digits: u32| 10_u64.pow(digits) as f64;
    let [low, high] = slot.extremes.map(Number::real);
    let is_on_grid = |digits: u32| {
        [low, high]
            .iter()
            .all(|end| Number::Real(end * scale(digits)) == Number::Real((end * scale(digits)).round()))
    };
    let fine =
        (3..12).find(|&digits| (high - low) * scale(digits) >= 100.0 && is_on_grid(digits)).unwrap_or(12);
    let fits = |digits: &u32| low.abs().max(high.abs()) * scale(*digits) <= 1e15;
    scale(digits.or((0..=fine).rev().find(fits)).unwrap_or(0))
}

/// The first and the last step within a float's range.
pub(super) fn steps_within([low, high]: [Number; 2], scale: f64) -> (i128, i128) {
    let (first, last) = ((low.real() * scale).round(), (high.real() * scale).round());
    let (is_below, is_above) = (Number::Real(first / scale) < low, Number::Real(last / scale) > high);
    (first as i128 + i128::from(is_below), last as i128 - i128::from(is_above))
}
