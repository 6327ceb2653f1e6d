//! Holds values to their bounds, and notes which ends they reach.

use std::collections::HashSet;

use super::shape::{Role, Slot};
use super::{Bound, Form, List, Number, Result, Shape, Type, Value, excerpt};

/// What one slot held in an input.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub extremes: Option<[Number; 2]>,
    /// Whether it was at its lower bound, and at its upper one.
    pub reached: [bool; 2],
}

pub struct Checker<'a> {
    pub shape: &'a Shape,
    pub known: Vec<Number>,
    totals: Vec<i128>,
    seen: Vec<Seen>,
}

/// A fault of a list, with the index of the item that shows it.
pub type ListFault = (Option<usize>, String);

impl Shape {
    pub(super) fn check(&self, value: &Value) -> Result<Vec<Seen>> {
        let mut checker = Checker::new(self);
        checker.value(&self.root, value)?;
        checker.finish()
    }
}

impl<'a> Checker<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        let count = shape.slots.len();
        Self { shape, known: shape.blank(), totals: vec![0; count], seen: vec![Seen::default(); count] }
    }

    /// The value must have the type's form already.
    pub fn value(&mut self, of: &Type, value: &Value) -> Result<()> {
        let Slot { name, role, .. } = &self.shape.slots[of.slot];
        match (&of.form, value) {
            (Form::Optional(_), Value::Null) => return Ok(()),
            (Form::Optional(inner), _) => return self.value(inner, value),
            (Form::Choice(choices), _) if !choices.contains(value) => {
                let choices = Vec::from_iter(choices.iter().map(Value::to_string)).join(", ");
                return Err(format!("{name} = {} is none of {choices}", excerpt(&value.to_string())));
            }
            (Form::Float { .. }, Value::Float(number)) if number.is_nan() => {
                return Err(format!("{name} is NaN"));
            }
            (Form::Float { digits: Some(digits) }, Value::Float(number))
                if format!("{number:.0$}", *digits as usize).parse() != Ok(*number) =>
            {
                return Err(format!("{name} = {number} has more than {digits} digits after the point"));
            }
            (Form::Text { alphabet, has_spaces }, Value::Text(text)) => {
                let is_allowed = |letter: &char| match alphabet {
                    Some(letters) => letters.contains(letter),
                    None => *has_spaces || !letter.is_whitespace(),
                };
                if let Some(letter) = text.chars().find(|letter| !is_allowed(letter)) {
                    let name = &name["len(".len()..name.len() - 1];
                    return Err(format!(
                        "{name} = {:?} holds {letter:?}, which is not in its alphabet",
                        excerpt(text)
                    ));
                }
            }
            _ => {}
        }
        if *role != Role::None {
            self.number(of.slot, value.measure())?;
        }
        for (index, item) in value.items().iter().enumerate() {
            self.value(of.part(index), item)?;
        }
        match &of.form {
            Form::List(list) => self.list(list, value.items()).map_err(|(_, why)| why),
            _ => Ok(()),
        }
    }

    pub fn number(&mut self, index: usize, number: Number) -> Result<()> {
        let (slot, seen) = (&self.shape.slots[index], &mut self.seen[index]);
        if let Some(range) = &slot.range {
            let ends = slot.ends(&self.known)?;
            if let Some(side) = [number < ends[0], number > ends[1]].iter().position(|is_past| *is_past) {
                let relation = if slot.is_fixed() {
                    "should be"
                } else {
                    ["is below its least,", "is above its greatest,"][side]
                };
                return Err(format!(
                    "{} = {number} {relation} {}",
                    slot.name,
                    worked_out(&range[side], ends[side])
                ));
            }
            seen.reached = [0, 1].map(|side| seen.reached[side] || number == ends[side]);
        }
        seen.extremes =
            Some(seen.extremes.map_or([number; 2], |[low, high]| [low.min(number), high.max(number)]));
        self.known[index] = number;
        if slot.total.is_some() {
            self.totals[index] = self.totals[index].saturating_add(number.floor());
            // Later values cannot lower the sum, so this is the line at fault.
            if slot.extremes[0].floor() >= 0 {
                self.total(index)?;
            }
        }
        Ok(())
    }

    fn total(&self, index: usize) -> Result<()> {
        let (slot, sum) = (&self.shape.slots[index], self.totals[index]);
        let Some(total) = &slot.total else { return Ok(()) };
        match total.expression.value(&self.known)? {
            most if Number::Whole(sum) <= most => Ok(()),
            most => Err(format!(
                "the sum of {} is {sum}, above its total, {}",
                slot.name,
                worked_out(total, most)
            )),
        }
    }

    /// The rules that hold between the items.
    pub fn list(&self, list: &List, items: &[Value]) -> std::result::Result<(), ListFault> {
        let ends = |slot: usize| self.shape.slots[slot].whole_ends(&self.known).map_err(|why| (None, why));
        let slot = &self.shape.slots[list.key_type().slot];
        let fault = |index: usize, why: &str| {
            let name = slot.name.strip_prefix("len(").map_or(&*slot.name, |inner| &inner[..inner.len() - 1]);
            Err((Some(index), format!("{name} = {} {why}", excerpt(&list.key_of(&items[index]).to_string()))))
        };
        if list.order.sorted
            && let Some(index) = items.windows(2).position(|pair| pair[0] > pair[1])
        {
            return fault(index + 1, "is less than the one before it, where they are sorted");
        }
        let mut seen = HashSet::with_capacity(if list.order.distinct { items.len() } else { 0 });
        if list.order.distinct
            && let Some(index) = items.iter().position(|it| !seen.insert(list.key_of(it)))
        {
            return fault(index, "is repeated, where they are distinct");
        }
        if list.order.permutation && !items.is_empty() {
            let first = if slot.range.is_some() { ends(list.item.slot)?.0 } else { 1 };
            let range = first..=first + items.len() as i128 - 1;
            if let Some(index) = items.iter().position(|item| !range.contains(&item.measure().floor())) {
                return fault(index, &format!("has no place in a permutation of {first}..{}", range.end()));
            }
        }
        list.graph.map_or(Ok(()), |graph| graph.check(items, ends(graph.slots[0])?))
    }

    pub fn finish(self) -> Result<Vec<Seen>> {
        (0..self.totals.len()).try_for_each(|index| self.total(index)).map(|()| self.seen)
    }
}

fn worked_out(bound: &Bound, number: Number) -> String {
    if bound.text == number.to_string() { bound.text.clone() } else { format!("{} = {number}", bound.text) }
}
