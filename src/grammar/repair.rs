//! Makes an edited input legal again, where cutting and clamping can.

use super::shape::{steps_in_one, steps_within};
use super::{Form, Number, Result, Shape, Type, Value};

/// Where items were dropped, so that lists of the same length lose the same ones.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    pub at: usize,
    pub count: usize,
    /// A size that shrank. Values that it bounds are then moved down too, as indices would be.
    pub renumbers: Option<usize>,
}

pub fn repair(shape: &Shape, value: &mut Value, cut: Cut) -> Result<()> {
    Repairer { shape, known: shape.blank(), cut }.value(&shape.root, value)
}

struct Repairer<'a> {
    shape: &'a Shape,
    known: Vec<Number>,
    cut: Cut,
}

impl Repairer<'_> {
    fn value(&mut self, of: &Type, value: &mut Value) -> Result<()> {
        let slot = &self.shape.slots[of.slot];
        match (&of.form, &mut *value) {
            (Form::Optional(_), Value::Null) => return Ok(()),
            (Form::Optional(inner), _) => return self.value(inner, value),
            _ if slot.range.is_none() => {}
            (Form::Int(_), Value::Int(number)) => {
                let ((low, high), mut wide) = (slot.whole_ends(&self.known)?, i128::from(*number));
                if self.cut.renumbers.is_some_and(|size| slot.depends_on().contains(&size)) {
                    wide -= (wide - low - self.cut.at as i128).clamp(0, self.cut.count as i128);
                }
                *number = wide.min(high).max(low) as i64;
            }
            (Form::Float { digits }, Value::Float(number)) => {
                let (ends, scale) = (slot.ends(&self.known)?, steps_in_one(*digits, slot));
                let (first, last) = steps_within(ends, scale);
                if digits.is_some() || !(ends[0]..=ends[1]).contains(&Number::Real(*number)) {
                    *number = ((*number * scale).round() as i128).min(last).max(first) as f64 / scale;
                }
            }
            (Form::Text { .. }, Value::Text(text)) => {
                let mut letters = Vec::from_iter(text.chars());
                self.shorten(&mut letters, slot.whole_ends(&self.known)?.1);
                *text = String::from_iter(letters);
            }
            (Form::List(_), Value::List(items) | Value::Map(items)) => {
                self.shorten(items, slot.whole_ends(&self.known)?.1)
            }
            _ => {}
        }
        if let Value::Text(text) = value
            && self.shape.is_layout
        {
            *text = text.trim().to_owned();
        }
        self.known[of.slot] = value.measure();
        let Some(items) = value.items_mut() else { return Ok(()) };
        if let Form::List(list) = &of.form
            && list.order.permutation
        {
            let item = &self.shape.slots[list.item.slot];
            let first = if item.range.is_some() { item.whole_ends(&self.known)?.0 as i64 } else { 1 };
            let mut places = Vec::from_iter(0..items.len());
            places.sort_by(|&one, &other| items[one].cmp(&items[other]));
            places.into_iter().zip(first..).for_each(|(place, rank)| items[place] = Value::Int(rank));
            return Ok(());
        }
        items.iter_mut().enumerate().try_for_each(|(index, item)| self.value(of.part(index), item))?;
        if matches!(&of.form, Form::List(list) if list.order.sorted) {
            items.sort();
        }
        Ok(())
    }

    fn shorten<T>(&self, items: &mut Vec<T>, most: i128) {
        let kept = most.clamp(0, items.len() as i128) as usize;
        let start = self.cut.at.min(kept);
        items.drain(start..start + items.len() - kept);
    }
}
