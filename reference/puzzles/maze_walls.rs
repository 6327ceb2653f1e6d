//! The patterns of walls that generated mazes have.

use crate::toolkit::{FLOOR, WALL};
use crate::{Cell, Direction, Grid, Rng};

#[derive(Clone, Copy)]
pub enum Walls {
    Random { percent: usize },
    Carved { loops: usize },
    Snake,
    Spiral,
    Zigzag,
    Fractal,
    Lure,
}

pub fn build(walls: Walls, rows: usize, columns: usize, rng: &mut Rng) -> Grid {
    let mut is_wall = |cell: Cell| match walls {
        Walls::Random { percent } => rng.chance(percent),
        Walls::Carved { loops } => (cell.row | cell.column) % 2 == 1 && !rng.chance(loops),
        Walls::Snake => {
            let gap = if cell.row % 4 == 1 { columns - 1 } else { 0 };
            cell.row % 2 == 1 && cell.column != gap
        }
        Walls::Spiral => is_spiral_wall(cell, rows, columns),
        Walls::Zigzag => is_zigzag_wall(cell, rows, columns),
        Walls::Fractal => true,
        Walls::Lure => is_lure_wall(cell, rows, columns),
    };
    let mut grid = Grid::from_fn(rows, columns, |cell| if is_wall(cell) { WALL } else { FLOOR });
    match walls {
        Walls::Carved { .. } => carve(&mut grid, rng),
        Walls::Fractal => branch(&mut grid, Cell::new(rows / 2, columns / 2), rows.min(columns) / 4),
        _ => {}
    }
    grid
}

/// Rings of floor and wall by turns. Swapping the cell under each ring's first corner joins them.
fn is_spiral_wall(Cell { row, column }: Cell, rows: usize, columns: usize) -> bool {
    let ring = row.min(column).min(rows - 1 - row).min(columns - 1 - column);
    let swapped = row == ring + 1 && column == ring;
    (ring % 2 == 1) != swapped
}

/// Every third diagonal is a wall, with a gap at its upper and its lower end by turns.
fn is_zigzag_wall(Cell { row, column }: Cell, rows: usize, columns: usize) -> bool {
    let diagonal = row + column;
    let gap = match diagonal % 2 {
        0 => row == 0 || column == columns - 1,
        _ => column == 0 || row == rows - 1,
    };
    diagonal % 3 == 2 && !gap
}

/// The straight way along the middle row meets a wall just before its end, and must go round by the
/// bottom row. The shorter way turns aside at once.
fn is_lure_wall(Cell { row, column }: Cell, rows: usize, columns: usize) -> bool {
    let roof = row + 1 == middle(rows) && (1..columns - 1).contains(&column);
    let barrier = column + 2 == columns && (middle(rows)..rows - 1).contains(&row);
    roof || barrier
}

pub fn middle(rows: usize) -> usize {
    (rows - 1) / 2
}

/// Joins the cells at even rows and columns by a random depth-first walk.
fn carve(grid: &mut Grid, rng: &mut Rng) {
    let mut joined = vec![false; grid.rows() * grid.columns()];
    let mut stack = vec![Cell::new(0, 0)];
    joined[0] = true;
    while let Some(&room) = stack.last() {
        let mut directions = Direction::ALL;
        rng.shuffle(&mut directions);
        let onward = directions.into_iter().find_map(|direction| {
            let door = grid.neighbour(room, direction)?;
            let next = grid.neighbour(door, direction)?;
            (!joined[grid.index(next)]).then_some((door, next))
        });
        let Some((door, next)) = onward else {
            stack.pop();
            continue;
        };
        grid.set(door, FLOOR);
        joined[grid.index(next)] = true;
        stack.push(next);
    }
}

/// Opens an H around `centre`, and a half-sized one at each of its tips. Many tips are equally
/// far from the centre, so they crowd a search's queue together.
fn branch(grid: &mut Grid, centre: Cell, arm: usize) {
    if arm == 0 {
        return;
    }
    let (top, left) = (centre.row - arm, centre.column - arm);
    let (bottom, right) = (centre.row + arm, centre.column + arm);
    for offset in 0..=2 * arm {
        grid.set(Cell::new(centre.row, left + offset), FLOOR);
        grid.set(Cell::new(top + offset, left), FLOOR);
        grid.set(Cell::new(top + offset, right), FLOOR);
    }
    for (row, column) in [(top, left), (top, right), (bottom, left), (bottom, right)] {
        branch(grid, Cell::new(row, column), arm / 2);
    }
}
