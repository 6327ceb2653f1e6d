// Breadth-first search, trying up, down, left and right.
use std::collections::VecDeque;
use std::io::{read_to_string, stdin};

const MOVES: [(char, isize, isize); 4] = [('U', -1, 0), ('D', 1, 0), ('L', 0, -1), ('R', 0, 1)];

fn find(grid: &[&[u8]], mark: u8) -> (usize, usize) {
    for (row, cells) in grid.iter().enumerate() {
        if let Some(column) = cells.iter().position(|&cell| cell == mark) {
            return (row, column);
        }
    }
    panic!("the maze has no {}", mark as char);
}

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let words = input.split_whitespace();
    let grid: Vec<&[u8]> = words.skip(2).map(str::as_bytes).collect();
    let (rows, columns) = (grid.len(), grid[0].len());
    let (start, exit) = (find(&grid, b'S'), find(&grid, b'E'));

    // For each cell that has been reached: the cell before it, and the move from there.
    let mut came_from = vec![vec![None; columns]; rows];
    came_from[start.0][start.1] = Some((start, 'S'));
    let mut queue = VecDeque::from([start]);
    while let Some((row, column)) = queue.pop_front() {
        for (letter, down, right) in MOVES {
            // A step off the top or the left wraps to a huge number, and fails the same test.
            let r = row.wrapping_add_signed(down);
            let c = column.wrapping_add_signed(right);
            if r < rows && c < columns && grid[r][c] != b'#' && came_from[r][c].is_none() {
                came_from[r][c] = Some(((row, column), letter));
                queue.push_back((r, c));
            }
        }
    }

    let mut letters = Vec::new();
    let mut cell = exit;
    while cell != start {
        let Some((previous, letter)) = came_from[cell.0][cell.1] else {
            println!("X");
            return;
        };
        letters.push(letter);
        cell = previous;
    }
    println!("{}", letters.iter().rev().collect::<String>());
}
