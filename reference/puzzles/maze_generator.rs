//! Makes mazes: first the walls, then the two ends, then any barrier between them.

use super::maze::{LONGEST_SIDE, Maze};
use super::maze_walls::{Walls, build, middle};
use super::unknown_generator;
use crate::toolkit::{FLOOR, WALL};
use crate::{Cell, Grid, Options, Puzzle, Rng, bfs};

const MOST_ATTEMPTS: usize = 200;

#[derive(Clone, Copy)]
enum Ends {
    Random,
    Corners,
    Far,
    Centre,
    Sides,
}

const ENDS: [(&str, Ends); 5] = [
    ("random", Ends::Random),
    ("corners", Ends::Corners),
    ("far", Ends::Far),
    ("centre", Ends::Centre),
    ("sides", Ends::Sides),
];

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
        "lure" => Walls::Lure,
        "drawn" => return drawn(options.text("cells").unwrap_or_default()),
        _ => {
            return Err(unknown_generator(
                kind,
                "random, carved, snake, spiral, zigzag, fractal, lure, drawn",
            ));
        }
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
    let maze = Maze::parse(&text).map_err(|why| format!("cells is not a maze like S.#/..E: {why}"))?;
    Ok(maze.grid.to_string())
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

fn place_ends(grid: Grid, ends: Ends, rng: &mut Rng) -> Option<Maze> {
    let (rows, columns) = (grid.rows(), grid.columns());
    let mut anywhere = || Cell::new(rng.between(0..=rows - 1), rng.between(0..=columns - 1));
    let (start, exit) = match ends {
        Ends::Random | Ends::Far => (anywhere(), anywhere()),
        Ends::Corners => (Cell::new(0, 0), Cell::new(rows - 1, columns - 1)),
        Ends::Sides => (Cell::new(middle(rows), 0), Cell::new(middle(rows), columns - 1)),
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
