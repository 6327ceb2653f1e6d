//! Makes one input in a style. Nothing here depends on the machine: no hash order, and no inexact arithmetic.

use std::collections::HashSet;

use minos_judge::Rng;

use super::check::Seen;
use super::shape::{Role, Slot, steps_in_one, steps_within};
use super::style::{Sizes, Style, Trend, Values, uniform};
use super::{Form, List, ListKind, MOST_VALUES, Number, Shape, Type, Value};

const ATTEMPTS: usize = 30;
/// How many earlier values a tie may repeat.
const REMEMBERED: usize = 8;
/// After so many repeats in a row, a list has all the distinct items that it can get.
const MOST_REPEATS: usize = 300;
/// Letters that cost as much memory as one number.
const LETTERS_IN_VALUE: usize = 8;

enum Failure {
    /// Other choices may do better.
    DeadEnd(String),
    TooLarge(String),
}

type Made<T> = Result<T, Failure>;

impl Shape {
    pub(super) fn generate(&self, mut style: Style, rng: &mut Rng) -> super::Result<(Value, Vec<Seen>)> {
        self.ensure_bounded()?;
        let (mut first_failure, mut spent) = (None, 0);
        for attempt in 0..ATTEMPTS {
            let mut generator = Generator::new(self, style, rng);
            let why = match generator.value(&self.root) {
                Ok(value) => match self.check(&value) {
                    Ok(seen) => return Ok((value, seen)),
                    Err(why) => format!("no input meets the description: {why}; correct the bounds"),
                },
                Err(Failure::DeadEnd(why)) => why,
                Err(Failure::TooLarge(why)) => return Err(why),
            };
            first_failure.get_or_insert(why);
            spent += generator.count;
            let sizes = match style.sizes {
                _ if attempt >= ATTEMPTS - 5 || spent > MOST_VALUES => Sizes::UpTo(attempt % 5),
                Sizes::Largest | Sizes::AnyScale => Sizes::AnyScale,
                _ => Sizes::UpTo(1 + attempt),
            };
            style = Style {
                sizes,
                values: if attempt > 1 { Values::Mixed } else { style.values },
                ties: 0,
                ..style
            };
            if spent > 2 * MOST_VALUES {
                break;
            }
        }
        Err(first_failure.unwrap_or_default())
    }
}

struct Generator<'a> {
    shape: &'a Shape,
    style: Style,
    rng: &'a mut Rng,
    known: Vec<Number>,
    /// For each slot, the indices of the constraints that it can change.
    constraints: Vec<Vec<usize>>,
    totals: Vec<i128>,
    /// For each list that is being made, how many items follow the current one.
    items_left: Vec<usize>,
    count: usize,
    numbers: Vec<Number>,
    texts: Vec<String>,
    /// The slots and vertices of the current edge.
    edge: Vec<(usize, i128)>,
    /// Where in an alphabet the few letters of a small input start.
    first_letter: usize,
}

impl<'a> Generator<'a> {
    fn new(shape: &'a Shape, style: Style, rng: &'a mut Rng) -> Self {
        let all = || shape.constraints.iter().enumerate();
        let of_slot =
            |slot| all().filter(|(_, it)| it.slots.contains(&slot)).map(|(index, _)| index).collect();
        let (items_left, count, numbers, texts, edge) = Default::default();
        Self {
            known: shape.blank(),
            constraints: (0..shape.slots.len()).map(of_slot).collect(),
            totals: vec![0; shape.slots.len()],
            first_letter: if rng.chance(50) { 0 } else { rng.between(0..=1000) },
            shape,
            style,
            rng,
            items_left,
            count,
            numbers,
            texts,
            edge,
        }
    }

