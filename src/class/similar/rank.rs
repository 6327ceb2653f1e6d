//! Scores each two students by their most alike works.

use std::collections::{BTreeMap, HashMap};

use super::clusters::LINK;
use super::collect::{Collection, Role};
use super::evidence;
use super::fragments::Aspect;
use super::weights::{Index, LEAST_SIZE, Weights};
use crate::base::parallel::{cores, map_in_parallel};

/// A fragment counts as weighing at least this much in a work's size, so that common code alone is not found inside all others.
const LEAST_MEAN_WEIGHT: f32 = 0.05;
/// Each aspect of the code, with its share of the score and the larger work's part in its divisor.
/// The first part is small, so that padding a copy does not hide it.
const CODE: [(Aspect, f32, f32); 3] =
    [(Aspect::Short, 0.5, 0.1), (Aspect::Long, 0.25, 0.5), (Aspect::Uses, 0.25, 0.5)];
/// Shared habits can double a score, and their absence never lowers one.
const HABITS: [(Aspect, f32); 3] = [(Aspect::Names, 0.4), (Aspect::Layout, 0.4), (Aspect::Words, 0.2)];
const WRONG_OUTPUT: f32 = 0.25;
/// Each student's habits are compared with those of at least so many others, the nearest in code.
const NEIGHBOURS: usize = 80;
/// A pair is raised towards the weaker of its links through one of a student's nearest few, by up to this factor.
const NEAREST: usize = 6;
const MOST_RAISED: f32 = 3.0;
const JUST_BELOW: f32 = 0.97;
/// Up to here a score is shown as it is. What lies above is squeezed in below 1.
const KNEE: f64 = 0.8;

#[derive(Clone)]
pub struct Match {
    pub authors: [usize; 2],
    pub works: [usize; 2],
    pub problem: Option<usize>,
    pub code: f64,
    pub score: f64,
    pub through: Option<usize>,
    pub also: Vec<usize>,
    /// From 0 to about 2.
    strength: f32,
}

/// The best first, and how many pairs of students have anything in common.
pub fn matches(collection: &Collection, weights: &Weights, top: usize) -> (Vec<Match>, usize) {
    let students =
        Vec::from_iter(0..collection.authors.partition_point(|author| author.role == Role::Submission));
    let most = NEIGHBOURS.max(top.saturating_mul(4) / students.len().max(1));
    let rows = map_in_parallel(&students, cores(), |&student| nearest(collection, weights, student, most));
    let found = rows.iter().map(|(_, later)| later).sum();
    let unique: BTreeMap<_, _> =
        rows.into_iter().flat_map(|(row, _)| row).map(|it| ((it.authors, it.problem), it)).collect();
    let rare_outputs = evidence::rare_outputs(collection, weights);
    let mut all = map_in_parallel(&Vec::from_iter(unique.into_values()), cores(), |found| {
        let known = HABITS
            .iter()
            .filter_map(|&(aspect, share)| Some((weights.of_aspect(aspect).likeness(found.works)?, share)));
        let [one, other] = found.authors.map(|author| &rare_outputs[author]);
        let outputs = if one.iter().any(|it| other.contains(it)) { WRONG_OUTPUT } else { 0.0 };
        Match { strength: found.strength * (1.0 + mean(known) + outputs), ..found.clone() }
    });
    let ceilings = Vec::from_iter(all.iter().map(|found| found.strength * MOST_RAISED));
    // The second round reaches a copy of a copy.
    (0..2).for_each(|_| raise_through_others(&mut all, &ceilings, students.len()));
    all.iter_mut().for_each(|found| {
        found.score = shown(found.strength).min(if found.code < 1.0 { 0.9999 } else { 1.0 })
    });
    all.sort_by(|one, other| other.strength.total_cmp(&one.strength).then(one.authors.cmp(&other.authors)));
    let (mut best, mut places) = (Vec::<Match>::new(), HashMap::new());
    for found in all.into_iter().filter(|found| found.score > 0.0) {
        let place = *places.entry(found.authors).or_insert(best.len());
        match best.get_mut(place) {
            Some(first) => {
                first.also.extend(found.problem.filter(|_| found.score >= LINK && first.problem.is_some()))
            }
            None => best.push(found),
        }
    }
    (best, found)
}

/// Of values with their shares. An aspect that neither work has is left out.
fn mean(parts: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (sum, shares) =
        parts.fold((0.0, 0.0), |(sum, shares), (value, share)| (sum + value * share, shares + share));
    if shares > 0.0 { sum / shares } else { 0.0 }
}

fn rounded(score: f64) -> f64 {
    (score * 10_000.0).round() / 10_000.0
}

