//! BFS and A* against the `pathfinding` crate, which is given the same states, moves and heuristic.

use std::hint::black_box;

use minos_judge::model::{Question, find};
use minos_judge::{Maze, Puzzle, SlidingPuzzle, astar, bfs};

use crate::timing::medians;

const REPEATS: usize = 20;
const HARDEST_BOARDS: [&str; 2] = ["8 6 7 2 5 4 3 0 1", "6 4 7 8 5 0 3 2 1"];

pub fn run() {
    let options = ["random", "rows=500", "columns=500", "walls=25", "ends=corners", "route=yes", "seed=1"];
    let input =
        find("maze").unwrap()(&Question { verb: "generate", options: &options, ..Question::default() });
    let maze = &Maze::parse(&input.unwrap()).unwrap();
    let theirs = || {
        pathfinding::prelude::bfs(
            &maze.start(),
            |state| next_states(maze, state),
            |state| maze.is_goal(state),
        )
    };
    compare(
        "BFS on a 500 by 500 maze",
        || bfs(maze, |_, _| {}).unwrap().moves.len(),
        || theirs().unwrap().len() - 1,
    );

    let boards = HARDEST_BOARDS.map(|board| SlidingPuzzle::parse(board).unwrap());
    let theirs = |board: &SlidingPuzzle| {
        let steps = |state: &_| next_states(board, state).map(|next| (next, 1));
        pathfinding::prelude::astar(
            &board.start(),
            steps,
            |state| board.heuristic(state),
            |state| board.is_goal(state),
        )
    };
    compare(
        "A* on the two hardest boards",
        || boards.iter().map(|board| astar(board, |_, _| {}).unwrap().moves.len()).sum(),
        || boards.iter().map(|board| theirs(board).unwrap().0.len() - 1).sum(),
    );
}

fn next_states<'a, P: Puzzle>(
    puzzle: &'a P,
    state: &P::State,
) -> impl Iterator<Item = P::State> + use<'a, P> {
    let state = state.clone();
    puzzle.moves().iter().filter_map(move |&action| puzzle.step(&state, action))
}

fn compare(what: &str, ours: impl Fn() -> usize, theirs: impl Fn() -> usize) {
    assert_eq!(ours(), theirs());
    let repeat = |search: &dyn Fn() -> usize| (0..REPEATS).for_each(|_| _ = black_box(search()));
    let [ours, theirs] =
        medians([&|| repeat(&ours), &|| repeat(&theirs)]).map(|total| total * 1e3 / REPEATS as f64);
    println!("  {what}: {ours:.2} ms against {theirs:.2} ms, {:.2}× faster", theirs / ours);
}