    fn value(&mut self, of: &Type) -> Made<Value> {
        self.count += 1;
        Ok(match &of.form {
            Form::Int(_) => Value::Int(self.number(of.slot, 1.0)? as i64),
            Form::Float { digits } => {
                let scale = steps_in_one(*digits, &self.shape.slots[of.slot]);
                Value::Float(self.number(of.slot, scale)? as f64 / scale)
            }
            Form::Bool => Value::Bool(self.index(2) == 1),
            Form::Choice(choices) => {
                let choice = choices[self.index(choices.len())].clone();
                self.known[of.slot] = choice.measure();
                choice
            }
            Form::Text { alphabet, has_spaces } => {
                Value::Text(self.text(of.slot, alphabet.as_deref(), *has_spaces)?)
            }
            Form::List(list) if list.kind == ListKind::Map => Value::Map(self.list(of.slot, list)?),
            Form::List(list) => Value::List(self.list(of.slot, list)?),
            Form::Optional(_) if self.index(4) == 0 => Value::Null,
            Form::Optional(inner) => self.value(inner)?,
            Form::Tuple(parts) => Value::List(parts.iter().map(|it| self.value(it)).collect::<Made<_>>()?),
            Form::Record(fields) => {
                Value::List(fields.iter().map(|it| self.value(&it.of)).collect::<Made<_>>()?)
            }
        })
    }

    fn index(&mut self, count: usize) -> usize {
        match self.style.values {
            Values::Least | Values::Near(0) => 0,
            Values::Greatest => count - 1,
            _ => self.rng.between(0..=count - 1),
        }
    }

    /// What is left of a slot's range, in steps of `1 / scale`, once later values have had their say.
    fn range(&mut self, index: usize, scale: f64) -> Made<(i128, i128)> {
        let (shape, slot) = (self.shape, &self.shape.slots[index]);
        let dead_end = |why: String| Failure::DeadEnd(format!("{}: {why}", slot.place));
        let (low, mut high) = match scale == 1.0 {
            true => slot.whole_ends(&self.known),
            false => slot.ends(&self.known).map(|ends| steps_within(ends, scale)),
        }
        .map_err(dead_end)?;
        if let Some(total) = &slot.total {
            let most = total.expression.value(&self.known).map_err(dead_end)?.floor();
            let later = self.items_left.iter().sum::<usize>() as i128;
            let left = most - self.totals[index];
            high = high.min(left - later * low);
            // Otherwise the first few would always take the whole total.
            if self.style.pin.is_none() && self.style.trend == Trend::Random && later > 0 && low >= 0 {
                high = high.min(low.max(2 * left / (later + 1)));
            }
        }
        if low > high {
            return Err(dead_end(format!("no value of `{}` fits its bounds; correct them", slot.name)));
        }
        self.constraints[index].iter().map(|&it| &shape.constraints[it]).try_fold((low, high), |range, it| {
            it.narrow(index, range, scale, &shape.slots, &mut self.known)
                .ok_or_else(|| Failure::DeadEnd(it.failure.clone()))
        })
    }

    fn number(&mut self, index: usize, scale: f64) -> Made<i128> {
        let steps = match self.edge.iter().find(|(slot, _)| *slot == index) {
            Some(&(_, vertex)) => vertex,
            None => self.range(index, scale).map(|(low, high)| self.pick(index, low, high, scale))?,
        };
        self.totals[index] += steps;
        self.known[index] =
            if scale == 1.0 { Number::Whole(steps) } else { Number::Real(steps as f64 / scale) };
        if self.shape.slots[index].role == Role::Number {
            remember(&mut self.numbers, self.known[index], self.rng);
        }
        Ok(steps)
    }

    fn pick(&mut self, index: usize, low: i128, high: i128, scale: f64) -> i128 {
        if let Some((_, side)) = self.style.pin.filter(|(slot, _)| *slot == index) {
            self.style.pin = None;
            return [low, high][side];
        } else if self.shape.slots[index].role != Role::Number {
            // Sizes multiply where lists nest, so a modest input stops growing.
            let is_full = match self.style.sizes {
                Sizes::UpTo(most) => self.count > 200 + 20 * most,
                sizes => sizes == Sizes::AnyScale && self.count > MOST_VALUES / 10,
            };
            return if is_full { low } else { self.style.sizes.pick(self.rng, low, high) };
        } else if self.rng.chance(self.style.ties)
            && let Some(earlier) = self.rng.pick(&self.numbers)
        {
            let steps = if scale == 1.0 { earlier.floor() } else { (earlier.real() * scale).round() as i128 };
            let is_near_miss = self.style.ties < 100 && self.rng.chance(20);
            let steps = steps + if is_near_miss { uniform(self.rng, -1, 1) } else { 0 };
            if (low..=high).contains(&steps) {
                return steps;
            }
        }
        let unit = scale as i128;
        let (first, last) = self.style.values.window(self.rng, low, high, unit);
        let steps = uniform(self.rng, first, last);
        let round = steps - steps % unit;
        if unit > 1 && (first..=last).contains(&round) && self.rng.chance(50) { round } else { steps }
    }

