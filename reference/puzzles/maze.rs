//! The maze: walk from `S` to `E` between walls.

use super::maze_generator;
use crate::scene::Frame;
use crate::{Cell, Direction, Grid, Options, Puzzle, Reader, Rng, Route, bfs};

pub const LONGEST_SIDE: usize = 500;

/// A line `ROWS COLUMNS`, each from 1 to 500, then the rows: `#` is a wall and `.` is floor, and
/// there is one `S` and one `E`.
///
/// | generator | walls |
/// | --- | --- |
/// | `random walls=PERCENT` | scattered |
/// | `carved loops=PERCENT` | winding corridors, with one route between any two cells until `loops` opens walls |
/// | `snake`, `spiral` | one corridor through half of the cells |
/// | `zigzag` | one diagonal corridor through two thirds of the cells |
/// | `fractal` | corridors that fork again and again, with thousands of dead ends equally far from the centre |
/// | `lure` | with `rows=6 ends=sides`, a straight way that proves two moves too long at its very end |
/// | `drawn cells=S.#/..E` | exactly these rows; it takes no other setting |
///
/// | setting | meaning |
/// | --- | --- |
/// | `rows=`, `columns=` | the size |
/// | `ends=` | where `S` and `E` go: `random` (the default), `corners`, opposite `sides`, `far` apart by route, or `centre` and far from it |
/// | `route=` | `any` (the default), `yes`, `cut` halfway, or `sealed` off around `E` |
/// | `turn=` | 0 (the default) to 7, a sum of: 1 to mirror left and right, 2 top and bottom, 4 along the diagonal |
#[derive(Clone, Debug)]
pub struct Maze {
    pub(super) grid: Grid,
    pub(super) start: Cell,
    pub(super) exit: Cell,
}

impl Puzzle for Maze {
    type State = Cell;
    type Move = Direction;

    fn read(input: &mut Reader) -> Result<Self, String> {
        let rows = input.measure("rows", 1..=LONGEST_SIDE)?;
        let columns = input.measure("columns", 1..=LONGEST_SIDE)?;
        input.end_line()?;
        let grid = input.grid(rows, columns, "#.SE")?;
        let (start, exit) = (grid.only('S')?, grid.only('E')?);
        Ok(Maze { grid, start, exit })
    }

    fn start(&self) -> Cell {
        self.start
    }

    #[inline]
    fn is_goal(&self, cell: &Cell) -> bool {
        *cell == self.exit
    }

    #[inline]
    fn moves(&self) -> &[Direction] {
        &Direction::ALL
    }

    #[inline]
    fn step(&self, from: &Cell, direction: Direction) -> Option<Cell> {
        self.grid.step(*from, direction)
    }

    #[inline]
    fn heuristic(&self, cell: &Cell) -> u64 {
        cell.distance(self.exit) as u64
    }

    #[inline]
    fn index(&self, cell: &Cell) -> Option<usize> {
        Some(self.grid.index(*cell))
    }

    fn search(&self, visit: impl FnMut(&Cell, u64)) -> Option<Route<Direction>> {
        bfs(self, visit)
    }

    fn why_illegal(&self, from: &Cell, direction: Direction) -> String {
        self.grid.why_blocked(*from, direction)
    }

    fn place(&self, cell: &Cell) -> Option<Cell> {
        Some(*cell)
    }

    fn draw(&self, _cell: &Cell) -> Frame {
        self.grid.draw()
    }

    fn sample(size: usize, rng: &mut Rng) -> Result<String, String> {
        Ok(maze_generator::sample(size, rng))
    }

    fn generate(kind: &str, options: &mut Options, rng: &mut Rng) -> Result<String, String> {
        maze_generator::generate(kind, options, rng)
    }
}
