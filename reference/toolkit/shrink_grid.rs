//! Smaller neighbours of a grid.
//!
//! Each step lowers the first of these that it changes: the area, the number of walls and other
//! symbols, the sum of the digits, the places of the marks in reading order. So shrinking ends.

use std::ops::Range;

use super::{Cell, Direction, FLOOR, Grid, WALL, halvings};

/// Neighbours are made only when asked for, since a large grid has very many.
pub fn smaller_grids(grid: Grid) -> impl Iterator<Item = Grid> {
    let marks: Vec<Cell> = grid.cells().filter(|&cell| is_mark(grid.at(cell))).collect();
    let plain = plainest_symbol(&grid);
    steps(&grid, &marks).filter_map(move |step| match step {
        Step::Cut(rows, columns) => cut(&grid, &marks, &rows, &columns),
        Step::Clear(rows, columns) => clear(&grid, plain, rows, columns),
        Step::Lower(cell) => lower(&grid, cell),
        Step::Shift(mark, direction) => shift(&grid, mark, direction),
    })
}

enum Step {
    /// Remove these rows and these columns.
    Cut(Range<usize>, Range<usize>),
    /// Make the block where these rows and columns cross plain.
    Clear(Range<usize>, Range<usize>),
    Lower(Cell),
    Shift(Cell, Direction),
}

/// Cuts and clearings by halves, then by quarters, down to single lines and cells; then the rest.
fn steps(grid: &Grid, marks: &[Cell]) -> impl Iterator<Item = Step> + use<> {
    let (rows, columns) = (grid.rows(), grid.columns());
    let at_each_scale = halvings(rows.max(columns).div_ceil(2)).flat_map(move |width| {
        let row_cuts = bands(rows, width).map(|band| Step::Cut(band, 0..0));
        let column_cuts = bands(columns, width).map(|band| Step::Cut(0..0, band));
        let blocks = bands(rows, width)
            .flat_map(move |band| bands(columns, width).map(move |across| Step::Clear(band.clone(), across)));
        row_cuts.chain(column_cuts).chain(blocks)
    });
    let shifts: Vec<Step> = marks
        .iter()
        .flat_map(|&mark| [Direction::Up, Direction::Left].map(|way| Step::Shift(mark, way)))
        .collect();
    at_each_scale.chain(grid.cells().map(Step::Lower)).chain(shifts)
}

fn bands(length: usize, width: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).step_by(width).map(move |first| first..length.min(first + width))
}

fn is_mark(symbol: char) -> bool {
    symbol.is_ascii_uppercase()
}

/// Bare floor, or the least digit in a grid that has only digits to walk on.
fn plainest_symbol(grid: &Grid) -> char {
    let symbols = || grid.cells().map(|cell| grid.at(cell));
    let least_digit = symbols().filter(char::is_ascii_digit).min();
    least_digit.filter(|_| symbols().all(|symbol| symbol != FLOOR)).unwrap_or(FLOOR)
}

/// A mark in the part that goes moves to the nearest cell that stays.
fn cut(grid: &Grid, marks: &[Cell], rows: &Range<usize>, columns: &Range<usize>) -> Option<Grid> {
    let (height, width) = (grid.rows() - rows.len(), grid.columns() - columns.len());
    if height == 0 || width == 0 {
        return None;
    }
    let old = |new: usize, gap: &Range<usize>| if new < gap.start { new } else { new + gap.len() };
    let new = |old: usize, gap: &Range<usize>| old - (old.clamp(gap.start, gap.end) - gap.start);
    let mut smaller = Grid::from_fn(height, width, |cell| {
        grid.at(Cell::new(old(cell.row, rows), old(cell.column, columns)))
    });
    for &mark in marks {
        let row = new(mark.row, rows).min(height - 1);
        let column = new(mark.column, columns).min(width - 1);
        smaller.set(Cell::new(row, column), grid.at(mark));
    }
    Some(smaller)
}

fn clear(grid: &Grid, plain: char, rows: Range<usize>, columns: Range<usize>) -> Option<Grid> {
    let block = rows.flat_map(|row| columns.clone().map(move |column| Cell::new(row, column)));
    let mut cleared = None;
    for cell in block.filter(|&cell| grid.at(cell) != plain && !is_mark(grid.at(cell))) {
        cleared.get_or_insert_with(|| grid.clone()).set(cell, plain);
    }
    cleared
}

fn lower(grid: &Grid, cell: Cell) -> Option<Grid> {
    let digit = grid.at(cell).to_digit(10)?.checked_sub(1)?;
    let mut lowered = grid.clone();
    lowered.set(cell, char::from_digit(digit, 10)?);
    Some(lowered)
}

fn shift(grid: &Grid, mark: Cell, direction: Direction) -> Option<Grid> {
    let to = grid.neighbour(mark, direction)?;
    let displaced = grid.at(to);
    (displaced != WALL && !is_mark(displaced)).then(|| {
        let mut shifted = grid.clone();
        shifted.set(to, grid.at(mark));
        shifted.set(mark, displaced);
        shifted
    })
}
