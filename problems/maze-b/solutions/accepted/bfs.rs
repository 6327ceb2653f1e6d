// Breadth-first search, trying up, down, left and right.
use std::collections::VecDeque;
use std::io::{read_to_string, stdin};

const MOVES: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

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

    let mut distance = vec![vec![-1_i32; columns]; rows];
    distance[start.0][start.1] = 0;
    let mut queue = VecDeque::from([start]);
    while let Some((row, column)) = queue.pop_front() {
        for (down, right) in MOVES {
            // A step off the top or the left wraps to a huge number, and fails the same test.
            let r = row.wrapping_add_signed(down);
            let c = column.wrapping_add_signed(right);
            if r < rows && c < columns && grid[r][c] != b'#' && distance[r][c] == -1 {
                distance[r][c] = distance[row][column] + 1;
                queue.push_back((r, c));
            }
        }
    }

    println!("{}", distance[exit.0][exit.1]);
}
