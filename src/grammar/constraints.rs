//! What later values need of earlier ones, so that the generator never picks a dead end.

use super::parse::extremes;
use super::shape::Slot;
use super::{Expression, Form, List, Number, Type};

/// Past this many values that are still open, a constraint is left to chance.
const MOST_OPEN: usize = 8;

/// One side is at most the other, unless a list around it is empty.
#[derive(Clone, Debug)]
pub struct Constraint {
    sides: [Expression; 2],
    lists: Vec<usize>,
    /// Every slot that can change it, in order.
    pub slots: Vec<usize>,
    /// Why a description that can never meet it fails.
    pub failure: String,
}

struct Collector<'a> {
    slots: &'a [Slot],
    lists: Vec<usize>,
    found: Vec<Constraint>,
}

pub fn of(root: &Type, slots: &[Slot]) -> Vec<Constraint> {
    let mut collector = Collector { slots, lists: Vec::new(), found: Vec::new() };
    collector.visit(root);
    collector.found
}

impl Collector<'_> {
    fn visit(&mut self, of: &Type) {
        let slot = &self.slots[of.slot];
        if let Some([low, high]) = slot.range.as_ref().filter(|_| !slot.is_fixed()) {
            let why = format!("`{}` can never be in {}..{}", slot.name, low.text, high.text);
            self.add(low.expression.clone(), high.expression.clone(), slot, &why);
        }
        if let (Some(total), Some(low)) = (&slot.total, slot.end(0)) {
            let least = self.lists.iter().fold(low, |least, &list| least.with('*', Expression::Slot(list)));
            self.add(
                least,
                total.expression.clone(),
                slot,
                "even its least values add up to more than `total`",
            );
        }
        if let (Form::List(_) | Form::Text { .. }, Some(high)) = (&of.form, slot.end(1)) {
            self.add(Expression::whole(0), high, slot, &format!("`{}` would be negative", slot.name));
        }
        let Form::List(list) = &of.form else {
            return of.parts().into_iter().for_each(|part| self.visit(part));
        };
        self.graph(list, of.slot);
        self.lists.push(of.slot);
        if list.order.distinct
            && let Some(choices) = self.choices(list.key_type())
        {
            let key = &self.slots[list.key_type().slot];
            self.add(
                Expression::Slot(of.slot),
                choices,
                key,
                "its bounds hold too few values for all to be distinct",
            );
        }
        self.visit(&list.item);
        self.lists.pop();
    }

    /// How many different values a type has, where that is plain.
    fn choices(&self, of: &Type) -> Option<Expression> {
        let slot = &self.slots[of.slot];
        match &of.form {
            Form::Int(_) => Some(slot.end(1)?.with('-', slot.end(0)?).with('+', Expression::whole(1))),
            Form::Bool => Some(Expression::whole(2)),
            Form::Choice(choices) => Some(Expression::whole(choices.len() as i128)),
            Form::Tuple(parts) => {
                parts.iter().try_fold(Expression::whole(1), |all, it| Some(all.with('*', self.choices(it)?)))
            }
            _ => None,
        }
    }

    fn graph(&mut self, list: &List, length: usize) {
        let Some(graph) = list.graph else { return };
        let Some(vertices) = self.choices(list.item.part(graph.fields[0])) else { return };
        let (edges, slot) = (Expression::Slot(length), &self.slots[length]);
        let spanning = vertices.clone().with('-', Expression::whole(1));
        if graph.connected {
            self.add(
                spanning.clone(),
                edges.clone(),
                slot,
                "there are too few edges to connect the vertices",
            );
        }
        if graph.tree {
            self.add(edges, spanning, slot, "a tree has one edge fewer than it has vertices");
        } else if graph.simple {
            let pairs = vertices.with('*', spanning).with('/', Expression::whole(2));
            self.add(edges, pairs, slot, "there are too many edges for a simple graph");
        }
    }

    fn add(&mut self, lesser: Expression, greater: Expression, at: &Slot, why: &str) {
        let ends = (extremes(&lesser, self.slots), extremes(&greater, self.slots));
        if matches!(ends, (Ok([_, most]), Ok([least, _])) if most <= least) {
            return;
        }
        let mut slots = [lesser.slots(), greater.slots(), self.lists.clone()].concat();
        for slot in (0..self.slots.len()).rev() {
            if slots.contains(&slot) {
                slots.extend(self.slots[slot].depends_on());
            }
        }
        slots.sort_unstable();
        slots.dedup();
        let failure = format!("{}: {why}; correct the bounds", at.place);
        self.found.push(Constraint { sides: [lesser, greater], lists: self.lists.clone(), slots, failure });
    }
}

impl Constraint {
    /// Narrows the range of `slot` to where later values can still meet this. It takes the sides to be monotonic.
    pub fn narrow(
        &self,
        slot: usize,
        (low, high): (i128, i128),
        scale: f64,
        slots: &[Slot],
        known: &mut [Number],
    ) -> Option<(i128, i128)> {
        let open = &self.slots[self.slots.partition_point(|&other| other <= slot)..];
        let mut holds_at = |number: i128| {
            known[slot] =
                if scale == 1.0 { Number::Whole(number) } else { Number::Real(number as f64 / scale) };
            open.len() > MOST_OPEN || self.can_hold(open, slots, known)
        };
        let (mut good, mut bad) = match (holds_at(low), holds_at(high)) {
            (true, true) => return Some((low, high)),
            (true, false) => (low, high),
            (false, true) => (high, low),
            (false, false) => return None,
        };
        let keeps_low = good == low;
        while (good - bad).abs() > 1 {
            let middle = good + (bad - good) / 2;
            *(if holds_at(middle) { &mut good } else { &mut bad }) = middle;
        }
        Some(if keeps_low { (low, good) } else { (good, high) })
    }

    fn can_hold(&self, open: &[usize], slots: &[Slot], known: &mut [Number]) -> bool {
        let [next, rest @ ..] = open else {
            let is_empty = self.lists.iter().any(|&list| known[list].floor() == 0);
            let sides = (self.sides[0].value(known), self.sides[1].value(known));
            return is_empty || !matches!(sides, (Ok(lesser), Ok(greater)) if lesser > greater);
        };
        slots[*next].ends(known).is_ok_and(|ends| {
            ends.into_iter().any(|end| {
                known[*next] = end;
                self.can_hold(rest, slots, known)
            })
        })
    }
}
