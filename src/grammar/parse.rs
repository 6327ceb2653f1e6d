//! Reads types, such as `list<int 0..9> 1..n sorted`.

use super::cursor::Cursor;
use super::shape::{Field, Order, Role, Slot};
use super::{
    Bound, Expression, Form, List, ListKind, Number, Result, Shape, Type, Value, Width, constraints, excerpt,
};

const MODIFIERS: [&str; 5] = ["sorted", "distinct", "permutation", "total", "digits"];
const TYPES: &str =
    "a type: int, long, float, bool, one of, word, text, list, sequence, tuple, map or optional";
const MOST_SLOTS: usize = 500;
const MOST_NAMES_IN_BOUND: usize = 8;
const MOST_DIGITS: u32 = 15;

/// The slots of a shape in the making.
#[derive(Clone, Default)]
pub struct Builder {
    pub slots: Vec<Slot>,
    /// The names that a bound may use here.
    pub scope: Vec<(String, usize)>,
    /// Where the text that is being read is typed.
    pub place: String,
    /// How many lists and repeats enclose it.
    pub depth: usize,
}

/// A group's narrower type, with the rules of the wider one that it does not restate.
pub fn narrowed(wide: &str, narrow: Option<&String>) -> String {
    let Some(narrow) = narrow else { return wide.to_owned() };
    let outer = &wide[wide.rfind(['>', '\'', '"']).unwrap_or(0)..];
    let start = MODIFIERS.iter().filter_map(|word| outer.find(&format!(" {word}"))).min();
    format!("{narrow}{}", start.filter(|_| !wide.starts_with("one of")).map_or("", |start| &outer[start..]))
}

impl Builder {
    pub fn add_slot(&mut self, name: String, role: Role) -> Result<usize> {
        if self.slots.len() >= MOST_SLOTS {
            return Err(format!("the description has more than {MOST_SLOTS} parts; use a list or `repeat`"));
        }
        let least = if role == Role::Length { 0 } else { i32::MIN };
        let extremes = [least, i32::MAX].map(|end| Number::Whole(end.into()));
        let (place, is_repeated) = (self.place.clone(), self.depth > 0);
        self.slots.push(Slot { name, place, role, range: None, total: None, extremes, is_repeated });
        Ok(self.slots.len() - 1)
    }

    pub fn finish(mut self, slot: usize, fields: Vec<Field>, is_layout: bool) -> Shape {
        let root = Type { slot, form: Form::Record(fields) };
        for index in (0..self.slots.len()).rev() {
            if matches!(self.slots[index].role, Role::Length | Role::Size | Role::Vertex) {
                for earlier in self.slots[index].depends_on() {
                    let role = &mut self.slots[earlier].role;
                    *role = if *role == Role::Number { Role::Size } else { *role };
                }
            }
        }
        Shape { constraints: constraints::of(&root, &self.slots), root, slots: self.slots, is_layout }
    }

    pub fn bound(&self, cursor: &mut Cursor) -> Result<Bound> {
        Bound::parse(cursor, &|name, is_length| {
            let found = self.scope.iter().rev().find(|(known, _)| known == name);
            match found.map(|&(_, slot)| (slot, self.slots[slot].role)) {
                None => Err(format!("`{name}` is not an earlier value here; use one that comes before")),
                Some((_, Role::None)) => {
                    Err(format!("`{name}` is not a number, and has no length; use another"))
                }
                Some((slot, role)) if (role == Role::Length) == is_length => Ok(slot),
                Some(_) if is_length => Err(format!("`{name}` is a number; write it without `len`")),
                Some(_) => Err(format!("`{name}` is not a number; write `len({name})`")),
            }
        })
    }