    fn length(&mut self, index: usize, items_in_value: usize) -> Made<usize> {
        let length = self.number(index, 1.0)? as usize;
        if self.count.saturating_add(length / items_in_value) > MOST_VALUES {
            let Slot { place, .. } = &self.shape.slots[index];
            return Err(Failure::TooLarge(format!(
                "{place}: an input can have more than {MOST_VALUES} values; narrow the bounds, or bound a sum with `total=`"
            )));
        }
        Ok(length)
    }

    fn text(&mut self, index: usize, alphabet: Option<&[char]>, has_spaces: bool) -> Made<String> {
        const WORD: &str = "abcdefghijklmnopqrstuvwxyz";
        const TEXT: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,;:!?-+*/=()[]{}<>_@#$%^&|~`'\"\\";
        let usual = Vec::from_iter(alphabet.map_or(if has_spaces { TEXT } else { WORD }, |_| "").chars());
        let letters = alphabet.unwrap_or(&usual);
        if self.rng.chance(self.style.ties) && self.shape.slots[index].total.is_none() {
            let (low, high) = self.range(index, 1.0)?;
            let fits = |text: &&String| {
                (low..=high).contains(&(text.chars().count() as i128))
                    && text.chars().all(|it| letters.contains(&it))
            };
            if let Some(earlier) = self.rng.pick(&self.texts).filter(fits) {
                self.known[index] = Number::Whole(earlier.chars().count() as i128);
                self.count += earlier.len() / LETTERS_IN_VALUE;
                return Ok(earlier.clone());
            }
        }
        let length = self.length(index, LETTERS_IN_VALUE)?;
        self.count += length / LETTERS_IN_VALUE;
        let (first, count) = match self.style.values {
            Values::Near(reach) | Values::Negative(reach) => {
                (self.first_letter, letters.len().min(reach + 1))
            }
            _ => (0, letters.len()),
        };
        let mut text =
            Vec::from_iter((0..length).map(|_| letters[(first + self.index(count)) % letters.len()]));
        follow_trend(&mut text, self.style.trend);
        if has_spaces && !matches!(self.style.values, Values::Least | Values::Greatest) {
            text.iter_mut().filter(|_| self.rng.chance(15)).for_each(|letter| *letter = ' ');
        }
        if self.rng.chance(8) {
            (0..length / 2).for_each(|place| text[length - 1 - place] = text[place]);
        }
        // Right programs differ in what they make of a space at either end of a line.
        if self.shape.is_layout
            && let Some(&solid) = letters.iter().find(|letter| **letter != ' ')
        {
            for place in [0, length.saturating_sub(1)] {
                text.get_mut(place)
                    .filter(|letter| **letter == ' ')
                    .into_iter()
                    .for_each(|letter| *letter = solid);
            }
        }
        let text = String::from_iter(text);
        remember(&mut self.texts, text.clone(), self.rng);
        Ok(text)
    }

