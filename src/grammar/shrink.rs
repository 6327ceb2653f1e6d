//! The legal inputs that are one step simpler than a given one, the boldest step first.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{ControlFlow, Range};

use super::Sets;
use super::graph::Graph;
use super::repair::{Cut, repair};
use super::shape::Role;
use super::{Form, Number, Shape, Type, Value};

/// Only so many of an input's values are looked at. A large input loses its lines first.
const MOST_SITES: usize = 3_000;
const MOST_STEPS: usize = 1_000;
/// How many values all the steps that are tried may hold together.
const MOST_WORK: usize = 1_500_000;
const FEWEST_TRIES: usize = 8;

/// One value within the input.
struct Site<'a> {
    path: Vec<usize>,
    of: &'a Type,
    value: &'a Value,
    /// The least that it, or its length, may be, and what is nearest to zero.
    least: i128,
    simplest: Number,
}

type Edit<'a> = (&'a [usize], Value);
type Flow = ControlFlow<()>;

struct Shrinker<'a> {
    shape: &'a Shape,
    input: &'a Value,
    weight: (usize, u128),
    steps: Vec<Value>,
    tries: usize,
}

/// The steps, and whether those are all.
pub fn steps(shape: &Shape, input: &Value) -> (Vec<Value>, bool) {
    let mut sites = Vec::new();
    collect(shape, &shape.root, input, &mut Vec::new(), &mut shape.blank(), &mut sites);
    let mut shrinker = Shrinker { shape, input, weight: weight(input), steps: Vec::new(), tries: 0 };
    let are_all = shrinker.all(&sites).is_continue() && sites.len() < MOST_SITES;
    (shrinker.steps, are_all)
}

fn collect<'a>(
    shape: &Shape,
    of: &'a Type,
    value: &'a Value,
    path: &mut Vec<usize>,
    known: &mut [Number],
    sites: &mut Vec<Site<'a>>,
) {
    let slot = &shape.slots[of.slot];
    let [low, high] = slot.ends(known).unwrap_or(slot.extremes);
    let simplest = Number::Whole(0).min(high).max(low);
    sites.push(Site { path: path.clone(), of, value, least: low.ceiling(), simplest });
    known[of.slot] = value.measure();
    if let Form::Optional(inner) = &of.form {
        if *value != Value::Null {
            collect(shape, inner, value, path, known, sites);
        }
        return;
    }
    for (index, item) in value.items().iter().enumerate() {
        // The values after a long list are still reached.
        if sites.len() < MOST_SITES || !matches!(of.form, Form::List(_)) {
            path.push(index);
            collect(shape, of.part(index), item, path, known, sites);
            path.pop();
        }
    }
}

/// Every step lowers this, so shrinking ends: first the number of values and letters, then their sizes.
fn weight(value: &Value) -> (usize, u128) {
    let of_number = |size: u128, is_negative: bool| (1, 1 + 2 * size + u128::from(is_negative));
    match value {
        Value::Null => (0, 0),
        Value::Bool(truth) => (1, u128::from(*truth)),
        Value::Int(number) => of_number(u128::from(number.unsigned_abs()) << 20, *number < 0),
        Value::Float(number) => of_number((number.abs().min(1e19) * 1e9) as u128, *number < 0.0),
        Value::Text(text) => (1 + text.chars().count(), text.chars().map(oddness).sum()),
        _ => value.items().iter().map(weight).fold((1, 0), |all, one| (all.0 + one.0, all.1 + one.1)),
    }
}

fn oddness(letter: char) -> u128 {
    u128::from(letter) + if letter.is_ascii_lowercase() { 0 } else { 200 }
}

/// `most`, its half, its quarter, and so on down to 1.
fn halves(most: i128) -> impl Iterator<Item = i128> {
    std::iter::successors(Some(most), |size| Some(size / 2)).take_while(|size| *size != 0)
}

/// Runs of `size` items that cover `0..length`.
fn chunks(length: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).step_by(size).map(move |start| start.min(length - size)).map(move |start| start..start + size)
}

