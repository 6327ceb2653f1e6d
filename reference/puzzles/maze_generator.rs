//! Makes mazes: first the walls, then the two ends, then any barrier between them.

use super::maze::{LONGEST_SIDE, Maze};
use super::unknown_generator;
use crate::toolkit::{FLOOR, WALL};
use crate::{Cell, Direction, Grid, Options, Puzzle, Rng, bfs};

const MOST_ATTEMPTS: usize = 200;

#[derive(Clone, Copy)]
enum Walls {
    Random { percent: usize },
    Carved { loops: usize },
    Snake,
    Spiral,
    Zigzag,
    Fractal,
}

#[derive(Clone, Copy)]
enum Ends {
    Random,
    Corners,
    Far,
    Centre,
}

const ENDS: [(&str, Ends); 4] =
    [("random", Ends::Random), ("corners", Ends::Corners), ("far", Ends::Far), ("centre", Ends::Centre)];

#[derive(Clone, Copy, PartialEq)]
enum Passage {
    Any,
    Open,
    Cut,
    Sealed,
}

const PASSAGES: [(&str, Passage); 4] =
    [("any", Passage::Any), ("yes", Passage::Open), ("cut", Passage::Cut), ("sealed", Passage::Sealed)];

struct Plan {
    rows: usize,
    columns: usize,
    walls: Walls,
    ends: Ends,
    passage: Passage,
    turn: usize,
}

pub fn generate(kind: &str, options: &mut Options, rng: &mut Rng) -> Result<String, String> {
    let walls = match kind {
        "random" => Walls::Random { percent: options.number("walls", 0..=100, rng)? },
        "carved" => Walls::Carved { loops: options.number("loops", 0..=100, rng)? },
        "snake" => Walls::Snake,
        "spiral" => Walls::Spiral,
        "zigzag" => Walls::Zigzag,
        "fractal" => Walls::Fractal,
        "drawn" => return drawn(options.text("cells").unwrap_or_default()),
        _ => return Err(unknown_generator(kind, "random, carved, snake, spiral, zigzag, fractal, drawn")),
    };
    let plan = Plan {
        rows: options.number("rows", 1..=LONGEST_SIDE, rng)?,
        columns: options.number("columns", 1..=LONGEST_SIDE, rng)?,
        walls,
        ends: options.choice("ends", &ENDS)?,
        passage: options.choice("route", &PASSAGES)?,
        turn: rng.between(options.range("turn", 0..=7)?.unwrap_or(0..=0)),
    };
    let maze = (0..MOST_ATTEMPTS).find_map(|_| plan.attempt(rng));
    maze.ok_or_else(|| "found no such maze; make it larger, or use fewer walls".into())
}

/// Sides grow slowly at first, since most mistakes show on a tiny maze.
pub fn sample(size: usize, rng: &mut Rng) -> String {
    let longest = (2 + size / 2 + size.pow(3) / 2_200).min(LONGEST_SIDE);
    loop {
        let mut side = || {
            let shortest = if rng.chance(30) { 1 } else { longest / 2 };
            rng.between(shortest..=longest)
        };
        let (rows, columns) = (side(), side());
        let walls = match rng.between(1..=12) {
            1 => Walls::Snake,
            2 => Walls::Spiral,
            3 => Walls::Zigzag,
            4 | 5 => Walls::Carved { loops: rng.between(0..=30) },
            _ => Walls::Random { percent: rng.between(0..=45) },
        };
        let ends = ENDS[rng.between(0..=5).saturating_sub(2)].1;
        let passage = PASSAGES[rng.between(0..=9).saturating_sub(6)].1;
        let turn = rng.between(0..=7);
        let plan = Plan { rows, columns, walls, ends, passage, turn };
        if let Some(maze) = plan.attempt(rng) {
            return maze;
        }
    }
}

fn drawn(cells: &str) -> Result<String, String> {
    let rows: Vec<&str> = cells.split('/').collect();
    let text = format!("{} {}\n{}\n", rows.len(), rows[0].len(), rows.join("\n"));
    Maze::parse(&text).map_err(|why| format!("cells is not a maze like S.#/..E: {why}"))?;
    Ok(text)
}

impl Plan {
    fn attempt(&self, rng: &mut Rng) -> Option<String> {
        let transposed = self.turn & 4 != 0;
        let (rows, columns) = match transposed {
            true => (self.columns, self.rows),
            false => (self.rows, self.columns),
        };
        let mut maze = place_ends(build(self.walls, rows, columns, rng), self.ends, rng)?;
        control_passage(&mut maze, self.passage)?;
        maze.grid.set(maze.start, 'S');
        maze.grid.set(maze.exit, 'E');
        let turned = Grid::from_fn(self.rows, self.columns, |Cell { row, column }| {
            let column = if self.turn & 1 == 0 { column } else { self.columns - 1 - column };
            let row = if self.turn & 2 == 0 { row } else { self.rows - 1 - row };
            maze.grid.at(if transposed { Cell::new(column, row) } else { Cell::new(row, column) })
        });
        Some(turned.to_string())
    }
}

fn build(walls: Walls, rows: usize, columns: usize, rng: &mut Rng) -> Grid {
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

fn place_ends(grid: Grid, ends: Ends, rng: &mut Rng) -> Option<Maze> {
    let (rows, columns) = (grid.rows(), grid.columns());
    let mut anywhere = || Cell::new(rng.between(0..=rows - 1), rng.between(0..=columns - 1));
    let (start, exit) = match ends {
        Ends::Random | Ends::Far => (anywhere(), anywhere()),
        Ends::Corners => (Cell::new(0, 0), Cell::new(rows - 1, columns - 1)),
        Ends::Centre => (Cell::new(rows / 2, columns / 2), Cell::new(0, 0)),
    };
    let mut maze = Maze { grid, start, exit };
    if let Ends::Far = ends {
        maze.start = ripple(&maze).last()?.0;
    }
    maze.grid.set(maze.start, FLOOR);
    if let Ends::Far | Ends::Centre = ends {
        maze.exit = ripple(&maze).last()?.0;
    }
    maze.grid.set(maze.exit, FLOOR);
    (maze.start != maze.exit).then_some(maze)
}

/// Every cell that the start reaches, nearest first, with its distance.
fn ripple(maze: &Maze) -> Vec<(Cell, u64)> {
    let nowhere = Cell::new(maze.grid.rows(), 0);
    let mut cells = Vec::new();
    bfs(&Maze { exit: nowhere, ..maze.clone() }, |&cell, distance| cells.push((cell, distance)));
    cells
}

/// Fails unless the ends were joined, so that a barrier is all that keeps them apart.
fn control_passage(maze: &mut Maze, passage: Passage) -> Option<()> {
    if passage == Passage::Any {
        return Some(());
    }
    let cells = ripple(maze);
    let &(_, length) = cells.iter().find(|(cell, _)| *cell == maze.exit)?;
    for (cell, distance) in cells {
        let is_barrier = match passage {
            Passage::Any | Passage::Open => false,
            Passage::Cut => distance == length / 2,
            Passage::Sealed => cell.distance(maze.exit) == 1,
        };
        if is_barrier {
            maze.grid.set(cell, WALL);
        }
    }
    (passage == Passage::Open || length > 1).then_some(())
}
