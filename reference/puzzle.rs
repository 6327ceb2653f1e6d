//! The search trait: all that the algorithms and the checker know about a puzzle.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use crate::scene::{Frame, Role};
use crate::toolkit::smaller_texts;
use crate::{Cell, Options, Reader, Rng, astar};

/// One instance of a puzzle that is solved by a route from a start to a goal.
///
/// Five methods are required, and give a solver, a checker, a validator and a shrinker. The rest
/// have defaults. This maze, whose digits are the cost of entering a cell, adds a picture and
/// random inputs:
///
/// ```
/// use minos_judge::model::{Question, answer};
/// use minos_judge::scene::Frame;
/// use minos_judge::{Cell, Direction, Grid, Puzzle, Reader, Rng};
///
/// struct Tolls {
///     grid: Grid,
///     start: Cell,
///     goal: Cell,
/// }
///
/// impl Puzzle for Tolls {
///     type State = Cell;
///     type Move = Direction;
///
///     fn read(input: &mut Reader) -> Result<Self, String> {
///         let rows = input.measure("rows", 1..=100)?;
///         let columns = input.measure("columns", 1..=100)?;
///         input.end_line()?;
///         let grid = input.grid(rows, columns, "123456789#SE")?;
///         Ok(Tolls { start: grid.only('S')?, goal: grid.only('E')?, grid })
///     }
///     fn start(&self) -> Cell {
///         self.start
///     }
///     fn is_goal(&self, cell: &Cell) -> bool {
///         *cell == self.goal
///     }
///     fn moves(&self) -> &[Direction] {
///         &Direction::ALL
///     }
///     fn step(&self, from: &Cell, direction: Direction) -> Option<Cell> {
///         self.grid.step(*from, direction)
///     }
///     fn cost(&self, _from: &Cell, _direction: Direction, to: &Cell) -> u64 {
///         self.grid.at(*to).to_digit(10).unwrap_or(1).into()
///     }
///     fn place(&self, cell: &Cell) -> Option<Cell> {
///         Some(*cell)
///     }
///     fn draw(&self, _cell: &Cell) -> Frame {
///         self.grid.draw()
///     }
///     fn sample(size: usize, rng: &mut Rng) -> Result<String, String> {
///         let (rows, columns) = (rng.between(1..=size), rng.between(2..=size.max(2)));
///         Ok(Grid::random(rows, columns, "111259#", "SE", rng).to_string())
///     }
/// }
///
/// let question = Question { verb: "solve", input: "2 3\nS9E\n111\n", ..Question::default() };
/// assert_eq!(answer::<Tolls>(&question)?, "4\nDRRU\n");
/// # Ok::<(), String>(())
/// ```
pub trait Puzzle: Sized {
    /// Everything that a move can change. Searches copy it often, so keep it small.
    type State: Clone + Eq + Hash + Debug;

    /// A move, displayed as contestants write it. Names of one letter are joined into one word,
    /// and longer names go one on a line. A name holds no space.
    type Move: Copy + Display;

    /// The most moves that any instance needs, where that is known. The validator then measures
    /// `moves`, so that a problem can require tests that reach both ends.
    const LONGEST: Option<usize> = None;

    /// Reads an instance, or says why the input is not one.
    fn read(input: &mut Reader) -> Result<Self, String>;

    /// Where every route begins.
    fn start(&self) -> Self::State;

    /// Whether a route may end here.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Every move that has a name, in the order in which searches try them.
    fn moves(&self) -> &[Self::Move];

    /// Where a move leads, or `None` if it is illegal in this state.
    fn step(&self, from: &Self::State, action: Self::Move) -> Option<Self::State>;

    /// What a legal move costs. The shortest route is the one with the least total cost.
    fn cost(&self, _from: &Self::State, _action: Self::Move, _to: &Self::State) -> u64 {
        1
    }

    /// A guess at the cost from here to a goal. It must never be too high, or [`astar`] may miss
    /// the shortest route.
    fn heuristic(&self, _state: &Self::State) -> u64 {
        0
    }

    /// A small number that no other state has. Given one, searches use an array, which is much
    /// faster than a hash table.
    fn index(&self, _state: &Self::State) -> Option<usize> {
        None
    }

    /// The reference solver. The default, [`astar`], is right whatever the moves cost.
    fn search(&self, visit: impl FnMut(&Self::State, u64)) -> Option<Route<Self::Move>> {
        astar(self, visit)
    }

    /// Completes the checker's sentence "the route ends …".
    fn describe(&self, state: &Self::State) -> String {
        match self.place(state) {
            Some(cell) => format!("at {cell}"),
            None => format!("at {state:?}"),
        }
    }

    /// Completes the checker's sentence "move 4 (R) …" for an illegal move.
    fn why_illegal(&self, from: &Self::State, _action: Self::Move) -> String {
        format!("is not allowed {}", self.describe(from))
    }

    /// Where a walker stands, in a puzzle about walking on a grid. A route is then drawn as a line
    /// on one picture, and otherwise as one picture for each state.
    fn place(&self, _state: &Self::State) -> Option<Cell> {
        None
    }

    /// A picture of one state. The default is a tile that bears its `Debug` form.
    fn draw(&self, state: &Self::State) -> Frame {
        let mut frame = Frame::new(1, 1);
        frame.cell(Cell::new(0, 0), Role::Tile, format!("{state:?}"));
        frame
    }

    /// Inputs that are a step smaller than `input`, the text of this instance, boldest step first.
    /// No chain of steps may go on for ever. Illegal inputs are dropped afterwards.
    ///
    /// The default works on the text: it cuts and clears a [`Grid`](crate::Grid), drops counted
    /// lines and words, and lowers numbers.
    fn smaller(&self, input: &str) -> impl Iterator<Item = String> {
        smaller_texts(input)
    }

    /// A random input that grows with `size`, which runs from 1 to 100. Stress tests use these.
    fn sample(_size: usize, _rng: &mut Rng) -> Result<String, String> {
        Err("this model makes no random inputs; give it a `sample` function".into())
    }

    /// An input of the `kind` that the first word of a test's arguments names.
    fn generate(kind: &str, _options: &mut Options, _rng: &mut Rng) -> Result<String, String> {
        Err(format!(
            "this model has no generator {kind:?}; use `sample size=N`, or give it a `generate` function"
        ))
    }

    /// Reads an instance from a whole text, forgiving its spacing and line ends.
    fn parse(text: &str) -> Result<Self, String> {
        Reader::forgiving(text).read_all(Self::read)
    }
}

/// A way from the start to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route<Move> {
    /// The moves, first to last.
    pub moves: Vec<Move>,
    /// Their total cost.
    pub cost: u64,
}

impl<Move: Copy> Route<Move> {
    /// The state after each move.
    pub(crate) fn states<P: Puzzle<Move = Move>>(&self, puzzle: &P) -> impl Iterator<Item = P::State> {
        self.moves.iter().scan(puzzle.start(), |state, &action| {
            *state = puzzle.step(state, action)?;
            Some(state.clone())
        })
    }
}
