//! Breadth-first search in which each number carries the keys that lead to it.

use std::collections::{HashSet, VecDeque};

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (start, target) = (numbers[0], numbers[1]);
    let mut seen = HashSet::from([start]);
    let mut queue = VecDeque::from([(start, String::new())]);
    while let Some((shown, keys)) = queue.pop_front() {
        if shown == target {
            return println!("{}\n{keys}", keys.len());
        }
        for (key, next) in [('T', shown * 2), ('P', shown + 1), ('M', shown - 1)] {
            if (0..=999).contains(&next) && seen.insert(next) {
                queue.push_back((next, format!("{keys}{key}")));
            }
        }
    }
}
