//! The two jugs: measure out an amount by filling, emptying and pouring.

use std::fmt;
use std::ops::RangeInclusive;

use super::unknown_generator;
use crate::scene::Frame;
use crate::toolkit::smaller_texts;
use crate::{Options, Puzzle, Reader, Rng, Route, bfs};

const LARGEST: usize = 100;
const MOST_MOVES: usize = 196;
const MOST_ATTEMPTS: usize = 20_000;

/// A line `n m k`: jugs that hold n and m, each from 1 to 100, start empty, and either must come to
/// hold exactly k, from 0 to 100.
///
/// | generator | instance |
/// | --- | --- |
/// | `random` | any |
/// | `possible moves=N` | needs N operations |
/// | `impossible` | has no answer |
///
/// Each takes `n=`, `m=` and `k=`. A setting is a number or a range such as `10..20`, and is free if left out.
#[derive(Clone, Debug)]
pub struct Jugs {
    capacities: [usize; 2],
    target: usize,
}

/// Jugs are numbered from 0 here, and from 1 in answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Fill(usize),
    Drop(usize),
    /// From this jug into the other.
    Pour(usize),
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Operation::Fill(jug) => write!(f, "FILL({})", jug + 1),
            Operation::Drop(jug) => write!(f, "DROP({})", jug + 1),
            Operation::Pour(jug) => write!(f, "POUR({},{})", jug + 1, 2 - jug),
        }
    }
}

impl Puzzle for Jugs {
    /// How much each jug holds.
    type State = [usize; 2];
    type Move = Operation;

    const LONGEST: Option<usize> = Some(MOST_MOVES);

    fn read(input: &mut Reader) -> Result<Self, String> {
        let capacities = [input.measure("n", 1..=LARGEST)?, input.measure("m", 1..=LARGEST)?];
        let target = input.measure("k", 0..=LARGEST)?;
        input.end_line()?;
        Ok(Jugs { capacities, target })
    }

    fn start(&self) -> [usize; 2] {
        [0, 0]
    }

    fn is_goal(&self, levels: &[usize; 2]) -> bool {
        levels.contains(&self.target)
    }

    fn moves(&self) -> &[Operation] {
        use Operation::{Drop, Fill, Pour};
        &[Fill(0), Fill(1), Drop(0), Drop(1), Pour(0), Pour(1)]
    }

    /// Every operation is legal, even one that changes nothing.
    fn step(&self, levels: &[usize; 2], operation: Operation) -> Option<[usize; 2]> {
        let mut levels = *levels;
        match operation {
            Operation::Fill(jug) => levels[jug] = self.capacities[jug],
            Operation::Drop(jug) => levels[jug] = 0,
            Operation::Pour(from) => {
                let to = 1 - from;
                let poured = levels[from].min(self.capacities[to] - levels[to]);
                levels[from] -= poured;
                levels[to] += poured;
            }
        }
        Some(levels)
    }

    fn index(&self, levels: &[usize; 2]) -> Option<usize> {
        Some(levels[0] * (self.capacities[1] + 1) + levels[1])
    }

    fn search(&self, visit: impl FnMut(&[usize; 2], u64)) -> Option<Route<Operation>> {
        bfs(self, visit)
    }

    fn describe(&self, [first, second]: &[usize; 2]) -> String {
        format!("with {first} in jug 1 and {second} in jug 2")
    }

    fn draw(&self, levels: &[usize; 2]) -> Frame {
        let mut frame = Frame::new(1, 2);
        for (jug, &level) in levels.iter().enumerate() {
            frame.level(jug, level, self.capacities[jug]);
        }
        frame.target(self.target);
        frame
    }

    /// Lowering one number alone tends to change what can be measured, so steps that keep the
    /// numbers in proportion come first. Every step lowers their sum.
    fn smaller(&self, input: &str) -> impl Iterator<Item = String> {
        let ([n, m], k) = (self.capacities, self.target);
        let divided = (2..=n).rev().filter(move |d| n % d == 0 && m % d == 0);
        let mut together: Vec<_> = divided.map(|d| [n / d, m / d, k / d]).collect();
        together.extend([[n / 2, m / 2, k / 2], [n % m, m, k], [n, m % n, k]]);
        together.extend([[n - 1, m - 1, k.saturating_sub(1)], [n - 1, m - 1, k]]);
        together.retain(|numbers| *numbers != [n, m, k]);
        together.into_iter().map(to_input).chain(smaller_texts(input))
    }

    fn sample(size: usize, rng: &mut Rng) -> Result<String, String> {
        let largest = (size + 1).min(LARGEST);
        let (n, m) = (rng.between(1..=largest), rng.between(1..=largest));
        let most = if rng.chance(85) { n.max(m) } else { (n + m).min(LARGEST) };
        Ok(to_input([n, m, rng.between(0..=most)]))
    }

    fn generate(kind: &str, options: &mut Options, rng: &mut Rng) -> Result<String, String> {
        let mut range = |name, allowed: RangeInclusive<usize>| {
            options.range(name, allowed.clone()).map(|given| given.unwrap_or(allowed))
        };
        let ranges = [range("n", 1..=LARGEST)?, range("m", 1..=LARGEST)?, range("k", 0..=LARGEST)?];
        let wanted: &dyn Fn(Option<usize>) -> bool = match kind {
            "random" => &|_| true,
            "impossible" => &|moves| moves.is_none(),
            "possible" => {
                let allowed = range("moves", 0..=MOST_MOVES)?;
                &move |moves| moves.is_some_and(|moves| allowed.contains(&moves))
            }
            _ => return Err(unknown_generator(kind, "random, possible, impossible")),
        };
        for _ in 0..MOST_ATTEMPTS {
            let [n, m, target] = ranges.clone().map(|range| rng.between(range));
            let route = bfs(&Jugs { capacities: [n, m], target }, |_, _| {});
            if wanted(route.map(|route| route.moves.len())) {
                return Ok(to_input([n, m, target]));
            }
        }
        Err("found no such jugs; bring n, m and k nearer to a case that exists".into())
    }
}

fn to_input([n, m, k]: [usize; 3]) -> String {
    format!("{n} {m} {k}\n")
}
