// A* with the Manhattan distance, after a parity test. It tries up, down, left and right.
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::io::{read_to_string, stdin};

type Board = [u8; 9];

const GOAL: Board = [1, 2, 3, 4, 5, 6, 7, 8, 0];
const MOVES: [(char, isize, isize); 4] = [('U', -1, 0), ('D', 1, 0), ('L', 0, -1), ('R', 0, 1)];

fn is_solvable(board: &Board) -> bool {
    let mut inversions = 0;
    for later in 0..9 {
        for earlier in 0..later {
            if board[later] != 0 && board[earlier] > board[later] {
                inversions += 1;
            }
        }
    }
    inversions % 2 == 0
}

fn manhattan(board: &Board) -> usize {
    let mut steps = 0;
    for (place, &tile) in board.iter().enumerate() {
        if tile != 0 {
            let home = usize::from(tile) - 1;
            steps += (place / 3).abs_diff(home / 3) + (place % 3).abs_diff(home % 3);
        }
    }
    steps
}

fn slide(mut board: Board, down: isize, right: isize) -> Option<Board> {
    let blank = board.iter().position(|&tile| tile == 0)?;
    let row = (blank / 3).checked_add_signed(down).filter(|&r| r < 3)?;
    let column = (blank % 3).checked_add_signed(right).filter(|&c| c < 3)?;
    board.swap(blank, row * 3 + column);
    Some(board)
}

fn solve(start: Board) -> Option<String> {
    if !is_solvable(&start) {
        return None;
    }
    let mut cheapest = HashMap::from([(start, 0)]);
    let mut heap = BinaryHeap::from([Reverse((manhattan(&start), start, String::new()))]);
    while let Some(Reverse((_, board, route))) = heap.pop() {
        if board == GOAL {
            return Some(route);
        }
        let cost = route.len() + 1;
        for (letter, down, right) in MOVES {
            let Some(next) = slide(board, down, right) else {
                continue;
            };
            if cheapest.get(&next).is_none_or(|&known| cost < known) {
                cheapest.insert(next, cost);
                let estimate = cost + manhattan(&next);
                heap.push(Reverse((estimate, next, format!("{route}{letter}"))));
            }
        }
    }
    None
}

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let mut tiles = input.split_whitespace().map(|word| word.parse().unwrap());
    match solve([(); 9].map(|()| tiles.next().unwrap())) {
        Some(route) => println!("{}\n{route}", route.len()),
        None => println!("impossible"),
    }
}
