//! Breadth-first search.

use std::collections::VecDeque;

use super::state_map::StateMap;
use super::tree::{ROOT, Tree};
use crate::{Puzzle, Route};

/// Finds a route with the fewest moves, or `None` if no goal can be reached.
///
/// The search spreads like a ripple: first the start, then every state one move away, then every
/// state two moves away. A first-in, first-out queue keeps that order, so the first way found to
/// any state is a shortest one. Each state enters the queue once, and the time is proportional to
/// the number of states and moves.
///
/// Every move counts as 1. Where moves have costs, use [`astar`](crate::astar).
///
/// `visit` sees each state as it leaves the queue, with its distance from the start.
///
/// ```
/// use minos_judge::{Maze, Puzzle, bfs};
///
/// let maze = Maze::parse("1 5\n.S..E\n")?;
/// let mut ripple = Vec::new();
/// let route = bfs(&maze, |cell, distance| ripple.push((cell.column, distance)));
///
/// assert_eq!(route.map(|route| route.cost), Some(3));
/// assert_eq!(ripple, [(1, 0), (0, 1), (2, 1), (3, 2), (4, 3)]);
/// # Ok::<(), String>(())
/// ```
pub fn bfs<P: Puzzle>(puzzle: &P, mut visit: impl FnMut(&P::State, u64)) -> Option<Route<P::Move>> {
    let mut seen = StateMap::new(puzzle, false);
    let mut tree = Tree::new();
    let mut queue = VecDeque::new();

    *seen.entry(&puzzle.start()) = true;
    queue.push_back((puzzle.start(), ROOT, 0));

    while let Some((state, node, distance)) = queue.pop_front() {
        visit(&state, distance);
        if puzzle.is_goal(&state) {
            return Some(tree.route_to(node, distance));
        }
        for &action in puzzle.moves() {
            let Some(next) = puzzle.step(&state, action) else {
                continue;
            };
            // Marking a state as it enters the queue keeps a second copy out.
            let seen = seen.entry(&next);
            if !*seen {
                *seen = true;
                queue.push_back((next, tree.grow(node, action), distance + 1));
            }
        }
    }
    None
}