    /// Reads `A..B`, or `A` for both ends, into a slot.
    pub fn range(&mut self, cursor: &mut Cursor, slot: usize) -> Result<()> {
        let low = self.bound(cursor)?;
        let high = if cursor.eat("..") { self.bound(cursor)? } else { low.clone() };
        let extremes =
            [extremes(&low.expression, &self.slots)?[0], extremes(&high.expression, &self.slots)?[1]];
        let slot = &mut self.slots[slot];
        let least = if slot.role == Role::Length { extremes[0].max(Number::Whole(0)) } else { extremes[0] };
        if least > extremes[1] {
            return Err(format!(
                "`{}` can never be in {}..{}; correct the bounds",
                slot.name, low.text, high.text
            ));
        }
        (slot.range, slot.extremes) = (Some([low, high]), [least, extremes[1]]);
        Ok(())
    }

    /// A whole type. An order after a scalar is returned, for the list that the layout makes of it.
    pub fn whole_type(&mut self, text: &str, name: &str) -> Result<(Type, Order)> {
        let mut cursor = Cursor::new(text)?;
        let parsed = self.with_order(&mut cursor, name)?;
        cursor.finish().map(|()| parsed)
    }

    fn inner(&mut self, cursor: &mut Cursor, name: &str) -> Result<Type> {
        unordered(cursor.nested(|cursor| self.with_order(cursor, name))?)
    }

    fn with_order(&mut self, cursor: &mut Cursor, name: &str) -> Result<(Type, Order)> {
        let word = cursor.peek_word();
        let slot = match word {
            "int" | "long" | "float" => self.add_slot(name.into(), Role::Number),
            "word" | "text" | "list" | "sequence" | "map" => {
                self.add_slot(format!("len({name})"), Role::Length)
            }
            "bool" | "one" | "tuple" | "optional" => self.add_slot(name.into(), Role::None),
            _ => Err(cursor.wants(TYPES)),
        }?;
        cursor.advance(word.len());
        let mut form = self.form(cursor, word, name, slot)?;
        let has_range = self.slots[slot].role != Role::None && !matches!(form, Form::Choice(_));
        if has_range && !cursor.is_at_end() && !MODIFIERS.contains(&cursor.peek_word()) {
            self.range(cursor, slot)?;
        }
        let mut order = self.modifiers(cursor, &mut form, slot)?;
        let largest = self.slots[slot].extremes.map(|end| end.real().abs()).into_iter().fold(0.0, f64::max);
        match &mut form {
            Form::Int(width) => *width = self.width(slot, word == "long")?,
            Form::Float { digits }
                if largest * 10_u64.pow(digits.unwrap_or(0)) as f64 > 1e15
                    && self.slots[slot].range.is_some() =>
            {
                return Err("has more than 15 digits in all; narrow its bounds, or lower `digits`".into());
            }
            Form::List(list) => list.set_order(std::mem::take(&mut order))?,
            _ => {}
        }
        Ok((Type { slot, form }, order))
    }

    fn form(&mut self, cursor: &mut Cursor, word: &str, name: &str, slot: usize) -> Result<Form> {
        Ok(match word {
            "int" | "long" => Form::Int(Width::Bits32),
            "float" => Form::Float { digits: None },
            "bool" => Form::Bool,
            "one" => Form::Choice(self.choices(cursor, slot)?),
            "word" | "text" => {
                let next = cursor.rest.split([' ', ',', '>']).next().unwrap_or_default();
                let is_length = next.starts_with(|first: char| first.is_ascii_digit()) && next.contains("..");
                let is_quoted = cursor.rest.starts_with(['\'', '"']);
                let has_alphabet = is_quoted || word == "word" && !cursor.is_at_end() && !is_length;
                let alphabet = has_alphabet.then(|| alphabet(cursor.chunk()?.0)).transpose()?;
                let has_spaces = alphabet.as_ref().map_or(word == "text", |letters| letters.contains(&' '));
                Form::Text { alphabet, has_spaces }
            }
            _ => {
                cursor.expect("<")?;
                let form = self.collection(cursor, word, name)?;
                cursor.expect(">").map(|()| form)?
            }
        })
    }

