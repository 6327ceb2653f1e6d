//! Doubles while that does not pass the target, and so misses most short routes.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (mut shown, target) = (numbers[0], numbers[1]);
    let mut keys = String::new();
    while shown != target {
        let (key, next) = match shown {
            _ if shown > target => ('M', shown - 1),
            1.. if shown * 2 <= target => ('T', shown * 2),
            _ => ('P', shown + 1),
        };
        keys.push(key);
        shown = next;
    }
    println!("{}\n{keys}", keys.len());
}
