//! The search tree, which remembers how each state was reached.

use crate::Route;

/// A place in the tree.
pub type Node = usize;

/// The start, which has no parent.
pub const ROOT: Node = 0;

/// Storing one parent and one move for each node is enough to rebuild any route, and far cheaper
/// than a copy of the route so far.
pub struct Tree<Move> {
    /// The parent of node `n`, and the move from there, are at `n - 1`.
    links: Vec<(Node, Move)>,
}

impl<Move: Copy> Tree<Move> {
    pub fn new() -> Self {
        Tree { links: Vec::new() }
    }

    /// Adds the node that `action` leads to from `parent`.
    pub fn grow(&mut self, parent: Node, action: Move) -> Node {
        self.links.push((parent, action));
        self.links.len()
    }

    /// Follows parents back to the root, which gives the moves last to first.
    pub fn route_to(&self, mut node: Node, cost: u64) -> Route<Move> {
        let mut moves = Vec::new();
        while node != ROOT {
            let (parent, action) = self.links[node - 1];
            moves.push(action);
            node = parent;
        }
        moves.reverse();
        Route { moves, cost }
    }
}