fn shown(strength: f32) -> f64 {
    let strength = f64::from(strength).min(2.0);
    rounded(if strength <= KNEE {
        strength
    } else {
        1.0 - (1.0 - KNEE) * ((2.0 - strength) / (2.0 - KNEE)).powi(5)
    })
}

/// The authors whose code is nearest to a student's, for each problem, and how many later ones share anything.
fn nearest(collection: &Collection, weights: &Weights, student: usize, most: usize) -> (Vec<Match>, usize) {
    let works = &collection.works;
    let outside = works.partition_point(|work| collection.authors[work.author].role == Role::Submission);
    let mut best = BTreeMap::<(usize, Option<usize>), (f32, [usize; 2])>::new();
    for own in
        works.partition_point(|it| it.author < student)..works.partition_point(|it| it.author <= student)
    {
        let shared = CODE.map(|(aspect, ..)| weights.of_aspect(aspect).shared_with_all(own, outside));
        for (other, work) in
            works.iter().enumerate().filter(|(other, work)| work.author != student && shared[0][*other] > 0.0)
        {
            let problems = [works[own].problem, work.problem];
            if work.family != works[own].family
                || matches!(problems, [Some(one), Some(other)] if one != other)
            {
                continue;
            }
            let share = |(&(aspect, share, larger_part), shared): (&(Aspect, f32, f32), &Vec<f32>)| {
                let are_whole = !works[own].is_part && !work.is_part;
                let divisor = divisor(
                    weights.of_aspect(aspect),
                    [own, other],
                    other >= outside,
                    are_whole,
                    larger_part,
                )?;
                Some((shared[other] / divisor, share))
            };
            let code = mean(CODE.iter().zip(&shared).filter_map(share)).min(1.0);
            let known = best.entry((work.author, problems[0].or(problems[1]))).or_insert((0.0, [own, other]));
            *known = if code > known.0 { (code, [own, other]) } else { *known };
        }
    }
    let mut later = Vec::from_iter(best.keys().map(|(author, _)| *author).filter(|author| *author > student));
    later.dedup();
    let mut row = Vec::from_iter(best);
    row.sort_by(|one, other| other.1.0.total_cmp(&one.1.0));
    let found = |((author, problem), (code, mut works)): ((usize, Option<usize>), (f32, [usize; 2]))| {
        works.sort_unstable();
        let authors = [author.min(student), author.max(student)];
        Match {
            authors,
            works,
            problem,
            code: rounded(code.into()),
            strength: code,
            score: 0.0,
            through: None,
            also: Vec::new(),
        }
    };
    (row.into_iter().take(most).map(found).collect(), later.len())
}

fn divisor(
    index: &Index,
    works: [usize; 2],
    is_outside: bool,
    are_whole: bool,
    larger_part: f32,
) -> Option<f32> {
    let [one, other] = works.map(|work| &index.fragments[work]);
    one.first().or(other.first())?;
    let is_same = are_whole && one == other;
    let [one, other] = works.map(|work| {
        let count = index.fragments[work].len() as f32;
        let size = if is_outside { count } else { index.sizes[work] };
        if is_same { size } else { size.max(LEAST_SIZE).max(LEAST_MEAN_WEIGHT * count) }
    });
    Some((1.0 - larger_part) * one.min(other) + larger_part * one.max(other))
}

/// Two copies of one source may each have changed another half of it.
fn raise_through_others(all: &mut [Match], ceilings: &[f32], students: usize) {
    let mut links = vec![Vec::new(); all.iter().map(|found| found.authors[1] + 1).max().unwrap_or(0)];
    for found in all.iter() {
        for [from, to] in
            [found.authors, [found.authors[1], found.authors[0]]].into_iter().filter(|[_, to]| *to < students)
        {
            links[from].push((found.strength, to, found.problem));
        }
    }
    links.iter_mut().for_each(|own| own.sort_by(|one, other| other.0.total_cmp(&one.0)));
    let direct: HashMap<_, _> =
        all.iter().map(|found| ((found.authors, found.problem), found.strength)).collect();
    for (found, &most) in all.iter_mut().zip(ceilings) {
        for side in 0..2 {
            let far = found.authors[1 - side];
            for &(near, third, problem) in
                links[found.authors[side]].iter().filter(|it| it.2 == found.problem).take(NEAREST)
            {
                let onward = direct.get(&([third.min(far), third.max(far)], problem)).copied().unwrap_or(0.0);
                let raised = (JUST_BELOW * near.min(onward)).min(most);
                if raised > found.strength {
                    (found.strength, found.through) = (raised, Some(third));
                }
            }
        }
    }
}