    fn collection(&mut self, cursor: &mut Cursor, word: &str, name: &str) -> Result<Form> {
        if word == "optional" {
            let inner = self.inner(cursor, name)?;
            return match inner.form {
                Form::Optional(_) => Err("is optional twice; keep one".into()),
                _ => Ok(Form::Optional(inner.into())),
            };
        } else if word == "tuple" {
            let mut parts = vec![self.inner(cursor, &format!("{name}[0]"))?];
            while cursor.eat(",") {
                parts.push(self.inner(cursor, &format!("{name}[{}]", parts.len()))?);
            }
            return Ok(Form::Tuple(parts));
        }
        self.depth += 1;
        let (item, kind) = if word == "map" {
            let slot = self.add_slot(format!("an entry of {name}"), Role::None)?;
            let key = self.inner(cursor, &format!("a key of {name}"))?;
            if !matches!(key.form, Form::Int(_) | Form::Text { .. } | Form::Choice(_)) {
                return Err("a map's keys must be text or integers; change their type".into());
            }
            cursor.expect(",")?;
            let value = self.inner(cursor, &format!("{name}[key]"))?;
            (Type { slot, form: Form::Tuple(vec![key, value]) }, ListKind::Map)
        } else {
            let index = ["i", "j", "k"][name.matches('[').count().min(2)];
            let kind = if word == "list" { ListKind::List } else { ListKind::Sequence };
            (self.inner(cursor, &format!("{name}[{index}]"))?, kind)
        };
        self.depth -= 1;
        Ok(Form::List(List { item, kind, order: Order::default(), graph: None }.into()))
    }

    fn choices(&mut self, cursor: &mut Cursor, slot: usize) -> Result<Vec<Value>> {
        if !cursor.eat_word("of") || cursor.is_at_end() {
            return Err("write the choices like `one of push pop`".into());
        }
        let mut typed = Vec::new();
        while !cursor.is_at_end() {
            typed.push(cursor.chunk()?);
        }
        let number = |&(text, is_quoted): &(&str, bool)| {
            text.parse::<i32>().ok().filter(|number| !is_quoted && number.to_string() == text)
        };
        let Some(numbers) = typed.iter().map(number).collect::<Option<Vec<_>>>() else {
            return Ok(typed.iter().map(|(text, _)| Value::Text((*text).into())).collect());
        };
        let ends = [numbers.iter().min(), numbers.iter().max()];
        self.slots[slot].extremes = ends.map(|end| Number::Whole(end.map_or(0, |&end| end.into())));
        self.slots[slot].role = Role::Number;
        Ok(numbers.into_iter().map(|number| Value::Int(number.into())).collect())
    }

    /// Of two alike, the first counts: the second comes from the type that a group narrows.
    fn modifiers(&mut self, cursor: &mut Cursor, form: &mut Form, slot: usize) -> Result<Order> {
        let mut order = Order::default();
        while let Some(word) = MODIFIERS.into_iter().find(|word| cursor.eat_word(word)) {
            match (word, &mut *form) {
                ("sorted", _) => order.sorted = true,
                ("distinct", _) => order.distinct = true,
                ("permutation", _) => order.permutation = true,
                ("digits", Form::Float { digits }) => {
                    cursor.expect("=")?;
                    let count = cursor.peek_word().parse().ok().filter(|count| *count <= MOST_DIGITS);
                    digits.get_or_insert(count.ok_or_else(|| cursor.wants("a number from 0 to 15"))?);
                    cursor.advance(cursor.peek_word().len());
                }
                ("total", Form::Int(_) | Form::Text { .. } | Form::List(_)) if self.depth > 0 => {
                    cursor.expect("=")?;
                    let total = self.bound(cursor)?;
                    if total.expression.slots().iter().any(|&named| self.slots[named].is_repeated) {
                        return Err(
                            "`total` is for the whole input; use only values that are not repeated".into()
                        );
                    }
                    self.slots[slot].total.get_or_insert(total);
                }
                ("total", _) => return Err("`total` is for a repeated integer or length; remove it".into()),
                _ => return Err("`digits` is for a float; remove it".into()),
            }
        }
        Ok(order)
    }