    fn list(&mut self, index: usize, list: &List) -> Made<Vec<Value>> {
        let length = self.length(index, 1)?;
        let mut keys = match list.key_type().form {
            Form::Int(_) if list.order.distinct && length > 0 => self.distinct_integers(list, length)?,
            _ => Vec::new(),
        };
        let mut edges = self.edges(list, index, length)?;
        let (mut items, mut seen, mut repeats) = (Vec::with_capacity(length), HashSet::new(), 0);
        let (style, is_drawn, outer_edge) =
            (self.style, list.order.distinct && keys.is_empty(), self.edge.clone());
        while items.len() < length && repeats < MOST_REPEATS {
            self.items_left.push(length - items.len() - 1);
            if let Some(key) = keys.pop() {
                self.edge = vec![(list.key_type().slot, key)];
            } else if let Some(edge) = edges.pop() {
                self.edge = edge.into();
            }
            let item = self.value(&list.item)?;
            self.items_left.pop();
            if !is_drawn || seen.insert(list.key_of(&item).clone()) {
                items.push(item);
                repeats = 0;
            } else {
                repeats += 1;
                let sizes = if repeats > 5 { Sizes::UpTo(repeats / 5) } else { self.style.sizes };
                self.style = Style { values: Values::Uniform, ties: 0, sizes, ..self.style };
            }
        }
        (self.style, self.edge) = (Style { pin: self.style.pin, ..style }, outer_edge);
        self.known[index] = Number::Whole(items.len() as i128);
        if list.graph.is_none() {
            follow_trend(&mut items, if list.order.sorted { Trend::Rising } else { style.trend });
        }
        Ok(items)
    }

    fn distinct_integers(&mut self, list: &List, length: usize) -> Made<Vec<i128>> {
        let (index, count) = (list.key_type().slot, length as i128);
        let slot = &self.shape.slots[index];
        let (low, high) = if slot.range.is_some() {
            slot.whole_ends(&self.known).map_err(Failure::DeadEnd)?
        } else {
            (1, count)
        };
        if high - low + 1 < count {
            return Err(Failure::DeadEnd(format!(
                "{}: its bounds hold too few values for all to be distinct; widen them",
                slot.place
            )));
        }
        let pinned = self
            .style
            .pin
            .filter(|(slot, _)| *slot == index)
            .map(|(_, side)| [Values::Least, Values::Greatest][side]);
        let values = match pinned.unwrap_or(self.style.values) {
            _ if list.order.permutation || slot.total.is_some() => Values::Least,
            Values::Near(reach) => Values::Near(reach.max(length)),
            Values::Mixed | Values::Ends => Values::Uniform,
            values => values,
        };
        let (first, last) = values.window(self.rng, low, high, 1);
        let last = last.max(first + count - 1).min(high);
        let first = first.min(last - count + 1);
        if last - first < 4 * count {
            let mut all = Vec::from_iter(first..=last);
            self.rng.shuffle(&mut all);
            all.truncate(length);
            return Ok(all);
        }
        let mut seen = HashSet::with_capacity(length);
        Ok(std::iter::repeat_with(|| uniform(self.rng, first, last))
            .filter(|it| seen.insert(*it as i64))
            .take(length)
            .collect())
    }

    /// Last first, each as its two slots with their vertices.
    fn edges(&mut self, list: &List, index: usize, count: usize) -> Made<Vec<[(usize, i128); 2]>> {
        let Some(graph) = list.graph else { return Ok(Vec::new()) };
        let (slots, [from, to]) = (&self.shape.slots, graph.slots);
        let (first, last) = slots[from].whole_ends(&self.known).map_err(Failure::DeadEnd)?;
        let edges = graph.make((last - first + 1).max(0) as usize, count, self.style.outline, self.rng);
        let impossible = || {
            Failure::DeadEnd(format!(
                "{}: no such graph is {}; correct the bounds",
                slots[index].place,
                graph.words()
            ))
        };
        let place = |edge: [usize; 2]| {
            let [one, other] = edge.map(|vertex| first + vertex as i128);
            // The second end may be bounded by the first, as in `u+1..n`.
            self.known[from] = Number::Whole(one);
            let fits =
                slots[to].whole_ends(&self.known).is_ok_and(|(low, high)| (low..=high).contains(&other));
            if fits { [(from, one), (to, other)] } else { [(from, other), (to, one)] }
        };
        Ok(edges.ok_or_else(impossible)?.into_iter().rev().map(place).collect())
    }
}

fn remember<T>(memory: &mut Vec<T>, item: T, rng: &mut Rng) {
    match memory.len() < REMEMBERED {
        true => memory.push(item),
        false => memory[rng.between(0..=REMEMBERED - 1)] = item,
    }
}

fn follow_trend<T: Ord>(items: &mut [T], trend: Trend) {
    match trend {
        Trend::Random => {}
        Trend::Rising => items.sort(),
        Trend::Falling => items.sort_by(|one, other| other.cmp(one)),
    }
}