impl Site<'_> {
    fn with(&self, number: Number) -> Edit<'_> {
        let value = match self.value {
            Value::Float(_) => Value::Float(number.real() + 0.0),
            _ => Value::Int(number.floor() as i64),
        };
        (&self.path, value)
    }

    fn without(&self, range: Range<usize>) -> Edit<'_> {
        let mut value = self.value.clone();
        if let Value::Text(text) = &mut value {
            *text =
                text.chars().enumerate().filter(|(index, _)| !range.contains(index)).map(|it| it.1).collect();
        } else if let Some(items) = value.items_mut() {
            items.drain(range);
        }
        (&self.path, value)
    }

    /// Numbers between its own and the simplest, the simplest first.
    fn nearer(&self) -> Vec<Number> {
        let (own, goal) = (self.value.measure(), self.simplest.floor());
        let whole = if own.floor() < 0 { own.ceiling() } else { own.floor() };
        let near = [goal + (whole - goal).signum(), -whole, whole]
            .into_iter()
            .chain(halves((whole - goal) / 2).map(|it| whole - it));
        let rounded = [10.0, 100.0].map(|scale| Number::Real((own.real() * scale).trunc() / scale));
        let rounded = rounded.into_iter().filter(|_| matches!(own, Number::Real(_)));
        [self.simplest]
            .into_iter()
            .chain(near.map(Number::Whole))
            .chain(rounded)
            .filter(|it| *it != own)
            .collect()
    }
}

