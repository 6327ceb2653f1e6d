//! What each fragment is worth: the fewer independent students have it, the more.

use std::collections::{HashMap, HashSet};

use super::collect::{Collection, Role, Work};
use super::fragments::{ASPECTS, Aspect, Fragment};
use crate::base::parallel::{cores, map_in_parallel};
use crate::grammar::Sets;
use crate::language::Family;

/// Students who share so much of their uncommon code are one witness, so that a ring cannot make its code common.
const DEPENDENT: f32 = 0.8;
/// A work that is not another's equal counts as weighing at least this much, so that a few fragments make no high score.
pub const LEAST_SIZE: f32 = 6.0;
/// Nothing is worthless, so that equal programs are alike however common their code.
const LEAST_WEIGHT: f32 = 0.01;
/// A language's few users cannot prove a fragment common, as long as the class has up to so many students.
const WITNESSES: [usize; 2] = [5, 12];

/// One aspect of all the works.
#[derive(Default)]
pub struct Index {
    numbers: HashMap<Fragment, u32>,
    /// For each work, the sorted numbers of its fragments, without starter code.
    pub fragments: Vec<Vec<u32>>,
    /// For each fragment, the works that have it, in order.
    holders: Vec<Vec<u32>>,
    /// For each fragment, how many independent students have it.
    witnesses: Vec<u32>,
    pub weights: Vec<f32>,
    /// For each work, the sum of its fragments' weights.
    pub sizes: Vec<f32>,
}

#[derive(Default)]
pub struct Weights {
    pub indices: Vec<Index>,
    /// For each author, the first of those that they depend on.
    pub witness_of: Vec<usize>,
}

/// A short fragment is weighed by the share of the others who lack it, and the rest by how much it tells.
fn by_share(holders: f32, class: f32) -> f32 {
    (1.0 - (holders - 2.0).max(0.0) / (class - 2.0)).powi(2)
}

fn by_surprise(holders: f32, class: f32) -> f32 {
    ((class + 1.0) / (holders - 1.0).max(1.0)).ln() / (class + 1.0).ln()
}

impl Index {
    fn of(collection: &Collection, aspect: Aspect) -> Self {
        let own = |work: &'_ Work| work.prints.0[aspect as usize].clone();
        let is_starter = |work: &&Work| collection.authors[work.author].role == Role::Starter;
        let starter: HashSet<Fragment> = collection.works.iter().filter(is_starter).flat_map(own).collect();
        let mut index = Self::default();
        for (place, work) in collection.works.iter().enumerate() {
            let mut numbers = Vec::new();
            for fragment in work.prints.0[aspect as usize].iter().filter(|it| !starter.contains(it)) {
                let number = *index.numbers.entry(*fragment).or_insert(index.holders.len() as u32);
                index.holders.resize_with(index.numbers.len(), Vec::new);
                index.holders[number as usize].push(place as u32);
                numbers.push(number);
            }
            numbers.sort_unstable();
            index.fragments.push(numbers);
        }
        index
    }

    fn weigh(&mut self, collection: &Collection, witness_of: &[usize], formula: fn(f32, f32) -> f32) {
        let witness = |work: &Work| {
            (collection.authors[work.author].role == Role::Submission).then(|| witness_of[work.author])
        };
        let users: HashSet<(Family, usize)> =
            collection.works.iter().filter_map(|it| Some((it.family, witness(it)?))).collect();
        let everyone =
            HashSet::<usize>::from_iter(users.iter().map(|it| it.1)).len().clamp(WITNESSES[0], WITNESSES[1]);
        let mut class = HashMap::<Family, usize>::new();
        users.iter().for_each(|(family, _)| *class.entry(*family).or_default() += 1);
        let (witnesses, mut last_seen) =
            (Vec::from_iter(collection.works.iter().map(witness)), vec![usize::MAX; witness_of.len()]);
        let count = |(number, holders): (usize, &Vec<u32>)| {
            let all = holders.iter().filter_map(|&work| witnesses[work as usize]);
            all.filter(|&witness| std::mem::replace(&mut last_seen[witness], number) != number).count() as u32
        };
        self.witnesses = self.holders.iter().enumerate().map(count).collect();
        let weight = |(holders, &count): (&Vec<u32>, &u32)| {
            let class =
                class.get(&collection.works[holders[0] as usize].family).map_or(0, |it| *it).max(everyone);
            formula(count as f32, class.max(count as usize) as f32).max(LEAST_WEIGHT)
        };
        self.weights = self.holders.iter().zip(&self.witnesses).map(weight).collect();
        self.sizes =
            self.fragments.iter().map(|own| own.iter().map(|&it| self.weights[it as usize]).sum()).collect();
    }

