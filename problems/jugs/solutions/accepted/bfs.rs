// Breadth-first search over the two levels, trying jug 1 first.
use std::collections::{HashMap, VecDeque};
use std::io::{read_to_string, stdin};

type Levels = (u32, u32);

fn successors((a, b): Levels, n: u32, m: u32) -> [(&'static str, Levels); 6] {
    let (into_second, into_first) = (a.min(m - b), b.min(n - a));
    [
        ("FILL(1)", (n, b)),
        ("FILL(2)", (a, m)),
        ("DROP(1)", (0, b)),
        ("DROP(2)", (a, 0)),
        ("POUR(1,2)", (a - into_second, b + into_second)),
        ("POUR(2,1)", (a + into_first, b - into_first)),
    ]
}

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse().unwrap());
    let [n, m, k]: [u32; 3] = [(); 3].map(|()| numbers.next().unwrap());

    // For each state that has been reached: the state before it, and the operation from there.
    let mut came_from = HashMap::from([((0, 0), None)]);
    let mut queue = VecDeque::from([(0, 0)]);
    while let Some(mut levels) = queue.pop_front() {
        if levels.0 == k || levels.1 == k {
            let mut operations = Vec::new();
            while let Some((previous, operation)) = came_from[&levels] {
                operations.push(operation);
                levels = previous;
            }
            println!("{}", operations.len());
            for operation in operations.iter().rev() {
                println!("{operation}");
            }
            return;
        }
        for (operation, next) in successors(levels, n, m) {
            if !came_from.contains_key(&next) {
                came_from.insert(next, Some((levels, operation)));
                queue.push_back(next);
            }
        }
    }
    println!("impossible");
}
