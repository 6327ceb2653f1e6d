//! All that a description does for a problem, text in and text out.

use std::collections::{BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use minos_judge::Rng;

use super::check::Seen;
use super::shape::Role;
use super::style::{BEFORE_BOUNDS, PLANNED, Style};
use super::{Call, Function, Layout, Result, Shape, Value, limits, lines, shrink};

/// After so many inputs in a row that are refused, or not new, there are taken to be no others.
const MOST_MISSES: usize = 300;

#[derive(Clone, Debug)]
pub enum Description {
    Layout(Box<Shape>),
    Calls(Vec<Function>),
}

/// What a valid input holds.
#[derive(Default)]
pub struct Reach {
    /// The least and the greatest of each value, by its name.
    pub measures: Vec<(String, i64)>,
    /// The bounds that it is at, such as `n = 10^5`.
    pub ends: BTreeSet<String>,
}

impl Description {
    pub fn of_layout(layout: Layout) -> Result<Self> {
        Ok(Self::Layout(layout.shape()?.into()))
    }

    pub fn functions(&self) -> &[Function] {
        if let Self::Calls(functions) = self { functions } else { &[] }
    }

    fn shapes(&self) -> Vec<&Shape> {
        match self {
            Self::Layout(shape) => vec![shape],
            Self::Calls(functions) => functions.iter().map(|function| &function.parameters).collect(),
        }
    }

    /// The indices of the shapes that have bounds to generate from. It fails if none has.
    fn bounded(&self) -> Result<Vec<usize>> {
        let shapes = self.shapes();
        let bounded =
            Vec::from_iter((0..shapes.len()).filter(|&index| shapes[index].ensure_bounded().is_ok()));
        if bounded.is_empty() { shapes[0].ensure_bounded().map(|()| bounded) } else { Ok(bounded) }
    }

    pub fn ensure_can_generate(&self) -> Result<()> {
        self.bounded().map(drop)
    }

    fn read(&self, text: &str) -> Result<(usize, Value, Vec<Seen>)> {
        match self {
            Self::Layout(shape) => lines::read(shape, text).map(|(value, seen)| (0, value, seen)),
            Self::Calls(functions) => {
                let Call { index, function, arguments, .. } = Call::parse(functions, text)?;
                let seen = function.parameters.check(&arguments)?;
                Ok((index, arguments, seen))
            }
        }
    }

    fn write(&self, index: usize, value: Value) -> String {
        match self {
            Self::Layout(shape) => lines::write(shape, &value),
            Self::Calls(functions) => {
                format!(
                    "{}\n",
                    Call { index, function: &functions[index], arguments: value, tuples: Vec::new() }
                )
            }
        }
    }

    pub fn validate(&self, text: &str) -> Result<Reach> {
        let (index, _, seen) = self.read(text)?;
        let mut reach = Reach::default();
        for (slot, seen) in self.shapes()[index].slots.iter().zip(&seen) {
            let name = slot.name.trim_end_matches("[i]");
            let measures = seen.extremes.into_iter().flatten().filter_map(|it| it.floor().try_into().ok());
            reach.measures.extend(measures.map(|number| (name.to_owned(), number)));
        }
        reach.ends =
            self.ends_of(index).filter(|(slot, side, _)| seen[*slot].reached[*side]).map(|it| it.2).collect();
        Ok(reach)
    }

    /// Every bound that some test should be at.
    pub fn ends(&self) -> Vec<String> {
        (0..self.shapes().len()).flat_map(|index| self.ends_of(index)).map(|(.., end)| end).collect()
    }

    fn ends_of(&self, index: usize) -> impl Iterator<Item = (usize, usize, String)> {
        let owner = self.functions().get(index).filter(|_| self.functions().len() > 1);
        let owner = owner.map(|function| format!(" in {}", function.name)).unwrap_or_default();
        let slots = self.shapes()[index].slots.iter().enumerate();
        slots.filter(|(_, slot)| !slot.is_fixed() && slot.role != Role::Vertex).flat_map(
            move |(place, slot)| {
                let ends = slot.range.iter().flatten().enumerate();
                Vec::from_iter(
                    ends.map(|(side, bound)| (place, side, format!("{} = {}{owner}", slot.name, bound.text))),
                )
            },
        )
    }

    /// An input for a search. `size` is from 1 to 100.
    pub fn sample(&self, size: usize, seed: u64) -> Result<String> {
        let (mut rng, bounded) = (Rng::new(seed), self.bounded()?);
        let index = bounded[rng.between(0..=bounded.len() - 1)];
        let (value, _) = self.shapes()[index].generate(Style::for_search(size, &mut rng), &mut rng)?;
        Ok(self.write(index, value))
    }

    /// Offers tests until `take` has taken `count`. They differ, as long as there are others.
    /// The first are the same whatever the count.
    pub fn choose_tests(
        &self,
        count: usize,
        seed: u64,
        take: &mut dyn FnMut(&str) -> Result<bool>,
    ) -> Result<()> {
        let chooser = |index: usize| {
            let ends = self.ends_of(index).map(|(slot, side, _)| (slot, side)).collect();
            let (planned, taken) = Default::default();
            Chooser {
                description: self,
                index,
                rng: Rng::new(seed ^ (index as u64) << 32),
                ends,
                planned,
                taken,
            }
        };
        let mut choosers = Vec::from_iter(self.bounded()?.into_iter().map(chooser));
        let turns = choosers.len();
        (0..count).try_for_each(|number| choosers[number % turns].next(take))
    }

    /// The legal inputs that are one step simpler, the boldest first, and whether those are all.
    pub fn smaller(&self, text: &str) -> Result<(Vec<String>, bool)> {
        let (index, value, _) = self.read(text)?;
        let (steps, are_all) = shrink::steps(self.shapes()[index], &value);
        let mut seen = HashSet::new();
        let steps = steps.into_iter().map(|step| self.write(index, step));
        Ok((steps.filter(|step| seen.insert(fingerprint(step))).collect(), are_all))
    }

    /// The bounds as the items of a list in Markdown.
    pub fn limits(&self) -> String {
        match self {
            Self::Layout(shape) => limits::of(shape, ""),
            Self::Calls(functions) => functions.iter().map(limits::of_function).collect(),
        }
    }
}

/// Only for telling inputs apart, so it may differ between releases.
fn fingerprint(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

/// Chooses the tests of one shape.
struct Chooser<'a> {
    description: &'a Description,
    index: usize,
    rng: Rng,
    /// The slots and sides that no test has reached yet.
    ends: Vec<(usize, usize)>,
    /// How many of the planned styles have had their turn.
    planned: usize,
    taken: HashSet<u64>,
}

impl Chooser<'_> {
    fn next(&mut self, take: &mut dyn FnMut(&str) -> Result<bool>) -> Result<()> {
        while let Some(&style) = PLANNED.get(self.planned) {
            if self.planned >= BEFORE_BOUNDS && !self.ends.is_empty() {
                let (slot, side) = self.ends.remove(0);
                for style in Style::reaching(slot, side) {
                    if self.offer(style, false, take)? {
                        return Ok(());
                    }
                }
                continue;
            }
            self.planned += 1;
            if self.offer(style, false, take)? {
                return Ok(());
            }
        }
        for miss in 0..2 * MOST_MISSES {
            let style = Style::for_test(&mut self.rng);
            if self.offer(style, miss >= MOST_MISSES, take)? {
                return Ok(());
            }
        }
        Err(format!(
            "the validator refuses {MOST_MISSES} inputs in a row; state more of its rules in the description"
        ))
    }

    fn offer(
        &mut self,
        style: Style,
        may_repeat: bool,
        take: &mut dyn FnMut(&str) -> Result<bool>,
    ) -> Result<bool> {
        let (value, seen) = match self.description.shapes()[self.index].generate(style, &mut self.rng) {
            Err(_) if style.pin.is_some() => return Ok(false),
            made => made?,
        };
        if style.pin.is_some_and(|(slot, side)| !seen[slot].reached[side]) {
            return Ok(false);
        }
        let text = self.description.write(self.index, value);
        let is_taken = (self.taken.insert(fingerprint(&text)) || may_repeat) && take(&text)?;
        self.ends.retain(|&(slot, side)| !(is_taken && seen[slot].reached[side]));
        Ok(is_taken)
    }
}
