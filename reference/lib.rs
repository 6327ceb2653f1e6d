//! Search algorithms and the puzzles that Minos judges with them.
