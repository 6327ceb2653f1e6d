//! The checkers that compare whole lines. Each returns the difference, if there is one.

use std::collections::HashMap;
use std::io::{self, BufRead};

use super::quote;

/// Lines with either ending; the last may have none.
fn lines(reader: impl BufRead) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    reader.split(b'\n').map(|line| {
        let mut line = line?;
        line.pop_if(|last| *last == b'\r');
        Ok(line)
    })
}

pub fn compare_in_order(output: impl BufRead, answer: impl BufRead) -> io::Result<Option<String>> {
    let (mut output, mut answer) = (lines(output), lines(answer));
    let mut number = 0u64;
    loop {
        number += 1;
        let difference = match (output.next().transpose()?, answer.next().transpose()?) {
            (None, None) => return Ok(None),
            (Some(got), Some(expected)) if got == expected => continue,
            (Some(got), Some(expected)) => {
                let column = 1 + got.iter().zip(&expected).take_while(|(a, b)| a == b).count();
                format!(
                    "line {number} differs from column {column}: expected {}, got {}",
                    quote(&expected),
                    quote(&got)
                )
            }
            (None, Some(expected)) => {
                format!("the output ends before line {number}, which is {}", quote(&expected))
            }
            (Some(got), None) => format!("line {number}: extra text after the answer: {}", quote(&got)),
        };
        return Ok(Some(difference));
    }
}

/// Blank lines and trailing spaces do not count.
pub fn compare_in_any_order(output: impl BufRead, answer: impl BufRead) -> io::Result<Option<String>> {
    // For each line of the answer: where it first stands, and how often it is still owed.
    let mut owed = HashMap::<Vec<u8>, (usize, usize)>::new();
    for (index, line) in lines(answer).enumerate() {
        owed.entry(line?.trim_ascii_end().to_vec()).or_insert((index, 0)).1 += 1;
    }
    owed.remove(&b""[..]);
    for (index, line) in lines(output).enumerate() {
        let line = line?;
        let (number, line) = (index + 1, line.trim_ascii_end());
        match owed.get_mut(line) {
            None if line.is_empty() => {}
            None => return Ok(Some(format!("line {number}: {} is not in the answer", quote(line)))),
            Some((_, 0)) => return Ok(Some(format!("line {number}: {} comes once too often", quote(line)))),
            Some((_, count)) => *count -= 1,
        }
    }
    let missing = owed.iter().filter(|(_, (_, count))| *count > 0).min_by_key(|(_, (index, _))| index);
    Ok(missing.map(|(line, _)| format!("the line {} is missing", quote(line))))
}
