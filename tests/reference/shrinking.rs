//! Smaller neighbours are legal, bounded, and lead to a least input.

use minos_judge::Rng;

use crate::*;

/// Takes the first neighbour that still `fails`, until none does.
pub fn shrink_while(problem: Problem, mut input: String, fails: impl Fn(&str) -> bool) -> String {
    assert!(fails(&input));
    while let Some(smaller) = problem.shrink(&input).into_iter().find(|input| fails(input)) {
        input = smaller;
    }
    input
}

/// Follows random neighbours to the end, and returns the input that has none.
pub fn shrink_at_random(problem: Problem, mut input: String, rng: &mut Rng) -> String {
    let mut visited = vec![input.clone()];
    while let Some(smaller) = rng.pick(&problem.shrink(&input)) {
        assert!(problem.validate(smaller).is_ok() && !visited.contains(smaller), "{smaller}");
        visited.push(smaller.clone());
        input = smaller.clone();
    }
    input
}

#[test]
fn every_chain_of_neighbours_ends_at_a_least_input() {
    let least: [&[&str]; 3] = [
        &["1 2\nSE\n", "1 2\nES\n", "2 1\nS\nE\n", "2 1\nE\nS\n"],
        &["1 2 3\n4 5 6\n7 8 0\n", "1 2 3\n4 5 6\n8 7 0\n"],
        &["1 1 0\n"],
    ];
    for (problem, least) in every_model().zip(least) {
        for seed in 0..30 {
            let end = shrink_at_random(problem, problem.sample(12, seed), &mut Rng::new(seed as u64));
            assert!(least.contains(&end.as_str()), "{end}");
        }
    }
}

#[test]
fn a_maze_shrinks_to_the_heart_of_a_mistake() {
    let maze = problem("maze", "");
    let large = maze.generate("carved loops=5 rows=31 columns=31 ends=corners").unwrap();
    let turns_back = |input: &str| ['L', 'R'].iter().all(|&way| maze.solve(input).contains(way));
    let small = shrink_while(maze, large, turns_back);
    assert!(small.lines().skip(1).map(str::len).sum::<usize>() <= 12, "{small}");
}

#[test]
fn every_way_to_undo_a_slide_is_offered() {
    let sliding = problem("sliding-puzzle", "");
    let neighbours = sliding.shrink("8 6 7\n2 5 4\n3 0 1\n");
    let costs: Vec<_> = neighbours.iter().filter_map(|board| sliding.cost(board)).collect();
    assert_eq!(costs, [0, 15, 23, 27, 29, 30, 30, 30]);
    assert!(sliding.shrink(UNSOLVABLE_BOARD).iter().all(|board| sliding.cost(board).is_none()));
}

#[test]
fn the_largest_maze_has_few_neighbours_and_halves_first() {
    let maze = problem("maze", "");
    let neighbours = maze.shrink(&maze.generate("snake rows=500 columns=500 ends=corners").unwrap());
    assert!(neighbours[0].starts_with("250 500\n") && neighbours[2].starts_with("500 250\n"));
    assert!(neighbours.concat().len() <= 6 << 20);
}
