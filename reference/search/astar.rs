//! A* search.

use super::frontier::Frontier;
use super::state_map::StateMap;
use super::tree::{ROOT, Tree};
use crate::{Puzzle, Route};

/// Finds a cheapest route, or `None` if no goal can be reached.
///
/// Each waiting state has an estimate: the cost of reaching it, plus the puzzle's
/// [heuristic](Puzzle::heuristic) guess at the rest. The search always continues from the least
/// estimate. Since the guess is never too high, no estimate exceeds the true cost of a route
/// through its state; so when a goal has the least estimate, nothing that waits can beat it.
///
/// With no heuristic this is Dijkstra's algorithm. The better the guess, the fewer states it visits.
///
/// `visit` sees each state as the search continues from it, with the cost of reaching it.
///
/// ```
/// use minos_judge::{Puzzle, SlidingPuzzle, astar, bfs};
///
/// let puzzle = SlidingPuzzle::parse("4 1 3\n7 2 6\n0 5 8\n")?;
/// let (mut guided, mut blind) = (0, 0);
/// let route = astar(&puzzle, |_, _| guided += 1);
///
/// assert_eq!(route, bfs(&puzzle, |_, _| blind += 1));
/// assert_eq!(route.map(|route| route.cost), Some(6));
/// assert!(guided == 7 && blind > 50);
/// # Ok::<(), String>(())
/// ```
pub fn astar<P: Puzzle>(puzzle: &P, mut visit: impl FnMut(&P::State, u64)) -> Option<Route<P::Move>> {
    let mut cheapest = StateMap::new(puzzle, u64::MAX);
    let mut tree = Tree::new();
    let mut frontier = Frontier::new();

    let start = puzzle.start();
    *cheapest.entry(&start) = 0;
    frontier.push(puzzle.heuristic(&start), (start, ROOT, 0));

    while let Some((state, node, cost)) = frontier.pop_least() {
        if cost > *cheapest.entry(&state) {
            continue; // A cheaper way here was found while this one waited.
        }
        visit(&state, cost);
        // Test for the goal only now: when it was pushed, a cheaper way might still have existed.
        if puzzle.is_goal(&state) {
            return Some(tree.route_to(node, cost));
        }
        for &action in puzzle.moves() {
            let Some(next) = puzzle.step(&state, action) else {
                continue;
            };
            let next_cost = cost.saturating_add(puzzle.cost(&state, action, &next));
            let cheapest = cheapest.entry(&next);
            if next_cost < *cheapest {
                *cheapest = next_cost;
                let estimate = next_cost.saturating_add(puzzle.heuristic(&next));
                frontier.push(estimate, (next, tree.grow(node, action), next_cost));
            }
        }
    }
    None
}