    /// The weight that a work shares with each. With those from `outside` on, nothing is discounted.
    pub fn shared_with_all(&self, work: usize, outside: usize) -> Vec<f32> {
        let mut shared = vec![0.0; self.fragments.len()];
        for &fragment in &self.fragments[work] {
            let (holders, weight) = (&self.holders[fragment as usize], self.weights[fragment as usize]);
            let (classmates, others) =
                holders.split_at(holders.partition_point(|&it| (it as usize) < outside));
            classmates.iter().for_each(|&other| shared[other as usize] += weight);
            others.iter().for_each(|&other| shared[other as usize] += 1.0);
        }
        shared
    }

    /// The share of their weight that two works have in common. `None` if neither has any.
    pub fn likeness(&self, [one, other]: [usize; 2]) -> Option<f32> {
        let (mut theirs, mut shared) = (self.fragments[other].iter().peekable(), 0.0);
        for own in &self.fragments[one] {
            while theirs.next_if(|it| *it < own).is_some() {}
            shared += if theirs.peek() == Some(&own) { self.weights[*own as usize] } else { 0.0 };
        }
        let is_same = self.fragments[one] == self.fragments[other];
        let [one, other] = [one, other].map(|work| self.sizes[work]);
        (one + other > 0.0)
            .then(|| if is_same { 1.0 } else { 2.0 * shared / (one.max(LEAST_SIZE) + other.max(LEAST_SIZE)) })
    }

    /// 0 for starter code.
    pub fn weight(&self, fragment: Fragment) -> f32 {
        self.numbers.get(&fragment).map_or(0.0, |&number| self.weights[number as usize])
    }

    /// How many independent students have it. `None` for starter code.
    pub fn witnesses(&self, fragment: Fragment) -> Option<usize> {
        self.numbers.get(&fragment).map(|&number| self.witnesses[number as usize] as usize)
    }
}

impl Weights {
    pub fn of(collection: &Collection) -> Self {
        let mut indices = map_in_parallel(&ASPECTS, cores(), |&aspect| Index::of(collection, aspect));
        let (short, works) = (&mut indices[Aspect::Short as usize], &collection.works);
        short.weigh(collection, &Vec::from_iter(0..collection.authors.len()), by_surprise);
        let class = works.partition_point(|work| collection.authors[work.author].role == Role::Submission);
        let wholes = Vec::from_iter((0..class).filter(|&work| !works[work].is_part));
        let twins = map_in_parallel(&wholes, cores(), |&work| {
            let shared = short.shared_with_all(work, class);
            let is_twin =
                |&&other: &&usize| 2.0 * shared[other] > DEPENDENT * (short.sizes[work] + short.sizes[other]);
            // Links to a few are enough to join them all.
            Vec::from_iter(
                wholes.iter().filter(is_twin).take(8).map(|&other| [work, other].map(|it| works[it].author)),
            )
        });
        let mut sets = Sets::new(collection.authors.len());
        twins.into_iter().flatten().for_each(|pair| _ = sets.join(pair));
        let witness_of = Vec::from_iter((0..collection.authors.len()).map(|author| sets.find(author)));
        for (index, aspect) in indices.iter_mut().zip(ASPECTS) {
            index.weigh(
                collection,
                &witness_of,
                if aspect == Aspect::Short { by_share } else { by_surprise },
            );
        }
        Self { indices, witness_of }
    }

    pub fn of_aspect(&self, aspect: Aspect) -> &Index {
        &self.indices[aspect as usize]
    }
}