    fn width(&mut self, slot: usize, is_long: bool) -> Result<Width> {
        let slot = &mut self.slots[slot];
        let [low, high] = [slot.extremes[0].ceiling(), slot.extremes[1].floor()];
        let is_within = |bits: u32| low >= -(1 << bits) && high < 1 << bits;
        if low > high {
            return Err("its bounds hold no integer; correct them, or write `float`".into());
        } else if !is_within(63) && slot.depends_on().is_empty() {
            return Err(
                "its bounds do not fit 64 bits; narrow them, or write it like `word 0-9 1..100`".into()
            );
        }
        Ok(match () {
            () if is_within(31) && !is_long => Width::Bits32,
            () if is_within(53) => Width::Bits64,
            () => Width::BeyondDouble,
        })
    }
}

impl List {
    pub(super) fn set_order(&mut self, order: Order) -> Result<()> {
        if order.permutation && !matches!(self.item.form, Form::Int(_)) {
            return Err("`permutation` is for integers; write `distinct`".into());
        }
        let distinct = order.distinct || order.permutation || self.kind == ListKind::Map;
        self.order = Order { distinct, ..order };
        Ok(())
    }
}

pub fn unordered((parsed, order): (Type, Order)) -> Result<Type> {
    match order == Order::default() {
        true => Ok(parsed),
        false => {
            Err("`sorted`, `distinct` and `permutation` are for a list; put the word after the list's length"
                .into())
        }
    }
}

/// The least and the greatest that an expression gives with its values at their own extremes.
pub fn extremes(expression: &Expression, slots: &[Slot]) -> Result<[Number; 2]> {
    let named = expression.slots();
    if named.len() > MOST_NAMES_IN_BOUND {
        return Err(format!("a bound names more than {MOST_NAMES_IN_BOUND} values; simplify it"));
    }
    let mut known = vec![Number::Whole(0); slots.len()];
    let values = (0..1_usize << named.len()).map(|sides| {
        named
            .iter()
            .enumerate()
            .for_each(|(bit, &slot)| known[slot] = slots[slot].extremes[sides >> bit & 1]);
        expression.value(&known).map(|value| [value; 2])
    });
    // A corner may be one that no input reaches, such as a division by zero.
    let widest = |one: Result<[Number; 2]>, other: Result<[Number; 2]>| match (one, other) {
        (Ok(one), Ok(other)) => Ok([one[0].min(other[0]), one[1].max(other[1])]),
        (Ok([low, _]), Err(_)) | (Err(_), Ok([low, _])) => Ok([low, low.max(Number::Whole(i64::MAX.into()))]),
        (failed, _) => failed,
    };
    values.reduce(widest).unwrap_or_else(|| expression.value(&[]).map(|value| [value; 2]))
}

/// `a-z` is a range only between two letters of one case, or two digits.
fn alphabet(typed: &str) -> Result<Vec<char>> {
    let (mut rest, mut letters) = (&Vec::from_iter(typed.chars())[..], Vec::new());
    let kind =
        |it: &char| [it.is_lowercase(), it.is_uppercase(), it.is_ascii_digit()].iter().position(|is| *is);
    while let Some(first) = rest.first() {
        let (last, length) = match rest {
            [_, '-', last, ..] if kind(first).is_some() && kind(first) == kind(last) => (last, 3),
            _ => (first, 1),
        };
        if last < first || *last as u32 - *first as u32 > 1000 || first.is_control() {
            return Err(format!("`{}` is not an alphabet; write one like a-z or '+-*'", excerpt(typed)));
        }
        letters.extend(Vec::from_iter((*first..=*last).filter(|letter| !letters.contains(letter))));
        rest = &rest[length..];
    }
    if letters.is_empty() { Err("its alphabet is empty; write one like a-z".into()) } else { Ok(letters) }
}