impl Shrinker<'_> {
    fn offer<'e>(&mut self, edits: impl IntoIterator<Item = Edit<'e>>, cut: Cut) -> Flow {
        self.tries += 1;
        let mut step = self.input.clone();
        for (path, value) in edits {
            let place = path.iter().try_fold(&mut step, |outer, &index| outer.items_mut()?.get_mut(index));
            place.into_iter().zip([value]).for_each(|(place, value)| *place = value);
        }
        if repair(self.shape, &mut step, cut).is_ok()
            && weight(&step) < self.weight
            && self.steps.last() != Some(&step)
            && self.shape.check(&step).is_ok()
        {
            self.steps.push(step);
        }
        let is_full = self.steps.len() >= MOST_STEPS
            || self.tries >= FEWEST_TRIES && self.tries * self.weight.0 > MOST_WORK;
        if is_full { Flow::Break(()) } else { Flow::Continue(()) }
    }

    fn all(&mut self, sites: &[Site]) -> Flow {
        for level in 0..usize::BITS - self.weight.0.leading_zeros() {
            sites
                .iter()
                .enumerate()
                .try_for_each(|(index, site)| self.drop_items(site, &sites[..index], level))?;
        }
        let shape = self.shape;
        let is_number = |site: &&Site| matches!(site.of.form, Form::Int(_) | Form::Float { .. });
        let is_plain = |site: &&Site| shape.slots[site.of.slot].role != Role::Size;
        self.numbers_together(&Vec::from_iter(sites.iter().filter(is_number).filter(is_plain)))?;
        self.texts_together(&Vec::from_iter(
            sites.iter().filter(|site| matches!(site.of.form, Form::Text { .. })),
        ))?;
        sites.iter().try_for_each(|site| self.simplify(site))
    }

    /// Drops runs of items from a list or a text, or lowers the size that counts them. `level` halves the runs.
    fn drop_items(&mut self, site: &Site, earlier: &[Site], level: u32) -> Flow {
        let (slot, length) = (&self.shape.slots[site.of.slot], site.value.measure().floor());
        if let Form::List(list) = &site.of.form
            && let Some(graph) = &list.graph
        {
            let size = length as usize >> (level + 1);
            let runs = (size > 0).then(|| chunks(length as usize, size)).into_iter().flatten();
            let runs = (level == 0)
                .then_some(0..0)
                .into_iter()
                .chain(runs)
                .chain((level == 0 && length == 1).then_some(0..1));
            Vec::from_iter(runs).into_iter().try_for_each(|run| self.contract(site, graph, earlier, run))?;
        }
        let count = (length - site.least.max(0)).max(0) as usize >> level;
        let is_size = slot.role == Role::Size && matches!(site.of.form, Form::Int(_));
        if count == 0 || !is_size && (slot.role != Role::Length || slot.is_fixed()) {
            return Flow::Continue(());
        }
        // A size need not count anything that the input holds.
        for run in chunks(length as usize, count).take(self.weight.0) {
            let edit = if is_size {
                site.with(Number::Whole(length - count as i128))
            } else {
                site.without(run.clone())
            };
            for renumbers in [None, Some(site.of.slot)] {
                self.offer([edit.clone()], Cut { at: run.start, count, renumbers })?;
            }
        }
        Flow::Continue(())
    }

    /// Merges the ends of a run of edges, and numbers the vertices that are left without gaps.
    fn contract(&mut self, site: &Site, graph: &Graph, earlier: &[Site], run: Range<usize>) -> Flow {
        let (rows, mut seen) = (site.value.items(), BTreeSet::new());
        let used = Vec::from_iter(BTreeSet::from_iter(rows.iter().flat_map(|row| graph.edge(row))));
        let (mut components, numbered) = (Sets::new(used.len()), |row| {
            graph.edge(row).map(|vertex| used.partition_point(|it| *it < vertex))
        });
        rows[run.clone()].iter().for_each(|row| _ = components.join(numbered(row)));
        let edges =
            Vec::from_iter(rows.iter().map(|row| numbered(row).map(|vertex| components.find(vertex))));
        let vertices = Vec::from_iter(BTreeSet::from_iter(edges.iter().flatten().copied()));
        let mut known = self.shape.blank();
        earlier.iter().for_each(|site| known[site.of.slot] = site.value.measure());
        let range = &self.shape.slots[graph.slots[0]];
        let Ok((first, last)) = range.whole_ends(&known) else { return Flow::Continue(()) };
        let mut kept = Vec::new();
        for (index, (row, [one, other])) in rows.iter().zip(edges).enumerate() {
            if !run.contains(&index)
                && (!graph.simple || one != other && seen.insert((one.min(other), one.max(other))))
            {
                let mut row = row.items().to_vec();
                for (field, vertex) in graph.fields.into_iter().zip([one, other]) {
                    row[field] =
                        Value::Int((first + vertices.partition_point(|it| *it < vertex) as i128) as i64);
                }
                kept.push(Value::List(row));
            }
        }
        let lower = |of: usize, by: i128| {
            let slot = *self.shape.slots[of].depends_on().last()?;
            let size = earlier
                .iter()
                .rev()
                .find(|site| site.of.slot == slot && matches!(site.value, Value::Int(_)))?;
            Some(size.with(Number::Whole(size.value.measure().floor() - by)))
        };
        let sizes = [
            lower(graph.slots[0], last - first + 1 - vertices.len() as i128),
            lower(site.of.slot, (rows.len() - kept.len()) as i128),
        ];
        self.offer(
            sizes.into_iter().flatten().chain([(&site.path[..], Value::List(kept))]),
            Cut { at: run.start, ..Cut::default() },
        )
    }

    fn numbers_together(&mut self, sites: &[&Site]) -> Flow {
        let mut equal = BTreeMap::<&Value, Vec<&Site>>::new();
        sites.iter().for_each(|site| equal.entry(site.value).or_default().push(site));
        // The same order and signs, with the smallest numbers that have them.
        let numbers = Vec::from_iter(equal.keys().map(|value| value.measure()));
        let below = |number: Number| numbers.iter().filter(|other| **other < number).count() as i128;
        let (zero, has_zero) = (Number::Whole(0), numbers.contains(&Number::Whole(0)));
        let ranks = Vec::from_iter(
            equal.iter().map(|(value, sites)| (value.measure(), below(value.measure()), sites)),
        );
        let (negatives, least) =
            (below(zero), sites.iter().map(|site| site.simplest.floor()).max().unwrap_or(0).max(0));
        for keeps_signs in [false, true] {
            let edits = ranks.iter().flat_map(|&(number, rank, sites)| {
                let signed = rank - negatives + i128::from(number > zero && !has_zero);
                sites.iter().map(move |site| {
                    site.with(Number::Whole(if keeps_signs { signed } else { least + rank }))
                })
            });
            self.offer(edits, Cut::default())?;
        }
        for size in halves(sites.len() as i128).take_while(|size| *size > 1) {
            for run in chunks(sites.len(), size as usize) {
                self.offer(sites[run].iter().map(|site| site.with(site.simplest)), Cut::default())?;
            }
        }
        for group in equal.values().filter(|group| group.len() > 1) {
            for number in group[0].nearer() {
                self.offer(group.iter().map(|site| site.with(number)), Cut::default())?;
            }
        }
        // The same differences, or the same ratios.
        let open = Vec::from_iter(sites.iter().filter(|site| site.value.measure() != site.simplest));
        let whole = |site: &Site| site.value.measure().floor();
        let gap = open.iter().map(|site| whole(site) - site.simplest.floor()).min_by_key(|gap| gap.abs());
        for shift in halves(gap.filter(|_| open.len() > 1).unwrap_or(0)) {
            self.offer(
                open.iter().map(|site| site.with(Number::Whole(whole(site) - shift))),
                Cut::default(),
            )?;
        }
        self.offer(open.iter().map(|site| site.with(Number::Whole(whole(site) / 2))), Cut::default())
    }

    fn texts_together(&mut self, sites: &[&Site]) -> Flow {
        let mut equal = BTreeMap::<&Value, Vec<&Site>>::new();
        sites.iter().for_each(|site| equal.entry(site.value).or_default().push(site));
        for (text, group) in equal.iter().filter(|(_, group)| group.len() > 1) {
            let length = text.measure().floor();
            for run in halves(length).flat_map(|size| chunks(length as usize, size as usize)) {
                self.offer(group.iter().map(|site| site.without(run.clone())), Cut::default())?;
            }
        }
        let letters: BTreeSet<char> = sites.iter().flat_map(|site| text_of(site).chars()).collect();
        for letter in letters {
            let holders = || sites.iter().filter(|site| text_of(site).contains(letter));
            for plain in holders().next().into_iter().flat_map(|site| plain_letters(site.of)).take(3) {
                let replace = |site: &Site| Value::Text(text_of(site).replace(letter, &plain.to_string()));
                self.offer(holders().map(|site| (&site.path[..], replace(site))), Cut::default())?;
            }
        }
        Flow::Continue(())
    }

    fn simplify(&mut self, site: &Site) -> Flow {
        let values = match &site.of.form {
            Form::Int(_) | Form::Float { .. } => {
                site.nearer().into_iter().map(|it| site.with(it).1).collect()
            }
            Form::Bool => vec![Value::Bool(false)],
            Form::Optional(_) => vec![Value::Null],
            Form::Choice(choices) => {
                choices.iter().filter(|it| weight(it) < weight(site.value)).take(5).cloned().collect()
            }
            Form::Text { .. } => {
                let (text, plain) = (text_of(site), plain_letters(site.of)[0]);
                let replace = |(at, letter): (usize, char)| {
                    format!("{}{plain}{}", &text[..at], &text[at + letter.len_utf8()..])
                };
                text.char_indices()
                    .filter(|it| it.1 != plain)
                    .take(100)
                    .map(replace)
                    .map(Value::Text)
                    .collect()
            }
            _ => Vec::new(),
        };
        values.into_iter().try_for_each(|value| {
            self.offer([(&site.path[..], value)], Cut { at: usize::MAX, ..Cut::default() })
        })
    }
}

fn text_of<'a>(site: &Site<'a>) -> &'a str {
    if let Value::Text(text) = site.value { text } else { "" }
}

/// The letters of a text's alphabet, the plainest first.
fn plain_letters(of: &Type) -> Vec<char> {
    let Form::Text { alphabet: Some(letters), .. } = &of.form else { return vec!['a', 'b', 'c'] };
    let mut letters = letters.clone();
    letters.sort_by_key(|letter| oddness(*letter));
    letters
}
