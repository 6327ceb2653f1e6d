//! Seeded properties of the searches and the checker, held against plain code written here.

use std::collections::HashMap;

use minos_judge::{Jugs, Maze, Puzzle, Rng, SlidingPuzzle, astar, bfs};

use crate::*;

const CASES: usize = 150;

/// Runs `property` on small instances of one bundled puzzle.
fn for_samples<P: Puzzle>(name: &str, property: fn(Problem, &str, &P, &mut Rng)) {
    let problem = problem(name, "");
    for seed in 0..CASES {
        let input = problem.sample(1 + seed % 12, seed);
        property(problem, &input, &P::parse(&input).unwrap(), &mut Rng::new(seed as u64));
    }
}

macro_rules! for_every_puzzle {
    ($property:ident) => {
        for_samples::<Maze>("maze", $property);
        for_samples::<SlidingPuzzle>("sliding-puzzle", $property);
        for_samples::<Jugs>("jugs", $property);
    };
}

fn reaches_goal<P: Puzzle>(puzzle: &P, moves: &[P::Move]) -> bool {
    let end = moves.iter().try_fold(puzzle.start(), |state, &action| puzzle.step(&state, action));
    end.is_some_and(|state| puzzle.is_goal(&state))
}

fn written<Move: ToString>(moves: &[Move]) -> String {
    let names: Vec<String> = moves.iter().map(Move::to_string).collect();
    let separator = if names.iter().all(|name| name.len() == 1) { "" } else { "\n" };
    format!("{}\n{}\n", moves.len(), names.join(separator))
}

/// Any of the shortest routes: each state keeps one of its ways in from the layer before.
fn random_shortest<P: Puzzle>(puzzle: &P, rng: &mut Rng) -> Option<Vec<P::Move>> {
    puzzle.search(|_, _| {})?;
    let mut routes = HashMap::from([(puzzle.start(), Vec::new())]);
    let mut layer = vec![puzzle.start()];
    loop {
        rng.shuffle(&mut layer);
        if let Some(goal) = layer.iter().find(|state| puzzle.is_goal(state)) {
            return routes.remove(goal);
        }
        for state in std::mem::take(&mut layer) {
            for &action in puzzle.moves() {
                if let Some(next) = puzzle.step(&state, action).filter(|next| !routes.contains_key(next)) {
                    routes.insert(next.clone(), [&routes[&state][..], &[action]].concat());
                    layer.push(next);
                }
            }
        }
    }
}

#[test]
fn astar_equals_bfs() {
    fn property<P: Puzzle>(_: Problem, input: &str, puzzle: &P, _: &mut Rng) {
        // An unsolvable board costs each search seconds, and has a test of its own.
        if P::LONGEST == SlidingPuzzle::LONGEST && puzzle.search(|_, _| {}).is_none() {
            return;
        }
        let routes = [astar(puzzle, |_, _| {}), bfs(puzzle, |_, _| {})];
        assert!(routes.iter().flatten().all(|route| reaches_goal(puzzle, &route.moves)));
        let [guided, blind] = routes.map(|route| route.map(|route| (route.cost, route.moves.len())));
        assert_eq!(guided, blind, "{input}");
    }
    for_every_puzzle!(property);
}

#[test]
fn astar_visits_half_of_all_boards_before_it_gives_up() {
    let mut visits = 0;
    let route = astar(&SlidingPuzzle::parse(UNSOLVABLE_BOARD).unwrap(), |_, _| visits += 1);
    assert_eq!((route, visits), (None, 181_440));
}

#[test]
fn any_shortest_route_is_accepted() {
    fn property<P: Puzzle>(problem: Problem, input: &str, puzzle: &P, rng: &mut Rng) {
        let output = random_shortest(puzzle, rng).map_or("impossible".into(), |moves| written(&moves));
        assert_eq!(problem.check(input, &output), "accepted", "{input}{output}");
    }
    for_every_puzzle!(property);
}

#[test]
fn a_damaged_route_gets_the_verdict_of_a_plain_replay() {
    fn property<P: Puzzle>(problem: Problem, input: &str, puzzle: &P, rng: &mut Rng) {
        let shortest = random_shortest(puzzle, rng);
        for _ in 0..10 {
            let mut moves = shortest.clone().unwrap_or_default();
            let from = rng.between(0..=moves.len());
            let to = moves.len().min(from + rng.between(0..=2));
            let new = (0..rng.between(0..=2)).map(|_| *rng.pick(puzzle.moves()).unwrap());
            moves.splice(from..to, new);
            let legal = reaches_goal(puzzle, &moves);
            let optimal = legal && Some(moves.len()) == shortest.as_ref().map(Vec::len);
            for (options, right) in [("accept=shortest", optimal), ("accept=valid", legal)] {
                let reply = Problem { options, ..problem }.check(input, &written(&moves));
                let verdict = if right { "accepted" } else { "wrong: " };
                assert!(reply.starts_with(verdict), "{input}{}{reply}", written(&moves));
            }
        }
    }
    for_every_puzzle!(property);
}
